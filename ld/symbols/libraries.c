/* Entering a shared library's symbols. A library that the output does not name, but that others
   depend on, defines nothing for the output. It can still use the output's symbols, and meet the
   other libraries' references. */
#include "bfdlite/elf/lookup.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

bool library_defines(const struct input *library, uint32_t index) {
  struct elf_symbol stored = stored_symbol(library, index);
  return stored.section_field != SHN_UNDEF && stored.binding != STB_LOCAL &&
         elf_symbol_version(&library->library->versions, index) != VER_NDX_LOCAL;
}

static bool is_function_type(unsigned type) { return type == STT_FUNC || type == STT_GNU_IFUNC; }

bool library_overrides_common(const struct input *library, uint32_t index) {
  struct elf_symbol stored = stored_symbol(library, index);
  bool is_zeroed = stored.size && stored.section_field < library->elf.section_count &&
                   elf_section_type_at(&library->elf, stored.section_field) == SHT_NOBITS;
  return stored.binding != STB_WEAK && !is_function_type(stored.type) && !is_zeroed;
}

/* A program's variable named like a versioned function, such as libc's `nice`, is another thing. */
bool libraries_may_use(const struct symbol *symbol) {
  unsigned type = symbol->file->kind == INPUT_IR && symbol->state == SYMBOL_DEFINED
                      ? stored_symbol(symbol->file, symbol->index).type
                      : symbol->type;
  bool is_function = is_function_type(type);
  return symbol->is_seen_by_library ||
         (symbol->has_versioned_function && (is_function || type == STT_NOTYPE)) ||
         (symbol->has_versioned_variable && !is_function);
}

static void trace(struct link *link, const struct input *library, const struct symbol *symbol,
                  const char *what) {
  if (UNLIKELY(symbol->is_traced) && !link->resolution.is_repeated)
    report_note("%s: %s %s", library->path, what, shown_name(link, symbol));
}

static void enter_definition(struct link *link, struct symbol *symbol, struct input *library,
                             uint32_t index) {
  trace(link, library, symbol, "definition of");
  symbol->is_seen_outside_ir = true;
  if (!library->library->is_linked) {
    symbol->is_in_dependency = true;
    /* The variable's initial value is in a library that the link would have to name. */
    if (symbol->state == SYMBOL_COMMON && !symbol->is_offered_by_library &&
        symbol_visibility(symbol) == STV_DEFAULT && library_overrides_common(library, index))
      withdraw_common(symbol);
    return;
  }
  struct elf_symbol stored = stored_symbol(library, index);
  symbol->is_offered_by_library = true;
  offer_definition(
      link, symbol,
      &(struct definition){RANK_SHARED, library, index, NULL, stored.binding, stored.other});
}

static void enter_reference(struct link *link, struct symbol *symbol, struct input *library,
                            uint32_t index) {
  trace(link, library, symbol, "reference to");
  symbol->is_seen_outside_ir = true;
  if (stored_symbol(library, index).binding != STB_WEAK && library->library->is_linked)
    demand_for_library(link, symbol, library);
}

static void note_sharing(struct symbol *symbol, struct versioned_name name, unsigned type) {
  if (!name.is_default || type == STT_NOTYPE)
    symbol->is_seen_by_library = true;
  else if (is_function_type(type))
    symbol->has_versioned_function = true;
  else
    symbol->has_versioned_variable = true;
}

/* Returns whether entry INDEX takes part in the link. */
static bool read_entry(const struct input *library, uint32_t index, struct versioned_name *name,
                       bool *is_defined) {
  *name = library_versioned_name(library, index);
  *is_defined = library_defines(library, index);
  return name->base.length &&
         (*is_defined || stored_symbol(library, index).section_field == SHN_UNDEF);
}

void resolve_library_versions(struct link *link, struct input *library) {
  for (uint32_t i = library->first_global; i < library->symbol_count; i++) {
    struct versioned_name name;
    bool is_defined;
    if (!read_entry(library, i, &name, &is_defined) || !name.version)
      continue;
    struct symbol *symbol = intern_versioned_symbol(link, name);
    if (!name.is_default) {
      library->symbols[i] = symbol;
      symbol->is_seen_by_library = true;
    }
    (is_defined ? enter_definition : enter_reference)(link, symbol, library, i);
  }
}

void resolve_library(struct link *link, struct input *library) {
  expect_symbols(link, library->symbol_count);
  for (uint32_t i = library->first_global; i < library->symbol_count; i++) {
    struct versioned_name name;
    bool is_defined;
    if (!read_entry(library, i, &name, &is_defined) || (name.version && !name.is_default))
      continue;
    struct symbol *symbol = library->symbols[i] = intern_symbol(link, name.base);
    note_sharing(symbol, name, stored_symbol(library, i).type);
    (is_defined ? enter_definition : enter_reference)(link, symbol, library, i);
  }
  if (link->resolution.uses_versions)
    resolve_library_versions(link, library);
  library->is_resolved = true;
}

/* As for the loader, a reference with no version also takes a library's oldest one. */
static bool library_meets(const struct input *library, struct versioned_name wanted) {
  struct elf_lookup lookup = elf_start_lookup(&library->library->lookup, wanted.base.data);
  for (uint32_t index; (index = elf_next_lookup(&lookup));) {
    if (index >= library->symbol_count || !library_defines(library, index))
      continue;
    const char *version = library_versioned_name(library, index).version;
    uint16_t number = elf_symbol_version(&library->library->versions, index);
    if (wanted.version ? version && same_text(version, wanted.version)
                       : (number & ELF_VERSION_INDEX_MASK) <= FIRST_NAMED_VERSION)
      return true;
  }
  return false;
}

static bool any_library_meets(const struct input_list *libraries, struct versioned_name wanted) {
  for (size_t i = 0; i < libraries->count; i++)
    if (library_meets(libraries->items[i], wanted))
      return true;
  return false;
}

/* The library that a needed version is said to come from nearly always has the symbol. */
static const struct input *named_provider(const struct link *link, const struct input *library,
                                          uint32_t index) {
  const struct elf_versions *versions = &library->library->versions;
  const struct elf_version *version = elf_version_at(versions, elf_symbol_version(versions, index));
  const struct name_entry *entry =
      version && version->library
          ? name_map_find(&link->libraries_by_soname, string_of(version->library))
          : NULL;
  return entry ? entry->pointer : NULL;
}

bool is_met_by_libraries(const struct link *link, const struct input *library, uint32_t index) {
  struct versioned_name wanted = library_versioned_name(library, index);
  const struct symbol *symbol = library->symbols[index];
  if (!wanted.base.length ||
      (symbol && (symbol->is_offered_by_library || symbol->is_in_dependency)))
    return true;
  const struct input *provider = named_provider(link, library, index);
  return (provider && library_meets(provider, wanted)) ||
         any_library_meets(&link->libraries, wanted) ||
         any_library_meets(&link->dependencies, wanted);
}
