#include "gas/target/arm/registers.h"

#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "support/bits.h"

#include <ctype.h>

struct alias {
  struct arm_argument argument;
  uint8_t type;
};

/* A letter and a number, from `lowest` up to `end`, name the register `first` and those after. */
static const struct bank {
  uint8_t class, lowest, end, first;
} banks['z' - 'a' + 1] = {
    ['r' - 'a'] = {ARM_CORE, 0, 16, 0},   ['a' - 'a'] = {ARM_CORE, 1, 5, 0},
    ['v' - 'a'] = {ARM_CORE, 1, 9, 4},    ['s' - 'a'] = {ARM_SINGLE, 0, 32, 0},
    ['d' - 'a'] = {ARM_DOUBLE, 0, 32, 0}, ['q' - 'a'] = {ARM_QUAD, 0, 16, 0},
};

/* The number that ends a name of two or three characters, or UINT8_MAX. */
static unsigned number_in_name(struct string name) {
  unsigned first = (unsigned)(name.data[1] - '0');
  if (name.length == 2)
    return first < 10 ? first : UINT8_MAX;
  return first - 1 < 9 && is_digit(name.data[2]) ? first * 10 + (unsigned)(name.data[2] - '0')
                                                 : UINT8_MAX;
}

static bool find_role(struct string name, struct arm_argument *argument) {
  static const struct {
    char name[3];
    uint8_t number;
  } roles[] = {{"sp", ARM_SP}, {"lr", ARM_LR}, {"pc", ARM_PC}, {"ip", 12},
               {"fp", 11},     {"sl", 10},     {"sb", 9},      {"wr", 7}};
  /* A name is all in small letters or all in capitals. */
  int shift = name.data[0] < 'a' ? 'a' - 'A' : 0;
  for (size_t i = 0; i < COUNT_OF(roles); i++) {
    if (name.data[0] + shift == roles[i].name[0] && name.data[1] + shift == roles[i].name[1]) {
      argument->class = ARM_CORE;
      argument->number = roles[i].number;
      return true;
    }
  }
  return false;
}

static bool find_built_in(struct string name, struct arm_argument *argument) {
  if (name.length < 2 || name.length > 3)
    return false;
  unsigned letter = (unsigned)(lower_case(name.data[0]) - 'a');
  unsigned number = number_in_name(name);
  if (letter >= COUNT_OF(banks) || number < banks[letter].lowest || number >= banks[letter].end)
    return name.length == 2 && find_role(name, argument);
  argument->class = banks[letter].class;
  argument->number = (uint8_t)(banks[letter].first + number - banks[letter].lowest);
  return true;
}

static struct alias *find_alias(struct assembler *as, struct string name) {
  const struct name_map *aliases = &arm_state(as)->register_aliases;
  const struct name_entry *entry = aliases->count ? name_map_find(aliases, name) : NULL;
  return entry ? entry->pointer : NULL;
}

static bool find_untyped(struct assembler *as, struct string name, struct arm_argument *argument,
                         uint8_t *type) {
  if (find_built_in(name, argument))
    return true;
  const struct alias *alias = find_alias(as, name);
  if (!alias)
    return false;
  uint16_t marks = argument->marks;
  *argument = alias->argument;
  argument->marks |= marks;
  if (alias->type)
    *type = alias->type;
  return true;
}

/* SUFFIX is such as ".i8". The encoder knows those as the ends of mnemonics. */
static uint8_t type_named(struct assembler *as, struct string suffix) {
  struct arm_mnemonic mnemonic;
  writer_clear(&as->scratch);
  write_text(&as->scratch, "vmov");
  write_string(&as->scratch, suffix);
  return arm_find_mnemonic(writer_text(&as->scratch), &mnemonic) ? mnemonic.types[0] : ARM_NO_TYPE;
}

bool arm_find_register(struct assembler *as, struct string word, struct arm_argument *argument,
                       uint8_t *type) {
  if (find_untyped(as, word, argument, type))
    return true;
  const char *dot = word.data[0] == '.' ? NULL : memchr(word.data, '.', word.length);
  uint8_t stated = dot ? type_named(as, string_between(dot, word.data + word.length)) : ARM_NO_TYPE;
  if (!stated || !find_untyped(as, string_between(word.data, dot), argument, type))
    return false;
  *type = stated;
  return true;
}

bool arm_parse_lane(struct assembler *as, struct arm_argument *argument) {
  if (!take(as, '['))
    return true;
  if (take(as, ']')) {
    argument->marks |= ARM_ALL_LANES;
    return true;
  }
  argument->marks |= ARM_LANE;
  take(as, '#');
  return parse_constant(as, &argument->value) && expect(as, ']');
}

static bool expect_register(struct assembler *as, struct arm_argument *argument, uint8_t *type) {
  struct string word = take_word(as);
  *argument = (struct arm_argument){0};
  if (arm_find_register(as, word, argument, type))
    return argument->class == ARM_CORE || arm_parse_lane(as, argument);
  error_at_text(as, word.data, "expected a register");
  return false;
}

bool arm_expect_core_register(struct assembler *as, unsigned *number) {
  struct arm_argument argument;
  uint8_t type;
  if (!expect_register(as, &argument, &type))
    return false;
  *number = argument.number;
  return argument.class == ARM_CORE || REJECT(as, "expected a core register");
}

/* What a list may hold beside registers. ra_auth_code is for the unwinder's .save. */
static bool take_status_register(struct assembler *as, struct arm_argument *list, bool is_first) {
  char first = lower_case(peek(as));
  if (first == 'r' && is_digit(as->pos[1]))
    return false;
  bool is_vpr = take_keyword(as, "vpr");
  if (!is_vpr && !take_keyword(as, "apsr") && !take_keyword(as, "ra_auth_code"))
    return false;
  if (is_first)
    list->class = is_vpr ? ARM_SINGLE : ARM_CORE_LIST;
  list->marks |= ARM_WITH_STATUS | (is_vpr ? ARM_LIST : 0);
  return true;
}

bool arm_at_register_list(struct assembler *as) {
  const char *start = as->pos;
  struct arm_argument argument = {0};
  uint8_t type;
  bool is_list = take_status_register(as, &argument, true) ||
                 arm_find_register(as, take_word(as), &argument, &type);
  as->pos = start;
  return is_list;
}

static void add_core_range(struct assembler *as, struct arm_argument *list, unsigned first,
                           unsigned last) {
  int64_t range = (int64_t)(low_bits(last + 1) & ~low_bits(first));
  if (list->value & range)
    warn_in_statement(as, "duplicated register (r%u) in register list",
                      lowest_set_bit((uint64_t)(list->value & range)));
  else if (list->value > range)
    warn_in_statement(as, "register range not in ascending order");
  list->value |= range;
}

static bool add_vector_register(struct assembler *as, struct arm_argument *list,
                                const struct arm_argument *next, unsigned number) {
  if (list->count == 0) {
    list->number = (uint8_t)number;
    list->marks |= ARM_LIST | next->marks;
    list->value = next->value;
  } else if (list->count == 1 && number == list->number + 2U) {
    list->stride = 2;
  }
  if ((list->marks & (ARM_LANE | ARM_ALL_LANES)) != next->marks || list->value != next->value)
    return REJECT(as, "the registers of a list must have the same lane");
  if (number != list->number + (unsigned)list->count * list->stride)
    return REJECT(as, "the registers of a list must rise in even steps of one or two");
  list->count++;
  return true;
}

/* range = register ["-" register] */
static bool parse_range(struct assembler *as, struct arm_argument *list, bool is_first,
                        uint8_t *type) {
  struct arm_argument first;
  if (!expect_register(as, &first, type))
    return false;
  struct arm_argument last = first;
  if (take(as, '-') && !expect_register(as, &last, type))
    return false;
  uint8_t class = first.class == ARM_CORE ? ARM_CORE_LIST : first.class;
  if (is_first)
    list->class = class;
  if (class != list->class || last.class != first.class || class == ARM_NAME)
    return REJECT(as, "the registers of a list must be of one kind");
  if (last.number < first.number)
    return REJECT(as, "bad range in register list");
  if (class == ARM_CORE_LIST) {
    add_core_range(as, list, first.number, last.number);
    return true;
  }
  for (unsigned number = first.number; number <= last.number; number++)
    if (!add_vector_register(as, list, &last, number))
      return false;
  return true;
}

bool arm_parse_register_list(struct assembler *as, struct arm_argument *list, uint8_t *type) {
  uint8_t ignored_type;
  bool is_first = true;
  list->stride = 1;
  for (;;) {
    if (!take_status_register(as, list, is_first) &&
        !parse_range(as, list, is_first, type ? type : &ignored_type))
      return false;
    is_first = false;
    if (take(as, ','))
      continue;
    if (!expect(as, '}'))
      return false;
    /* Lists of core registers can be joined: {r0} + {r4}. */
    if (list->class != ARM_CORE_LIST || !(take(as, '+') || take(as, '|')))
      return true;
    if (!expect(as, '{'))
      return false;
  }
}

/* An alias is known as it was written, in small letters, and in capitals. ALIAS may be null. */
static void set_alias(struct assembler *as, struct string name, struct alias *alias) {
  struct arm_state *state = arm_state(as);
  char *lower = arena_copy_string(&as->arena, name);
  char *upper = arena_copy_string(&as->arena, name);
  for (size_t i = 0; i < name.length; i++) {
    lower[i] = lower_case(name.data[i]);
    upper[i] = (char)toupper((unsigned char)name.data[i]);
  }
  name_map_insert(&state->register_aliases, name)->pointer = alias;
  const char *const others[] = {lower, upper};
  for (size_t i = 0; i < COUNT_OF(others); i++) {
    struct name_entry *entry = name_map_insert(&state->register_aliases, string_of(others[i]));
    if (!alias || !entry->pointer)
      entry->pointer = alias;
  }
  if (!alias)
    memo_forget_all(as); /* Remembered lines may use it. */
}

static bool is_coprocessor_name(struct string name) {
  size_t letters = name.length > 2 && lower_case(name.data[1]) == 'r' ? 1 : 0;
  struct string rest = {name.data + letters, name.length - letters};
  return (rest.length == 2 || rest.length == 3) && strchr("pPcC", name.data[0]) &&
         number_in_name(rest) < 16;
}

/* After .dn and .qn, a number stands for the register of CLASS. */
static bool parse_aliased_register(struct assembler *as, enum arm_class class,
                                   struct alias *alias) {
  struct arm_argument *argument = &alias->argument;
  struct string word = take_word(as);
  int64_t number;
  if (arm_find_register(as, word, argument, &alias->type))
    return class == ARM_CORE || argument->class == class ||
           REJECT(as, "expected a register of the kind that the directive names");
  if (class == ARM_CORE) {
    *argument = (struct arm_argument){.class = ARM_NAME, .name = word};
    if (is_coprocessor_name(word))
      return true;
    warn_in_statement(as, "unknown register '%.*s' -- .req ignored", STRING_ARGUMENTS(word));
    return false;
  }
  as->pos = word.data;
  if (!parse_constant(as, &number))
    return false;
  *argument = (struct arm_argument){.class = class, .number = (uint8_t)number};
  return (uint64_t)number < (class == ARM_QUAD ? 16 : 32) || REJECT(as, "no such register");
}

static void define_alias(struct assembler *as, struct string name, enum arm_class class) {
  struct alias *alias = ARENA_NEW(&as->arena, struct alias);
  struct arm_argument known = {0};
  uint8_t type;
  if (!parse_aliased_register(as, class, alias) || !arm_parse_lane(as, &alias->argument))
    skip_statement(as);
  else if (!find_untyped(as, name, &known, &type))
    set_alias(as, name, alias);
  else if (known.class != alias->argument.class || known.number != alias->argument.number)
    warn_in_statement(as, "ignoring redefinition of register alias '%.*s'", STRING_ARGUMENTS(name));
}

bool arm_take_alias_definition(struct assembler *as, struct string name) {
  static const struct named_value directives[] = {
      {ARM_CORE, ".req"}, {ARM_DOUBLE, ".dn"}, {ARM_QUAD, ".qn"}};
  for (size_t i = 0; i < COUNT_OF(directives); i++) {
    if (take_keyword(as, directives[i].name)) {
      define_alias(as, name, (enum arm_class)directives[i].value);
      return true;
    }
  }
  return false;
}

void arm_directive_unreq(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  struct arm_argument built_in;
  if (!expect_name(as, &name))
    return;
  if (find_alias(as, name))
    set_alias(as, name, NULL);
  else if (find_built_in(name, &built_in))
    warn_in_statement(as, "ignoring attempt to use .unreq on fixed register name: '%.*s'",
                      STRING_ARGUMENTS(name));
  else
    error_in_statement(as, "unknown register alias '%.*s'", STRING_ARGUMENTS(name));
}

bool arm_parse_frame_register(struct assembler *as, int64_t *number) {
  enum { FIRST_SINGLE = 64, AUTHENTICATION_CODE = 143, FIRST_DOUBLE = 256 };
  struct string word = take_word(as);
  struct arm_argument argument = {0};
  uint8_t type;
  if (is_word(word, "ra_auth_code")) {
    *number = AUTHENTICATION_CODE;
    return true;
  }
  if (!find_untyped(as, word, &argument, &type) || argument.class > ARM_DOUBLE) {
    as->pos = word.data;
    return false;
  }
  static const uint16_t firsts[] = {[ARM_SINGLE] = FIRST_SINGLE, [ARM_DOUBLE] = FIRST_DOUBLE};
  *number = firsts[argument.class] + argument.number;
  return true;
}
