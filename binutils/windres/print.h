/* Writing resources as a script that compiles to them again. */
#ifndef BINLITE_BINUTILS_WINDRES_PRINT_H
#define BINLITE_BINUTILS_WINDRES_PRINT_H

#include "bfdlite/coff/resource.h"
#include "support/named_value.h"
#include "support/writer.h"

struct printer {
  struct writer out;
  const struct resource *resource;
  struct cursor data; /* If it fails or is not used up, the resource is printed as raw data. */
  unsigned depth;
};

void print_script(struct writer *out, const struct resource_list *list);

/* Each prints a whole statement from `data`. */
void print_accelerators(struct printer *printer);
void print_dialog(struct printer *printer);
void print_menu(struct printer *printer);
void print_string_table(struct printer *printer);
void print_version(struct printer *printer);

/* The name, KEYWORD or else the type, and the attributes, with no line break. */
void print_heading(struct printer *printer, const char *keyword);
void print_attributes(struct printer *printer);

/* Starts a line at the current depth, with WORDS. */
void print_line(struct printer *printer, const char *words);

/* Too deep a BEGIN fails `data`. */
void print_begin(struct printer *printer);
void print_end(struct printer *printer);

void print_text(struct printer *printer, struct span units);
void print_id(struct printer *printer, struct resource_id id);

/* These put ", " before each item. A flag that TABLE does not name fails `data`. */
void print_decimal(struct printer *printer, int64_t value);
void print_hex(struct printer *printer, uint32_t value);
void print_flags(struct printer *printer, unsigned flags, const struct named_value *table);

/* With its BEGIN and END. */
void print_raw_data(struct printer *printer, struct span data);

/* Moves to a multiple of four bytes from the start of the resource, or else to the end. */
void skip_padding(const struct printer *printer, struct cursor *cursor);

#endif
