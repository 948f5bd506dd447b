/* Raw memory images: plain bytes, Intel HEX, Motorola S-records and Verilog hex. */
#ifndef BINLITE_BFDLITE_RAW_RAW_H
#define BINLITE_BFDLITE_RAW_RAW_H

#include "bfdlite/image/pieces.h"
#include "support/arena.h"
#include "support/error.h"

enum raw_format { RAW_NONE, RAW_SREC, RAW_VERILOG, RAW_BINARY, RAW_IHEX, RAW_FORMAT_COUNT };

/* A run of bytes at an address. */
struct raw_block {
  const char *name; /* As a section: ".data" in a binary, and otherwise ".sec1" and so on. */
  uint64_t address;
  struct span bytes;
  uint64_t file_offset; /* Of the first record. */
};

struct raw_memory {
  struct raw_block *blocks;
  size_t count;
  uint64_t entry;
};

const char *raw_format_name(enum raw_format format);

/* These give RAW_NONE if they do not know. Only Intel HEX and S-records can be recognised. */
enum raw_format raw_format_named(const char *name);
enum raw_format raw_recognise(struct span bytes);

/* The blocks are in ARENA, in the file's order. */
bool raw_read(enum raw_format format, struct span bytes, struct arena *arena,
              struct raw_memory *memory, struct error *error);

/* The symbols that stand for a binary file: `_binary_NAME_start`, `_end` and `_size`. */
enum { RAW_BINARY_SYMBOL_COUNT = 3 };

struct raw_symbol {
  const char *name;
  uint64_t value;
  bool is_absolute;
};

void raw_binary_symbols(const char *file_name, uint64_t size, struct arena *arena,
                        struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT]);

/* The same with PREFIX in place of `_binary_NAME`. */
void raw_prefixed_symbols(const char *prefix, uint64_t size, struct arena *arena,
                          struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT]);

struct raw_style {
  const char *title;     /* For the header of S-records. */
  uint64_t record_size;  /* The most data in an S-record; 0 for the usual 16 bytes. */
  bool forces_s3;        /* Even low addresses take four bytes. */
  uint64_t word_size;    /* Verilog's: 1, 2, 4, 8 or 16 bytes; 0 for 1. */
  bool is_little_endian; /* How Verilog's words are read from memory. */
};

/* Appends the file to PIECES, which starts empty. Where blocks overlap in a binary, the later one
   wins. A block with null data is zeros. */
bool raw_write(enum raw_format format, const struct raw_memory *memory,
               const struct raw_style *style, struct arena *arena, struct piece_list *pieces,
               struct error *error);

#endif
