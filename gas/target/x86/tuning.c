#include "gas/target/x86/tuning.h"

#include "gas/emit.h"

static bool uses_xmm(const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].reg.class == X86_XMM)
      return true;
  return false;
}

static void insert_operand(struct x86_statement *statement, unsigned index,
                           struct x86_operand operand) {
  struct x86_instruction *instruction = &statement->instruction;
  for (unsigned i = instruction->operand_count++; i > index; i--) {
    instruction->operands[i] = instruction->operands[i - 1];
    if (instruction->operands[i].symbolic)
      statement->references[i] = statement->references[i - 1];
  }
  instruction->operands[index] = operand;
}

/* AVX names the destination again as a source, and then the xmm0 that a blend may leave out. */
void x86_turn_sse_into_avx(struct assembler *as, struct x86_statement *statement) {
  const struct x86_encoder_options *encoder = &x86_settings(as)->encoder;
  bool is_intel = encoder->dialect.syntax == X86_INTEL;
  struct x86_word word;
  writer_clear(&as->scratch);
  write_char(&as->scratch, 'v');
  write_string(&as->scratch, statement->mnemonic);
  if (!uses_xmm(&statement->instruction) || statement->instruction.operand_count > 3 ||
      !x86_find_word(writer_text(&as->scratch), encoder->dialect.syntax, &word))
    return;
  struct x86_statement avx = *statement;
  struct x86_instruction *instruction = &avx.instruction;
  instruction->mnemonic = word.mnemonic;
  for (unsigned added = 0; added <= 2; added++) {
    unsigned count = instruction->operand_count;
    if (added == 1)
      insert_operand(&avx, is_intel ? 0 : count, instruction->operands[is_intel ? 0 : count - 1]);
    else if (added == 2)
      insert_operand(&avx, is_intel ? count : 0,
                     (struct x86_operand){.kind = X86_REGISTER, .reg = {X86_XMM, 0}});
    struct x86_encoding encoding;
    if (x86_encode(encoder, instruction, &encoding, NULL)) {
      *statement = avx;
      return;
    }
  }
}

/* Whether the processor may run the instruction as one with a conditional jump after it. */
static bool may_fuse(const struct x86_statement *statement) {
  static const char *const names[] = {"cmp", "test", "add", "sub", "and", "inc", "dec"};
  const struct x86_instruction *instruction = &statement->instruction;
  unsigned kinds = 0;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    kinds |= 1U << instruction->operands[i].kind;
    if (instruction->operands[i].base.class == X86_RIP)
      return false;
  }
  struct string name = statement->mnemonic;
  if (!(kinds & 1U << X86_REGISTER) || name.length == 0)
    return false;
  const struct string stem = {name.data, name.length - 1};
  bool has_suffix = strchr("bwlq", lower_case(name.data[stem.length]));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (is_word(name, names[i]) || (has_suffix && is_word(stem, names[i])))
      return true;
  return false;
}

/* Room is kept before each instruction that may fuse, and is put to use if a jump does follow.
   Bytes from a directive or a lone prefix may belong to the instruction, so none goes there. */
void x86_pad_before(struct assembler *as, const struct x86_statement *statement,
                    const struct x86_encoding *encoding) {
  enum { SHORT_JMP = 0xeb };
  struct x86_branch_padding *state = &x86_settings(as)->branch_padding;
  bool follows_instruction =
      state->end == as->fragment && state->end_offset == offset_in_fragment(as);
  struct fragment *room = follows_instruction ? state->room : NULL;
  state->room = NULL;
  if (!follows_instruction && offset_in_fragment(as))
    return;
  bool is_jump = encoding->long_jump_size;
  bool is_conditional = is_jump && encoding->bytes[encoding->opcode_offset] != SHORT_JMP;
  unsigned kind = is_conditional ? X86_PAD_JCC : is_jump ? X86_PAD_JMP : X86_PAD_FUSED;
  if (!room || !is_conditional) {
    if (!(state->kinds & kind) || (!is_jump && !may_fuse(statement)))
      return;
    room = emit_tail(as, TAIL_GUARD, (struct value){0});
    room->variant = x86_code_variant(as);
  }
  if (is_jump) {
    room->power = (uint8_t)state->power;
    section_raise_alignment(current_section(as), UINT64_C(1) << state->power);
  } else {
    state->room = room;
  }
}

void x86_note_end(struct assembler *as, const struct x86_statement *statement) {
  struct x86_branch_padding *state = &x86_settings(as)->branch_padding;
  state->end = statement->instruction.mnemonic ? as->fragment : NULL;
  state->end_offset = offset_in_fragment(as);
}
