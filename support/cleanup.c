#include "support/cleanup.h"

#include "support/compiler.h"
#include "support/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A signal handler walks this list without the lock, so nodes are reused and never freed. */
struct doomed_file {
  const char *volatile path; /* Null in a free node. */
  struct doomed_file *next;
};

static struct doomed_file *volatile doomed_files;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void cleanup_run(void) {
  for (struct doomed_file *file = doomed_files; file; file = file->next) {
    const char *path = file->path;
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
  /* A file that outgrows its limit then gets a message, as on a full disk. */
  signal(SIGXFSZ, SIG_IGN);
  atexit(cleanup_run);
}

static struct doomed_file *find_node(const char *path) {
  struct doomed_file *file = doomed_files;
  while (file && file->path != path)
    file = file->next;
  return file;
}

void cleanup_add(const char *path) {
  pthread_mutex_lock(&lock);
  if (!doomed_files)
    install_handlers();
  struct doomed_file *file = find_node(NULL);
  if (!file) {
    file = allocate_zeroed(1, sizeof *file);
    file->next = doomed_files;
    doomed_files = file;
  }
  file->path = path;
  pthread_mutex_unlock(&lock);
}

void cleanup_drop(const char *path) {
  pthread_mutex_lock(&lock);
  struct doomed_file *file = find_node(path);
  if (file)
    file->path = NULL;
  pthread_mutex_unlock(&lock);
}
