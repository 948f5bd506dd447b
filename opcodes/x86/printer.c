/* Prints a decoded instruction in AT&T or Intel syntax. */
#include "opcodes/x86/disassembly.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"
#include "support/format.h"

enum { MNEMONIC_COLUMNS = 6 };

/* Text that is copied whole, whatever its length, since that is one move. */
struct short_text {
  char text[15];
  uint8_t length;
};

#define SHORT_TEXT(text)                                                                           \
  { text, sizeof(text) - 1 }

static const struct short_text size_names[] = {
    [1] = SHORT_TEXT("BYTE "),     [2] = SHORT_TEXT("WORD "),     [4] = SHORT_TEXT("DWORD "),
    [6] = SHORT_TEXT("FWORD "),    [8] = SHORT_TEXT("QWORD "),    [10] = SHORT_TEXT("TBYTE "),
    [16] = SHORT_TEXT("XMMWORD "), [32] = SHORT_TEXT("YMMWORD "), [64] = SHORT_TEXT("ZMMWORD "),
};

static const char rounding_names[][4] = {
    [X86_ROUND_NEAREST] = "rn-", [X86_ROUND_DOWN] = "rd-",       [X86_ROUND_UP] = "ru-",
    [X86_ROUND_TO_ZERO] = "rz-", [X86_SUPPRESS_EXCEPTIONS] = "",
};

struct printer {
  const struct x86_dialect *dialect;
  const struct x86_instruction *instruction;
  const struct x86_form *form;
};

static ALWAYS_INLINE char *print_register(char *to, struct x86_register reg,
                                          enum x86_syntax syntax) {
  const struct x86_register_name *name = &x86_register_names[syntax][reg.class][reg.number];
  memcpy(to, name, sizeof *name);
  return to + name->length;
}

static ALWAYS_INLINE char *print_unsigned(char *to, uint64_t value) {
  return format_hex(format_text(to, "0x"), value);
}

static ALWAYS_INLINE char *print_signed(char *to, int64_t value) {
  *to = '-';
  return print_unsigned(to + (value < 0), value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static bool is_absolute(const struct x86_operand *operand) {
  return !operand->base.class && !operand->index.class;
}

static char *print_absolute(char *to, const struct printer *printer, int64_t address) {
  return printer->dialect->mode == 64 ? print_unsigned(to, (uint64_t)address)
                                      : print_signed(to, address);
}

static ALWAYS_INLINE char *print_scale(char *to, const struct x86_operand *operand, char sign) {
  if (operand->index.class == X86_GPR16)
    return to;
  *to++ = sign;
  *to++ = (char)('0' + (1 << operand->scale_shift));
  return to;
}

static char *print_broadcast(char *to, const struct x86_instruction *instruction) {
  if (instruction->misused_evex)
    return format_text(to, "{bad}");
  to = format_decimal(format_text(to, "{1to"), instruction->broadcast);
  return format_text(to, "}");
}

static ALWAYS_INLINE char *print_att_memory(char *to, const struct printer *printer,
                                            const struct x86_operand *operand) {
  if (UNLIKELY(operand->segment.class))
    to = format_text(print_register(to, operand->segment, X86_ATT), ":");
  if (UNLIKELY(is_absolute(operand))) {
    to = print_absolute(to, printer, operand->value);
  } else {
    if (operand->has_displacement)
      to = print_signed(to, operand->value);
    to = print_register(format_text(to, "("), operand->base, X86_ATT);
    if (operand->index.class)
      to = print_scale(print_register(format_text(to, ","), operand->index, X86_ATT), operand, ',');
    *to++ = ')';
  }
  return UNLIKELY(printer->instruction->broadcast) ? print_broadcast(to, printer->instruction) : to;
}

static char *print_intel_size(char *to, const struct printer *printer, unsigned size) {
  const struct x86_form *form = printer->form;
  if (UNLIKELY(printer->instruction->broadcast))
    return size ? format_text(format_text(to, size_names[size].text), "BCST ") : to;
  if (UNLIKELY(form->text & X86_OWORD))
    return format_text(to, "OWORD PTR ");
  memcpy(to, &size_names[size], sizeof *size_names);
  return size ? format_text(to + size_names[size].length, "PTR ") : to;
}

static char *print_intel_address(char *to, const struct x86_operand *operand) {
  to = print_register(format_text(to, "["), operand->base, X86_INTEL);
  if (operand->index.class) {
    if (operand->base.class)
      *to++ = '+';
    to = print_scale(print_register(to, operand->index, X86_INTEL), operand, '*');
  }
  if (operand->base.class == X86_RIP || operand->base.class == X86_EIP)
    to = print_unsigned(format_text(to, "+"), (uint64_t)operand->value);
  else if (operand->has_displacement)
    to = print_signed(operand->value < 0 ? to : format_text(to, "+"), operand->value);
  return format_text(to, "]");
}

/* Whether a register before MEMORY tells how many elements a broadcast makes. */
static bool is_count_implied(const struct printer *printer, const struct x86_operand *memory) {
  for (const struct x86_operand *before = printer->instruction->operands; before < memory; before++)
    if (before->kind == X86_REGISTER && x86_is_vector_class(before->reg.class))
      return !printer->form->suffixes[X86_ATT];
  return false;
}

static char *print_intel_memory(char *to, const struct printer *printer,
                                const struct x86_operand *operand) {
  const struct x86_instruction *instruction = printer->instruction;
  to = print_intel_size(to, printer, operand->size);
  if (UNLIKELY(operand->segment.class))
    to = format_text(print_register(to, operand->segment, X86_INTEL), ":");
  if (UNLIKELY(is_absolute(operand)))
    to = print_absolute(operand->segment.class ? to : format_text(to, "ds:"), printer,
                        operand->value);
  else
    to = print_intel_address(to, operand);

  if (UNLIKELY(instruction->broadcast) &&
      (instruction->misused_evex || !is_count_implied(printer, operand)))
    to = print_broadcast(to, instruction);
  return to;
}

static char *print_invalid(char *to, const struct printer *printer,
                           const struct x86_operand *operand) {
  enum x86_syntax syntax = printer->dialect->syntax;
  if (operand->kind == X86_INVALID_ADDRESS && syntax == X86_INTEL)
    to = print_intel_size(to, printer, operand->size);
  if (operand->segment.class)
    to = format_text(print_register(to, operand->segment, syntax), ":");
  return format_text(to, "(bad)");
}

static ALWAYS_INLINE char *print_operand(char *to, const struct printer *printer,
                                         const struct x86_operand *operand,
                                         enum x86_syntax syntax) {
  if (operand->kind == X86_REGISTER)
    return print_register(to, operand->reg, syntax);
  if (operand->kind == X86_MEMORY)
    return syntax == X86_ATT ? print_att_memory(to, printer, operand)
                             : print_intel_memory(to, printer, operand);
  if (operand->kind == X86_IMMEDIATE)
    return print_unsigned(syntax == X86_ATT ? format_text(to, "$") : to, (uint64_t)operand->value);
  return operand->kind == X86_TARGET ? to : print_invalid(to, printer, operand);
}

static char *print_rounding(char *to, const struct x86_instruction *instruction) {
  to = format_text(format_text(to, "{"), rounding_names[instruction->rounding]);
  return format_text(to, instruction->misused_evex ? "bad}" : "sae}");
}

static bool is_mask_misused(const struct printer *printer) {
  const struct x86_instruction *instruction = printer->instruction;
  const struct x86_operand *destination = &instruction->operands[0];
  if (printer->form->layout & X86_HAS_VSIB && printer->form->scheme == X86_EVEX)
    return !instruction->mask || instruction->zeroing;
  if (!instruction->mask || !instruction->operand_count)
    return false;
  return printer->form->quirks & X86_SHOWS_BAD_MASK ||
         x86_is_general_class(destination->reg.class) ||
         (instruction->zeroing &&
          (destination->kind == X86_MEMORY || destination->reg.class == X86_MASK));
}

static char *print_mask(char *to, const struct printer *printer) {
  const struct x86_instruction *instruction = printer->instruction;
  if (instruction->mask) {
    struct x86_register mask = {X86_MASK, instruction->mask};
    to = format_text(print_register(format_text(to, "{"), mask, printer->dialect->syntax), "}");
  }
  if (instruction->zeroing && !instruction->mask)
    return format_text(to, "{bad}");
  if (instruction->zeroing)
    to = format_text(to, "{z}");
  return is_mask_misused(printer) ? format_text(to, "/(bad)") : to;
}

/* Rounding goes with the last operand, in Intel's order, that is not an immediate. AT&T syntax
   passes over a general register too. */
static unsigned rounded_operand(const struct printer *printer) {
  unsigned index = printer->instruction->operand_count - 1U;
  const struct x86_operand *last = &printer->instruction->operands[index];
  bool is_general = last->kind == X86_REGISTER && last->reg.class <= X86_GPR64;
  return index -
         (last->kind == X86_IMMEDIATE || (is_general && printer->dialect->syntax == X86_ATT));
}

static bool has_stray_rounding(const struct printer *printer) {
  return printer->instruction->rounding && printer->instruction->misused_evex;
}

/* The operands that are not written in the usual way for their kind. */
static char *print_special_operand(char *to, const struct printer *printer, unsigned index) {
  const struct x86_operand *operand = &printer->instruction->operands[index];
  const struct x86_operand_type *type = &x86_operand_types[printer->form->operands[index]];
  bool is_att = printer->dialect->syntax == X86_ATT;
  if (is_att && printer->form->layout & X86_INDIRECT && operand->kind != X86_INVALID)
    *to++ = '*';
  if (type->place == X86_IN_PORT && is_att)
    return format_text(to, "(%dx)");
  if (type->place == X86_IN_CONSTANT)
    return format_decimal(is_att ? format_text(to, "$") : to, type->value);
  if (type->place == X86_IN_FIXED_REGISTER && type->class == X86_X87)
    return format_text(to, is_att ? "%st" : "st");
  to = print_operand(to, printer, operand, printer->dialect->syntax);
  return operand->clashes ? format_text(to, "/(bad)") : to;
}

static char *print_decorated_operand(char *to, const struct printer *printer, unsigned index) {
  const struct x86_instruction *instruction = printer->instruction;
  bool is_att = printer->dialect->syntax == X86_ATT;
  bool is_rounded =
      instruction->rounding && !has_stray_rounding(printer) && index == rounded_operand(printer);
  if (is_rounded && is_att)
    to = format_text(print_rounding(to, instruction), ",");
  if (index < instruction->operand_count)
    to = print_special_operand(to, printer, index);
  if (index == 0)
    to = print_mask(to, printer);
  return is_rounded && !is_att ? print_rounding(to, instruction) : to;
}

/* The slow path, which handles every kind of operand. A mask with no operand to go on,
   and a rounding that the form does not have, each count as an operand. */
static NEVER_INLINE char *print_special_operands(char *to, const struct printer *printer) {
  const struct x86_instruction *instruction = printer->instruction;
  bool is_far_pair = printer->dialect->syntax == X86_INTEL && printer->form->layout & X86_FAR;
  bool is_reversed = x86_is_reversed(printer->form, printer->dialect->syntax);
  unsigned decorated = instruction->operand_count ? instruction->operand_count
                                                  : instruction->mask || instruction->zeroing;
  unsigned count = decorated + has_stray_rounding(printer);
  if (instruction->misused_nf)
    to = format_text(to, count ? "{bad-nf}," : "{bad-nf}");
  for (unsigned i = 0; i < count; i++) {
    unsigned index = is_reversed ? count - 1 - i : i;
    if (i > 0)
      *to++ = is_far_pair ? ':' : ',';
    to = index < decorated ? print_decorated_operand(to, printer, index)
                           : print_rounding(to, instruction);
  }
  return to;
}

static ALWAYS_INLINE char *print_operands(char *to, const struct printer *printer,
                                          enum x86_syntax syntax) {
  const struct x86_instruction *instruction = printer->instruction;
  unsigned count = instruction->operand_count;
  for (unsigned i = 0; i < count; i++) {
    unsigned index = syntax == X86_ATT ? count - 1 - i : i;
    to = print_operand(to, printer, &instruction->operands[index], syntax);
    *to++ = ',';
  }
  return to - 1;
}

static char *print_prefixes(char *to, const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->prefix_count; i++) {
    if (instruction->prefixes[i] == X86_PREFIX_REX2 && instruction->form == X86_PREFIXES_ALONE)
      to = format_text(to, "rex2");
    else if (instruction->prefixes[i] == X86_PREFIX_REX2)
      to = format_text(print_unsigned(format_text(to, "{rex2 "), instruction->rex2), "}");
    else
      to = format_text(to, x86_prefixes[instruction->prefixes[i]].name);
    *to++ = ' ';
  }
  return to;
}

static bool has_no_memory(const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == X86_MEMORY ||
        instruction->operands[i].kind == X86_INVALID_ADDRESS)
      return false;
  return true;
}

static char *print_default_flags(char *to, const struct x86_instruction *instruction) {
  const char *separator = "";
  to = format_text(to, instruction->misused_evex ? "(bad) {dfv=" : " {dfv=");
  for (unsigned bit = COUNT_OF(x86_default_flag_names); bit-- > 0;) {
    if (instruction->default_flags >> bit & 1) {
      to = format_text(format_text(to, separator), x86_default_flag_names[bit]);
      separator = ", ";
    }
  }
  return format_text(to, "} ");
}

/* The name ends at TO, and operands usually start at COLUMN. */
static char *start_special_operands(char *to, char *column, const struct printer *printer) {
  if (printer->instruction->default_flags)
    return print_default_flags(to, printer->instruction);
  return printer->form->quirks & X86_UNPADDED ? to + 1 : column;
}

static ALWAYS_INLINE char *print_mnemonic(char *to, const struct printer *printer) {
  const struct x86_instruction *instruction = printer->instruction;
  enum x86_syntax syntax = printer->dialect->syntax;
  to = format_pooled_name(to, x86_name_pool, printer->form->names[syntax]);
  *to = printer->form->suffixes[syntax];
  to += instruction->shows_suffix;
  if (UNLIKELY(instruction->hint))
    to = format_text(to, x86_prefixes[instruction->hint].name);
  if (UNLIKELY(printer->dialect->always_suffix) && printer->form->text & X86_SWAPPED &&
      has_no_memory(instruction))
    to = format_text(to, ".s");
  return to;
}

char *x86_print(const struct disassembler *disassembler, const struct decoded_instruction *decoded,
                char *to) {
  const struct x86_instruction *instruction = &decoded->x86;
  char *operand_column = to + MNEMONIC_COLUMNS;
  if (UNLIKELY(instruction->form == X86_DATA_BYTE))
    return format_hex(format_text(to, instruction->operands[0].value ? ".byte 0x" : ".byte "),
                      (uint64_t)instruction->operands[0].value);
  if (UNLIKELY(instruction->prefix_count)) {
    to = print_prefixes(to, instruction);
    if (instruction->form == X86_PREFIXES_ALONE)
      return to - 1;
  }
  struct printer printer = {&disassembler->x86, instruction, &x86_forms[instruction->form]};
  to = print_mnemonic(to, &printer);
  if (!instruction->operand_count) {
    bool is_decorated =
        instruction->mask | instruction->zeroing | instruction->rounding | instruction->misused_nf;
    return is_decorated ? print_special_operands(format_text(to, " "), &printer) : to;
  }

  memset(to, ' ', MNEMONIC_COLUMNS + 2);
  char *operands = (to < operand_column ? operand_column : to) + 1;
  if (UNLIKELY(printer.form->text & X86_SPECIAL_OPERANDS))
    to = print_special_operands(start_special_operands(to, operands, &printer), &printer);
  else if (disassembler->x86.syntax == X86_ATT)
    to = print_operands(operands, &printer, X86_ATT);
  else
    to = print_operands(operands, &printer, X86_INTEL);
  return decoded->has_target && decoded->flow == FLOW_NEXT ? format_text(to, "        # ") : to;
}
