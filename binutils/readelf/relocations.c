/* --relocs: the relocation sections or, with --use-dynamic, the tables that the loader applies. */
#include "binutils/readelf/relocations.h"

#include "bfdlite/elf/relr.h"
#include "support/hex_word.h"

enum {
  NAME_WIDTH = 22,
  NARROW_TYPE_WIDTH = 17,
  WIDE_TYPE_WIDTH = 22,
  NO_SYMBOL_WIDTH_32 = 12,
  NO_SYMBOL_WIDTH_64 = 20,
  LINE_ROOM = 256, /* For all but a symbol. */
  ROWS_AHEAD = 8,
};

struct relocation_list {
  struct elf_relocation_table table;
  const struct symbol_list *symbols;
};

const char *relocation_type_name(const struct view *view, uint32_t type) {
  const struct relocation_type *known = target_relocation(view->target, type);
  return known ? known->name : name_of_value(view->machine->relocations, type);
}

size_t relocation_type_width(void) { return options.wide ? WIDE_TYPE_WIDTH : NARROW_TYPE_WIDTH; }

/* Neighbouring rows mostly have the same type, so each thread keeps its last column. */
static _Thread_local struct type_column {
  const struct machine *machine;
  const struct target *target;
  uint32_t type, length;
  char text[64];
} last_type;

static NEVER_INLINE void make_type_column(const struct view *view, uint32_t type) {
  const char *name = relocation_type_name(view, type);
  size_t width = relocation_type_width();
  last_type = (struct type_column){view->machine, view->target, .type = type};
  format_repeated(last_type.text, ' ', sizeof last_type.text);
  struct label label;
  if (!name) {
    name = format_label(&label, "unrecognized: %-7" PRIx32, type);
    width = strlen(name);
  }
  size_t length = strnlen(name, sizeof last_type.text);
  format_bytes(last_type.text, name, length);
  last_type.length = (uint32_t)(options.wide && length > width ? length : width);
}

static ALWAYS_INLINE char *format_type(char *to, const struct view *view, uint32_t type) {
  if (type != last_type.type || view->target != last_type.target ||
      view->machine != last_type.machine)
    make_type_column(view, type);
  format_bytes(to, last_type.text, sizeof last_type.text);
  return to + last_type.length;
}

void write_relocation_type(struct writer *out, const struct view *view, uint32_t type) {
  writer_commit(out, format_type(writer_reserve(out, LINE_ROOM), view, type));
}

static ALWAYS_INLINE char *format_addend(char *to, int64_t addend, bool follows_symbol) {
  if (follows_symbol)
    to = format_bytes(to, addend < 0 ? " - " : " + ", 3);
  else if (addend < 0)
    *to++ = '-';
  return format_hex_column(to, addend < 0 ? 0 - (uint64_t)addend : (uint64_t)addend, 1);
}

void write_addend(struct writer *out, int64_t addend, bool follows_symbol) {
  writer_commit(out, format_addend(writer_reserve(out, LINE_ROOM), addend, follows_symbol));
}

/* The offset, the packed symbol and type, and the type's name. */
static ALWAYS_INLINE char *format_line_start(char *to, const struct view *view,
                                             struct elf_relocation relocation) {
  uint64_t info = elf_relocation_info(view->elf.encoding, &relocation);
  unsigned digits = address_column_digits(view);
  to = format_text(format_hex_column(to, relocation.offset, digits), "  ");
  to = format_text(format_hex_column(to, info, digits), " ");
  return format_type(to, view, relocation.type);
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

const char *relocation_symbol_name(const struct symbol_list *symbols, uint32_t index,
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
  const char *name = relocation_symbol_name(symbols, index, &symbol, &label);
  bool is_64 = symbols->table.encoding.is_64;
  write_char(out, ' ');
  if (symbol.type == STT_GNU_IFUNC) {
    /* An IFUNC's value is what its resolver returns, so the column shows "name()". */
    int width = is_64 ? 14 : 8;
    size_t used = write_clipped(out, symbol.name_offset ? name : "??", width);
    write_symbol_version(out, version);
    write_text(out, "() ");
    write_spaces(out, used < (size_t)width ? (size_t)width - used : 0);
  } else {
    char *to =
        format_hex_word(writer_reserve(out, FORMAT_NUMBER_ROOM), symbol.value, is_64 ? 16 : 8);
    format_text(to, "   ");
    writer_commit(out, to + (is_64 ? 1 : 3));
  }
  if (symbol.name_offset) {
    write_clipped(out, name, NAME_WIDTH);
    write_symbol_version(out, version);
  } else {
    write_clipped_section_name(out, name, NAME_WIDTH);
  }
}

bool has_sound_symbol(const struct symbol_list *symbols, const struct elf_relocation *relocation) {
  if (relocation->symbol && relocation->symbol >= symbols->table.count)
    complain(symbols->view, "a relocation refers to symbol %" PRIu32 ", which does not exist",
             relocation->symbol);
  return relocation->symbol && relocation->symbol < symbols->table.count;
}

/* A name is found through its symbol, so that is fetched earlier still. */
static void prefetch_symbols(const struct relocation_list *list, size_t index) {
  if (list->table.count - index <= 2 * ROWS_AHEAD)
    return;
  const struct elf_symbol_table *symbols = &list->symbols->table;
  uint32_t later = elf_relocation_at(&list->table, index + 2 * ROWS_AHEAD).symbol;
  if (later < symbols->count)
    PREFETCH(symbols->entries + later * elf_symbol_entry_size(symbols->encoding));
  prefetch_symbol_name(list->symbols, elf_relocation_at(&list->table, index + ROWS_AHEAD).symbol);
}

static NEVER_INLINE void finish_symbol_line(const struct relocation_list *list, size_t index,
                                            struct writer *out) {
  struct elf_relocation relocation = elf_relocation_at(&list->table, index);
  prefetch_symbols(list, index);
  if (has_sound_symbol(list->symbols, &relocation)) {
    write_symbol(list->symbols, relocation.symbol, out);
    if (list->table.has_addends)
      write_addend(out, relocation.addend, true);
  }
  write_char(out, '\n');
}

static void write_relocation_text(const void *table, size_t index, struct writer *out) {
  const struct relocation_list *list = table;
  struct elf_relocation relocation = elf_relocation_at(&list->table, index);
  char *to = format_line_start(writer_reserve(out, LINE_ROOM), list->symbols->view, relocation);
  if (relocation.symbol) {
    writer_commit(out, to);
    finish_symbol_line(list, index, out);
    return;
  }
  if (list->table.has_addends) {
    format_repeated(to, ' ', NO_SYMBOL_WIDTH_64);
    to += list->table.encoding.is_64 ? NO_SYMBOL_WIDTH_64 : NO_SYMBOL_WIDTH_32;
    to = format_addend(to, relocation.addend, false);
  }
  writer_commit(out, format_text(to, "\n"));
}

void write_relocation_fields(struct json *json, const struct symbol_list *symbols,
                             const struct elf_relocation *relocation, bool has_addend) {
  json_hex(json, "address", relocation->offset);
  json_text(json, "type", relocation_type_name(symbols->view, relocation->type));
  json_number(json, "type_number", relocation->type);
  if (has_sound_symbol(symbols, relocation)) {
    uint32_t index = relocation->symbol;
    struct elf_symbol symbol = elf_symbol_at(&symbols->table, index);
    struct label label;
    write_symbol_name_json(json, "symbol", relocation_symbol_name(symbols, index, &symbol, &label));
    write_symbol_version_json(json, version_of_symbol(symbols, index, &symbol));
    json_number(json, "symbol_index", index);
    json_hex(json, "symbol_address", symbol.value);
  }
  if (has_addend)
    json_signed(json, "addend", relocation->addend);
}

static void write_relocation_json(const void *table, size_t index, struct json *json) {
  const struct relocation_list *list = table;
  struct elf_relocation relocation = elf_relocation_at(&list->table, index);
  write_relocation_fields(json, list->symbols, &relocation, list->table.has_addends);
}

static const char *column_titles(const struct view *view) {
  if (!view->elf.encoding.is_64)
    return options.wide ? " Offset     Info    Type                Sym. Value  Symbol's Name"
                        : " Offset     Info    Type            Sym.Value  Sym. Name";
  return options.wide
             ? "    Offset             Info             Type               Symbol's Value  Symbol's Name"
             : "  Offset          Info           Type           Sym. Value    Sym. Name";
}

static void show_entries(const struct symbol_list *symbols, struct elf_relocation_table table) {
  const struct view *view = symbols->view;
  struct relocation_list list = {table, symbols};
  if (!view->json) {
    write_text(view->out, column_titles(view));
    write_text(view->out, table.has_addends ? " + Addend\n" : "\n");
  }
  write_rows(view, &(struct rows){"relocations", table.count, &list, write_relocation_text,
                                  write_relocation_json, NULL});
}

/* The heading's line is left open. */
static void start_section(const struct view *view, const struct elf_section *section,
                          size_t count) {
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section_name(view, section));
    json_number(view->json, "offset", section->offset);
    return;
  }
  start_heading(view, "Relocation section ", "relocation section ");
  write_quoted_section_name(view, section);
  write_text(view->out, " at offset ");
  write_prefixed_hex(view->out, section->offset);
  write_text(view->out, " contains ");
  write_entry_count(view->out, count);
}

static bool show_packed_section(const struct view *view, const struct elf_section *section,
                                struct error *error) {
  struct span bytes;
  if (!elf_section_bytes(&view->elf, section, &bytes, error))
    return false;
  start_section(view, section, bytes.size / elf_word_size(view->elf.encoding));
  size_t count = elf_relr_count(view->elf.encoding, bytes);
  if (!view->json)
    write_format(view->out, " which relocate%s %zu location%s:\n",
                 bytes.size == elf_word_size(view->elf.encoding) ? "s" : "", count,
                 count == 1 ? "" : "s");
  show_packed_relocations(view, bytes);
  end_item(view);
  return true;
}

static bool show_plain_section(const struct view *view, const struct elf_section *section,
                               struct error *error) {
  struct elf_relocation_table table;
  if (!elf_read_relocations(&view->elf, section, view->arena, &table, error))
    return false;
  struct symbol_list symbols = symbols_in_section(view, section->link);
  start_section(view, section, table.count);
  if (!view->json)
    write_text(view->out, ":\n");
  show_entries(&symbols, table);
  end_item(view);
  return true;
}

void show_relocation_section(const struct view *view, uint32_t index) {
  struct elf_section section = elf_section_at(&view->elf, index);
  struct error error;
  if (section.size && !(section.type == SHT_RELR ? show_packed_section(view, &section, &error)
                                                 : show_plain_section(view, &section, &error)))
    complain(view, "%s", error.message);
}

static bool show_relocation_sections(const struct view *view) {
  bool found = false;
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    uint32_t type = elf_section_type_at(&view->elf, index);
    if (!elf_type_holds_relocations(type) && type != SHT_RELR)
      continue;
    show_relocation_section(view, index);
    found = found || elf_section_at(&view->elf, index).size;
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
  struct span bytes = elf_dynamic_table(&view->elf, &view->dynamic, table->address_tag, size);
  if (type == SHT_RELR)
    show_packed_relocations(view, bytes);
  else
    show_entries(&symbols, elf_relocations_in(view->elf.encoding, bytes, type == SHT_RELA));
  end_item(view);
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
