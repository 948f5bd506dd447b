/* Choosing the places of the blocks and of the annex. layout.h has the rules. */
#include "binutils/elfedit/layout.h"

#include "bfdlite/elf/lookup.h"
#include "support/bits.h"
#include "support/sort.h"

enum {
  MOST_PADDING = 1 << 29,
  NOTE_BLOCK_LIMIT = BLOCK_LIMIT / 2,
};

/* The tables that never change size, by the tags that point to them. */
static const uint64_t other_table_tags[] = {DT_HASH,   DT_GNU_HASH, DT_SYMTAB,
                                            DT_VERSYM, DT_VERDEF,   DT_VERNEED};

static struct block *find_block(struct layout *layout, enum block_kind kind) {
  for (size_t i = 0; i < layout->block_count; i++)
    if (layout->blocks[i].kind == kind)
      return &layout->blocks[i];
  return NULL;
}

/* Adds no block for bytes that are not loaded, or that another block has. */
static void add_block(struct layout *layout, enum block_kind kind, uint64_t address, uint64_t size,
                      uint64_t alignment) {
  const struct elf_file *elf = &layout->file->elf;
  struct span bytes;
  if (!size || !elf_bytes_at_address(elf, address, &bytes) || bytes.size < size)
    return;
  struct extent extent = {(uint64_t)(bytes.data - elf->bytes.data), address, size};
  for (size_t i = 0; i < layout->block_count; i++)
    if (overlap(extent.offset, size, layout->blocks[i].before.offset,
                layout->blocks[i].before.size))
      return;
  layout->blocks[layout->block_count++] =
      (struct block){.kind = kind, .alignment = alignment, .before = extent, .after = extent};
}

/* The loadable segment that maps SIZE bytes at OFFSET, or one of type PT_NULL. */
static struct elf_segment segment_mapping(const struct elf_file *elf, uint64_t offset,
                                          uint64_t size) {
  for (uint32_t i = 0; i < elf->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(elf, i);
    uint64_t lead = offset - segment.offset;
    if (segment.type == PT_LOAD && lead < segment.file_size && size <= segment.file_size - lead)
      return segment;
  }
  return (struct elf_segment){0};
}

/* A segment table that is not mapped is given the very top of memory, so that no address in the
   file seems to point into it. */
static void add_segment_table(struct layout *layout) {
  const struct elf_file *elf = &layout->file->elf;
  struct extent table = {elf->header.segments_offset, 0,
                         elf->segment_count * elf_segment_entry_size(elf->encoding)};
  struct elf_segment around = segment_mapping(elf, table.offset, table.size);
  table.address = around.type ? around.address + table.offset - around.offset : 0 - table.size;
  layout->blocks[layout->block_count++] = (struct block){.kind = BLOCK_SEGMENT_TABLE,
                                                         .alignment = elf_word_size(elf->encoding),
                                                         .before = table,
                                                         .after = table};
}

/* A hash table ends with its chains, of which GNU's has an entry for each symbol that it hashes. */
static uint64_t hash_table_size(const struct linked_file *file, uint64_t tag) {
  struct elf_lookup_table table =
      elf_open_hash_table(&file->elf, &file->dynamic, tag == DT_GNU_HASH);
  if (!table.bucket_count)
    return 0;
  uint64_t count = elf_hashed_symbols(&file->elf, &file->dynamic).count;
  uint64_t chains_size = (count - min_u64(count, table.first_hashed)) * table.entry_size;
  const uint8_t *start = elf_dynamic_table(&file->elf, &file->dynamic, tag, UINT64_MAX).data;
  return (uint64_t)(table.buckets.data - start) + table.buckets.size + chains_size;
}

/* Zero if it is not known. Linkers put the symbols or a hash table first, so that these are enough
   to measure in a file without sections. */
static uint64_t other_table_size(const struct linked_file *file, uint64_t tag, uint64_t address) {
  const struct elf_file *elf = &file->elf;
  if (!elf->section_count && tag == DT_SYMTAB)
    return file->symbols.count * elf_symbol_entry_size(elf->encoding);
  if (!elf->section_count && (tag == DT_HASH || tag == DT_GNU_HASH))
    return hash_table_size(file, tag);
  for (uint32_t i = 1; i < elf->section_count; i++) {
    struct elf_section section = elf_section_at(elf, i);
    if (section.flags & SHF_ALLOC && section.address == address && section.size)
      return section.size;
  }
  return 0;
}

static void add_other_table(struct layout *layout, uint64_t tag) {
  const struct linked_file *file = layout->file;
  uint64_t address = elf_dynamic_value(&file->dynamic, tag);
  if (address)
    add_block(layout, BLOCK_OTHER_TABLE, address, other_table_size(file, tag, address),
              elf_word_size(file->elf.encoding));
}

static int compare_blocks(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct block *)a)->before.offset,
                     ((const struct block *)b)->before.offset);
}

static void find_blocks(struct layout *layout) {
  const struct linked_file *file = layout->file;
  struct elf_segment segment;
  add_segment_table(layout);
  if (elf_find_segment(&file->elf, PT_INTERP, &segment))
    add_block(layout, BLOCK_INTERPRETER, segment.address, segment.file_size, 1);
  if (elf_find_segment(&file->elf, PT_DYNAMIC, &segment))
    add_block(layout, BLOCK_ENTRIES, segment.address, segment.file_size,
              elf_word_size(file->elf.encoding));
  add_block(layout, BLOCK_STRINGS, elf_dynamic_value(&file->dynamic, DT_STRTAB),
            file->dynamic.strings.size, 1);
  for (uint32_t i = 0; i < file->elf.segment_count && layout->block_count < NOTE_BLOCK_LIMIT; i++) {
    segment = elf_segment_at(&file->elf, i);
    if (segment.type == PT_NOTE)
      add_block(layout, BLOCK_NOTES, segment.address, segment.file_size,
                segment.alignment == 8 ? 8 : 4);
  }
  for (size_t i = 0; i < COUNT_OF(other_table_tags); i++)
    add_other_table(layout, other_table_tags[i]);
  sort_stable(layout->blocks + 1, layout->block_count - 1, sizeof *layout->blocks, compare_blocks,
              NULL);
}

static bool block_starts_at(struct layout *layout, enum block_kind kind, const uint8_t *bytes) {
  const struct block *block = find_block(layout, kind);
  return block && layout->file->elf.bytes.data + block->before.offset == bytes;
}

/* The edits were made to what the sections hold, and the loader goes by the segments. */
static bool check_blocks(struct layout *layout) {
  const struct linked_file *file = layout->file;
  if (file->interpreter && !find_block(layout, BLOCK_INTERPRETER))
    return FAIL(&file->edit->error, "the interpreter's name is in no loadable segment");
  if (file->dynamic.count && !(block_starts_at(layout, BLOCK_ENTRIES, file->dynamic.entries) &&
                               block_starts_at(layout, BLOCK_STRINGS, file->dynamic.strings.data)))
    return FAIL(&file->edit->error,
                "the dynamic section or its strings are not where the loader looks");
  return true;
}

/* Whether SIZE bytes at OFFSET are all in blocks, or in the padding that aligns one. */
static bool is_covered_by_blocks(const struct layout *layout, uint64_t offset, uint64_t size) {
  uint64_t reached = offset;
  for (size_t i = 0; i < layout->block_count; i++) {
    const struct block *block = &layout->blocks[i];
    if (block->before.offset <= align_up(reached, block->alignment))
      reached = max_u64(reached, block->before.offset + block->before.size);
  }
  return reached - offset >= size;
}

/* Whether SIZE bytes at OFFSET hold anything but blocks. Only sections can show that other bytes
   are unused. */
static bool has_fixed_bytes(const struct layout *layout, uint64_t offset, uint64_t size) {
  const struct elf_file *elf = &layout->file->elf;
  if (!elf->section_count)
    return !is_covered_by_blocks(layout, offset, size);
  if (overlap(offset, size, elf->header.sections_offset,
              elf->section_count * elf_section_entry_size(elf->encoding)))
    return true;
  for (uint32_t i = 1; i < elf->section_count; i++) {
    struct elf_section section = elf_section_at(elf, i);
    if (section.type != SHT_NOBITS && overlap(offset, size, section.offset, section.size) &&
        !(section.flags & SHF_ALLOC && block_holding(layout, section.address, section.size)))
      return true;
  }
  return false;
}

/* The ends of all loadable segments but the annex, and their largest alignment. */
struct loaded_bounds {
  uint64_t offset, address, alignment;
};

static struct loaded_bounds loaded_bounds(const struct layout *layout) {
  const struct linked_file *file = layout->file;
  struct loaded_bounds bounds = {elf_header_size(file->elf.encoding), 0, SMALLEST_PAGE_SIZE};
  for (size_t i = 0; i < file->segments.count; i++) {
    const struct elf_segment *segment = &file->segments.items[i];
    if (segment->type != PT_LOAD || i == layout->annex)
      continue;
    bounds.offset =
        max_u64(bounds.offset, segment->file_size ? segment->offset + segment->file_size : 0);
    bounds.address = max_u64(bounds.address, segment->address + segment->memory_size);
    if (is_power_of_two(segment->alignment) && segment->alignment <= LARGEST_PAGE_SIZE)
      bounds.alignment = max_u64(bounds.alignment, segment->alignment);
  }
  return bounds;
}

static size_t last_loadable_index(const struct linked_file *file) {
  size_t index = file->segments.count;
  while (index-- > 0)
    if (file->segments.items[index].type == PT_LOAD)
      break;
  return index;
}

/* LAST is the last loadable segment. What RELRO covers is the linker's, even if it is just the
   dynamic section. */
static bool is_annex(const struct layout *layout, const struct elf_segment *last) {
  const struct elf_file *elf = &layout->file->elf;
  struct loaded_bounds others = loaded_bounds(layout);
  struct elf_segment relro;
  if (last->file_size != last->memory_size || last->flags & PF_X || last->offset < others.offset ||
      last->address < others.address ||
      (elf_find_segment(elf, PT_GNU_RELRO, &relro) &&
       overlap(relro.address, relro.memory_size, last->address, last->memory_size)))
    return false;
  return last->file_size && !has_fixed_bytes(layout, last->offset, last->file_size);
}

static void find_annex(struct layout *layout) {
  layout->annex = last_loadable_index(layout->file);
  const struct elf_segment *last = &layout->file->segments.items[layout->annex];
  if (!is_annex(layout, last)) {
    layout->annex = NO_ANNEX;
    return;
  }
  for (size_t i = 0; i < layout->block_count; i++)
    layout->blocks[i].is_in_annex =
        layout->blocks[i].before.offset - last->offset < last->file_size;
}

/* Outside the annex a table that has shrunk keeps its room, for a later edit. */
static void resize_block(struct layout *layout, enum block_kind kind, uint64_t size) {
  struct block *block = find_block(layout, kind);
  block->is_in_annex |= size > block->before.size;
  if (block->is_in_annex)
    block->after.size = size;
}

static void resize_blocks(struct layout *layout) {
  const struct linked_file *file = layout->file;
  if (file->interpreter)
    resize_block(layout, BLOCK_INTERPRETER, strlen(file->interpreter) + 1);
  if (file->strings.size)
    resize_block(layout, BLOCK_STRINGS, file->strings.size);
  if (file->dynamic.count && !keep_entries_in_relro(layout, find_block(layout, BLOCK_ENTRIES)))
    resize_block(layout, BLOCK_ENTRIES, size_of_entries(file));
}

/* Clears the way for the grown segment table, and returns the end of the bytes that this takes.
   Notes only slide along: a core dump keeps a file's first page, to have its build id. */
static uint64_t displace_blocks(struct layout *layout) {
  const struct block *table = &layout->blocks[0];
  uint64_t end = table->before.offset + table->after.size;
  for (size_t i = 1; i < layout->block_count && layout->blocks[i].before.offset < end; i++) {
    struct block *block = &layout->blocks[i];
    if (block->is_in_annex || block->is_in_relro_growth ||
        block->before.offset < table->before.offset)
      continue;
    block->is_in_annex = block->kind != BLOCK_NOTES && block->kind != BLOCK_INTERPRETER;
    if (block->is_in_annex)
      continue;
    block->after.offset = align_up(end, block->alignment);
    block->after.address += block->after.offset - block->before.offset;
    end = block->after.offset + block->after.size;
  }
  return end;
}

static void add_annex(struct layout *layout) {
  struct linked_file *file = layout->file;
  layout->annex = last_loadable_index(file) + 1;
  VECTOR_RESERVE(&file->segments, 1);
  struct elf_segment *annex = &file->segments.items[layout->annex];
  memmove(annex + 1, annex, (file->segments.count++ - layout->annex) * sizeof *annex);
  *annex = (struct elf_segment){.type = PT_LOAD, .flags = PF_R};
}

static void grow_segment_table(struct layout *layout) {
  const struct elf_file *elf = &layout->file->elf;
  struct block *table = &layout->blocks[0];
  table->after.size = layout->file->segments.count * elf_segment_entry_size(elf->encoding);
  if (table->is_in_annex || table->after.size == table->before.size)
    return;
  struct layout trial = *layout;
  uint64_t start = table->before.offset + table->before.size;
  uint64_t end = displace_blocks(&trial);
  if (segment_mapping(elf, table->before.offset, end - table->before.offset).type &&
      !has_fixed_bytes(layout, start, end - start))
    *layout = trial;
  else
    table->is_in_annex = true;
}

static bool needs_new_annex(const struct layout *layout) {
  struct layout without = *layout;
  grow_segment_table(&without);
  for (size_t i = 0; layout->annex == NO_ANNEX && i < without.block_count; i++)
    if (without.blocks[i].is_in_annex)
      return true;
  return false;
}

/* The offset for an annex at ADDRESS that starts with the segment table. It starts a page, or
   glibc would look for the table in the last page of the segment before. Linux before 5.18 finds a
   program's table as if it were in the first segment, so a program's annex gets the same distance
   between its address and its offset as that segment has. */
static uint64_t offset_for_segment_table(const struct layout *layout, uint64_t *address) {
  const struct elf_file *elf = &layout->file->elf;
  uint64_t page_size = layout->annex_alignment;
  uint64_t offset = align_up(layout->head_end, page_size);
  struct elf_segment first;
  elf_find_segment(elf, PT_LOAD, &first);
  uint64_t base =
      align_down(first.address - first.offset, page_size) + layout->growth.inserted_size;
  if (!elf->header.entry || *address > base + offset + MOST_PADDING)
    return offset;
  *address = max_u64(*address, base + offset);
  return *address - base;
}

static void place_annex(struct layout *layout) {
  struct elf_segment *annex = &layout->file->segments.items[layout->annex];
  struct loaded_bounds others = loaded_bounds(layout);
  uint64_t page_size = layout->annex_alignment;
  annex->alignment = page_size;
  const struct extent *added = &layout->growth.added;
  annex->address = align_up(max_u64(others.address, added->address + added->size), page_size);
  if (layout->blocks[0].is_in_annex) {
    annex->offset = offset_for_segment_table(layout, &annex->address);
  } else {
    annex->offset = align_up(layout->head_end, elf_word_size(layout->file->elf.encoding));
    annex->address += annex->offset % page_size;
  }
  annex->load_address = annex->address;
}

/* The loader writes to the dynamic section, if the file lets it. */
static void pack_annex(struct layout *layout) {
  const struct elf_file *elf = &layout->file->elf;
  struct elf_segment *annex = &layout->file->segments.items[layout->annex];
  uint64_t end = annex->offset;
  for (size_t i = 0; i < layout->block_count; i++) {
    struct block *block = &layout->blocks[i];
    if (!block->is_in_annex)
      continue;
    block->after.offset = align_up(end, block->alignment);
    block->after.address = annex->address + block->after.offset - annex->offset;
    end = block->after.offset + block->after.size;
    if (block->kind == BLOCK_ENTRIES)
      annex->flags |= segment_mapping(elf, block->before.offset, block->before.size).flags & PF_W;
  }
  annex->file_size = annex->memory_size = end - annex->offset;
}

/* Finds where the tail starts, at or after START, and the alignment that it must keep. The zeros
   before its first section are only padding. */
static bool find_tail(struct layout *layout, uint64_t start, uint64_t *alignment) {
  const struct elf_file *elf = &layout->file->elf;
  uint64_t first = elf->header.sections_offset >= start ? elf->header.sections_offset : UINT64_MAX;
  *alignment = first == UINT64_MAX ? 1 : elf_word_size(elf->encoding);
  for (uint32_t i = 1; i < elf->section_count; i++) {
    struct elf_section section = elf_section_at(elf, i);
    if (section.type == SHT_NOBITS || section.flags & SHF_ALLOC)
      continue;
    if (section.offset < start && section.size > start - section.offset)
      return FAIL(&layout->file->edit->error, "section %u overlaps a loadable segment", i);
    if (section.offset < start)
      continue;
    first = min_u64(first, section.offset);
    if (is_power_of_two(section.alignment))
      *alignment = max_u64(*alignment, min_u64(section.alignment, SMALLEST_PAGE_SIZE));
  }
  while (first <= elf->bytes.size && start < first && !elf->bytes.data[start])
    start++;
  layout->old_tail = start;
  return true;
}

static bool arrange_annex(struct layout *layout) {
  struct linked_file *file = layout->file;
  struct elf_segment *annex = &file->segments.items[layout->annex];
  layout->head_end = loaded_bounds(layout).offset;
  uint64_t tail_alignment;
  if (!find_tail(layout, max_u64(layout->head_end, annex->offset + annex->file_size),
                 &tail_alignment))
    return false;
  if (annex->file_size &&
      has_fixed_bytes(layout, layout->head_end, annex->offset - layout->head_end))
    layout->head_end = annex->offset;
  place_annex(layout);
  pack_annex(layout);
  uint64_t end = annex->offset + annex->file_size;
  layout->new_tail = end + (layout->old_tail - end) % tail_alignment;
  uint64_t top = annex->address + annex->memory_size;
  if (annex->address < loaded_bounds(layout).address || top < annex->address ||
      !fits_unsigned(top, 8 * elf_word_size(file->elf.encoding)))
    return FAIL(&file->edit->error, "there is no room for a segment above the others");
  return true;
}

static bool check_segments(const struct linked_file *file) {
  struct error *error = &file->edit->error;
  struct span bytes;
  for (size_t i = 0; i < file->segments.count; i++)
    if (!elf_segment_bytes(&file->elf, &file->segments.items[i], &bytes, error))
      return false;
  if (last_loadable_index(file) >= file->segments.count)
    return FAIL(error, "the file has no loadable segment");
  return file->segments.count + 1 < PN_XNUM || FAIL(error, "the segment table is full");
}

bool lay_out(struct linked_file *file, uint64_t page_size) {
  struct layout layout = {.file = file};
  if (!check_segments(file))
    return false;
  find_blocks(&layout);
  if (!check_blocks(&layout))
    return false;
  find_annex(&layout);
  layout.page_size = loaded_bounds(&layout).alignment;
  layout.annex_alignment = page_size ? page_size : layout.page_size;
  resize_blocks(&layout);
  if (needs_new_annex(&layout))
    add_annex(&layout);
  grow_segment_table(&layout);
  layout.head_end = layout.old_tail = layout.new_tail = file->elf.bytes.size;
  if (layout.annex != NO_ANNEX && !arrange_annex(&layout))
    return false;
  apply_layout(&layout);
  return true;
}
