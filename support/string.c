#include "support/string.h"

#include <errno.h>
#include <stdlib.h>

bool ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text);
  size_t suffix_length = strlen(suffix);
  return length >= suffix_length && same_text(text + length - suffix_length, suffix);
}

bool string_next_field(struct string *rest, char separator, struct string *field) {
  if (rest->length == 0)
    return false;
  const char *end = rest->data + rest->length;
  const char *found = memchr(rest->data, separator, rest->length);
  *field = string_between(rest->data, found ? found : end);
  *rest = string_between(found ? found + 1 : end, end);
  return true;
}

bool parse_number(const char *text, int base, uint64_t *value) {
  char *end;
  errno = 0;
  *value = strtoull(text, &end, base);
  return errno == 0 && end != text && *end == '\0';
}

const char *path_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

struct string path_folder(const char *path) {
  return string_between(path, path_base_name(path));
}
