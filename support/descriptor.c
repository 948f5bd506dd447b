#include "support/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int open_for_writing(const char *path, int flags, mode_t mode) {
  int descriptor = open(path, flags | O_CLOEXEC, mode);
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  if (moved < 0 && flags & O_EXCL)
    unlink(path);
  return moved;
}

bool write_fully(int descriptor, const void *data, size_t size) {
  const char *rest = data;
  while (size) {
    ssize_t written = write(descriptor, rest, size);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      rest += written;
      size -= (size_t)written;
    }
  }
  return true;
}

bool write_fully_at(int descriptor, uint64_t offset, struct span bytes) {
  while (bytes.size) {
    ssize_t written = pwrite(descriptor, bytes.data, bytes.size, (off_t)offset);
    if (written < 0 && errno != EINTR)
      return false;
    if (written > 0) {
      bytes = span_from(bytes, (uint64_t)written);
      offset += (uint64_t)written;
    }
  }
  return true;
}

bool attribute_was_refused(void) {
  return errno == EPERM || errno == EACCES || errno == ENOTSUP || errno == ENOSYS;
}
