/* The text of a decoded instruction, as GNU objdump writes it. */
#include "opcodes/arm/decoder.h"
#include "opcodes/arm/immediates.h"
#include "support/bits.h"
#include "support/format.h"

#include <stdio.h>
#include <stdlib.h>

enum { CORE_REGISTERS = 16, NAME_ROOM = 4, LARGEST_PLAIN = 32, SMALLEST_PLAIN = -16 };

const char arm_condition_names[ARM_NO_CONDITION + 1][6] = {"eq", "ne", "cs", "cc",   "mi", "pl",
                                                           "vs", "vc", "hi", "ls",   "ge", "lt",
                                                           "gt", "le", "al", "<und>"};

static const struct convention {
  char name[16];
  char registers[CORE_REGISTERS + 1][NAME_ROOM]; /* The last is what follows the PC in a pair. */
} conventions[] = {
    {"gcc",
     {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "sl", "fp", "ip", "sp", "lr",
      "pc", "r0"}},
    {"raw",
     {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
      "r15", "r0"}},
    {"std",
     {"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "sp", "lr",
      "pc", "r0"}},
    {"apcs",
     {"a1", "a2", "a3", "a4", "v1", "v2", "v3", "v4", "v5", "v6", "sl", "fp", "ip", "sp", "lr",
      "pc", "a1"}},
    {"atpcs",
     {"a1", "a2", "a3", "a4", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "IP", "SP", "LR",
      "PC", "a1"}},
    {"special-atpcs",
     {"a1", "a2", "a3", "a4", "v1", "v2", "v3", "WR", "v5", "SB", "SL", "FP", "IP", "SP", "LR",
      "PC", "a1"}},
};

bool arm_choose_register_names(struct arm_dialect *dialect, struct string name) {
  for (size_t i = 0; i < COUNT_OF(conventions); i++) {
    if (string_is(name, conventions[i].name)) {
      dialect->register_names = (uint8_t)i;
      return true;
    }
  }
  return false;
}

struct printer {
  const struct arm_decoded *decoded;
  const struct convention *convention;
  /* The last number that wants a comment, and its operand. */
  const struct arm_operand *commented;
  int64_t comment_value;
  bool has_bad_operand; /* It makes the instruction unpredictable. */
};

static char *format_core(char *to, const struct printer *printer, unsigned number) {
  const char *name = printer->convention->registers[number];
  memcpy(to, name, NAME_ROOM);
  return to + 2 + (name[2] != '\0');
}

static char *format_numbered(char *to, const struct arm_argument *argument, unsigned number) {
  *to++ = "rsdq"[argument->class];
  to = format_signed(to, (int)number);
  if (argument->marks & ARM_ALL_LANES)
    return format_text(to, "[]");
  if (argument->marks & ARM_LANE)
    return format_text(format_signed(format_text(to, "["), argument->value), "]");
  return to;
}

static char *format_range(char *to, const struct arm_operand *operand,
                          const struct arm_argument *argument) {
  enum { DOUBLE_REGISTERS = 32 };
  unsigned last = argument->number + argument->count - 1U;
  to = format_numbered(to, argument, argument->number);
  if (argument->count == 1)
    return to;
  *to++ = '-';
  if (!(operand->style & ARM_NOTES_OVERFLOW) || (int)last < DOUBLE_REGISTERS)
    return format_numbered(to, argument, last);
  to = format_numbered(format_text(to, "<overflow reg "), argument, last);
  return operand->codec == ARM_CODEC_RANGE && !(argument->marks & ARM_WITH_STATUS)
             ? format_text(to, ">")
             : to;
}

static char *format_vector_list(char *to, const struct arm_operand *operand,
                                const struct arm_argument *argument) {
  *to++ = '{';
  if (argument->marks & ARM_WITH_STATUS && !argument->count)
    return format_text(to, "VPR}");
  if (argument->stride == 1 && argument->class != ARM_QUAD && !(argument->marks & ARM_LANE)) {
    to = format_range(to, operand, argument);
  } else {
    for (unsigned i = 0; i < argument->count; i++) {
      if (i)
        to = format_text(to, argument->class == ARM_QUAD ? ", " : ",");
      to = format_numbered(to, argument, argument->number + i * argument->stride);
    }
  }
  return format_text(to, argument->marks & ARM_WITH_STATUS ? ", VPR}" : "}");
}

static char *format_core_list(char *to, const struct printer *printer,
                              const struct arm_argument *argument) {
  char *start = to = format_text(to, "{");
  for (uint32_t rest = (uint32_t)argument->value; rest; rest &= rest - 1)
    to = format_text(format_core(to, printer, lowest_set_bit(rest)), ", ");
  if (argument->marks & ARM_WITH_STATUS)
    to = format_text(to, "APSR, ");
  return format_text(to == start ? to : to - strlen(", "), "}");
}

static void note_comment(struct printer *printer, const struct arm_operand *operand,
                         int64_t value) {
  if (operand->style & ARM_HAS_HEX_COMMENT || value > LARGEST_PLAIN || value < SMALLEST_PLAIN) {
    printer->commented = operand;
    printer->comment_value = value;
  }
}

static char *format_immediate(char *to, struct printer *printer, const struct arm_operand *operand,
                              const struct arm_argument *argument) {
  int64_t value = argument->value;
  printer->has_bad_operand |= operand->codec == ARM_CODEC_BIT_COUNT && value <= 0;
  if (operand->style & ARM_ROTATES)
    note_comment(printer, operand,
                 (int32_t)arm_rotate_right((uint32_t)argument[-1].value, (unsigned)value));
  else if (operand->style & (ARM_HAS_HEX_COMMENT | ARM_HAS_LARGE_COMMENT))
    note_comment(printer, operand,
                 operand->style & ARM_COMMENTS_SIZE && value < 0 ? -value : value);
  if (!(operand->style & ARM_IS_BARE))
    *to++ = '#';
  if (operand->style & ARM_IS_HEX)
    return format_hex_zeros(format_text(to, "0x"), (uint64_t)value, operand->digits);
  if (argument->marks & ARM_NEGATED && !value)
    *to++ = '-';
  /* A vector's constant has a sign in NEON, and none in Helium. */
  bool has_sign = operand->flags & ARM_SPLATS && !(printer->decoded->form->flags & ARM_PREDICABLE);
  return format_signed(to, has_sign ? (int32_t)value : value);
}

/* VFP's constant is shown as its eight bits, and NEON's as a number. */
static char *format_float(char *to, const struct printer *printer,
                          const struct arm_operand *operand, const struct arm_argument *argument) {
  enum { ROOM = 64 };
  double number;
  memcpy(&number, &argument->value, sizeof number);
  float single = (float)number;
  uint32_t single_bits;
  memcpy(&single_bits, &single, sizeof single_bits);
  if (operand->flags & ARM_SPLATS)
    return to + snprintf(to, ROOM, "#%.7g\t@ 0x%08x", number, (unsigned)single_bits);
  double size = number < 0 ? -number : number;
  int decimals = size * 10 == (int)(size * 10) ? 1 : size * 1000 == (int)(size * 1000) ? 3 : 7;
  return to + snprintf(to, ROOM, "#%u\t@ 0x%08x % .*f",
                       (unsigned)arm_gather(&operand->bits, printer->decoded->word),
                       (unsigned)single_bits, decimals, number);
}

static char *format_shift(char *to, const struct printer *printer,
                          const struct arm_argument *argument) {
  static const char names[][5] = {"lsl", "lsr", "asr", "ror", "rrx", "uxtw"};
  to = format_text(to, names[argument->number]);
  if (argument->number == ARM_RRX)
    return to;
  if (argument->marks & ARM_BY_REGISTER)
    return format_core(format_text(to, " "), printer, (unsigned)argument->value);
  return format_signed(format_text(to, " #"), argument->value);
}

static char *format_alignment(char *to, int64_t bits) {
  enum { LEAST_ALIGNMENT = 16 };
  if (bits >= LEAST_ALIGNMENT && is_power_of_two((uint64_t)bits))
    return format_signed(format_text(to, " :"), bits);
  return format_text(format_signed(format_text(to, " :<bad align "), bits), ">");
}

static char *format_core_argument(char *to, struct printer *printer,
                                  const struct arm_operand *operand,
                                  const struct arm_argument *argument) {
  if (UNLIKELY(operand->style & (ARM_NOTES_PC | ARM_NOTES_FIRST))) {
    unsigned first = printer->decoded->instruction.arguments[0].number;
    printer->has_bad_operand |= (operand->style & ARM_NOTES_PC && argument->number == ARM_PC) ||
                                (operand->style & ARM_NOTES_FIRST && argument->number == first);
  }
  if (operand->style & ARM_IS_NUMBERED)
    return format_numbered(to, argument, argument->number);
  if (argument->marks & ARM_NEGATED)
    *to++ = '-';
  to = format_core(to, printer, argument->number);
  return argument->value ? format_alignment(to, argument->value) : to;
}

static char *format_argument(char *to, struct printer *printer, const struct arm_operand *operand,
                             const struct arm_argument *argument) {
  switch ((enum arm_class)argument->class) {
  case ARM_CORE:
    return format_core_argument(to, printer, operand, argument);
  case ARM_SINGLE:
  case ARM_DOUBLE:
  case ARM_QUAD:
    if (argument->marks & ARM_LIST)
      return format_vector_list(to, operand, argument);
    if (!(argument->marks & ARM_STRADDLES))
      return format_numbered(to, argument, argument->number);
    to = format_numbered(format_text(to, "<illegal reg "), argument, argument->number);
    return format_text(to, ".5>");
  case ARM_CORE_LIST:
    printer->has_bad_operand |= !argument->value && !printer->decoded->is_thumb;
    return format_core_list(to, printer, argument);
  case ARM_IMMEDIATE:
    if (!arm_field_is_label(operand->field))
      return format_immediate(to, printer, operand, argument);
    return operand->style & ARM_IS_BARE ? format_hex(to, (uint64_t)argument->value) : to;
  case ARM_FLOAT:
    return format_float(to, printer, operand, argument);
  case ARM_SHIFT:
    printer->has_bad_operand |= argument->value == ARM_PC && operand->style & ARM_NOTES_PC;
    return format_shift(to, printer, argument);
  case ARM_OPTION:
    note_comment(printer, operand, llabs(argument->value));
    to = format_text(to, argument->marks & ARM_NEGATED && !argument->value ? "{-" : "{");
    return format_text(format_signed(to, llabs(argument->value)), "}");
  case ARM_NAME:
    return format_bytes(to, argument->name.data, argument->name.length);
  }
  return to;
}

static char *format_mnemonic(char *to, const struct arm_decoded *decoded) {
  const struct arm_form *form = decoded->form;
  to = format_pooled_name(to, arm_name_pool, form->name);
  if (decoded->condition < ARM_AL)
    to = format_bytes(to, arm_condition_names[decoded->condition], 2);
  else if (decoded->is_in_it_block && !(form->flags & ARM_HAS_NO_SUFFIX))
    to = format_text(to, arm_condition_names[decoded->it_condition]);
  if (decoded->predicate)
    *to++ = decoded->predicate == ARM_THEN ? 't' : 'e';
  return form->suffix ? format_pooled_name(to, arm_name_pool, form->suffix) : to;
}

/* Marks cannot be predicted, so this writes the character anyway, and keeps it without a branch. */
static char *format_mark(char *to, const struct arm_argument *argument, enum arm_mark mark,
                         char character) {
  *to = character;
  return to + !!(argument->marks & mark);
}

static bool is_plain_register(const struct arm_operand *operand,
                              const struct arm_argument *argument) {
  return argument->class == ARM_CORE && operand->codec == ARM_CODEC_REGISTER && !operand->style;
}

/* The arguments of the form's operands from FIRST up to, but not including, END. */
static char *format_arguments(char *to, struct printer *printer, unsigned first, unsigned end) {
  const struct arm_decoded *decoded = printer->decoded;
  const struct arm_argument *argument = decoded->instruction.arguments + first;
  for (unsigned i = first; i < end; i++) {
    if (decoded->omitted >> i & 1)
      continue;
    const struct arm_operand *operand = arm_operand_of(decoded->form, i);
    to = i ? format_text(to, ", ") - !!(operand->style & ARM_IS_TIGHT) : format_text(to, "\t");
    to = format_mark(to, argument, ARM_OPENS, '[');
    to = is_plain_register(operand, argument) ? format_core(to, printer, argument->number)
                                              : format_argument(to, printer, operand, argument);
    to = format_mark(to, argument, ARM_CLOSES, ']');
    to = format_mark(to, argument, ARM_WRITES_BACK, '!');
    to = format_mark(to, argument, ARM_USER_MODE, '^');
    argument++;
  }
  return to;
}

/* The form's own comment, up to any target. */
static char *format_remark(char *to, const struct printer *printer) {
  const struct arm_argument *first = &printer->decoded->instruction.arguments[0];
  struct string remark = pooled_name(arm_name_pool, printer->decoded->form->comment);
  to = format_text(to, printer->decoded->form->operand_count ? "\t" : "\t\t\t");
  if (printer->decoded->form->operand_count && first->class == ARM_CORE_LIST)
    *to++ = '\t';
  to = format_text(to, "@ ");
  for (size_t i = 0; i < remark.length && remark.data[i] != '&'; i++) {
    if (remark.data[i] == '%')
      to = format_core(to, printer,
                       first->class == ARM_CORE ? first->number
                                                : lowest_set_bit((uint64_t)first->value));
    else if (remark.data[i] != '*')
      *to++ = remark.data[i];
    else if (printer->decoded->condition < ARM_AL)
      to = format_text(to, arm_condition_names[printer->decoded->condition]);
  }
  return to;
}

static bool is_unpredictable(const struct printer *printer) {
  const struct arm_decoded *decoded = printer->decoded;
  uint32_t flags = decoded->form->flags;
  bool is_conditional = decoded->condition < ARM_AL || decoded->is_in_it_block;
  return printer->has_bad_operand || flags & ARM_IS_UNPREDICTABLE ||
         (flags & ARM_WANTS_NO_CONDITION && is_conditional) ||
         (flags & ARM_DISTINCT && arm_repeats_register(&decoded->instruction));
}

static char *format_closing_comments(char *to, const struct printer *printer) {
  const struct arm_decoded *decoded = printer->decoded;
  uint32_t flags = decoded->form->flags;
  if (printer->commented)
    to = format_hex_zeros(format_text(to, "\t@ 0x"), (uint32_t)printer->comment_value,
                          printer->commented->digits);
  if (UNLIKELY(decoded->is_in_it_block)) {
    if (flags & ARM_NOT_IN_IT && flags & (ARM_HAS_NO_SUFFIX | ARM_HOLDS_CONDITION)) {
      to = format_text(to, "\t@ unpredictable <IT:");
      return format_text(format_text(to, arm_condition_names[decoded->it_condition]), ">");
    }
    if (flags & ARM_LAST_IN_IT && !decoded->ends_it_block)
      return format_text(to, "\t@ unpredictable branch in IT block\n");
  }
  return is_unpredictable(printer) ? format_text(to, "\t@ <UNPREDICTABLE>") : to;
}

const char *arm_text_after_target(struct arm_decoded *decoded) {
  const struct arm_form *form = decoded->form;
  struct printer printer = {.decoded = decoded, .convention = conventions};
  char *to = decoded->after_target;
  /* Printing the arguments tells what comments they want. A 16-bit instruction wants none. */
  if (!arm_field_is_label(decoded->target->field) && !(form->flags & ARM_IS_NARROW)) {
    char shown[2 * ARM_AFTER_TARGET_ROOM];
    format_arguments(shown, &printer, 0, form->operand_count);
    if (!(decoded->target->style & ARM_COMMENTS_SIZE))
      printer.commented = NULL;
  }
  to = format_arguments(to, &printer, form->target, form->operand_count);
  to = format_closing_comments(form->comment ? format_text(to, ")") : to, &printer);
  *to = '\0';
  return to == decoded->after_target ? NULL : decoded->after_target;
}

static char *format_undefined(char *to, const struct arm_decoded *decoded) {
  if (decoded->form && pooled_name(arm_name_pool, decoded->form->name).length)
    to = format_text(format_mnemonic(to, decoded), "\t");
  return format_hex_zeros(format_text(to, "\t\t@ <UNDEFINED> instruction: 0x"), decoded->word,
                          decoded->is_thumb && decoded->word <= UINT16_MAX ? 4 : 8);
}

char *arm_print(const struct arm_decoded *decoded, struct arm_dialect dialect, char *to) {
  const struct arm_form *form = decoded->form;
  if (UNLIKELY(!form || form->flags & ARM_IS_UNDEFINED))
    return format_undefined(to, decoded);
  struct printer printer = {.decoded = decoded, .convention = &conventions[dialect.register_names]};
  const struct arm_operand *target = decoded->target;
  to = format_mnemonic(to, decoded);
  to = format_arguments(to, &printer, 0, target ? form->target : form->operand_count);
  if (form->comment)
    to = format_remark(to, &printer);
  else if (target && !arm_field_is_label(target->field))
    to = format_text(to, "\t@ ");
  return target ? to : format_closing_comments(to, &printer);
}
