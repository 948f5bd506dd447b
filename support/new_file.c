#include "support/new_file.h"

#include "support/descriptor.h"
#include "support/string.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Before Linux 6.10, only root may link a descriptor without naming it through /proc. */
static bool give_name(int descriptor, const char *path) {
  if (linkat(descriptor, "", AT_FDCWD, path, AT_EMPTY_PATH) == 0)
    return true;
  char name[sizeof "/proc/self/fd/2147483647"];
  snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
  return errno == ENOENT && linkat(AT_FDCWD, name, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool try_to_create_file(const char *path, struct span contents, mode_t permissions,
                        const struct timespec *date) {
  char folder[PATH_MAX];
  if (snprintf(folder, sizeof folder, "%.*s.", STRING_ARGUMENTS(path_folder(path))) >= PATH_MAX)
    return false;
  int descriptor = open_for_writing(folder, O_WRONLY | O_TMPFILE, permissions);
  if (descriptor < 0)
    return false;
  bool is_named = write_fully(descriptor, contents.data, contents.size) &&
                  fchmod(descriptor, permissions) == 0 &&
                  (!date || futimens(descriptor, (struct timespec[]){*date, *date}) == 0) &&
                  give_name(descriptor, path);
  if (close(descriptor) == 0)
    return is_named;
  if (is_named)
    unlink(path);
  return false;
}
