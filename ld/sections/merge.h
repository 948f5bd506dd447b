/* A merged section is cut into pieces: strings, or constants of one size. It keeps only those that
   no earlier section has, and references to the others go to that earlier copy. */
#ifndef BINLITE_LD_SECTIONS_MERGE_H
#define BINLITE_LD_SECTIONS_MERGE_H

#include "ld/link.h"

struct piece {
  uint32_t start; /* In the input section. */
  uint32_t owner; /* The index in the pool of the section that holds the copy. */
  union {
    uint32_t hash;   /* Until it has a place. */
    uint32_t offset; /* Of the copy, in its section's output. */
  };
  uint32_t slot : 31;   /* Of its contents, in the pool's table. */
  uint32_t is_kept : 1; /* It is that copy itself. */
};

enum { MERGE_BLOCK_SIZE = 32 };

/* Finds the piece at an offset without a search. */
struct merge_block {
  uint32_t earlier_pieces; /* How many start before the block. */
  uint32_t starts;         /* A bit for each byte of the block at which one starts. */
};

struct merge_table {
  struct piece *pieces; /* With one more, which starts at the section's end. */
  struct merge_block *blocks;
  uint32_t count;
  uint32_t guest_count;        /* How many later sections of the pool keep their pieces in this. */
  struct input_section **pool; /* The sections that share their pieces. */
};

/* The address of what was at OFFSET in SECTION. */
static inline uint64_t merged_address(const struct input_section *section, uint64_t offset) {
  const struct merge_table *table = section->pieces;
  uint64_t inside = (int64_t)offset < 0 ? 0 : min_u64(offset, section->input_size - 1);
  struct merge_block block = table->blocks[inside / MERGE_BLOCK_SIZE];
  uint32_t started = block.starts << (MERGE_BLOCK_SIZE - 1 - inside % MERGE_BLOCK_SIZE);
  const struct piece *piece = &table->pieces[block.earlier_pieces + count_set_bits(started) - 1];
  return section->output->address + table->pool[piece->owner]->offset + piece->offset +
         (offset - piece->start);
}

static inline struct string piece_bytes(const struct input_section *section,
                                        const struct piece *piece) {
  return (struct string){(const char *)section->data + piece->start, piece[1].start - piece->start};
}

/* The size of the string or constant at START in a section that is mergeable. */
size_t piece_size_at(const struct input_section *section, size_t start);

/* A section_writer. */
void write_merged(struct link *link, const struct input_section *section, uint8_t *out);

#endif
