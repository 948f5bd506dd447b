/* Compiled code repeats its instructions: about half of a library's lines are, but for their
   address, the same as a recent one. Each thread keeps those texts, since copying one is several
   times faster than decoding and printing it again. */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LINE_CACHE_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_LINE_CACHE_H

#include "opcodes/disassembler.h"

enum { LINE_CACHE_BITS = 12, CACHED_TEXT_ROOM = 50 };

struct cached_line {
  const struct disassembler *machine; /* Null in an empty slot. */
  uint32_t key;                       /* From the text_key of the machine's instruction set. */
  uint8_t instruction_size, text_length;
  char text[CACHED_TEXT_ROOM]; /* All that follows the address. */
};

struct line_cache {
  struct cached_line slots[1 << LINE_CACHE_BITS];
};

/* The only slot that can hold KEY. A later line takes it over. */
static inline struct cached_line *line_cache_slot(struct line_cache *cache, uint32_t key) {
  return &cache->slots[(uint32_t)(key * UINT32_C(0x9e3779b1)) >> (32 - LINE_CACHE_BITS)];
}

#endif
