/* Dividing a file into regions, so that each of its bytes is in exactly one. */
#include "bfdlite/coff/file.h"
#include "bfdlite/elf/compression.h"
#include "binutils/size/breakdown/ledger.h"
#include "support/bits.h"
#include "support/sort.h"

/* Keeps the sum of the lengths from overflowing, whatever sizes a file claims. */
#define LONGEST_REGION (UINT64_C(1) << 38)

static void add_region(struct ledger *ledger, const char *name, uint64_t offset, struct cost cost) {
  VECTOR_PUSH(&ledger->regions, (struct region){.name = name,
                                                .file_offset = offset,
                                                .cost = cost,
                                                .length = max_u64(cost.file, cost.memory)});
}

static void add_sections(struct ledger *ledger) {
  for (uint32_t i = 0; i < ledger->object->section_count; i++) {
    const struct object_section *section = &ledger->object->sections[i];
    add_region(ledger, section->name, section->file_offset,
               (struct cost){section->flags & OBJECT_SECTION_CONTENTS ? section->size : 0,
                             section->flags & OBJECT_SECTION_ALLOC ? section->size : 0});
    /* A thread-local section is left out, since the section after .tbss has the same addresses. */
    if (section->flags & OBJECT_SECTION_ALLOC && !(section->flags & OBJECT_SECTION_THREAD_LOCAL) &&
        section->address + section->size > section->address)
      range_index_add(&ledger->loaded, section->address, section->address + section->size, i);
  }
  range_index_finish(&ledger->loaded);
}

/* What follows all the regions so far, once they are padded to ALIGNMENT: a signature, say, or the
   payload of an installer. */
static void add_appended_data(struct ledger *ledger, uint64_t alignment) {
  uint64_t size = ledger->object->bytes.size;
  uint64_t end = 0;
  for (size_t i = 0; i < ledger->regions.count; i++) {
    const struct region *region = &ledger->regions.items[i];
    if (region->cost.file)
      end = max_u64(end, min_u64(region->file_offset, size) + min_u64(region->cost.file, size));
  }
  end = is_power_of_two(alignment) ? align_up(end, alignment) : end;
  if (ledger->object->section_count && end < size)
    add_region(ledger, "[appended data]", end, (struct cost){.file = size - end});
}

/* The headers, and the tables that the neutral view leaves out. */
static void add_elf_structure(struct ledger *ledger) {
  const struct object *object = ledger->object;
  const struct elf_file *file = object->elf;
  uint32_t *regions = ARENA_ARRAY(object->arena, uint32_t, (size_t)file->section_count + 1);
  bool *is_shown = ARENA_ARRAY(object->arena, bool, (size_t)file->section_count + 1);
  for (uint32_t i = 0; i < object->section_count; i++) {
    regions[object->sections[i].native_index] = i;
    is_shown[object->sections[i].native_index] = true;
  }
  for (uint32_t i = 1; i < file->section_count && !object->is_core; i++) {
    struct elf_section section = elf_section_at(file, i);
    struct elf_packed_section packed;
    if (!is_shown[i]) {
      regions[i] = (uint32_t)ledger->regions.count;
      add_region(ledger, elf_section_name(file, &section), section.offset,
                 (struct cost){.file = section.type == SHT_NULL ? 0 : section.size});
    } else if (elf_inspect_section(file, &section, &packed, NULL) && packed.compression) {
      ledger->regions.items[regions[i]].length = packed.size;
    }
  }
  ledger->native_regions = regions;
  const struct elf_header *header = &file->header;
  add_region(ledger, "[file header]", 0, (struct cost){.file = elf_header_size(file->encoding)});
  add_region(ledger, "[segment headers]", header->segments_offset,
             (struct cost){.file = (uint64_t)file->segment_count * header->segment_entry_size});
  add_region(ledger, "[section headers]", header->sections_offset,
             (struct cost){.file = (uint64_t)file->section_count * header->section_entry_size});
  add_appended_data(ledger, elf_word_size(file->encoding));
}

static void add_table(struct ledger *ledger, const char *name, struct span table) {
  if (table.size)
    add_region(ledger, name, (uint64_t)(table.data - ledger->object->bytes.data),
               (struct cost){.file = table.size});
}

/* In COFF, the symbols, their names and the relocations are in no section. */
static void add_coff_structure(struct ledger *ledger) {
  const struct coff_file *file = ledger->object->coff;
  if (file->sections.size)
    add_table(ledger, "[file header]",
              (struct span){file->bytes.data, (size_t)(file->sections.data - file->bytes.data)});
  add_table(ledger, "[section headers]", file->sections);
  add_table(ledger, "[symbol table]", file->symbols);
  add_table(ledger, "[string table]", file->strings);
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section section = coff_nameless_section_at(file, i);
    struct span relocations;
    if (coff_relocation_table(file, &section, &relocations, NULL))
      add_table(ledger, "[relocations]", relocations);
  }
  add_appended_data(ledger, file->symbols.size ? 1 : file->header.file_alignment);
}

/* Takes from each region the bytes that an earlier one has, or that the file lacks. Returns how
   many bytes are in none. */
static uint64_t resolve_overlaps(struct ledger *ledger) {
  size_t count = ledger->regions.count;
  struct sort_key *keys = ARENA_ARRAY(ledger->object->arena, struct sort_key, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){ledger->regions.items[i].file_offset, i};
  sort_keys(keys, count);
  uint64_t file_size = ledger->object->bytes.size;
  uint64_t uncovered = file_size;
  uint64_t reached = 0;
  for (size_t i = 0; i < count; i++) {
    struct region *region = &ledger->regions.items[keys[i].item];
    uint64_t start = min_u64(region->file_offset, file_size);
    uint64_t end = start + min_u64(region->cost.file, file_size - start);
    start = max_u64(start, reached);
    region->cost.file = end > start ? end - start : 0;
    uncovered -= region->cost.file;
    reached = max_u64(reached, end);
  }
  return uncovered;
}

void find_regions(struct ledger *ledger) {
  add_sections(ledger);
  if (ledger->object->elf)
    add_elf_structure(ledger);
  else if (ledger->object->coff)
    add_coff_structure(ledger);
  const char *rest = ledger->object->section_count ? "[padding]" : "[outside any section]";
  add_region(ledger, rest, 0, (struct cost){.file = resolve_overlaps(ledger)});
  uint64_t position = 0;
  for (size_t i = 0; i < ledger->regions.count; i++) {
    struct region *region = &ledger->regions.items[i];
    region->length = min_u64(region->length, LONGEST_REGION);
    region->position = position;
    position += region->length;
  }
}

bool position_in(const struct region *region, uint64_t offset, uint64_t *position) {
  *position = region->position + offset;
  return offset < region->length;
}

bool position_of_address(const struct ledger *ledger, uint64_t address, uint64_t *position) {
  const struct indexed_range *range = range_index_first(&ledger->loaded, address);
  return range && position_in(&ledger->regions.items[range->item], address - range->low, position);
}

/* After a link, a thread-local symbol counts from the first of the thread-local sections. */
static uint64_t thread_block_address(const struct object *object,
                                     const struct object_section *section) {
  while (section > object->sections && section[-1].flags & OBJECT_SECTION_THREAD_LOCAL)
    section--;
  return is_linked(object) ? section->address : 0;
}

bool position_of_symbol(const struct ledger *ledger, const struct object_symbol *symbol,
                        uint64_t *position) {
  if (!object_symbol_has_section(symbol))
    return false;
  uint64_t offset = symbol->address - symbol->section->address;
  if (symbol->flags & OBJECT_SYMBOL_THREAD_LOCAL)
    offset += thread_block_address(ledger->object, symbol->section);
  return position_in(&ledger->regions.items[symbol->section->index], offset, position);
}
