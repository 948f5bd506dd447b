#include "support/links.h"

#include "support/string.h"

#include <stdio.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 };

void follow_links(const char *path, bool (*is_wanted)(const char *path), char last[PATH_MAX]) {
  snprintf(last, PATH_MAX, "%s", path);
  for (unsigned count = 0; count < LINK_LIMIT && !is_wanted(last); count++) {
    char next[PATH_MAX];
    ssize_t length = readlink(last, next, sizeof next);
    size_t kept = length > 0 && next[0] == '/' ? 0 : path_folder(last).length;
    if (length <= 0 || kept + (size_t)length >= PATH_MAX)
      return;
    memcpy(last + kept, next, (size_t)length);
    last[kept + (size_t)length] = '\0';
  }
}
