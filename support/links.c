#include "support/links.h"

#include "support/string.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 };

static bool fail(int cause) {
  errno = cause;
  return false;
}

bool follow_links(const char *path, bool (*is_wanted)(const char *path), char last[PATH_MAX]) {
  if (snprintf(last, PATH_MAX, "%s", path) >= PATH_MAX)
    return fail(ENAMETOOLONG);
  for (unsigned count = 0; !is_wanted || !is_wanted(last); count++) {
    char next[PATH_MAX];
    ssize_t length = readlink(last, next, sizeof next);
    if (length < 0)
      return errno == EINVAL || errno == ENOENT;
    size_t kept = next[0] == '/' ? 0 : path_folder(last).length;
    if (count == LINK_LIMIT || kept + (size_t)length >= PATH_MAX)
      return fail(count == LINK_LIMIT ? ELOOP : ENAMETOOLONG);
    memcpy(last + kept, next, (size_t)length);
    last[kept + (size_t)length] = '\0';
  }
  return true;
}
