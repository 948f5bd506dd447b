/* Expressions, and the statements that are made of one. */
#include "ld/script/parser.h"

/* A longer spelling comes before any that it starts with. */
static const struct binary_operator {
  const char *spelling;
  enum operation operation;
  int precedence;
  bool has_assignment;
} binary_operators[] = {
    {"||", OP_EITHER, 1, false},
    {"&&", OP_BOTH, 2, false},
    {"|", OP_OR, 3, true},
    {"^", OP_XOR, 4, true},
    {"&", OP_AND, 5, true},
    {"==", OP_EQUAL, 6, false},
    {"!=", OP_NOT_EQUAL, 6, false},
    {"<<", OP_SHIFT_LEFT, 8, true},
    {">>", OP_SHIFT_RIGHT, 8, true},
    {"<=", OP_LESS_OR_EQUAL, 7, false},
    {">=", OP_GREATER_OR_EQUAL, 7, false},
    {"<", OP_LESS, 7, false},
    {">", OP_GREATER, 7, false},
    {"+", OP_ADD, 9, true},
    {"-", OP_SUBTRACT, 9, true},
    {"*", OP_MULTIPLY, 10, true},
    {"/", OP_DIVIDE, 10, true},
    {"%", OP_REMAINDER, 10, false},
};

/* In `arguments`, n is a name, e an expression, and E one that may be left out. */
static const struct function {
  const char *name;
  enum operation operation;
  const char *arguments;
} functions[] = {
    {"ABSOLUTE", OP_ABSOLUTE, "e"},
    {"ADDR", OP_ADDR, "n"},
    {"ALIGN", OP_ALIGN, "eE"},
    {"ALIGNOF", OP_ALIGNOF, "n"},
    {"ASSERT", OP_ASSERT, "en"},
    {"BLOCK", OP_ALIGN, "e"},
    {"CONSTANT", OP_CONSTANT, "n"},
    {"DATA_SEGMENT_ALIGN", OP_DATA_SEGMENT_ALIGN, "ee"},
    {"DATA_SEGMENT_END", OP_DATA_SEGMENT_END, "e"},
    {"DATA_SEGMENT_RELRO_END", OP_DATA_SEGMENT_RELRO_END, "ee"},
    {"DEFINED", OP_DEFINED, "n"},
    {"LENGTH", OP_LENGTH, "n"},
    {"LOADADDR", OP_LOADADDR, "n"},
    {"LOG2CEIL", OP_LOG2CEIL, "e"},
    {"MAX", OP_MAX, "ee"},
    {"MIN", OP_MIN, "ee"},
    {"NEXT", OP_NEXT, "e"},
    {"ORIGIN", OP_ORIGIN, "n"},
    {"SEGMENT_START", OP_SEGMENT_START, "ne"},
    {"SIZEOF", OP_SIZEOF, "n"},
};

const char *operation_spelling(enum operation operation) {
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++)
    if (binary_operators[i].operation == operation)
      return binary_operators[i].spelling;
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (functions[i].operation == operation)
      return functions[i].name;
  return operation == OP_NEGATE ? "-" : operation == OP_COMPLEMENT ? "~" : "!";
}

static void check_depth(const struct parser *parser, unsigned depth) {
  if (depth > EXPRESSION_DEPTH_LIMIT)
    script_error(parser->location, "an expression is nested deeper than the limit of %d",
                 EXPRESSION_DEPTH_LIMIT);
}

static void set_operand(struct parser *parser, struct expression *expression, size_t index,
                        struct expression *operand) {
  expression->operands[index] = operand;
  if (operand && !operand->is_constant)
    expression->is_constant = false;
  if (operand && operand->depth >= expression->depth)
    expression->depth = operand->depth + 1;
  check_depth(parser, expression->depth);
}

struct expression *new_expression(struct parser *parser, enum operation operation,
                                  struct expression *left, struct expression *right) {
  struct expression *expression = ARENA_NEW(parser->arena, struct expression);
  expression->operation = operation;
  expression->is_constant = operation == OP_NUMBER || operation >= OP_ABSOLUTE;
  expression->location = parser->location;
  set_operand(parser, expression, 0, left);
  set_operand(parser, expression, 1, right);
  return expression;
}

static bool digits_value(struct string digits, unsigned base, uint64_t *value) {
  *value = 0;
  for (size_t i = 0; i < digits.length; i++) {
    if (digit_value(digits.data[i]) >= base)
      return false;
    *value = *value * base + digit_value(digits.data[i]);
  }
  return digits.length > 0;
}

/* number: (0xHEX | $HEX | 0OCTAL | DECIMAL) [K | M], or digits and a letter that names a base. */
static bool number_value(struct string word, uint64_t *value) {
  static const struct {
    char letter;
    unsigned base, shift;
  } suffixes[] = {{'k', 0, 10}, {'m', 0, 20}, {'h', 16, 0}, {'x', 16, 0},
                  {'o', 8, 0},  {'b', 2, 0},  {'d', 10, 0}};
  size_t prefix = word.data[0] == '$';
  if (string_starts_with(word, "0x") || string_starts_with(word, "0X"))
    prefix = 2;
  struct string digits = {word.data + prefix, word.length - prefix};
  unsigned base = prefix ? 16 : word.data[0] == '0' ? 8 : 10;
  if (digits_value(digits, base, value))
    return true;
  for (size_t i = 0; digits.length && i < COUNT_OF(suffixes); i++) {
    if ((digits.data[digits.length - 1] | 0x20) != suffixes[i].letter)
      continue;
    digits.length--;
    bool valid = digits_value(digits, suffixes[i].base ? suffixes[i].base : base, value);
    *value <<= suffixes[i].shift;
    return valid;
  }
  return false;
}

static struct expression *parse_arguments(struct parser *parser, const struct function *function) {
  struct expression *call = new_expression(parser, function->operation, NULL, NULL);
  size_t operand_count = 0;
  for (const char *kind = function->arguments; *kind; kind++) {
    if (*kind == 'E' && peek(parser) != ',')
      break;
    if (kind != function->arguments)
      expect(parser, ",");
    if (*kind == 'n')
      call->name = expect_name(parser, WORD_SECTION);
    else
      set_operand(parser, call, operand_count++, parse_expression(parser));
  }
  expect(parser, ")");
  if ((call->operation == OP_ALIGN && !call->operands[1]) || call->operation == OP_NEXT)
    call->is_constant = false;
  if (call->operation == OP_DEFINED)
    VECTOR_PUSH(&parser->link->script.uses, (struct name_use){call->name, NAME_TESTED, NULL});
  if (call->operation == OP_ADDR || call->operation == OP_LOADADDR)
    VECTOR_PUSH(&parser->link->script.located_sections, call->name);
  return call;
}

static struct expression *name_expression(struct parser *parser, const char *name) {
  bool is_dot = same_text(name, ".");
  struct expression *leaf = new_expression(parser, is_dot ? OP_DOT : OP_SYMBOL, NULL, NULL);
  leaf->name = name;
  if (!is_dot)
    VECTOR_PUSH(&parser->link->script.uses, (struct name_use){name, NAME_USED, NULL});
  return leaf;
}

/* primary: number | name | function "(" arguments ")" | "(" expression ")" */
static struct expression *parse_primary(struct parser *parser) {
  if (peek(parser) == '(')
    return parse_parenthesized(parser);
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (accept_call(parser, functions[i].name))
      return parse_arguments(parser, &functions[i]);
  if (accept_keyword(parser, "SIZEOF_HEADERS") || accept_keyword(parser, "sizeof_headers")) {
    parser->link->script.uses_header_size = true;
    return new_expression(parser, OP_SIZEOF_HEADERS, NULL, NULL);
  }
  struct string word = peek_word(parser, WORD_SYMBOL);
  bool is_numeric = digit_value(peek(parser)) < 10;
  uint64_t value;
  if ((is_numeric || peek(parser) == '$') && number_value(word, &value)) {
    take(parser, word.length);
    struct expression *number = new_expression(parser, OP_NUMBER, NULL, NULL);
    number->number = value;
    return number;
  }
  if (is_numeric || (!word.length && peek(parser) != '"'))
    syntax_error(parser, "an expression");
  return name_expression(parser, expect_name(parser, WORD_SYMBOL));
}

/* unary: ("-" | "~" | "!" | "+") unary | primary */
static struct expression *parse_unary(struct parser *parser) {
  check_depth(parser, ++parser->expression_depth);
  struct expression *result;
  if (accept(parser, "-"))
    result = new_expression(parser, OP_NEGATE, parse_unary(parser), NULL);
  else if (accept(parser, "~"))
    result = new_expression(parser, OP_COMPLEMENT, parse_unary(parser), NULL);
  else if (accept(parser, "!"))
    result = new_expression(parser, OP_NOT, parse_unary(parser), NULL);
  else
    result = accept(parser, "+") ? parse_unary(parser) : parse_primary(parser);
  parser->expression_depth--;
  return result;
}

static const struct binary_operator *peek_operator(struct parser *parser) {
  char first = peek(parser);
  for (size_t i = 0; i < COUNT_OF(binary_operators); i++) {
    const char *spelling = binary_operators[i].spelling;
    if (first == spelling[0] && starts_with(parser->pos, spelling))
      return starts_with(parser->pos, "/DISCARD/") ? NULL : &binary_operators[i];
  }
  return NULL;
}

static struct expression *parse_binary(struct parser *parser, int lowest_precedence) {
  struct expression *left = parse_unary(parser);
  for (;;) {
    const struct binary_operator *next = peek_operator(parser);
    if (!next || next->precedence < lowest_precedence)
      return left;
    take(parser, strlen(next->spelling));
    struct expression *right = parse_binary(parser, next->precedence + 1);
    left = new_expression(parser, next->operation, left, right);
  }
}

/* The script's uses from FIRST on are in the condition of a `?:`, and those from FIRST_IN_BRANCH on
   in its branches. A name that the condition tests with DEFINED is no reference there. */
static void mark_branch_uses(struct script *script, size_t first, size_t first_in_branch) {
  struct name_map tested = {0};
  for (size_t i = first; i < script->uses.count; i++) {
    struct name_use *use = &script->uses.items[i];
    if (i < first_in_branch && use->role == NAME_TESTED)
      name_map_insert(&tested, string_of(use->name));
    else if (i >= first_in_branch && use->role != NAME_TESTED)
      use->role = name_map_find(&tested, string_of(use->name)) ? NAME_TESTED : NAME_USED_IN_BRANCH;
  }
  name_map_release(&tested);
}

/* expression: binary ["?" expression ":" expression] */
struct expression *parse_expression(struct parser *parser) {
  struct script *script = &parser->link->script;
  size_t first_use = script->uses.count;
  struct expression *condition = parse_binary(parser, 1);
  if (!accept(parser, "?"))
    return condition;
  size_t first_in_branch = script->uses.count;
  check_depth(parser, ++parser->expression_depth);
  struct expression *choice =
      new_expression(parser, OP_CONDITIONAL, condition, parse_expression(parser));
  expect(parser, ":");
  set_operand(parser, choice, 2, parse_expression(parser));
  mark_branch_uses(script, first_use, first_in_branch);
  parser->expression_depth--;
  return choice;
}

struct expression *parse_parenthesized(struct parser *parser) {
  expect(parser, "(");
  struct expression *inner = parse_expression(parser);
  expect(parser, ")");
  return inner;
}

/* The names from FIRST_USE on are those in the assignment's value. */
static void record_assignment(struct script *script, struct assignment *assignment,
                              size_t first_use) {
  assignment->first_use = first_use;
  assignment->end_use = script->uses.count;
  for (size_t i = first_use; i < script->uses.count; i++)
    script->uses.items[i].assignment = assignment;
  VECTOR_PUSH(&script->assignments, assignment);
}

/* assignment: name ("=" | operator "=") expression. Takes nothing and gives null otherwise. */
static struct statement *accept_assignment(struct parser *parser, struct statement_list *list) {
  if (peek(parser) != '"' && !peek_word(parser, WORD_SYMBOL).length)
    return NULL;
  struct parser before = *parser;
  const char *name = expect_name(parser, WORD_SYMBOL);
  const struct binary_operator *combiner = peek_operator(parser);
  if (combiner && combiner->has_assignment)
    take(parser, strlen(combiner->spelling));
  if (*parser->pos != '=' || (combiner && !combiner->has_assignment)) {
    *parser = before;
    return NULL;
  }
  take(parser, 1);
  size_t first_use = parser->link->script.uses.count;
  struct expression *value = parse_expression(parser);
  if (combiner)
    value = new_expression(parser, combiner->operation, name_expression(parser, name), value);
  struct statement *statement = append_statement(parser->link, list, STATEMENT_ASSIGNMENT);
  statement->assignment =
      (struct assignment){.name = same_text(name, ".") ? NULL : name, .value = value};
  if (statement->assignment.name)
    record_assignment(&parser->link->script, &statement->assignment, first_use);
  return statement;
}

static struct statement *accept_wrapped_assignment(struct parser *parser,
                                                   struct statement_list *list) {
  static const struct {
    const char *keyword;
    bool is_provided, is_hidden;
  } wrappers[] = {
      {"PROVIDE", true, false}, {"PROVIDE_HIDDEN", true, true}, {"HIDDEN", false, true}};
  for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
    if (!accept_call(parser, wrappers[i].keyword))
      continue;
    struct statement *statement = accept_assignment(parser, list);
    if (!statement || !statement->assignment.name)
      syntax_error(parser, "an assignment to a symbol");
    statement->assignment.is_provided = wrappers[i].is_provided;
    statement->assignment.is_hidden = wrappers[i].is_hidden;
    expect(parser, ")");
    return statement;
  }
  return NULL;
}

bool accept_simple_statement(struct parser *parser, struct statement_list *list) {
  if (accept_call(parser, "ENTRY")) {
    parser->link->script.entry = expect_name(parser, WORD_FILE);
    expect(parser, ")");
    return true;
  }
  struct statement *statement = accept_wrapped_assignment(parser, list);
  if (!statement && (statement = accept_assignment(parser, list)) && !strchr(";,", peek(parser)))
    expect(parser, ";");
  if (!statement && string_is(peek_word(parser, WORD_SYMBOL), "ASSERT")) {
    statement = append_statement(parser->link, list, STATEMENT_ASSERTION);
    statement->assertion = parse_primary(parser);
  }
  return statement;
}
