#include "gas/memo.h"

/* The table starts small, since page faults would cost a small source more than misses do. */
enum { FIRST_SLOT_COUNT = 64, LAST_SLOT_COUNT = 4096, GROWTH = 8 };

static void make_table(struct assembler *as, uint32_t slot_count) {
  as->memos.slots = ARENA_ARRAY(&as->arena, struct memo, slot_count);
  as->memos.slot_count = slot_count;
  as->memos.added_count = 0;
}

void memos_init(struct assembler *as) {
  as->memos.generation = 1;
  make_table(as, FIRST_SLOT_COUNT);
}

void memo_remember(struct assembler *as, const struct memo_key *key, const void *bytes,
                   size_t size) {
  struct memo *memo = key->slot;
  if (!memo || size > MEMO_BYTE_ROOM || as->expressions.reference_count != key->reference_count ||
      as->pos > key->text.data + key->text.length || as->message_count)
    return;
  memcpy(memo->text, key->text.data, sizeof memo->text);
  memcpy(memo->bytes, bytes, sizeof memo->bytes);
  memo->context = key->context;
  memo->text_length = (uint8_t)key->text.length;
  memo->statement_length = (uint8_t)(as->pos - key->text.data);
  memo->size = (uint8_t)size;
  if (++as->memos.added_count == as->memos.slot_count && as->memos.slot_count < LAST_SLOT_COUNT)
    make_table(as, as->memos.slot_count * GROWTH);
}

void memo_remember_word(struct assembler *as, const struct memo_key *key, uint32_t word) {
  uint8_t bytes[MEMO_BYTE_ROOM] = {0};
  store_uint(bytes, word, sizeof word, false);
  memo_remember(as, key, bytes, sizeof word);
}
