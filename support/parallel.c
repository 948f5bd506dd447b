/* The pool of threads behind parallel_for. */
#include "support/parallel.h"

#include "support/bits.h"
#include "support/cpu_quota.h"
#include "support/memory.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

/* As much as a main thread has, since parsers recurse on any thread. */
enum { STACK_SIZE = 8 << 20 };

struct job {
  parallel_task *task;
  void *context;
  size_t count;
  atomic_size_t next_index;
};

static struct {
  pthread_mutex_t lock;
  pthread_cond_t job_posted, job_left;
  struct job *job; /* Null when there is nothing to join. */
  uint64_t job_number;
  unsigned workers_wanted, workers_started, workers_named, workers_busy;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .job_posted = PTHREAD_COND_INITIALIZER,
          .job_left = PTHREAD_COND_INITIALIZER};

static unsigned thread_count; /* Zero until it is first asked for. */
static _Thread_local unsigned thread_index;
static _Thread_local bool inside_job;

static unsigned available_threads(void) {
  cpu_set_t cores;
  uint64_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores)
                                                                   : PARALLEL_MAX_THREADS;
  const char *setting = getenv("BINLITE_THREADS");
  uint64_t cap;
  if (setting && parse_number(setting, 10, &cap) && cap)
    count = min_u64(count, cap);
  if (count > 1)
    count = min_u64(count, cpu_quota());
  return (unsigned)min_u64(count, PARALLEL_MAX_THREADS);
}

unsigned parallel_thread_count(void) {
  if (!thread_count)
    thread_count = available_threads();
  return thread_count;
}

void parallel_limit(unsigned threads) {
  if (threads == 1 || (threads && threads < parallel_thread_count()))
    thread_count = threads;
}

unsigned parallel_thread_index(void) { return thread_index; }

bool parallel_would_share(size_t count) {
  return count > 1 && !inside_job && parallel_thread_count() > 1;
}

static void work_on(struct job *job) {
  inside_job = true;
  for (size_t index; (index = atomic_fetch_add(&job->next_index, 1)) < job->count;)
    job->task(job->context, index);
  inside_job = false;
}

static void *run_worker(void *unused) {
  uint64_t last_job_number = 0;
  pthread_mutex_lock(&pool.lock);
  thread_index = ++pool.workers_named;
  for (;;) {
    while (!pool.job || pool.job_number == last_job_number || thread_index > pool.workers_wanted)
      pthread_cond_wait(&pool.job_posted, &pool.lock);
    struct job *job = pool.job;
    last_job_number = pool.job_number;
    pool.workers_busy++;
    pthread_mutex_unlock(&pool.lock);
    work_on(job);
    pthread_mutex_lock(&pool.lock);
    if (--pool.workers_busy == 0)
      pthread_cond_broadcast(&pool.job_left);
  }
  return unused;
}

/* Linux often queues a new thread behind its creator, where it waits for the next clock tick
   although another core is idle. Forbidding that core for a moment moves it. */
static void move_to_another_core(pthread_t thread) {
  cpu_set_t allowed;
  int here = sched_getcpu();
  if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(here, &others);
  pthread_setaffinity_np(thread, sizeof others, &others);
  pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

/* Other threads leave signals from outside to the main thread, which may be holding them off. */
static bool start_thread(void *(*run)(void *), void *context) {
  sigset_t blocked;
  sigset_t previous;
  static const int own_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPIPE};
  sigfillset(&blocked);
  for (size_t i = 0; i < COUNT_OF(own_signals); i++)
    sigdelset(&blocked, own_signals[i]);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_t thread;
  bool has_started = pthread_create(&thread, &attributes, run, context) == 0;
  if (has_started) {
    move_to_another_core(thread);
    pthread_detach(thread);
  }
  pthread_attr_destroy(&attributes);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return has_started;
}

/* If a thread cannot start, the others do its share. */
static void start_workers(unsigned wanted) {
  while (pool.workers_started < wanted && start_thread(run_worker, NULL))
    pool.workers_started++;
}

void parallel_in_background(void *(*run)(void *), void *context) {
  if (parallel_thread_count() > 1)
    start_thread(run, context);
}

void parallel_for(size_t count, parallel_task *task, void *context) {
  if (!parallel_would_share(count)) {
    for (size_t index = 0; index < count; index++)
      task(context, index);
    return;
  }
  struct job job = {.task = task, .context = context, .count = count};
  unsigned workers = (unsigned)min_u64(count, thread_count) - 1;
  pthread_mutex_lock(&pool.lock);
  pool.job = &job;
  pool.job_number++;
  pool.workers_wanted = workers;
  pthread_mutex_unlock(&pool.lock);
  pthread_cond_broadcast(&pool.job_posted);
  if (pool.workers_started < workers)
    start_workers(workers);

  work_on(&job);

  /* A worker that has not joined by now is not waited for. */
  pthread_mutex_lock(&pool.lock);
  pool.job = NULL;
  while (pool.workers_busy)
    pthread_cond_wait(&pool.job_left, &pool.lock);
  pthread_mutex_unlock(&pool.lock);
}

struct relay {
  parallel_task *prepare, *finish;
  void *context;
  atomic_bool *is_ready; /* With one more at the end, which never is. */
  atomic_size_t next;
  atomic_bool is_finishing;
};

/* The load is spelled out, since gcc reads an atomic subscript as a plain number. */
static bool next_is_ready(struct relay *relay) {
  return relay->is_ready[atomic_load(&relay->next)];
}

/* No thread waits: one that finds another finishing goes on to prepare more. */
static void run_relay_task(void *context, size_t index) {
  struct relay *relay = context;
  relay->prepare(relay->context, index);
  relay->is_ready[index] = true;
  while (next_is_ready(relay) && !atomic_exchange(&relay->is_finishing, true)) {
    for (; next_is_ready(relay); relay->next++)
      relay->finish(relay->context, relay->next);
    relay->is_finishing = false;
  }
}

void parallel_in_turn(size_t count, parallel_task *prepare, parallel_task *finish, void *context) {
  struct relay relay = {.prepare = prepare, .finish = finish, .context = context};
  relay.is_ready = allocate_zeroed(count + 1, sizeof *relay.is_ready);
  parallel_for(count, run_relay_task, &relay);
  free((void *)relay.is_ready);
}
