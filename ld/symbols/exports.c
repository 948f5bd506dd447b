/* What the loader gets to see of each symbol: its version, whether it is exported, and whether
   another module may interpose its own definition. */
#include "ld/input/search.h"
#include "ld/report/messages.h"
#include "ld/symbols/matcher.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

struct export_rules {
  struct symbol_matcher versions, listed;
  struct symbol_matcher *by_node; /* One for each node alone, for names that spell a version. */
  struct name_map nodes_by_name;  /* To a node's place in the script, plus one. */
  struct name_map indexes;        /* From a version's name to its index in the output. */
  uint16_t default_index;         /* For a symbol that no named version claims. */
  bool has_list;                  /* Only the symbols on a dynamic list stay preemptible. */
};

static uint16_t define_version(struct link *link, struct export_rules *rules,
                               struct version_node node) {
  struct name_entry *entry = name_map_insert(&rules->indexes, string_of(node.name));
  if (link->defined_versions.count > ELF_VERSION_INDEX_MASK / 2)
    fatal("there are more versions than the limit of %d", ELF_VERSION_INDEX_MASK / 2);
  if (!entry->number) {
    entry->number = FIRST_NAMED_VERSION + link->defined_versions.count;
    VECTOR_PUSH(&link->defined_versions, node);
  }
  return (uint16_t)entry->number;
}

/* Zero if the output defines no such version. */
static uint16_t index_of_version(const struct export_rules *rules, const char *name) {
  const struct name_entry *entry = name_map_find(&rules->indexes, string_of(name));
  return entry ? (uint16_t)entry->number : 0;
}

static void define_script_versions(struct link *link, struct export_rules *rules) {
  struct version_node_list *nodes = &link->script.versions;
  for (size_t i = 0; i < nodes->count; i++) {
    struct version_node *node = &nodes->items[i];
    if (!node->name != !nodes->items[0].name)
      fatal("anonymous version tag cannot be combined with other version tags");
    node->index = node->name ? define_version(link, rules, *node) : rules->default_index;
    if (!node->name)
      continue;
    struct name_entry *entry = name_map_insert(&rules->nodes_by_name, string_of(node->name));
    if (entry->number)
      report_error("duplicate version tag `%s'", node->name);
    entry->number = i + 1;
    for (size_t j = 0; j < node->parents.count; j++)
      if (!index_of_version(rules, node->parents.items[j]))
        report_error("unable to find version dependency `%s'", node->parents.items[j]);
  }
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

static void read_dynamic_lists(struct link *link, struct export_rules *rules) {
  const struct settings *settings = link->settings;
  struct version_node_list lists = {0};
  struct version_node given = {0};
  read_files(link, &settings->dynamic_lists, &lists);
  read_files(link, &settings->exported_lists, &lists);
  list_patterns(&given, &settings->exported, false);
  list_patterns(&given, &settings->listed_cxx_names, true);
  VECTOR_PUSH(&lists, given);
  compile_matcher(link, lists.items, lists.count, &rules->listed);
  rules->has_list =
      settings->dynamic_lists.count || settings->listed_cxx_names.count || settings->lists_data;
}

static struct export_rules *rules_of(struct link *link) {
  if (link->export_rules)
    return link->export_rules;
  struct export_rules *rules = ARENA_NEW(link_arena(link), struct export_rules);
  struct version_node_list *nodes = &link->script.versions;
  read_files(link, &link->settings->version_scripts, nodes);
  rules->default_index =
      link->settings->default_version
          ? define_version(link, rules, (struct version_node){.name = base_version_name(link)})
          : VER_NDX_GLOBAL;
  define_script_versions(link, rules);
  compile_matcher(link, nodes->items, nodes->count, &rules->versions);
  read_dynamic_lists(link, rules);
  return link->export_rules = rules;
}

const char *base_version_name(const struct link *link) {
  return link->settings->soname ? link->settings->soname : path_base_name(link->output_path);
}

bool binds_all_symbolically(const struct link *link) {
  const struct settings *settings = link->settings;
  return is_shared(link) && settings->symbolic == SYMBOLIC_ALL && !link->export_rules->has_list &&
         !settings->exported.count && !settings->exported_lists.count;
}

/* The version that a script gives a plain name, or VER_NDX_LOCAL. If the script lists "f" under V
   and the output defines "f@V", it means that one, and a plain "f" is left out. */
static uint16_t version_by_script(const struct link *link, const struct symbol *symbol) {
  const struct version_match *match = match_symbol(&link->export_rules->versions, symbol);
  if (!match)
    return link->export_rules->default_index;
  const struct symbol *twin =
      match->node->name && match->pattern->name.shape == PATTERN_EXACT
          ? find_versioned_symbol(
                link, (struct versioned_name){symbol_name(symbol), match->node->name, false})
          : NULL;
  bool has_twin = twin && twin != symbol && symbol_is_ours(twin);
  return match->pattern->is_local || has_twin ? VER_NDX_LOCAL : match->node->index;
}

/* The same for a name that spells its version. Only that version's own node can hide it. */
static uint16_t version_by_name(const struct link *link, const struct symbol *symbol) {
  const struct export_rules *rules = link->export_rules;
  struct versioned_name name = symbol_versioned_name(symbol);
  const struct name_entry *node = name_map_find(&rules->nodes_by_name, string_of(name.version));
  const struct version_match *match =
      node && rules->by_node ? match_symbol(&rules->by_node[node->number - 1], symbol) : NULL;
  if (match && match->pattern->is_local && !link->settings->exports_all)
    return VER_NDX_LOCAL;
  bool is_default = name.is_default || is_defined_as_default(symbol);
  uint16_t index = index_of_version(rules, name.version);
  return (index ? index : VER_NDX_GLOBAL) | (is_default ? 0 : ELF_VERSION_HIDDEN);
}

static bool is_variable(const struct symbol *symbol) {
  return symbol->type == STT_OBJECT || symbol->type == STT_COMMON || symbol->type == STT_TLS;
}

static bool is_on_dynamic_list(const struct link *link, const struct symbol *symbol) {
  const struct version_match *match = match_symbol(&link->export_rules->listed, symbol);
  return (match && !match->pattern->is_local) ||
         (link->settings->lists_data && is_variable(symbol) && symbol->type != STT_TLS);
}

/* For an exported symbol of a library that is on no dynamic list. */
static bool binds_symbolically(const struct link *link, const struct symbol *symbol) {
  int symbolic = link->settings->symbolic;
  if (symbol->binding == STB_GNU_UNIQUE)
    return false;
  if (symbolic == SYMBOLIC_FUNCTIONS && !link->export_rules->has_list)
    return !is_variable(symbol);
  return symbolic == SYMBOLIC_ALL || link->export_rules->has_list;
}

struct export decide_export(struct link *link, const struct symbol *symbol) {
  rules_of(link);
  bool is_excluded = symbol->is_excluded || symbol->file->is_excluded;
  if (symbol_is_hidden(symbol) || is_excluded)
    return (struct export){.is_forced_local = is_shared(link) || is_excluded};
  uint16_t version =
      (symbol->has_version_suffix ? version_by_name : version_by_script)(link, symbol);
  if (version == VER_NDX_LOCAL)
    return (struct export){.is_forced_local = true};
  bool is_listed = is_on_dynamic_list(link, symbol);
  return (struct export){
      .version = version,
      .is_exported = link->is_dynamic && (is_shared(link) || link->settings->exports_all ||
                                          is_listed || libraries_may_use(symbol)),
      .is_preemptible = is_shared(link) && symbol_visibility(symbol) == STV_DEFAULT &&
                        (is_listed || !binds_symbolically(link, symbol)),
  };
}

void apply_export_rule(struct link *link, struct symbol *symbol) {
  struct export export = decide_export(link, symbol);
  symbol->version = export.version;
  symbol->is_forced_local |= export.is_forced_local;
  symbol->is_exported = export.is_exported;
  symbol->is_preemptible = export.is_preemptible;
}

static bool loader_may_define(const struct link *link, const struct symbol *symbol) {
  int choice = link->settings->dynamic_undefined_weak;
  if (!link->is_dynamic || symbol_visibility(symbol) != STV_DEFAULT ||
      (symbol->has_version_suffix && !symbol->is_in_dependency))
    return false;
  if (is_executable(link) && link->settings->no_interpreter && choice != CHOICE_YES)
    return false;
  return symbol->is_strongly_referenced || choice != CHOICE_NO;
}

static void choose_for_symbol(struct link *link, struct symbol *symbol, void *context) {
  (void)context;
  if (symbol->state == SYMBOL_DEFINED)
    apply_export_rule(link, symbol);
  else if (symbol->state == SYMBOL_UNDEFINED)
    symbol->is_preemptible = loader_may_define(link, symbol);
  else
    symbol->is_preemptible = symbol->state == SYMBOL_SHARED;
}

/* A program may define versions that no script declares. A library may not. */
static void check_spelled_version(struct link *link, const struct symbol *symbol) {
  const char *version = symbol_versioned_name(symbol).version;
  if (!*version || index_of_version(link->export_rules, version))
    return;
  if (is_shared(link))
    report_error("%s: version node not found for symbol %s", link->output_path, symbol->name);
  else if (decide_export(link, symbol).is_exported)
    define_version(link, link->export_rules, (struct version_node){.name = version});
}

/* "f" beside another definition of "f@@V" is a duplicate, unless a script sets it apart. */
static void check_default_version(struct link *link, const struct symbol *symbol) {
  struct versioned_name name = symbol_versioned_name(symbol);
  const struct symbol *plain = find_symbol(link, name.base);
  if (!is_defined_as_default(symbol) || !plain || plain == symbol || plain->rank != RANK_STRONG ||
      symbol->rank != RANK_STRONG)
    return;
  const struct version_match *match = match_symbol(&link->export_rules->versions, plain);
  if (!match || (!match->pattern->is_local && match->node->name &&
                 same_text(match->node->name, name.version)))
    report_duplicate(link, plain, symbol->file, symbol->index);
}

static void prepare_spelled_versions(struct link *link, struct export_rules *rules) {
  const struct version_node_list *nodes = &link->script.versions;
  rules->by_node = ARENA_ARRAY(link_arena(link), struct symbol_matcher, nodes->count);
  for (size_t i = 0; i < nodes->count; i++)
    compile_matcher(link, &nodes->items[i], 1, &rules->by_node[i]);
  for (size_t i = 0; i < link->symbols.count; i++) {
    const struct symbol *symbol = link->symbols.items[i];
    if (!symbol->has_version_suffix || symbol->state != SYMBOL_DEFINED)
      continue;
    check_default_version(link, symbol);
    if (!symbol_is_hidden(symbol))
      check_spelled_version(link, symbol);
  }
}

static bool is_defined_in_version(const struct link *link, const char *name, const char *version) {
  const struct symbol *plain = find_symbol(link, string_of(name));
  const struct symbol *versioned =
      find_versioned_symbol(link, (struct versioned_name){string_of(name), version, false});
  return (plain && symbol_is_ours(plain)) || (versioned && symbol_is_ours(versioned));
}

/* --no-undefined-version */
static void check_named_symbols(struct link *link) {
  const struct version_node_list *nodes = &link->script.versions;
  for (const struct version_node *node = nodes->items; node < VECTOR_END(nodes); node++) {
    const char *version = node->name ? node->name : "";
    for (size_t i = 0; i < node->patterns.count; i++) {
      const struct version_pattern *pattern = &node->patterns.items[i];
      if (!pattern->is_local && !pattern->is_cxx && pattern->name.shape == PATTERN_EXACT &&
          !is_defined_in_version(link, pattern->name.text, version))
        report_error("%s: undefined version: %s", pattern->name.text, version);
    }
  }
}

void choose_exports(struct link *link) {
  if (is_relocatable(link))
    return;
  struct export_rules *rules = rules_of(link);
  if (link->resolution.uses_versions)
    prepare_spelled_versions(link, rules);
  for_each_symbol(link, &link->symbols, choose_for_symbol, NULL);
  if (link->settings->rejects_undefined_version)
    check_named_symbols(link);
}
