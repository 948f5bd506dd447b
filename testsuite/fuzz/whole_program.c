/* Makes any of the programs a libFuzzer target. A program keeps its state in globals and exits on
   a fatal error, so each input runs the real main in a child, which hands its coverage back.
   Link with --wrap for main, _exit, mmap and open. FUZZ_ARGUMENTS holds the program's arguments,
   among which `in`, with any extension, is the fuzzed file. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  MOST_ARGUMENTS = 64,
  MOST_SECONDS = 20,
  MOST_WAIT = 600,
  MOST_KIBIBYTES = 2 << 20,
  MOST_OUTPUT = 256 << 20,
};

/* The linker and the sanitizers choose these names. */
int program_main(int argc, char **argv) __asm__("__real_main");
int start_fuzzer(int argc, char **argv) __asm__("__wrap_main");
_Noreturn void exit_at_once(int status) __asm__("__real__exit");
_Noreturn void exit_with_coverage(int status) __asm__("__wrap__exit");
void *map_anything(void *place, size_t size, int protection, int flags, int descriptor,
                   off_t offset) __asm__("__real_mmap");
void *map_no_input(void *place, size_t size, int protection, int flags, int descriptor,
                   off_t offset) __asm__("__wrap_mmap");
int open_anything(const char *path, int flags, mode_t mode) __asm__("__real_open");
int open_no_debug_file(const char *path, int flags, mode_t mode) __asm__("__wrap_open");
void send_reports_to(void *descriptor) __asm__("__sanitizer_set_report_fd");
extern uint8_t counters[] __asm__("__start___sancov_cntrs");
extern uint8_t counters_end[] __asm__("__stop___sancov_cntrs");
int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*run)(const uint8_t *data, size_t size));

static char *arguments[MOST_ARGUMENTS + 1];
static int argument_count;
static const char *fuzzed_name = "in";
static uint8_t *shared_counters;

static size_t counter_count(void) { return (uintptr_t)counters_end - (uintptr_t)counters; }

/* Not memcpy, which the sanitizer would intercept and check. */
static void copy_counters(volatile uint8_t *to, const uint8_t *from, size_t count) {
  for (size_t i = 0; i < count; i++)
    to[i] = from[i];
}

static void hand_back_coverage(void) { copy_counters(shared_counters, counters, counter_count()); }

void exit_with_coverage(int status) {
  if (shared_counters)
    hand_back_coverage();
  exit_at_once(status);
}

static void exit_before_the_fuzzer_notices(int status, void *unused) {
  (void)unused;
  exit_with_coverage(status);
}

/* An input that cannot be mapped is read into the heap, where ASan sees a read past its end. */
void *map_no_input(void *place, size_t size, int protection, int flags, int descriptor,
                   off_t offset) {
  if (descriptor < 0 || protection != PROT_READ)
    return map_anything(place, size, protection, flags, descriptor, offset);
  errno = ENODEV;
  return MAP_FAILED;
}

/* A core or a log names the C library, whose debug file would take 50 times as long as the rest. */
int open_no_debug_file(const char *path, int flags, mode_t mode) {
  if (!strstr(path, "/usr/lib/debug/"))
    return open_anything(path, flags, mode);
  errno = ENOENT;
  return -1;
}

static _Noreturn void run_in_child(void) {
  /* No other program, such as windres's preprocessor, is to be found and run on fuzzed text. */
  setenv("PATH", "/nonexistent", 1);
  send_reports_to((void *)(intptr_t)dup(STDERR_FILENO));
  int nowhere = open("/dev/null", O_RDWR);
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    dup2(nowhere, descriptor);
  on_exit(exit_before_the_fuzzer_notices, NULL);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_OUTPUT, MOST_OUTPUT});
  signal(SIGXFSZ, SIG_IGN);
  /* A loop is judged by processor time, so that a busy machine gives no false finding. The alarm
     catches a program that waits for ever. */
  setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});
  signal(SIGALRM, SIG_DFL);
  alarm(MOST_WAIT);
  exit(program_main(argument_count, arguments));
}

static int run_input(const uint8_t *data, size_t size) {
  FILE *file = fopen(fuzzed_name, "wb");
  if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
    abort();
  pid_t child = fork();
  if (child == 0)
    run_in_child();

  int status = 0;
  struct rusage usage = {0};
  if (TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage)) != child)
    abort();
  if (!WIFEXITED(status) || WEXITSTATUS(status) > 3 || usage.ru_maxrss > MOST_KIBIBYTES) {
    fprintf(stderr, "the program ended with wait status %#x, at %ld KiB\n", (unsigned)status,
            usage.ru_maxrss);
    abort();
  }
  copy_counters(counters, shared_counters, counter_count());
  return 0;
}

int start_fuzzer(int argc, char **argv) {
  char *words = getenv("FUZZ_ARGUMENTS");
  shared_counters =
      mmap(NULL, counter_count(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (!words || shared_counters == MAP_FAILED)
    abort();
  for (char *word = strtok(words, " "); word && argument_count < MOST_ARGUMENTS;
       word = strtok(NULL, " ")) {
    arguments[argument_count++] = word;
    if (strncmp(word, "in.", strlen("in.")) == 0)
      fuzzed_name = word;
  }
  return LLVMFuzzerRunDriver(&argc, &argv, run_input);
}
