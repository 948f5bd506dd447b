/* From a word to an instruction record. */
#include "opcodes/aarch64/disassembly.h"
#include "opcodes/aarch64/immediates.h"
#include "opcodes/decision_tree.h"
#include "support/bits.h"

static bool runs_agree(const struct aarch64_bits *bits, uint32_t word) {
  for (unsigned run = 1; run < AARCH64_MAX_RUNS && bits->width[run]; run++)
    if (aarch64_run(bits, run, word) != aarch64_run(bits, 0, word))
      return false;
  return true;
}

/* The index of the keyword that is printed for VALUE, or zero. */
static uint16_t find_keyword(unsigned set, uint32_t value) {
  unsigned low = aarch64_set_starts[set];
  unsigned end = aarch64_set_starts[set + 1];
  for (unsigned high = end; low < high;) {
    unsigned middle = (low + high) / 2;
    if (aarch64_keywords[middle].value < value)
      low = middle + 1;
    else
      high = middle;
  }
  bool is_found = low < end && aarch64_keywords[low].value == value &&
                  !(aarch64_keywords[low].flags & AARCH64_KEYWORD_IS_NEVER_PRINTED);
  return is_found ? (uint16_t)low : 0;
}

static ALWAYS_INLINE uint16_t register_number(const struct aarch64_operand *operand,
                                              unsigned number) {
  bool is_stack = number == AARCH64_ZERO_REGISTER && operand->flags & AARCH64_TAKES_STACK_POINTER;
  return (uint16_t)(number + is_stack);
}

static ALWAYS_INLINE bool decode_operand(const struct aarch64_operand *operand, uint32_t word,
                                         struct aarch64_argument *argument) {
  *argument = (struct aarch64_argument){.type = operand->type};
  if (LIKELY(operand->codec == AARCH64_CODEC_PLAIN_REGISTER)) {
    argument->number =
        register_number(operand, word >> operand->field.position[0] & AARCH64_REGISTER_MASK);
    return true;
  }
  uint32_t field = aarch64_read_bits(&operand->field, word);
  if (UNLIKELY(operand->flags & AARCH64_IS_REPEATED)) {
    if (!runs_agree(&operand->field, word))
      return false;
    field = aarch64_run(&operand->field, 0, word);
  }
  if (field > operand->limit - 1U)
    return false;
  if (operand->codec == AARCH64_CODEC_REGISTER) {
    argument->number =
        register_number(operand, field * (unsigned)operand->scale + (unsigned)operand->bias);
    if (UNLIKELY(operand->type & AARCH64_NUMBERED))
      argument->value = aarch64_read_bits(&operand->index, word) + operand->index_bias;
    return true;
  }
  argument->is_fraction = operand->flags & AARCH64_IS_FRACTION;
  if (operand->codec == AARCH64_CODEC_LINEAR) {
    bool is_signed = operand->flags & AARCH64_IS_SIGNED;
    int64_t number = is_signed ? sign_extend(field, aarch64_width(&operand->field)) : field;
    argument->value = number * operand->scale + operand->bias;
    argument->number = operand->size; /* The vector group of a slice. Others ignore it. */
    return true;
  }
  if (operand->codec > AARCH64_CODEC_SYSTEM_REGISTER)
    return aarch64_expand_immediate(operand, field, &argument->value);
  argument->value = field ^ (uint16_t)operand->bias;
  argument->number = find_keyword(operand->set, (uint32_t)argument->value);
  return argument->number || operand->codec == AARCH64_CODEC_SYSTEM_REGISTER;
}

bool aarch64_decode_as(const struct aarch64_form *form, uint32_t word,
                       struct aarch64_instruction *instruction) {
  uint64_t taken = 0; /* A bit for each register that must not come again. */
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct aarch64_operand *operand = aarch64_operand_of(form, i);
    if (!decode_operand(operand, word, &instruction->arguments[i]))
      return false;
    if (UNLIKELY(operand->flags & AARCH64_IS_DISTINCT)) {
      uint64_t bit = UINT64_C(1) << instruction->arguments[i].number;
      if (taken & bit)
        return false;
      taken |= bit;
    }
  }
  instruction->form = form;
  instruction->word = word;
  instruction->argument_count = form->operand_count;
  return true;
}

/* The tree leads to the first form whose fixed bits can match. If that is an unwanted alias, or an
   operand rejects its field, the later forms that overlap it are tried. */
void aarch64_decode(uint32_t word, struct aarch64_dialect dialect,
                    struct aarch64_instruction *instruction) {
  uint32_t cell = aarch64_tree[word >> AARCH64_ROOT_POSITION];
  while (tree_is_branch(cell))
    cell = tree_follow(aarch64_tree, cell, word);
  unsigned unwanted = AARCH64_IS_NEVER_PRINTED | (dialect.avoids_aliases ? AARCH64_IS_ALIAS : 0);
  const struct aarch64_form *form = &aarch64_forms[tree_result(cell)];
  for (const struct aarch64_form *last = &aarch64_forms[form->last_overlap]; form <= last; form++)
    if (!((word ^ form->bits) & form->mask) && !(form->flags & unwanted) &&
        aarch64_decode_as(form, word, instruction))
      return;
  *instruction = (struct aarch64_instruction){.word = word};
}
