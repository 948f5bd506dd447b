#include "gas/target/arm/encoding.h"

#include "gas/lexer.h"
#include "gas/literal_pool.h"
#include "gas/messages.h"
#include "gas/target/arm/blocks.h"

const struct arm_mnemonic *arm_mnemonic_named(struct assembler *as, struct string name) {
  struct name_map *known = &arm_state(as)->mnemonics;
  const struct name_entry *entry = name_map_find(known, name);
  struct arm_mnemonic mnemonic;
  if (LIKELY(entry))
    return entry->pointer;
  if (!arm_find_mnemonic(name, &mnemonic))
    return NULL;
  return name_map_insert(known, name)->pointer = arena_copy(&as->arena, &mnemonic, sizeof mnemonic);
}

static unsigned condition_of(const struct arm_statement *statement) {
  return statement->mnemonic.readings[0].condition;
}

static struct arm_context context_of(struct assembler *as, const struct arm_statement *statement) {
  const struct arm_state *state = arm_state(as);
  const struct arm_flow *flow = arm_flow(as);
  return (struct arm_context){
      .features = &state->features,
      .is_thumb = state->is_thumb,
      .is_divided = state->is_divided,
      .is_in_it_block = flow->it || (UNLIKELY(flow->implicit_count) &&
                                     arm_joins_implicit_block(as, condition_of(statement))),
      .is_in_vpt_block = flow->vpt_mask,
  };
}

/* Types may stand on the registers: that of the last, or else those of the first and the last. */
static bool encode_with_register_types(const struct arm_context *context,
                                       struct arm_statement *statement,
                                       struct arm_encoding *encoding) {
  uint8_t *types = statement->mnemonic.types;
  types[0] = statement->last_type;
  if (arm_encode(context, &statement->mnemonic, &statement->instruction, encoding))
    return true;
  types[0] = statement->first_type;
  types[1] = statement->last_type;
  return arm_encode(context, &statement->mnemonic, &statement->instruction, encoding);
}

/* A label may have the name of a register, as in `ldr r0, a1`. */
static bool encode_with_label(struct assembler *as, const struct arm_context *context,
                              struct arm_statement *statement, struct arm_encoding *encoding) {
  unsigned last = statement->instruction.argument_count - 1;
  struct arm_argument *argument = &statement->instruction.arguments[last];
  struct arm_encoding second;
  if (argument->class > ARM_QUAD || argument->marks)
    return false;
  *argument = (struct arm_argument){ARM_IMMEDIATE, .marks = ARM_UNKNOWN, .name = argument->name};
  if (!arm_encode(context, &statement->mnemonic, &statement->instruction, &second) ||
      !arm_field_is_label(arm_field_of(&second.code, last)))
    return false;
  arm_make_unknown(statement, last, (struct value){.plus = symbol_named(as, argument->name)});
  *encoding = second;
  return true;
}

/* A number where a label belongs is an address, as in `bl 0x1000`, and not a distance. */
static bool encode_with_address(const struct arm_context *context, struct arm_statement *statement,
                                struct arm_encoding *encoding) {
  unsigned last = statement->instruction.argument_count - 1;
  const struct arm_argument number = statement->instruction.arguments[last];
  if (number.class != ARM_IMMEDIATE || number.marks || !statement->ends_in_bare_number)
    return false;
  arm_make_unknown(statement, last, (struct value){.addend = number.value});
  if (arm_encode(context, &statement->mnemonic, &statement->instruction, encoding) &&
      arm_field_is_label(arm_field_of(&encoding->code, last)))
    return true;
  statement->instruction.arguments[last] = number;
  statement->unknowns &= ~(1U << last);
  return false;
}

/* A list of one vector register may go without its braces, as in `vst1.8 d0, [r0]`. */
static bool encode_with_list(const struct arm_context *context, struct arm_statement *statement,
                             struct arm_encoding *encoding) {
  struct arm_instruction instruction = statement->instruction;
  struct arm_argument *first = &instruction.arguments[0];
  struct arm_encoding second;
  if (first->class != ARM_DOUBLE || (first->marks & ARM_LIST))
    return false;
  first->marks |= ARM_LIST;
  first->count = first->stride = 1;
  if (!arm_encode(context, &statement->mnemonic, &instruction, &second))
    return false;
  *encoding = second;
  return true;
}

/* Divided syntax may leave out the destination before a shift too: `orr r0, r1, lsl #8`. */
static bool encode_with_destination(const struct arm_context *context,
                                    struct arm_statement *statement,
                                    struct arm_encoding *encoding) {
  const struct arm_argument *given = statement->instruction.arguments;
  struct arm_encoding second;
  if (!context->is_divided || statement->instruction.argument_count != 3 ||
      given[1].class != ARM_CORE || given[2].class != ARM_SHIFT)
    return false;
  const struct arm_instruction whole = {4, {given[0], given[0], given[1], given[2]}};
  if (!arm_encode(context, &statement->mnemonic, &whole, &second))
    return false;
  if (statement->unknowns)
    statement->references[3] = statement->references[2];
  statement->unknowns <<= 1;
  *encoding = second;
  return true;
}

/* A processor with only Thumb has no `blx LABEL`. The label is Thumb code too, so bl does the same.
 */
static bool encode_blx_as_bl(struct assembler *as, const struct arm_context *context,
                             struct arm_statement *statement, struct arm_encoding *encoding) {
  if (ARM_HAS(context->features, A32) || !string_is(arm_stem_name(&statement->mnemonic), "blx") ||
      statement->instruction.arguments[0].class != ARM_IMMEDIATE)
    return false;
  statement->mnemonic.readings[0].stem = arm_mnemonic_named(as, string_of("bl"))->readings[0].stem;
  return encode_with_address(context, statement, encoding) ||
         arm_encode(context, &statement->mnemonic, &statement->instruction, encoding);
}

static bool find_encoding(struct assembler *as, const struct arm_context *context,
                          struct arm_statement *statement, struct arm_encoding *encoding) {
  if (!statement->instruction.argument_count)
    return arm_encode(context, &statement->mnemonic, &statement->instruction, encoding);
  if (UNLIKELY(statement->last_type) && !statement->mnemonic.types[0])
    return encode_with_register_types(context, statement, encoding);
  return encode_with_address(context, statement, encoding) ||
         arm_encode(context, &statement->mnemonic, &statement->instruction, encoding) ||
         encode_with_list(context, statement, encoding) ||
         encode_with_destination(context, statement, encoding) ||
         encode_blx_as_bl(as, context, statement, encoding) ||
         encode_with_label(as, context, statement, encoding);
}

/* Until an architecture is chosen, GNU as avoids two encodings that early processors lack: the hint
   for a nop, and the narrow add of two low registers that keeps the flags. */
static void avoid_late_encodings(struct arm_context context, struct arm_statement *statement,
                                 struct arm_encoding *encoding) {
  const struct arm_code *code = &encoding->code;
  bool is_narrow = code->size == 2;
  if (!statement->instruction.argument_count &&
      string_is(arm_stem_name(&statement->mnemonic), "nop"))
    context.features = &arm_features[ARM_FEATURE_ARMV4T].closure;
  else if (is_narrow && (code->word & 0xffc0) == 0x4400 && !statement->mnemonic.width)
    statement->mnemonic.width = ARM_WIDE;
  else
    return;
  struct arm_encoding early;
  if (arm_encode(&context, &statement->mnemonic, &statement->instruction, &early))
    *encoding = early;
}

/* Returns false. The statement still takes its place in a block, so that one error stays one. */
static bool reject(struct assembler *as, const char *reason) {
  const char *end = as->pos;
  while (end > as->statement && has_class(as, end[-1], CLASS_BLANK))
    end--;
  error_in_statement(as, "%s -- `%.*s'", reason,
                     STRING_ARGUMENTS(string_between(as->statement, end)));
  arm_step_in_block(arm_flow(as));
  return false;
}

static bool brackets_match(const struct arm_instruction *instruction) {
  int depth = 0;
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    unsigned marks = instruction->arguments[i].marks;
    depth += !!(marks & ARM_OPENS) - !!(marks & ARM_CLOSES);
  }
  return depth == 0;
}

static bool encode(struct assembler *as, struct arm_statement *statement,
                   struct arm_encoding *encoding) {
  const struct arm_context context = context_of(as, statement);
  if (!find_encoding(as, &context, statement, encoding))
    return reject(as, brackets_match(&statement->instruction) ? encoding->error
                                                              : "the brackets do not match");
  if (!arm_state(as)->processor.architecture)
    avoid_late_encodings(context, statement, encoding);
  return true;
}

/* Encodes STATEMENT's arguments and condition under another NAME, in unified syntax. */
static bool encode_as(struct assembler *as, const char *name, const struct feature_set *features,
                      const struct arm_statement *statement, struct arm_encoding *encoding) {
  struct arm_mnemonic mnemonic = *arm_mnemonic_named(as, string_of(name));
  struct arm_context context = context_of(as, statement);
  mnemonic.reading_count = 1;
  mnemonic.readings[0].condition = (uint8_t)condition_of(statement);
  context.features = features;
  context.is_divided = false;
  return arm_encode(&context, &mnemonic, &statement->instruction, encoding);
}

/* A load leaves the flags alone, so in Thumb code only a wide move can stand for it. */
static bool encode_as_core_move(struct assembler *as, const struct arm_statement *statement,
                                struct arm_encoding *encoding) {
  const struct arm_state *state = arm_state(as);
  unsigned destination = statement->instruction.arguments[0].number;
  if (!state->is_thumb)
    return ARM_HAS(&state->features, A32) &&
           encode_as(as, "mov", &arm_features[ARM_FEATURE_ARMV4].closure, statement, encoding);
  return destination != ARM_SP && destination != ARM_PC &&
         statement->mnemonic.width != ARM_NARROW &&
         (encode_as(as, "mov.w", &state->features, statement, encoding) ||
          encode_as(as, "movw", &state->features, statement, encoding));
}

/* The constant is the bits of a floating-point number, or a pattern that NEON can make. */
static bool encode_as_vector_move(struct assembler *as, struct arm_statement *statement,
                                  struct arm_encoding *encoding) {
  const struct feature_set *features = &arm_state(as)->features;
  struct arm_argument *constant = &statement->instruction.arguments[1];
  bool is_double = statement->instruction.arguments[0].class == ARM_DOUBLE;
  if (is_double && ARM_HAS(features, NEON) &&
      encode_as(as, "vmov.i64", features, statement, encoding))
    return true;
  if (!is_double) {
    uint32_t bits = (uint32_t)constant->value;
    float single;
    memcpy(&single, &bits, sizeof single);
    double widened = single;
    memcpy(&constant->value, &widened, sizeof widened);
  }
  constant->class = ARM_FLOAT;
  return encode_as(as, is_double ? "vmov.f64" : "vmov.f32", features, statement, encoding);
}

static bool can_load_literal(const struct arm_statement *statement) {
  static const char *const loads[] = {"ldr",   "ldrb", "ldrh", "ldrsb",
                                      "ldrsh", "vldr", "flds", "fldd"};
  struct string stem = arm_stem_name(&statement->mnemonic);
  for (size_t i = 0; i < COUNT_OF(loads); i++)
    if (string_is(stem, loads[i]))
      return statement->instruction.argument_count == 2 &&
             !statement->instruction.arguments[1].marks;
  return false;
}

/* `ldr r0, =VALUE` is a move if one will do, and otherwise a load from the literal pool. */
static bool encode_literal_load(struct assembler *as, struct arm_statement *statement,
                                struct arm_encoding *encoding) {
  struct arm_argument *arguments = statement->instruction.arguments;
  struct expression *literal = &statement->literal;
  unsigned size = arguments[0].class == ARM_DOUBLE ? 8 : 4;
  if (!can_load_literal(statement) || literal->kind == EXPRESSION_WIDE)
    return reject(as, "this instruction cannot load that from a literal pool");
  if (literal->kind == EXPRESSION_CONSTANT) {
    warn_if_truncated(as, literal->addend, size);
    arguments[1].value = size == 4 ? (uint32_t)literal->addend : literal->addend;
    if (arguments[0].class == ARM_CORE ? encode_as_core_move(as, statement, encoding)
                                       : encode_as_vector_move(as, statement, encoding))
      return true;
  }
  arguments[1].class = ARM_IMMEDIATE;
  arm_make_unknown(statement, 1, (struct value){.plus = pool_literal(as, literal, size)});
  statement->references[1].is_pooled = arguments[0].class == ARM_CORE;
  return encode(as, statement, encoding);
}

bool arm_encode_statement(struct assembler *as, struct arm_statement *statement,
                          struct arm_encoding *encoding) {
  return (statement->has_literal ? encode_literal_load : encode)(as, statement, encoding);
}

const struct arm_mnemonic *arm_adr_for_adrl(struct assembler *as, struct string word) {
  enum { STEM = 3 };
  if ((word.length != STEM + 1 && word.length != STEM + 3) ||
      !is_word((struct string){word.data, STEM}, "adr"))
    return NULL;
  const size_t places[] = {STEM, word.length - 1};
  const struct arm_mnemonic *adr = NULL;
  for (size_t i = 0; i < COUNT_OF(places) && !adr; i++)
    if (lower_case(word.data[places[i]]) == 'l')
      adr = arm_mnemonic_named(
          as, string_of(arena_printf(&as->arena, "adr%.*s", (int)word.length - STEM - 1,
                                     word.data + STEM + (i == 0))));
  return adr;
}

bool arm_encode_adrl(struct assembler *as, struct arm_statement *statement,
                     struct arm_encoding adds[2]) {
  struct arm_argument *arguments = statement->instruction.arguments;
  const struct feature_set *features = &arm_state(as)->features;
  if (arm_state(as)->is_thumb)
    return reject(as, "Thumb has no adrl: use adr, or ldr with a literal");
  if (!encode(as, statement, &adds[0]))
    return false;
  if (statement->unknowns != 1U << 1)
    return reject(as, "expected a register and a label");
  statement->instruction.argument_count = 3;
  arguments[2] = arguments[1];
  arguments[1] = arguments[0];
  if (!encode_as(as, "add", features, statement, &adds[1]))
    return reject(as, adds[1].error);
  arguments[1].number = ARM_PC;
  return encode_as(as, "add", features, statement, &adds[0]) || reject(as, adds[0].error);
}
