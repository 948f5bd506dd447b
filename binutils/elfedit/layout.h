/* Where the loader's tables go when they have changed size. Code and data never move.

   A table that still fits stays where it is. One that does not goes to the annex, a loadable
   segment above all others that holds only such tables. A later edit finds the annex and packs it
   again. A dynamic section that RELRO protects is the exception: RELRO grows to hold it.

   A new annex needs one more entry in the segment table. That table grows where it is, since strip
   and older kernels expect it there, and displaces the tables after it. Where something that cannot
   move is in the way, the segment table goes to the annex too. */
#ifndef BINLITE_BINUTILS_ELFEDIT_LAYOUT_H
#define BINLITE_BINUTILS_ELFEDIT_LAYOUT_H

#include "binutils/elfedit/linked_file.h"

enum { SMALLEST_PAGE_SIZE = 4096 };

struct extent {
  uint64_t offset, address, size;
};

static inline bool overlap(uint64_t start, uint64_t size, uint64_t other_start,
                           uint64_t other_size) {
  return size && other_size && (other_start - start < size || start - other_start < other_size);
}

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
  bool is_in_annex, is_in_relro_growth;
};

/* What RELRO and its loadable segment gain at one end. Whole pages are inserted in the file for it,
   so that the segments after it still map. All is zero if RELRO does not grow. */
struct relro_growth {
  uint64_t host_address; /* Where both segments started. */
  struct extent added; /* Its offset is the only one of a layout that counts the inserted pages. */
  uint64_t insertion_offset, inserted_size;
  uint32_t padding_section; /* The one that filled the added room, or 0. */
};

enum { BLOCK_LIMIT = 32 };

struct layout {
  struct linked_file *file;
  struct block blocks[BLOCK_LIMIT]; /* The segment table, then the others by offset. */
  size_t block_count;
  size_t annex;             /* Its index among the segments, or NO_ANNEX. */
  uint64_t page_size;       /* The largest alignment of the loadable segments but the annex. */
  uint64_t annex_alignment; /* The same, unless --page-size says otherwise. */
  struct relro_growth growth;

  /* The bytes before `head_end` keep their order. The annex follows them, and then the tail,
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

/* The bytes that the edited dynamic entries need, with their final DT_NULL. */
uint64_t size_of_entries(const struct linked_file *file);

/* If the dynamic section, ENTRIES, is in RELRO and no longer fits, tries to make room for it there.
   Returns whether it did. */
bool keep_entries_in_relro(struct layout *layout, struct block *entries);

/* Moves the blocks, mends all that points to them, and sets the edit's output. */
void apply_layout(const struct layout *layout);

#endif
