/* Text that is a view into something larger, and so has a length but need not end in NUL. */
#ifndef BINLITE_SUPPORT_STRING_H
#define BINLITE_SUPPORT_STRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct string {
  const char *data;
  size_t length;
};

/* The arguments for a "%.*s" conversion. */
#define STRING_ARGUMENTS(text) (int)(text).length, (text).data

static inline struct string string_of(const char *text) {
  return (struct string){text, strlen(text)};
}

static inline struct string string_between(const char *start, const char *end) {
  return (struct string){start, (size_t)(end - start)};
}

/* The text in a field of SIZE bytes, which has no NUL if the text fills it. */
static inline struct string string_in_field(const void *field, size_t size) {
  const char *start = (const char *)field;
  const char *end = (const char *)memchr(start, '\0', size);
  return string_between(start, end ? end : start + size);
}

static inline bool string_equal(struct string a, struct string b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool string_is(struct string text, const char *word) {
  return string_equal(text, string_of(word));
}

static inline bool string_starts_with(struct string text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length &&
         string_equal((struct string){text.data, length}, string_of(prefix));
}

/* The same questions about NUL-terminated strings. */
static inline bool same_text(const char *a, const char *b) { return strcmp(a, b) == 0; }

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);

/* Cuts REST at the first SEPARATOR: the part before goes to FIELD, the part after stays in REST.
   Returns false once REST is empty. */
bool string_next_field(struct string *rest, char separator, struct string *field);

/* The value of a digit in bases up to 36. For any other character, a value above 36. */
static inline unsigned digit_value(char character) {
  unsigned code = (unsigned char)character;
  if (code - '0' < 10)
    return code - '0';
  return (code | 0x20) - 'a' < 26 ? (code | 0x20) - 'a' + 10 : UINT8_MAX;
}

/* Parses all of TEXT as strtoull does: BASE 0 follows C's prefixes, and a minus sign wraps. */
bool parse_number(const char *text, int base, uint64_t *value);

/* What follows the last slash. */
const char *path_base_name(const char *path);

/* Everything up to and including the last slash; empty if there is none. */
struct string path_folder(const char *path);

#endif
