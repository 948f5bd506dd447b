/* Look-up in the tables of names that opcodes/generator/names.h builds. They hold offsets in place
   of pointers, so that loading a program costs no relocations. */
#ifndef BINLITE_OPCODES_NAME_INDEX_H
#define BINLITE_OPCODES_NAME_INDEX_H

#include "support/hash.h"

/* A pool holds each name after a byte for its length. This many bytes can be read from any name. */
enum { POOLED_NAME_ROOM = 32 };

static inline struct string pooled_name(const char *pool, unsigned offset) {
  return (struct string){pool + offset + 1, (unsigned char)pool[offset]};
}

/* Writes the name at TO and returns its end. Scribbles on POOLED_NAME_ROOM bytes. */
static inline char *format_pooled_name(char *to, const char *pool, unsigned offset) {
  memcpy(to, pool + offset + 1, POOLED_NAME_ROOM);
  return to + (unsigned char)pool[offset];
}

/* An index is a power of two of these, with linear probing. An empty one has the value zero. */
struct name_slot {
  uint16_t name, value;
};

/* The value of NAME, in whichever case it is written, or zero. */
unsigned name_index_find(const struct name_slot *slots, size_t slot_count, const char *pool,
                         struct string name);

#endif
