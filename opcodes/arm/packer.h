/* Packs the arguments of an instruction into the fields of one form. encoder.c chooses the form,
   and refusal.c explains why none would do. */
#ifndef BINLITE_OPCODES_ARM_PACKER_H
#define BINLITE_OPCODES_ARM_PACKER_H

#include "opcodes/arm/encoder.h"
#include "opcodes/arm/form.h"

/* Why a form does not fit. A later problem means that it came closer. */
enum arm_problem {
  ARM_NO_PROBLEM,
  ARM_WRONG_SET,
  ARM_WRONG_COUNT,
  ARM_WRONG_KIND,
  ARM_WRONG_TYPES,
  ARM_WRONG_WIDTH,
  ARM_WRONG_REGISTER,
  ARM_WRONG_VALUE,
  ARM_WRONG_PC,
  ARM_WRONG_SP,
  ARM_WRONG_PLACE, /* The 16-bit form sets the flags, or does not, the other way. */
  ARM_WRONG_CONDITION,
  ARM_WRONG_PREDICATE,
  ARM_BREAKS_RULE,
  ARM_LACKS_D32,
  ARM_LACKS_FEATURE,
};

struct arm_attempt {
  const struct arm_form *form;
  const struct arm_instruction *instruction;
  const struct feature_set *features; /* Null if any form and any register will do. */
  const uint8_t *types;               /* As they were written. */

  uint32_t word;
  uint32_t filled; /* The bits that arguments have set. Two that share a field must agree. */
  uint8_t omitted;
  bool has_unknown;

  /* After a failure. */
  enum arm_problem problem;
  unsigned position;
  const struct arm_operand *operand;
  const char *broken_rule;
};

/* Pairs arguments with operands by their classes and brackets, and sets `omitted`. */
enum arm_problem arm_match_kinds(struct arm_attempt *attempt);

/* Then sets `word`, but for any condition. */
enum arm_problem arm_pack(struct arm_attempt *attempt);

bool arm_pack_name(const struct arm_operand *operand, struct string name, uint32_t *bits);

/* Looks for unpredictable uses of registers. Returns null or a description, and says whether it
   is grave enough to refuse the instruction. */
const char *arm_check_rules(const struct arm_attempt *attempt, bool *is_error);

void arm_describe_refusal(const struct arm_attempt *closest, const struct arm_context *context,
                          char message[ARM_MESSAGE_ROOM]);

/* Where the processor lacks a wide form, what the user can mend is why no narrow one fits. This
   adds that to MESSAGE, if one came close. */
void arm_add_narrow_refusal(const struct arm_attempt *closest, const struct arm_context *context,
                            char message[ARM_MESSAGE_ROOM]);

#endif
