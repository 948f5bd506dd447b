/* Uses what a linker can get wrong. Prints "ok" only if all of it works. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern int library_value;
extern _Thread_local int library_thread_value;
int library_function(void);
int (*library_function_address(void))(void);
int library_thread_sum(void);
extern void missing(void) __attribute__((weak));

static _Thread_local int initialised = 7;
static _Thread_local _Alignas(64) char zeroed[100];
static int order;

__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
__attribute__((constructor)) static void last(void) { order = order * 10 + 3; }

static void expect(int holds, const char *fact) {
  if (!holds) {
    printf("wrong: %s\n", fact);
    exit(EXIT_FAILURE);
  }
}

static void *check_thread_data(void *unused) {
  expect(initialised++ == 7 && zeroed[99]++ == 0, "a thread starts with fresh data");
  expect((size_t)zeroed % 64 == 0, "thread data is aligned");
  expect(library_thread_value++ == 5 && library_thread_sum() == 9, "thread data is shared");
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  check_thread_data(NULL);
  expect(!pthread_create(&thread, NULL, check_thread_data, NULL), "a thread starts");
  expect(!pthread_join(thread, NULL), "a thread ends");
  library_value += argc;
  expect(library_function() == 42, "both sides see one variable");
  expect(library_function_address() == library_function, "a function has one address");
  expect(!missing, "a missing weak function is null");
  expect(order == 123, "constructors run by priority");
  expect(strlen(argv[0]) > 0, "an indirect function is bound");
  expect(!fopen("/no/such/file", "r") && errno == ENOENT, "libc's thread data works");
  puts("ok");
  return EXIT_SUCCESS;
}
