/* From a location to the file and line that a person would name. */
#ifndef BINLITE_GAS_LOCATION_H
#define BINLITE_GAS_LOCATION_H

#include "gas/assembler.h"

struct file_line {
  struct string file;
  uint32_t line;
};

struct source *location_source(struct assembler *as, uint32_t location);

/* Where the text was written, as the preprocessor's line markers have it. For an expansion, that is
   a line of the macro's definition. */
struct file_line location_file_line(struct assembler *as, uint32_t location);

/* The line's number in its own source, from 1, whatever any marker says. */
uint32_t location_physical_line(struct assembler *as, uint32_t location);

/* The text of the line that holds LOCATION, and how far into it LOCATION is. */
struct string location_line_text(struct assembler *as, uint32_t location, size_t *column);

/* The outermost call of a macro that led to LOCATION, or else LOCATION itself. */
uint32_t location_outside_macros(struct assembler *as, uint32_t location);

#endif
