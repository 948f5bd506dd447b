/* Finding which of many shell patterns match a name, without trying each of them. */
#ifndef BINLITE_SUPPORT_PATTERN_INDEX_H
#define BINLITE_SUPPORT_PATTERN_INDEX_H

#include "support/name_map.h"
#include "support/vector.h"

struct indexed_pattern {
  const char *text;
  uint32_t next;     /* In its chain, as a number plus one. */
  uint32_t position; /* From the chain's end, so that the head tells the length. */
};

/* A zeroed index is empty and ready. Threads may share one that no longer changes. */
struct pattern_index {
  struct VECTOR(struct indexed_pattern) patterns;
  struct name_map by_name, by_window; /* To the heads of chains. */
  uint64_t unfiled;                   /* The chain of those that every name is tried against. */
  uint32_t wildcard_count;
  uint32_t window_sizes; /* A bit for each that is in use. */
};

/* Patterns are numbered from 0 as they are added. PATTERN is not copied. */
void pattern_index_add(struct pattern_index *index, const char *pattern);

typedef void pattern_visitor(void *context, size_t number);

/* Visits each pattern that matches NAME, in no set order and perhaps more than once. */
void pattern_index_search(const struct pattern_index *index, const char *name,
                          pattern_visitor *visit, void *context);

#endif
