/* Says why an instruction has no encoding, by the form that came closest. */
#include "opcodes/arm/packer.h"
#include "support/byte_order.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const plain_messages[] = {
    [ARM_WRONG_COUNT] = "wrong number of operands",
    [ARM_WRONG_TYPES] = "bad or missing data type for these operands",
    [ARM_WRONG_WIDTH] = "cannot honor width suffix",
    [ARM_WRONG_PLACE] = "the 16-bit form sets the flags, and has an `s', only outside an IT block",
    [ARM_WRONG_CONDITION] = "instruction cannot be conditional",
    [ARM_WRONG_PREDICATE] = "instruction cannot be predicated",
    [ARM_LACKS_D32] = "the selected FPU has only the registers d0 to d15",
};

static const char *const class_names[] = {
    [ARM_CORE] = "a core register",
    [ARM_SINGLE] = "a single-precision register",
    [ARM_DOUBLE] = "a double-precision register",
    [ARM_QUAD] = "a quad register",
    [ARM_CORE_LIST] = "a list of registers",
    [ARM_IMMEDIATE] = "a number or a label",
    [ARM_FLOAT] = "a floating-point constant",
    [ARM_SHIFT] = "a shift",
    [ARM_OPTION] = "an option in braces",
    [ARM_NAME] = "a name",
};

static const char *name_of_number(const struct arm_operand *operand) {
  if (operand->field >= ARM_FIELD_JUMP)
    return "branch";
  if (operand->field >= ARM_FIELD_OFFSET)
    return "offset";
  return operand->class == ARM_SHIFT ? "shift" : "immediate";
}

static const char *name_of_register(const struct arm_operand *operand) {
  if (operand->codec == ARM_CODEC_ALIGNED_BASE)
    return "an alignment";
  if (operand->marks & ARM_LANE)
    return "a register or index";
  return operand->class == ARM_CORE_LIST || operand->marks & ARM_LIST ? "a list" : "a register";
}

static void describe_range(const struct arm_operand *operand, int64_t value, char *message) {
  int64_t step = INT64_C(1) << lowest_set_bit(operand->bits.variable);
  int64_t least = operand->bits.constant, most = operand->bits.variable | least;
  if (operand->flags & (ARM_WRAPS | ARM_NOT_ZERO))
    least = step;
  if (operand->flags & ARM_WRAPS)
    most += step;
  if (operand->flags & ARM_IS_SIGNED) {
    least = -(most + step) / 2;
    most += least;
  }
  if (operand->extra.width)
    least = -most;
  bool counts_down = operand->flags & ARM_COUNTS_DOWN;
  int length = snprintf(
      message, ARM_MESSAGE_ROOM, "%s out of range: %" PRId64 " is not from %" PRId64 " to %" PRId64,
      name_of_number(operand), value, operand->bias + (counts_down ? -most : least),
      operand->bias + (counts_down ? -least : most));
  if (step > 1)
    snprintf(message + length, ARM_MESSAGE_ROOM - length, " in steps of %" PRId64, step);
}

static void describe_value(const struct arm_attempt *closest, char *message) {
  const struct arm_operand *operand = closest->operand;
  const struct arm_argument *argument = &closest->instruction->arguments[closest->position];
  unsigned number = closest->position + 1;
  if (argument->class == ARM_NAME)
    snprintf(message, ARM_MESSAGE_ROOM, "`%.*s' cannot be operand %u",
             STRING_ARGUMENTS(argument->name), number);
  else if (operand->flags & ARM_IS_WIDTH || operand->codec == ARM_CODEC_BIT_COUNT)
    snprintf(message, ARM_MESSAGE_ROOM, "the bit field is empty, or extends past the register");
  else if (operand->class == ARM_FLOAT)
    snprintf(message, ARM_MESSAGE_ROOM, "the floating-point constant does not fit in eight bits");
  else if (operand->class == ARM_SHIFT &&
           (operand->codec == ARM_CODEC_SHIFT || argument->number != operand->count))
    snprintf(message, ARM_MESSAGE_ROOM, "this shift is not allowed here");
  else if (operand->codec == ARM_CODEC_NUMBER && operand->bits.variable &&
           !(operand->flags & (ARM_SPLATS | ARM_NEGATES | ARM_INVERTS)))
    describe_range(operand, argument->value, message);
  else
    snprintf(message, ARM_MESSAGE_ROOM, "invalid constant (%#" PRIx64 ") as operand %u",
             argument->value < 0 && argument->value >= INT32_MIN ? (uint32_t)argument->value
                                                                 : (uint64_t)argument->value,
             number);
}

static void describe_features(const struct arm_attempt *closest, const struct arm_context *context,
                              char *message) {
  char room[MISSING_FEATURES_ROOM];
  snprintf(message, ARM_MESSAGE_ROOM,
           "selected processor does not support this instruction in %s mode: it needs %.100s",
           context->is_thumb ? "Thumb" : "ARM",
           describe_missing_features(room, arm_features, context->features,
                                     &arm_requirements[closest->form->requirement]));
}

void arm_describe_refusal(const struct arm_attempt *closest, const struct arm_context *context,
                          char message[ARM_MESSAGE_ROOM]) {
  unsigned number = closest->position + 1;
  switch (closest->problem) {
  case ARM_WRONG_SET:
    snprintf(message, ARM_MESSAGE_ROOM, "there is no such instruction in %s mode",
             context->is_thumb ? "Thumb" : "ARM");
    break;
  case ARM_WRONG_KIND:
    snprintf(message, ARM_MESSAGE_ROOM, "operand %u has the wrong form: expected %s%s", number,
             class_names[closest->operand->class],
             closest->operand->marks & ARM_OPENS  ? " after `['"
             : closest->operand->marks & ARM_LIST ? " list"
                                                  : "");
    break;
  case ARM_WRONG_REGISTER:
    snprintf(message, ARM_MESSAGE_ROOM, "operand %u: no form takes such %s here", number,
             name_of_register(closest->operand));
    break;
  case ARM_WRONG_VALUE:
    describe_value(closest, message);
    break;
  case ARM_WRONG_PC:
  case ARM_WRONG_SP:
    snprintf(message, ARM_MESSAGE_ROOM, "%s not allowed here, as operand %u",
             closest->problem == ARM_WRONG_PC ? "r15" : "r13", number);
    break;
  case ARM_BREAKS_RULE:
    snprintf(message, ARM_MESSAGE_ROOM, "%s", closest->broken_rule);
    break;
  case ARM_LACKS_FEATURE:
    describe_features(closest, context, message);
    break;
  default:
    snprintf(message, ARM_MESSAGE_ROOM, "%s", plain_messages[closest->problem]);
  }
}

void arm_add_narrow_refusal(const struct arm_attempt *closest, const struct arm_context *context,
                            char message[ARM_MESSAGE_ROOM]) {
  if (closest->problem < ARM_WRONG_REGISTER || closest->problem == ARM_LACKS_FEATURE)
    return;
  char reason[ARM_MESSAGE_ROOM];
  arm_describe_refusal(closest, context, reason);
  size_t length = strlen(message);
  snprintf(message + length, ARM_MESSAGE_ROOM - length, " (narrow: %.100s)", reason);
}
