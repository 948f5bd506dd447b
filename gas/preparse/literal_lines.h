/* Half the lines of a compiler's output are the likes of `.byte 0x4`, and few of those are
   different. The bytes of such a short line are remembered under its text. */
#ifndef BINLITE_GAS_PREPARSE_LITERAL_LINES_H
#define BINLITE_GAS_PREPARSE_LITERAL_LINES_H

#include "support/hash.h"
#include "support/words.h"

enum { LONGEST_LITERAL_LINE = WORD_PADDING, LITERAL_LINE_BITS = 10 };

struct literal_line {
  uint64_t text[2];
  uint8_t bytes[8];
  uint8_t size;
};

/* A zeroed table is empty and ready. */
struct literal_lines {
  struct literal_line slots[1 << LITERAL_LINE_BITS];
};

/* The slot for TEXT, which is padded and no longer than LONGEST_LITERAL_LINE. KEY gets the text. */
static ALWAYS_INLINE struct literal_line *literal_line_slot(struct literal_lines *lines,
                                                            struct string text, uint64_t key[2]) {
  load_short_text(text.data, text.length, key);
  return &lines->slots[(key[0] * HASH_GOLDEN + key[1] * HASH_PI) >> (64 - LITERAL_LINE_BITS)];
}

static ALWAYS_INLINE bool literal_line_has_key(const struct literal_line *line,
                                               const uint64_t key[2]) {
  return ((line->text[0] ^ key[0]) | (line->text[1] ^ key[1])) == 0;
}

#endif
