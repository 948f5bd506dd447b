/* Matching symbols against version scripts and dynamic lists. */
#ifndef BINLITE_LD_SYMBOLS_MATCHER_H
#define BINLITE_LD_SYMBOLS_MATCHER_H

#include "ld/link.h"

struct version_match {
  const struct version_pattern *pattern;
  const struct version_node *node;
};

/* Each pair is for names as they are, and for demangled ones. */
struct symbol_matcher {
  struct name_map exact[2];
  struct pattern_index indexes[2];               /* Of the wildcards. */
  struct VECTOR(struct version_match) wildcards; /* The strongest first. */
  bool has_cxx;
};

/* NODES must outlive the matcher. */
void compile_matcher(struct link *link, const struct version_node *nodes, size_t count,
                     struct symbol_matcher *matcher);

/* An exact name beats a wildcard, which beats a lone star. Among equals, global beats local.
   Null if nothing matches. Any thread may ask. */
const struct version_match *match_symbol(const struct symbol_matcher *matcher,
                                         const struct symbol *symbol);

#endif
