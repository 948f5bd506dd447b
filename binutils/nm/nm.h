/* nm lists the symbols of object files: it chooses them, sorts them and prints them. */
#ifndef BINLITE_BINUTILS_NM_NM_H
#define BINLITE_BINUTILS_NM_NM_H

#include "binutils/inspect/records.h"
#include "binutils/inspect/walk.h"

enum listing_format { FORMAT_BSD, FORMAT_SYSV, FORMAT_POSIX, FORMAT_JUST_SYMBOLS };
enum listing_order { ORDER_BY_NAME, ORDER_BY_ADDRESS, ORDER_BY_SIZE, ORDER_AS_STORED };

struct nm_options {
  bool dynamic, synthetic, debugging, special, no_weak, diff;
  bool external_only, undefined_only, defined_only;
  int order; /* enum listing_order */
  bool reverse;
  bool locale_collates; /* The user's locale does not sort by bytes. */
  int format;           /* enum listing_format */
  int radix;
  bool print_size, print_index, line_numbers, without_versions, quiet, json;
  bool file_name_per_symbol, file_name_per_file;
  const char *indirect_letters, *target, *plugin;
  struct name_style names;
};

extern struct nm_options options;

/* Fills in `options`, and returns the files. */
struct string_list parse_options(int argc, char **argv);

struct listed_symbol {
  const struct object_symbol *symbol;
  struct string name;
  uint64_t size;
  uint64_t hash; /* For write_recurring_symbol_name. */
};

/* The symbols of one object that are to be printed. */
struct listing {
  const struct inspected_file *file;
  struct object *object; /* Null for symbols that came from a plugin. */
  unsigned address_bits;
  struct listed_symbol *symbols;
  size_t count;
  struct symbol_lines *lines; /* Null without --line-numbers. */
};

/* Sorting by size also drops the symbols that have none. */
void sort_listing(struct listing *listing);

void write_archive_heading(struct writer *out, const struct archive *archive);
void write_listing(struct writer *out, const struct listing *listing);

/* The symbol's class, with the user's letters for indirect functions. */
char letter_of(const struct object_symbol *symbol);

void json_listed_symbol(struct json *json, const struct listing *listing,
                        const struct listed_symbol *listed);
void json_index_entry(struct json *json, const struct archive_symbol *symbol, const char *member);

/* Lists how the exports changed. Returns false if a program linked to the old ones could break. */
bool diff_libraries(const char *old_path, const char *new_path);

/* Where each symbol is defined or, if it is undefined, first used. */
struct symbol_lines *symbol_lines_open(const struct listing *listing);
bool find_symbol_line(const struct symbol_lines *lines, const struct object_symbol *symbol,
                      struct source_position *position);
void symbol_lines_close(struct symbol_lines *lines);

#endif
