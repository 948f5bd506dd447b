#include "gas/target/riscv/arguments.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/riscv/riscv.h"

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
    {"tprel_add", {[RISCV_ROLE_THREAD] = R_RISCV_TPREL_ADD}},
    {"tls_ie_pcrel_hi", UPPER(TLS_GOT_HI20)},
    {"tls_gd_pcrel_hi", UPPER(TLS_GD_HI20)},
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

/* Takes the next word if it has a meaning of its own, and if ENDING or the statement's end follows.
 */
static ALWAYS_INLINE const struct riscv_word *take_known_word(struct assembler *as, char ending) {
  if (!has_class(as, peek(as), CLASS_NAME_START))
    return NULL;
  const char *start = as->pos;
  as->pos = end_of_name(as, start);
  const struct riscv_word *word = riscv_find_word(string_between(start, as->pos));
  if (word && (peek(as) == ending || (ending == ',' && at_statement_end(as))))
    return word;
  as->pos = start;
  return NULL;
}

static bool take_base(struct assembler *as, int64_t *number) {
  const char *start = as->pos;
  const struct riscv_word *word = take(as, '(') ? take_known_word(as, ')') : NULL;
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
  return riscv_features(as) & RISCV_RV32 && fits_signed(value, 33)
             ? sign_extend((uint64_t)value, 32)
             : value;
}

/* Macros put them round their arguments. */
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
                            const char *text, const struct riscv_word *word) {
  int64_t type = (uint8_t)word->value;
  for (const char *end = as->pos; take(as, ','); end = as->pos) {
    const struct riscv_word *next = take_known_word(as, ',');
    if (!next || next->type != RISCV_TYPE_VTYPE ||
        next->value >> RISCV_VTYPE_PART_SHIFT <= word->value >> RISCV_VTYPE_PART_SHIFT) {
      as->pos = end;
      break;
    }
    type |= (uint8_t)(word = next)->value;
  }
  add_argument(arguments, text, RISCV_TYPE_VTYPE, type);
}

static ALWAYS_INLINE bool parse_argument(struct assembler *as, struct riscv_arguments *arguments) {
  char first = peek(as);
  const char *text = as->pos;
  const struct riscv_word *word = take_known_word(as, ',');
  if (word) {
    if (UNLIKELY(word->type == RISCV_TYPE_VTYPE))
      add_vector_type(as, arguments, text, word);
    else
      add_argument(arguments, text, word->type, word->value);
    return true;
  }
  struct riscv_argument *number = add_argument(arguments, text, RISCV_TYPE_NUMBER, 0);
  int64_t base;
  if (first != '(' || !take_base(as, &base)) {
    if (!parse_value(as, arguments, number))
      return false;
    text = as->pos;
    if (peek(as) != '(' || !take_base(as, &base))
      return true;
  }
  add_argument(arguments, text, RISCV_TYPE_BASE, base);
  return true;
}

bool riscv_parse_arguments(struct assembler *as, struct riscv_arguments *arguments) {
  arguments->count = 0;
  arguments->has_reference = false;
  arguments->prefix = NULL;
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
