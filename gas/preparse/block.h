/* Most lines of a compiler's output are plain: a label, literal data, a symbol or the distance
   between two, or a .loc. What such a line says does not depend on the lines before it, so any
   thread can work it out ahead. A block is the plain lines of one stretch of a source file. The
   parser reads the other lines. It also passes over plain lines, in a comment or a false branch. */
#ifndef BINLITE_GAS_PREPARSE_BLOCK_H
#define BINLITE_GAS_PREPARSE_BLOCK_H

#include "gas/debug/line_table.h"
#include "gas/preparse/literal_lines.h"

enum plain_kind {
  NOT_PLAIN,
  PLAIN_BYTES,   /* One or more lines of literal data. */
  PLAIN_LABEL,   /* It has one name. */
  PLAIN_INTEGER, /* `size` bytes, with one name or the difference of two. */
  PLAIN_ULEB,    /* The same in LEB128. */
  PLAIN_LOC,     /* It has a name if it has a view. */
};

struct plain_line {
  uint32_t start, end; /* Offsets in the file: of the statement, and of the end of the line. */
  uint16_t index, end_index; /* Its range in the block's `names` or `bytes`. */
  uint8_t kind;              /* enum plain_kind */
  uint8_t size;
  bool is_adjacent; /* The statement before it is plain too. */
  struct plain_loc loc;
};

enum {
  BLOCK_TEXT_LIMIT = 64 << 10,
  BLOCK_LINE_ROOM = 896,
  BLOCK_NAME_ROOM = 768,
  BLOCK_BYTE_ROOM = 16 << 10,
  BLOCK_BYTE_PADDING = 32, /* This many bytes can be read at any place in `bytes`. */
};

struct block {
  uint32_t start, end; /* The offsets of the text that it covers. */
  uint32_t name_count;
  struct plain_line lines[BLOCK_LINE_ROOM + 1]; /* After the last comes one that starts at `end`. */
  struct symbol_key names[BLOCK_NAME_ROOM];
  uint8_t bytes[BLOCK_BYTE_ROOM + BLOCK_BYTE_PADDING];
};

/* What one thread needs to fill blocks. It must read nothing of AS that a statement can change. */
struct scanner *scanner_new(const struct assembler *as);

/* Fills BLOCK from the lines of TEXT that start at an offset from START up to END, or from as many
   of them as it has room for. TEXT is padded. */
void scan_block(struct scanner *scanner, const char *text, size_t start, size_t end,
                struct block *block);

/* For a line that is in no block. Sets LITERAL's bytes, or leaves it alone if the line at TEXT is
   not literal data that fits there. */
void scan_literal_line(struct scanner *scanner, const char *text, struct literal_line *literal);

#endif
