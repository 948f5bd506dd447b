/* From an instruction record to a word. The name and the types of the arguments lead straight to
   the few forms that can have them, and the first whose fields hold the numbers wins. */
#include "opcodes/aarch64/encoder.h"

#include "opcodes/aarch64/immediates.h"
#include "support/bits.h"

#include <strings.h>

/* An instruction while its fields are filled in. */
struct draft {
  uint32_t word;
  uint32_t filled;    /* An operand has to agree with the bits that are already settled. */
  uint64_t registers; /* A bit for each register of an AARCH64_IS_DISTINCT operand so far. */
  const struct aarch64_processor *processor;
};

const struct aarch64_mnemonic *aarch64_find_mnemonic(struct string name) {
  unsigned found =
      name_index_find(aarch64_mnemonic_index, AARCH64_MNEMONIC_SLOTS, aarch64_name_pool, name);
  return found ? &aarch64_mnemonics[found] : NULL;
}

const struct aarch64_keyword *aarch64_keyword_for(const struct aarch64_operand *operand,
                                                  const struct aarch64_argument *argument) {
  unsigned found = argument->number;
  while (found && aarch64_keywords[found].set != operand->set)
    found = aarch64_keywords[found].next_namesake;
  return found ? &aarch64_keywords[found] : NULL;
}

static ALWAYS_INLINE bool has_features(const struct aarch64_processor *processor,
                                       unsigned requirement) {
  return LIKELY(!requirement) ||
         feature_set_meets(&processor->features, &aarch64_requirements[requirement]);
}

/* Any system register may go by its five numbers, as in "s3_0_c15_c2_0". */
static bool read_numbered_register(struct string name, int64_t *value) {
  const char *at = name.data;
  const char *end = name.data + name.length;
  *value = 0;
  for (const struct aarch64_register_part *part = aarch64_register_parts;
       part < aarch64_register_parts + AARCH64_REGISTER_PART_COUNT; part++) {
    size_t length = strlen(part->prefix);
    if ((size_t)(end - at) <= length || strncasecmp(at, part->prefix, length) != 0 ||
        digit_value(at[length]) > 9)
      return false;
    unsigned number = 0;
    for (at += length; at < end && digit_value(*at) <= 9 && !(number >> part->width); at++)
      number = number * 10 + digit_value(*at);
    if (number >> part->width)
      return false;
    *value |= number << part->position;
  }
  return at == end;
}

bool aarch64_find_keyword(const struct aarch64_mnemonic *mnemonic, struct string name,
                          struct aarch64_argument *argument) {
  unsigned first =
      name_index_find(aarch64_keyword_index, AARCH64_KEYWORD_SLOTS, aarch64_name_pool, name);
  for (unsigned at = first; at; at = aarch64_keywords[at].next_namesake) {
    if (mnemonic->keyword_sets >> aarch64_keywords[at].set & 1) {
      *argument = (struct aarch64_argument){.type = AARCH64_KEYWORD, .number = (uint16_t)first};
      return true;
    }
  }
  int64_t value;
  if (!read_numbered_register(name, &value))
    return false;
  *argument = (struct aarch64_argument){.type = AARCH64_KEYWORD, .value = value};
  return true;
}

static ALWAYS_INLINE bool put_masked(struct draft *draft, unsigned position, uint32_t mask,
                                     uint64_t number) {
  mask <<= position;
  uint32_t placed = (uint32_t)number << position & mask;
  bool agrees = !((draft->word ^ placed) & draft->filled & mask);
  draft->word = (draft->word & ~mask) | placed;
  draft->filled |= mask;
  return agrees;
}

static ALWAYS_INLINE bool put_run(struct draft *draft, const struct aarch64_bits *bits,
                                  unsigned run, uint64_t number) {
  return put_masked(draft, bits->position[run], aarch64_run_mask(bits, run), number);
}

/* Fails if NUMBER is too wide. */
static ALWAYS_INLINE bool put_bits(struct draft *draft, const struct aarch64_bits *bits,
                                   uint64_t number) {
  for (unsigned run = AARCH64_MAX_RUNS - 1; UNLIKELY(bits->width[1]) && run > 0; run--) {
    if (!put_run(draft, bits, run, number))
      return false;
    number >>= bits->width[run];
  }
  return !(number >> bits->width[0]) && put_run(draft, bits, 0, number);
}

static ALWAYS_INLINE bool put_field(struct draft *draft, const struct aarch64_operand *operand,
                                    uint64_t number) {
  if (number > operand->limit - 1U)
    return false;
  if (LIKELY(!(operand->flags & AARCH64_IS_REPEATED)))
    return put_bits(draft, &operand->field, number);
  bool fits = !(number >> operand->field.width[0]);
  for (unsigned run = 0; run < AARCH64_MAX_RUNS; run++)
    fits &= put_run(draft, &operand->field, run, number);
  return fits;
}

/* Undoes the operand's scale and bias. */
static ALWAYS_INLINE bool put_linear(struct draft *draft, const struct aarch64_operand *operand,
                                     int64_t value) {
  if (value < INT32_MIN * INT64_C(4) || value > INT32_MAX * INT64_C(4))
    return false;
  value -= operand->bias;
  if (operand->scale != 1) {
    if (value % operand->scale)
      return false;
    value /= operand->scale;
  }
  if (operand->flags & AARCH64_IS_SIGNED) {
    unsigned width = aarch64_width(&operand->field);
    return fits_signed(value, width) &&
           put_field(draft, operand, (uint64_t)value & low_bits(width));
  }
  return put_field(draft, operand, (uint64_t)value);
}

static ALWAYS_INLINE bool put_register(struct draft *draft, const struct aarch64_operand *operand,
                                       const struct aarch64_argument *argument) {
  unsigned number = argument->number;
  if (number >= AARCH64_ZERO_REGISTER) {
    if ((number == AARCH64_STACK_POINTER) != !!(operand->flags & AARCH64_TAKES_STACK_POINTER))
      return false;
    number = AARCH64_ZERO_REGISTER;
  }
  if (LIKELY(operand->codec == AARCH64_CODEC_PLAIN_REGISTER))
    return put_masked(draft, operand->field.position[0], AARCH64_REGISTER_MASK, number);
  if (UNLIKELY(operand->flags & AARCH64_IS_DISTINCT)) {
    if (draft->registers >> argument->number & 1)
      return false;
    draft->registers |= UINT64_C(1) << argument->number;
  }
  return put_linear(draft, operand, number) &&
         (LIKELY(!(operand->type & AARCH64_NUMBERED)) ||
          put_bits(draft, &operand->index, (uint64_t)argument->value - operand->index_bias));
}

static bool put_keyword(struct draft *draft, const struct aarch64_operand *operand,
                        const struct aarch64_argument *argument) {
  if (!argument->number)
    return operand->codec == AARCH64_CODEC_SYSTEM_REGISTER &&
           put_field(draft, operand, (uint64_t)argument->value ^ (uint16_t)operand->bias);
  const struct aarch64_keyword *keyword = aarch64_keyword_for(operand, argument);
  if (!keyword || (operand->flags & AARCH64_NEEDS_PAIR_KEYWORD &&
                   !(keyword->flags & AARCH64_KEYWORD_TAKES_PAIR)))
    return false;
  bool is_checked =
      !(keyword->flags & AARCH64_KEYWORD_IS_REGISTER) || draft->processor->checks_system_registers;
  return (!is_checked || has_features(draft->processor, keyword->requirement)) &&
         put_field(draft, operand, keyword->value ^ (uint16_t)operand->bias);
}

/* The lsb and the width of bfi, ubfx and their kin share immr:imms, so the width is worked out from
   what the lsb has put there. */
static bool put_compressed(struct draft *draft, const struct aarch64_operand *operand,
                           int64_t value) {
  uint32_t field = aarch64_read_bits(&operand->field, draft->word);
  draft->filled &= ~aarch64_bits_mask(&operand->field);
  return aarch64_compress_immediate(operand, value, &field) && put_field(draft, operand, field);
}

static ALWAYS_INLINE bool put_argument(struct draft *draft, const struct aarch64_operand *operand,
                                       const struct aarch64_argument *argument) {
  if (operand->codec <= AARCH64_CODEC_REGISTER)
    return put_register(draft, operand, argument);
  if (argument->is_relocated)
    return operand->role != AARCH64_ROLE_NONE;
  if (operand->codec == AARCH64_CODEC_KEYWORD || operand->codec == AARCH64_CODEC_SYSTEM_REGISTER)
    return put_keyword(draft, operand, argument);
  if (UNLIKELY(operand->type & AARCH64_CLOSES_SUBSCRIPT) &&
      !aarch64_has_group_of(operand, argument))
    return false;
  int64_t value = argument->value;
  if (operand->flags & AARCH64_WRAPS && operand->size < 64) {
    bool is_mask = !(operand->flags & AARCH64_IS_SIGNED) && operand->size == 8;
    if (!fits_signed(value, operand->size + 1U) || (is_mask && value < INT8_MIN))
      return false;
    value = operand->flags & AARCH64_IS_SIGNED ? sign_extend((uint64_t)value, operand->size)
                                               : value & (int64_t)low_bits(operand->size);
  }
  return operand->codec == AARCH64_CODEC_LINEAR ? put_linear(draft, operand, value)
                                                : put_compressed(draft, operand, value);
}

static bool has_types_of(const struct aarch64_form *form,
                         const struct aarch64_instruction *instruction) {
  if (form->operand_count != instruction->argument_count)
    return false;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (aarch64_operand_of(form, i)->type != instruction->arguments[i].type)
      return false;
  return true;
}

/* The number of the first form with this name and these types, or zero. */
static unsigned find_namesakes(unsigned name, const struct aarch64_instruction *instruction) {
  uint32_t key = name;
  for (unsigned i = 0; i < instruction->argument_count; i++)
    key = aarch64_extend_key(key, instruction->arguments[i].type);
  for (uint32_t at = aarch64_slot_of_key(key);; at = (at + 1) % AARCH64_FORM_SLOTS) {
    unsigned found = aarch64_form_slots[at];
    if (!found ||
        (aarch64_forms[found].name == name && has_types_of(&aarch64_forms[found], instruction)))
      return found;
  }
}

/* Of two forms that refuse a keyword, the one that has it in its set can say why. */
static bool knows_keyword(const struct aarch64_form *form,
                          const struct aarch64_instruction *instruction, unsigned position) {
  return position < form->operand_count &&
         instruction->arguments[position].type == AARCH64_KEYWORD &&
         aarch64_keyword_for(aarch64_operand_of(form, position), &instruction->arguments[position]);
}

/* Only the forms that have all of FLAGS count. */
static ALWAYS_INLINE bool encode_as_written(unsigned name, unsigned flags,
                                            const struct aarch64_processor *processor,
                                            struct aarch64_instruction *instruction,
                                            struct aarch64_refusal *refusal) {
  for (unsigned at = find_namesakes(name, instruction); at; at = aarch64_forms[at].next_namesake) {
    const struct aarch64_form *form = &aarch64_forms[at];
    if (flags & ~(unsigned)form->flags)
      continue;
    struct draft draft = {.word = form->bits, .filled = form->mask, .processor = processor};
    unsigned done = 0;
    while (done < form->operand_count &&
           put_argument(&draft, aarch64_operand_of(form, done), &instruction->arguments[done]))
      done++;
    if (done == form->operand_count && has_features(processor, form->requirement)) {
      instruction->form = form;
      instruction->word = draft.word;
      return true;
    }
    if (!refusal->form || done > refusal->position ||
        (done == refusal->position && knows_keyword(form, instruction, done)))
      *refusal = (struct aarch64_refusal){form, done, false};
  }
  return false;
}

/* Drops a last shift, offset or amount of zero, as in "[x1, #0]" or "uxtw #0", which the table's
   forms leave out. Adds to FLAGS those that a form must have to accept such a spelling. */
static bool drop_needless_zero(struct aarch64_instruction *instruction, unsigned *flags) {
  const uint32_t shift = aarch64_type(AARCH64_MODIFIER, AARCH64_LSL) | AARCH64_NUMBERED;
  if (instruction->argument_count < 2)
    return false;
  struct aarch64_argument *last = &instruction->arguments[instruction->argument_count - 1];
  if (last->value || last->is_relocated)
    return false;
  bool scales_index = last->type == (shift | AARCH64_CLOSES) && instruction->argument_count > 2 &&
                      last[-2].type == (AARCH64_X | AARCH64_OPENS) &&
                      aarch64_class_of(last[-1].type) != AARCH64_IMMEDIATE;
  if (scales_index || (last->type == shift && !(last[-1].type & AARCH64_CLOSES)) ||
      (last->type == (AARCH64_IMMEDIATE | AARCH64_CLOSES) && last[-1].type & AARCH64_OPENS)) {
    *flags |= scales_index ? 0 : AARCH64_TAKES_NEEDLESS_ZERO;
    last[-1].type |= last->type & AARCH64_CLOSES;
    instruction->argument_count--;
    return true;
  }
  if (aarch64_class_of(last->type) != AARCH64_MODIFIER || !(last->type & AARCH64_NUMBERED))
    return false;
  last->type &= ~(uint32_t)AARCH64_NUMBERED;
  return true;
}

static bool encode_shortened(unsigned name, const struct aarch64_processor *processor,
                             struct aarch64_instruction *instruction,
                             struct aarch64_refusal *refusal) {
  struct aarch64_instruction shorter = *instruction;
  unsigned flags = 0;
  if (!drop_needless_zero(&shorter, &flags) ||
      !encode_as_written(name, flags, processor, &shorter, refusal))
    return false;
  *instruction = shorter;
  return true;
}

/* For a message: the form called NAME whose operands best match the arguments' types. */
static struct aarch64_refusal find_nearest(unsigned name,
                                           const struct aarch64_instruction *instruction) {
  struct aarch64_refusal nearest = {.has_other_types = true};
  unsigned best = 0;
  for (const struct aarch64_form *form = aarch64_forms + 1;
       form < aarch64_forms + aarch64_form_count; form++) {
    if (form->name != name)
      continue;
    unsigned shared = (unsigned)min_u64(form->operand_count, instruction->argument_count);
    unsigned position = shared;
    unsigned score = 1 + (form->operand_count == instruction->argument_count);
    for (unsigned i = shared; i-- > 0;) {
      uint32_t difference = aarch64_operand_of(form, i)->type ^ instruction->arguments[i].type;
      position = difference ? i : position;
      score += !difference + !aarch64_class_of(difference);
    }
    if (score + position > best) {
      best = score + position;
      nearest = (struct aarch64_refusal){form, position, true};
    }
  }
  return nearest;
}

bool aarch64_encode(const struct aarch64_mnemonic *mnemonic,
                    const struct aarch64_processor *processor,
                    struct aarch64_instruction *instruction, struct aarch64_refusal *refusal) {
  refusal->form = NULL;
  if (LIKELY(encode_as_written(mnemonic->name, 0, processor, instruction, refusal)))
    return true;
  if (encode_shortened(mnemonic->name, processor, instruction, refusal))
    return true;
  if (!refusal->form)
    *refusal = find_nearest(mnemonic->name, instruction);
  return false;
}

void aarch64_operand_range(const struct aarch64_operand *operand, int64_t *least, int64_t *most) {
  unsigned width = operand->flags & AARCH64_IS_REPEATED ? operand->field.width[0]
                                                        : aarch64_width(&operand->field);
  int64_t count = operand->limit ? operand->limit : INT64_C(1) << width;
  int64_t first = operand->flags & AARCH64_IS_SIGNED ? -count / 2 : 0;
  *(operand->scale < 0 ? most : least) = first * operand->scale + operand->bias;
  *(operand->scale < 0 ? least : most) = (first + count - 1) * operand->scale + operand->bias;
}
