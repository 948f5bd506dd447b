/* Carrying out a layout: mending the symbols, entries and headers that point to the blocks, and
   then moving the blocks themselves. */
#include "binutils/elfedit/layout.h"

#include "support/bits.h"

static const uint64_t address_tags[] = {DT_HASH,   DT_GNU_HASH, DT_SYMTAB, DT_STRTAB,
                                        DT_VERSYM, DT_VERDEF,   DT_VERNEED};

static uint8_t *bytes_at(const struct layout *layout, uint64_t offset) {
  return (uint8_t *)layout->file->elf.bytes.data + offset;
}

/* Where OFFSET is once the pages for RELRO's growth are in the file. */
static uint64_t shifted(const struct layout *layout, uint64_t offset) {
  return offset >= layout->growth.insertion_offset ? offset + layout->growth.inserted_size : offset;
}

static uint64_t final_offset(const struct layout *layout, const struct block *block) {
  return block->is_in_relro_growth ? block->after.offset : shifted(layout, block->after.offset);
}

/* Where EXTENT is now. It is in memory if IS_LOADED, and else perhaps in the tail. */
static struct extent moved(const struct layout *layout, struct extent extent, bool is_loaded) {
  const struct block *block = is_loaded ? block_holding(layout, extent.address, extent.size) : NULL;
  if (block) {
    uint64_t lead = extent.address - block->before.address;
    return (struct extent){final_offset(layout, block) + lead, block->after.address + lead,
                           extent.size == block->before.size ? block->after.size : extent.size};
  }
  if (!is_loaded && extent.offset >= layout->head_end)
    extent.offset =
        layout->new_tail + (max_u64(extent.offset, layout->old_tail) - layout->old_tail);
  extent.offset = shifted(layout, extent.offset);
  return extent;
}

/* What is left of the section that padded RELRO, once the dynamic section has taken its place. */
static struct elf_section shrunk_padding(const struct layout *layout, struct elf_section section) {
  const struct extent *added = &layout->growth.added;
  uint64_t end = section.address + section.size;
  section.offset = added->offset + added->size;
  section.address = added->address + added->size;
  section.size = end - min_u64(end, section.address);
  return section;
}

static struct elf_section moved_section(const struct layout *layout, uint32_t index) {
  struct elf_section section = elf_section_at(&layout->file->elf, index);
  bool is_loaded = section.flags & SHF_ALLOC;
  if (index == layout->growth.padding_section)
    return shrunk_padding(layout, section);
  if (section.type == SHT_NULL || (is_loaded && (section.type == SHT_NOBITS || !section.size))) {
    section.offset = shifted(layout, section.offset);
    return section;
  }
  struct extent extent =
      moved(layout, (struct extent){section.offset, section.address, section.size}, is_loaded);
  section.offset = extent.offset;
  section.address = extent.address;
  section.size = extent.size;
  return section;
}

/* DISTANCES has how far each section has moved. */
static void move_symbols(const struct layout *layout, uint32_t table_type,
                         const uint64_t *distances) {
  const struct elf_file *elf = &layout->file->elf;
  struct elf_symbol_table table;
  elf_open_symbols(elf, elf_find_section_of_type(elf, table_type), &table, NULL);
  for (uint32_t i = 1; i < table.count; i++) {
    struct elf_symbol symbol = elf_symbol_at(&table, i);
    uint32_t section = elf_symbol_section(&table, i, &symbol);
    if (section >= elf->section_count || !distances[section])
      continue;
    symbol.value += distances[section];
    elf_encode_symbol(elf->encoding, &symbol,
                      (uint8_t *)table.entries + i * elf_symbol_entry_size(elf->encoding));
  }
}

static void move_sections(const struct layout *layout) {
  const struct linked_file *file = layout->file;
  uint64_t *distances = ARENA_ARRAY(&file->edit->arena, uint64_t, file->elf.section_count);
  bool has_moves = false;
  for (uint32_t i = 1; i < file->elf.section_count; i++) {
    distances[i] = moved_section(layout, i).address - elf_section_at(&file->elf, i).address;
    has_moves |= distances[i] != 0;
  }
  if (has_moves) {
    move_symbols(layout, SHT_SYMTAB, distances);
    move_symbols(layout, SHT_DYNSYM, distances);
  }
  for (uint32_t i = 1; i < file->elf.section_count; i++) {
    struct elf_section section = moved_section(layout, i);
    store_section(file, i, &section);
  }
}

/* SEGMENT, which is RELRO or the loadable one around it, with the room that was ADDED at one end.
 */
static struct elf_segment widened(struct elf_segment segment, const struct extent *added) {
  if (added->address < segment.address) {
    segment.offset = added->offset;
    segment.address = added->address;
    segment.load_address -= added->size;
    segment.file_size += added->size;
    segment.memory_size += added->size;
  } else {
    segment.file_size = added->address + added->size - segment.address;
    segment.memory_size = max_u64(segment.memory_size, segment.file_size);
  }
  return segment;
}

static struct elf_segment moved_segment(const struct layout *layout, struct elf_segment segment) {
  const struct block *table = &layout->blocks[0];
  const struct relro_growth *growth = &layout->growth;
  bool is_mapping = segment.type == PT_LOAD || segment.type == PT_GNU_RELRO;
  if (is_mapping && growth->added.size && segment.address == growth->host_address)
    return widened(segment, &growth->added);
  if (is_mapping || !segment.file_size) {
    segment.offset = shifted(layout, segment.offset);
    return segment;
  }
  struct extent old = {segment.offset, segment.address, segment.file_size};
  bool is_loaded = segment.offset < layout->old_tail;
  struct extent extent = segment.type == PT_PHDR ? table->after : moved(layout, old, is_loaded);
  segment.offset = segment.type == PT_PHDR ? final_offset(layout, table) : extent.offset;
  segment.address = extent.address;
  segment.load_address += extent.address - old.address;
  segment.file_size = extent.size;
  segment.memory_size += extent.size - old.size;
  return segment;
}

static uint64_t entry_value(const struct layout *layout, const struct dynamic_entry *entry) {
  if (entry->string.text)
    return entry->string.offset;
  for (size_t i = 0; entry->tag == DT_STRSZ && i < layout->block_count; i++)
    if (layout->blocks[i].kind == BLOCK_STRINGS)
      return layout->blocks[i].after.size;
  for (size_t i = 0; i < COUNT_OF(address_tags); i++)
    if (entry->tag == address_tags[i])
      return moved(layout, (struct extent){0, entry->value, 1}, true).address;
  return entry->value;
}

static bool stays_as_it_is(const struct linked_file *file, const struct block *block) {
  bool is_rewritten = block->kind == BLOCK_SEGMENT_TABLE || block->kind == BLOCK_ENTRIES ||
                      (block->kind == BLOCK_INTERPRETER && file->interpreter) ||
                      (block->kind == BLOCK_STRINGS && file->strings.size);
  return !is_rewritten && !block->is_in_annex && block->after.offset == block->before.offset;
}

/* TO has zeros for the whole of the block's new size. */
static void write_contents(const struct layout *layout, const struct block *block, uint8_t *to) {
  const struct linked_file *file = layout->file;
  struct elf_encoding encoding = file->elf.encoding;
  if (block->kind == BLOCK_SEGMENT_TABLE) {
    for (size_t i = 0; i < file->segments.count; i++, to += elf_segment_entry_size(encoding)) {
      struct elf_segment segment = moved_segment(layout, file->segments.items[i]);
      elf_encode_segment(encoding, &segment, to);
    }
  } else if (block->kind == BLOCK_ENTRIES) {
    for (size_t i = 0; i < file->entries.count; i++, to += elf_dynamic_entry_size(encoding)) {
      const struct dynamic_entry *entry = &file->entries.items[i];
      elf_encode_dynamic_entry(
          encoding, (struct elf_dynamic_entry){entry->tag, entry_value(layout, entry)}, to);
    }
  } else if (block->kind == BLOCK_INTERPRETER && file->interpreter) {
    memcpy(to, file->interpreter, strlen(file->interpreter));
  } else if (block->kind == BLOCK_STRINGS && file->strings.size) {
    memcpy(to, file->strings.data, file->strings.size);
  } else {
    memcpy(to, bytes_at(layout, block->before.offset), block->before.size);
  }
}

/* An old copy is erased, so that a replaced path is gone. That of the dynamic section stays, since
   code may refer to it as _DYNAMIC. */
static void move_blocks(const struct layout *layout, uint8_t **contents) {
  const struct linked_file *file = layout->file;
  for (size_t i = 0; i < layout->block_count; i++) {
    const struct block *block = &layout->blocks[i];
    if (stays_as_it_is(file, block))
      continue;
    contents[i] = arena_allocate(&file->edit->arena, block->after.size);
    write_contents(layout, block, contents[i]);
  }
  for (size_t i = 0; i < layout->block_count; i++)
    if (contents[i] && layout->blocks[i].kind != BLOCK_ENTRIES)
      memset(bytes_at(layout, layout->blocks[i].before.offset), 0, layout->blocks[i].before.size);
  for (size_t i = 0; i < layout->block_count; i++)
    if (contents[i] && !layout->blocks[i].is_in_annex && !layout->blocks[i].is_in_relro_growth)
      memcpy(bytes_at(layout, layout->blocks[i].after.offset), contents[i],
             layout->blocks[i].after.size);
}

static void write_header(const struct layout *layout) {
  const struct linked_file *file = layout->file;
  struct elf_header header = file->elf.header;
  header.segments_offset = final_offset(layout, &layout->blocks[0]);
  header.segment_count = (uint16_t)file->segments.count;
  header.sections_offset =
      moved(layout, (struct extent){header.sections_offset, 0, 0}, false).offset;
  elf_encode_header(file->elf.encoding, &header, bytes_at(layout, 0));
}

static void output_at(const struct layout *layout, uint64_t offset, const uint8_t *bytes,
                      uint64_t size) {
  pieces_pad_to(&layout->file->edit->output, offset);
  pieces_append(&layout->file->edit->output, bytes, size);
}

/* The head, with the pages for RELRO's growth inside it, and then the annex and the tail. */
static void list_output(const struct layout *layout, uint8_t *const *contents) {
  const struct block *blocks = layout->blocks;
  uint64_t cut = layout->growth.insertion_offset;
  output_at(layout, 0, bytes_at(layout, 0), cut);
  for (size_t i = 0; i < layout->block_count; i++)
    if (blocks[i].is_in_relro_growth)
      output_at(layout, final_offset(layout, &blocks[i]), contents[i], blocks[i].after.size);
  output_at(layout, shifted(layout, cut), bytes_at(layout, cut), layout->head_end - cut);
  for (size_t i = 0; i < layout->block_count; i++)
    if (blocks[i].is_in_annex)
      output_at(layout, final_offset(layout, &blocks[i]), contents[i], blocks[i].after.size);
  output_at(layout, shifted(layout, layout->new_tail), bytes_at(layout, layout->old_tail),
            layout->file->elf.bytes.size - layout->old_tail);
}

void apply_layout(const struct layout *layout) {
  uint8_t *contents[BLOCK_LIMIT] = {0};
  move_sections(layout);
  move_blocks(layout, contents);
  write_header(layout);
  list_output(layout, contents);
}
