/* Reading the symbols of a link-time-optimisation object, which only its compiler's plugin can do.
 */
#ifndef BINLITE_BFDLITE_PLUGIN_SYMBOLS_H
#define BINLITE_BFDLITE_PLUGIN_SYMBOLS_H

#include "bfdlite/object/object.h"

/* Whether BYTES are LLVM bitcode, or an ELF or COFF object that holds GCC's intermediate code. */
bool plugin_is_needed(struct span bytes);

/* The same question about an object that is open already. */
bool plugin_is_needed_for(const struct object *object);

/* Offers BYTES to the plugin at PLUGIN_PATH, if that is not null, and then to those that are
   installed in the system's bfd-plugins folder. Returns false if none claims them. The symbols
   are in ARENA, and lie in stand-in sections. Any thread may call this. */
bool plugin_read_symbols(const char *plugin_path, struct span bytes, struct arena *arena,
                         struct object_symbols *symbols, struct error *error);

#endif
