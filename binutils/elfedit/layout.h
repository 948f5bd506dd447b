/* Where the loader's tables go when they have changed size. Code and data never move.

   A table that still fits stays where it is. One that does not goes to the annex, a loadable
   segment above all others that holds only such tables. A later edit finds the annex and packs it
   again.

   A new annex needs one more entry in the segment table. That table grows where it is, since strip
   and older kernels expect it there, and displaces the tables after it. Where something that cannot
   move is in the way, the segment table goes to the annex too. */
#ifndef BINLITE_BINUTILS_ELFEDIT_LAYOUT_H
#define BINLITE_BINUTILS_ELFEDIT_LAYOUT_H

#include "binutils/elfedit/linked_file.h"

struct extent {
  uint64_t offset, address, size;
};

enum block_kind {
  BLOCK_SEGMENT_TABLE,
  BLOCK_INTERPRETER,
  BLOCK_NOTES,
  BLOCK_STRINGS,
  BLOCK_ENTRIES,
  BLOCK_OTHER_TABLE,
};

/* Bytes that can move, because only headers and dynamic entries point to them. */
struct block {
  enum block_kind kind;
  uint64_t alignment;
  struct extent before, after;
  bool is_in_annex;
};

enum { BLOCK_LIMIT = 32 };

struct layout {
  struct linked_file *file;
  struct block blocks[BLOCK_LIMIT]; /* The segment table, then the others by offset. */
  size_t block_count;
  size_t annex; /* Its index among the segments, or NO_ANNEX. */

  /* The bytes before `head_end` keep their offsets. The annex follows them, and then the tail,
     which is all that is not loaded. */
  uint64_t head_end, old_tail, new_tail;
};

#define NO_ANNEX SIZE_MAX

/* The block that held SIZE bytes at ADDRESS, or null. */
static inline const struct block *block_holding(const struct layout *layout, uint64_t address,
                                                uint64_t size) {
  for (size_t i = 0; i < layout->block_count; i++) {
    const struct extent *before = &layout->blocks[i].before;
    uint64_t lead = address - before->address;
    if (lead < before->size && size <= before->size - lead)
      return &layout->blocks[i];
  }
  return NULL;
}

/* Moves the blocks, mends all that points to them, and sets the edit's output. */
void apply_layout(const struct layout *layout);

#endif
