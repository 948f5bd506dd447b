#include "ld/symbols/matcher.h"

#include "bfdlite/demangle/demangle.h"
#include "support/sort.h"

static unsigned weakness(const struct version_pattern *pattern) {
  return same_text(pattern->name.text, "*") * 2U + pattern->is_local;
}

/* Among wildcards of one strength, that of the later version wins. */
static int compare_wildcards(const void *a, const void *b, void *context) {
  (void)context;
  const struct version_match *left = a;
  const struct version_match *right = b;
  int order = compare_u64(weakness(left->pattern), weakness(right->pattern));
  return order ? order : compare_u64(right->node, left->node);
}

void compile_matcher(struct link *link, const struct version_node_list *nodes,
                     struct symbol_matcher *matcher) {
  *matcher = (struct symbol_matcher){0};
  for (size_t i = 0; i < nodes->count; i++) {
    const struct version_pattern_list *patterns = &nodes->items[i].patterns;
    for (size_t j = 0; j < patterns->count; j++) {
      struct version_match match = {&patterns->items[j], i};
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
  for (size_t i = 0; i < matcher->wildcards.count; i++) {
    const struct version_match *match = &matcher->wildcards.items[i];
    if (pattern_matches(&match->pattern->name, names[match->pattern->is_cxx]))
      return match;
  }
  return NULL;
}

const struct version_match *match_symbol(const struct symbol_matcher *matcher,
                                         const struct symbol *symbol) {
  if (!matcher->has_cxx && !symbol->has_version_suffix)
    return match_names(matcher, (const char *[]){symbol->name, symbol->name});
  struct string name = symbol_base_name(symbol);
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
