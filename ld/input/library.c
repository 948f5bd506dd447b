/* Shared libraries as inputs. */
#include "bfdlite/elf/dynamic.h"
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

static void read_dynamic_section(struct link *link, struct input *input) {
  struct library *library = input->library;
  struct elf_dynamic dynamic;
  struct error error;
  if (!elf_open_dynamic(&input->elf, &dynamic, &error))
    bad_input(link, input, "%s", error.message);
  for (size_t i = 0; i < dynamic.count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(&dynamic, i);
    const char *text = span_string(dynamic.strings, entry.value);
    if (entry.tag == DT_FLAGS_1 && entry.value & DF_1_PIE)
      bad_input(link, input, "cannot use an executable file as input to a link");
    else if (text && entry.tag == DT_SONAME)
      library->soname = text;
    else if (text && entry.tag == DT_NEEDED)
      VECTOR_PUSH(&library->dependencies, text);
    else if (text && (entry.tag == DT_RUNPATH || (entry.tag == DT_RPATH && !library->run_path)))
      library->run_path = text;
  }
}

struct input *open_library(struct link *link, const char *path, const char *name,
                           struct span bytes) {
  struct input *input = new_input(link, INPUT_LIBRARY, path, bytes);
  input->library = ARENA_NEW(link_arena(link), struct library);
  input->library->soname = name;
  open_elf_input(link, input, SHT_DYNSYM);
  read_dynamic_section(link, input);
  struct name_entry *entry =
      name_map_insert(&link->loader->libraries, string_of(input->library->soname));
  if (!entry->pointer) {
    entry->pointer = input;
    input->library->versions = elf_read_versions(&input->elf, link_arena(link));
  }
  return entry->pointer;
}

/* The name under which plain references find entry INDEX, or null if they do not. */
static const char *offered_name(const struct input *input, uint32_t index,
                                const struct elf_symbol *symbol) {
  uint16_t version = elf_symbol_version(&input->library->versions, index);
  if (symbol->section_field == SHN_UNDEF || symbol->binding == STB_LOCAL ||
      version == VER_NDX_LOCAL || version & ELF_VERSION_HIDDEN)
    return NULL;
  return elf_symbol_name(&input->table, symbol);
}

/* The link's symbol for "NAME@VERSION" of entry INDEX, or null. */
static struct symbol *find_versioned(struct link *link, const struct input *input, uint32_t index,
                                     struct writer *scratch) {
  const struct elf_versions *versions = &input->library->versions;
  struct elf_symbol stored = stored_symbol(input, index);
  const struct elf_version *version = elf_version_at(versions, elf_symbol_version(versions, index));
  const char *name = elf_symbol_name(&input->table, &stored);
  if (stored.section_field == SHN_UNDEF || !version || !name)
    return NULL;
  writer_clear(scratch);
  write_text(scratch, name);
  write_char(scratch, '@');
  write_text(scratch, version->name);
  return find_symbol(link, writer_text(scratch));
}

void bind_versioned_references(struct link *link, struct input *input) {
  struct writer scratch = {0};
  for (uint32_t i = 1; link->versioned_references.count && i < input->symbol_count; i++) {
    struct symbol *symbol = find_versioned(link, input, i, &scratch);
    if (symbol)
      offer_shared_definition(link, symbol, input, i);
  }
  writer_release(&scratch);
}

/* A reference with a version is to one of the library's own dependencies, so it asks nothing of
   this link. */
static void add_reference(struct link *link, struct input *input, uint32_t index,
                          const struct elf_symbol *stored) {
  const char *name = elf_symbol_name(&input->table, stored);
  if (!name || !*name)
    return;
  struct symbol *symbol = input->symbols[index] = intern_symbol(link, string_of(name));
  symbol->is_seen_by_library = symbol->is_seen_outside_ir = true;
  if (symbol->is_traced)
    report_note("%s: reference to %s", input->path, name);
  if (stored->binding == STB_WEAK ||
      elf_symbol_version(&input->library->versions, index) > VER_NDX_GLOBAL)
    return;
  symbol->is_needed_by_library = true;
  if (!symbol->file)
    symbol->file = input;
}

static void offer_dependencies(struct link *link, const struct input *input) {
  const struct string_list *names = &input->library->dependencies;
  for (size_t i = 0; i < names->count; i++) {
    struct input *dependency = find_dependency(link, input, names->items[i]);
    if (dependency) {
      dependency->library->copies_needed = true;
      VECTOR_PUSH(&link->loader->candidates, (struct candidate){.library = dependency});
      add_library_if_needed(link, dependency);
    }
  }
}

void add_library(struct link *link, struct input *input) {
  struct library *library = input->library;
  if (library->is_linked)
    return;
  library->is_linked = true;
  VECTOR_PUSH(&link->libraries, input);
  for (size_t i = 0; i < library->dependencies.count; i++)
    name_map_insert(&link->loader->needed_names, string_of(library->dependencies.items[i]));
  name_map_reserve(&link->symbols_by_name, link->symbols.count + input->symbol_count);
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    struct elf_symbol stored = stored_symbol(input, i);
    const char *name = offered_name(input, i, &stored);
    if (name) {
      input->symbols[i] = intern_symbol(link, string_of(name));
      offer_shared_definition(link, input->symbols[i], input, i);
    } else if (stored.section_field == SHN_UNDEF) {
      add_reference(link, input, i, &stored);
    }
  }
  bind_versioned_references(link, input);
  if (library->copies_needed)
    offer_dependencies(link, input);
}

/* What only another library wants does not count if the loader will bring this one in anyway. */
static const struct symbol *find_reason(struct link *link, const struct input *input) {
  bool comes_anyway = name_map_find(&link->loader->needed_names, string_of(input->library->soname));
  struct writer scratch = {0};
  const struct symbol *reason = NULL;
  for (uint32_t i = input->first_global; !reason && i < input->symbol_count; i++) {
    struct elf_symbol stored = stored_symbol(input, i);
    const char *name = offered_name(input, i, &stored);
    const struct symbol *symbol = name ? find_symbol(link, string_of(name)) : NULL;
    if (link->versioned_references.count && (!symbol || !symbol_is_wanted(symbol)))
      symbol = find_versioned(link, input, i, &scratch);
    if (symbol && symbol_is_wanted(symbol) && symbol_visibility(symbol) == STV_DEFAULT &&
        (symbol->is_strongly_referenced || !comes_anyway))
      reason = symbol;
  }
  writer_release(&scratch);
  return reason;
}

bool add_library_if_needed(struct link *link, struct input *input) {
  const struct symbol *reason = input->library->is_linked ? NULL : find_reason(link, input);
  if (!reason)
    return false;
  input->wanted_symbol = reason;
  input->wanted_by = reason->file;
  add_library(link, input);
  return true;
}
