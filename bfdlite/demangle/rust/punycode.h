/* Punycode (RFC 3492), in which Rust mangles identifiers that are not ASCII. */
#ifndef BINLITE_BFDLITE_DEMANGLE_RUST_PUNYCODE_H
#define BINLITE_BFDLITE_DEMANGLE_RUST_PUNYCODE_H

#include "bfdlite/demangle/attempt.h"

/* Prints ENCODED as UTF-8. An underscore stands for the RFC's hyphen. */
void emit_punycode(struct attempt *attempt, struct string encoded);

#endif
