/* The pieces that readelf's listings are made of: names, flags, headings and rows. */
#ifndef BINLITE_BINUTILS_READELF_TEXT_H
#define BINLITE_BINUTILS_READELF_TEXT_H

#include "binutils/readelf/readelf.h"

#include <inttypes.h>

/* Reports damage, with the file's name. */
void complain(const struct view *view, const char *format, ...) PRINTF_LIKE(2, 3);

/* A name from the file, whole, with control characters made visible. */
void write_visible_name(struct writer *out, const char *text);

/* A symbol's name, demangled if asked for. */
void write_whole_name(struct writer *out, const char *name);

/* The same, but unless the output is wide, it is cut to WIDTH columns.
   As in printf, a negative WIDTH also pads. Returns the columns used. */
size_t write_clipped(struct writer *out, const char *name, int width);

/* Never null: a name that is missing or damaged says so. */
const char *section_name(const struct view *view, const struct elf_section *section);

/* As GNU readelf shows it: cut to 256 bytes, and with each byte that is not ASCII in hex. */
void write_section_name(struct writer *out, const struct view *view,
                        const struct elf_section *section);

/* The same in a column, as write_clipped does it. */
void write_clipped_section_name(struct writer *out, const char *name, int width);

/* "'NAME'". */
void write_quoted_section_name(const struct view *view, const struct elf_section *section);

/* Starts a heading: with "In linked file 'NAME' " and LINKED for such a file, and else PLAIN. */
void start_heading(const struct view *view, const char *plain, const char *linked);

/* "SENTENCE in this file.", after an empty line. Writes nothing under --json. */
void write_absence(const struct view *view, const char *sentence);

/* C's "%-*.*s": TEXT, cut or padded to WIDTH. */
void write_exactly(struct writer *out, const char *text, size_t width);

/* "1 entry" or "2 entries". */
void write_entry_count(struct writer *out, uint64_t count);

/* Each byte in hex, and a space after it. */
void write_spaced_bytes(struct writer *out, struct span bytes);

/* C's "%#x", which gives zero no prefix. */
void write_prefixed_hex(struct writer *out, uint64_t value);

/* Writes the name of each set bit that NAMES has, each after a SEPARATOR, and returns the rest. */
uint64_t write_flag_names(struct writer *out, const struct named_value *names, uint64_t flags,
                          const char *separator);

/* A label that is made up on the spot, such as "LOOS+0x5". */
struct label {
  char text[64];
};

const char *format_label(struct label *label, const char *format, ...) PRINTF_LIKE(2, 3);

/* Moves what has been written to TEXT into a JSON string, and releases TEXT. */
void json_take_text(struct json *json, const char *key, struct writer *text);

/* A table with very many rows, which are written on all cores. */
struct rows {
  const char *key; /* Of the JSON array. */
  size_t count;
  const void *table;
  void (*write_text)(const void *table, size_t index, struct writer *out);
  void (*write_json)(const void *table, size_t index, struct json *json);
  /* Starts to load what a later row will need from far away in the file. May be null. */
  void (*prefetch)(const void *table, size_t index);
};

void write_rows(const struct view *view, const struct rows *rows);

/* These do nothing for text, so that a part needs no test around them. */
void begin_list(const struct view *view, const char *key);
void end_list(const struct view *view);
void end_item(const struct view *view);

#endif
