#include "ld/script/pattern_index.h"

/* A list of patterns' numbers, in rising order. */
struct trie_entry {
  size_t number;
  struct trie_entry *next;
};

struct trie_node {
  struct trie_node *first_child, *sibling;
  struct trie_entry *entries;
  char character;
};

static struct trie_node *child_of(const struct trie_node *node, char character) {
  struct trie_node *child = node->first_child;
  while (child && child->character != character)
    child = child->sibling;
  return child;
}

static struct trie_node *add_to_trie(struct arena *arena, struct trie_node **root,
                                     struct string run) {
  if (!*root)
    *root = ARENA_NEW(arena, struct trie_node);
  struct trie_node *node = *root;
  for (size_t i = 0; i < run.length; i++) {
    struct trie_node *child = child_of(node, run.data[i]);
    if (!child) {
      child = ARENA_NEW(arena, struct trie_node);
      *child = (struct trie_node){.sibling = node->first_child, .character = run.data[i]};
      node->first_child = child;
    }
    node = child;
  }
  return node;
}

/* The search ends at a bracket or a backslash, after which characters may not be plain. */
static struct string longest_plain_run(const char *pattern) {
  struct string longest = {pattern, 0};
  for (const char *at = pattern;; at++) {
    size_t length = strcspn(at, "*?[\\");
    if (length > longest.length)
      longest = (struct string){at, length};
    at += length;
    if (*at != '*' && *at != '?')
      return longest;
  }
}

void add_to_pattern_index(struct arena *arena, struct pattern_index *index,
                          const struct pattern *pattern, size_t number) {
  struct trie_entry *entry = ARENA_NEW(arena, struct trie_entry);
  if (pattern->shape == PATTERN_EXACT) {
    struct name_entry *named = name_map_insert(&index->exact, string_of(pattern->text));
    *entry = (struct trie_entry){number, named->pointer};
    named->pointer = entry;
    return;
  }
  struct string run = longest_plain_run(pattern->text);
  struct trie_node *node =
      add_to_trie(arena, run.data == pattern->text ? &index->by_prefix : &index->by_infix, run);
  *entry = (struct trie_entry){number, node->entries};
  node->entries = entry;
}

struct search {
  size_t best;
  pattern_test *test;
  const void *context;
};

static void try_entries(struct search *search, const struct trie_entry *at) {
  for (; at && at->number < search->best; at = at->next)
    if (search->test(at->number, search->context))
      search->best = at->number;
}

/* Tries the patterns whose run starts at RUN. */
static void search_trie(struct search *search, const struct trie_node *node, const char *run) {
  for (; node; node = *run ? child_of(node, *run++) : NULL)
    try_entries(search, node->entries);
}

size_t search_pattern_index(const struct pattern_index *index, const char *name, size_t limit,
                            pattern_test *test, const void *context) {
  struct search search = {limit, test, context};
  const struct name_entry *named =
      index->exact.count ? name_map_find(&index->exact, string_of(name)) : NULL;
  if (named)
    try_entries(&search, named->pointer);
  search_trie(&search, index->by_prefix, name);
  for (const char *run = name; index->by_infix && *run; run++)
    search_trie(&search, index->by_infix, run);
  return search.best;
}
