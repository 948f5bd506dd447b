/* The dumps of .debug_ranges and .debug_rnglists. */
#include "binutils/dwarf_dump/lists.h"

static bool write_pair_list(struct writer *out, const struct dump_section *section,
                            const struct list_reference *reference) {
  unsigned size = reference->unit->encoding.address_size;
  uint64_t base = reference->unit->base_address;
  struct cursor list = section_cursor(section, reference->offset);
  for (;;) {
    struct dwarf_list_entry entry = read_address_pair(section->loaded, &list, size);
    struct dwarf_range range;
    if (list.failed)
      return false;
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
  return true;
}

/* Before DWARF 5, split units keep their ranges in the file of their skeletons. */
static struct unit_list read_whole_and_split_units(struct dump_file *file) {
  struct unit_list units = read_code_units(file, false);
  for (size_t i = 0; i < file->split_files.count; i++) {
    struct unit_list split = read_code_units(file->split_files.items[i], true);
    for (size_t j = 0; j < split.count; j++)
      VECTOR_PUSH(&units, split.items[j]);
    VECTOR_RELEASE(&split);
  }
  return units;
}

void dump_ranges(struct writer *out, const struct dump_section *section) {
  struct unit_list units = read_whole_and_split_units(section->file);
  struct list_references lists = find_lists(&units, RANGE_LISTS, false);
  write_heading(out, section);
  if (lists.count) {
    write_text(out, "\n    Offset   Begin    End\n");
    write_lists(out, section, &lists, NULL, write_pair_list);
  } else {
    write_text(out, "No range lists in .debug_info section.\n");
  }
  VECTOR_RELEASE(&lists);
  VECTOR_RELEASE(&units);
}

static bool write_range_list(struct writer *out, const struct dump_section *section,
                             const struct list_reference *reference) {
  unsigned size = reference->unit->encoding.address_size;
  uint64_t base = reference->unit->base_address;
  struct cursor list = section_cursor(section, reference->offset);
  for (;;) {
    uint64_t offset = section_offset(section, &list);
    struct dwarf_list_entry entry = dwarf_read_range_entry(&list, size);
    struct dwarf_range range;
    if (list.failed)
      return false;
    write_list_place(out, offset);
    if (entry.kind == DW_LLE_end_of_list)
      break;
    if (dwarf_list_entry_range(reference->unit, entry, &base, &range)) {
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
  return true;
}

static void write_range_header(struct writer *out, struct dump_table *table) {
  WRITE_NUMBERS(out, " Table at Offset: %#x:\n", table->offset);
  write_list_header(out, table, "Offsets");
  write_text(out, "    Offset   Begin    End\n");
}

void dump_range_lists(struct writer *out, const struct dump_section *section) {
  struct unit_list units = read_code_units(section->file, section->is_split);
  struct list_references lists = find_lists(&units, RANGE_LISTS, true);
  write_heading(out, section);
  write_char(out, '\n');
  write_lists(out, section, &lists, write_range_header, write_range_list);
  VECTOR_RELEASE(&lists);
  VECTOR_RELEASE(&units);
}
