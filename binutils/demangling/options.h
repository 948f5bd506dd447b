/* The demangling options that the programs share. A program adds $(DEMANGLING_FILES) to its
   sources and {.include = demangle_option_rows} to its option table. */
#ifndef BINLITE_BINUTILS_DEMANGLING_OPTIONS_H
#define BINLITE_BINUTILS_DEMANGLING_OPTIONS_H

#include "bfdlite/demangle/demangle.h"
#include "support/options.h"

/* What the rows set. The style is DEMANGLE_NONE until an option asks for another. */
extern struct demangle_options demangle_options;

/* -C and --demangle[=STYLE], --no-demangle, --recurse-limit and --no-recurse-limit. */
extern const struct option_row demangle_option_rows[];

/* The handler of --demangle, for a program that spells the option in its own way. */
void choose_demangle_style(const struct option_row *row, const char *style);

#endif
