/* Numbers, strings and names, as statements take them. */
#include "binutils/windres/script.h"
#include "support/diagnostics.h"

void enter_nesting(struct script *script) {
  if (++script->depth > NESTING_LIMIT)
    fail_at(&script->lexer.token, "this is nested past the limit of %d levels", NESTING_LIMIT);
}

bool at_number(const struct script *script) {
  const struct token *token = &script->lexer.token;
  return token->kind == TOKEN_NUMBER || token->kind == '-' || token->kind == '+' ||
         token->kind == '~' || token->kind == '(' || is_keyword(token, "NOT");
}

/* operand = NUMBER | "(" expression ")" | ("-" | "+" | "~" | "NOT") operand */
static struct number read_operand(struct script *script) {
  struct lexer *lexer = &script->lexer;
  int kind = lexer->token.kind;
  struct number result = {lexer->token.number, 0, lexer->token.is_long};
  if (take(lexer, TOKEN_NUMBER))
    return result;
  if (!at_number(script))
    fail_expecting(&lexer->token,
                   kind == TOKEN_WORD ? "a number or a macro that is defined" : "a number");
  advance(lexer);
  enter_nesting(script);
  result = kind == '(' ? read_expression(script) : read_operand(script);
  script->depth--;
  if (kind == '(')
    expect(lexer, ')');
  else if (kind == TOKEN_WORD)
    result = (struct number){.cleared = result.value};
  else if (kind != '+')
    result.value = kind == '-' ? 0 - result.value : ~result.value;
  return result;
}

/* As in C. Zero for what is no operator. */
static unsigned precedence_of(int kind) {
  static const uint8_t precedences[] = {
      ['|'] = 1, ['^'] = 2, ['&'] = 3, ['+'] = 4, ['-'] = 4, ['*'] = 5, ['/'] = 5, ['%'] = 5};
  return (size_t)kind < sizeof precedences ? precedences[kind] : 0;
}

static uint32_t compute(const struct token *sign, uint32_t left, uint32_t right) {
  switch (sign->kind) {
  case '|':
    return left | right;
  case '^':
    return left ^ right;
  case '&':
    return left & right;
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  default:
    if (right == 0)
      fail_at(sign, "division by zero");
    int64_t dividend = (int32_t)left;
    return (uint32_t)(sign->kind == '/' ? dividend / (int32_t)right : dividend % (int32_t)right);
  }
}

static struct number read_operators(struct script *script, unsigned floor) {
  struct lexer *lexer = &script->lexer;
  struct number left = read_operand(script);
  while (precedence_of(lexer->token.kind) > floor) {
    const struct token sign = lexer->token;
    advance(lexer);
    struct number right = read_operators(script, precedence_of(sign.kind));
    left = (struct number){compute(&sign, left.value & ~right.cleared, right.value),
                           left.cleared | right.cleared, left.is_long || right.is_long};
  }
  return left;
}

struct number read_expression(struct script *script) {
  return read_operators(script, 0);
}

uint32_t read_number(struct script *script) {
  take(&script->lexer, ',');
  return read_expression(script).value;
}

uint32_t read_optional_number(struct script *script, uint32_t fallback) {
  return take(&script->lexer, ',') && at_number(script) ? read_number(script) : fallback;
}

uint16_t read_short(struct script *script) {
  const struct token start = script->lexer.token;
  uint32_t value = read_number(script);
  if (value > UINT16_MAX && value < (uint32_t)INT16_MIN)
    report_warning("%s:%zu: %d does not fit 16 bits, and is taken as %d", start.file, start.line,
                   (int)value, (uint16_t)value);
  return (uint16_t)value;
}

struct span read_units(struct script *script) {
  struct lexer *lexer = &script->lexer;
  if (lexer->token.kind != TOKEN_STRING)
    fail_expecting(&lexer->token, "a string");
  script->units.size = 0;
  buffer_reserve(&script->units, 1); /* Even an empty string has data. */
  for (; lexer->token.kind == TOKEN_STRING; advance(lexer))
    append_units(lexer, &lexer->token, &script->units);
  return buffer_span(&script->units);
}

static uint8_t *keep_up_to_nul(struct script *script, size_t *size) {
  const struct buffer *units = &script->units;
  for (*size = 0; *size < units->size && load_le16(units->data + *size);)
    *size += sizeof(uint16_t);
  uint8_t *copy = arena_allocate(script->arena, *size + 1);
  return *size ? memcpy(copy, units->data, *size) : copy;
}

struct span read_text(struct script *script) {
  read_units(script);
  struct span text;
  text.data = keep_up_to_nul(script, &text.size);
  return text;
}

struct resource_id read_id(struct script *script) {
  struct lexer *lexer = &script->lexer;
  if (at_number(script))
    return (struct resource_id){.number = read_short(script)};
  if (lexer->token.kind == TOKEN_WORD)
    extend_word(lexer);
  else if (lexer->token.kind != TOKEN_STRING)
    fail_expecting(&lexer->token, "a name or a number");
  script->units.size = 0;
  append_units(lexer, &lexer->token, &script->units);
  advance(lexer);
  size_t size;
  uint8_t *name = keep_up_to_nul(script, &size);
  for (size_t at = 0; at < size; at += sizeof(uint16_t))
    if (load_le16(name + at) >= 'a' && load_le16(name + at) <= 'z')
      name[at] -= 'a' - 'A';
  return (struct resource_id){.name = {name, size}};
}

void patch_count(struct script *script, size_t offset, size_t count) {
  if (count > UINT16_MAX)
    fail_at(&script->lexer.token, "what ends here is past Windows's limit of %d bytes or items",
            UINT16_MAX);
  store_le16(script->out.data + offset, (uint16_t)count);
}
