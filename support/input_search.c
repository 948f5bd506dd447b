#include "support/input_search.h"

#include "support/diagnostics.h"

#include <errno.h>

void require_absence(const char *path) {
  if (!input_is_absent(path))
    fatal("%s: %s", path, strerror(errno));
}

bool input_open_if_present(struct input_file *file, const char *path) {
  struct error error;
  errno = 0;
  bool opened = input_open(file, path, &error);
  if (!opened && !input_is_absent(path))
    fatal("%s: %s", path, error.message);
  return opened;
}

bool stat_if_present(const char *path, struct stat *status) {
  bool is_present = stat(path, status) == 0;
  if (!is_present)
    require_absence(path);
  return is_present;
}
