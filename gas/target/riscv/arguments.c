#include "gas/target/riscv/arguments.h"

#include "bfdlite/target/riscv.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/riscv/riscv.h"

#include <stdlib.h>

#define UPPER(type)                                                                                \
  { [RISCV_ROLE_UPPER] = R_RISCV_##type }
#define LOWER(type)                                                                                \
  { [RISCV_ROLE_LOW] = R_RISCV_##type##_I, [RISCV_ROLE_STORE] = R_RISCV_##type##_S }

static const struct riscv_operator operators[] = {
    {"hi", UPPER(HI20)},
    {"lo", LOWER(LO12)},
    {"pcrel_hi", UPPER(PCREL_HI20)},
    {"pcrel_lo", LOWER(PCREL_LO12)},
    {"got_pcrel_hi", UPPER(GOT_HI20)},
    {"tprel_hi", UPPER(TPREL_HI20)},
    {"tprel_lo", LOWER(TPREL_LO12)},
    {"tprel_add", {[RISCV_ROLE_TLS_MARKER] = R_RISCV_TPREL_ADD}},
    {"tls_ie_pcrel_hi", UPPER(TLS_GOT_HI20)},
    {"tls_gd_pcrel_hi", UPPER(TLS_GD_HI20)},
    {"tlsdesc_hi", {[RISCV_ROLE_UPPER] = RISCV_TLSDESC_HI20}},
    {"tlsdesc_load_lo", {[RISCV_ROLE_LOW] = RISCV_TLSDESC_LOAD_LO12}},
    {"tlsdesc_add_lo", {[RISCV_ROLE_LOW] = RISCV_TLSDESC_ADD_LO12}},
    {"tlsdesc_call", {[RISCV_ROLE_TLS_MARKER] = RISCV_TLSDESC_CALL}},
};

static struct riscv_argument *add_argument(struct riscv_arguments *arguments, const char *text,
                                           enum riscv_type type, int64_t value) {
  arguments->texts[arguments->count] = text;
  struct riscv_argument *argument = &arguments->items[arguments->count++];
  argument->value = value;
  argument->type = (uint8_t)type;
  argument->roles = 0;
  return argument;
}

static const void *keyword_finder(const void *unused, struct string name) {
  (void)unused;
  return riscv_find_keyword(name);
}

/* Takes the next word if it has a meaning of its own, and if ENDING or the statement's end follows.
 */
static ALWAYS_INLINE const struct riscv_keyword *take_known_keyword(struct assembler *as,
                                                                    char ending) {
  if (!has_class(as, peek(as), CLASS_NAME_START))
    return NULL;
  const char *start = as->pos;
  as->pos = skip_symbol_characters(start);
  const struct riscv_keyword *word = word_cache_find(
      &riscv_state(as)->keyword_cache, string_between(start, as->pos), keyword_finder, NULL);
  if (word && (peek(as) == ending || (ending == ',' && at_statement_end(as))))
    return word;
  as->pos = start;
  return NULL;
}

static bool take_base(struct assembler *as, int64_t *number) {
  const char *start = as->pos;
  const struct riscv_keyword *word = take(as, '(') ? take_known_keyword(as, ')') : NULL;
  bool is_base = word && word->type == RISCV_TYPE_X;
  as->pos = is_base ? as->pos + 1 : start;
  *number = is_base ? word->value : 0;
  return is_base;
}

static const struct riscv_operator *parse_operator(struct assembler *as) {
  const char *start = as->pos++;
  struct string name = take_word(as);
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (is_word(name, operators[i].name))
      return &operators[i];
  error_at_text(as, start, "unknown relocation operator `%%%.*s'", STRING_ARGUMENTS(name));
  return NULL;
}

static uint16_t roles_of(const struct riscv_operator *prefix) {
  uint16_t roles = 0;
  for (unsigned role = 0; role < COUNT_OF(prefix->types); role++)
    roles |= (uint16_t)((prefix->types[role] != 0) << role);
  return roles;
}

/* On a 32-bit machine, 0xffffffff is -1, and ~0xfffffff0 is 15. */
static int64_t normalised(const struct assembler *as, int64_t value) {
  return riscv_processor(as)->is_32 && fits_signed(value, 33) ? sign_extend((uint64_t)value, 32)
                                                              : value;
}

/* A C macro may put parentheses around an argument, as in (%lo(x)). Returns their number. */
static unsigned take_parentheses_before_operator(struct assembler *as) {
  const char *start = as->pos;
  unsigned count = 0;
  while (take(as, '('))
    count++;
  if (peek(as) == '%')
    return count;
  as->pos = start;
  return 0;
}

static bool parse_value(struct assembler *as, struct riscv_arguments *arguments,
                        struct riscv_argument *argument) {
  const struct riscv_operator *prefix = NULL;
  struct expression expression;
  unsigned depth = take_parentheses_before_operator(as);
  if ((peek(as) == '%' && !(prefix = parse_operator(as))) || !parse_expression(as, &expression))
    return false;
  for (; depth; depth--)
    if (!expect(as, ')'))
      return false;
  if (take(as, '@') && !take_keyword(as, "plt")) {
    error_here(as, "only @plt may follow a symbol");
    return false;
  }
  argument->value = expression.addend;
  if (!prefix && (expression.kind == EXPRESSION_CONSTANT ||
                  (expression.kind > EXPRESSION_SYMBOL &&
                   evaluate_constant(as, &expression, &argument->value)))) {
    argument->value = normalised(as, argument->value);
    return true;
  }
  if (arguments->has_reference || expression.kind == EXPRESSION_WIDE) {
    error_at_text(as, arguments->texts[argument - arguments->items], "illegal operands");
    return false;
  }
  argument->roles = prefix ? roles_of(prefix) : RISCV_ADDRESS_ROLES;
  arguments->has_reference = true;
  arguments->prefix = prefix;
  arguments->reference = expression;
  return true;
}

/* The parts of a vector type come in a fixed order, and make one number. */
static void add_vector_type(struct assembler *as, struct riscv_arguments *arguments,
                            const char *text, const struct riscv_keyword *word) {
  int64_t type = word->value % (1 << RISCV_VTYPE_PART_SHIFT);
  for (const char *end = as->pos; take(as, ','); end = as->pos) {
    const struct riscv_keyword *next = take_known_keyword(as, ',');
    if (!next || next->type != RISCV_TYPE_VTYPE ||
        next->value >> RISCV_VTYPE_PART_SHIFT <= word->value >> RISCV_VTYPE_PART_SHIFT) {
      as->pos = end;
      break;
    }
    word = next;
    type |= word->value % (1 << RISCV_VTYPE_PART_SHIFT);
  }
  add_argument(arguments, text, RISCV_TYPE_VTYPE, type);
}

/* The bit of an integer register, or zero. */
static uint32_t take_register_bit(struct assembler *as, bool *is_numeric) {
  struct string name = take_word(as);
  const struct riscv_keyword *word = name.length ? riscv_find_keyword(name) : NULL;
  *is_numeric = word && name.data[0] == 'x';
  return word && word->type == RISCV_TYPE_X ? 1U << word->value : 0;
}

static uint32_t registers_in_list(unsigned list) {
  uint32_t registers = 1U << RISCV_RA;
  for (unsigned i = 0; i < riscv_saved_count(list); i++)
    registers |= 1U << riscv_saved_register(i);
  return registers;
}

/* {ra, s0-s2} or {x1, x8-x9, x18}. A range by name passes over the registers that are not saved. */
static bool parse_list(struct assembler *as, struct riscv_arguments *arguments) {
  const char *text = as->pos++;
  uint32_t registers = 0;
  bool is_numeric, is_valid = true;
  do {
    uint32_t first = take_register_bit(as, &is_numeric);
    uint32_t last = take(as, '-') ? take_register_bit(as, &is_numeric) : first;
    is_valid = is_valid && first > registers && last >= first;
    registers |=
        first | last |
        ((last - first) & (is_numeric ? UINT32_MAX : registers_in_list(RISCV_LONGEST_LIST)));
  } while (take(as, ','));
  for (unsigned list = RISCV_SHORTEST_LIST; is_valid && list <= RISCV_LONGEST_LIST; list++) {
    if (registers == registers_in_list(list)) {
      add_argument(arguments, text, RISCV_TYPE_LIST, list);
      return expect(as, '}');
    }
  }
  error_at_text(as, text, "illegal operands: a list has ra, and then s0 up to any of s0-s9 or s11");
  return false;
}

static ALWAYS_INLINE bool parse_argument(struct assembler *as, struct riscv_arguments *arguments) {
  char first = peek(as);
  const char *text = as->pos;
  const struct riscv_keyword *word = take_known_keyword(as, ',');
  if (word) {
    if (UNLIKELY(word->type == RISCV_TYPE_VTYPE))
      add_vector_type(as, arguments, text, word);
    else
      add_argument(arguments, text, word->type, word->value);
    return true;
  }
  if (UNLIKELY(first == '{'))
    return parse_list(as, arguments);
  struct riscv_argument *number = add_argument(arguments, text, RISCV_TYPE_NUMBER, 0);
  int64_t base;
  if (first != '(' || !take_base(as, &base)) {
    word = take_known_keyword(as, '(');
    if (UNLIKELY(word)) /* An offset in a register. */
      *number = (struct riscv_argument){.value = word->value, .type = word->type};
    else if (!parse_value(as, arguments, number))
      return false;
    text = as->pos;
    if (peek(as) != '(' || !take_base(as, &base))
      return true;
  }
  add_argument(arguments, text, RISCV_TYPE_BASE, base);
  return true;
}

static void clear_arguments(struct riscv_arguments *arguments) {
  arguments->count = 0;
  arguments->has_reference = false;
  arguments->prefix = NULL;
}

/* Some of the constants are only written by name. */
static bool is_float_constant(const char *text, const char *constant) {
  char *end;
  if (same_text(text, constant))
    return true;
  float value = strtof(text, &end);
  return strchr(constant, 'x') && !*end && value == strtof(constant, NULL);
}

bool riscv_parse_float_arguments(struct assembler *as, struct riscv_arguments *arguments) {
  clear_arguments(arguments);
  if (!parse_argument(as, arguments) || !expect(as, ','))
    return false;
  peek(as);
  const char *start = as->pos;
  while (has_class(as, *as->pos, CLASS_NAME) || *as->pos == '+' || *as->pos == '-')
    as->pos++;
  const char *text = arena_copy_string(&as->arena, string_between(start, as->pos));
  for (unsigned i = 0; i < RISCV_FLOAT_CONSTANTS; i++) {
    if (is_float_constant(text, riscv_float_constants[i])) {
      add_argument(arguments, start, RISCV_TYPE_FLOAT, i);
      return true;
    }
  }
  error_at_text(as, start, "bad fli constant operand: it is none of the 32 that fli can load");
  return false;
}

bool riscv_parse_arguments(struct assembler *as, struct riscv_arguments *arguments) {
  clear_arguments(arguments);
  if (at_statement_end(as))
    return true;
  do {
    if (arguments->count + 2 > RISCV_MAX_ARGUMENTS) {
      error_here(as, "too many operands");
      return false;
    }
    if (!parse_argument(as, arguments))
      return false;
  } while (take(as, ','));
  return true;
}

bool riscv_reread_as_symbol(struct assembler *as, struct riscv_arguments *arguments,
                            unsigned position) {
  const char *end = as->pos;
  as->pos = arguments->texts[position];
  arguments->items[position] = (struct riscv_argument){.type = RISCV_TYPE_NUMBER};
  bool is_read = parse_value(as, arguments, &arguments->items[position]);
  as->pos = end;
  return is_read;
}

struct value riscv_value_at(struct assembler *as, const struct riscv_arguments *arguments,
                            unsigned position) {
  const struct riscv_argument *argument = &arguments->items[position];
  return argument->roles ? value_of(as, &arguments->reference)
                         : (struct value){.addend = argument->value};
}
