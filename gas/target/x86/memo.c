#include "gas/target/x86/memo.h"

/* The settings that sources switch often. A change to any other forgets every line. */
static uint8_t dialect_code(const struct x86_settings *settings) {
  const struct x86_dialect *dialect = &settings->encoder.dialect;
  return (uint8_t)(dialect->mode / 32 | dialect->syntax << 2 | dialect->intel_mnemonics << 3 |
                   settings->encoder.code16gcc << 4 | settings->has_naked_registers << 5 |
                   settings->allows_no_index << 6);
}

bool x86_recall(struct assembler *as, struct x86_memo_key *key) {
  const struct x86_settings *settings = x86_settings(as);
  const char *line_end = memchr(as->pos, '\n', MEMO_TEXT_ROOM);
  key->slot = NULL;
  if (!line_end || !settings->memos)
    return false;
  key->text = string_between(as->pos, line_end);
  key->dialect = dialect_code(settings);
  key->reference_count = as->expressions.reference_count;
  const struct x86_memo *memo = key->slot = &settings->memos[hash_string(key->text) % MEMO_SLOTS];
  if (memo->text_length != key->text.length || memo->dialect != key->dialect ||
      memcmp(memo->text, key->text.data, key->text.length) != 0)
    return false;
  struct buffer *bytes = &as->subsection->bytes;
  memcpy(buffer_reserve(bytes, sizeof memo->bytes), memo->bytes, sizeof memo->bytes);
  bytes->size += memo->size;
  as->pos += memo->statement_length;
  x86_set_follows_data(as, false);
  return true;
}

void x86_forget_lines(struct assembler *as) {
  struct x86_memo *memos = x86_settings(as)->memos;
  for (size_t i = 0; memos && i < MEMO_SLOTS; i++)
    memos[i].text_length = 0;
}

void x86_remember(struct assembler *as, const struct x86_memo_key *key,
                  const struct x86_encoding *encoding) {
  struct x86_memo *memo = key->slot;
  if (!memo || !encoding->form || encoding->field_count || encoding->warning ||
      encoding->length > MEMO_BYTE_ROOM ||
      as->expressions.reference_count != key->reference_count ||
      as->pos > key->text.data + key->text.length || as->message_count)
    return;
  memcpy(memo->text, key->text.data, sizeof memo->text);
  memcpy(memo->bytes, encoding->bytes, sizeof memo->bytes);
  memo->text_length = (uint8_t)key->text.length;
  memo->statement_length = (uint8_t)(as->pos - key->text.data);
  memo->dialect = key->dialect;
  memo->size = encoding->length;
}
