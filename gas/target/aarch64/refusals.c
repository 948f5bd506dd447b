/* Saying why an instruction has no encoding. */
#include "gas/target/aarch64/aarch64.h"
#include "opcodes/aarch64/disassembly.h"
#include "support/bits.h"

#include <stdlib.h>

static const char *explain_feature(struct assembler *as, const struct aarch64_processor *processor,
                                   unsigned name, unsigned requirement) {
  char room[MISSING_FEATURES_ROOM];
  struct string text = pooled_name(aarch64_name_pool, name);
  return arena_printf(&as->arena, "selected processor does not support this `%.*s': it needs %s",
                      STRING_ARGUMENTS(text),
                      describe_missing_features(room, aarch64_features, &processor->features,
                                                &aarch64_requirements[requirement]));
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
  if (operand->type & AARCH64_STRIDED)
    return "the list must start in the first stride of z0 to z15, or of z16 to z31";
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
  if ((argument->number - least) % operand->scale == 0)
    return operand->field.width[1] && !(operand->flags & AARCH64_IS_REPEATED)
               ? "this register is not allowed"
               : "the register must be the same as an earlier operand";
  if (aarch64_class_of(operand->type) <= AARCH64_X)
    return "a pair must be an even register and the next one";
  return arena_printf(&as->arena, "the register number must be a multiple of %d", operand->scale);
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
  if (operand->type & AARCH64_CLOSES_SUBSCRIPT && !aarch64_has_group_of(operand, argument))
    return operand->size
               ? arena_printf(&as->arena, "expected the vector group vgx%d", operand->size)
               : "no vector group is allowed";
  switch (operand->codec) {
  case AARCH64_CODEC_PLAIN_REGISTER:
  case AARCH64_CODEC_REGISTER:
    return explain_register(as, operand, argument);
  case AARCH64_CODEC_LINEAR:
    return explain_linear(as, operand);
  case AARCH64_CODEC_KEYWORD:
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

/* The keyword that ARGUMENT names, if the processor's lack of it may be why OPERAND is refused. */
static const struct aarch64_keyword *missing_keyword(const struct aarch64_processor *processor,
                                                     const struct aarch64_operand *operand,
                                                     const struct aarch64_argument *argument) {
  if (aarch64_class_of(operand->type) != AARCH64_KEYWORD)
    return NULL;
  const struct aarch64_keyword *keyword = aarch64_keyword_for(operand, argument);
  return keyword && !feature_set_meets(&processor->features,
                                       &aarch64_requirements[keyword->requirement])
             ? keyword
             : NULL;
}

/* Counts from one. A subscript is part of the operand before it. */
static unsigned operand_number(const struct aarch64_instruction *instruction, unsigned position) {
  const uint32_t subscript = AARCH64_OPENS_SUBSCRIPT | AARCH64_CLOSES_SUBSCRIPT;
  unsigned number = 0;
  for (unsigned i = 0; i <= position; i++)
    number += !(instruction->arguments[i].type & subscript);
  return number;
}

const char *aarch64_explain(struct assembler *as, const struct aarch64_processor *processor,
                            const struct aarch64_instruction *instruction,
                            struct aarch64_refusal refusal) {
  unsigned position = refusal.position;
  if (refusal.has_other_types)
    return explain_types(as, refusal.form,
                         position < instruction->argument_count
                             ? arena_printf(&as->arena, "operand mismatch at operand %u",
                                            operand_number(instruction, position))
                             : "missing operand");
  if (position == refusal.form->operand_count)
    return explain_feature(as, processor, refusal.form->name, refusal.form->requirement);
  const struct aarch64_operand *operand = aarch64_operand_of(refusal.form, position);
  const struct aarch64_argument *argument = &instruction->arguments[position];
  const struct aarch64_keyword *keyword = missing_keyword(processor, operand, argument);
  if (keyword)
    return explain_feature(as, processor, keyword->name, keyword->requirement);
  return arena_printf(&as->arena, "%s at operand %u", explain_argument(as, operand, argument),
                      operand_number(instruction, position));
}
