#include "support/cleanup.h"

#include "support/compiler.h"
#include "support/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A signal handler walks the list without the lock, so entries are reused and never freed. */
struct cleanup_entry {
  const char *volatile path; /* Null in a free entry. */
  struct cleanup_entry *next, *next_free;
};

static struct cleanup_entry *volatile entries;
static struct cleanup_entry *free_entries;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void cleanup_run(void) {
  for (struct cleanup_entry *entry = entries; entry; entry = entry->next) {
    const char *path = entry->path;
    if (path)
      unlink(path);
  }
}

static void clean_up_and_die(int signal_number) {
  cleanup_run();
  raise(signal_number);
}

static void install_handlers(void) {
  static const int deadly_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,   SIGTERM, SIGXCPU,
                                       SIGALRM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGPROF};
  struct sigaction action = {.sa_handler = clean_up_and_die, .sa_flags = SA_RESETHAND};
  for (size_t i = 0; i < COUNT_OF(deadly_signals); i++) {
    struct sigaction previous;
    if (sigaction(deadly_signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
      sigaction(deadly_signals[i], &action, NULL);
  }
  if (atexit(cleanup_run) != 0)
    out_of_memory();
}

struct cleanup_entry *cleanup_add(const char *path) {
  pthread_mutex_lock(&lock);
  if (!entries)
    install_handlers();
  struct cleanup_entry *entry = free_entries;
  if (entry) {
    free_entries = entry->next_free;
  } else {
    entry = allocate_zeroed(1, sizeof *entry);
    entry->next = entries;
    entries = entry;
  }
  entry->path = path;
  pthread_mutex_unlock(&lock);
  return entry;
}

void cleanup_drop(struct cleanup_entry *entry) {
  pthread_mutex_lock(&lock);
  entry->path = NULL;
  entry->next_free = free_entries;
  free_entries = entry;
  pthread_mutex_unlock(&lock);
}
