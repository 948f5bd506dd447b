/* The parts of an operand that both syntaxes write alike. */
#include "gas/target/x86/operands.h"

#include "gas/messages.h"
#include "gas/target/x86/relocations.h"
#include "opcodes/x86/prefix.h"
#include "support/bits.h"

struct x86_operand *x86_add_operand(struct assembler *as, struct x86_statement *statement) {
  struct x86_instruction *instruction = &statement->instruction;
  if (UNLIKELY(instruction->operand_count == X86_MAX_OPERANDS)) {
    error_here(as, "spurious operands; (%d operands/instruction max)", X86_MAX_OPERANDS);
    return NULL;
  }
  struct x86_operand *operand = &instruction->operands[instruction->operand_count++];
  *operand = (struct x86_operand){0};
  return operand;
}

bool x86_set_value(struct assembler *as, struct x86_statement *statement,
                   const struct expression *value, unsigned modifier) {
  unsigned index = statement->instruction.operand_count - 1U;
  struct x86_operand *operand = &statement->instruction.operands[index];
  if (LIKELY(value->kind == EXPRESSION_CONSTANT && !modifier)) {
    operand->value = value->addend;
    return true;
  }
  if (value->kind == EXPRESSION_WIDE)
    return REJECT(as, "the number does not fit in 64 bits");
  if (value->kind == EXPRESSION_REGISTER)
    return REJECT(as, "a register cannot be used as a number");
  statement->references[index] = (struct x86_reference){*value, modifier};
  operand->symbolic = true;
  if (modifier)
    x86_constrain_operand(as, &statement->instruction, operand, modifier);
  return true;
}

bool x86_set_scale(struct assembler *as, struct x86_operand *operand, int64_t scale) {
  if (scale > 8 || !is_power_of_two((uint64_t)scale) || scale < 0)
    return REJECT(as, "expecting scale factor of 1, 2, 4, or 8");
  operand->scale_shift = (uint8_t)lowest_set_bit((uint64_t)scale);
  return true;
}

/* NAME has been taken. What completes `st(1)' is taken too. */
static struct x86_register register_named(struct assembler *as, struct string name) {
  struct x86_register reg = x86_find_register(name, x86_mode(as));
  if (UNLIKELY(reg.class >= X86_EIZ) && !x86_settings(as)->allows_no_index)
    return (struct x86_register){0};
  const struct x86_architecture *architecture = x86_settings(as)->encoder.architecture;
  if (UNLIKELY(architecture) && reg.class && !x86_architecture_has_register(architecture, reg))
    return (struct x86_register){0};
  if (UNLIKELY(reg.class == X86_X87) && take(as, '(')) {
    reg.number = (uint8_t)digit_value(peek(as));
    if (reg.number < 8)
      as->pos++;
    if (reg.number >= 8 || !take(as, ')'))
      error_here(as, "expected a register from st(0) to st(7)");
    reg.number %= 8;
  }
  return reg;
}

static NEVER_INLINE void reject_register(struct assembler *as, const char *start,
                                         struct string name) {
  struct x86_register reg = x86_find_register(name, x86_mode(as));
  const char *reason = "";
  if (reg.class && reg.class < X86_EIZ)
    reason = ": this processor does not have it";
  else if (!reg.class && x86_find_register(name, 64).class)
    reason = ": it exists only in 64-bit mode";
  error_at_text(as, start, "bad register name `%%%.*s'%s", STRING_ARGUMENTS(name), reason);
}

static struct x86_register take_unmarked_register(struct assembler *as) {
  struct string name = take_word(as);
  struct x86_register reg = {0};
  if (x86_settings(as)->has_naked_registers && (reg = register_named(as, name)).class)
    return reg;
  const struct symbol *symbol = symbol_find(as, name);
  if (symbol && symbol->kind == SYMBOL_REGISTER) {
    as->expressions.reference_count++;
    return x86_register_of(&(struct expression){.addend = symbol->value});
  }
  as->pos = name.data;
  return reg;
}

struct x86_register x86_take_register(struct assembler *as) {
  char first = peek(as);
  if (first != '%')
    return has_class(as, first, CLASS_NAME_START) ? take_unmarked_register(as)
                                                  : (struct x86_register){0};
  const char *start = as->pos++;
  struct string name = take_word(as);
  struct x86_register reg = register_named(as, name);
  if (UNLIKELY(!reg.class))
    reject_register(as, start, name);
  return reg;
}

static struct expression register_expression(struct x86_register reg) {
  return (struct expression){.kind = EXPRESSION_REGISTER, .addend = reg.class << 8 | reg.number};
}

bool x86_parse_register_operand(struct assembler *as, struct expression *result) {
  if (*as->pos != '%')
    return false;
  *result = register_expression(x86_take_register(as));
  return true;
}

bool x86_parse_reserved_name(struct assembler *as, struct string name, struct expression *result) {
  const struct x86_settings *settings = x86_settings(as);
  if (settings->encoder.dialect.syntax == X86_INTEL && string_is(name, "$")) {
    as->expressions.reference_count++;
    *result = symbol_expression(symbol_here(as), 0);
    return true;
  }
  if (settings->encoder.dialect.syntax == X86_INTEL && x86_parse_intel_word(as, name, result))
    return true;
  if (!settings->has_naked_registers)
    return false;
  struct x86_register reg = register_named(as, name);
  *result = register_expression(reg);
  return reg.class;
}

/* Registers that no instruction names. */
static const struct {
  const char *name;
  int in_32, in_64;
} frame_registers[] = {
    {"eflags", 9, 49}, {"rflags", -1, 49}, {"fs.base", -1, 58}, {"gs.base", -1, 59}, {"tr", 48, 62},
    {"ldtr", 49, 63},  {"mxcsr", 39, 64},  {"fcw", 37, 65},     {"fsw", 38, 66},     {"eip", 8, -1},
};

/* Here the `%' is always optional. */
bool x86_parse_frame_register(struct assembler *as, int64_t *number) {
  unsigned mode = as->machine->machine == EM_X86_64 ? 64 : 32;
  const char *start = as->pos;
  take(as, '%');
  struct string name = take_word(as);
  struct x86_register reg = x86_find_register(name, mode);
  if (reg.class == X86_X87)
    reg = register_named(as, name);
  for (size_t i = 0; !reg.class && i < COUNT_OF(frame_registers); i++) {
    if (is_word(name, frame_registers[i].name)) {
      *number = mode == 64 ? frame_registers[i].in_64 : frame_registers[i].in_32;
      return true;
    }
  }
  if (!reg.class) {
    as->pos = start;
    reg = x86_take_register(as);
  }
  *number = reg.class ? x86_dwarf_register(reg, mode) : 0;
  return reg.class;
}

static bool parse_mask(struct assembler *as, struct x86_instruction *instruction) {
  struct x86_register mask = x86_take_register(as);
  if (mask.class != X86_MASK)
    return REJECT(as, "unknown vector operation");
  if (mask.number == 0)
    return REJECT(as, "`k0' can't be used for write mask");
  if (instruction->mask)
    return REJECT(as, "duplicated mask");
  instruction->mask = mask.number;
  return true;
}

/* default-flags = "dfv" "=" [flag {"," flag}] */
bool x86_parse_default_flags(struct assembler *as, struct x86_instruction *instruction) {
  if (!take_keyword(as, "dfv"))
    return REJECT(as, "expected dfv=");
  instruction->default_flags = X86_HAS_DEFAULT_FLAGS;
  if (!expect(as, '=') || peek(as) == '}')
    return !as->statement_failed;
  do {
    struct string name = take_word(as);
    unsigned bit = 0;
    while (bit < COUNT_OF(x86_default_flag_names) && !is_word(name, x86_default_flag_names[bit]))
      bit++;
    if (bit == COUNT_OF(x86_default_flag_names) || instruction->default_flags >> bit & 1)
      return REJECT(as, "expected of, sf, zf or cf, each at most once");
    instruction->default_flags |= 1U << bit;
  } while (take(as, ','));
  return true;
}

bool x86_parse_decoration(struct assembler *as, struct x86_instruction *instruction) {
  static const char *const broadcasts[] = {"1to2", "1to4", "1to8", "1to16", "1to32"};
  static const char *const roundings[] = {"rn", "rd", "ru", "rz"};
  struct string word = take_word(as);
  if (is_word(word, "z")) {
    instruction->zeroing = true;
    return true;
  }
  if (is_word(word, "sae")) {
    instruction->rounding = X86_SUPPRESS_EXCEPTIONS;
    return true;
  }
  for (size_t i = 0; i < COUNT_OF(broadcasts); i++) {
    if (is_word(word, broadcasts[i])) {
      instruction->broadcast = (uint8_t)(2U << i);
      return true;
    }
  }
  for (size_t i = 0; i < COUNT_OF(roundings); i++) {
    if (is_word(word, roundings[i]) && take(as, '-') && take_keyword(as, "sae")) {
      instruction->rounding = (uint8_t)(X86_ROUND_NEAREST + i);
      return true;
    }
  }
  as->pos = word.data;
  return parse_mask(as, instruction);
}
