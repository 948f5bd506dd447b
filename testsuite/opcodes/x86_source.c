/* Prints assembly source with seeded operands for every form in the x86 table.
   usage: x86_source ARCHITECTURE SYNTAX SEED */
#include "opcodes/disassembler.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

struct sample {
  const struct disassembler *disassembler;
  const struct x86_form *form;
  unsigned mode;
  bool uses_memory;       /* Where there is a choice. */
  uint32_t taken_numbers; /* Of registers, for the forms that need distinct ones. */
  struct decoded_instruction decoded;
};

static uint64_t seed;

static unsigned below(unsigned limit) { return (unsigned)(next_random(&seed) % limit); }

static bool is_evex(const struct x86_form *form) {
  return form->scheme == X86_EVEX || form->scheme == X86_APX;
}

static unsigned register_count(const struct sample *sample, unsigned class) {
  if (class == X86_SEGMENT)
    return 6;
  if (class == X86_BOUND)
    return 4;
  if (class == X86_GPR8 && sample->mode != 64)
    return 4;
  if (sample->mode != 64 || (class > X86_DEBUG && !x86_is_vector_class(class)))
    return 8;
  const struct x86_form *form = sample->form;
  if (!x86_is_general_class(class))
    return x86_is_vector_class(class) && form->scheme == X86_EVEX ? 32 : 16;
  return form->prefix_rules & X86_TAKES_REX2 || is_evex(form) ? 32 : 16;
}

static struct x86_register any_register(struct sample *sample, unsigned class) {
  unsigned number;
  do
    number = below(register_count(sample, class));
  while (sample->form->layout & (X86_DISTINCT | X86_REGISTER_PAIR) &&
         sample->taken_numbers >> number & 1);
  sample->taken_numbers |= 1U << number;
  return (struct x86_register){class, number};
}

static uint8_t address_class(const struct sample *sample) {
  if (sample->form->layout & X86_ADDRESS_SIZED)
    return X86_GPR16 + sample->form->size / 4;
  if (sample->mode == 16 && sample->form->layout & (X86_NEEDS_SIB | X86_MPX))
    return X86_GPR32;
  return X86_GPR16 + sample->mode / 32;
}

static void make_address(struct sample *sample, const struct x86_operand_type *type,
                         struct x86_operand *operand) {
  static const int displacements[] = {0, 1, 64, -128, 127, 128, 0x400, -0x2000, 0x1234};
  uint8_t class = address_class(sample);
  operand->value = displacements[below(COUNT_OF(displacements))];
  operand->has_displacement = operand->value != 0;
  if (sample->form->quirks & X86_RIP_ONLY) {
    operand->base.class = X86_RIP;
    return;
  }
  operand->base =
      (struct x86_register){class, class == X86_GPR16 ? BX : below(register_count(sample, class))};
  if (type->place == X86_IN_VSIB)
    operand->index = any_register(sample, type->class);
  else if (below(2))
    operand->index = (struct x86_register){class, below(2) ? SI : DI};
  if (operand->index.class && class != X86_GPR16)
    operand->scale_shift = sample->form->layout & X86_MPX ? 0 : below(4);
}

static void make_memory(struct sample *sample, const struct x86_operand_type *type,
                        struct x86_operand *operand) {
  operand->kind = X86_MEMORY;
  operand->size = type->size;
  if (type->place == X86_IN_STRING || type->place == X86_IN_IMPLIED_ADDRESS)
    operand->base = (struct x86_register){address_class(sample), type->value};
  else if (type->place == X86_IN_OFFSET)
    operand->value = 0x1234;
  else
    make_address(sample, type, operand);
}

static int64_t any_immediate(const struct sample *sample, const struct x86_operand_type *type) {
  unsigned bits = type->place == X86_IN_IMMEDIATE ? 8U * type->size - 1 : 2;
  if (sample->form->layout & X86_FAR) /* GNU takes no long offset in 16-bit code. */
    bits = 15;
  return (int64_t)(next_random(&seed) & low_bits(bits));
}

static void make_operand(struct sample *sample, const struct x86_operand_type *type,
                         struct x86_operand *operand) {
  bool is_fixed = type->place == X86_IN_FIXED_REGISTER || type->place == X86_IN_PORT;
  if (type->place == X86_IN_RELATIVE) {
    operand->kind = X86_TARGET;
  } else if (type->accepts == X86_ACCEPTS_IMMEDIATE) {
    operand->kind = X86_IMMEDIATE;
    operand->value = any_immediate(sample, type);
  } else if (!is_fixed && (type->accepts == X86_ACCEPTS_MEMORY ||
                           (type->accepts & X86_ACCEPTS_MEMORY && sample->uses_memory))) {
    make_memory(sample, type, operand);
  } else {
    operand->kind = X86_REGISTER;
    operand->reg = is_fixed ? (struct x86_register){type->class, type->value}
                            : any_register(sample, type->class);
  }
}

static struct x86_operand *find_memory(struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == X86_MEMORY)
      return &instruction->operands[i];
  return NULL;
}

static void decorate(const struct x86_form *form, struct x86_instruction *instruction) {
  struct x86_operand *memory = find_memory(instruction);
  if (form->layout & X86_HAS_VSIB || (form->vector & X86_TAKES_MASK && below(2)))
    instruction->mask = 1 + below(7);
  instruction->zeroing = instruction->mask && !(form->layout & X86_HAS_VSIB) &&
                         x86_is_vector_class(instruction->operands[0].reg.class) && below(2);
  if (memory && form->broadcast_size && below(2)) {
    instruction->broadcast = memory->size / form->broadcast_size;
    memory->size = form->broadcast_size;
    instruction->shows_suffix = false;
  }
  if (!memory && form->vector & (X86_ROUNDS | X86_SUPPRESSES) && below(2))
    instruction->rounding =
        form->vector & X86_ROUNDS ? X86_ROUND_NEAREST + below(4) : X86_SUPPRESS_EXCEPTIONS;
}

/* Pseudo-prefixes reach the forms that are not the assembler's first choice. */
static void add_prefixes(const struct x86_form *form, struct x86_instruction *instruction) {
  uint8_t *next = instruction->prefixes;
  /* GNU as takes no braces straight after the mnemonic once it has seen a pseudo-prefix. */
  if (is_evex(form) && !instruction->rounding && !instruction->default_flags)
    *next++ = X86_PREFIX_EVEX;
  if (form->vector & X86_TAKES_NF && below(2))
    *next++ = X86_PREFIX_NO_FLAGS;
  if (form->scheme == X86_VEX && (form->text & X86_MARKS_VEX || below(4) == 0))
    *next++ = below(2) ? X86_PREFIX_VEX : X86_PREFIX_VEX3;
  if (form->text & X86_SWAPPED && !find_memory(instruction) && !instruction->default_flags)
    *next++ = x86_operand_types[form->operands[0]].place == X86_IN_REG ? X86_PREFIX_LOAD
                                                                       : X86_PREFIX_STORE;
  if (form->prefix_rules & X86_LOCKABLE && instruction->operands[0].kind == X86_MEMORY && below(2))
    *next++ = X86_PREFIX_LOCK;
  instruction->prefix_count = (uint8_t)(next - instruction->prefixes);
}

static void print_sample(struct sample sample) {
  const struct x86_form *form = sample.form;
  struct x86_instruction *instruction = &sample.decoded.x86;
  sample.taken_numbers = form->layout & X86_REGISTER_PAIR ? 1U << SP : 0;
  instruction->form = (uint16_t)(form - x86_forms);
  instruction->operand_count = form->operand_count;
  instruction->shows_suffix = form->suffixes[sample.disassembler->x86.syntax];
  for (unsigned i = 0; i < form->operand_count; i++)
    make_operand(&sample, &x86_operand_types[form->operands[i]], &instruction->operands[i]);
  if (form->scheme == X86_EVEX)
    decorate(form, instruction);
  if (form->vector & X86_CONDITIONAL && !(form->layout & X86_EVEX_ON_REQUEST))
    instruction->default_flags = X86_HAS_DEFAULT_FLAGS | below(16);
  add_prefixes(form, instruction);

  char text[INSTRUCTION_TEXT_ROOM];
  char *end = disassembler_print(sample.disassembler, &sample.decoded, text);
  printf("%.*s%s\n", (int)(end - text), text,
         instruction->operands[0].kind == X86_TARGET ? "." : "");
}

static bool can_be_assembled(const struct x86_form *form, const struct x86_dialect *dialect) {
  enum { SHIFT_BY_ONE = 0xd1, UD1 = 0xb9, UD0 = 0xff };
  if (form->map == 1 && (form->opcode == UD1 || form->opcode == UD0) && !form->operand_count)
    return false; /* Its ModRM byte is left to whatever comes next. */
  unsigned processor = dialect->mode == 64 ? X86_AMD64 : X86_NOT_64;
  bool is_refused_by_gnu =
      form->scheme == X86_APX && (form->opcode | 1) == SHIFT_BY_ONE &&
      x86_operand_types[form->operands[form->operand_count - 1]].place != X86_IN_CONSTANT;
  return form->processors >> processor & 1 && !is_refused_by_gnu &&
         !(form->text & X86_DECODE_ONLY) &&
         !(form->layout & (dialect->syntax == X86_ATT ? X86_INTEL_NAME : X86_ATT_NAME));
}

int main(int argc, char **argv) {
  struct disassembler disassembler;
  if (argc != 4 || !disassembler_open(&disassembler, argv[1]) ||
      !disassembler_set_option(&disassembler, string_of(argv[2])))
    return EXIT_FAILURE;
  seed = strtoull(argv[3], NULL, 0);
  const struct x86_dialect *dialect = &disassembler.x86;
  printf(".code%u\n%s\n", dialect->mode,
         dialect->syntax == X86_ATT ? ".att_syntax" : ".intel_syntax noprefix");
  for (unsigned index = X86_FIRST_REAL_FORM; index < x86_form_count; index++) {
    struct sample sample = {&disassembler, &x86_forms[index], .mode = dialect->mode};
    if (!can_be_assembled(sample.form, dialect))
      continue;
    print_sample(sample);
    sample.uses_memory = true;
    print_sample(sample);
  }
  return EXIT_SUCCESS;
}
