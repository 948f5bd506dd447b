/* From the text of one instruction to its word and its fixup. */
#include "gas/target/riscv/instruction.h"

#include "bfdlite/target/riscv.h"
#include "gas/lexer.h"
#include "gas/memo.h"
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
  return riscv_encode(mnemonic, arguments->items, arguments->count, riscv_processor(as), encoding);
}

/* No symbol is made until it is known that the instruction has a use for one. */
static bool encode_with_symbol(struct assembler *as, const struct riscv_form *mnemonic,
                               struct riscv_arguments *arguments, struct riscv_encoding *encoding) {
  for (unsigned i = arguments->count; i-- > 0;) {
    struct riscv_argument word = arguments->items[i];
    if (word.type == RISCV_TYPE_NUMBER || word.type == RISCV_TYPE_BASE ||
        word.type >= RISCV_TYPE_LIST)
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

static const char *missing_features(const struct assembler *as, unsigned requirement,
                                    char room[MISSING_FEATURES_ROOM]) {
  return describe_missing_features(room, riscv_features, &riscv_processor(as)->features,
                                   &riscv_requirements[requirement]);
}

static void refuse(struct assembler *as, const struct riscv_encoding *encoding) {
  struct string text = string_between(as->statement, as->pos);
  char room[MISSING_FEATURES_ROOM];
  if (encoding->unmet_requirement)
    error_in_statement(as, "unrecognized opcode `%.*s', extension %s required",
                       STRING_ARGUMENTS(text),
                       missing_features(as, encoding->unmet_requirement, room));
  else
    error_in_statement(as, "illegal operands `%.*s'", STRING_ARGUMENTS(text));
}

/* csrrs, csrrc and their immediate forms write nothing if their source is zero. */
static bool writes_read_only_csr(uint32_t word) {
  enum { READ_ONLY = 3, SETS_OR_CLEARS = 0x2000 };
  return word >> 30 == READ_ONLY &&
         (!(word & SETS_OR_CLEARS) || word >> RISCV_BASE_SHIFT & RISCV_REGISTER_MASK);
}

/* TEXT is where the control register is written, by name or by number. */
static void check_csr(struct assembler *as, uint32_t word, const char *text) {
  struct string name = string_between(text, end_of_name(as, text));
  const struct riscv_keyword *csr = name.length ? riscv_find_keyword(name) : NULL;
  unsigned version = riscv_priv_spec(as);
  char room[MISSING_FEATURES_ROOM];
  if (csr && !riscv_processor(as)->meets[csr->requirement])
    warn_in_statement(as, "invalid CSR `%.*s', needs %s extension", STRING_ARGUMENTS(name),
                      missing_features(as, csr->requirement, room));
  if (csr && (version < csr->first_version || version > csr->last_version))
    warn_in_statement(as, "invalid CSR `%.*s' for the privileged spec `1.%u'",
                      STRING_ARGUMENTS(name), version);
  if (writes_read_only_csr(word))
    warn_in_statement(as, "read-only CSR is written `%.*s'",
                      STRING_ARGUMENTS(string_between(as->statement, as->pos)));
}

/* Notes whether the object depends on a version of the privileged specification. */
static void note_system_instruction(struct assembler *as, const struct riscv_encoding *encoding,
                                    const struct riscv_arguments *arguments) {
  static const char *const names[] = {"uret", "sret", "hret", "mret", "wfi", "sfence.vma"};
  const struct riscv_form *form = encoding->form;
  struct riscv_state *state = riscv_state(as);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    state->uses_priv_spec |= string_is(pooled_name(riscv_name_pool, form->name), names[i]);
  for (unsigned i = 0; i < form->operand_count; i++) {
    if (riscv_operand_of(form, i)->type != RISCV_TYPE_CSR)
      continue;
    state->uses_priv_spec = true;
    if (state->mode.checks_csrs)
      check_csr(as, (uint32_t)encoding->bits, arguments->texts[i]);
  }
}

/* KEY is null if the encoding depends on a symbol, and so must not be remembered. */
static void emit_encoded(struct assembler *as, const struct riscv_encoding *encoding,
                         const struct riscv_arguments *arguments, const struct memo_key *key) {
  const struct riscv_form *form = encoding->form;
  uint32_t word = (uint32_t)encoding->bits;
  if (form->expansion) {
    riscv_expand(as, encoding, arguments);
    return;
  }
  bool is_system = (word & OPCODE_MASK) == SYSTEM;
  if (UNLIKELY(is_system))
    note_system_instruction(as, encoding, arguments);
  for (unsigned i = arguments->count; i-- > 0;) {
    enum riscv_role role = riscv_operand_of(form, i)->role;
    if (arguments->items[i].roles || role >= RISCV_ROLE_BRANCH) {
      riscv_emit_reference(as, word, role, arguments, i);
      return;
    }
  }
  if (key && !is_system)
    memo_remember_word(as, key, word);
  riscv_emit_word(as, word);
}

static const void *mnemonic_finder(const void *unused, struct string name) {
  (void)unused;
  return riscv_find_mnemonic(name);
}

void riscv_assemble(struct assembler *as, struct string word) {
  struct memo_key key;
  const struct memo *memo = memo_recall(as, riscv_state(as)->mode.architecture->number, &key);
  if (memo) {
    riscv_begin_code(as);
    riscv_emit_word(as, memo_word(memo));
    return;
  }
  const struct riscv_form *mnemonic =
      word_cache_find(&riscv_state(as)->mnemonic_cache, word, mnemonic_finder, NULL);
  struct riscv_arguments arguments;
  struct riscv_encoding encoding;
  as->pos += word.length;
  if (UNLIKELY(!mnemonic)) {
    error_in_statement(as, "unrecognized opcode `%.*s'", word.length ? (int)word.length : 1,
                       word.data);
    return;
  }
  riscv_begin_code(as);
  if (!(UNLIKELY(mnemonic->flags & RISCV_TAKES_FLOAT) ? riscv_parse_float_arguments(as, &arguments)
                                                      : riscv_parse_arguments(as, &arguments)))
    return;
  if (LIKELY(encode(as, mnemonic, &arguments, &encoding)))
    emit_encoded(as, &encoding, &arguments, &key);
  else if (encode_with_symbol(as, mnemonic, &arguments, &encoding))
    emit_encoded(as, &encoding, &arguments, NULL);
  else
    refuse(as, &encoding);
}
