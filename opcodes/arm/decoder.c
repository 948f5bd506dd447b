#include "opcodes/arm/decoder.h"

#include "opcodes/arm/immediates.h"
#include "opcodes/byte_mask.h"
#include "opcodes/decision_tree.h"
#include "support/bits.h"

static ALWAYS_INLINE int64_t decode_number(const struct arm_operand *operand, uint32_t bits,
                                           uint32_t word, struct arm_argument *argument) {
  unsigned width = operand->bits.width;
  if (operand->flags & ARM_FLIPS_J && !(bits >> (width - 1)))
    bits ^= 3U << (width - 3);
  int64_t value = operand->flags & ARM_IS_SIGNED ? sign_extend(bits, width) : bits;
  if (operand->flags & ARM_WRAPS && !bits)
    value = INT64_C(1) << width;
  value = operand->bias + (operand->flags & ARM_COUNTS_DOWN ? -value : value);
  if (operand->extra.width && !arm_gather(&operand->extra, word)) {
    argument->marks |= ARM_NEGATED;
    return -value;
  }
  return value;
}

static void decode_shift(uint32_t kind, uint32_t amount, struct arm_argument *argument) {
  bool is_special = !amount && !(argument->marks & ARM_BY_REGISTER);
  argument->number = is_special && kind == ARM_ROR ? ARM_RRX : (uint8_t)kind;
  argument->value = is_special && (kind == ARM_LSR || kind == ARM_ASR) ? 32 : amount;
}

static bool decode_name(const struct arm_operand *operand, uint32_t bits,
                        struct arm_argument *argument) {
  for (unsigned i = operand->first_name; i < operand->first_name + operand->name_count; i++) {
    if (arm_words[i].value == bits) {
      argument->name = pooled_name(arm_name_pool, arm_words[i].name);
      return true;
    }
  }
  return false;
}

static bool has_same_twice(const struct arm_operand *operand, uint32_t bits, uint32_t word) {
  return !operand->extra.width || arm_gather(&operand->extra, word) == bits;
}

/* Every kind of register but the plain one. */
static bool decode_register(const struct arm_operand *operand, uint32_t bits, uint32_t word,
                            struct arm_argument *argument) {
  uint32_t extra = arm_gather(&operand->extra, word);
  argument->number = (uint8_t)bits;
  switch (operand->codec) {
  case ARM_CODEC_QUAD:
    argument->number = (uint8_t)(bits / 2);
    argument->marks |= bits % 2 ? ARM_STRADDLES : 0;
    return has_same_twice(operand, bits, word);
  case ARM_CODEC_OR_NAME:
    argument->class = decode_name(operand, bits, argument) ? ARM_NAME : ARM_CORE;
    return true;
  case ARM_CODEC_INDEX:
    argument->marks |= extra ? 0 : ARM_NEGATED;
    return true;
  case ARM_CODEC_ALIGNED_BASE:
    argument->value = operand->alignments[extra];
    return argument->value != ARM_BAD_ALIGNMENT;
  case ARM_CODEC_VECTORS:
    argument->count = operand->count;
    argument->stride = operand->stride;
    argument->value = extra;
    return true;
  default: /* A range. */
    argument->count = (uint8_t)extra;
    argument->stride = 1;
    return true;
  }
}

/* The rarer codecs. ARGUMENTS has those of the earlier operands, and gains that of number INDEX. */
static bool decode_packed(const struct arm_operand *operand, uint32_t bits, uint32_t word,
                          struct arm_argument *arguments, unsigned index) {
  struct arm_argument *argument = &arguments[index];
  uint32_t usual;
  switch (operand->codec) {
  case ARM_CODEC_CORE_LIST:
    argument->value = bits;
    return arm_list_fits(operand, bits, arguments[0].number);
  case ARM_CODEC_LONE_LIST:
    argument->value = 1 << bits;
    return true;
  case ARM_CODEC_A32_CONSTANT:
    /* Where a smaller rotation would do, a later form shows the rotation. */
    argument->value = (int32_t)arm_expand_a32_constant(bits);
    return arm_pack_a32_constant((uint32_t)argument->value, &usual) && usual == bits;
  case ARM_CODEC_T32_CONSTANT:
    argument->value = arm_expand_t32_constant(bits);
    return true;
  case ARM_CODEC_BIT_COUNT:
    argument->value = bits + 1 - argument[-1].value;
    return true;
  case ARM_CODEC_BYTE_MASK:
    argument->value = (int64_t)expand_byte_mask(bits);
    return true;
  case ARM_CODEC_FLOAT:
    argument->value = (int64_t)arm_expand_float(bits);
    return true;
  case ARM_CODEC_ELSE_LABEL:
    argument->value = arguments[0].value + (bits ? 4 : 2);
    return true;
  case ARM_CODEC_SHIFT:
    decode_shift(bits, arm_gather(&operand->extra, word), argument);
    return true;
  case ARM_CODEC_NAME:
    return decode_name(operand, bits, argument);
  default:
    return decode_register(operand, bits, word, argument);
  }
}

static ALWAYS_INLINE bool decode_operand(const struct arm_operand *operand, uint32_t word,
                                         struct arm_argument *arguments, unsigned index) {
  struct arm_argument *argument = &arguments[index];
  uint32_t bits = arm_gather(&operand->bits, word);
  *argument = (struct arm_argument){.class = operand->class, .marks = operand->marks};
  if (operand->codec == ARM_CODEC_REGISTER) {
    /* A register with no bits of its own follows the one before it. */
    argument->number = LIKELY(operand->bits.width) ? (uint8_t)bits : argument[-1].number + 1;
    return has_same_twice(operand, bits, word);
  }
  if (operand->codec != ARM_CODEC_NUMBER)
    return decode_packed(operand, bits, word, arguments, index);
  argument->number = operand->class == ARM_SHIFT ? operand->count : 0;
  argument->value = decode_number(operand, bits, word, argument);
  return bits || !(operand->flags & ARM_NOT_ZERO);
}

/* Whether an assembler would supply ARGUMENT if it were left out. */
static bool is_implied(const struct arm_operand *operand, const struct arm_argument *argument) {
  if (operand->class == ARM_SHIFT)
    return !argument->value && argument->number != ARM_RRX;
  if (operand->class == ARM_IMMEDIATE)
    return !argument->value && !(argument->marks & ARM_NEGATED);
  return argument->number == argument[-1].number + !!(operand->flags & ARM_FOLLOWS);
}

/* Undoes what an alias does to its constant. */
static void restore_value(const struct arm_operand *operand, struct arm_argument *argument) {
  if (operand->flags & ARM_NEGATES)
    argument->value = -argument->value;
  if (operand->flags & ARM_INVERTS)
    argument->value ^= (int64_t)low_bits(operand->flags & ARM_SPLATS ? operand->count : 32);
}

bool arm_decode_arguments(const struct arm_form *form, uint32_t word, unsigned omitted,
                          struct arm_instruction *instruction) {
  unsigned count = 0;
  bool is_valid = true;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct arm_operand *operand = arm_operand_of(form, i);
    is_valid &= decode_operand(operand, word, instruction->arguments, count);
    restore_value(operand, &instruction->arguments[count]);
    if (omitted >> i & 1)
      instruction->arguments[count - 1].marks |= operand->marks & (ARM_CLOSES | ARM_WRITES_BACK);
    else
      count++;
  }
  instruction->argument_count = count;
  return is_valid;
}

static bool decode_as(const struct arm_form *form, struct arm_decoded *decoded) {
  struct arm_argument *arguments = decoded->instruction.arguments;
  decoded->condition = ARM_NO_CONDITION;
  if (form->flags & ARM_HOLDS_CONDITION) {
    decoded->condition = decoded->word >> form->condition_shift & ARM_NO_CONDITION;
    if (decoded->condition >= (form->flags & ARM_IS_THUMB ? ARM_AL : ARM_NO_CONDITION))
      return false;
  }
  unsigned count = 0, omitted = 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct arm_operand *operand = arm_operand_of(form, i);
    if (!decode_operand(operand, decoded->word, arguments, count))
      return false;
    if (operand->flags & ARM_HIDDEN && is_implied(operand, &arguments[count])) {
      /* Writing back an offset of zero does nothing, so the "!" goes too. */
      arguments[count - 1].marks |=
          operand->marks &
          (operand->class == ARM_SHIFT ? ARM_CLOSES | ARM_WRITES_BACK : ARM_CLOSES);
      omitted |= 1U << i;
    } else {
      count++;
    }
  }
  decoded->instruction.argument_count = count;
  decoded->omitted = (uint8_t)omitted;
  return true;
}

static void find_target(struct arm_decoded *decoded) {
  unsigned index = decoded->form->target - 1U;
  const struct arm_operand *operand = arm_operand_of(decoded->form, index);
  const struct arm_argument *argument = &decoded->instruction.arguments[index];
  for (unsigned earlier = decoded->omitted & low_bits(index); earlier; earlier &= earlier - 1)
    argument--;
  if (operand->style & ARM_LOCATES && argument[-1].number != ARM_PC)
    return;
  bool is_zero = decoded->omitted >> index & 1 || operand->style & ARM_LOCATES_BASE;
  decoded->distance = is_zero ? 0 : (int32_t)argument->value;
  decoded->target = operand;
}

/* The tree knows only the fixed bits of forms. Where an operand has a reserved value, the search
   goes on through the later forms. */
void arm_decode(enum arm_root root, uint32_t word, struct arm_decoded *decoded) {
  decoded->word = word;
  decoded->is_thumb = root != ARM_ROOT_A32;
  decoded->is_in_it_block = decoded->is_cut_short = false;
  decoded->target = NULL;
  decoded->predicate = ARM_NO_PREDICATE;
  uint32_t cell =
      arm_tree[root * ARM_TREES_PER_ROOT + (word >> arm_root_shift(root)) % ARM_TREES_PER_ROOT];
  while (tree_is_branch(cell))
    cell = tree_follow(arm_tree, cell, word);
  const struct arm_form *form = &arm_forms[tree_result(cell)];
  bool has_candidate = form != arm_forms && !((word ^ form->value) & form->mask);
  for (; has_candidate && form < arm_forms + arm_form_count; form++) {
    if (!((word ^ form->value) & form->mask) && form->roots >> root & 1 &&
        decode_as(form, decoded)) {
      decoded->form = form;
      if (form->target)
        find_target(decoded);
      return;
    }
  }
  decoded->form = NULL;
}

/* The low byte of the state is the architecture's ITSTATE: a condition, and a mask that is shifted
   into its low bit. Above that, a VPT block's mask is shifted into a bit that says "else". */
enum { MASK_BITS = 0xf, SHIFTED_BITS = 0x1f, VPT_POSITION = 8, VPT_ELSE = 0x10 };

static uint32_t follow_it_block(uint32_t state, struct arm_decoded *decoded) {
  bool is_last = !(state & MASK_BITS >> 1);
  decoded->is_in_it_block = true;
  decoded->ends_it_block = is_last;
  decoded->it_condition = state >> 4 & ARM_NO_CONDITION;
  if (decoded->form && decoded->form->flags & ARM_ONLY_OUTSIDE_IT)
    decoded->form++;
  return is_last ? 0 : (state & UINT8_MAX & ~SHIFTED_BITS) | (state << 1 & SHIFTED_BITS);
}

static uint32_t follow_vpt_block(uint32_t state, struct arm_decoded *decoded) {
  if (decoded->form && decoded->form->flags & ARM_PREDICABLE)
    decoded->predicate = state & VPT_ELSE ? ARM_ELSE : ARM_THEN;
  return state & MASK_BITS >> 1 ? (state & VPT_ELSE) ^ (state << 1 & SHIFTED_BITS) : 0;
}

uint32_t arm_follow_blocks(uint32_t state, struct arm_decoded *decoded) {
  if (state >> VPT_POSITION)
    state = follow_vpt_block(state >> VPT_POSITION, decoded) << VPT_POSITION;
  else if (state)
    state = follow_it_block(state, decoded);
  uint32_t flags = decoded->form ? decoded->form->flags : 0;
  if (flags & ARM_OPENS_VPT)
    return arm_vpt_mask(decoded->word) << VPT_POSITION;
  return flags & ARM_OPENS_IT ? decoded->word & UINT8_MAX : state;
}
