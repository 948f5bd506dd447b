/* From the text of one instruction to its word and its fixup. */
#include "gas/target/riscv/instruction.h"

#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/riscv/branches.h"
#include "gas/target/riscv/relocations.h"

enum { OPCODE_MASK = 0x7f, SYSTEM = 0x73 };

void riscv_emit_reference(struct assembler *as, uint32_t word, enum riscv_role role,
                          const struct riscv_arguments *arguments, unsigned position) {
  struct value value = riscv_value_at(as, arguments, position);
  if (role >= RISCV_ROLE_BRANCH)
    riscv_emit_branch(as, word, role, value);
  else
    riscv_emit_relocated(as, word, arguments->prefix->types[role], value);
}

static bool encode(const struct assembler *as, const struct riscv_form *mnemonic,
                   const struct riscv_arguments *arguments, struct riscv_encoding *encoding) {
  return riscv_encode(mnemonic, arguments->items, arguments->count, riscv_features(as), encoding);
}

/* No symbol is made until it is known that the instruction has a use for one. */
static bool encode_with_symbol(struct assembler *as, const struct riscv_form *mnemonic,
                               struct riscv_arguments *arguments, struct riscv_encoding *encoding) {
  for (unsigned i = arguments->count; i-- > 0;) {
    struct riscv_argument word = arguments->items[i];
    if (word.type == RISCV_TYPE_NUMBER || word.type == RISCV_TYPE_BASE)
      continue;
    const char *text = arguments->texts[i];
    const struct symbol *symbol = symbol_find(as, string_between(text, end_of_name(as, text)));
    bool is_constant = symbol && symbol->kind == SYMBOL_CONSTANT && symbol->binding != STB_WEAK;
    arguments->items[i] = (struct riscv_argument){
        is_constant ? symbol->value : 0, RISCV_TYPE_NUMBER, is_constant ? 0 : RISCV_ADDRESS_ROLES};
    struct riscv_encoding attempt;
    if (encode(as, mnemonic, arguments, &attempt)) {
      *encoding = attempt;
      return riscv_reread_as_symbol(as, arguments, i);
    }
    arguments->items[i] = word;
  }
  return false;
}

static void refuse(struct assembler *as, const struct riscv_encoding *encoding) {
  struct string text = string_between(as->statement, as->pos);
  if (encoding->missing_features)
    error_in_statement(as, "unrecognized opcode `%.*s', extension `%s' required",
                       STRING_ARGUMENTS(text), riscv_feature_name(encoding->missing_features));
  else
    error_in_statement(as, "illegal operands `%.*s'", STRING_ARGUMENTS(text));
}

/* Whether the object depends on a version of the privileged specification. */
static bool is_privileged(const struct riscv_form *form) {
  static const char *const names[] = {"uret", "sret",      "hret",      "mret",
                                      "wfi",  "sfence.vm", "sfence.vma"};
  for (unsigned i = 0; i < form->operand_count; i++)
    if (riscv_operand_of(form, i)->type == RISCV_TYPE_CSR)
      return true;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (string_is(pooled_name(riscv_name_pool, form->name), names[i]))
      return true;
  return false;
}

static void emit_encoded(struct assembler *as, const struct riscv_encoding *encoding,
                         const struct riscv_arguments *arguments) {
  const struct riscv_form *form = encoding->form;
  uint32_t word = (uint32_t)encoding->bits;
  if (form->expansion) {
    riscv_expand(as, encoding, arguments);
    return;
  }
  if (UNLIKELY((word & OPCODE_MASK) == SYSTEM))
    riscv_state(as)->uses_privileges |= is_privileged(form);
  for (unsigned i = arguments->count; i-- > 0;) {
    enum riscv_role role = riscv_operand_of(form, i)->role;
    if (arguments->items[i].roles || role >= RISCV_ROLE_BRANCH) {
      riscv_emit_reference(as, word, role, arguments, i);
      return;
    }
  }
  riscv_emit_word(as, word);
}

void riscv_assemble(struct assembler *as, struct string word) {
  const struct riscv_form *mnemonic = riscv_find_mnemonic(word);
  struct riscv_arguments arguments;
  struct riscv_encoding encoding;
  as->pos += word.length;
  if (UNLIKELY(!mnemonic)) {
    error_in_statement(as, "unrecognized opcode `%.*s'", word.length ? (int)word.length : 1,
                       word.data);
    return;
  }
  riscv_begin_code(as);
  if (!riscv_parse_arguments(as, &arguments))
    return;
  if (LIKELY(encode(as, mnemonic, &arguments, &encoding)) ||
      encode_with_symbol(as, mnemonic, &arguments, &encoding))
    emit_encoded(as, &encoding, &arguments);
  else
    refuse(as, &encoding);
}
