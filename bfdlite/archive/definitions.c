/* What goes into an archive's index: every symbol that is neither local nor undefined. */
#include "bfdlite/archive/definitions.h"

#include "bfdlite/coff/file.h"
#include "bfdlite/plugin/symbols.h"
#include "support/buffer.h"

struct collector {
  struct buffer names;
  size_t count;
  bool is_object;
};

static void collect_string(struct collector *collector, struct string name) {
  buffer_append(&collector->names, name.data, name.length);
  buffer_append_byte(&collector->names, 0);
  collector->count++;
}

static void collect(struct collector *collector, const char *name) {
  collect_string(collector, string_of(name));
}

static struct archive_definitions finish(struct collector *collector, struct arena *arena) {
  size_t size = collector->names.size;
  struct span names = {arena_copy(arena, collector->names.data, size), size};
  buffer_release(&collector->names);
  return (struct archive_definitions){names, collector->count, collector->is_object};
}

/* ELF is read directly, since the neutral view would decode every section and local symbol. */
static bool collect_from_elf(struct collector *collector, struct span bytes, struct error *error) {
  struct elf_file file;
  struct elf_symbol_table table;
  if (!elf_open(&file, bytes, error) ||
      !elf_open_symbols(&file, elf_find_section_of_type(&file, SHT_SYMTAB), &table, error))
    return false;
  collector->is_object = file.header.type != ET_CORE;
  buffer_reserve(&collector->names, table.names.size);
  for (uint32_t i = 1; i < table.count; i++) {
    struct elf_symbol symbol = elf_symbol_at(&table, i);
    if (symbol.binding == STB_LOCAL || symbol.section_field == SHN_UNDEF)
      continue;
    const char *name = elf_symbol_name(&table, &symbol);
    if (!name)
      return FAIL(error, "the name of symbol %u is out of bounds", i);
    collect(collector, name);
  }
  return true;
}

/* A COFF object's table is read in place too. An external symbol with a value but no section is a
   common one. */
static bool collect_from_coff(struct collector *collector, struct span bytes, struct error *error) {
  struct coff_file file;
  if (!coff_open(&file, bytes, error))
    return false;
  collector->is_object = true;
  for (uint32_t i = coff_next_global(&file, 0); i < file.symbol_count;) {
    struct coff_symbol symbol = coff_symbol_at(&file, i);
    if (!symbol.name.data)
      return FAIL(error, "the name of symbol %u is out of bounds", i);
    if (symbol.section || (symbol.value && symbol.storage_class == COFF_CLASS_EXTERNAL))
      collect_string(collector, symbol.name);
    i = coff_next_global(&file, i + 1 + symbol.extra_count);
  }
  return true;
}

static void collect_from_symbols(struct collector *collector, struct object_symbols symbols) {
  enum { VISIBLE = OBJECT_SYMBOL_GLOBAL | OBJECT_SYMBOL_WEAK | OBJECT_SYMBOL_UNIQUE };
  collector->is_object = true;
  for (size_t i = 0; i < symbols.count; i++) {
    const struct object_symbol *symbol = &symbols.items[i];
    if ((symbol->flags & VISIBLE || object_symbol_is_common(symbol)) &&
        !object_symbol_is_undefined(symbol))
      collect(collector, symbol->name);
  }
}

static bool collect_from_any(struct collector *collector, struct span bytes,
                             const char *plugin_path, struct arena *scratch, struct error *error) {
  struct object_symbols symbols;
  bool needs_plugin = plugin_is_needed(bytes);
  if (needs_plugin && plugin_read_symbols(plugin_path, bytes, scratch, &symbols, error)) {
    collect_from_symbols(collector, symbols);
    return true;
  }
  if (elf_has_magic(bytes))
    return collect_from_elf(collector, bytes, error) && !needs_plugin;
  if (coff_is_recognised(bytes))
    return collect_from_coff(collector, bytes, error) && !needs_plugin;
  struct object object;
  if (!object_open(&object, bytes, scratch, NULL))
    return !needs_plugin;
  if (!object_read_symbols(&object, OBJECT_SYMBOL_TABLE, &symbols, error))
    return false;
  collect_from_symbols(collector, symbols);
  return true;
}

bool archive_find_definitions(struct span bytes, const char *plugin_path, struct arena *arena,
                              struct archive_definitions *definitions, struct error *error) {
  struct collector collector = {0};
  struct arena scratch = {0};
  bool found = collect_from_any(&collector, bytes, plugin_path, &scratch, error);
  arena_release(&scratch);
  *definitions = finish(&collector, arena);
  return found;
}

struct archive_definitions archive_image_definitions(const struct image *image,
                                                     struct arena *arena) {
  struct collector collector = {.is_object = true};
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    if (!symbol->is_removed && symbol->binding != STB_LOCAL && !image_symbol_is_undefined(symbol))
      collect(&collector, symbol->name);
  }
  return finish(&collector, arena);
}
