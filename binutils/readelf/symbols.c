/* --syms and --dyn-syms. */
#include "bfdlite/elf/lookup.h"
#include "binutils/readelf/symbol_list.h"
#include "support/hex_word.h"

enum {
  NAME_WIDTH = 21,
  LONGEST_DECIMAL_SIZE = 99999,
  VISIBILITY_BITS = 3,
  NAMED_SECTION_WIDTH = 14
};

static const char *const visibilities[] = {"DEFAULT", "INTERNAL", "HIDDEN", "PROTECTED"};

/* Types and bindings reserve the same ranges. */
static const char *reserved_name(unsigned value, struct label *label) {
  const char *range = value >= STT_LOPROC ? "processor specific"
                      : value >= STT_LOOS ? "OS specific"
                                          : "unknown";
  return format_label(label, "<%s>: %u", range, value);
}

static const char *type_name(const struct view *view, uint8_t type, struct label *label) {
  static const char *const names[] = {"NOTYPE", "OBJECT", "FUNC", "SECTION", "FILE",
                                      "COMMON", "TLS",    NULL,   "RELC",    "SRELC"};
  if (type < COUNT_OF(names) && names[type])
    return names[type];
  uint8_t abi = view->elf.header.ident[EI_OSABI];
  if (type == STT_GNU_IFUNC && (abi == ELFOSABI_GNU || abi == ELFOSABI_FREEBSD))
    return "IFUNC";
  const char *name = name_of_value(view->machine->symbol_types, type);
  return name ? name : reserved_name(type, label);
}

static const char *binding_name(const struct view *view, uint8_t binding, struct label *label) {
  static const char *const names[] = {"LOCAL", "GLOBAL", "WEAK"};
  if (binding < COUNT_OF(names))
    return names[binding];
  if (binding == STB_GNU_UNIQUE && view->elf.header.ident[EI_OSABI] == ELFOSABI_GNU)
    return "UNIQUE";
  return reserved_name(binding, label);
}

/* What else a machine keeps beside the visibility, or null. */
static const char *mark_name(const struct view *view, uint8_t other, struct label *label) {
  unsigned mark = other & ~(unsigned)VISIBILITY_BITS;
  if (!mark)
    return NULL;
  const char *name = name_of_value(view->machine->symbol_marks, mark);
  return name ? name : format_label(label, "<other>: %x", mark);
}

/* For a symbol that is in no section. */
static const char *special_section_name(const struct view *view, uint16_t field,
                                        struct label *label) {
  static const struct named_value names[] = {
      {SHN_UNDEF, "UND"}, {SHN_ABS, "ABS"}, {SHN_COMMON, "COM"}, {0}};
  const char *name = name_of_value(names, field);
  if (!name)
    name = name_of_value(view->machine->symbol_sections, field);
  if (name)
    return name;
  const char *range = field <= SHN_HIPROC ? "PRC" : field <= SHN_HIOS ? "OS " : "RSV";
  return format_label(label, "%s[0x%04x]", range, field);
}

static void write_section_column(const struct view *view, const struct elf_symbol *symbol,
                                 uint32_t section, struct writer *out) {
  struct label label;
  if (!section)
    write_right(out, special_section_name(view, symbol->section_field, &label), 4);
  else if (view->elf.section_count && section >= view->elf.section_count)
    write_format(out, "BAD[%#" PRIx32 "]", section);
  else
    write_padded(out, section, 10, 4, ' ');
}

/* For --extra-sym-info. */
static void write_named_section_column(const struct view *view, const struct elf_symbol *symbol,
                                       uint32_t section, struct writer *out) {
  struct writer column = {0};
  write_section_column(view, symbol, section, &column);
  if (section && section < view->elf.section_count) {
    struct elf_section header = elf_section_at(&view->elf, section);
    write_text(&column, " (");
    write_section_name(&column, view, &header);
    write_char(&column, ')');
  }
  write_left(out, writer_c_string(&column), NAMED_SECTION_WIDTH);
  writer_release(&column);
}

static char *format_size(char *to, uint64_t size) {
  unsigned base = (unsigned)options.size_base;
  if (base == 16 || (base == 0 && size > LONGEST_DECIMAL_SIZE))
    return format_hex_zeros(format_text(to, "0x"), size, 5);
  return format_padded(to, size, base ? base : 10, 5, ' ');
}

/* A section's own symbol has no name, and goes by the section's. */
static bool goes_by_section(const struct view *view, const struct elf_symbol *symbol,
                            uint32_t section) {
  return symbol->type == STT_SECTION && !symbol->name_offset && section < view->elf.section_count;
}

static void write_name_of_section(const struct view *view, uint32_t section, struct writer *out) {
  struct elf_section header = elf_section_at(&view->elf, section);
  if (options.extra_symbol_info)
    write_section_name(out, view, &header);
  else
    write_clipped_section_name(out, section_name(view, &header), NAME_WIDTH);
}

/* Null if damaged. */
static const char *name_of(const struct symbol_list *list, const struct elf_symbol *symbol,
                           uint32_t section) {
  const struct view *view = list->view;
  if (!goes_by_section(view, symbol, section))
    return elf_symbol_name(&list->table, symbol);
  struct elf_section header = elf_section_at(&view->elf, section);
  return elf_section_name(&view->elf, &header);
}

/* The version is never cut, so the name gets the columns that it leaves. */
static void write_versioned_name(struct writer *out, const char *name,
                                 struct symbol_version version) {
  char need[FORMAT_NUMBER_ROOM + 4];
  char *need_end = need;
  if (version.need_index)
    need_end = format_text(format_decimal(format_text(need, " ("), version.need_index), ")");
  int width = NAME_WIDTH;
  if (version.name && !options.wide)
    width -=
        1 + version.is_default + (int)strnlen(version.name, UINT16_MAX) + (int)(need_end - need);
  if (options.extra_symbol_info)
    write_whole_name(out, name ? name : "<corrupt>");
  else
    write_clipped(out, name ? name : "<corrupt>", width);
  write_symbol_version(out, version);
  write_string(out, string_between(need, need_end));
}

/* The type, the binding and the visibility. The usual ones are copied whole, with their padding. */
static void write_kind_columns(const struct view *view, const struct elf_symbol *symbol,
                               struct writer *out) {
  static const char types[][9] = {"NOTYPE  ", "OBJECT  ", "FUNC    ", "SECTION "};
  static const char bindings[][8] = {"LOCAL  ", "GLOBAL ", "WEAK   "};
  struct label label;
  if (LIKELY(symbol->type < COUNT_OF(types) && symbol->binding < COUNT_OF(bindings))) {
    write_bytes(out, types[symbol->type], sizeof *types - 1);
    write_bytes(out, bindings[symbol->binding], sizeof *bindings - 1);
  } else {
    write_left(out, type_name(view, symbol->type, &label), sizeof *types - 2);
    write_char(out, ' ');
    write_left(out, binding_name(view, symbol->binding, &label), sizeof *bindings - 2);
    write_char(out, ' ');
  }
  if (LIKELY(!(symbol->other & VISIBILITY_BITS)))
    write_text(out, "DEFAULT");
  else
    write_left(out, visibilities[symbol->other & VISIBILITY_BITS], strlen("DEFAULT"));
}

static void write_symbol_text(const void *table, size_t index, struct writer *out) {
  const struct symbol_list *list = table;
  const struct view *view = list->view;
  struct elf_symbol symbol = elf_symbol_at(&list->table, (uint32_t)index);
  uint32_t section = elf_symbol_section(&list->table, (uint32_t)index, &symbol);
  struct label label;
  char *to = format_padded(writer_reserve(out, 3 * (size_t)FORMAT_NUMBER_ROOM), index, 10, 6, ' ');
  to = format_hex_word(format_text(to, ": "), symbol.value, 2 * elf_word_size(view->elf.encoding));
  writer_commit(out, format_text(format_size(format_text(to, " "), symbol.size), " "));
  write_kind_columns(view, &symbol, out);
  const char *mark = mark_name(view, symbol.other, &label);
  if (mark)
    write_format(out, " [%s] ", mark);
  write_char(out, ' ');
  if (options.extra_symbol_info)
    write_named_section_column(view, &symbol, section, out);
  else
    write_section_column(view, &symbol, section, out);
  write_char(out, ' ');
  if (goes_by_section(view, &symbol, section))
    write_name_of_section(view, section, out);
  else
    write_versioned_name(out, elf_symbol_name(&list->table, &symbol),
                         version_of_symbol(list, (uint32_t)index, &symbol));
  write_char(out, '\n');
}

static void write_symbol_json(const void *table, size_t index, struct json *json) {
  const struct symbol_list *list = table;
  const struct view *view = list->view;
  struct elf_symbol symbol = elf_symbol_at(&list->table, (uint32_t)index);
  uint32_t section = elf_symbol_section(&list->table, (uint32_t)index, &symbol);
  struct elf_section header = elf_section_at(&view->elf, section);
  struct label label;
  json_number(json, "index", index);
  write_symbol_name_json(json, "name", name_of(list, &symbol, section));
  write_symbol_version_json(json, version_of_symbol(list, (uint32_t)index, &symbol));
  json_hex(json, "address", symbol.value);
  json_number(json, "size", symbol.size);
  json_text(json, "type", type_name(view, symbol.type, &label));
  json_text(json, "binding", binding_name(view, symbol.binding, &label));
  json_text(json, "visibility", visibilities[symbol.other & VISIBILITY_BITS]);
  const char *mark = mark_name(view, symbol.other, &label);
  if (mark)
    json_text(json, "other", mark);
  if (section)
    json_text(json, "section", elf_section_name(&view->elf, &header));
  else
    json_text(json, "section",
              format_label(&(struct label){0}, "*%s*",
                           special_section_name(view, symbol.section_field, &label)));
  json_number(json, "section_index", section ? section : symbol.section_field);
}

static void prefetch_symbol(const void *table, size_t index) {
  prefetch_symbol_name(table, (uint32_t)index);
}

/* SECTION is null for the table that the dynamic section points to. */
static void write_heading(const struct symbol_list *list, const struct elf_section *section) {
  const struct view *view = list->view;
  if (section) {
    start_heading(view, "Symbol table ", "symbol section ");
    write_quoted_section_name(view, section);
  } else {
    start_heading(view, "Symbol table for image", "the dynamic symbol table");
  }
  write_text(view->out, " contains ");
  write_entry_count(view->out, list->table.count);
  write_text(view->out,
             view->elf.encoding.is_64 ? ":\n   Num:    Value          " : ":\n   Num:    Value  ");
  write_text(view->out, "Size Type    Bind   ");
  if (!options.extra_symbol_info)
    write_text(view->out, "Vis      Ndx Name\n");
  else
    write_format(view->out, "Vis+Other%sNdx(SecName) Name [+ Version Info]\n",
                 view->elf.encoding.is_64 ? " " : "  ");
}

static void show_table(const struct symbol_list *list, const struct elf_section *section) {
  const struct view *view = list->view;
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "section", section ? section_name(view, section) : NULL);
  } else {
    write_heading(list, section);
  }
  write_rows(view, &(struct rows){"symbols", list->table.count, list, write_symbol_text,
                                  write_symbol_json, prefetch_symbol});
  end_item(view);
}

void show_symbol_section(const struct view *view, uint32_t index) {
  struct elf_section section = elf_section_at(&view->elf, index);
  struct symbol_list list = symbols_in_section(view, index);
  show_table(&list, &section);
}

static void show_tables_in_sections(const struct view *view) {
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    uint32_t type = elf_section_type_at(&view->elf, index);
    if (type == SHT_DYNSYM || (type == SHT_SYMTAB && options.symbols))
      show_symbol_section(view, index);
  }
}

void show_symbols(const struct view *view) {
  if (!options.symbols && !options.dynamic_symbols)
    return;
  begin_list(view, "symbol_tables");
  if (options.symbols && options.use_dynamic &&
      elf_hashed_symbols(&view->elf, &view->dynamic).count) {
    struct symbol_list list = symbols_in_image(view);
    show_table(&list, NULL);
  } else if (view->elf.section_count && (options.dynamic_symbols || !options.use_dynamic)) {
    show_tables_in_sections(view);
  } else if (options.symbols && !view->json) {
    write_text(view->out,
               "\nDynamic symbol information is not available for displaying symbols.\n");
  }
  end_list(view);
}
