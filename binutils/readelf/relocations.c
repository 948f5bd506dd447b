/* --relocs: the relocation sections or, with --use-dynamic, the tables that the loader applies. */
#include "binutils/readelf/symbol_list.h"

enum { NAME_WIDTH = 22, NARROW_TYPE_WIDTH = 17, WIDE_TYPE_WIDTH = 22, LINE_START_ROOM = 160 };

struct relocation_list {
  struct elf_relocation_table table;
  const struct symbol_list *symbols;
};

static const char *type_name(const struct view *view, uint32_t type) {
  const struct relocation_type *known = target_relocation(view->target, type);
  return known ? known->name : name_of_value(view->machine->relocations, type);
}

/* The offset, the packed symbol and type, and the type's name. */
static void write_line_start(const struct view *view, const struct elf_relocation *relocation,
                             struct writer *out) {
  unsigned digits = !view->elf.encoding.is_64 ? 8 : options.wide ? 16 : 12;
  char *to = format_hex_zeros(writer_reserve(out, LINE_START_ROOM), relocation->offset, digits);
  to = format_text(to, "  ");
  to = format_hex_zeros(to, elf_relocation_info(view->elf.encoding, relocation), digits);
  *to++ = ' ';
  const char *name = type_name(view, relocation->type);
  if (!name) {
    writer_commit(out, to);
    write_format(out, "unrecognized: %-7" PRIx32, relocation->type);
    return;
  }
  size_t width = options.wide ? WIDE_TYPE_WIDTH : NARROW_TYPE_WIDTH;
  size_t length = strlen(name);
  format_repeated(to, ' ', WIDE_TYPE_WIDTH);
  format_bytes(to, name, length);
  writer_commit(out, to + (options.wide && length > width ? length : width));
}

static const char *unnamed_symbol_name(const struct symbol_list *symbols, uint32_t index,
                                       const struct elf_symbol *symbol, struct label *label) {
  static const struct named_value places[] = {{SHN_ABS, "ABS"}, {SHN_COMMON, "COMMON"}, {0}};
  if (symbol->type != STT_SECTION)
    return "<null>";
  const char *place = name_of_value(places, symbol->section_field);
  if (place)
    return place;
  uint32_t section = elf_symbol_section(&symbols->table, index, symbol);
  if (section >= symbols->view->elf.section_count)
    return format_label(label, "<section 0x%" PRIx32 ">", section);
  struct elf_section header = elf_section_at(&symbols->view->elf, section);
  return section_name(symbols->view, &header);
}

static const char *symbol_name(const struct symbol_list *symbols, uint32_t index,
                               const struct elf_symbol *symbol, struct label *label) {
  if (!symbol->name_offset)
    return unnamed_symbol_name(symbols, index, symbol, label);
  const char *name = elf_symbol_name(&symbols->table, symbol);
  if (!name)
    complain(symbols->view, "the name of symbol %" PRIu32 " is out of bounds", index);
  return name ? name : "";
}

static void write_symbol(const struct symbol_list *symbols, uint32_t index, struct writer *out) {
  struct elf_symbol symbol = elf_symbol_at(&symbols->table, index);
  struct symbol_version version = version_of_symbol(symbols, index, &symbol);
  struct label label;
  const char *name = symbol_name(symbols, index, &symbol, &label);
  bool is_64 = symbols->table.encoding.is_64;
  write_char(out, ' ');
  if (symbol.type == STT_GNU_IFUNC) {
    /* The value is what a call to the function returns, so the column shows that call. */
    int width = is_64 ? 14 : 8;
    size_t used = write_clipped(out, symbol.name_offset ? name : "??", width);
    write_symbol_version(out, version);
    write_text(out, "() ");
    write_spaces(out, used < (size_t)width ? (size_t)width - used : 0);
  } else {
    write_hex_zeros(out, symbol.value, is_64 ? 16 : 8);
    write_spaces(out, is_64 ? 1 : 3);
  }
  write_clipped(out, name, NAME_WIDTH);
  if (symbol.name_offset)
    write_symbol_version(out, version);
}

static bool has_sound_symbol(const struct relocation_list *list,
                             const struct elf_relocation *relocation) {
  if (relocation->symbol && relocation->symbol >= list->symbols->table.count)
    complain(list->symbols->view, "a relocation refers to symbol %" PRIu32 ", which does not exist",
             relocation->symbol);
  return relocation->symbol && relocation->symbol < list->symbols->table.count;
}

static void write_relocation_text(const void *table, size_t index, struct writer *out) {
  const struct relocation_list *list = table;
  struct elf_relocation relocation = elf_relocation_at(&list->table, index);
  bool is_negative = relocation.addend < 0;
  uint64_t magnitude = is_negative ? 0 - (uint64_t)relocation.addend : (uint64_t)relocation.addend;
  write_line_start(list->symbols->view, &relocation, out);
  if (has_sound_symbol(list, &relocation)) {
    write_symbol(list->symbols, relocation.symbol, out);
    if (list->table.has_addends) {
      write_bytes(out, is_negative ? " - " : " + ", 3);
      write_hex(out, magnitude);
    }
  } else if (!relocation.symbol && list->table.has_addends) {
    write_spaces(out, list->table.encoding.is_64 ? 20 : 12);
    if (is_negative)
      write_char(out, '-');
    write_hex(out, magnitude);
  }
  write_char(out, '\n');
}

static void write_relocation_json(const void *table, size_t index, struct json *json) {
  const struct relocation_list *list = table;
  const struct symbol_list *symbols = list->symbols;
  struct elf_relocation relocation = elf_relocation_at(&list->table, index);
  json_hex(json, "address", relocation.offset);
  json_text(json, "type", type_name(symbols->view, relocation.type));
  json_number(json, "type_number", relocation.type);
  if (has_sound_symbol(list, &relocation)) {
    struct elf_symbol symbol = elf_symbol_at(&symbols->table, relocation.symbol);
    struct label label;
    write_symbol_name_json(json, "symbol",
                           symbol_name(symbols, relocation.symbol, &symbol, &label));
    write_symbol_version_json(json, version_of_symbol(symbols, relocation.symbol, &symbol));
    json_number(json, "symbol_index", relocation.symbol);
    json_hex(json, "symbol_address", symbol.value);
  }
  if (list->table.has_addends)
    json_signed(json, "addend", relocation.addend);
}

static const char *column_titles(const struct view *view) {
  if (!view->elf.encoding.is_64)
    return options.wide ? " Offset     Info    Type                Sym. Value  Symbol's Name"
                        : " Offset     Info    Type            Sym.Value  Sym. Name";
  return options.wide
             ? "    Offset             Info             Type               Symbol's Value  Symbol's Name"
             : "  Offset          Info           Type           Sym. Value    Sym. Name";
}

/* An even word of a RELR table is an address. An odd one has a bit for each word that follows the
   last one covered. Returns how many addresses there are, and shows them if asked. */
static size_t walk_packed(const struct view *view, struct span bytes, bool shows) {
  unsigned size = elf_word_size(view->elf.encoding);
  struct cursor cursor = cursor_over(bytes, view->elf.encoding.big_endian);
  size_t count = 0;
  for (uint64_t next = 0; cursor_remaining(&cursor) >= size;) {
    uint64_t word = cursor_uint(&cursor, size);
    uint64_t first = word & 1 ? next : word;
    next = first + (uint64_t)size * (word & 1 ? 8 * size - 1 : 1);
    for (uint64_t bits = word & 1 ? word >> 1 : 1; bits; bits &= bits - 1, count++) {
      uint64_t address = first + (uint64_t)size * lowest_set_bit(bits);
      if (shows && view->json) {
        json_hex(view->json, NULL, address);
      } else if (shows) {
        write_hex_zeros(view->out, address, 2 * size);
        write_char(view->out, '\n');
      }
    }
  }
  return count;
}

static void show_entries(const struct symbol_list *symbols, uint32_t type, struct span bytes) {
  const struct view *view = symbols->view;
  if (type == SHT_RELR) {
    size_t count = walk_packed(view, bytes, false);
    if (!view->json)
      write_format(view->out, "  %zu offset%s\n", count, count == 1 ? "" : "s");
    begin_list(view, "addresses");
    walk_packed(view, bytes, true);
    end_list(view);
  } else {
    struct relocation_list list = {elf_relocations_in(view->elf.encoding, bytes, type == SHT_RELA),
                                   symbols};
    if (!view->json) {
      write_text(view->out, column_titles(view));
      write_text(view->out, type == SHT_RELA ? " + Addend\n" : "\n");
    }
    write_rows(view, &(struct rows){"relocations", list.table.count, &list, write_relocation_text,
                                    write_relocation_json});
  }
  end_item(view);
}

static void start_section(const struct view *view, const struct elf_section *section) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section_name(view, section));
    json_number(view->json, "offset", section->offset);
    return;
  }
  struct elf_encoding encoding = view->elf.encoding;
  size_t entry_size = section->type == SHT_RELR
                          ? elf_word_size(encoding)
                          : elf_relocation_entry_size(encoding, section->type == SHT_RELA);
  start_heading(view, "Relocation section ", "relocation section ");
  write_quoted_section_name(view, section);
  write_text(view->out, " at offset ");
  write_prefixed_hex(view->out, section->offset);
  write_text(view->out, " contains ");
  write_entry_count(view->out, section->size / entry_size);
  write_text(view->out, ":\n");
}

static bool show_relocation_sections(const struct view *view) {
  struct symbol_list symbols = {.view = view};
  uint32_t symbols_index = 0;
  bool found = false;
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    uint32_t type = elf_section_type_at(&view->elf, index);
    if (type != SHT_RELA && type != SHT_REL && type != SHT_RELR)
      continue;
    struct elf_section section = elf_section_at(&view->elf, index);
    struct span bytes;
    struct error error;
    if (!elf_section_bytes(&view->elf, &section, &bytes, &error))
      complain(view, "%s", error.message);
    if (!bytes.size)
      continue;
    if (section.link != symbols_index)
      symbols = symbols_in_section(view, section.link);
    symbols_index = section.link;
    start_section(view, &section);
    show_entries(&symbols, type, bytes);
    found = true;
  }
  return found;
}

static const struct loader_table {
  const char *name;
  uint64_t address_tag, size_tag;
  uint32_t type; /* Zero where DT_PLTREL says. */
} loader_tables[] = {
    {"REL", DT_REL, DT_RELSZ, SHT_REL},
    {"RELA", DT_RELA, DT_RELASZ, SHT_RELA},
    {"RELR", DT_RELR, DT_RELRSZ, SHT_RELR},
    {"PLT", DT_JMPREL, DT_PLTRELSZ, 0},
};

static void show_loader_table(const struct view *view, const struct loader_table *table,
                              uint64_t size) {
  uint64_t address = elf_dynamic_value(&view->dynamic, table->address_tag);
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "type", table->name);
    json_hex(view->json, "address", address);
  } else {
    start_heading(view, "", "");
    write_format(view->out,
                 "'%s' relocation section at offset %#" PRIx64 " contains %" PRIu64 " bytes:\n",
                 table->name, address, size);
  }
  uint32_t type = table->type;
  if (!type)
    type = elf_dynamic_value(&view->dynamic, DT_PLTREL) == DT_REL ? SHT_REL : SHT_RELA;
  struct symbol_list symbols = symbols_in_image(view);
  show_entries(&symbols, type,
               elf_dynamic_table(&view->elf, &view->dynamic, table->address_tag, size));
}

/* Returns whether there are any, and shows them if asked. */
static bool walk_loader_tables(const struct view *view, bool shows) {
  bool found = false;
  for (size_t i = 0; i < COUNT_OF(loader_tables); i++) {
    uint64_t size = elf_dynamic_value(&view->dynamic, loader_tables[i].size_tag);
    if (size && shows)
      show_loader_table(view, &loader_tables[i], size);
    found |= size != 0;
  }
  return found;
}

static void explain_absence(const struct view *view) {
  if (!walk_loader_tables(view, false)) {
    write_absence(view, "There are no relocations");
  } else if (!view->json) {
    write_absence(view, "There are no static relocations");
    write_text(view->out,
               "To see the dynamic relocations add --use-dynamic to the command line.\n");
  }
}

void show_relocations(const struct view *view) {
  begin_list(view, "relocation_tables");
  if (options.use_dynamic) {
    if (!walk_loader_tables(view, true))
      write_absence(view, "There are no dynamic relocations");
  } else if (!show_relocation_sections(view)) {
    explain_absence(view);
  }
  end_list(view);
}
