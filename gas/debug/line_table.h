/* The DWARF line table. Its rows come from .loc or, with -g, from the instructions' own lines.
   They are encoded after layout, when the distances between them are known. */
#ifndef BINLITE_GAS_DEBUG_LINE_TABLE_H
#define BINLITE_GAS_DEBUG_LINE_TABLE_H

#include "gas/assembler.h"

enum line_flag {
  LINE_IS_STATEMENT = 1 << 0,
  LINE_BASIC_BLOCK = 1 << 1,
  LINE_PROLOGUE_END = 1 << 2,
  LINE_EPILOGUE_BEGIN = 1 << 3,
  LINE_RESETS_VIEW = 1 << 4,
};

struct line_row {
  struct fragment *fragment;
  uint32_t offset;
  uint32_t file, line, column, discriminator;
  uint16_t instruction_set;
  uint8_t flags;
};

/* The operands of a .loc in its usual form. */
struct plain_loc {
  uint32_t file, line, column;
  uint16_t discriminator;
  uint8_t changed_flags, flags;
};

/* The rows of one subsection. */
struct line_sequence {
  struct VECTOR(struct line_row) rows;
  /* Rows at one address are numbered from 0. This is the last row's number, its view. */
  struct expression view;
};

struct line_file {
  const char *name; /* Null in a slot that has not been given. */
  uint32_t folder;
  bool has_checksum;
  uint64_t checksum_high, checksum_low;
};

struct line_table {
  struct symbol *last_label; /* While the program is written. */
  int version;
  bool describes_source;
  struct line_row next_row;
  bool next_row_is_pending;
  struct VECTOR(struct line_file) files;
  struct string_list folders; /* The first is the compilation's, or null for the current one. */
  struct name_map folder_numbers, source_numbers;
  struct VECTOR(struct section *) sections; /* Those with rows, in order of their first. */
};

extern const struct directive line_directives[];

void line_table_init(struct assembler *as);

void directive_loc(struct assembler *as, int unused);

/* A .loc whose operands have been read already. VIEW may be null. Returns false, and adds no row,
   if the file is not assigned or the view's name is not new. */
bool line_table_add_loc(struct assembler *as, const struct plain_loc *loc,
                        const struct symbol_key *view);

/* To be called when `wants_line_row` or `marks_labels` asks for it. */
void line_table_mark_instruction(struct assembler *as);
void line_table_mark_label(struct assembler *as);

/* After layout: .debug_line, and a compilation unit if the source has none. */
void write_line_table(struct assembler *as);

/* line_files.c: the tables of files and folders. */
void directive_file(struct assembler *as, int unused);
uint32_t source_file_number(struct assembler *as, struct string path);
void emit_file_tables(struct assembler *as);
const char *compilation_folder(struct assembler *as);
const char *with_prefix_mapped(struct assembler *as, const char *path);

/* Appends TEXT to a section of strings, and returns its offset there. */
uint64_t add_debug_string(struct assembler *as, struct section *strings, struct string text);
struct section *debug_string_section(struct assembler *as, const char *name);

/* Writes .debug_info and its companions, for a unit whose line table is LINES. */
void write_compilation_unit(struct assembler *as, const struct section *lines);

/* After layout, a label at the end of SECTION. */
struct symbol *end_of_section(struct assembler *as, struct section *section);

#endif
