/* A library to preload, which refuses the allocation whose number is $REFUSED_ALLOCATION. It then
   creates the file $REFUSAL_MARK, so that a test knows when it has passed the last one. */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* glibc's own entries. NOLINTBEGIN(bugprone-reserved-identifier) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

static bool is_refused(void) {
  static atomic_long count;
  const char *refused = getenv("REFUSED_ALLOCATION");
  const char *mark = getenv("REFUSAL_MARK");
  if (!refused || !mark || ++count != strtol(refused, NULL, 10))
    return false;
  close(creat(mark, S_IRUSR | S_IWUSR));
  errno = ENOMEM;
  return true;
}

void *malloc(size_t size) { return is_refused() ? NULL : __libc_malloc(size); }

void *calloc(size_t nmemb, size_t size) { return is_refused() ? NULL : __libc_calloc(nmemb, size); }

void *realloc(void *ptr, size_t size) { return is_refused() ? NULL : __libc_realloc(ptr, size); }
