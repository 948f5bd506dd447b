#include "support/program.h"

#include "config.h"
#include "support/cleanup.h"
#include "support/descriptor.h"
#include "support/diagnostics.h"
#include "support/links.h"
#include "support/parallel.h"
#include "support/terminal.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* The release of GNU binutils whose output we match. Build systems compare this number. */
#define COMPATIBLE_VERSION "2.46"

static const char *plain_name = "binlite";
static const char *invoked_name = "binlite";

static struct terminal_guard output_guard;

/* Every program's text passes here, so no name from a file can drive a terminal. */
static void write_to_standard_output(void *context, struct string text) {
  (void)context;
  if (!write_guarded(STDOUT_FILENO, &output_guard, text))
    fatal("standard output: %s", strerror(errno));
}

void allow_colour_on_standard_output(void) { output_guard.allows_colour = true; }

static struct writer output = {.sink = write_to_standard_output};

static void set_names(const char *name, char **argv) {
  /* A file that outgrows its limit then gets a message, as on a full disk. */
  signal(SIGXFSZ, SIG_IGN);
  plain_name = name;
  invoked_name = argv[0] ? path_base_name(argv[0]) : name;
}

/* These programs take the machine from their input, so they go on. */
void program_start(const char *name, char **argv) {
  set_names(name, argv);
  struct triple triple = triple_of_program(invoked_name);
  if (!triple.machine || triple.system == SYSTEM_OTHER)
    report_warning("%.*s is not a target of binlite; only what is the same for every machine works",
                   STRING_ARGUMENTS(triple.name));
}

void program_start_for_target(const char *name, char **argv) {
  set_names(name, argv);
  struct triple triple = program_triple();
  if (!triple_is_target(&triple))
    fatal(
        "%.*s is not a target of binlite, which makes ELF files for x86-64, i386, Arm, AArch64 and RISC-V, and Windows files for x86-64",
        STRING_ARGUMENTS(triple.name));
}

int program_finish(void) {
  flush_standard_output();
  return error_count() ? EXIT_FAILURE : EXIT_SUCCESS;
}

void program_exit(int status) {
  /* Never unlocked: when two threads fail at once, only one may call exit. */
  static pthread_mutex_t exiting = PTHREAD_MUTEX_INITIALIZER;
  static _Thread_local bool is_exiting;
  if (is_exiting) {
    cleanup_run(); /* An exit handler has failed, and exit may not be called again. */
    _exit(EXIT_FAILURE);
  }
  flush_standard_output();
  is_exiting = true;
  pthread_mutex_lock(&exiting);
  exit(status);
}

const char *program_name(void) { return plain_name; }

const char *program_invoked_name(void) { return invoked_name; }

static bool has_prefix(const char *path) { return strchr(path_base_name(path), '-'); }

/* A compiler's -B folder often holds a link called `as` that leads to `TRIPLE-as`. */
const char *program_qualified_name(void) {
  static char path[PATH_MAX];
  const char *started = (const char *)getauxval(AT_EXECFN);
  if (has_prefix(invoked_name) || !started)
    return invoked_name;
  if (!path[0])
    follow_links(started, has_prefix, path);
  return path_base_name(path);
}

struct triple program_triple(void) {
  return triple_of_program(program_qualified_name());
}

const char *program_folder(struct arena *arena) {
  char path[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
  if (length < 0)
    fatal("cannot find the program's own folder: /proc/self/exe: %s", strerror(errno));
  path[length] = '\0';
  return arena_copy_string(arena, path_folder(path));
}

struct writer *standard_output(void) {
  return &output;
}

void flush_standard_output(void) {
  if (parallel_thread_index() == 0)
    writer_flush(&output);
}

const char *binlite_version(void) { return PACKAGE_VERSION; }

void write_version_line(struct writer *out, const char *name) {
  write_format(out, "GNU %s (binlite, compatible) " COMPATIBLE_VERSION "\n", name);
}

void write_version(struct writer *out, const char *name) {
  write_version_line(out, name);
  write_text(out,
             "binlite " PACKAGE_VERSION ": an independent implementation, not GNU Binutils.\n");
}
