/* Symbols, paths and identifiers. */
#include "bfdlite/demangle/rust/v0.h"

#include "bfdlite/demangle/rust/punycode.h"
#include "bfdlite/demangle/schemes.h"

/* `_` is 0, `0_` is 1, and so on. */
uint64_t rust_base62(struct reader *reader) {
  if (accept(reader, '_'))
    return 0;
  uint64_t value = 0;
  while (!accept(reader, '_')) {
    char digit = take(reader);
    value = value * 62 + digit_value(digit) + (is_upper(digit) ? 26 : 0);
  }
  return value + 1;
}

/* [u] <length> [_] <bytes> */
void rust_identifier(struct reader *reader) {
  bool is_punycode = accept(reader, 'u');
  require(reader->attempt, is_digit(peek(reader)));
  size_t length = digit_value(take(reader));
  while (length && length < DEMANGLE_OUTPUT_LIMIT && is_digit(peek(reader)))
    length = length * 10 + digit_value(take(reader));
  accept(reader, '_');
  require(reader->attempt, length <= (size_t)(reader->end - reader->pos));
  (is_punycode ? emit_punycode : emit_string)(reader->attempt,
                                              (struct string){reader->pos, length});
  reader->pos += length;
}

/* Reads a back reference, and gives a reader at the place that it names. */
static struct reader referenced(struct reader *reader) {
  uint64_t offset = rust_base62(reader);
  require(reader->attempt, offset < (uint64_t)(reader->pos - reader->start));
  struct reader earlier = *reader;
  earlier.pos = reader->start + offset;
  return earlier;
}

void rust_follow(struct reader *reader, rust_rule *rule) {
  struct reader earlier = referenced(reader);
  if (!reader->skipping)
    rule(&earlier);
}

size_t rust_list(struct reader *reader, rust_rule *rule, const char *separator) {
  size_t count = 0;
  while (!accept(reader, 'E')) {
    if (count++)
      emit(reader->attempt, separator);
    rule(reader);
  }
  return count;
}

static void skip_path(struct reader *reader) {
  size_t length = emitted_length(reader->attempt);
  bool was_skipping = reader->skipping;
  reader->skipping = true;
  rust_type_path(reader);
  reader->skipping = was_skipping;
  reader->attempt->pos = reader->attempt->start + length;
}

static void crate_root(struct reader *reader) {
  uint64_t disambiguator = take_optional_number(reader, 's');
  rust_identifier(reader);
  if (reader->attempt->options->verbose) {
    emit_char(reader->attempt, '[');
    emit_hex(reader->attempt, disambiguator);
    emit_char(reader->attempt, ']');
  }
}

/* An identifier after SEPARATOR, or neither if it is empty. */
static void optional_identifier(struct reader *reader, const char *separator) {
  if (peek(reader) != '0')
    emit(reader->attempt, separator);
  rust_identifier(reader);
}

/* N <namespace> <path> <identifier>. An upper-case namespace holds what the compiler makes. */
static void nested_path(struct reader *reader, rust_rule *parent) {
  char space = take(reader);
  require(reader->attempt, is_lower(space) || is_upper(space));
  parent(reader);
  uint64_t disambiguator = take_optional_number(reader, 's');
  if (is_lower(space)) {
    optional_identifier(reader, "::");
    return;
  }
  emit(reader->attempt, "::{");
  if (space == 'C' || space == 'S')
    emit(reader->attempt, space == 'C' ? "closure" : "shim");
  else
    emit_char(reader->attempt, space);
  optional_identifier(reader, ":");
  emit_char(reader->attempt, '#');
  emit_decimal(reader->attempt, disambiguator);
  emit_char(reader->attempt, '}');
}

/* M <impl-path> <type> | X <impl-path> <type> <trait> | Y <type> <trait> */
static void implementation(struct reader *reader, char tag) {
  require(reader->attempt, is_one_of(tag, "MXY"));
  if (tag != 'Y') {
    take_optional_number(reader, 's');
    skip_path(reader);
  }
  emit_char(reader->attempt, '<');
  rust_type(reader);
  if (tag != 'M') {
    emit(reader->attempt, " as ");
    rust_type_path(reader);
  }
  emit_char(reader->attempt, '>');
}

static void open_generic_path(struct reader *reader, rust_rule *parent) {
  parent(reader);
  emit(reader->attempt, parent == rust_value_path ? "::<" : "<");
  rust_list(reader, rust_generic_argument, ", ");
}

static void path(struct reader *reader, rust_rule *parent) {
  descend(reader->attempt);
  char tag = take(reader);
  if (tag == 'C') {
    crate_root(reader);
  } else if (tag == 'N') {
    nested_path(reader, parent);
  } else if (tag == 'B') {
    rust_follow(reader, parent);
  } else if (tag == 'I') {
    open_generic_path(reader, parent);
    emit_char(reader->attempt, '>');
  } else {
    implementation(reader, tag);
  }
  ascend(reader->attempt);
}

void rust_value_path(struct reader *reader) { path(reader, rust_value_path); }

void rust_type_path(struct reader *reader) { path(reader, rust_type_path); }

bool rust_open_path(struct reader *reader) {
  bool is_open = accept(reader, 'I');
  descend(reader->attempt);
  if (is_open) {
    open_generic_path(reader, rust_type_path);
  } else if (accept(reader, 'B')) {
    struct reader earlier = referenced(reader);
    is_open = !reader->skipping && rust_open_path(&earlier);
  } else {
    rust_type_path(reader);
  }
  ascend(reader->attempt);
  return is_open;
}

/* _R <path> [<instantiating crate>] */
static void decode(struct attempt *attempt, void *context) {
  struct reader *reader = context;
  reader->attempt = attempt;
  rust_value_path(reader);
  if (reader->pos < reader->end)
    skip_path(reader);
  require(attempt, reader->pos == reader->end);
}

bool demangle_rust_v0(struct writer *out, struct string name,
                      const struct demangle_options *options) {
  if (!string_starts_with(name, "_R"))
    return false;
  const char *start = name.data + strlen("_R");
  const char *end = start;
  for (; end < name.data + name.length && *end != '.'; end++)
    if (digit_value(*end) >= 36 && *end != '_')
      return false;
  struct reader reader = {.start = start, .pos = start, .end = end};
  return attempt_decoding(out, options, decode, &reader);
}
