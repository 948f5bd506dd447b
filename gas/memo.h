/* Compilers write the same few instructions over and over. A target remembers what one that names
   no symbol came to under the text of its line, so that the next such line need not be parsed. */
#ifndef BINLITE_GAS_MEMO_H
#define BINLITE_GAS_MEMO_H

#include "gas/assembler.h"

enum { MEMO_SLOTS = 4096, MEMO_TEXT_ROOM = 44, MEMO_BYTE_ROOM = 16 };

struct memo {
  char text[MEMO_TEXT_ROOM];
  uint8_t text_length, statement_length;
  uint8_t mode, size;
  uint8_t bytes[MEMO_BYTE_ROOM];
};

/* The line that is being assembled, and the slot for it. */
struct memo_key {
  struct string text;
  struct memo *slot; /* Null if the line is not to be remembered. */
  uint8_t mode;
  unsigned reference_count;
};

/* If the line at `as->pos` is known, moves past the statement and returns its memo. MODE stands for
   the settings that sources switch often. MEMOS is an array of MEMO_SLOTS, or null for none. */
static ALWAYS_INLINE const struct memo *memo_recall(struct assembler *as, struct memo *memos,
                                                    uint8_t mode, struct memo_key *key) {
  const char *line_end = memchr(as->pos, '\n', MEMO_TEXT_ROOM);
  *key = (struct memo_key){.mode = mode, .reference_count = as->expressions.reference_count};
  if (!line_end || !memos)
    return NULL;
  key->text = string_between(as->pos, line_end);
  const struct memo *memo = key->slot = &memos[(hash_string(key->text) + mode) % MEMO_SLOTS];
  if (memo->text_length != key->text.length || memo->mode != mode ||
      memcmp(memo->text, key->text.data, key->text.length) != 0)
    return NULL;
  as->pos += memo->statement_length;
  return memo;
}

/* The statement has been read, and SIZE BYTES are all that it came to. BYTES has MEMO_BYTE_ROOM. */
static inline void memo_remember(struct assembler *as, const struct memo_key *key,
                                 const void *bytes, size_t size) {
  struct memo *memo = key->slot;
  if (!memo || size > MEMO_BYTE_ROOM || as->expressions.reference_count != key->reference_count ||
      as->pos > key->text.data + key->text.length || as->message_count)
    return;
  memcpy(memo->text, key->text.data, sizeof memo->text);
  memcpy(memo->bytes, bytes, sizeof memo->bytes);
  memo->text_length = (uint8_t)key->text.length;
  memo->statement_length = (uint8_t)(as->pos - key->text.data);
  memo->mode = key->mode;
  memo->size = (uint8_t)size;
}

/* For a directive that changes what lines mean, beyond their mode. MEMOS may be null. */
static inline void memo_forget_all(struct memo *memos) {
  for (size_t i = 0; memos && i < MEMO_SLOTS; i++)
    memos[i].text_length = 0;
}

#endif
