/* The .if directives that are open. */
#ifndef BINLITE_GAS_DIRECTIVES_CONDITIONALS_H
#define BINLITE_GAS_DIRECTIVES_CONDITIONALS_H

#include "support/vector.h"

#include <stdbool.h>
#include <stdint.h>

struct assembler;

struct conditional {
  uint32_t location;
  bool was_skipping; /* Before it began. */
  bool is_decided;   /* No later branch may be taken. */
  bool has_else;
};

struct conditionals VECTOR(struct conditional);

/* Closes all but the outermost DEPTH. With IS_MISTAKE, each is reported as lacking its .endif. */
void conditionals_close(struct assembler *as, size_t depth, bool is_mistake);

#endif
