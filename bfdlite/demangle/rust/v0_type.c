/* Types, lifetimes and constants. */
#include "bfdlite/demangle/rust/v0.h"

static const char *const basic_types['z' + 1] = {
    ['a'] = "i8",   ['b'] = "bool",  ['c'] = "char",  ['d'] = "f64", ['e'] = "str", ['f'] = "f32",
    ['h'] = "u8",   ['i'] = "isize", ['j'] = "usize", ['l'] = "i32", ['m'] = "u32", ['n'] = "i128",
    ['o'] = "u128", ['p'] = "_",     ['s'] = "i16",   ['t'] = "u16", ['u'] = "()",  ['v'] = "...",
    ['x'] = "i64",  ['y'] = "u64",   ['z'] = "!",
};

/* INDEX counts outward from the latest lifetime to be bound. Zero is an erased lifetime. */
static void emit_lifetime(struct reader *reader, uint64_t index) {
  uint64_t position = reader->bound_lifetimes - index;
  bool has_letter = index && position < 26;
  emit_char(reader->attempt, '\'');
  emit_char(reader->attempt, has_letter ? (char)('a' + position) : '_');
  if (index && !has_letter)
    emit_decimal(reader->attempt, position);
}

static void binder(struct reader *reader) {
  uint64_t count = take_optional_number(reader, 'G');
  for (uint64_t i = 0; i < count; i++) {
    descend(reader->attempt);
    emit(reader->attempt, i ? ", " : "for<");
    reader->bound_lifetimes++;
    emit_lifetime(reader, 1);
    ascend(reader->attempt);
  }
  if (count)
    emit(reader->attempt, "> ");
}

static void emit_character_constant(struct attempt *attempt, uint64_t code) {
  emit_char(attempt, '\'');
  if (code == '\t' || code == '\n' || code == '\r') {
    emit(attempt, code == '\t' ? "\\t" : code == '\n' ? "\\n" : "\\r");
  } else if (code > ' ' && code < '~') {
    emit_char(attempt, (char)code);
  } else {
    emit(attempt, "\\u{");
    emit_hex(attempt, code);
    emit_char(attempt, '}');
  }
  emit_char(attempt, '\'');
}

/* [n] <hex digits> _, as a value of the basic type TAG. */
static void constant_value(struct reader *reader, char tag) {
  struct attempt *attempt = reader->attempt;
  if (is_one_of(tag, "aslxni") && accept(reader, 'n'))
    emit_char(attempt, '-');
  struct string digits = {reader->pos, 0};
  uint64_t value = 0;
  for (; !accept(reader, '_'); digits.length++) {
    require(attempt, digit_value(peek(reader)) < 16 && !is_upper(peek(reader)));
    value = value << 4 | digit_value(take(reader));
  }
  require(attempt, digits.length);
  if (tag == 'b') {
    require(attempt, digits.length == 1 && value <= 1);
    emit(attempt, value ? "true" : "false");
  } else if (tag == 'c') {
    require(attempt, digits.length <= 2 * sizeof(uint32_t));
    emit_character_constant(attempt, value);
  } else if (digits.length > 2 * sizeof value) {
    emit(attempt, "0x");
    emit_string(attempt, digits);
  } else {
    emit_decimal(attempt, value);
  }
}

static void constant(struct reader *reader) {
  descend(reader->attempt);
  char tag = take(reader);
  if (tag == 'B') {
    rust_follow(reader, constant);
  } else if (tag == 'p') {
    emit_char(reader->attempt, '_');
  } else {
    require(reader->attempt, is_one_of(tag, "bchtmyojaslxni"));
    constant_value(reader, tag);
    if (reader->attempt->options->verbose) {
      emit(reader->attempt, ": ");
      emit(reader->attempt, basic_types[(uint8_t)tag]);
    }
  }
  ascend(reader->attempt);
}

void rust_generic_argument(struct reader *reader) {
  if (accept(reader, 'L'))
    emit_lifetime(reader, rust_base62(reader));
  else if (accept(reader, 'K'))
    constant(reader);
  else
    rust_type(reader);
}

static void reference_type(struct reader *reader, char tag) {
  emit_char(reader->attempt, '&');
  uint64_t lifetime = accept(reader, 'L') ? rust_base62(reader) : 0;
  if (lifetime) {
    emit_lifetime(reader, lifetime);
    emit_char(reader->attempt, ' ');
  }
  if (tag == 'Q')
    emit(reader->attempt, "mut ");
  rust_type(reader);
}

static void pointer_type(struct reader *reader, char tag) {
  emit(reader->attempt, tag == 'P' ? "*const " : "*mut ");
  rust_type(reader);
}

static void array_or_slice_type(struct reader *reader, char tag) {
  emit_char(reader->attempt, '[');
  rust_type(reader);
  if (tag == 'A') {
    emit(reader->attempt, "; ");
    constant(reader);
  }
  emit_char(reader->attempt, ']');
}

static void tuple_type(struct reader *reader) {
  emit_char(reader->attempt, '(');
  size_t count = rust_list(reader, rust_type, ", ");
  emit(reader->attempt, count == 1 ? ",)" : ")");
}

/* The hyphens in an ABI's name are mangled as underscores. */
static void calling_convention(struct reader *reader) {
  struct attempt *attempt = reader->attempt;
  emit(attempt, "extern \"");
  size_t name_start = emitted_length(attempt);
  if (accept(reader, 'C'))
    emit_char(attempt, 'C');
  else
    rust_identifier(reader);
  for (char *at = attempt->start + name_start; at < attempt->pos; at++)
    if (*at == '_')
      *at = '-';
  emit(attempt, "\" ");
}

/* F [<binder>] [U] [K <abi>] <type>* E <return type> */
static void function_type(struct reader *reader) {
  uint64_t outer_lifetimes = reader->bound_lifetimes;
  binder(reader);
  if (accept(reader, 'U'))
    emit(reader->attempt, "unsafe ");
  if (accept(reader, 'K'))
    calling_convention(reader);
  emit(reader->attempt, "fn(");
  rust_list(reader, rust_type, ", ");
  emit_char(reader->attempt, ')');
  if (!accept(reader, 'u')) {
    emit(reader->attempt, " -> ");
    rust_type(reader);
  }
  reader->bound_lifetimes = outer_lifetimes;
}

/* <path> (p <identifier> <type>)* */
static void trait_bound(struct reader *reader) {
  bool is_open = rust_open_path(reader);
  for (; accept(reader, 'p'); is_open = true) {
    emit(reader->attempt, is_open ? ", " : "<");
    rust_identifier(reader);
    emit(reader->attempt, " = ");
    rust_type(reader);
  }
  if (is_open)
    emit_char(reader->attempt, '>');
}

/* D [<binder>] <trait bound>* E <lifetime> */
static void trait_object_type(struct reader *reader) {
  uint64_t outer_lifetimes = reader->bound_lifetimes;
  emit(reader->attempt, "dyn ");
  binder(reader);
  rust_list(reader, trait_bound, " + ");
  reader->bound_lifetimes = outer_lifetimes;
  require(reader->attempt, accept(reader, 'L'));
  uint64_t lifetime = rust_base62(reader);
  if (lifetime) {
    emit(reader->attempt, " + ");
    emit_lifetime(reader, lifetime);
  }
}

void rust_type(struct reader *reader) {
  descend(reader->attempt);
  char tag = take(reader);
  if (is_lower(tag) && basic_types[(uint8_t)tag]) {
    emit(reader->attempt, basic_types[(uint8_t)tag]);
  } else if (tag == 'R' || tag == 'Q') {
    reference_type(reader, tag);
  } else if (tag == 'P' || tag == 'O') {
    pointer_type(reader, tag);
  } else if (tag == 'A' || tag == 'S') {
    array_or_slice_type(reader, tag);
  } else if (tag == 'T') {
    tuple_type(reader);
  } else if (tag == 'F') {
    function_type(reader);
  } else if (tag == 'D') {
    trait_object_type(reader);
  } else if (tag == 'B') {
    rust_follow(reader, rust_type);
  } else {
    reader->pos--;
    rust_type_path(reader);
  }
  ascend(reader->attempt);
}
