/* Where the sections of a PE file lie in memory. */
#include "bfdlite/image/coff/pe_plan.h"

#include "support/bits.h"

#include <inttypes.h>

enum { MOST_SECTIONS = INT16_MAX };

static bool is_old(const struct pe_plan *plan, size_t index) {
  return plan->original && index <= plan->original->section_count;
}

/* No loader needs such a section at any one address, and no option has given it one. */
static bool is_movable(const struct pe_plan *plan, size_t index) {
  const struct image_section *section = &plan->image->sections.items[index];
  return !(section->flags & SHF_ALLOC) &&
         (!is_old(plan, index) || section->address == section->stored_load_address);
}

static struct pe_section describe(const struct pe_plan *plan, uint32_t index) {
  const struct image_section *source = &plan->image->sections.items[index];
  struct pe_section section = {index, source, .flags = coff_characteristics_of(source),
                               .memory_size = source->size, .is_old = is_old(plan, index)};
  if (!section.is_old)
    return section;
  section.old = coff_section_at(plan->original, index - 1);
  if (section.old.file_size && !image_section_has_contents(source))
    section.flags |= COFF_SECTION_ZEROS;
  section.has_old_contents =
      image_section_has_contents(source) && !source->piece_count &&
      (uintptr_t)source->data - (uintptr_t)plan->original->bytes.data == section.old.offset &&
      source->size == coff_section_size(plan->original, &section.old);
  /* Code may use the zeros that follow the stored bytes. */
  if (section.has_old_contents || section.old.memory_size > section.old.file_size)
    section.memory_size = max_u64(section.memory_size, section.old.memory_size);
  return section;
}

/* A new section that has no address comes last. A loader refuses an empty one. */
static bool order_sections(struct pe_plan *plan) {
  const struct image_section_list *sections = &plan->image->sections;
  struct sort_key *order = ARENA_ARRAY(&plan->tables.scratch, struct sort_key, sections->count);
  size_t count = 0;
  for (size_t i = 1; i < sections->count; i++) {
    const struct image_section *section = &sections->items[i];
    if (section->is_removed || (section->size == 0 && !is_old(plan, i)))
      continue;
    if (section->relocation_count)
      return FAIL(plan->error, "section '%s' has relocations: link the file first", section->name);
    bool has_address = is_old(plan, i) || !is_movable(plan, i);
    order[count++] = (struct sort_key){has_address ? section->address : UINT64_MAX, i};
  }
  if (count > MOST_SECTIONS)
    return FAIL(plan->error, "more sections than PE's limit of %d", MOST_SECTIONS);
  sort_keys(order, count);
  plan->sections = ARENA_ARRAY(&plan->tables.scratch, struct pe_section, count);
  plan->section_count = count;
  for (uint32_t i = 0; i < count; i++) {
    plan->sections[i] = describe(plan, (uint32_t)order[i].item);
    plan->tables.section_numbers[order[i].item] = i + 1;
  }
  return true;
}

/* Where the original's first COUNT sections end. */
static uint64_t old_end(const struct pe_plan *plan, uint32_t count) {
  const struct pe_header *header = &plan->original->header;
  if (count == 0)
    return align_up(header->headers_size, header->section_alignment);
  struct coff_section last = coff_section_at(plan->original, count - 1);
  return align_up(last.address + pe_old_memory_size(&last), header->section_alignment);
}

/* A kernel may claim more memory than its sections cover, and new ones must stay clear of that. */
static uint64_t reserved_end(const struct pe_plan *plan) {
  if (!plan->original)
    return 0;
  uint32_t size = plan->original->header.image_size;
  return size > old_end(plan, plan->original->section_count) ? size : 0;
}

/* END is that of the sections before it. A movable section keeps its distance from them. */
static uint64_t choose_address(const struct pe_plan *plan, const struct pe_section *section,
                               uint64_t end) {
  if (!is_movable(plan, section->index))
    return section->source->address - plan->header.image_base;
  if (!section->is_old)
    return align_up(max_u64(end, reserved_end(plan)), plan->header.section_alignment);
  return end + section->old.address -
         min_u64(section->old.address, old_end(plan, section->index - 1));
}

static bool is_as_it_was(const struct pe_plan *plan, const struct pe_section *section) {
  return section->is_old && section->address == section->old.address &&
         section->memory_size == pe_old_memory_size(&section->old) &&
         plan->header.section_alignment == plan->original->header.section_alignment;
}

/* Windows, unlike UEFI, wants each section aligned and right after the one before. Whatever was
   odd in the original is left alone. */
static bool join_to_previous(const struct pe_plan *plan, struct pe_section *section) {
  struct pe_section *previous = section > plan->sections ? section - 1 : NULL;
  if (is_as_it_was(plan, section) &&
      (!previous || (is_as_it_was(plan, previous) && previous->index + 1 == section->index)))
    return true;
  uint32_t alignment = plan->header.section_alignment;
  if (pe_is_for_windows(plan) && section->address != align_up(section->address, alignment))
    return FAIL(plan->error, "section '%s' is not at a multiple of the section alignment, %#x",
                section->source->name, alignment);
  uint64_t end = previous ? previous->address + previous->memory_size : section->address;
  if (end > section->address)
    return FAIL(plan->error,
                "section '%s' would overlap '%s', which ends at %#" PRIx64
                "; move one with --change-section-vma",
                section->source->name, previous->source->name, plan->header.image_base + end);
  if (pe_is_for_windows(plan) && align_up(end, alignment) < section->address)
    previous->memory_size = section->address - previous->address;
  return true;
}

static bool make_room_for_headers(struct pe_plan *plan) {
  struct pe_header *header = &plan->header;
  plan->table_offset = pe_section_table_offset(plan->image->coff.target, plan->dos_program, header);
  plan->table_end = plan->table_offset + plan->section_count * COFF_SECTION_SIZE;
  uint64_t size = max_u64(header->headers_size, plan->table_end);
  if (size != header->headers_size || pe_changes_file_alignment(plan))
    header->headers_size = (uint32_t)align_up(size, header->file_alignment);
  if (!plan->original || plan->section_count == 0 || is_movable(plan, plan->sections[0].index))
    return true;
  const struct pe_section *first = &plan->sections[0];
  bool is_changed = header->headers_size > plan->original->header.headers_size ||
                    first->source->address != first->source->stored_load_address;
  return !is_changed || header->headers_size <= first->source->address - header->image_base ||
         FAIL(plan->error, "no room for %u bytes of headers below section '%s'",
              header->headers_size, first->source->name);
}

bool pe_place_in_memory(struct pe_plan *plan) {
  if (!order_sections(plan) || !make_room_for_headers(plan))
    return false;
  struct pe_header *header = &plan->header;
  uint64_t end = align_up(header->headers_size, header->section_alignment);
  for (struct pe_section *section = plan->sections; section < plan->sections + plan->section_count;
       section++) {
    section->address = choose_address(plan, section, end);
    end =
        max_u64(end, align_up(section->address + section->memory_size, header->section_alignment));
    if ((section->address | section->memory_size | end) > UINT32_MAX)
      return FAIL(plan->error, "section '%s' is not within 4 GiB above the image base %#" PRIx64,
                  section->source->name, header->image_base);
    if (plan->original && !join_to_previous(plan, section))
      return false;
  }
  if (!plan->original || end != old_end(plan, plan->original->section_count))
    header->image_size = (uint32_t)max_u64(end, reserved_end(plan));
  return true;
}
