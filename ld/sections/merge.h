/* A merged section is cut into pieces: strings, or constants of one size. It keeps only those that
   no earlier section has, and references to the others go to that earlier copy. */
#ifndef BINLITE_LD_SECTIONS_MERGE_H
#define BINLITE_LD_SECTIONS_MERGE_H

#include "ld/link.h"

struct piece {
  uint32_t start; /* In the input section. */
  uint32_t owner; /* The index in the pool of the section that holds the copy. */
  union {
    uint32_t hash;      /* Until it has been looked up. */
    uint32_t alignment; /* While tails are being shared. */
    uint32_t offset;    /* Of the copy, in its section's output. */
  };
  bool is_kept; /* It is that copy itself. */
};

enum { MERGE_BLOCK_SIZE = 32 };

struct merge_table {
  struct piece *pieces;     /* With one more, which starts at the section's end. */
  uint32_t *first_of_block; /* The piece that holds the first byte of each block. */
  uint32_t count;
  uint32_t guest_count;        /* How many later sections of the pool keep their pieces in this. */
  struct input_section **pool; /* The sections that share their pieces. */
};

/* The address of what was at OFFSET in SECTION. */
static inline uint64_t merged_address(const struct input_section *section, uint64_t offset) {
  const struct merge_table *table = section->pieces;
  uint64_t inside = (int64_t)offset < 0 ? 0 : min_u64(offset, section->input_size - 1);
  const struct piece *piece = &table->pieces[table->first_of_block[inside / MERGE_BLOCK_SIZE]];
  while (piece[1].start <= inside)
    piece++;
  return section->output->address + table->pool[piece->owner]->offset + piece->offset +
         (offset - piece->start);
}

/* The size of the string or constant at START in a section that is mergeable. */
size_t piece_size_at(const struct input_section *section, size_t start);

/* A section_writer. */
void write_merged(struct link *link, const struct input_section *section, uint8_t *out);

#endif
