/* Finding the first of many patterns that a name matches, without trying each. */
#ifndef BINLITE_LD_SCRIPT_PATTERN_INDEX_H
#define BINLITE_LD_SCRIPT_PATTERN_INDEX_H

#include "ld/script/pattern.h"
#include "support/arena.h"
#include "support/name_map.h"

/* Wildcards are filed in a trie under their longest run of plain characters, so that a name is
   only tried against those whose run it contains. */
struct trie_node;

/* It holds only the numbers by which its user knows the patterns. All zeros is an empty index. */
struct pattern_index {
  struct name_map exact;
  struct trie_node *by_prefix, *by_infix;
};

/* Patterns must come by falling NUMBER, and their text must outlive the index. */
void add_to_pattern_index(struct arena *arena, struct pattern_index *index,
                          const struct pattern *pattern, size_t number);

/* Whether the pattern with that number does match. */
typedef bool pattern_test(size_t number, const void *context);

/* The lowest number that passes TEST among the patterns that NAME could match, or LIMIT if none
   is lower. Any thread may ask. */
size_t search_pattern_index(const struct pattern_index *index, const char *name, size_t limit,
                            pattern_test *test, const void *context);

#endif
