/* The ELF writer's last step: where everything goes in the file, and the file as pieces. */
#include "bfdlite/image/elf/plan.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

/* Outside a segment, a file offset that is aligned beyond a page would only waste space. */
enum { LARGEST_FILE_ALIGNMENT = 4096 };

/* Appends the part of BYTES, which belong at OFFSET, that the file does not have yet. So where
   placed sections overlap, the earlier one wins. */
static void append_at(struct piece_list *pieces, uint64_t offset, struct span bytes) {
  pieces_pad_to(pieces, offset);
  uint64_t overlap = min_u64(pieces->size - offset, bytes.size);
  pieces_append(pieces, bytes.data ? bytes.data + overlap : NULL, bytes.size - overlap);
}

static void append_section(struct piece_list *pieces, const struct planned_section *section) {
  uint64_t offset = section->header.offset;
  if (section->header.type == SHT_NOBITS || section->header.size == 0)
    return;
  if (section->kind != PLANNED_CONTENTS || section->source->piece_count == 0) {
    append_at(pieces, offset, (struct span){section->data, section->header.size});
    return;
  }
  for (size_t i = 0; i < section->source->piece_count; i++) {
    append_at(pieces, offset, section->source->pieces[i]);
    offset += section->source->pieces[i].size;
  }
}

static void append_segment_table(const struct file_plan *plan, struct piece_list *pieces) {
  const struct image *image = plan->image;
  size_t entry_size = elf_segment_entry_size(image->encoding);
  uint8_t *table = arena_allocate_array(plan->arena, image->segments.count, entry_size);
  for (size_t i = 0; i < image->segments.count; i++)
    elf_encode_segment(image->encoding, &image->segments.items[i], table + i * entry_size);
  append_at(pieces, image->header.segments_offset,
            (struct span){table, image->segments.count * entry_size});
}

static bool is_placed(const struct planned_section *section) {
  return section->kind == PLANNED_CONTENTS && section->source->is_placed;
}

/* The segment table and the sections that have their offsets already, in the order of those. */
static void append_placed_contents(const struct file_plan *plan, struct piece_list *pieces) {
  const struct image *image = plan->image;
  struct sort_key *keys = allocate(plan->section_count, sizeof *keys);
  size_t count = 0;
  if (image->segments.count)
    keys[count++] = (struct sort_key){image->header.segments_offset, 0};
  for (uint32_t i = 1; i < plan->section_count; i++)
    if (is_placed(&plan->sections[i]))
      keys[count++] = (struct sort_key){plan->sections[i].header.offset, i};
  sort_keys(keys, count);
  for (size_t i = 0; i < count; i++) {
    if (keys[i].item)
      append_section(pieces, &plan->sections[keys[i].item]);
    else
      append_segment_table(plan, pieces);
  }
  free(keys);

  for (size_t i = 0; i < image->segments.count; i++) {
    const struct elf_segment *segment = &image->segments.items[i];
    if (segment->file_size)
      pieces_pad_to(pieces, segment->offset + segment->file_size);
  }
}

static void append_sections_of_kind(const struct file_plan *plan, enum planned_kind kind,
                                    struct piece_list *pieces) {
  for (uint32_t i = 1; i < plan->section_count; i++) {
    struct planned_section *section = &plan->sections[i];
    if (section->kind != kind || is_placed(section))
      continue;
    uint64_t alignment = min_u64(section->header.alignment, LARGEST_FILE_ALIGNMENT);
    section->header.offset = align_up(pieces->size, alignment);
    pieces_pad_to(pieces, section->header.offset);
    append_section(pieces, section);
  }
}

/* Returns the offset for the section table. */
static uint64_t append_unplaced_sections(const struct file_plan *plan, struct piece_list *pieces) {
  for (enum planned_kind kind = PLANNED_CONTENTS; kind <= PLANNED_SECTION_NAMES; kind++)
    append_sections_of_kind(plan, kind, pieces);
  pieces_pad_to(pieces, align_up(pieces->size, elf_word_size(plan->image->encoding)));
  return pieces->size;
}

static void append_section_table(const struct file_plan *plan, struct piece_list *pieces) {
  struct elf_encoding encoding = plan->image->encoding;
  size_t entry_size = elf_section_entry_size(encoding);
  uint8_t *table = arena_allocate_array(plan->arena, plan->section_count, entry_size);
  for (size_t i = 0; i < plan->section_count; i++)
    elf_encode_section(encoding, &plan->sections[i].header, table + i * entry_size);
  pieces_append(pieces, table, plan->section_count * entry_size);
}

static struct elf_header finished_header(const struct file_plan *plan, uint64_t sections_offset) {
  const struct image *image = plan->image;
  struct elf_header header = image->header;
  header.ident[EI_CLASS] = image->encoding.is_64 ? ELFCLASS64 : ELFCLASS32;
  header.ident[EI_DATA] = image->encoding.big_endian ? ELFDATA2MSB : ELFDATA2LSB;
  header.header_size = elf_header_size(image->encoding);
  header.section_entry_size = sections_offset ? elf_section_entry_size(image->encoding) : 0;
  header.segment_entry_size = image->segments.count ? elf_segment_entry_size(image->encoding) : 0;
  header.segments_offset = image->segments.count ? header.segments_offset : 0;
  header.sections_offset = sections_offset;
  elf_set_counts(&header, &plan->sections[0].header, sections_offset ? plan->section_count : 0,
                 sections_offset ? plan->section_names_index : 0, (uint32_t)image->segments.count);
  return header;
}

bool plan_lay_out_file(struct file_plan *plan, struct piece_list *pieces) {
  struct elf_encoding encoding = plan->image->encoding;
  uint8_t *header_bytes = arena_allocate(plan->arena, elf_header_size(encoding));
  pieces_append(pieces, header_bytes, elf_header_size(encoding));
  append_placed_contents(plan, pieces);
  uint64_t sections_offset =
      plan->image->omits_section_table ? 0 : append_unplaced_sections(plan, pieces);
  struct elf_header header = finished_header(plan, sections_offset);
  elf_encode_header(encoding, &header, header_bytes);
  if (sections_offset)
    append_section_table(plan, pieces);
  return encoding.is_64 || pieces->size <= UINT32_MAX ||
         FAIL(plan->error, "the file would exceed ELF32's limit of 4 GiB");
}
