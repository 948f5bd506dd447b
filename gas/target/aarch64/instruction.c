/* From the text of one instruction to its word and its fixup. */
#include "gas/lexer.h"
#include "gas/literal_pool.h"
#include "gas/mapping.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/aarch64/arguments.h"
#include "gas/target/aarch64/registers.h"
#include "gas/target/aarch64/relocations.h"

/* An instruction that is encoded once the immediate at `position` is known. */
struct aarch64_unfinished {
  const struct aarch64_mnemonic *mnemonic;
  struct aarch64_instruction instruction;
  unsigned position;
  struct aarch64_processor processor;
};

void aarch64_begin_code(struct assembler *as) {
  struct section *section = current_section(as);
  if (LIKELY(section->mapping == MAPPING_CODE && section->alignment >= AARCH64_INSTRUCTION_SIZE))
    return;
  if (section->mapping == MAPPING_DATA && (section->flags & SHF_EXECINSTR))
    emit_alignment(as, (struct alignment){.power = 2});
  section_raise_alignment(section, AARCH64_INSTRUCTION_SIZE);
  set_mapping(as, MAPPING_CODE);
}

static void emit_word(struct assembler *as, uint32_t word) {
  buffer_append_uint(&as->subsection->bytes, word, AARCH64_INSTRUCTION_SIZE, false);
}

static void postpone(struct assembler *as, const struct aarch64_statement *statement,
                     struct value value) {
  struct aarch64_state *state = aarch64_state(as);
  struct aarch64_unfinished *unfinished = ARENA_NEW(&as->arena, struct aarch64_unfinished);
  *unfinished = (struct aarch64_unfinished){statement->mnemonic, statement->instruction,
                                            statement->reference.position, state->processor};
  add_fixup(as, 0, AARCH64_INSTRUCTION_SIZE, value)->type = AARCH64_FIXUP_UNFINISHED;
  emit_word(as, (uint32_t)state->unfinished.count);
  VECTOR_PUSH(&state->unfinished, unfinished);
}

void aarch64_finish_instruction(struct assembler *as, const struct fixup *fixup, int64_t value,
                                uint8_t *at) {
  const struct aarch64_state *state = aarch64_state(as);
  uint32_t index = load_le32(at);
  if (index >= state->unfinished.count) /* A .reloc or another fixup has been here. */
    return;
  struct aarch64_unfinished *unfinished = state->unfinished.items[index];
  struct aarch64_instruction *instruction = &unfinished->instruction;
  struct aarch64_refusal refusal;
  instruction->arguments[unfinished->position].value = value;
  instruction->arguments[unfinished->position].is_relocated = false;
  if (aarch64_encode(unfinished->mnemonic, &unfinished->processor, instruction, &refusal))
    store_le32(at, instruction->word);
  else
    error_at(as, fixup->location, "%s",
             aarch64_explain(as, &unfinished->processor, instruction, refusal));
}

/* The bytes that a load of a literal transfers, or zero for any other instruction. */
static unsigned literal_size(const struct aarch64_instruction *instruction) {
  static const uint8_t sizes[][4] = {{4, 8, 4, 0}, {4, 8, 16, 0}};
  if (aarch64_operand_of(instruction->form, instruction->argument_count - 1)->role !=
      AARCH64_ROLE_LITERAL)
    return 0;
  return sizes[instruction->word >> 26 & 1][instruction->word >> 30];
}

/* A label for which there is no relocation is a distance that has to be known in the end. */
static bool is_unrelocatable(const struct aarch64_statement *statement) {
  const struct aarch64_reference *reference = &statement->reference;
  return aarch64_operand_of(statement->instruction.form, reference->position)->role >=
             AARCH64_ROLE_NEAR_BRANCH &&
         reference->kind == AARCH64_REFERENCE_RELOCATED && !reference->prefix;
}

static void postpone_distance(struct assembler *as, const struct aarch64_statement *statement) {
  struct value distance = value_of(as, &statement->reference.expression);
  if (distance.minus) {
    error_at_text(as, statement->texts[statement->reference.position], "expected a label");
    return;
  }
  distance.minus = symbol_here(as);
  postpone(as, statement, distance);
}

static void add_reference(struct assembler *as, struct aarch64_statement *statement) {
  struct aarch64_reference *reference = &statement->reference;
  if (UNLIKELY(reference->kind == AARCH64_REFERENCE_LITERAL)) {
    unsigned size = literal_size(&statement->instruction);
    bool is_number = reference->expression.kind <= EXPRESSION_WIDE;
    if (!size || reference->prefix || (size > sizeof(uint64_t) && !is_number)) {
      error_at_text(as, statement->texts[reference->position],
                    size ? "this value cannot go in a literal pool"
                         : "only ldr and ldrsw can load from a literal pool");
      return;
    }
    reference->expression = symbol_expression(pool_literal(as, &reference->expression, size), 0);
  }
  aarch64_add_fixup(as, &statement->instruction, reference->position, reference->prefix,
                    value_of(as, &reference->expression));
}

static void refuse(struct assembler *as, const struct aarch64_statement *statement,
                   struct aarch64_refusal refusal) {
  const struct aarch64_instruction *instruction = &statement->instruction;
  const char *text = refusal.position < instruction->argument_count
                         ? statement->texts[refusal.position]
                         : as->statement;
  error_at_text(as, text, "%s",
                aarch64_explain(as, &aarch64_state(as)->processor, instruction, refusal));
}

static void assemble_statement(struct assembler *as, struct aarch64_statement *statement,
                               const struct memo_key *key) {
  struct aarch64_instruction *instruction = &statement->instruction;
  struct aarch64_refusal refusal;
  aarch64_begin_code(as);
  if (!aarch64_parse_arguments(as, statement))
    return;
  if (UNLIKELY(statement->reference.kind == AARCH64_REFERENCE_UNKNOWN)) {
    aarch64_state(as)->sequence.subsection = NULL; /* Without a form there is nothing to check. */
    postpone(as, statement, value_of(as, &statement->reference.expression));
    return;
  }
  if (!aarch64_encode(statement->mnemonic, &aarch64_state(as)->processor, instruction, &refusal)) {
    refuse(as, statement, refusal);
    return;
  }
  aarch64_check_hazards(as, instruction);
  if (statement->reference.kind) {
    if (UNLIKELY(is_unrelocatable(statement))) {
      postpone_distance(as, statement);
      return;
    }
    add_reference(as, statement);
  } else if (!(instruction->form->flags & AARCH64_HAS_USAGE_RULES)) {
    memo_remember_word(as, key, instruction->word);
  }
  emit_word(as, instruction->word);
}

void aarch64_assemble(struct assembler *as, struct string word) {
  struct memo_key key = {0};
  /* The instruction that follows the start of a sequence has to be checked against it. */
  const struct memo *memo =
      aarch64_state(as)->sequence.subsection ? NULL : memo_recall(as, 0, &key);
  if (memo) {
    aarch64_begin_code(as);
    emit_word(as, memo_word(memo));
    return;
  }
  struct aarch64_statement statement;
  as->pos += word.length;
  if (UNLIKELY(peek(as) == '.') && word.length && take_keyword(as, ".req"))
    aarch64_define_register_alias(as, word);
  else if (LIKELY(statement.mnemonic = aarch64_find_mnemonic(word)))
    assemble_statement(as, &statement, &key);
  else
    error_in_statement(as, "unknown mnemonic `%.*s'", word.length ? (int)word.length : 1,
                       word.data);
}
