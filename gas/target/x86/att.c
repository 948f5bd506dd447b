/* Operands in AT&T syntax. */
#include "gas/messages.h"
#include "gas/target/x86/operands.h"

static bool parse_value(struct assembler *as, struct x86_statement *statement) {
  struct expression value;
  unsigned modifier;
  return parse_modified_expression(as, &value, &modifier) &&
         x86_set_value(as, statement, &value, modifier);
}

/* registers = "(" [base] ["," [index] ["," [scale]]] ")", from after the base. */
static bool parse_index(struct assembler *as, struct x86_operand *operand) {
  if (take(as, ',')) {
    operand->index = x86_take_register(as);
    int64_t scale = 1;
    if ((!operand->index.class || take(as, ',')) && peek(as) != ')' &&
        !(parse_constant(as, &scale) && x86_set_scale(as, operand, scale)))
      return false;
    if (!operand->index.class && scale != 1)
      warn_in_statement(as, "scale factor of %d without an index register", (int)scale);
  }
  return expect(as, ')') && !as->statement_failed;
}

/* Takes "(" and the base, unless the parenthesis opens an expression. */
static bool take_base(struct assembler *as, struct x86_operand *operand) {
  const char *start = as->pos;
  if (take(as, '(') && ((operand->base = x86_take_register(as)).class || peek(as) == ','))
    return true;
  as->pos = start;
  return false;
}

/* memory = displacement | [displacement] registers */
static bool parse_memory(struct assembler *as, struct x86_statement *statement,
                         struct x86_operand *operand) {
  operand->kind = X86_MEMORY;
  if (take_base(as, operand))
    return parse_index(as, operand);
  operand->has_displacement = true;
  if (as->statement_failed || !parse_value(as, statement))
    return false;
  if (peek(as) != '(')
    return true;
  return take_base(as, operand) ? parse_index(as, operand)
                                : REJECT(as, "expected a base or an index register");
}

/* operand = "$" expression | ["*"] register | ["*"] [segment ":"] memory */
bool x86_parse_att_operand(struct assembler *as, struct x86_statement *statement) {
  struct x86_operand *operand = x86_add_operand(as, statement);
  if (!operand)
    return false;
  if (take(as, '$')) {
    operand->kind = X86_IMMEDIATE;
    return parse_value(as, statement);
  }
  operand->indirect = take(as, '*');
  struct x86_register reg = x86_take_register(as);
  if (reg.class == X86_SEGMENT && take(as, ':')) {
    operand->segment = reg;
    operand->indirect |= take(as, '*');
  } else if (reg.class) {
    operand->kind = X86_REGISTER;
    operand->reg = reg;
    return true;
  }
  return !as->statement_failed && parse_memory(as, statement, operand);
}
