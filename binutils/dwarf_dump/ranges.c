/* The dumps of .debug_ranges and .debug_rnglists. */
#include "binutils/dwarf_dump/lists.h"

#include <inttypes.h>

struct range_dump {
  const struct dump_section *section;
  struct list_references lists;
};

static void write_pair_list(void *context, size_t index, struct writer *out) {
  const struct range_dump *dump = context;
  const struct list_reference *reference = &dump->lists.items[index];
  unsigned size = reference->unit->encoding.address_size;
  uint64_t base = reference->unit->base_address;
  struct cursor list = section_cursor(dump->section, reference->offset);
  for (;;) {
    struct dwarf_list_entry entry = read_address_pair(NULL, &list, size);
    struct dwarf_range range;
    if (list.failed) {
      report_damage(dump->section, "the list at offset %#" PRIx64 " does not end",
                    reference->offset);
      return;
    }
    write_list_place(out, reference->offset);
    if (entry.kind == DW_LLE_end_of_list)
      break;
    if (dwarf_list_entry_range(reference->unit, entry, &base, &range)) {
      write_range(out, range, size);
      writer_commit(out, out->pos - 1);
      finish_range_line(out, range);
    } else {
      write_range(out, (struct dwarf_range){UINT64_MAX, base}, size);
      write_text(out, "(base address)\n");
    }
  }
  write_text(out, "<End of list>\n");
}

/* The section has no headers, so its lists are found through the entries that refer to them. */
void dump_ranges(struct writer *out, const struct dump_section *section) {
  struct range_dump dump = {.section = section};
  struct unit_list units = read_code_units(section->file, false);
  for (size_t i = 0; i < units.count; i++)
    if (units.items[i].encoding.version < 5)
      find_lists(&units.items[i], RANGE_LISTS, &dump.lists);
  sort_lists(&dump.lists);
  write_heading(out, section);
  if (dump.lists.count) {
    write_text(out, "\n    Offset   Begin    End\n");
    write_pieces(out, dump.lists.count, section->bytes.size, write_pair_list, &dump);
    write_char(out, '\n');
  } else {
    write_text(out, "No range lists in .debug_info section.\n");
  }
  VECTOR_RELEASE(&dump.lists);
  VECTOR_RELEASE(&units);
}

static void write_range_list(struct writer *out, const struct dump_section *section,
                             const struct dwarf_unit *unit, struct cursor *list) {
  unsigned size = unit->encoding.address_size;
  uint64_t base = 0;
  for (;;) {
    uint64_t offset = section_offset(section, list);
    struct dwarf_list_entry entry = dwarf_read_range_entry(list, size);
    struct dwarf_range range;
    if (list->failed)
      return;
    write_list_place(out, offset);
    if (entry.kind == DW_LLE_end_of_list)
      break;
    if (dwarf_list_entry_range(unit, entry, &base, &range)) {
      write_range(out, range, size);
      finish_range_line(out, range);
      continue;
    }
    if (entry.kind == DW_LLE_base_addressx) {
      write_address(out, entry.first, size);
      write_text(out, "(base address index) ");
    }
    write_address(out, base, size);
    write_text(out, "(base address)\n");
  }
  write_text(out, "<End of list>\n");
}

/* As in GNU's dump, a table without offsets shows only its first list, and indexes count from the
   first table of .debug_addr. */
static void write_range_table(struct writer *out, struct dump_table *table) {
  enum { ADDRESS_HEADER_SIZE = 8 };
  struct dwarf_unit unit = {.tables = table->context, .addresses_base = ADDRESS_HEADER_SIZE};
  WRITE_NUMBERS(out, " Table at Offset: %#x:\n", table->offset);
  struct cursor offsets = write_list_header(out, table, &unit);
  uint64_t start = section_offset(table->section, &offsets);
  if (!cursor_at_end(&offsets))
    WRITE_NUMBERS(out, "\n   Offsets starting at %#x:\n", start);
  write_list_offsets(out, offsets, table->offset_size);
  uint64_t count = max_u64(cursor_remaining(&offsets) / table->offset_size, 1);
  for (uint64_t i = 0; i < count && !cursor_at_end(&table->contents); i++) {
    uint64_t offset = section_offset(table->section, &table->contents);
    WRITE_NUMBERS(out, "\n  Offset: %#x, Index: %#x\n    Offset   Begin    End\n", offset,
                  offset - start);
    write_range_list(out, table->section, &unit, &table->contents);
  }
  write_char(out, '\n');
}

void dump_range_lists(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  write_tables(out, section, write_range_table, tables_of(section->file, section->is_split));
}
