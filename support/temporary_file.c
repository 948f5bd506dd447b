#include "support/temporary_file.h"

#include "support/cleanup.h"
#include "support/descriptor.h"
#include "support/format.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define NAME_PREFIX ".binlite-"

/* Containers that share a folder repeat process numbers, so the name has the time too. */
static char *new_name(struct string folder) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  char *name = allocate(folder.length + sizeof NAME_PREFIX + 2 * (size_t)FORMAT_NUMBER_ROOM, 1);
  char *end = format_text(format_bytes(name, folder.data, folder.length), NAME_PREFIX);
  end = format_text(format_decimal(end, (uint64_t)gettid()), "-");
  *format_hex(end, (uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec) = '\0';
  return name;
}

/* The name is noted for removal first, so that no signal or failed allocation leaves the file. */
int temporary_create(struct temporary_file *file, struct string folder, mode_t mode) {
  for (;;) {
    file->path = new_name(folder);
    file->cleanup = cleanup_add(file->path);
    int descriptor = open_for_writing(file->path, O_RDWR | O_CREAT | O_EXCL, mode);
    if (descriptor >= 0)
      return descriptor;
    temporary_forget(file);
    if (errno != EEXIST)
      return -1;
  }
}

int temporary_create_private(struct temporary_file *file) {
  const char *chosen = getenv("TMPDIR");
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s/", chosen && *chosen ? chosen : "/tmp");
  return temporary_create(file, string_of(folder), S_IRUSR | S_IWUSR);
}

void temporary_forget(struct temporary_file *file) {
  int cause = errno;
  cleanup_drop(file->cleanup);
  free(file->path);
  *file = (struct temporary_file){0};
  errno = cause;
}

void temporary_remove(struct temporary_file *file) {
  if (!file->path)
    return;
  unlink(file->path);
  temporary_forget(file);
}
