#include "ld/symbols/matcher.h"

#include "bfdlite/demangle/demangle.h"
#include "ld/symbols/versions.h"
#include "support/sort.h"

/* A list of places in the matcher's wildcards, in rising order. */
struct trie_entry {
  size_t wildcard;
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

static void add_to_trie(struct arena *arena, struct trie_node **root, struct string run,
                        size_t wildcard) {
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
  struct trie_entry entry = {wildcard, node->entries};
  node->entries = arena_copy(arena, &entry, sizeof entry);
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

static void file_wildcards(struct link *link, struct symbol_matcher *matcher) {
  for (size_t i = matcher->wildcards.count; i-- > 0;) {
    const struct version_pattern *pattern = matcher->wildcards.items[i].pattern;
    struct string run = longest_plain_run(pattern->name.text);
    struct trie_node **tries =
        run.data == pattern->name.text ? matcher->by_prefix : matcher->by_infix;
    add_to_trie(link_arena(link), &tries[pattern->is_cxx], run, i);
  }
}

static unsigned weakness(const struct version_pattern *pattern) {
  return same_text(pattern->name.text, "*") * 2U + pattern->is_local;
}

/* Among wildcards of one strength, that of the later version wins. */
static int compare_wildcards(const void *a, const void *b, void *context) {
  (void)context;
  const struct version_match *left = a;
  const struct version_match *right = b;
  int order = compare_u64(weakness(left->pattern), weakness(right->pattern));
  return order ? order : (right->node > left->node) - (right->node < left->node);
}

void compile_matcher(struct link *link, const struct version_node *nodes, size_t count,
                     struct symbol_matcher *matcher) {
  *matcher = (struct symbol_matcher){0};
  for (size_t i = 0; i < count; i++) {
    const struct version_pattern_list *patterns = &nodes[i].patterns;
    for (size_t j = 0; j < patterns->count; j++) {
      struct version_match match = {&patterns->items[j], &nodes[i]};
      matcher->has_cxx |= match.pattern->is_cxx;
      if (match.pattern->name.shape != PATTERN_EXACT) {
        VECTOR_PUSH(&matcher->wildcards, match);
        continue;
      }
      struct name_entry *entry = name_map_insert(&matcher->exact[match.pattern->is_cxx],
                                                 string_of(match.pattern->name.text));
      if (!entry->pointer)
        entry->pointer = arena_copy(link_arena(link), &match, sizeof match);
    }
  }
  sort_stable(matcher->wildcards.items, matcher->wildcards.count, sizeof(struct version_match),
              compare_wildcards, NULL);
  file_wildcards(link, matcher);
}

/* The strongest wildcard before BEST that NAME matches, among those whose run starts at RUN. */
static size_t search_trie(const struct symbol_matcher *matcher, const struct trie_node *node,
                          const char *name, const char *run, size_t best) {
  for (; node; node = *run ? child_of(node, *run++) : NULL)
    for (const struct trie_entry *at = node->entries; at && at->wildcard < best; at = at->next)
      if (pattern_matches(&matcher->wildcards.items[at->wildcard].pattern->name, name))
        best = at->wildcard;
  return best;
}

/* NAMES are the symbol's own, and the demangled one. */
static const struct version_match *match_names(const struct symbol_matcher *matcher,
                                               const char *const names[2]) {
  for (size_t i = 0; i < COUNT_OF(matcher->exact); i++) {
    const struct name_entry *entry =
        matcher->exact[i].count ? name_map_find(&matcher->exact[i], string_of(names[i])) : NULL;
    if (entry)
      return entry->pointer;
  }
  size_t best = matcher->wildcards.count;
  for (size_t i = 0; best && i < COUNT_OF(matcher->exact); i++) {
    best = search_trie(matcher, matcher->by_prefix[i], names[i], names[i], best);
    for (const char *run = names[i]; matcher->by_infix[i] && *run; run++)
      best = search_trie(matcher, matcher->by_infix[i], names[i], run, best);
  }
  return best < matcher->wildcards.count ? &matcher->wildcards.items[best] : NULL;
}

const struct version_match *match_symbol(const struct symbol_matcher *matcher,
                                         const struct symbol *symbol) {
  if (!matcher->wildcards.count && !matcher->exact[0].count && !matcher->has_cxx)
    return NULL;
  struct string name = symbol_base_name(symbol);
  if (!matcher->has_cxx && !name.data[name.length])
    return match_names(matcher, (const char *[]){name.data, name.data});
  struct writer text = {0};
  write_string(&text, name);
  write_char(&text, '\0');
  write_demangled(&text, name, &(struct demangle_options){.style = DEMANGLE_AUTO});
  const char *both = writer_c_string(&text);
  const struct version_match *match =
      match_names(matcher, (const char *[]){both, both + name.length + 1});
  writer_release(&text);
  return match;
}
