/* Rust's v0 mangling (RFC 2603). A name is printed as it is read: a back reference reads an
   earlier part of it again. */
#ifndef BINLITE_BFDLITE_DEMANGLE_RUST_V0_H
#define BINLITE_BFDLITE_DEMANGLE_RUST_V0_H

#include "bfdlite/demangle/attempt.h"

struct reader {
  struct attempt *attempt;
  const char *start, *pos, *end; /* After the _R, and before any suffix. */
  uint64_t bound_lifetimes;
  bool skipping; /* The text will be dropped, so back references need not be followed. */
};

typedef void rust_rule(struct reader *reader);

/* In a value, generic arguments follow `::`. */
rust_rule rust_value_path, rust_type_path, rust_type, rust_generic_argument;

/* A trait's path less any closing `>`, so that more can be added. Returns whether it is open. */
bool rust_open_path(struct reader *reader);

/* Reads a back reference, and applies RULE where it points. */
void rust_follow(struct reader *reader, rust_rule *rule);

/* Applies RULE up to an E, and returns how often. */
size_t rust_list(struct reader *reader, rust_rule *rule, const char *separator);

void rust_identifier(struct reader *reader);
uint64_t rust_base62(struct reader *reader);

static inline char peek(const struct reader *reader) {
  return reader->pos < reader->end ? *reader->pos : '\0';
}

static inline char take(struct reader *reader) {
  require(reader->attempt, reader->pos < reader->end);
  return *reader->pos++;
}

static inline bool accept(struct reader *reader, char code) {
  if (peek(reader) != code)
    return false;
  reader->pos++;
  return true;
}

/* Zero without TAG, and else one more than the number that follows it. */
static inline uint64_t take_optional_number(struct reader *reader, char tag) {
  return accept(reader, tag) ? rust_base62(reader) + 1 : 0;
}

#endif
