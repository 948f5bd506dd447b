/* Compilers write the same few instructions over and over. The bytes of one that names no symbol
   are remembered under the text of its line, so that the next such line need not be parsed. */
#ifndef BINLITE_GAS_TARGET_X86_MEMO_H
#define BINLITE_GAS_TARGET_X86_MEMO_H

#include "gas/target/x86/x86.h"

enum { MEMO_SLOTS = 4096, MEMO_TEXT_ROOM = 44, MEMO_BYTE_ROOM = 16 };

struct x86_memo {
  char text[MEMO_TEXT_ROOM];
  uint8_t text_length, statement_length;
  uint8_t dialect, size;
  uint8_t bytes[MEMO_BYTE_ROOM];
};

/* The line that is being assembled, and the slot for it. */
struct x86_memo_key {
  struct string text;
  struct x86_memo *slot; /* Null if the line is not to be remembered. */
  uint8_t dialect;
  unsigned reference_count;
};

/* If the line at `as->pos` is known, adds its bytes and moves past the statement. */
bool x86_recall(struct assembler *as, struct x86_memo_key *key);

/* For a directive that changes what lines mean, beyond their mode and syntax. */
void x86_forget_lines(struct assembler *as);

/* The statement has been read, and ENCODING is all that it came to. */
void x86_remember(struct assembler *as, const struct x86_memo_key *key,
                  const struct x86_encoding *encoding);

#endif
