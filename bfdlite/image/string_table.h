/* Building a string table. An offset is final as soon as it is given. */
#ifndef BINLITE_BFDLITE_IMAGE_STRING_TABLE_H
#define BINLITE_BFDLITE_IMAGE_STRING_TABLE_H

#include "support/buffer.h"
#include "support/name_map.h"

/* A zeroed table is ready, and holds the empty string at offset 0. */
struct string_table {
  struct buffer bytes;
  struct name_map offsets;
};

/* Stores TEXT without looking for an earlier copy: the fast way, for names that seldom repeat. */
uint32_t string_table_append(struct string_table *table, struct string text);

/* Stores TEXT unless this function has stored it before. TEXT must outlive the table. */
uint32_t string_table_intern(struct string_table *table, struct string text);

/* Stores each of NAMES that is not null, and gives its offset in OFFSETS. Names that shared their
   bytes in the table STORED, which they were loaded from, still do. */
void string_table_append_all(struct string_table *table, const char *const *names, size_t count,
                             struct span stored, uint32_t *offsets);

/* The table so far. It is good until the next addition. */
struct span string_table_bytes(struct string_table *table);

void string_table_release(struct string_table *table);

#endif
