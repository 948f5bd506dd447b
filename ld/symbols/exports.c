/* What the loader gets to see of each symbol. */
#include "ld/input/search.h"
#include "ld/report/messages.h"
#include "ld/symbols/matcher.h"
#include "ld/symbols/symbols.h"

struct export_rules {
  struct symbol_matcher versions, listed;
  bool binds_unlisted; /* A dynamic list names the only symbols that stay preemptible. */
  atomic_bool has_suffixes;
};

/* Indexes 0 and 1 mean local and global, so the first named version is 2. */
static uint16_t version_index(const struct link *link, size_t node) {
  return link->script.versions.items[node].name ? (uint16_t)(node + 2) : VER_NDX_GLOBAL;
}

static void check_versions(const struct link *link) {
  const struct version_node_list *nodes = &link->script.versions;
  struct name_map names = {0};
  if (nodes->count > ELF_VERSION_INDEX_MASK / 2)
    fatal("there are more versions than the limit of %d", ELF_VERSION_INDEX_MASK / 2);
  for (size_t i = 0; i < nodes->count; i++) {
    const struct version_node *node = &nodes->items[i];
    if (!node->name && nodes->count > 1 && nodes->items[!i].name)
      fatal("anonymous version tag cannot be combined with other version tags");
    if (node->name && name_map_insert(&names, string_of(node->name))->number++)
      report_error("duplicate version tag `%s'", node->name);
    for (size_t j = 0; j < node->parents.count; j++)
      if (!name_map_find(&names, string_of(node->parents.items[j])))
        report_error("unable to find version dependency `%s'", node->parents.items[j]);
  }
  name_map_release(&names);
}

static void read_files(struct link *link, const struct string_list *paths,
                       struct version_node_list *nodes) {
  for (size_t i = 0; i < paths->count; i++)
    read_version_file(link, find_script(link, paths->items[i]), nodes);
}

static void list_patterns(struct version_node *node, const struct string_list *texts, bool is_cxx) {
  for (size_t i = 0; i < texts->count; i++)
    VECTOR_PUSH(&node->patterns,
                (struct version_pattern){compile_pattern(texts->items[i]), is_cxx, false});
}

static struct export_rules *rules_of(struct link *link) {
  if (link->export_rules)
    return link->export_rules;
  const struct settings *settings = link->settings;
  struct export_rules *rules = ARENA_NEW(link_arena(link), struct export_rules);
  read_files(link, &settings->version_scripts, &link->script.versions);
  check_versions(link);
  compile_matcher(link, &link->script.versions, &rules->versions);
  if (settings->default_version && !link->script.versions.count)
    VECTOR_PUSH(&link->script.versions, (struct version_node){.name = base_version_name(link)});

  struct version_node_list lists = {0};
  struct version_node given = {0};
  read_files(link, &settings->dynamic_lists, &lists);
  read_files(link, &settings->exported_lists, &lists);
  list_patterns(&given, &settings->exported, false);
  list_patterns(&given, &settings->listed_cxx_names, true);
  VECTOR_PUSH(&lists, given);
  compile_matcher(link, &lists, &rules->listed);
  rules->binds_unlisted =
      settings->dynamic_lists.count || settings->listed_cxx_names.count || settings->lists_data;
  return link->export_rules = rules;
}

const char *base_version_name(const struct link *link) {
  return link->settings->soname ? link->settings->soname : path_base_name(link->output_path);
}

static bool binds_locally(const struct link *link, const struct symbol *symbol) {
  int symbolic = link->settings->symbolic;
  if (symbol_visibility(symbol) != STV_DEFAULT)
    return true;
  if (symbol->is_listed || symbol->binding == STB_GNU_UNIQUE)
    return false;
  return symbolic == SYMBOLIC_ALL || link->export_rules->binds_unlisted ||
         (symbolic == SYMBOLIC_FUNCTIONS && symbol->type != STT_OBJECT && symbol->type != STT_TLS);
}

static void choose_for_definition(struct link *link, struct symbol *symbol) {
  const struct settings *settings = link->settings;
  struct export_rules *rules = link->export_rules;
  if (symbol_is_hidden(symbol) || symbol->file->is_excluded) {
    symbol->is_forced_local |= is_shared(link) || symbol->file->is_excluded;
    return;
  }
  const struct version_match *match = NULL;
  if (symbol->has_version_suffix)
    rules->has_suffixes = true;
  else
    match = match_symbol(&rules->versions, symbol);
  if (match && match->pattern->is_local) {
    symbol->is_forced_local = true;
    return;
  }
  symbol->version = match                       ? version_index(link, match->node)
                    : settings->default_version ? version_index(link, 0)
                                                : VER_NDX_GLOBAL;
  match = match_symbol(&rules->listed, symbol);
  symbol->is_listed =
      (match && !match->pattern->is_local) || (settings->lists_data && symbol->type == STT_OBJECT);
  symbol->is_exported = link->is_dynamic && (is_shared(link) || settings->exports_all ||
                                             symbol->is_listed || symbol->is_seen_by_library);
  symbol->is_preemptible = is_shared(link) && !binds_locally(link, symbol);
}

static bool loader_may_define(const struct link *link, const struct symbol *symbol) {
  int choice = link->settings->dynamic_undefined_weak;
  if (!link->is_dynamic || symbol_visibility(symbol) != STV_DEFAULT)
    return false;
  if (is_executable(link) && link->settings->no_interpreter && choice != CHOICE_YES)
    return false;
  return symbol->is_strongly_referenced || choice != CHOICE_NO;
}

static void choose_for_symbol(struct link *link, struct symbol *symbol, void *context) {
  (void)context;
  if (symbol->state == SYMBOL_DEFINED)
    choose_for_definition(link, symbol);
  else if (symbol->state == SYMBOL_UNDEFINED)
    symbol->is_preemptible = loader_may_define(link, symbol);
  else
    symbol->is_preemptible = symbol->state == SYMBOL_SHARED;
}

bool would_export(struct link *link, const struct symbol *symbol) {
  struct symbol trial;
  memcpy(&trial, symbol, sizeof trial);
  rules_of(link);
  choose_for_definition(link, &trial);
  return trial.is_exported;
}

/* A program may define versions that no script declares. */
static void take_version_from_name(struct link *link, struct symbol *symbol) {
  struct version_node_list *nodes = &link->script.versions;
  struct string base = symbol_base_name(symbol);
  const char *suffix = base.data + base.length;
  bool is_default = suffix[1] == '@';
  const char *version = suffix + 1 + is_default;
  size_t node = 0;
  while (node < nodes->count &&
         !(nodes->items[node].name && same_text(nodes->items[node].name, version)))
    node++;
  if (*version && node == nodes->count) {
    if (is_shared(link) || (node && !nodes->items[0].name)) {
      report_error("%s: version node not found for symbol %s", link->output_path, symbol->name);
      return;
    }
    VECTOR_PUSH(nodes, (struct version_node){.name = version});
  }
  uint16_t index = *version ? version_index(link, node) : VER_NDX_GLOBAL;
  symbol->version = index | (is_default ? 0 : ELF_VERSION_HIDDEN);

  /* After ".symver f, f@V", the plain name stands for this same version. */
  struct symbol *plain = is_default ? NULL : find_symbol(link, base);
  if (plain && plain->state == SYMBOL_DEFINED && !plain->has_version_suffix &&
      (plain->version == index ||
       (plain->section == symbol->section && plain->value == symbol->value))) {
    plain->is_exported = plain->is_preemptible = false;
    plain->is_forced_local = true;
  }
}

/* A reference to "f@V" means the output's own "f@@V", if it has that. */
static void bind_own_versions(struct link *link) {
  for (size_t i = 0; i < link->versioned_references.count; i++) {
    struct symbol *reference = link->versioned_references.items[i];
    struct string base = symbol_base_name(reference);
    struct symbol *own = find_symbol(link, base);
    if (symbol_is_ours(reference) || !own || own->state != SYMBOL_DEFINED ||
        !own->has_version_suffix ||
        !same_text(own->name + base.length + 1, reference->name + base.length))
      continue;
    reference->is_referenced = reference->is_strongly_referenced = false;
    for (size_t j = 0; j < link->objects.count; j++) {
      struct input *input = link->objects.items[j];
      for (uint32_t k = input->first_global; k < input->symbol_count; k++)
        input->symbols[k] = input->symbols[k] == reference ? own : input->symbols[k];
    }
  }
}

static void check_named_symbols(struct link *link) {
  const struct version_node_list *nodes = &link->script.versions;
  for (size_t i = 0; i < nodes->count; i++) {
    const struct version_node *node = &nodes->items[i];
    for (size_t j = 0; j < node->patterns.count; j++) {
      const struct version_pattern *pattern = &node->patterns.items[j];
      if (pattern->is_local || pattern->is_cxx || pattern->name.shape != PATTERN_EXACT)
        continue;
      const char *version = node->name ? node->name : "";
      const char *name = pattern->name.text;
      const struct symbol *plain = find_symbol(link, string_of(name));
      if (!(plain && symbol_is_ours(plain)) &&
          !find_symbol(link, string_of(arena_printf(link_arena(link), "%s@%s", name, version))))
        report_error("%s: undefined version: %s", name, version);
    }
  }
}

void choose_exports(struct link *link) {
  if (is_relocatable(link))
    return;
  const struct export_rules *rules = rules_of(link);
  bind_own_versions(link);
  for_each_symbol(link, &link->symbols, choose_for_symbol, NULL);
  for (size_t i = 0; rules->has_suffixes && i < link->symbols.count; i++)
    if (link->symbols.items[i]->has_version_suffix && link->symbols.items[i]->is_exported)
      take_version_from_name(link, link->symbols.items[i]);
  if (link->settings->rejects_undefined_version)
    check_named_symbols(link);
}
