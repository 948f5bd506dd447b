/* Compilers write the same few instructions over and over. If one names no symbol, its target
   remembers the encoding under the text of the line, so that the next such line is not parsed. */
#ifndef BINLITE_GAS_MEMO_H
#define BINLITE_GAS_MEMO_H

#include "gas/assembler.h"
#include "support/bits.h"
#include "support/byte_match.h"
#include "support/words.h"

enum { MEMO_TEXT_ROOM = LINE_STEP, MEMO_BYTE_ROOM = 16 };

struct memo {
  char text[MEMO_TEXT_ROOM];
  uint64_t context; /* From memo_context. */
  uint8_t text_length, statement_length, size;
  uint8_t bytes[MEMO_BYTE_ROOM];
};

/* The line that is being assembled, and the slot for it. */
struct memo_key {
  struct string text;
  struct memo *slot; /* Null if the line is not to be remembered. */
  uint64_t context;
  unsigned reference_count;
};

void memos_init(struct assembler *as);

/* For a directive that changes what lines mean, beyond their mode. */
static inline void memo_forget_all(struct assembler *as) { as->memos.generation++; }

/* All that an encoding depends on besides its text, as a number that is never zero. MODE stands for
   the target's settings that sources switch often. */
static inline uint64_t memo_context(const struct assembler *as, uint32_t mode) {
  return (uint64_t)as->memos.generation << 32 | mode;
}

/* TEXT is padded, and shorter than MEMO_TEXT_ROOM. */
static ALWAYS_INLINE uint64_t memo_hash(struct string text) {
  uint64_t head[2];
  uint64_t tail[2];
  size_t head_length = min_u64(text.length, WORD_PADDING);
  load_short_text(text.data, head_length, head);
  load_short_text(text.data + head_length, text.length - head_length, tail);
  return hash_combine(head[0] + tail[1], head[1] + tail[0] * HASH_GOLDEN);
}

/* This compares a fixed number of bytes, which needs no call and no branch on the length. */
static ALWAYS_INLINE bool memo_has_text(const struct memo *memo, struct string text) {
  const uint8_t *ours = (const uint8_t *)memo->text;
  const uint8_t *theirs = (const uint8_t *)text.data;
  uint64_t equal = equal_bytes(ours, theirs) |
                   equal_bytes(ours + BYTES_PER_MATCH, theirs + BYTES_PER_MATCH) << BYTES_PER_MATCH;
  return lowest_set_bit(~equal) >= text.length && memo->text_length == text.length;
}

/* If the line at `as->pos` is known in this MODE, moves past the statement and returns its memo. */
static ALWAYS_INLINE const struct memo *memo_recall(struct assembler *as, uint32_t mode,
                                                    struct memo_key *key) {
  *key = (struct memo_key){.text = {as->pos, count_before_line_end(as->pos)},
                           .context = memo_context(as, mode),
                           .reference_count = as->expressions.reference_count};
  if (key->text.length >= MEMO_TEXT_ROOM)
    return NULL;
  key->slot = &as->memos.slots[(memo_hash(key->text) + mode) & (as->memos.slot_count - 1)];
  if (!memo_has_text(key->slot, key->text) || key->slot->context != key->context)
    return NULL;
  as->pos += key->slot->statement_length;
  return key->slot;
}

/* Remembers the SIZE BYTES of the statement that has just been read, unless it named a symbol.
   After any message nothing is remembered, so that each is repeated. BYTES has MEMO_BYTE_ROOM. */
void memo_remember(struct assembler *as, const struct memo_key *key, const void *bytes,
                   size_t size);

/* The same for an instruction that is one WORD, and the word that such a memo holds. */
void memo_remember_word(struct assembler *as, const struct memo_key *key, uint32_t word);

static inline uint32_t memo_word(const struct memo *memo) { return load_le32(memo->bytes); }

#endif
