/* What a Windows program needs of its linker. Each line of output is one feature. */
#include <stdio.h>
#include <windows.h>

extern IMAGE_DOS_HEADER __ImageBase;
extern int corners[2]; /* In the DLL, and not marked dllimport. */
int area(int side);
int missing(void) __attribute__((weak));

int *of_a_square = &corners[1];
static void *base = &__ImageBase;
static char order[4];
static _Thread_local int per_thread = 42;

int replaced(void);
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((constructor(200))) static void second(void) { strcat(order, "b"); }
__attribute__((constructor(101))) static void first(void) { strcat(order, "a"); }
__attribute__((constructor)) static void third(void) { strcat(order, "c"); }

static DWORD WINAPI work(void *seen) { return *(int *)seen = ++per_thread; }

static int has_unwind_entry(void *function) {
  DWORD64 image;
  RUNTIME_FUNCTION *entry = RtlLookupFunctionEntry((DWORD64)function, &image, NULL);
  return entry && image + entry->BeginAddress == (DWORD64)function;
}

int main(void) {
  int seen = 0;
  WaitForSingleObject(CreateThread(NULL, 0, work, &seen, 0, NULL), INFINITE);
  printf("constructors %s\n", order);
  printf("threads %d %d\n", seen, per_thread);
  printf("imports %d %d %d\n", area(6), corners[0], *of_a_square);
  printf("weak %d %d\n", replaced(), missing ? missing() : 0);
  printf("base %d\n", *(void *volatile *)&base == GetModuleHandleA(NULL));
  printf("unwinding %d %d\n", has_unwind_entry(has_unwind_entry), has_unwind_entry(main));
}
