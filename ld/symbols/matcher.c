#include "ld/symbols/matcher.h"

#include "bfdlite/demangle/demangle.h"
#include "ld/symbols/versions.h"
#include "support/sort.h"

static void file_wildcards(struct link *link, struct symbol_matcher *matcher) {
  for (size_t i = matcher->wildcards.count; i-- > 0;) {
    const struct version_pattern *pattern = matcher->wildcards.items[i].pattern;
    add_to_pattern_index(link_arena(link), &matcher->indexes[pattern->is_cxx], &pattern->name, i);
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

struct wildcard_query {
  const struct symbol_matcher *matcher;
  const char *name;
};

static bool wildcard_matches(size_t number, const void *context) {
  const struct wildcard_query *query = context;
  return pattern_matches(&query->matcher->wildcards.items[number].pattern->name, query->name);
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
  for (size_t i = 0; best && i < COUNT_OF(matcher->indexes); i++)
    best = search_pattern_index(&matcher->indexes[i], names[i], best, wildcard_matches,
                                &(struct wildcard_query){matcher, names[i]});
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
