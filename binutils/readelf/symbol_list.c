#include "binutils/readelf/symbol_list.h"

#include "bfdlite/elf/lookup.h"
#include "binutils/demangling/options.h"

struct symbol_list symbols_in_section(const struct view *view, uint32_t index) {
  struct view_cache *cache = view->cache;
  if (cache->symbols && cache->symbols_index == index)
    return *cache->symbols;
  struct symbol_list list = {.view = view};
  struct error error;
  if (!elf_open_symbols(&view->elf, index, &list.table, &error))
    complain(view, "%s", error.message);
  list.is_dynamic = elf_section_at(&view->elf, index).type == SHT_DYNSYM;
  cache->symbols = arena_copy(view->arena, &list, sizeof list);
  cache->symbols_index = index;
  return list;
}

struct symbol_list symbols_in_image(const struct view *view) {
  const struct elf_file *elf = &view->elf;
  uint32_t section = elf_find_section_of_type(elf, SHT_DYNSYM);
  if (section)
    return symbols_in_section(view, section);
  return (struct symbol_list){view, elf_hashed_symbols(elf, &view->dynamic), .is_dynamic = true};
}

struct symbol_version version_of_symbol(const struct symbol_list *list, uint32_t index,
                                        const struct elf_symbol *symbol) {
  const struct elf_versions *versions = &list->view->versions;
  uint16_t number = list->is_dynamic ? elf_symbol_version(versions, index) : VER_NDX_LOCAL;
  if ((number & ELF_VERSION_INDEX_MASK) <= VER_NDX_GLOBAL)
    return (struct symbol_version){0};
  const struct elf_version *version = elf_version_at(versions, number);
  if (!version)
    return (struct symbol_version){.name = "<corrupt>"};
  if (version->library)
    return (struct symbol_version){version->name, .need_index = number};
  /* Each version has a symbol that is named after it, and would only repeat itself. */
  if (symbol->section_field == SHN_UNDEF || version->name == elf_symbol_name(&list->table, symbol))
    return (struct symbol_version){0};
  return (struct symbol_version){version->name, .is_default = !(number & ELF_VERSION_HIDDEN)};
}

void write_symbol_version(struct writer *out, struct symbol_version version) {
  if (!version.name)
    return;
  write_char(out, '@');
  if (version.is_default)
    write_char(out, '@');
  write_visible_name(out, version.name);
}

void write_symbol_version_json(struct json *json, struct symbol_version version) {
  if (!version.name)
    return;
  json_text(json, "version", version.name);
  json_boolean(json, "default_version", version.is_default);
}

void write_symbol_name_json(struct json *json, const char *key, const char *name) {
  json_text(json, key, name);
  struct writer text = {0};
  if (name && demangle_symbol(&text, string_of(name), &demangle_options))
    json_string(json, "demangled", writer_text(&text));
  writer_release(&text);
}
