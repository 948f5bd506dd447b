/* A name that matches a pattern contains each of its literal parts. So a pattern is filed under one
   short window of those, the one that the fewest other patterns have, and a search looks up every
   window of the name. */
#include "support/pattern_index.h"

#include "support/bits.h"

#include <fnmatch.h>

#define WILDCARDS "*?[\\"

/* Trying a few patterns costs less than looking up a name's windows. */
enum { WINDOW_SIZE = 8, MOST_UNFILED = 4 };

static uint32_t chain_length(const struct pattern_index *index, uint64_t head) {
  return head ? index->patterns.items[head - 1].position + 1 : 0;
}

struct choice {
  struct string window;
  uint32_t crowding;
};

static void consider_windows(const struct pattern_index *index, struct string literal,
                             struct choice *best) {
  size_t size = min_u64(literal.length, WINDOW_SIZE);
  for (size_t start = 0; size && start + size <= literal.length; start++) {
    struct string window = {literal.data + start, size};
    const struct name_entry *entry = name_map_find(&index->by_window, window);
    uint32_t crowding = entry ? chain_length(index, entry->number) : 0;
    if (crowding < best->crowding || (crowding == best->crowding && size >= best->window.length))
      *best = (struct choice){window, crowding};
  }
}

/* From the first bracket on, only what follows the last special character is sure to be literal. */
static struct string choose_window(const struct pattern_index *index, const char *pattern) {
  struct choice best = {.crowding = UINT32_MAX};
  const char *at = pattern;
  while (*at && *at != '[') {
    struct string literal = {at, strcspn(at, WILDCARDS)};
    consider_windows(index, literal, &best);
    at += literal.length ? literal.length : 1;
  }
  for (const char *special; (special = strpbrk(at, WILDCARDS "]"));)
    at = special + 1;
  consider_windows(index, string_of(at), &best);
  return best.window;
}

static uint64_t *chain_for(struct pattern_index *index, const char *pattern) {
  if (!strpbrk(pattern, WILDCARDS))
    return &name_map_insert(&index->by_name, string_of(pattern))->number;
  struct string window = choose_window(index, pattern);
  if (++index->wildcard_count <= MOST_UNFILED || window.length == 0)
    return &index->unfiled;
  index->window_sizes |= 1U << window.length;
  return &name_map_insert(&index->by_window, window)->number;
}

void pattern_index_add(struct pattern_index *index, const char *pattern) {
  uint64_t *head = chain_for(index, pattern);
  struct indexed_pattern added = {pattern, (uint32_t)*head, chain_length(index, *head)};
  VECTOR_PUSH(&index->patterns, added);
  *head = index->patterns.count;
}

/* A null NAME matches all of the chain. */
static void search_chain(const struct pattern_index *index, uint64_t head, const char *name,
                         pattern_visitor *visit, void *context) {
  for (; head; head = index->patterns.items[head - 1].next)
    if (!name || fnmatch(index->patterns.items[head - 1].text, name, 0) == 0)
      visit(context, head - 1);
}

void pattern_index_search(const struct pattern_index *index, const char *name,
                          pattern_visitor *visit, void *context) {
  if (index->patterns.count == 0)
    return;
  struct string whole = string_of(name);
  const struct name_entry *entry = name_map_find(&index->by_name, whole);
  search_chain(index, entry ? entry->number : 0, NULL, visit, context);
  search_chain(index, index->unfiled, name, visit, context);
  for (uint32_t sizes = index->window_sizes; sizes; sizes &= sizes - 1) {
    size_t size = lowest_set_bit(sizes);
    for (size_t start = 0; start + size <= whole.length; start++)
      if ((entry = name_map_find(&index->by_window, (struct string){name + start, size})))
        search_chain(index, entry->number, name, visit, context);
  }
}
