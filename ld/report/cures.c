/* The likely reasons why a symbol is undefined, from the surest to the merest guess. */
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/symbols/symbols.h"
#include "support/spelling.h"

/* Each search goes through all symbols. A link with more missing than this has a larger problem. */
enum { MOST_CURES = 20 };

struct patient {
  struct link *link;
  const struct symbol *symbol;
  const char *name, *user; /* As they are shown. */
  const char *provider;
};

/* Each gives advice, or null. */
typedef const char *cure(const struct patient *patient);

#define ADVICE(patient, ...) arena_printf(link_arena((patient)->link), __VA_ARGS__)

static bool table_defines(const struct elf_symbol_table *table, struct string name, bool is_local) {
  uint32_t end = is_local ? table->first_global : table->count;
  for (uint32_t i = is_local ? 1 : table->first_global; i < end; i++) {
    struct elf_symbol stored = elf_symbol_at(table, i);
    const char *own = elf_symbol_name(table, &stored);
    if (stored.section_field != SHN_UNDEF && stored.type != STT_FILE && own && *own == *name.data &&
        string_is(name, own))
      return true;
  }
  return false;
}

static const char *offering_path(const struct candidate *candidate, struct string name) {
  if (candidate->library)
    return !candidate->library->library->is_linked &&
                   table_defines(&candidate->library->table, name, false)
               ? candidate->library->path
               : NULL;
  const struct collection *collection = candidate->collection;
  for (const struct lazy_symbol *at = collection->lazy_symbols.items;
       at < VECTOR_END(&collection->lazy_symbols); at++)
    if (string_equal((struct string){at->name, at->length}, name))
      return collection->archive.path ? collection->archive.path
                                      : collection->objects.items[at->member]->path;
  return NULL;
}

static const char *came_too_early(const struct patient *patient) {
  const struct loader *loader = patient->link->loader;
  for (size_t i = 0; i < loader->candidates.count; i++) {
    const char *path = offering_path(&loader->candidates.items[i], symbol_name(patient->symbol));
    if (path && symbol_visibility(patient->symbol) == STV_DEFAULT)
      return ADVICE(patient, "%s defines `%s', but is named too early: move it after %s", path,
                    patient->name, patient->user);
  }
  return NULL;
}

static const char *is_in_a_dependency(const struct patient *patient) {
  const struct input_list *dependencies = &patient->link->dependencies;
  for (size_t i = 0; patient->symbol->is_in_dependency && i < dependencies->count; i++)
    if (table_defines(&dependencies->items[i]->table, symbol_name(patient->symbol), false))
      return ADVICE(patient, "%s defines `%s': DSO missing from command line%s%s",
                    dependencies->items[i]->path, patient->name, patient->provider ? "; add " : "",
                    patient->provider ? patient->provider : "");
  return NULL;
}

static const char *is_declared_hidden(const struct patient *patient) {
  if (symbol_visibility(patient->symbol) == STV_DEFAULT || !patient->symbol->is_offered_by_library)
    return NULL;
  return ADVICE(patient, "a shared library defines `%s', but %s declares it hidden", patient->name,
                patient->user);
}

/* In C++ a static name has an L after its "_Z". */
static const char *is_static(const struct patient *patient) {
  const struct input_list *objects = &patient->link->objects;
  const char *name = patient->symbol->name;
  const char *marked = starts_with(name, "_Z") ? ADVICE(patient, "_ZL%s", name + 2) : name;
  for (size_t i = 0; i < objects->count; i++)
    if (table_defines(&objects->items[i]->table, string_of(name), true) ||
        table_defines(&objects->items[i]->table, string_of(marked), true))
      return ADVICE(patient, "%s defines `%s', but as static, so no other file can use it",
                    input_name(patient->link, objects->items[i]), patient->name);
  return NULL;
}

static const char *hidden_in(const struct patient *patient, const struct input *library) {
  struct elf_symbol_table table;
  if (!library ||
      !elf_open_symbols(&library->elf, elf_find_section_of_type(&library->elf, SHT_SYMTAB), &table,
                        NULL) ||
      !table_defines(&table, symbol_name(patient->symbol), true))
    return NULL;
  return ADVICE(patient, "%s defines `%s', but does not export it: it is hidden or static",
                library->path, patient->name);
}

static const char *is_not_exported(const struct patient *patient) {
  const struct link *link = patient->link;
  const char *advice = NULL;
  for (size_t i = 0; !advice && i < link->libraries.count; i++)
    advice = hidden_in(patient, link->libraries.items[i]);
  for (size_t i = 0; !advice && i < link->loader->candidates.count; i++)
    advice = hidden_in(patient, link->loader->candidates.items[i].library);
  return advice;
}

static const char *is_in_an_installed_library(const struct patient *patient) {
  return patient->provider ? ADVICE(patient, "`%s' is in an installed library: add %s",
                                    patient->name, patient->provider)
                           : NULL;
}

/* Calls VISIT with each name that something in the link offers, until it returns advice. */
typedef const char *name_visitor(const struct patient *patient, struct string name,
                                 const char *owner, void *context);

static const char *visit_names(const struct patient *patient, name_visitor *visit, void *context) {
  const struct link *link = patient->link;
  const char *advice = NULL;
  for (size_t i = 0; !advice && i < link->symbols.count; i++) {
    const struct symbol *symbol = link->symbols.items[i];
    if (symbol->state != SYMBOL_UNDEFINED)
      advice = visit(patient, symbol_name(symbol), symbol->file->path, context);
  }
  for (size_t i = 0; !advice && i < link->loader->candidates.count; i++) {
    const struct collection *collection = link->loader->candidates.items[i].collection;
    const struct input *library = link->loader->candidates.items[i].library;
    for (size_t j = 0;
         collection && collection->archive.path && j < collection->lazy_symbols.count && !advice;
         j++)
      advice = visit(patient,
                     (struct string){collection->lazy_symbols.items[j].name,
                                     collection->lazy_symbols.items[j].length},
                     collection->archive.path, context);
    for (uint32_t j = 1; library && j < library->table.count && !advice; j++) {
      struct elf_symbol stored = stored_symbol(library, j);
      const char *name = elf_symbol_name(&library->table, &stored);
      if (name && stored.section_field != SHN_UNDEF)
        advice = visit(patient, string_of(name), library->path, context);
    }
  }
  return advice;
}

/* The part of a mangled name that is left without its parameters, for a name of one identifier or
   of several that are nested. Any other name is its own. */
static struct string stem_of(struct string name) {
  if (!string_starts_with(name, "_Z"))
    return name;
  const char *end = name.data + name.length;
  const char *start = name.data + 2;
  bool is_nested = start < end && *start == 'N';
  start += is_nested;
  start += is_nested && start < end && *start == 'K';
  const char *at = start;
  while (at < end && digit_value(*at) < 10) {
    char *text;
    uint64_t length = strtoull(at, &text, 10);
    if (text > end || length > (uint64_t)(end - text))
      return name;
    at = text + length;
    if (!is_nested)
      return string_between(text, at);
  }
  return at < end && *at == 'E' ? string_between(start, at) : name;
}

static const char *compare_stems(const struct patient *patient, struct string name,
                                 const char *owner, void *context) {
  if (!string_equal(stem_of(name), *(const struct string *)context) ||
      string_equal(name, symbol_name(patient->symbol)))
    return NULL;
  const char *shown = demangled(patient->link, name);
  if (!starts_with(patient->symbol->name, "_Z"))
    return ADVICE(patient, "%s defines `%s' as C++: declare it extern \"C\" there", owner, shown);
  if (!string_starts_with(name, "_Z"))
    return ADVICE(patient, "%s defines `%s' as C: declare it extern \"C\" in %s", owner, shown,
                  patient->user);
  return ADVICE(patient, "%s defines `%s', which differs from the declaration", owner, shown);
}

static const char *has_another_signature(const struct patient *patient) {
  struct string stem = stem_of(symbol_name(patient->symbol));
  return visit_names(patient, compare_stems, &stem);
}

static const char *lacks_key_function(const struct patient *patient) {
  return starts_with(patient->symbol->name, "_ZTV")
             ? "a vtable is made with the class's first virtual function that is not inline: "
               "define that function"
             : NULL;
}

struct spelling {
  struct spelling_search search;
  const char *owner;
};

static const char *compare_spelling(const struct patient *patient, struct string name,
                                    const char *owner, void *context) {
  struct spelling *spelling = context;
  if (!string_equal(name, symbol_name(patient->symbol)))
    spelling_consider(&spelling->search, name);
  if (spelling->search.best.data == name.data)
    spelling->owner = owner;
  return NULL;
}

static const char *is_misspelt(const struct patient *patient) {
  struct spelling spelling = {.search.typed = symbol_name(patient->symbol)};
  visit_names(patient, compare_spelling, &spelling);
  return spelling.owner ? ADVICE(patient, "did you mean `%s', which %s defines?",
                                 demangled(patient->link, spelling.search.best), spelling.owner)
                        : NULL;
}

static const char *find_cure(const struct patient *patient) {
  static cure *const cures[] = {
      came_too_early,  is_declared_hidden,    is_in_a_dependency,         is_static,
      is_not_exported, has_another_signature, is_in_an_installed_library, lacks_key_function,
      is_misspelt};
  const char *advice = NULL;
  for (size_t i = 0; !advice && i < COUNT_OF(cures); i++)
    advice = cures[i](patient);
  return advice;
}

void suggest_cures(struct link *link, const struct reference_list *missing) {
  struct string_list names = {0};
  for (size_t i = 0; i < min_u64(missing->count, MOST_CURES); i++)
    VECTOR_PUSH(&names, missing->items[i].symbol->name);
  const char *providers[MOST_CURES] = {0};
  find_providers(link, &names, providers);
  for (size_t i = 0; i < names.count; i++) {
    const struct reference *reference = &missing->items[i];
    const struct input *user =
        reference->section ? reference->section->file : reference->symbol->file;
    const char *advice =
        find_cure(&(struct patient){link, reference->symbol, shown_name(link, reference->symbol),
                                    user ? user->path : "its user", providers[i]});
    if (advice)
      report_note("hint: %s", advice);
  }
  VECTOR_RELEASE(&names);
}
