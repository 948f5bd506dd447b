/* Ordered output from parallel tasks. Each task fills a slot. Whichever thread finishes the task
   whose turn it is passes on that slot, and the finished ones after it. */
#include "support/parallel.h"

#include "support/address_space.h"
#include "support/memory.h"
#include "support/vector.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOTS_PER_THREAD = 3, SLOT_CAPACITY = HUGE_PAGE_SIZE };
enum { HUGE_BUFFER_LIMIT = 8, MUCH_TEXT = 96 << 10 };

struct slot {
  struct writer writer;
  struct ordered_job *job;
  size_t index;
  bool finished;
  char apart[CACHE_LINE_SIZE]; /* Keeps the next slot's writer out of this one's cache line. */
};

struct ordered_job {
  parallel_writing_task *task;
  void *context;
  struct writer *out; /* Belongs to the task whose turn it is. */
  struct slot *slots;
  size_t slot_count;
  pthread_mutex_t lock;
  pthread_cond_t turn_moved;
  size_t turn;
};

static _Thread_local struct slot *current_slot;

/* The buffers that no task is filling. The latest to come back is the next to be lent, so a few of
   them do nearly all the work: those stay in the cache, and the pages of the rest are never
   touched. */
static struct {
  pthread_mutex_t lock;
  struct VECTOR(struct writer) writers;
  atomic_bool tasks_write_much;
  atomic_uint huge_count;
} spares = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A huge page is all cleared and resident, however little of it is used. So buffers get one only
   once tasks have shown that they write much, and only the first few do. Aligning one takes as much
   address space again. */
static struct writer new_writer(void) {
  bool is_huge = spares.tasks_write_much &&
                 atomic_fetch_add(&spares.huge_count, 1) < HUGE_BUFFER_LIMIT &&
                 can_spare_address_space((uint64_t)HUGE_BUFFER_LIMIT * HUGE_PAGE_SIZE);
  char *start = is_huge ? allocate_huge_page() : allocate(SLOT_CAPACITY, 1);
  return (struct writer){.start = start, .pos = start, .end = start + SLOT_CAPACITY};
}

static struct writer borrow_writer(void) {
  pthread_mutex_lock(&spares.lock);
  struct writer writer =
      spares.writers.count ? spares.writers.items[--spares.writers.count] : (struct writer){0};
  pthread_mutex_unlock(&spares.lock);
  return writer.start ? writer : new_writer();
}

static void return_writer(struct writer writer) {
  if (writer_text(&writer).length >= MUCH_TEXT)
    spares.tasks_write_much = true;
  writer_clear(&writer);
  pthread_mutex_lock(&spares.lock);
  VECTOR_PUSH(&spares.writers, writer);
  pthread_mutex_unlock(&spares.lock);
}

/* Waits until fewer than DISTANCE tasks stand before task INDEX. */
static void wait_until_within(struct ordered_job *job, size_t index, size_t distance) {
  pthread_mutex_lock(&job->lock);
  while (index - job->turn >= distance)
    pthread_cond_wait(&job->turn_moved, &job->lock);
  pthread_mutex_unlock(&job->lock);
}

static void pass_on_in_turn(void *context, struct string text) {
  struct slot *slot = context;
  wait_until_within(slot->job, slot->index, 1);
  write_string(slot->job->out, text);
}

static void finish_slot(struct ordered_job *job, struct slot *slot) {
  pthread_mutex_lock(&job->lock);
  slot->finished = true;
  if (slot->index == job->turn) {
    for (; slot->finished; slot = &job->slots[job->turn % job->slot_count]) {
      pthread_mutex_unlock(&job->lock);
      write_string(job->out, writer_text(&slot->writer));
      return_writer(slot->writer);
      pthread_mutex_lock(&job->lock);
      slot->finished = false;
      job->turn++;
      pthread_cond_broadcast(&job->turn_moved);
    }
  }
  pthread_mutex_unlock(&job->lock);
}

static void run_task(void *context, size_t index) {
  struct ordered_job *job = context;
  wait_until_within(job, index, job->slot_count);
  struct slot *slot = &job->slots[index % job->slot_count];
  slot->index = index;
  slot->writer = borrow_writer();
  slot->writer.sink = pass_on_in_turn;
  slot->writer.sink_context = slot;
  current_slot = slot;
  job->task(job->context, index, &slot->writer);
  current_slot = NULL;
  finish_slot(job, slot);
}

void parallel_write(struct writer *out, size_t count, parallel_writing_task *task, void *context) {
  if (!parallel_would_share(count)) {
    for (size_t index = 0; index < count; index++)
      task(context, index, out);
    return;
  }
  struct ordered_job job = {.task = task,
                            .context = context,
                            .out = out,
                            .slot_count = (size_t)parallel_thread_count() * SLOTS_PER_THREAD,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .turn_moved = PTHREAD_COND_INITIALIZER};
  job.slots = allocate(job.slot_count, sizeof *job.slots);
  for (size_t i = 0; i < job.slot_count; i++)
    job.slots[i] = (struct slot){.job = &job};
  parallel_for(count, run_task, &job);
  free(job.slots);
}

bool parallel_write_catch_up(void) {
  struct slot *slot = current_slot;
  if (!slot)
    return false;
  wait_until_within(slot->job, slot->index, 1);
  writer_flush(&slot->writer);
  writer_flush(slot->job->out);
  return true;
}
