#include "opcodes/arm/packer.h"

#include "opcodes/arm/immediates.h"
#include "opcodes/byte_mask.h"
#include "support/bits.h"

#include <ctype.h>
#include <strings.h>

enum {
  CLOSING_MARKS = ARM_CLOSES | ARM_WRITES_BACK,
  LOOSE_MARKS = ARM_NEGATED | ARM_UNKNOWN,
  VECTOR_REGISTERS = 32,
  LONGEST_DOUBLE_RANGE = 16,
};

static bool has_class_for(const struct arm_operand *operand, const struct arm_argument *argument) {
  if (argument->class == operand->class)
    return argument->class != ARM_CORE || !(argument->marks & ARM_NEGATED) ||
           operand->codec == ARM_CODEC_INDEX;
  switch ((enum arm_class)operand->class) {
  case ARM_CORE:
    return operand->codec == ARM_CODEC_OR_NAME && argument->class == ARM_NAME;
  case ARM_DOUBLE:
    return argument->class == ARM_QUAD && argument->marks & ARM_LIST;
  case ARM_OPTION: /* The last operand of cdp, mcr and mrc needs no braces. */
    return argument->class == ARM_IMMEDIATE && operand->flags & ARM_OPTIONAL;
  case ARM_NAME: /* A coprocessor may go by its number. */
    return argument->class == ARM_IMMEDIATE && operand->style & ARM_IS_BARE;
  case ARM_FLOAT:
    return argument->class == ARM_IMMEDIATE && !(argument->marks & ARM_UNKNOWN);
  case ARM_IMMEDIATE: /* "#0.0" is a zero. */
    return argument->class == ARM_FLOAT && !argument->value && !operand->bits.place;
  default:
    return false;
  }
}

static bool is_of_kind(const struct arm_operand *operand, unsigned marks,
                       const struct arm_argument *argument) {
  return (argument->marks & ~LOOSE_MARKS) == marks && has_class_for(operand, argument);
}

enum arm_problem arm_match_kinds(struct arm_attempt *attempt) {
  const struct arm_form *form = attempt->form;
  unsigned count = attempt->instruction->argument_count, required = form->required_count;
  attempt->position = attempt->omitted = 0;
  if (count < required || count > form->operand_count)
    return ARM_WRONG_COUNT;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct arm_operand *operand = attempt->operand = arm_operand_of(form, i);
    unsigned left = count - attempt->position, marks = operand->marks;
    bool is_optional = operand->flags & ARM_OPTIONAL;
    /* The last argument takes over the bracket of what is left out after it. */
    if (left == 1)
      marks |= arm_operand_of(form, form->operand_count - 1)->marks & CLOSING_MARKS;
    if ((!is_optional || left > required) &&
        is_of_kind(operand, marks, &attempt->instruction->arguments[attempt->position]))
      attempt->position++;
    else if (is_optional)
      attempt->omitted |= 1U << i;
    else
      return ARM_WRONG_KIND;
    required -= !is_optional;
  }
  return attempt->position == count ? ARM_NO_PROBLEM : ARM_WRONG_KIND;
}

static bool put(struct arm_attempt *attempt, const struct arm_bits *bits, uint64_t number) {
  if ((number & ~(uint64_t)bits->variable) != bits->constant)
    return false;
  uint32_t word = arm_scatter(bits, (uint32_t)number);
  if ((word ^ attempt->word) & bits->place & attempt->filled)
    return false;
  attempt->word |= word;
  attempt->filled |= bits->place;
  return true;
}

static bool put_both(struct arm_attempt *attempt, uint64_t bits, uint64_t extra) {
  return put(attempt, &attempt->operand->bits, bits) &&
         put(attempt, &attempt->operand->extra, extra);
}

static bool has_letters_of(struct string text, struct string name) {
  const char *underscore = memchr(name.data, '_', name.length);
  size_t fixed = underscore ? (size_t)(underscore - name.data) + 1 : 0;
  uint64_t difference = 0;
  for (size_t i = fixed; i < name.length; i++)
    difference ^= UINT64_C(1) << digit_value(text.data[i]) % 64 ^
                  UINT64_C(1) << digit_value(name.data[i]) % 64;
  return !difference && !strncasecmp(text.data, name.data, fixed);
}

bool arm_pack_name(const struct arm_operand *operand, struct string name, uint32_t *bits) {
  for (unsigned i = operand->first_name; i < operand->first_name + operand->name_count; i++) {
    struct string word = pooled_name(arm_name_pool, arm_words[i].name);
    *bits = arm_words[i].value;
    if (word.length == name.length &&
        (operand->flags & ARM_ANY_ORDER ? has_letters_of(name, word)
                                        : !strncasecmp(name.data, word.data, word.length)))
      return true;
  }
  return false;
}

static bool put_register(struct arm_attempt *attempt, unsigned number,
                         const struct arm_argument *before) {
  const struct arm_operand *operand = attempt->operand;
  if (!operand->bits.width)
    return number == before->number + 1U && number < VECTOR_REGISTERS;
  return put_both(attempt, number, operand->extra.width ? number : 0);
}

static bool put_aligned_base(struct arm_attempt *attempt, const struct arm_argument *argument) {
  for (unsigned i = 0; i < ARM_ALIGNMENT_CHOICES; i++)
    if (attempt->operand->alignments[i] == argument->value && argument->value != ARM_BAD_ALIGNMENT)
      return put_both(attempt, argument->number, i);
  return false;
}

static bool put_list(struct arm_attempt *attempt, struct arm_argument list) {
  const struct arm_operand *operand = attempt->operand;
  if (list.class != operand->class) {
    list.number *= 2;
    list.count *= 2;
  }
  if (list.count <= 1)
    list.stride = operand->stride;
  if (list.marks & ARM_LIST && (list.stride != operand->stride ||
                                list.number + (list.count - 1) * list.stride >= VECTOR_REGISTERS))
    return false;
  if (operand->codec == ARM_CODEC_RANGE)
    return (list.count || list.marks & ARM_WITH_STATUS) &&
           (operand->class == ARM_SINGLE || list.count <= LONGEST_DOUBLE_RANGE) &&
           put_both(attempt, list.number, list.count);
  return (!(list.marks & ARM_LIST) || list.count == operand->count) &&
         put_both(attempt, list.number, list.marks & ARM_LANE ? (uint64_t)list.value : 0);
}

static bool put_number(struct arm_attempt *attempt, int64_t value, bool is_negated) {
  const struct arm_operand *operand = attempt->operand;
  unsigned width = operand->bits.width;
  bool is_positive = value > 0 || (value == 0 && !is_negated);
  if (operand->extra.width && !is_positive)
    value = -value;
  if (value < 0 && operand->bias > 0)
    return false;
  value = operand->flags & ARM_COUNTS_DOWN ? operand->bias - value : value - operand->bias;
  if (!value && operand->flags & (ARM_WRAPS | ARM_NOT_ZERO))
    return false;
  if (operand->flags & ARM_WRAPS && value == INT64_C(1) << width)
    value = 0;
  if (operand->flags & ARM_IS_SIGNED) {
    if (!fits_signed(value, width))
      return false;
    bool flips = operand->flags & ARM_FLIPS_J && value >= 0;
    value = (value & (int64_t)low_bits(width)) ^ (flips ? INT64_C(3) << (width - 3) : 0);
  }
  return put_both(attempt, (uint64_t)value, operand->extra.width && is_positive);
}

static bool put_shift(struct arm_attempt *attempt, const struct arm_argument *shift) {
  if (shift->marks & ARM_BY_REGISTER)
    return shift->number < ARM_RRX && put_both(attempt, shift->number, (uint64_t)shift->value);
  if (shift->number == ARM_RRX)
    return put_both(attempt, ARM_ROR, 0);
  if (shift->marks & ARM_UNKNOWN)
    return put_both(attempt, shift->number, 0);
  if (shift->value == 32 && (shift->number == ARM_LSR || shift->number == ARM_ASR))
    return put_both(attempt, shift->number, 0);
  return put_both(attempt, shift->value ? shift->number : ARM_LSL, (uint64_t)shift->value);
}

/* A vector's constant may be written for larger elements than the form has, if it repeats. */
static bool reduce_to_element(const struct arm_attempt *attempt, int64_t *value) {
  unsigned size = attempt->types[0] ? 8U << (attempt->types[0] & ARM_TYPE_SIZE_MASK) : 64;
  if (!fits_signed(*value, size) && !fits_unsigned((uint64_t)*value, size))
    return false;
  uint64_t element = (uint64_t)*value;
  if (attempt->operand->flags & ARM_INVERTS)
    element = ~element;
  for (; size > attempt->operand->count; size /= 2)
    if ((element ^ element >> size / 2) & low_bits(size / 2))
      return false;
  *value = (int64_t)(element & low_bits(size));
  return true;
}

/* Numbers have 32 bits, and it makes no difference whether they are written with a sign. */
static bool adapt_value(const struct arm_attempt *attempt, int64_t *value) {
  uint32_t flags = attempt->operand->flags;
  if (flags & ARM_SPLATS)
    return reduce_to_element(attempt, value);
  if (*value < -(int64_t)UINT32_MAX || *value > UINT32_MAX)
    return false;
  *value = sign_extend(flags & ARM_NEGATES ? -*value : flags & ARM_INVERTS ? ~*value : *value, 32);
  return true;
}

/* An integer in place of a floating-point constant is the bits of a float. */
static bool put_float(struct arm_attempt *attempt, const struct arm_argument *argument) {
  uint64_t value = (uint64_t)argument->value;
  if (argument->class == ARM_IMMEDIATE) {
    float single;
    uint32_t single_bits = (uint32_t)value;
    memcpy(&single, &single_bits, sizeof single);
    double number = value > UINT8_MAX && value <= UINT32_MAX ? single : (double)argument->value;
    memcpy(&value, &number, sizeof value);
  }
  uint32_t bits;
  return arm_pack_float(value, &bits) && put_both(attempt, bits, 0);
}

static bool put_immediate(struct arm_attempt *attempt, const struct arm_argument *argument) {
  int64_t value = argument->value;
  uint32_t bits;
  if (argument->marks & ARM_UNKNOWN)
    return attempt->operand->bits.place;
  if (!adapt_value(attempt, &value))
    return false;
  switch (attempt->operand->codec) {
  case ARM_CODEC_A32_CONSTANT:
    return arm_pack_a32_constant((uint32_t)value, &bits) && put_both(attempt, bits, 0);
  case ARM_CODEC_T32_CONSTANT:
    return arm_pack_t32_constant((uint32_t)value, &bits) && put_both(attempt, bits, 0);
  case ARM_CODEC_BYTE_MASK:
    return pack_byte_mask((uint64_t)value, &bits) && put_both(attempt, bits, 0);
  case ARM_CODEC_BIT_COUNT:
    return value > 0 && put_both(attempt, (uint64_t)(argument[-1].value + value - 1), 0);
  case ARM_CODEC_ELSE_LABEL:
    value -= attempt->instruction->arguments[0].value;
    return (value == 2 || value == 4) && put_both(attempt, value == 4, 0);
  default:
    if (attempt->operand->flags & ARM_IS_WIDTH && argument[-1].value + value > 32)
      return false;
    return put_number(attempt, value, argument->marks & ARM_NEGATED);
  }
}

static bool put_argument(struct arm_attempt *attempt, const struct arm_argument *argument,
                         const struct arm_argument *before) {
  const struct arm_operand *operand = attempt->operand;
  uint32_t bits;
  if (argument->class == ARM_NAME)
    return arm_pack_name(operand, argument->name, &bits) && put_both(attempt, bits, 0);
  switch (operand->codec) {
  case ARM_CODEC_REGISTER:
  case ARM_CODEC_OR_NAME:
    return !argument->value && put_register(attempt, argument->number, before);
  case ARM_CODEC_QUAD:
    return put_register(attempt, 2U * argument->number, before);
  case ARM_CODEC_INDEX:
    return put_both(attempt, argument->number, !(argument->marks & ARM_NEGATED));
  case ARM_CODEC_ALIGNED_BASE:
    return put_aligned_base(attempt, argument);
  case ARM_CODEC_VECTORS:
  case ARM_CODEC_RANGE:
    return put_list(attempt, *argument);
  case ARM_CODEC_CORE_LIST:
    return (argument->value || argument->marks & ARM_WITH_STATUS) &&
           arm_list_fits(operand, (uint32_t)argument->value, before->number) &&
           put_both(attempt, (uint64_t)argument->value, 0);
  case ARM_CODEC_LONE_LIST:
    return is_power_of_two((uint64_t)argument->value) &&
           put_both(attempt, lowest_set_bit((uint64_t)argument->value), 0);
  case ARM_CODEC_FLOAT:
    return put_float(attempt, argument);
  case ARM_CODEC_SHIFT:
    return put_shift(attempt, argument);
  default:
    return (operand->class != ARM_SHIFT || argument->number == operand->count) &&
           put_immediate(attempt, argument);
  }
}

static enum arm_problem check_register(const struct arm_attempt *attempt,
                                       const struct arm_argument *argument) {
  uint32_t flags = attempt->operand->flags;
  if (!attempt->features)
    return ARM_NO_PROBLEM;
  if (argument->class == ARM_DOUBLE || argument->class == ARM_QUAD) {
    unsigned last = argument->number + (argument->marks & ARM_LIST ? argument->count - 1 : 0);
    bool is_high = last >= (argument->class == ARM_QUAD ? 8U : 16U);
    return is_high && !feature_set_has(attempt->features, ARM_FEATURE_D32) ? ARM_LACKS_D32
                                                                           : ARM_NO_PROBLEM;
  }
  if (argument->class != ARM_CORE && !(argument->marks & ARM_BY_REGISTER))
    return ARM_NO_PROBLEM;
  int64_t number = argument->class == ARM_CORE ? argument->number : argument->value;
  if (number == ARM_PC && flags & ARM_NOT_PC)
    return ARM_WRONG_PC;
  bool refuses_sp = flags & ARM_NEVER_SP ||
                    (flags & ARM_NOT_SP && !feature_set_has(attempt->features, ARM_FEATURE_V8));
  if (number == ARM_SP && refuses_sp)
    return ARM_WRONG_SP;
  return ARM_NO_PROBLEM;
}

/* An omitted register repeats the one before it, or follows it. An omitted number is zero. */
static struct arm_argument implied_argument(const struct arm_operand *operand,
                                            const struct arm_argument *before) {
  struct arm_argument argument = {.class = operand->class};
  if (operand->class <= ARM_QUAD)
    argument.number = before->number + !!(operand->flags & ARM_FOLLOWS);
  if (operand->class == ARM_SHIFT)
    argument.number = operand->count;
  return argument;
}

enum arm_problem arm_pack(struct arm_attempt *attempt) {
  const struct arm_form *form = attempt->form;
  const struct arm_argument *next = attempt->instruction->arguments, *before = next;
  attempt->word = form->value;
  attempt->filled = 0;
  attempt->has_unknown = false;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct arm_operand *operand = attempt->operand = arm_operand_of(form, i);
    struct arm_argument implied;
    const struct arm_argument *argument = &implied;
    if (attempt->omitted >> i & 1)
      implied = implied_argument(operand, before);
    else
      argument = next++;
    attempt->position = (unsigned)(next - attempt->instruction->arguments) - (next > before);
    attempt->has_unknown |= argument->marks & ARM_UNKNOWN;
    if (!put_argument(attempt, argument, before))
      return operand->class <= ARM_CORE_LIST ? ARM_WRONG_REGISTER : ARM_WRONG_VALUE;
    enum arm_problem problem = check_register(attempt, argument);
    if (problem)
      return problem;
    before = argument == &implied ? before : argument;
  }
  return ARM_NO_PROBLEM;
}
