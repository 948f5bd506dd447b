/* Prime paths, for -fpath-coverage: the loops of a function, and the paths without a repeated block
   that are part of no longer one. The notes only count them, so they are found again here. */
#ifndef BINLITE_BINUTILS_GCOV_PATHS_H
#define BINLITE_BINUTILS_GCOV_PATHS_H

#include "binutils/gcov/source.h"

struct path_step {
  const struct block *block;
  const struct arc *arc; /* To the next step. Null in the last. */
};

struct prime_path {
  uint32_t id;
  bool is_covered;
  const struct path_step *steps;
  size_t length;
};

typedef void path_visitor(void *context, const struct prime_path *path);

struct ratio path_coverage(const struct function *function);

/* Visits the paths in the compiler's order, which is by the numbers of their blocks. It reports an
   error if the graph does not have the paths that the notes count. */
void visit_prime_paths(const struct function *function, path_visitor *visit, void *context);

#endif
