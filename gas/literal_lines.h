/* Half the lines of a compiler's output are the likes of `.byte 0x4`, and few of them are
   different. The bytes of such a line are remembered under its text, so that the next need not be
   parsed. */
#ifndef BINLITE_GAS_LITERAL_LINES_H
#define BINLITE_GAS_LITERAL_LINES_H

#include "gas/emit.h"
#include "support/words.h"

/* The slot for the LENGTH characters at TEXT, which is under WORD_PADDING. KEY gets them. */
static ALWAYS_INLINE struct literal_line *literal_slot(struct assembler *as, const char *text,
                                                       unsigned length, uint64_t key[2]) {
  static const uint64_t ones_then_zeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
  const uint8_t *mask = (const uint8_t *)ones_then_zeros + WORD_PADDING - length;
  key[0] = load_le64((const uint8_t *)text) & load_le64(mask);
  key[1] = load_le64((const uint8_t *)text + 8) & load_le64(mask + 8);
  return &as->literal_lines[(key[0] * HASH_GOLDEN + key[1] * HASH_PI) >> (64 - LITERAL_LINE_BITS)];
}

/* If the line at TEXT is known, adds its bytes and returns its end. Otherwise returns null. */
static ALWAYS_INLINE const char *recall_literal_line(struct assembler *as, const char *text) {
  unsigned length = short_line_length(text);
  if (length == WORD_PADDING)
    return NULL;
  uint64_t key[2];
  const struct literal_line *line = literal_slot(as, text, length, key);
  if ((line->text[0] ^ key[0]) | (line->text[1] ^ key[1]) | (line->length ^ length))
    return NULL;
  announce_content(as, CONTENT_DATA);
  memcpy(buffer_reserve(&as->subsection->bytes, sizeof line->bytes), line->bytes,
         sizeof line->bytes);
  as->subsection->bytes.size += line->size;
  return text + length;
}

/* The statement has one operand, a number, and has come to the bytes from offset START on. */
static inline void remember_literal_line(struct assembler *as, size_t start) {
  const struct buffer *bytes = &as->subsection->bytes;
  unsigned length = short_line_length(as->statement);
  if (length == WORD_PADDING || as->statement + length != as->pos)
    return;
  uint64_t key[2];
  struct literal_line *line = literal_slot(as, as->statement, length, key);
  *line = (struct literal_line){
      {key[0], key[1]}, .size = (uint8_t)(bytes->size - start), .length = (uint8_t)length};
  memcpy(line->bytes, bytes->data + start, line->size);
}

#endif
