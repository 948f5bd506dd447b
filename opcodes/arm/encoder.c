/* Chooses a form for an instruction: the first in the table that fits. */
#include "opcodes/arm/decoder.h"
#include "opcodes/arm/packer.h"
#include "support/bits.h"

struct search {
  const struct arm_context *context;
  const struct arm_mnemonic *mnemonic;
  struct arm_reading reading;
  enum arm_width width;
  struct arm_attempt attempt, closest, closest_narrow;
  const char *warning;
};

/* ".32" in a form takes any type of that size, and ".i32" takes ".s32" and ".u32". */
static bool type_fits(unsigned wanted, unsigned written) {
  unsigned kind = written & ~ARM_TYPE_SIZE_MASK, size = written & ARM_TYPE_SIZE_MASK;
  return wanted == written || (written && wanted == ARM_UNTYPED + size) ||
         (wanted == ARM_INTEGER + size && (kind == ARM_SIGNED || kind == ARM_UNSIGNED));
}

static bool splats(const struct arm_form *form) {
  return form->operand_count && (form->types[0] & ~ARM_TYPE_SIZE_MASK) == ARM_INTEGER &&
         arm_operand_of(form, form->operand_count - 1)->flags & ARM_SPLATS;
}

static bool types_fit(const struct arm_form *form, const uint8_t *written) {
  if (form->flags & ARM_NOT_HALF && type_fits(ARM_UNTYPED + 1, written[0]))
    return false;
  if (form->flags & ARM_ANY_TYPES || (!written[0] && form->flags & ARM_OPTIONAL_TYPES))
    return true;
  if (written[0] && !written[1] && splats(form))
    return (written[0] & ARM_TYPE_SIZE_MASK) >= (form->types[0] & ARM_TYPE_SIZE_MASK) &&
           type_fits(ARM_INTEGER + (written[0] & ARM_TYPE_SIZE_MASK), written[0]);
  /* One type may be repeated for each operand. */
  bool repeats =
      !form->types[1] && written[1] == written[0] && (!written[2] || written[2] == written[0]);
  return type_fits(form->types[0], written[0]) &&
         (repeats || (type_fits(form->types[1], written[1]) && !written[2]));
}

static bool is_jump(const struct arm_form *form) {
  return form->operand_count == 1 && arm_operand_of(form, 0)->field == ARM_FIELD_JUMP;
}

/* The 16-bit shift by zero has the bits of "movs Rd, Rm", which is unpredictable in an IT block. */
static bool is_narrow_movs(const struct arm_attempt *attempt) {
  enum { REGISTER_BITS = 6 };
  return !attempt->has_unknown && attempt->word >> REGISTER_BITS == 0;
}

/* A Thumb instruction with a condition is in an IT block, if need be one that is yet to be made. */
static bool fits_it_state(const struct search *search, const struct arm_form *form) {
  const struct arm_context *context = search->context;
  bool is_conditional = search->reading.condition < ARM_AL;
  bool is_in_it = context->is_in_it_block || is_conditional;
  if (form->flags & ARM_HOLDS_CONDITION)
    return is_conditional && !context->is_in_it_block;
  if (form->flags & ARM_ONLY_IN_IT)
    return context->is_divided || (is_in_it && !is_narrow_movs(&search->attempt));
  if (form->flags & ARM_ONLY_OUTSIDE_IT)
    return !is_in_it;
  return !is_conditional || context->is_in_it_block || !is_jump(form);
}

static enum arm_problem check_syntax(const struct search *search, const struct arm_form *form) {
  if (form->flags & (search->context->is_divided ? ARM_ONLY_UNIFIED : ARM_ONLY_DIVIDED))
    return ARM_WRONG_SET;
  if (!types_fit(form, search->mnemonic->types))
    return ARM_WRONG_TYPES;
  return search->width == (form->flags & ARM_IS_NARROW ? ARM_WIDE : ARM_NARROW) ? ARM_WRONG_WIDTH
                                                                                : ARM_NO_PROBLEM;
}

static enum arm_problem check_place(const struct search *search, const struct arm_form *form) {
  if (form->flags & ARM_IS_THUMB && !fits_it_state(search, form))
    return ARM_WRONG_PLACE;
  if (search->reading.predicate && !(form->flags & ARM_PREDICABLE))
    return ARM_WRONG_PREDICATE;
  bool takes_condition = form->flags & ARM_HOLDS_CONDITION ||
                         (form->flags & ARM_IS_THUMB &&
                          !(form->flags & (ARM_NOT_IN_IT | ARM_IGNORES_IT | ARM_PREDICABLE)));
  return search->reading.condition < ARM_AL && !takes_condition ? ARM_WRONG_CONDITION
                                                                : ARM_NO_PROBLEM;
}

static enum arm_problem try_form(struct search *search, const struct arm_form *form) {
  struct arm_attempt *attempt = &search->attempt;
  attempt->form = form;
  enum arm_problem problem = arm_match_kinds(attempt);
  if (!problem)
    problem = check_syntax(search, form);
  if (!problem)
    problem = arm_pack(attempt);
  if (!problem)
    problem = check_place(search, form);
  if (problem)
    return problem;
  bool is_error;
  search->warning = attempt->broken_rule = arm_check_rules(attempt, &is_error);
  if (attempt->broken_rule && is_error)
    return ARM_BREAKS_RULE;
  if (form->flags & ARM_WANTS_NO_CONDITION && search->reading.condition < ARM_AL)
    search->warning = "an instruction on half precision is unpredictable with a condition";
  return feature_set_meets(attempt->features, &arm_requirements[form->requirement])
             ? ARM_NO_PROBLEM
             : ARM_LACKS_FEATURE;
}

static bool is_closer(const struct arm_attempt *attempt, const struct arm_attempt *closest) {
  if (attempt->problem != closest->problem)
    return attempt->problem > closest->problem;
  if (attempt->position != closest->position)
    return attempt->position > closest->position;
  /* Of two forms that refuse a value, the later one is the wider, and so tells the true range.
     An alias may have the range of the opposite instruction. */
  return attempt->problem == ARM_WRONG_VALUE &&
         (!(attempt->form->flags & ARM_IS_ALIAS) || closest->form->flags & ARM_IS_ALIAS);
}

static bool writes_pc(const struct arm_attempt *attempt) {
  const struct arm_argument *first = attempt->instruction->arguments;
  const struct arm_argument *last = first + attempt->instruction->argument_count - 1;
  if (!(attempt->form->flags & ARM_LOADS))
    return false;
  return last->class == ARM_CORE_LIST ? last->value >> ARM_PC & 1 : first->number == ARM_PC;
}

static struct arm_code make_code(const struct search *search) {
  const struct arm_form *form = search->attempt.form;
  uint32_t condition = (uint32_t)min_u64(search->reading.condition, ARM_AL);
  return (struct arm_code){
      .word = search->attempt.word |
              (form->flags & ARM_HOLDS_CONDITION ? condition << form->condition_shift : 0),
      .form = (uint16_t)(form - arm_forms),
      .size = form->flags & ARM_IS_NARROW ? 2 : 4,
      .omitted = search->attempt.omitted,
      .condition = search->reading.condition,
      .predicate = search->reading.predicate,
      .traits = (form->flags & ARM_TRAIT_MASK) | (writes_pc(&search->attempt) ? ARM_LAST_IN_IT : 0),
  };
}

static bool search_stem(struct search *search, bool is_thumb, struct arm_code *code) {
  const struct arm_stem *stem = &arm_stems[search->reading.stem];
  const uint16_t *order = &arm_form_order[stem->first[is_thumb]];
  for (unsigned i = 0; i < stem->count[is_thumb]; i++) {
    search->attempt.problem = try_form(search, &arm_forms[order[i]]);
    if (!search->attempt.problem) {
      *code = make_code(search);
      return true;
    }
    if (is_closer(&search->attempt, &search->closest))
      search->closest = search->attempt;
    if (search->attempt.form->flags & ARM_IS_NARROW &&
        is_closer(&search->attempt, &search->closest_narrow))
      search->closest_narrow = search->attempt;
  }
  return false;
}

/* A32 code may have "it", so that one source serves both instruction sets. */
static bool encode_it_in_a32(struct search *search, struct arm_code *code) {
  const struct arm_stem *stem = &arm_stems[search->reading.stem];
  if (!stem->count[true] || !(arm_forms[arm_form_order[stem->first[true]]].flags & ARM_OPENS_IT))
    return false;
  search->attempt.features = &arm_features[ARM_FEATURE_THUMB2].closure;
  bool fits = search_stem(search, true, code);
  code->size = 0;
  return fits;
}

static bool encode_reading(struct search *search, struct arm_encoding *encoding) {
  const struct arm_context *context = search->context;
  if (!search_stem(search, context->is_thumb, &encoding->code) &&
      (context->is_thumb || !encode_it_in_a32(search, &encoding->code)))
    return false;
  encoding->warning = search->warning;
  if (search->attempt.has_unknown && encoding->code.size == 2 && !search->width &&
      !context->is_divided) {
    search->width = ARM_WIDE;
    search_stem(search, true, &encoding->wide);
  }
  return true;
}

/* Inside a block, the readings that have its kind of suffix are tried first. */
static bool is_preferred(const struct arm_context *context, struct arm_reading reading) {
  if (context->is_in_vpt_block)
    return reading.predicate;
  return !context->is_in_it_block || reading.condition != ARM_NO_CONDITION;
}

bool arm_encode(const struct arm_context *context, const struct arm_mnemonic *mnemonic,
                const struct arm_instruction *instruction, struct arm_encoding *encoding) {
  struct search search = {
      .context = context,
      .mnemonic = mnemonic,
      .width = mnemonic->width,
      .attempt = {.instruction = instruction,
                  .features = context->features,
                  .types = mnemonic->types},
      .closest.problem = ARM_WRONG_SET,
  };
  encoding->wide.size = 0;
  for (unsigned pass = 0; pass < 2; pass++) {
    for (unsigned i = 0; i < mnemonic->reading_count; i++) {
      search.reading = mnemonic->readings[i];
      if (is_preferred(context, search.reading) == !pass && encode_reading(&search, encoding))
        return true;
    }
  }
  arm_describe_refusal(&search.closest, context, encoding->error);
  if (search.closest.problem == ARM_LACKS_FEATURE)
    arm_add_narrow_refusal(&search.closest_narrow, context, encoding->error);
  return false;
}

const struct feature_requirement *arm_requirement_of(const struct arm_code *code) {
  return &arm_requirements[code->size ? arm_forms[code->form].requirement : 0];
}

static const struct arm_operand *operand_at(const struct arm_code *code, unsigned position) {
  unsigned index = 0;
  while (code->omitted >> index & 1 || position--)
    index++;
  return arm_operand_of(&arm_forms[code->form], index);
}

enum arm_field arm_field_of(const struct arm_code *code, unsigned position) {
  return operand_at(code, position)->field;
}

uint64_t arm_label_base(const struct arm_code *code, unsigned position, uint64_t address) {
  return arm_pc_for(&arm_forms[code->form], operand_at(code, position), address);
}

/* Whether OTHER can take the place of FORM, now that sizes and features are settled. */
static bool is_substitute(const struct arm_form *form, const struct arm_form *other) {
  enum { SAME_FLAGS = ARM_IS_NARROW | ARM_HOLDS_CONDITION | ARM_ONLY_IN_IT | ARM_ONLY_DIVIDED };
  if ((form->flags ^ other->flags) & SAME_FLAGS ||
      memcmp(form->types, other->types, ARM_MAX_TYPES) != 0)
    return false;
  /* A processor that has a wide mov with a constant also has movw. */
  bool is_wide = form->flags & ARM_IS_THUMB && !(form->flags & ARM_IS_NARROW);
  return other->requirement == form->requirement ||
         (is_wide && feature_set_meets(&arm_features[ARM_FEATURE_THUMB_V8M].closure,
                                       &arm_requirements[other->requirement]));
}

static bool refill_as(struct arm_attempt *attempt, const struct arm_form *form,
                      struct arm_code *code) {
  attempt->form = form;
  attempt->problem = arm_match_kinds(attempt);
  if (!attempt->problem)
    attempt->problem = arm_pack(attempt);
  if (attempt->problem)
    return false;
  uint32_t condition_bits =
      form->flags & ARM_HOLDS_CONDITION ? (uint32_t)ARM_NO_CONDITION << form->condition_shift : 0;
  code->word = attempt->word | (code->word & condition_bits);
  code->form = (uint16_t)(form - arm_forms);
  code->omitted = attempt->omitted;
  return true;
}

bool arm_fill(struct arm_code *code, unsigned position, int64_t value,
              char error[ARM_MESSAGE_ROOM]) {
  const struct arm_form *form = &arm_forms[code->form];
  struct arm_instruction instruction;
  arm_decode_arguments(form, code->word, code->omitted, &instruction);
  struct arm_argument *argument = &instruction.arguments[position];
  /* The else label of bfcsel is held as a distance from its branch point. */
  if (form->operand_count > 2 && arm_operand_of(form, 2)->codec == ARM_CODEC_ELSE_LABEL &&
      !position)
    instruction.arguments[2].value += value - argument->value;
  argument->value = value;
  argument->marks &= ~ARM_NEGATED;
  if (argument->class == ARM_SHIFT && argument->number == ARM_RRX)
    argument->number = ARM_ROR;

  struct arm_attempt attempt = {.instruction = &instruction, .types = form->types};
  if (refill_as(&attempt, form, code))
    return true;
  struct arm_attempt first = attempt;
  const struct arm_stem *stem = &arm_stems[form->stem];
  bool is_thumb = form->flags & ARM_IS_THUMB;
  for (unsigned i = 0; i < stem->count[is_thumb]; i++) {
    const struct arm_form *other = &arm_forms[arm_form_order[stem->first[is_thumb] + i]];
    if (is_substitute(form, other) && refill_as(&attempt, other, code))
      return true;
  }
  if (error)
    arm_describe_refusal(&first, &(struct arm_context){.is_thumb = is_thumb}, error);
  return false;
}
