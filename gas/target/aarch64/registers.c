#include "gas/target/aarch64/registers.h"

#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"

/* A register with no shape, as one number that is never zero. */
#define REGISTER(class, number) (((class) + 1) << 8 | (number))

static enum aarch64_class class_of(unsigned found) { return (found >> 8) - 1; }

/* What the first letter of a numbered register says. */
static const struct {
  uint8_t class, count;
} letters['z' - 'a' + 1] = {
    ['w' - 'a'] = {AARCH64_W, 31}, ['x' - 'a'] = {AARCH64_X, 31}, ['b' - 'a'] = {AARCH64_B, 32},
    ['h' - 'a'] = {AARCH64_H, 32}, ['s' - 'a'] = {AARCH64_S, 32}, ['d' - 'a'] = {AARCH64_D, 32},
    ['q' - 'a'] = {AARCH64_Q, 32}, ['v' - 'a'] = {AARCH64_V, 32}, ['z' - 'a'] = {AARCH64_Z, 32},
    ['p' - 'a'] = {AARCH64_P, 16},
};

static const struct {
  char name[4];
  uint16_t found;
} named_registers[] = {
    {"sp", REGISTER(AARCH64_X, AARCH64_STACK_POINTER)},
    {"wzr", REGISTER(AARCH64_W, AARCH64_ZERO_REGISTER)},
    {"xzr", REGISTER(AARCH64_X, AARCH64_ZERO_REGISTER)},
    {"wsp", REGISTER(AARCH64_W, AARCH64_STACK_POINTER)},
    {"fp", REGISTER(AARCH64_X, 29)},
    {"lr", REGISTER(AARCH64_X, 30)},
    {"ip0", REGISTER(AARCH64_X, 16)},
    {"ip1", REGISTER(AARCH64_X, 17)},
    {"za", REGISTER(AARCH64_ZA, 0)},
    {"zt0", REGISTER(AARCH64_ZT, 0)},
};

static ALWAYS_INLINE bool ends_register_name(const struct assembler *as, char character) {
  return !has_class(as, character, CLASS_NAME) || character == '.';
}

/* Gives the register such as x0 that starts at *TEXT and moves past it, or gives zero. */
static ALWAYS_INLINE unsigned read_numbered(const struct assembler *as, const char **text) {
  const char *at = *text;
  unsigned letter = (unsigned)(at[0] | 0x20) - 'a';
  if (letter >= COUNT_OF(letters) || !is_digit(at[1]))
    return 0;
  unsigned number = (unsigned)(at[1] - '0');
  at += 2;
  if (number && is_digit(*at))
    number = number * 10 + (unsigned)(*at++ - '0');
  if (number >= letters[letter].count || !ends_register_name(as, *at))
    return 0;
  *text = at;
  return REGISTER(letters[letter].class, number);
}

/* pn0 to pn15, and the tiles za0 to za15, which "h" or "v" after them makes a row or a column. */
static unsigned find_counter_or_tile(struct string name) {
  enum { PREFIX_LENGTH = 2, COUNT = 16 };
  if (name.length <= PREFIX_LENGTH || !is_digit(name.data[PREFIX_LENGTH]))
    return 0;
  const char *at = name.data + PREFIX_LENGTH;
  unsigned number = (unsigned)(*at++ - '0');
  if (number == 1 && is_digit(*at))
    number = 10 + (unsigned)(*at++ - '0');
  struct string prefix = {name.data, PREFIX_LENGTH};
  struct string suffix = string_between(at, name.data + name.length);
  if (number >= COUNT)
    return 0;
  if (is_word(prefix, "pn"))
    return suffix.length ? 0 : REGISTER(AARCH64_PN, number);
  if (!is_word(prefix, "za"))
    return 0;
  return !suffix.length         ? REGISTER(AARCH64_TILE, number)
         : is_word(suffix, "h") ? REGISTER(AARCH64_ROW, number)
         : is_word(suffix, "v") ? REGISTER(AARCH64_COLUMN, number)
                                : 0;
}

/* As read_numbered, for a register such as sp, an alias, a counter or a tile. */
static unsigned read_named(const struct assembler *as, const char **text) {
  struct string name = {*text, 0};
  while (!ends_register_name(as, name.data[name.length]))
    name.length++;
  unsigned found = 0;
  for (size_t i = 0; !found && i < COUNT_OF(named_registers); i++)
    found = is_word(name, named_registers[i].name) ? named_registers[i].found : 0;
  if (!found && aarch64_state(as)->register_aliases.count) {
    const struct name_entry *alias = name_map_find(&aarch64_state(as)->register_aliases, name);
    found = alias ? (unsigned)alias->number : 0;
  }
  if (!found)
    found = find_counter_or_tile(name);
  *text += found ? name.length : 0;
  return found;
}

/* TEXT is at a dot or a slash, and moves past the shape. Gives AARCH64_PLAIN if that is none. */
static unsigned read_shape(const struct assembler *as, const char **text) {
  struct string name = string_between(*text, end_of_name(as, *text + 1));
  for (unsigned shape = AARCH64_ELEMENT; shape < AARCH64_SHAPE_COUNT; shape++) {
    if (aarch64_shapes[shape].length == name.length && is_word(name, aarch64_shapes[shape].text)) {
      *text += name.length;
      return shape;
    }
  }
  return AARCH64_PLAIN;
}

/* Blanks may surround the slash of "p0/z", which is rare enough to be read second. */
static unsigned take_spaced_predication(struct assembler *as) {
  const char *start = as->pos;
  if (take(as, '/')) {
    if (take_keyword(as, "m"))
      return AARCH64_MERGING;
    if (take_keyword(as, "z"))
      return AARCH64_ZEROING;
  }
  as->pos = start;
  return AARCH64_PLAIN;
}

bool aarch64_take_register(struct assembler *as, struct aarch64_argument *argument) {
  const char *text = as->pos;
  unsigned found = read_numbered(as, &text);
  if (!found && !(found = read_named(as, &text)))
    return false;
  unsigned shape = AARCH64_PLAIN;
  bool has_shape = class_of(found) >= AARCH64_V;
  if (UNLIKELY(has_shape) && (*text == '.' || *text == '/'))
    shape = read_shape(as, &text);
  if (UNLIKELY(*text == '.'))
    return false;
  as->pos = text;
  if (UNLIKELY(has_shape) && shape == AARCH64_PLAIN)
    shape = take_spaced_predication(as);
  argument->type = aarch64_type(class_of(found), shape);
  argument->number = (uint8_t)found;
  return true;
}

/* An alias also holds in all capitals and in all small letters. */
static void set_alias(struct assembler *as, struct string name, unsigned found) {
  memo_forget_all(as);
  char *spellings[] = {arena_copy_string(&as->arena, name), arena_copy_string(&as->arena, name),
                       arena_copy_string(&as->arena, name)};
  for (size_t i = 0; i < name.length; i++) {
    char small = spellings[1][i] = lower_case(name.data[i]);
    spellings[2][i] = small >= 'a' && small <= 'z' ? (char)(small - 'a' + 'A') : small;
  }
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    name_map_insert(&aarch64_state(as)->register_aliases, string_of(spellings[i]))->number = found;
}

static unsigned find_register(const struct assembler *as, const char *text) {
  unsigned found = read_numbered(as, &text);
  return found ? found : read_named(as, &text);
}

void aarch64_define_register_alias(struct assembler *as, struct string name) {
  struct string original = take_word(as);
  unsigned found = find_register(as, original.data);
  unsigned before = find_register(as, name.data);
  if (!found)
    warn_in_statement(as, "unknown register '%.*s' -- .req ignored", STRING_ARGUMENTS(original));
  else if (!before)
    set_alias(as, name, found);
  else if (before != found)
    warn_in_statement(as, "ignoring redefinition of register alias '%.*s'", STRING_ARGUMENTS(name));
}

void aarch64_directive_unreq(struct assembler *as, int unused) {
  (void)unused;
  struct string name = take_word(as);
  const struct name_entry *alias = name_map_find(&aarch64_state(as)->register_aliases, name);
  if (alias && alias->number)
    set_alias(as, name, 0);
  else if (find_register(as, name.data))
    warn_in_statement(as, "ignoring attempt to undefine built-in register '%.*s'",
                      STRING_ARGUMENTS(name));
  else
    error_at_text(as, name.data, "unknown register alias '%.*s'", STRING_ARGUMENTS(name));
}

bool aarch64_parse_frame_register(struct assembler *as, int64_t *number) {
  enum { SP = 31, P0 = 48, V0 = 64, Z0 = 96 };
  static const struct named_value pseudo_registers[] = {
      {34, "ra_sign_state"}, {46, "vg"}, {47, "ffr"}};
  struct aarch64_argument argument;
  if (!aarch64_take_register(as, &argument)) {
    for (size_t i = 0; i < COUNT_OF(pseudo_registers); i++) {
      if (take_keyword(as, pseudo_registers[i].name)) {
        *number = (int64_t)pseudo_registers[i].value;
        return true;
      }
    }
    return false;
  }
  enum aarch64_class class = aarch64_class_of(argument.type);
  if (class > AARCH64_P)
    return REJECT(as, "this register has no number in call frame information");
  if (class <= AARCH64_X)
    *number = argument.number == AARCH64_STACK_POINTER ? SP : argument.number;
  else
    *number = argument.number + (class >= AARCH64_PN ? P0 : class == AARCH64_Z ? Z0 : V0);
  return true;
}
