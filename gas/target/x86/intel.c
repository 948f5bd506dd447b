/* Operands in Intel syntax. An operand is one expression, in which registers are terms and words
   such as PTR are operators, so `8[rax+rbx*2]' and `[2*(rbx+4)][rax]' are the same address. */
#include "gas/messages.h"
#include "gas/target/x86/operands.h"
#include "opcodes/x86/prefix.h"

#include <ctype.h>

/* A number plus up to two registers. */
struct sum {
  struct expression number;
  unsigned register_count;
  struct term {
    struct x86_register reg;
    bool is_scaled;
    int64_t scale;
  } terms[2];
};

struct parser {
  struct assembler *as;
  struct x86_instruction *instruction;
  struct x86_operand *operand;
  bool has_brackets, is_offset, is_near;
};

static const struct {
  const char *word;
  uint8_t size;
} size_words[] = {
    {"qword", 8},    {"dword", 4},  {"byte", 1},  {"word", 2},   {"xmmword", 16}, {"ymmword", 32},
    {"zmmword", 64}, {"tbyte", 10}, {"fword", 6}, {"mmword", 8}, {"oword", 16},
};

static const struct {
  const char *word;
  enum expression_kind kind;
  enum precedence precedence;
} operator_words[] = {
    {"and", EXPRESSION_AND, PRECEDENCE_BITWISE},
    {"or", EXPRESSION_OR, PRECEDENCE_BITWISE},
    {"xor", EXPRESSION_XOR, PRECEDENCE_BITWISE},
    {"mod", EXPRESSION_REMAINDER, PRECEDENCE_PRODUCT},
    {"shl", EXPRESSION_SHIFT_LEFT, PRECEDENCE_PRODUCT},
    {"shr", EXPRESSION_SHIFT_RIGHT, PRECEDENCE_PRODUCT},
    {"eq", EXPRESSION_EQUAL, PRECEDENCE_COMPARISON},
    {"ne", EXPRESSION_NOT_EQUAL, PRECEDENCE_COMPARISON},
    {"lt", EXPRESSION_LESS, PRECEDENCE_COMPARISON},
    {"le", EXPRESSION_LESS_OR_EQUAL, PRECEDENCE_COMPARISON},
    {"gt", EXPRESSION_GREATER, PRECEDENCE_COMPARISON},
    {"ge", EXPRESSION_GREATER_OR_EQUAL, PRECEDENCE_COMPARISON},
};

static bool parse_sum(struct parser *parser, unsigned floor, struct sum *sum);
static bool parse_factor(struct parser *parser, struct sum *sum);

static bool add_registers(struct assembler *as, struct sum *sum, const struct sum *other) {
  if (sum->register_count + other->register_count > COUNT_OF(sum->terms))
    return REJECT(as, "an address has at most two registers");
  for (unsigned i = 0; i < other->register_count; i++)
    sum->terms[sum->register_count++] = other->terms[i];
  return true;
}

static bool scale_registers(struct assembler *as, struct sum *sum, const struct sum *factor) {
  if (factor->register_count || factor->number.kind != EXPRESSION_CONSTANT ||
      sum->register_count != 1)
    return REJECT(as, "invalid use of register");
  struct term *term = &sum->terms[0];
  term->is_scaled = true;
  return compute(EXPRESSION_MULTIPLY, term->scale, factor->number.addend, &term->scale);
}

static bool combine_sums(struct assembler *as, enum expression_kind kind, struct sum *left,
                         struct sum *right) {
  if (kind == EXPRESSION_MULTIPLY && (left->register_count || right->register_count)) {
    if (!(left->register_count ? scale_registers(as, left, right)
                               : scale_registers(as, right, left)))
      return false;
  } else if (kind != EXPRESSION_ADD &&
             (right->register_count || (left->register_count && kind != EXPRESSION_SUBTRACT))) {
    return REJECT(as, "invalid use of register");
  }
  return add_registers(as, left, right) && combine(as, kind, &left->number, &right->number);
}

/* SIZE "ptr" | SIZE "bcst". The outermost size counts. */
static bool take_size(struct parser *parser, struct string word) {
  for (size_t i = 0; i < COUNT_OF(size_words); i++) {
    if (!is_word(word, size_words[i].word))
      continue;
    if (take_keyword(parser->as, "bcst"))
      parser->instruction->broadcast = X86_BROADCAST_TO_FIT;
    else if (!take_keyword(parser->as, "ptr"))
      return false;
    if (!parser->operand->size)
      parser->operand->size = size_words[i].size;
    return true;
  }
  return false;
}

/* Takes a word that says something of the whole operand, and nothing of its value. */
static bool take_qualifier(struct parser *parser) {
  struct assembler *as = parser->as;
  struct string word = take_word(as);
  if (take_size(parser, word) || is_word(word, "short") || (is_word(word, "flat") && take(as, ':')))
    return true;
  if (is_word(word, "offset"))
    return parser->is_offset = true;
  if (is_word(word, "near") && take_keyword(as, "ptr"))
    return parser->is_near = true;
  if (is_word(word, "far") && take_keyword(as, "ptr"))
    return parser->operand->far = true;
  as->pos = word.data;
  return false;
}

/* With no PTR after it, the name of a size is a number. A compiler does not avoid these words as
   the names of its symbols, so a known symbol wins. */
bool x86_parse_intel_word(struct assembler *as, struct string name, struct expression *result) {
  if (name.length > strlen("xmmword") || symbol_find(as, name))
    return false;
  as->expressions.reference_count++; /* A symbol may get this name later. */
  for (size_t i = 0; i < COUNT_OF(size_words); i++) {
    if (is_word(name, size_words[i].word)) {
      *result = constant_expression(size_words[i].size);
      return true;
    }
  }
  bool is_not = is_word(name, "not");
  if ((!is_not && !is_word(name, "offset")) || at_statement_end(as) || peek(as) == ',' ||
      !enter_nesting(as))
    return false;
  if (!parse_operand(as, result) || (is_not && !apply_unary(as, '~', result)))
    *result = constant_expression(0);
  as->expressions.depth--;
  return true;
}

static bool parse_signed(struct parser *parser, char sign, struct sum *sum) {
  if (!parse_factor(parser, sum))
    return false;
  if (sum->register_count && sign != '+')
    return REJECT(parser->as, "invalid use of register");
  return apply_unary(parser->as, sign, &sum->number);
}

/* factor = register | (segment ":" | qualifier | sign) factor | "(" sum ")" | "[" sum "]" | number
 */
static bool parse_factor_within_limit(struct parser *parser, struct sum *sum) {
  struct assembler *as = parser->as;
  struct x86_register reg = x86_take_register(as);
  if (reg.class == X86_SEGMENT && take(as, ':')) {
    if (!parser->operand->segment.class)
      parser->operand->segment = reg;
    return parse_factor(parser, sum);
  }
  if (reg.class) {
    sum->terms[sum->register_count++] = (struct term){.reg = reg, .scale = 1};
    return true;
  }
  char first = peek(as);
  if (first == '[' || first == '(') {
    as->pos++;
    parser->has_brackets |= first == '[';
    return parse_sum(parser, 0, sum) && expect(as, first == '[' ? ']' : ')');
  }
  if (first && strchr("+-~!", first))
    return parse_signed(parser, *as->pos++, sum);
  if (!has_class(as, first, CLASS_NAME_START))
    return !as->statement_failed && parse_operand(as, &sum->number);
  if (take_qualifier(parser))
    return parse_factor(parser, sum);
  return take_keyword(as, "not") ? parse_signed(parser, '~', sum) : parse_operand(as, &sum->number);
}

static bool parse_factor(struct parser *parser, struct sum *sum) {
  sum->number = constant_expression(0);
  sum->register_count = 0;
  if (!enter_nesting(parser->as))
    return false;
  bool parsed = parse_factor_within_limit(parser, sum);
  parser->as->expressions.depth--;
  return parsed && parse_modifier(parser->as);
}

static struct binary_operator peek_operator_word(struct assembler *as) {
  struct string word = string_between(as->pos, end_of_name(as, as->pos));
  for (size_t i = 0; word.length && i < COUNT_OF(operator_words); i++)
    if (is_word(word, operator_words[i].word))
      return (struct binary_operator){operator_words[i].kind, operator_words[i].precedence,
                                      (uint8_t)word.length};
  return (struct binary_operator){0};
}

void x86_allow_operator_words(struct assembler *as, bool is_allowed) {
  as->expressions.peek_operator_word = is_allowed ? peek_operator_word : NULL;
  for (size_t i = 0; i < 2 * COUNT_OF(operator_words); i++) {
    int letter = (unsigned char)operator_words[i / 2].word[0];
    uint8_t *classes = &as->character_classes[i % 2 ? toupper(letter) : letter];
    *classes = is_allowed ? *classes | CLASS_OPERATOR : *classes & ~CLASS_OPERATOR;
  }
}

/* A bracket straight after a value adds to it. */
static struct binary_operator peek_intel_operator(struct assembler *as) {
  return peek(as) == '[' ? (struct binary_operator){EXPRESSION_ADD, PRECEDENCE_SUM, 0}
                         : peek_operator(as);
}

/* Reads all that is joined by operators which bind tighter than FLOOR. */
static bool parse_sum(struct parser *parser, unsigned floor, struct sum *sum) {
  struct assembler *as = parser->as;
  if (!parse_factor(parser, sum))
    return false;
  for (struct binary_operator next; (next = peek_intel_operator(as)).precedence > floor;) {
    as->pos += next.length;
    struct sum right;
    if (!parse_sum(parser, next.precedence, &right) || !combine_sums(as, next.kind, sum, &right))
      return false;
  }
  return true;
}

static bool must_be_index(const struct term *term) {
  struct x86_register reg = term->reg;
  return term->is_scaled || (reg.class >= X86_XMM && reg.class <= X86_ZMM) || reg.class >= X86_EIZ;
}

/* Of two plain registers the first is the base, unless the encoding allows only the other way. */
static bool should_swap(const struct term *first, const struct term *second) {
  enum { SP = 4, SI = 6 };
  if (must_be_index(first) || must_be_index(second))
    return must_be_index(first);
  return first->reg.class == X86_GPR16 ? first->reg.number >= SI : second->reg.number == SP;
}

static bool place_registers(struct assembler *as, struct x86_operand *operand, struct sum *sum) {
  const struct term none = {.scale = 1};
  const struct term *base = sum->register_count > 0 ? &sum->terms[0] : &none;
  const struct term *index = sum->register_count > 1 ? &sum->terms[1] : &none;
  if (sum->register_count > 1 ? should_swap(base, index) : must_be_index(base)) {
    const struct term *first = base;
    base = index;
    index = first;
  }
  operand->base = base->reg;
  operand->index = index->reg;
  return (base->scale == 1 || REJECT(as, "only one register can be scaled")) &&
         x86_set_scale(as, operand, index->scale);
}

/* The size of an immediate is that of the operation: `mov [rax], byte ptr 1' or `push word ptr 1'.
 */
static void size_by_immediate(const struct parser *parser) {
  struct x86_instruction *instruction = parser->instruction;
  struct x86_operand *first = &instruction->operands[0];
  bool is_16_bit = x86_mode(parser->as) == 16;
  if (first->kind == X86_MEMORY && !first->size)
    first->size = parser->operand->size;
  else if (first == parser->operand && first->size == (is_16_bit ? 4 : 2) &&
           !instruction->prefix_count && at_statement_end(parser->as))
    instruction->prefixes[instruction->prefix_count++] =
        is_16_bit ? X86_PREFIX_DATA32 : X86_PREFIX_DATA16;
}

static bool classify(const struct parser *parser, struct sum *sum) {
  struct x86_operand *operand = parser->operand;
  if (sum->register_count && !parser->has_brackets) {
    operand->kind = X86_REGISTER;
    operand->reg = sum->terms[0].reg;
    operand->size = 0;
    return (sum->register_count == 1 && !sum->terms[0].is_scaled && !sum->number.addend &&
            sum->number.kind == EXPRESSION_CONSTANT) ||
           REJECT(parser->as, "invalid use of register");
  }
  bool names_memory = parser->has_brackets || operand->segment.class ||
                      sum->number.kind == EXPRESSION_SYMBOL || sum->number.kind == EXPRESSION_ADD;
  if (!sum->register_count && (parser->is_offset || !names_memory)) {
    operand->kind = X86_IMMEDIATE;
    if (operand->size)
      size_by_immediate(parser);
    return true;
  }
  operand->kind = X86_MEMORY;
  operand->has_displacement = true;
  operand->indirect =
      !parser->is_near && (parser->has_brackets || operand->size || operand->segment.class);
  return place_registers(parser->as, operand, sum);
}

static bool parse_one(struct assembler *as, struct x86_statement *statement) {
  struct parser parser = {as, &statement->instruction, x86_add_operand(as, statement), 0, 0, 0};
  struct sum sum;
  as->expressions.modifier = 0;
  bool parsed = parser.operand && parse_sum(&parser, 0, &sum);
  unsigned modifier = as->expressions.modifier;
  as->expressions.modifier = NO_MODIFIER_ALLOWED;
  return parsed && classify(&parser, &sum) && x86_set_value(as, statement, &sum.number, modifier);
}

/* operand = sum | sum ":" sum. The second is a far branch's segment and offset. */
bool x86_parse_intel_operand(struct assembler *as, struct x86_statement *statement) {
  struct x86_instruction *instruction = &statement->instruction;
  if (!parse_one(as, statement))
    return false;
  if (!take(as, ':'))
    return true;
  if (!parse_one(as, statement))
    return false;
  for (unsigned i = instruction->operand_count - 2U; i < instruction->operand_count; i++) {
    struct x86_operand *operand = &instruction->operands[i];
    if (operand->kind == X86_REGISTER || operand->indirect)
      return REJECT(as, "a far address is two numbers");
    operand->kind = X86_IMMEDIATE;
  }
  return true;
}
