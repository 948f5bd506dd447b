/* --lto-syms: the symbol tables that GCC puts beside its intermediate code. */
#include "bfdlite/plugin/gcc_symbols.h"
#include "binutils/readelf/text.h"
#include "support/name_map.h"

enum { NAME_WIDTH = 21 };

struct lto_symbol {
  const char *name, *comdat_key, *kind, *visibility;
  const char *type; /* From the extension table, or null. Only JSON has it. */
  uint64_t size;
  uint32_t slot;
};

static const char *word_at(const char *const *words, size_t count, uint8_t index) {
  return index < count ? words[index] : "<unknown>";
}

static struct lto_symbol read_symbol(struct cursor *table, struct cursor *extension) {
  static const char *const kinds[] = {"DEF", "WEAKDEF", "UNDEF", "WEAKUNDEF", "COMMON"};
  static const char *const visibilities[] = {"DEFAULT", "PROTECTED", "INTERNAL", "HIDDEN"};
  static const char *const types[] = {"UNKNOWN", "FUNCTION", "VARIABLE"};
  struct gcc_symbol stored = gcc_read_symbol(table);
  struct lto_symbol symbol = {
      .name = stored.name,
      .comdat_key = stored.comdat_key,
      .kind = word_at(kinds, COUNT_OF(kinds), stored.kind),
      .visibility = word_at(visibilities, COUNT_OF(visibilities), stored.visibility),
      .size = stored.size,
      .slot = stored.slot,
  };
  if (!cursor_at_end(extension)) {
    symbol.type = word_at(types, COUNT_OF(types), cursor_u8(extension));
    cursor_u8(extension); /* The kind of section. */
  }
  return symbol;
}

static void write_symbol_text(struct writer *out, const struct lto_symbol *symbol) {
  write_spaces(out, 2);
  write_spaces(out, 10 - strnlen(symbol->comdat_key[0] ? symbol->comdat_key : "-", 10));
  write_visible_name(out, symbol->comdat_key[0] ? symbol->comdat_key : "-");
  write_format(out, " %10s %11s %08" PRIx64 "  %08" PRIx32, symbol->kind, symbol->visibility,
               symbol->size, symbol->slot);
  write_text(out, " _");
  write_clipped(out, symbol->name, NAME_WIDTH);
  write_char(out, '\n');
}

static void write_symbol_json(struct json *json, const struct lto_symbol *symbol) {
  json_begin_object(json, NULL);
  json_text(json, "name", symbol->name);
  json_text(json, "signature", symbol->comdat_key);
  json_text(json, "kind", symbol->kind);
  json_text(json, "visibility", symbol->visibility);
  json_text(json, "type", symbol->type);
  json_number(json, "size", symbol->size);
  json_number(json, "slot", symbol->slot);
  json_end_object(json);
}

static void write_heading(const struct view *view, const struct elf_section *table) {
  write_text(view->out, "\nLTO Symbol table ");
  write_quoted_section_name(view, table);
  write_text(view->out,
             table->size
                 ? " contains:\n  Comdat_Key       Kind  Visibility     Size      Slot Name\n"
                 : " is empty!\n");
}

static struct cursor cursor_over_section(const struct view *view,
                                         const struct elf_section *section) {
  struct span bytes;
  struct error error;
  if (!elf_section_bytes(&view->elf, section, &bytes, &error))
    complain(view, "%s", error.message);
  return cursor_over(bytes, view->elf.encoding.big_endian);
}

/* From the suffix that each extension table shares with its symbol table, to its section. */
static struct name_map find_extensions(const struct view *view) {
  struct name_map extensions = {0};
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    const char *name = section_name(view, &section);
    if (starts_with(name, GCC_SYMBOL_EXTENSION_PREFIX))
      name_map_insert(&extensions, string_of(name + strlen(GCC_SYMBOL_EXTENSION_PREFIX)))->number =
          index;
  }
  return extensions;
}

static void show_table(const struct view *view, const struct elf_section *section,
                       const struct name_map *extensions) {
  const struct name_entry *found = name_map_find(
      extensions, string_of(section_name(view, section) + strlen(GCC_SYMBOLS_PREFIX)));
  struct elf_section extension_section =
      found ? elf_section_at(&view->elf, (uint32_t)found->number) : (struct elf_section){0};
  struct cursor table = cursor_over_section(view, section);
  struct cursor extension = cursor_over_section(view, &extension_section);
  cursor_u8(&extension); /* Its version. */
  if (!view->json)
    write_heading(view, section);
  while (!cursor_at_end(&table)) {
    struct lto_symbol symbol = read_symbol(&table, &extension);
    if (table.failed)
      complain(view, "a link-time symbol is cut short");
    else if (view->json)
      write_symbol_json(view->json, &symbol);
    else
      write_symbol_text(view->out, &symbol);
  }
}

void show_lto_symbols(const struct view *view) {
  struct name_map extensions = find_extensions(view);
  begin_list(view, "lto_symbols");
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    if (starts_with(section_name(view, &section), GCC_SYMBOLS_PREFIX))
      show_table(view, &section, &extensions);
  }
  end_list(view);
  name_map_release(&extensions);
}
