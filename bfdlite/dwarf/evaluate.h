/* Evaluating the DWARF expressions of call frame rules, in a stopped 64-bit process. */
#ifndef BINLITE_BFDLITE_DWARF_EVALUATE_H
#define BINLITE_BFDLITE_DWARF_EVALUATE_H

#include "support/span.h"

/* The process, as an expression sees it. Each call fails for what is not known. */
struct dwarf_process {
  const void *context;
  bool (*read_register)(const void *context, uint64_t number, uint64_t *value);
  bool (*read_memory)(const void *context, uint64_t address, unsigned size, uint64_t *value);
  bool big_endian;
};

/* The stack starts with *FIRST, unless that is null. This fails for an operation that a frame rule
   cannot have, and for an expression that does not end soon. */
bool dwarf_evaluate(struct span expression, const struct dwarf_process *process,
                    const uint64_t *first, uint64_t *result);

#endif
