/* The dumps of GNU's and DWARF's older indexes of names: .debug_pubnames, its kin, and .gdb_index.
 */
#include "binutils/dwarf_dump/dump.h"
#include "binutils/dwarf_dump/meanings.h"

/* One byte tells what a name is, in .debug_gnu_pubnames and at the top of gdb's unit numbers. */
enum { KIND_SHIFT = 4, KIND_MASK = 7, IS_STATIC = 0x80, UNIT_BITS = 24, KIND_WIDTH = 12 };

static const char *symbol_kind(uint8_t attributes) {
  static const char *const kinds[KIND_MASK + 1] = {
      "no info", "type", "variable", "function", "other", "unused5", "unused6", "unused7",
  };
  return kinds[attributes >> KIND_SHIFT & KIND_MASK];
}

static void write_name_table(struct writer *out, struct dump_table *table, bool has_kinds) {
  struct cursor *contents = &table->contents;
  uint16_t version = cursor_u16(contents);
  uint64_t unit_offset = cursor_uint(contents, table->offset_size);
  WRITE_NUMBERS(out,
                "  Length:                              %u\n"
                "  Version:                             %u\n"
                "  Offset into .debug_info section:     %#x\n"
                "  Size of area in .debug_info section: %u\n",
                table->length, version, unit_offset, cursor_uint(contents, table->offset_size));
  write_text(out, has_kinds ? "\n    Offset  Kind          Name\n" : "\n    Offset\tName\n");
  for (uint64_t offset; (offset = cursor_uint(contents, table->offset_size));) {
    WRITE_NUMBERS(out, "    %x", offset);
    write_spaces(out, hex_digit_count(offset) < 6 ? 6 - hex_digit_count(offset) : 0);
    if (has_kinds) {
      uint8_t attributes = cursor_u8(contents);
      write_text(out, attributes & IS_STATIC ? "  s," : "  g,");
      write_left(out, symbol_kind(attributes), KIND_WIDTH);
    } else {
      write_char(out, '\t');
    }
    write_file_text(out, cursor_string(contents));
    write_char(out, '\n');
  }
}

static void write_plain_table(struct writer *out, struct dump_table *table) {
  write_name_table(out, table, false);
}

static void write_table_with_kinds(struct writer *out, struct dump_table *table) {
  write_name_table(out, table, true);
}

void dump_public_names(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  write_tables(out, section, write_plain_table, NULL);
  write_char(out, '\n');
}

void dump_gnu_public_names(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  write_tables(out, section, write_table_with_kinds, NULL);
  write_char(out, '\n');
}

/* gdb's index is little-endian on every machine. */
enum { FIRST_GDB_VERSION = 3, FIRST_VERSION_WITH_SHORTCUTS = 9, LAST_GDB_VERSION = 9 };

enum gdb_table {
  CODE_UNITS,
  TYPE_UNITS,
  ADDRESSES,
  SYMBOLS,
  SHORTCUTS,
  CONSTANTS,
  GDB_TABLE_COUNT
};

static void write_gdb_units(struct writer *out, struct cursor units, struct cursor types) {
  write_text(out, "\nCU table:\n");
  for (uint64_t i = 0; !cursor_at_end(&units); i++) {
    uint64_t offset = cursor_u64(&units);
    WRITE_NUMBERS(out, "[%3u] %#x - %#x\n", i, offset, offset + cursor_u64(&units) - 1);
  }
  write_text(out, "\nTU table:\n");
  for (uint64_t i = 0; !cursor_at_end(&types); i++) {
    uint64_t offset = cursor_u64(&types);
    uint64_t type_offset = cursor_u64(&types);
    WRITE_NUMBERS(out, "[%3u] %#x %#x %016x\n", i, offset, type_offset, cursor_u64(&types));
  }
}

static void write_gdb_addresses(struct writer *out, struct cursor table) {
  write_text(out, "\nAddress table:\n");
  while (!cursor_at_end(&table)) {
    uint64_t low = cursor_u64(&table);
    uint64_t high = cursor_u64(&table);
    WRITE_NUMBERS(out, "%016x %016x %u\n", low, high, cursor_u32(&table));
  }
}

static bool write_gdb_owners(struct writer *out, struct cursor owners, uint64_t unit_count) {
  uint32_t count = cursor_u32(&owners);
  if (count > 1)
    write_char(out, '\n');
  for (uint32_t i = 0; i < count && !owners.failed; i++) {
    uint32_t owner = cursor_u32(&owners);
    uint32_t unit = owner & ((1U << UNIT_BITS) - 1);
    uint8_t attributes = (uint8_t)(owner >> UNIT_BITS);
    write_char(out, count > 1 ? '\t' : ' ');
    WRITE_NUMBERS(out, unit < unit_count ? "%u" : "T%u",
                  unit < unit_count ? unit : unit - unit_count);
    write_text(out, attributes & IS_STATIC ? " [static, " : " [global, ");
    write_text(out, symbol_kind(attributes));
    write_text(out, "]\n");
  }
  if (!count)
    write_char(out, '\n');
  return !owners.failed;
}

static bool write_gdb_symbols(struct writer *out, const struct span *tables) {
  write_text(out, "\nSymbol table:\n");
  struct cursor slots = cursor_over(tables[SYMBOLS], false);
  for (uint64_t i = 0; !cursor_at_end(&slots); i++) {
    uint32_t name_offset = cursor_u32(&slots);
    uint32_t owners_offset = cursor_u32(&slots);
    const char *name = span_string(tables[CONSTANTS], name_offset);
    if (!name_offset && !owners_offset)
      continue;
    if (!name)
      return false;
    WRITE_NUMBERS(out, "[%3u] ", i);
    write_file_text(out, name);
    write_char(out, ':');
    if (!write_gdb_owners(out, cursor_at(tables[CONSTANTS], owners_offset, false),
                          tables[CODE_UNITS].size / (2 * sizeof(uint64_t))))
      return false;
  }
  return true;
}

static bool write_gdb_shortcuts(struct writer *out, const struct span *tables) {
  struct cursor table = cursor_over(tables[SHORTCUTS], false);
  uint32_t language = cursor_u32(&table);
  const char *name = span_string(tables[CONSTANTS], cursor_u32(&table));
  write_text(out, "\nShortcut table:\nLanguage of main: ");
  write_language(out, language);
  write_text(out, "\nName of main: ");
  write_file_text(out, language && name ? name : "<unknown>");
  write_char(out, '\n');
  return !table.failed;
}

static bool write_gdb_index(struct writer *out, struct span bytes) {
  struct cursor header = cursor_over(bytes, false);
  uint32_t version = cursor_u32(&header);
  WRITE_NUMBERS(out, "Version %u\n", version);
  struct span tables[GDB_TABLE_COUNT];
  uint64_t start = cursor_u32(&header);
  for (size_t i = 0; i < GDB_TABLE_COUNT; i++) {
    if (i == SHORTCUTS && version < FIRST_VERSION_WITH_SHORTCUTS)
      continue;
    uint64_t end = i == CONSTANTS ? bytes.size : cursor_u32(&header);
    if (!span_slice(bytes, start, end - start, &tables[i]))
      return false;
    start = end;
  }
  if (header.failed || version < FIRST_GDB_VERSION || version > LAST_GDB_VERSION)
    return false;
  write_gdb_units(out, cursor_over(tables[CODE_UNITS], false),
                  cursor_over(tables[TYPE_UNITS], false));
  write_gdb_addresses(out, cursor_over(tables[ADDRESSES], false));
  return write_gdb_symbols(out, tables) &&
         (version < FIRST_VERSION_WITH_SHORTCUTS || write_gdb_shortcuts(out, tables));
}

void dump_gdb_index(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  if (!write_gdb_index(out, section->bytes))
    report_damage(section, "the index is damaged, or of an unknown version");
}
