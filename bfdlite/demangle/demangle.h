/* Turning mangled symbol names back into source names. These calls keep no state, so any thread
   may make them, and a name of ordinary size needs no allocation. */
#ifndef BINLITE_BFDLITE_DEMANGLE_DEMANGLE_H
#define BINLITE_BFDLITE_DEMANGLE_DEMANGLE_H

#include "support/writer.h"

enum demangle_style { DEMANGLE_NONE, DEMANGLE_AUTO, DEMANGLE_GNU_V3, DEMANGLE_RUST, DEMANGLE_MSVC };

/* Zeroed options demangle nothing. {.style = DEMANGLE_AUTO} is what `nm -C` does. */
struct demangle_options {
  enum demangle_style style;
  bool no_parameters;    /* Print only a function's name. */
  bool verbose;          /* Spell out std::string and its kin, and keep Rust's hashes. */
  bool types;            /* Also take a bare type, such as "PKc". */
  bool no_recurse_limit; /* Take C++ names of over DEMANGLE_LENGTH_LIMIT bytes. */
};

/* A name that passes one of these limits is treated as not mangled. */
enum {
  DEMANGLE_LENGTH_LIMIT = 1024,
  DEMANGLE_DEPTH_LIMIT = 1024,
  DEMANGLE_OUTPUT_LIMIT = 1 << 20,
  DEMANGLE_WORK_LIMIT = 1 << 21, /* Steps of parsing and printing. */
};

/* Sets STYLE from its name on a command line, such as "gnu-v3". */
bool demangle_style_named(const char *name, enum demangle_style *style);

/* If all of NAME is a mangled name, writes its source form. If not, writes nothing and fails. */
bool demangle(struct writer *out, struct string name, const struct demangle_options *options);

/* The same for a name from a symbol table, whose leading dots and dollar signs, and whose suffix
   from the first '@' on, are kept around the result. Only here does DEMANGLE_AUTO take
   Visual C++ names, since in other text a question mark is rarely the start of one. */
bool demangle_symbol(struct writer *out, struct string name,
                     const struct demangle_options *options);

/* Writes a symbol's source form if it has one, and else NAME as it is. */
static inline void write_demangled(struct writer *out, struct string name,
                                   const struct demangle_options *options) {
  if (options->style == DEMANGLE_NONE || !demangle_symbol(out, name, options))
    write_string(out, name);
}

#endif
