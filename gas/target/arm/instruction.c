/* From the text of one instruction to its bytes and its fixups. */
#include "bfdlite/target/arm.h"
#include "gas/debug/line_table.h"
#include "gas/lexer.h"
#include "gas/literal_pool.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/arm/arguments.h"
#include "gas/target/arm/blocks.h"
#include "gas/target/arm/registers.h"
#include "gas/target/arm/relaxation.h"
#include "support/bits.h"

/* Null if there is none. NAME must last for the whole run. */
static const struct arm_mnemonic *mnemonic_named(struct assembler *as, struct string name) {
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

static void note_use(struct arm_state *state, const struct arm_code *code) {
  state->used_forms[code->form / 64] |= UINT64_C(1) << code->form % 64;
  state->has_thumb_code |= state->is_thumb;
}

/* Does all that comes before an instruction's bytes. */
static ALWAYS_INLINE void begin_instruction(struct assembler *as, const struct arm_code *code) {
  if (LIKELY(code->size))
    arm_begin_code(as);
  arm_follow_blocks(as, arm_flow(as), code);
}

/* On Armv4 the linker may have to replace a bx, and needs to know where they are. */
static bool is_v4_bx(const struct arm_state *state, const struct arm_code *code) {
  if ((code->word & 0x0ffffff0) != 0x012fff10 || state->is_thumb)
    return false;
  return !arm_has_blx(state) ||
         (state->object_architecture && state->object_architecture->tag < ARM_CPU_ARCH_V5T);
}

static ALWAYS_INLINE void emit_code(struct assembler *as, const struct arm_code *code) {
  struct arm_state *state = arm_state(as);
  if (UNLIKELY(is_v4_bx(state, code))) {
    arm_add_marker(as, R_ARM_V4BX, NULL);
    state->has_bx = true;
  }
  emit_uint(as, arm_in_stored_order(as, code->word, code->size, state->is_thumb), code->size);
}

/* As in GNU as, an adr of fixed size sets the mode bit only if LABEL is known to have one by now.
 */
static struct arm_site current_site(struct assembler *as, const struct arm_code *code,
                                    const struct symbol *label) {
  const struct arm_state *state = arm_state(as);
  bool may_add_bit = (state->interworks || state->is_thumb) && code->size == 4;
  return (struct arm_site){
      .fragment = as->fragment,
      .offset = offset_in_fragment(as),
      .location = statement_location(as),
      .is_thumb = state->is_thumb,
      .has_blx = arm_has_blx(state),
      .has_short_calls = !ARM_HAS(&state->features, THUMB2) && ARM_HAS(&state->features, A32),
      .adds_mode_bit = may_add_bit && label && has_mode_bit(label),
  };
}

/* Of two forms, a label's distance chooses. Any other unknown value gets the one with more room. */
static void emit_with_unknowns(struct assembler *as, const struct arm_statement *statement,
                               const struct arm_encoding *encoding) {
  const struct arm_code *code = &encoding->code;
  unsigned first = lowest_set_bit(statement->unknowns);
  const struct arm_reference *reference = &statement->references[first];
  enum arm_field field = arm_field_of(code, first);
  if (encoding->wide.size && arm_field_is_label(field) && !reference->prefix &&
      (!reference->suffix || reference->suffix == R_ARM_PLT32)) {
    arm_emit_relaxable(as, encoding, first, reference->value);
    return;
  }
  if (encoding->wide.size && arm_field_of(&encoding->wide, first) != ARM_FIELD_NUMBER &&
      !(reference->prefix && arm_takes_byte(reference->prefix)))
    note_use(arm_state(as), code = &encoding->wide);
  const struct arm_site site = current_site(as, code, reference->value.plus);
  for (unsigned left = statement->unknowns; left; left &= left - 1)
    arm_add_fixup(as, &site, code, lowest_set_bit(left),
                  &statement->references[lowest_set_bit(left)]);
  emit_code(as, code);
}

static void emit_encoding(struct assembler *as, const struct arm_statement *statement,
                          const struct arm_encoding *encoding) {
  if (UNLIKELY(encoding->warning))
    warn_in_statement(as, "%s", encoding->warning);
  begin_instruction(as, &encoding->code);
  if (encoding->code.size)
    note_use(arm_state(as), &encoding->code);
  if (statement->unknowns)
    emit_with_unknowns(as, statement, encoding);
  else
    emit_code(as, &encoding->code);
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

static bool find_encoding(struct assembler *as, const struct arm_context *context,
                          struct arm_statement *statement, struct arm_encoding *encoding) {
  bool has_arguments = statement->instruction.argument_count;
  if (UNLIKELY(statement->last_type) && !statement->mnemonic.types[0])
    return encode_with_register_types(context, statement, encoding);
  return (has_arguments && encode_with_address(context, statement, encoding)) ||
         arm_encode(context, &statement->mnemonic, &statement->instruction, encoding) ||
         (has_arguments && encode_with_label(as, context, statement, encoding));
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

static void reject_instruction(struct assembler *as, const char *reason) {
  const char *end = as->pos;
  while (end > as->statement && has_class(as, end[-1], CLASS_BLANK))
    end--;
  error_in_statement(as, "%s -- `%.*s'", reason,
                     STRING_ARGUMENTS(string_between(as->statement, end)));
  arm_step_in_block(arm_flow(as));
}

static bool encode(struct assembler *as, struct arm_statement *statement,
                   struct arm_encoding *encoding) {
  const struct arm_context context = context_of(as, statement);
  if (!find_encoding(as, &context, statement, encoding)) {
    reject_instruction(as, encoding->error);
    return false;
  }
  if (!arm_state(as)->processor.architecture)
    avoid_late_encodings(context, statement, encoding);
  return true;
}

/* Encodes STATEMENT's arguments and condition under another NAME, in unified syntax. */
static bool encode_as(struct assembler *as, const char *name, const struct feature_set *features,
                      const struct arm_statement *statement, struct arm_encoding *encoding) {
  struct arm_mnemonic mnemonic = *mnemonic_named(as, string_of(name));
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
  if (!can_load_literal(statement) || literal->kind == EXPRESSION_WIDE) {
    reject_instruction(as, "this instruction cannot load that from a literal pool");
    return false;
  }
  if (literal->kind == EXPRESSION_CONSTANT) {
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

/* "adrl", "adrleq" and "adreql" have the condition and the arguments of an adr. */
static const struct arm_mnemonic *adr_for_adrl(struct assembler *as, struct string word) {
  enum { STEM = 3 };
  if ((word.length != STEM + 1 && word.length != STEM + 3) ||
      !is_word((struct string){word.data, STEM}, "adr"))
    return NULL;
  const size_t places[] = {STEM, word.length - 1};
  const struct arm_mnemonic *adr = NULL;
  for (size_t i = 0; i < COUNT_OF(places) && !adr; i++)
    if (lower_case(word.data[places[i]]) == 'l')
      adr = mnemonic_named(
          as, string_of(arena_printf(&as->arena, "adr%.*s", (int)word.length - STEM - 1,
                                     word.data + STEM + (i == 0))));
  return adr;
}

/* adrl is two additions, which share the distance from the PC to a label. */
static void assemble_adrl(struct assembler *as, struct arm_statement *statement) {
  struct arm_argument *arguments = statement->instruction.arguments;
  const struct feature_set *features = &arm_state(as)->features;
  struct arm_encoding first;
  struct arm_encoding second;
  if (arm_state(as)->is_thumb) {
    reject_instruction(as, "Thumb has no adrl: use adr, or ldr with a literal");
    return;
  }
  if (!encode(as, statement, &first))
    return;
  statement->instruction.argument_count = 3;
  arguments[2] = arguments[1];
  arguments[1] = arguments[0];
  bool is_encoded = encode_as(as, "add", features, statement, &second);
  arguments[1].number = ARM_PC;
  if (!is_encoded || !encode_as(as, "add", features, statement, &first)) {
    reject_instruction(as, "expected a register and a label");
    return;
  }
  begin_instruction(as, &first.code);
  note_use(arm_state(as), &first.code);
  const struct arm_site site = current_site(as, &first.code, statement->references[1].value.plus);
  arm_add_adrl_fixup(as, &site, &first.code, statement->references[1].value);
  emit_code(as, &first.code);
  emit_code(as, &second.code);
}

static void assemble_statement(struct assembler *as, struct string word,
                               const struct memo_key *key) {
  struct arm_statement statement;
  struct arm_encoding encoding;
  const struct arm_mnemonic *mnemonic = mnemonic_named(as, word);
  bool is_adrl = !mnemonic;
  if (is_adrl && !(mnemonic = adr_for_adrl(as, word))) {
    error_in_statement(as, "bad instruction `%.*s'", word.length ? (int)word.length : 1, word.data);
    return;
  }
  statement.mnemonic = *mnemonic;
  if (!arm_parse_arguments(as, &statement)) {
    arm_step_in_block(arm_flow(as));
  } else if (is_adrl) {
    assemble_adrl(as, &statement);
  } else if ((statement.has_literal ? encode_literal_load : encode)(as, &statement, &encoding)) {
    emit_encoding(as, &statement, &encoding);
    uint8_t bytes[MEMO_BYTE_ROOM] = {0};
    memcpy(bytes, &encoding.code, sizeof encoding.code);
    if (!statement.unknowns && !encoding.warning)
      memo_remember(as, key, bytes, sizeof encoding.code);
  }
}

void arm_assemble(struct assembler *as, struct string word) {
  const struct arm_state *state = arm_state(as);
  const struct arm_flow *flow = arm_flow(as);
  uint8_t mode = (uint8_t)(state->is_thumb | state->is_divided << 1 | (flow->it != 0) << 2 |
                           (flow->vpt_mask != 0) << 3);
  struct memo_key key;
  const struct memo *memo = memo_recall(as, state->memos, mode, &key);
  if (memo) {
    struct arm_code code;
    memcpy(&code, memo->bytes, sizeof code);
    begin_instruction(as, &code);
    emit_code(as, &code);
    return;
  }
  as->pos += word.length;
  if (peek(as) != '.' || as->pos[1] == 'L' || !word.length || !arm_take_alias_definition(as, word))
    assemble_statement(as, word, &key);
}

/* The size of the Thumb instruction WORD, by its first halfword, or 0 if it is none. */
static unsigned thumb_size_of(uint32_t word) {
  enum { FIRST_WIDE = 0xe800 };
  return word < FIRST_WIDE ? 2 : word >> 16 >= FIRST_WIDE ? 4 : 0;
}

static bool read_inst(struct assembler *as, unsigned size) {
  bool is_thumb = arm_state(as)->is_thumb;
  int64_t word;
  if (!parse_constant(as, &word))
    return false;
  if (!size && !(size = is_thumb ? thumb_size_of((uint32_t)word) : 4))
    return REJECT(as, "cannot determine Thumb instruction size. Use .inst.n/.inst.w instead");
  if (size == 2 && !fits_unsigned((uint64_t)word, 16))
    return REJECT(as, ".inst.n operand too big. Use .inst.w instead");
  if (as->wants_line_row)
    line_table_mark_instruction(as);
  arm_begin_code(as);
  arm_step_in_block(arm_flow(as));
  emit_uint(as, arm_in_stored_order(as, (uint32_t)word, size, is_thumb), size);
  return true;
}

void arm_directive_inst(struct assembler *as, int size) {
  if (size && !arm_state(as)->is_thumb)
    error_in_statement(as, "width suffixes are invalid in ARM mode");
  else if (!at_statement_end(as))
    while (read_inst(as, (unsigned)size) && take(as, ','))
      continue;
}
