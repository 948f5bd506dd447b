/* The mangling schemes. Each has the contract of `demangle`, and refuses others' names quickly. */
#ifndef BINLITE_BFDLITE_DEMANGLE_SCHEMES_H
#define BINLITE_BFDLITE_DEMANGLE_SCHEMES_H

#include "bfdlite/demangle/demangle.h"

bool demangle_itanium(struct writer *out, struct string name,
                      const struct demangle_options *options);
bool demangle_msvc(struct writer *out, struct string name, const struct demangle_options *options);
bool demangle_rust_legacy(struct writer *out, struct string name,
                          const struct demangle_options *options);
bool demangle_rust_v0(struct writer *out, struct string name,
                      const struct demangle_options *options);

#endif
