/* A unit's line program, made searchable by address. */
#ifndef BINLITE_BFDLITE_DWARF_LINE_INDEX_H
#define BINLITE_BFDLITE_DWARF_LINE_INDEX_H

#include "bfdlite/dwarf/line_program.h"
#include "bfdlite/dwarf/range_index.h"

/* The path of each file that PROGRAM lists, by its number, joined to its folders in ARENA. */
struct string_list dwarf_file_paths(const struct dwarf_unit *unit,
                                    struct dwarf_line_program program, struct arena *arena);

struct line_checkpoint {
  struct dwarf_line_state row;
  const uint8_t *next; /* The instruction after the one that made the row. */
};

/* The rows are not kept, since filling memory with them takes longer than decoding them. The index
   has the machine's state at every few rows, and a question runs on from the nearest. */
struct line_index {
  uint64_t code_start;          /* Sequences that start below it are those of discarded code. */
  struct range_index sequences; /* Items index `sequence_ends`. */
  struct sequence_ends VECTOR(size_t) sequence_ends; /* Where each one's checkpoints end. */
  struct line_checkpoints VECTOR(struct line_checkpoint) checkpoints;
};

void line_index_build(struct line_index *index, const struct dwarf_line_program *program,
                      uint64_t code_start);
void line_index_release(struct line_index *index);

bool line_index_find(const struct line_index *index, const struct dwarf_line_program *program,
                     uint64_t address, struct dwarf_line_state *row);

#endif
