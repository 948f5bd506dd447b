/* The linker's sorted table is used where there is one. Otherwise all records are indexed. */
#include "bfdlite/dwarf/frame_search.h"

#include "support/bits.h"

/* The only form of table that linkers write: pairs of a function and its record. */
enum { TABLE_ENCODING = DW_EH_PE_datarel | DW_EH_PE_sdata4, FIELD_SIZE = 4, PAIR_SIZE = 8 };

static struct dwarf_frame_search empty_search(const struct dwarf_file *file) {
  return (struct dwarf_frame_search){.section = {.address_size = file->object.address_bits / 8,
                                                 .big_endian = file->object.big_endian}};
}

/* The records of code that the linker dropped start at zero. */
static void index_section(struct dwarf_frame_search *search, struct dwarf_file *file,
                          const struct object_section *header) {
  struct dwarf_frame_section *section = &search->section;
  section->bytes = dwarf_load(file, header)->bytes;
  section->address = header ? header->address : 0;
  struct cursor records = cursor_over(section->bytes, section->big_endian);
  while (!cursor_at_end(&records)) {
    uint64_t offset = section->bytes.size - cursor_remaining(&records);
    uint8_t offset_size;
    cursor_take(&records, dwarf_read_length(&records, &offset_size));
    struct dwarf_frame_record record;
    if (dwarf_read_frame_record(&record, section, offset) && !record.is_cie && record.start)
      range_index_add(&search->ranges, record.start, record.start + record.size, offset);
  }
  range_index_finish(&search->ranges);
}

static bool open_sorted_table(struct dwarf_frame_search *search, const struct elf_file *elf) {
  struct elf_segment segment;
  struct span bytes;
  if (!elf_find_segment(elf, PT_GNU_EH_FRAME, &segment) ||
      !elf_segment_bytes(elf, &segment, &bytes, NULL))
    return false;
  struct dwarf_frame_section *section = &search->section;
  struct cursor header = cursor_over(bytes, section->big_endian);
  uint8_t version = cursor_u8(&header);
  uint8_t pointer_encoding = cursor_u8(&header);
  uint8_t count_encoding = cursor_u8(&header);
  if (version != 1 || count_encoding != DW_EH_PE_udata4 || cursor_u8(&header) != TABLE_ENCODING)
    return false;
  uint64_t place = segment.address + (bytes.size - cursor_remaining(&header));
  section->address = dwarf_read_pointer(&header, pointer_encoding, section->address_size, place);
  search->sorted_table = cursor_span(&header, (uint64_t)cursor_u32(&header) * PAIR_SIZE);
  search->table_base = segment.address;
  return elf_bytes_at_address(elf, section->address, &section->bytes) && search->sorted_table.size;
}

struct dwarf_frame_search dwarf_search_exception_frames(struct dwarf_file *file) {
  struct dwarf_frame_search search = empty_search(file);
  search.section.is_for_exceptions = true;
  if (!open_sorted_table(&search, file->object.elf)) {
    search.sorted_table.size = 0;
    index_section(&search, file, object_find_section(&file->object, ".eh_frame"));
  }
  return search;
}

struct dwarf_frame_search dwarf_search_debug_frames(struct dwarf_file *file) {
  struct dwarf_frame_search search = empty_search(file);
  const struct object_section *header = object_find_section(&file->object, ".debug_frame");
  index_section(&search, file,
                header ? header : object_find_section(&file->object, ".zdebug_frame"));
  return search;
}

static uint64_t table_address(const struct dwarf_frame_search *search, size_t offset) {
  uint64_t field =
      load_uint(search->sorted_table.data + offset, FIELD_SIZE, search->section.big_endian);
  return search->table_base + (uint64_t)sign_extend(field, 8 * FIELD_SIZE);
}

/* The offset of the last record that starts at or before ADDRESS, or else of the first. */
static uint64_t search_sorted_table(const struct dwarf_frame_search *search, uint64_t address) {
  size_t found = 0;
  for (size_t count = search->sorted_table.size / PAIR_SIZE; count > 1; count -= count / 2)
    if (table_address(search, (found + count / 2) * PAIR_SIZE) <= address)
      found += count / 2;
  return table_address(search, found * PAIR_SIZE + FIELD_SIZE) - search->section.address;
}

bool dwarf_find_frame_record(const struct dwarf_frame_search *search, uint64_t address,
                             struct dwarf_frame_record *record) {
  const struct indexed_range *range = range_index_first(&search->ranges, address);
  if (!range && !search->sorted_table.size)
    return false;
  uint64_t offset = range ? range->item : search_sorted_table(search, address);
  return dwarf_read_frame_record(record, &search->section, offset) && !record->is_cie &&
         address - record->start < record->size;
}
