/* size has two reports: the classic summary of each object, and a breakdown that charges every
   byte of a file to a section, a symbol or a source file. */
#ifndef BINLITE_BINUTILS_SIZE_SIZE_H
#define BINLITE_BINUTILS_SIZE_SIZE_H

#include "binutils/inspect/records.h"
#include "binutils/inspect/walk.h"

enum size_format { FORMAT_BERKELEY, FORMAT_SYSV, FORMAT_GNU };

/* What a breakdown may charge bytes to. */
enum level { LEVEL_SECTION, LEVEL_SYMBOL, LEVEL_SOURCE, LEVEL_MEMBER, LEVEL_COUNT };

extern const struct option_keyword level_names[]; /* By level. */

struct size_options {
  int format; /* enum size_format */
  int radix;
  bool totals, common, json;
  const char *target;
  struct name_style names;

  enum level levels[LEVEL_COUNT]; /* From the outermost. None asks for the summary. */
  size_t level_count;
  bool diff, html, by_memory;
  const char *html_path; /* Null for standard output. */
  uint64_t most_rows;    /* Under each heading. */
};

extern struct size_options options;

/* Fills in `options`, and returns the files. */
struct string_list parse_options(int argc, char **argv);

enum { NUMBER_TEXT_ROOM = 2 * FORMAT_NUMBER_ROOM };

/* NUMBER in the chosen radix, with C's prefix for it. Returns TEXT. */
static inline const char *number_text(char *text, uint64_t number) {
  char *to = format_text(text, options.radix == 16 ? "0x" : options.radix == 8 ? "0" : "");
  *format_padded(to, number, (unsigned)options.radix, 0, ' ') = '\0';
  return text;
}

static inline void write_number(struct writer *out, uint64_t number, size_t width) {
  char text[NUMBER_TEXT_ROOM];
  if (options.radix == 10)
    write_padded(out, number, 10, (unsigned)width, ' ');
  else
    write_right(out, number_text(text, number), width);
}

struct inspection_failures summarise_files(struct string_list paths);
struct inspection_failures break_down_files(struct string_list paths);

#endif
