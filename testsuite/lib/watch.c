/* Runs a program under test and records it if it crashes, so that no script can hide a crash
   behind a pipe, a compiler driver or an expected failure.

   testsuite/watched/NAME in the build folder is a hard link to this program. It runs bin/NAME with
   the same arguments, and ends as that did. A crash adds a line to the file $CRASH_LOG. */
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* lib/binlite.exp tells the sanitizers to exit with this status. */
enum { SANITIZER_STATUS = 99, CANNOT_RUN_STATUS = 127 };

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS};
static const int forwarded_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static volatile pid_t child;

static void forward(int number) { kill(child, number); }

static void run_program(char **argv) {
  char own_path[PATH_MAX] = "", path[2 * PATH_MAX];
  if (readlink("/proc/self/exe", own_path, sizeof own_path - 1) > 0) {
    char *slash = strrchr(own_path, '/');
    *slash = '\0';
    snprintf(path, sizeof path, "%s/../../bin/%s", own_path, slash + 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execv(path, argv);
  }
  perror(argv[0]);
  _exit(CANNOT_RUN_STATUS);
}

static bool is_crash(int status) {
  if (WIFEXITED(status))
    return WEXITSTATUS(status) == SANITIZER_STATUS;
  for (size_t i = 0; i < sizeof crash_signals / sizeof *crash_signals; i++)
    if (WTERMSIG(status) == crash_signals[i])
      return true;
  return false;
}

static void record_crash(const char *program, int status) {
  const char *path = getenv("CRASH_LOG");
  FILE *log = path ? fopen(path, "a") : NULL;
  if (!log)
    return;
  fprintf(log, "%s crashed: %s\n", program,
          WIFEXITED(status) ? "a sanitizer's finding" : strsignal(WTERMSIG(status)));
  fclose(log);
}

int main(int argc, char **argv) {
  (void)argc;
  child = fork();
  if (child == 0)
    run_program(argv);
  for (size_t i = 0; i < sizeof forwarded_signals / sizeof *forwarded_signals; i++)
    signal(forwarded_signals[i], forward);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    perror(argv[0]);
    return CANNOT_RUN_STATUS;
  }
  if (is_crash(status))
    record_crash(argv[0], status);
  if (WIFSIGNALED(status)) {
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
  }
  return WEXITSTATUS(status);
}
