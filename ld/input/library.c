/* Shared libraries as inputs. */
#include "bfdlite/elf/dynamic.h"
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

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
    else if (text && entry.tag == DT_AUDIT)
      library->audit = text;
    else if (text && entry.tag == DT_NEEDED)
      VECTOR_PUSH(&library->dependencies, text);
    else if (text && (entry.tag == DT_RUNPATH || (entry.tag == DT_RPATH && !library->run_path)))
      library->run_path = text;
  }
  library->lookup = elf_open_lookup_table(&input->elf, &dynamic);
}

struct input *open_library(struct link *link, const char *path, const char *name,
                           struct span bytes) {
  struct input *input = new_input(link, INPUT_LIBRARY, path, bytes);
  input->library = ARENA_NEW(link_arena(link), struct library);
  input->library->soname = name;
  open_elf_input(link, input, SHT_DYNSYM);
  read_dynamic_section(link, input);
  struct name_entry *entry =
      name_map_insert(&link->libraries_by_soname, string_of(input->library->soname));
  if (!entry->pointer) {
    entry->pointer = input;
    input->library->versions = elf_read_versions(&input->elf, link_arena(link));
  }
  return entry->pointer;
}

void copy_needed_libraries(struct link *link) {
  for (size_t i = 0; i < link->libraries.count; i++) {
    const struct input *input = link->libraries.items[i];
    const struct string_list *names = &input->library->dependencies;
    for (size_t j = 0; input->library->copies_needed && j < names->count; j++) {
      struct input *dependency = find_dependency(link, input, names->items[j]);
      if (dependency && !dependency->library->is_linked) {
        dependency->library->copies_needed = true;
        add_library_if_needed(link, dependency);
      }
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
    name_map_insert(&link->loader->needed_names, string_of(library->dependencies.items[i]))
        ->number++;
  VECTOR_PUSH(&link->loader->steps, (struct step){.input = input});
  resolve_library(link, input);
}

/* What only another library wants does not count if the loader will bring this one in anyway. */
static bool is_reason(const struct symbol *symbol, const struct input *library, uint32_t index,
                      bool comes_anyway) {
  if (!symbol || symbol_visibility(symbol) != STV_DEFAULT)
    return false;
  if (symbol->state == SYMBOL_COMMON)
    return !symbol->is_settled && library_overrides_common(library, index);
  return symbol_is_wanted(symbol) && (symbol->is_strongly_referenced || !comes_anyway);
}

static const struct symbol *find_reason(struct link *link, const struct input *input) {
  bool comes_anyway = name_map_find(&link->loader->needed_names, string_of(input->library->soname));
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    if (!library_defines(input, i))
      continue;
    struct versioned_name name = library_versioned_name(input, i);
    if (!name.base.length)
      continue;
    const struct symbol *plain =
        !name.version || name.is_default ? find_symbol(link, name.base) : NULL;
    if (is_reason(plain, input, i, comes_anyway))
      return plain;
    const struct symbol *versioned = name.version ? find_versioned_symbol(link, name) : NULL;
    if (is_reason(versioned, input, i, comes_anyway))
      return versioned;
  }
  return NULL;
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

static void mark_used_libraries(const struct link *link) {
  for (size_t i = 0; i < link->symbols.count; i++) {
    const struct symbol *symbol = link->symbols.items[i];
    if (symbol->state == SYMBOL_SHARED &&
        (symbol->is_referenced || symbol->is_strongly_referenced || symbol->is_used_by_script ||
         symbol->is_needed_by_library))
      symbol->file->library->is_used = true;
  }
}

/* Whether only LIBRARY makes the loader bring in one that the output does not name. A third library
   may count on that one. */
static bool brings_in_another(const struct link *link, const struct library *library) {
  for (size_t i = 0; i < library->dependencies.count; i++) {
    struct string name = string_of(library->dependencies.items[i]);
    const struct name_entry *other = name_map_find(&link->libraries_by_soname, name);
    if (other && !((const struct input *)other->pointer)->library->is_linked &&
        name_map_find(&link->loader->needed_names, name)->number == 1)
      return true;
  }
  return false;
}

static void drop_library(struct link *link, struct input *input) {
  const struct string_list *names = &input->library->dependencies;
  for (size_t i = 0; i < names->count; i++)
    name_map_find(&link->loader->needed_names, string_of(names->items[i]))->number--;
  input->library->is_linked = false;
  VECTOR_PUSH(&link->dependencies, input);
}

void drop_unused_libraries(struct link *link) {
  mark_used_libraries(link);
  size_t kept = 0;
  for (size_t i = 0; i < link->libraries.count; i++) {
    struct input *input = link->libraries.items[i];
    if (input->wanted_by && input->wanted_by->kind == INPUT_IR && !input->library->is_used &&
        !brings_in_another(link, input->library))
      drop_library(link, input);
    else
      link->libraries.items[kept++] = input;
  }
  link->libraries.count = kept;
}
