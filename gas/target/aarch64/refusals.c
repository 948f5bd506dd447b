/* Saying why an instruction has no encoding, or no defined effect. */
#include "gas/target/aarch64/aarch64.h"
#include "opcodes/aarch64/disassembly.h"
#include "opcodes/aarch64/features.h"
#include "support/bits.h"

#include <stdlib.h>

static const char *explain_feature(struct assembler *as, const struct aarch64_form *form) {
  struct string name = pooled_name(aarch64_name_pool, form->name);
  return arena_printf(&as->arena, "selected processor does not support this `%.*s': it needs %s%s",
                      STRING_ARGUMENTS(name), aarch64_is_version(form->feature) ? "" : "+",
                      aarch64_feature_name(form->feature));
}

/* Shows FORM with the lowest numbers that it can have. */
static const char *explain_types(struct assembler *as, const struct aarch64_form *form,
                                 const char *problem) {
  struct aarch64_instruction example;
  char text[INSTRUCTION_TEXT_ROOM];
  if (!aarch64_decode_as(form, form->bits, &example))
    return problem;
  *aarch64_print(&example, text) = '\0';
  bool has_label = form->operand_count &&
                   aarch64_operand_of(form, form->operand_count - 1U)->style == AARCH64_STYLE_LABEL;
  text[strcspn(text, "\t")] = form->operand_count ? ' ' : '\0';
  size_t length = strcspn(text, "\t");
  while (text[length - 1] == ' ' && !has_label)
    length--;
  return arena_printf(&as->arena, "%s; the nearest form is like `%.*s%s'", problem, (int)length,
                      text, has_label ? "label" : "");
}

static const char *explain_register(struct assembler *as, const struct aarch64_operand *operand,
                                    const struct aarch64_argument *argument) {
  int64_t least;
  int64_t most;
  aarch64_operand_range(operand, &least, &most);
  if (argument->number == AARCH64_STACK_POINTER)
    return "the stack pointer is not allowed";
  if (argument->number == AARCH64_ZERO_REGISTER && aarch64_class_of(operand->type) <= AARCH64_X)
    return "the zero register is not allowed";
  if (argument->number < least || argument->number > most)
    return arena_printf(&as->arena, "register number out of range %lld to %lld", (long long)least,
                        (long long)most);
  uint64_t last_index = operand->index_bias + low_bits(aarch64_width(&operand->index));
  if (operand->type & AARCH64_NUMBERED &&
      (argument->value < operand->index_bias || (uint64_t)argument->value > last_index))
    return arena_printf(&as->arena, "register element index out of range %u to %llu",
                        operand->index_bias, (unsigned long long)last_index);
  if (operand->flags & AARCH64_IS_DISTINCT)
    return "the register must differ from the others";
  return operand->scale > 1 ? "a pair must be an even register and the next one"
                            : "the register must be the same as an earlier operand";
}

static const char *explain_linear(struct assembler *as, const struct aarch64_operand *operand) {
  int64_t least;
  int64_t most;
  aarch64_operand_range(operand, &least, &most);
  const char *what =
      aarch64_class_of(operand->type) == AARCH64_MODIFIER ? "shift amount" : "immediate value";
  if (least == most)
    return arena_printf(&as->arena, "%s must be %lld", what, (long long)least);
  const char *steps = abs(operand->scale) > 1
                          ? arena_printf(&as->arena, ", in steps of %d,", abs(operand->scale))
                          : "";
  return arena_printf(&as->arena, "%s out of range %lld to %lld%s", what, (long long)least,
                      (long long)most, steps);
}

static const char *explain_argument(struct assembler *as, const struct aarch64_operand *operand,
                                    const struct aarch64_argument *argument) {
  if (argument->is_relocated)
    return "no relocation or label is allowed";
  if (argument->is_fraction)
    return "invalid floating-point constant";
  switch (operand->codec) {
  case AARCH64_CODEC_REGISTER:
    return explain_register(as, operand, argument);
  case AARCH64_CODEC_LINEAR:
    return explain_linear(as, operand);
  case AARCH64_CODEC_WORD:
  case AARCH64_CODEC_SYSTEM_REGISTER:
    return "this name is not allowed";
  case AARCH64_CODEC_WIDE:
    return "immediate cannot be moved by a single instruction";
  case AARCH64_CODEC_BITMASK:
    return "immediate out of range (it is no repeated run of ones)";
  default:
    return "immediate value out of range";
  }
}

const char *aarch64_explain(struct assembler *as, const struct aarch64_instruction *instruction,
                            struct aarch64_refusal refusal) {
  unsigned position = refusal.position;
  if (refusal.has_other_types)
    return explain_types(
        as, refusal.form,
        position < instruction->argument_count
            ? arena_printf(&as->arena, "operand mismatch at operand %u", position + 1)
            : "missing operand");
  if (position == refusal.form->operand_count)
    return explain_feature(as, refusal.form);
  return arena_printf(&as->arena, "%s at operand %u",
                      explain_argument(as, aarch64_operand_of(refusal.form, position),
                                       &instruction->arguments[position]),
                      position + 1);
}

const char *aarch64_hazard(const struct aarch64_instruction *instruction) {
  enum { REGISTER_MASK = 31, IS_LOAD = 1 << 22, IS_VECTOR = 1 << 26, MOVES_PAIR_BASE = 1 << 23 };
  uint32_t word = instruction->word;
  if (LIKELY((word & 0x0a000000) != 0x08000000))
    return NULL;
  unsigned first = word & REGISTER_MASK;
  unsigned base = word >> 5 & REGISTER_MASK;
  unsigned second = word >> 10 & REGISTER_MASK;
  unsigned status = word >> 16 & REGISTER_MASK;
  bool is_tag_store = (word & 0xfe400000) == 0x68000000;
  bool is_pair = (word & 0x3a000000) == 0x28000000 && !is_tag_store;
  bool moves_base = is_pair ? word & MOVES_PAIR_BASE : (word & 0x3b200400) == 0x38000400;
  bool is_exclusive_store = (word & 0x3fe00000) == 0x08000000 || (word & 0xbfe00000) == 0x88200000;
  if (is_pair && (word & IS_LOAD) && first == second)
    return "unpredictable load of register pair";
  if (moves_base && !(word & IS_VECTOR) && base != AARCH64_ZERO_REGISTER &&
      (base == first || (is_pair && base == second)))
    return "unpredictable transfer with writeback";
  if (is_exclusive_store && (status == first || (status == base && base != AARCH64_ZERO_REGISTER)))
    return "unpredictable: the status register is also a source";
  return NULL;
}
