#include "support/copy_back.h"

#include "support/bits.h"
#include "support/descriptor.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 << 10 };

struct copying {
  int source, target, backup; /* Descriptors, or -1. */
  struct stat old;            /* The target's. */
  uint64_t new_size;
  uint64_t shared_size; /* The old bytes that new ones overwrite. The backup has these. */
  struct temporary_file backup_file;
  uint8_t *block;
};

static bool copy_range(const struct copying *copying, int from, int to, uint64_t offset,
                       uint64_t end) {
  while (offset < end) {
    ssize_t size = pread(from, copying->block, min_u64(end - offset, BLOCK_SIZE), (off_t)offset);
    if (size == 0)
      errno = EIO;
    if (size <= 0 || !write_fully_at(to, offset, (struct span){copying->block, (size_t)size}))
      return false;
    offset += (uint64_t)size;
  }
  return true;
}

/* Copies what lies beyond the old end, where a hole can stay a hole. */
static bool copy_growth(const struct copying *copying) {
  for (off_t offset = copying->old.st_size; (uint64_t)offset < copying->new_size;) {
    off_t start = lseek(copying->source, offset, SEEK_DATA);
    if (start < 0)
      return errno == ENXIO;
    offset = lseek(copying->source, start, SEEK_HOLE);
    if (offset < 0 ||
        !copy_range(copying, copying->source, copying->target, (uint64_t)start, (uint64_t)offset))
      return false;
  }
  return true;
}

/* A network file system reports a failed write at the next close, so one comes before the cut. */
static bool overwrite(const struct copying *copying) {
  if (!copy_growth(copying) ||
      !copy_range(copying, copying->source, copying->target, 0, copying->shared_size))
    return false;
  int twin = dup(copying->target);
  return twin >= 0 && close(twin) == 0 && ftruncate(copying->target, (off_t)copying->new_size) == 0;
}

/* The date goes back too, or make would take the old contents for new ones. */
static bool restore(const struct copying *copying) {
  if (ftruncate(copying->target, copying->old.st_size) != 0 ||
      !copy_range(copying, copying->backup, copying->target, 0, copying->shared_size))
    return false;
  futimens(copying->target, (struct timespec[]){copying->old.st_atim, copying->old.st_mtim});
  return true;
}

static bool open_both(struct copying *copying, const char *source, const char *target) {
  struct stat status;
  if ((copying->source = open(source, O_RDONLY | O_CLOEXEC)) < 0 ||
      (copying->target = open_for_writing(target, O_RDWR, 0)) < 0 ||
      fstat(copying->source, &status) != 0 || fstat(copying->target, &copying->old) != 0)
    return false;
  copying->new_size = (uint64_t)status.st_size;
  copying->shared_size = min_u64(copying->new_size, (uint64_t)copying->old.st_size);
  return true;
}

static bool make_backup(struct copying *copying, struct string folder) {
  if (copying->shared_size == 0)
    return true;
  copying->backup = temporary_create(&copying->backup_file, folder, S_IRUSR | S_IWUSR);
  return copying->backup >= 0 &&
         copy_range(copying, copying->target, copying->backup, 0, copying->shared_size);
}

static bool overwrite_or_restore(const struct copying *copying, struct temporary_file *finished,
                                 struct error *error) {
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  bool copied = overwrite(copying) || FAIL_WITH_ERRNO(error);
  if (!copied && !restore(copying)) {
    error_set(error, "%s; the whole new file is in %s", strerror(errno), finished->path);
    temporary_forget(finished);
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  return copied;
}

bool copy_back(struct temporary_file *finished, const char *target, struct error *error) {
  struct copying copying = {-1, -1, -1, .block = allocate(BLOCK_SIZE, 1)};
  bool is_ready = open_both(&copying, finished->path, target) &&
                  make_backup(&copying, path_folder(finished->path));
  bool copied = is_ready ? overwrite_or_restore(&copying, finished, error) : FAIL_WITH_ERRNO(error);
  const int descriptors[] = {copying.source, copying.target, copying.backup};
  for (size_t i = 0; i < COUNT_OF(descriptors); i++)
    if (descriptors[i] >= 0)
      close(descriptors[i]);
  temporary_remove(&copying.backup_file);
  free(copying.block);
  return copied;
}
