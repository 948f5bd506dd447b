/* Crashes in the way that its argument's first letter names. The tests know its line numbers. */
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))

static int *volatile nowhere = (int *)16;
static void (*volatile no_function)(void);
static volatile int count, is_started;

static inline void poke(int *place) { *place = 1; }

OWN_FRAME static void fault(void) { poke(nowhere); }

static void *worker(void *unused) {
  while (!is_started)
    continue;
  fault();
  return count ? unused : NULL;
}

OWN_FRAME static void descend(int depth) {
  (depth ? descend : (void (*)(int))abort)(depth - 1);
  count++;
}

/* It is exported, so that glibc names it. */
void log_calls(int signal_number);

void log_calls(int signal_number) {
  void *calls[16];
  backtrace_symbols_fd(calls, backtrace(calls, 16), STDOUT_FILENO);
  _exit(signal_number != SIGSEGV);
}

static void handler(int signal_number) {
  count = signal_number;
  abort();
}

int main(int argc, char **argv) {
  pthread_t thread;
  char way = argv[argc - 1][0];
  if (way == 't' && pthread_create(&thread, NULL, worker, NULL) == 0)
    is_started = 1, pthread_join(thread, NULL);
  if (way == 'n')
    no_function();
  if (way == 'r')
    descend(100);
  signal(SIGSEGV, way == 'l' ? log_calls : handler);
  fault();
  return count;
}
