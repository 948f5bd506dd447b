/* From the text of one instruction to its bytes and its fixups. */
#include "bfdlite/target/arm.h"
#include "gas/debug/line_table.h"
#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/arm/blocks.h"
#include "gas/target/arm/encoding.h"
#include "gas/target/arm/registers.h"
#include "gas/target/arm/relaxation.h"
#include "support/bits.h"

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

/* As in GNU as, an adr of fixed size sets the mode bit only if LABEL has one by now. */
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

static void assemble_adrl(struct assembler *as, struct arm_statement *statement) {
  struct arm_encoding adds[2];
  if (!arm_encode_adrl(as, statement, adds))
    return;
  const struct value label = statement->references[1].value;
  begin_instruction(as, &adds[0].code);
  note_use(arm_state(as), &adds[0].code);
  const struct arm_site site = current_site(as, &adds[0].code, label.plus);
  arm_add_adrl_fixup(as, &site, &adds[0].code, label);
  emit_code(as, &adds[0].code);
  emit_code(as, &adds[1].code);
}

static void assemble_statement(struct assembler *as, struct string word,
                               const struct memo_key *key) {
  struct arm_statement statement;
  struct arm_encoding encoding;
  const struct arm_mnemonic *mnemonic = arm_mnemonic_named(as, word);
  bool is_adrl = !mnemonic;
  if (is_adrl && !(mnemonic = arm_adr_for_adrl(as, word))) {
    error_in_statement(as, "bad instruction `%.*s'", word.length ? (int)word.length : 1, word.data);
    return;
  }
  statement.mnemonic = *mnemonic;
  if (!arm_parse_arguments(as, &statement)) {
    arm_step_in_block(arm_flow(as));
  } else if (is_adrl) {
    assemble_adrl(as, &statement);
  } else if (arm_encode_statement(as, &statement, &encoding)) {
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
  const struct memo *memo = memo_recall(as, mode, &key);
  if (memo) {
    struct arm_code code;
    memcpy(&code, memo->bytes, sizeof code);
    begin_instruction(as, &code);
    emit_code(as, &code);
    return;
  }
  as->pos += word.length;
  bool may_define_alias = word.length && peek(as) == '.' && as->pos[1] != 'L';
  if (!may_define_alias || !arm_take_alias_definition(as, word))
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
