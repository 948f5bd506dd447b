/* Rust's legacy mangling: a C++ nested name whose last component is a hash, and whose other
   components escape their punctuation. */
#include "bfdlite/demangle/schemes.h"

#include "bfdlite/demangle/attempt.h"

enum { HASH_DIGITS = 16, LEAST_DISTINCT_DIGITS = 5 };

static const struct escape {
  const char *code;
  char character;
} escapes[] = {{"$SP$", '@'}, {"$BP$", '*'}, {"$RF$", '&'}, {"$LT$", '<'},
               {"$GT$", '>'}, {"$LP$", '('}, {"$RP$", ')'}, {"$C$", ','}};

static struct string after(struct string text, size_t count) {
  return (struct string){text.data + count, text.length - count};
}

/* Takes a length and that many bytes from REST. */
static bool next_component(struct string *rest, struct string *component) {
  size_t digits = 0;
  size_t length = 0;
  while (digits < rest->length && is_digit(rest->data[digits]) && length < rest->length)
    length = length * 10 + digit_value(rest->data[digits++]);
  if (!length || length > rest->length - digits)
    return false;
  *component = (struct string){rest->data + digits, length};
  *rest = after(*rest, digits + length);
  return true;
}

static bool is_hex_digit(char character) {
  return digit_value(character) < 16 && !is_upper(character);
}

/* A C++ name could have this form too, but hardly with such a variety of digits. */
static bool is_hash(struct string component) {
  if (component.length != 1 + HASH_DIGITS || component.data[0] != 'h')
    return false;
  bool seen[16] = {false};
  unsigned distinct = 0;
  for (size_t i = 1; i < component.length; i++) {
    if (!is_hex_digit(component.data[i]))
      return false;
    distinct += !seen[digit_value(component.data[i])];
    seen[digit_value(component.data[i])] = true;
  }
  return distinct >= LEAST_DISTINCT_DIGITS;
}

/* Prints the escape that starts TEXT and returns its length, or zero if it is none. */
static size_t emit_escape(struct attempt *attempt, struct string text) {
  for (size_t i = 0; i < COUNT_OF(escapes); i++) {
    if (string_starts_with(text, escapes[i].code)) {
      emit_char(attempt, escapes[i].character);
      return strlen(escapes[i].code);
    }
  }
  const size_t length = strlen("$u20$");
  if (text.length < length || text.data[1] != 'u' || !is_hex_digit(text.data[2]) ||
      !is_hex_digit(text.data[3]) || text.data[4] != '$')
    return 0;
  unsigned code = digit_value(text.data[2]) * 16 + digit_value(text.data[3]);
  if (code < ' ' || code > 0x7f)
    return 0;
  emit_char(attempt, (char)code);
  return length;
}

static void emit_component(struct attempt *attempt, struct string text) {
  /* The underscore only keeps the component an identifier. */
  if (string_starts_with(text, "_$"))
    text = after(text, 1);
  while (text.length) {
    size_t used = 1;
    if (text.data[0] == '$') {
      used = emit_escape(attempt, text);
      if (!used)
        break;
    } else if (string_starts_with(text, "..")) {
      emit(attempt, "::");
      used = 2;
    } else {
      require(attempt, digit_value(text.data[0]) < 36 || is_one_of(text.data[0], "_.:@"));
      emit_char(attempt, text.data[0]);
    }
    text = after(text, used);
  }
  emit_string(attempt, text);
}

static void decode(struct attempt *attempt, void *context) {
  struct string rest = *(struct string *)context;
  struct string component;
  for (bool first = true; next_component(&rest, &component); first = false) {
    if (!rest.length && !attempt->options->verbose)
      break;
    if (!first)
      emit(attempt, "::");
    emit_component(attempt, component);
  }
}

/* Rules out nearly every C++ name without a walk over its components. */
static bool may_end_in_hash(struct string name) {
  size_t ending = strlen("17h") + HASH_DIGITS + strlen("E");
  return name.length > ending && (string_starts_with(after(name, name.length - ending), "17h") ||
                                  memchr(name.data, '.', name.length));
}

bool demangle_rust_legacy(struct writer *out, struct string name,
                          const struct demangle_options *options) {
  if (!string_starts_with(name, "_ZN") || !may_end_in_hash(name))
    return false;
  struct string path = after(name, strlen("_ZN"));
  struct string rest = path;
  struct string last = {NULL, 0};
  size_t components = 0;
  while (next_component(&rest, &last))
    components++;
  /* A suffix such as `.llvm.123` is dropped. */
  if (components < 2 || !is_hash(last) || !(string_is(rest, "E") || string_starts_with(rest, "E.")))
    return false;
  path.length -= rest.length;
  return attempt_decoding(out, options, decode, &path);
}
