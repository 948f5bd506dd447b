/* Keeping a dynamic section that has outgrown its place read-only after relocation. The loader
   honours one PT_GNU_RELRO, so the section cannot be protected in the annex. But the first and the
   last page of RELRO are seldom full, and the section moves to the unused part of one of them. */
#include "binutils/elfedit/layout.h"

#include "support/bits.h"
#include "support/diagnostics.h"

/* Whether any loadable segment but HOST maps a page that also holds part of START to END. */
static bool are_pages_taken(const struct layout *layout, const struct elf_segment *host,
                            uint64_t start, uint64_t end) {
  const struct linked_file *file = layout->file;
  start = align_down(start, layout->page_size);
  end = align_up(end, layout->page_size);
  for (const struct elf_segment *other = file->segments.items; other != VECTOR_END(&file->segments);
       other++)
    if (other != host && other->type == PT_LOAD &&
        overlap(start, end - start, other->address, other->memory_size))
      return true;
  return false;
}

/* The file can be parted at OFFSET only between loadable segments. */
static bool can_insert_at(const struct linked_file *file, uint64_t offset) {
  for (size_t i = 0; i < file->segments.count; i++) {
    const struct elf_segment *segment = &file->segments.items[i];
    if (segment->type == PT_LOAD && segment->offset < offset &&
        offset < segment->offset + segment->file_size)
      return false;
  }
  return offset >= elf_header_size(file->elf.encoding) && offset <= file->elf.bytes.size;
}

/* How much to insert for SIZE bytes, so that all later segments stay aligned. */
static uint64_t whole_pages(const struct layout *layout, uint64_t size) {
  return align_up(size, max_u64(layout->page_size, layout->annex_alignment));
}

static bool grow_downward(struct layout *layout, const struct elf_segment *host, uint64_t size) {
  if (host->address < size || !can_insert_at(layout->file, host->offset))
    return false;
  uint64_t start = align_down(host->address - size, SMALLEST_PAGE_SIZE);
  uint64_t room = host->address - start;
  uint64_t inserted = whole_pages(layout, room);
  if (are_pages_taken(layout, host, start, host->address))
    return false;
  layout->growth = (struct relro_growth){.host_address = host->address,
                                         .added = {host->offset + inserted - room, start, room},
                                         .insertion_offset = host->offset,
                                         .inserted_size = inserted};
  return true;
}

/* lld and mold fill the last page with a section of this name. Any other zeroed memory is in use.
 */
static uint32_t find_padding_section(const struct elf_file *elf, uint64_t address) {
  uint32_t index = elf_find_section(elf, ".relro_padding");
  return index && elf_section_at(elf, index).address == address ? index : 0;
}

static bool grow_upward(struct layout *layout, const struct elf_segment *host,
                        const struct elf_segment *relro, uint64_t size) {
  const struct elf_file *elf = &layout->file->elf;
  uint64_t used_end = host->address + host->file_size;
  uint64_t start = align_up(used_end, elf_word_size(elf->encoding));
  uint64_t end = align_down(relro->address + relro->memory_size, SMALLEST_PAGE_SIZE);
  uint64_t offset = host->offset + host->file_size;
  uint32_t padding = find_padding_section(elf, used_end);
  if (end < start || end - start < size || end - used_end > layout->page_size ||
      (host->memory_size != host->file_size && !padding) || !can_insert_at(layout->file, offset) ||
      are_pages_taken(layout, host, start, end))
    return false;
  layout->growth = (struct relro_growth){.host_address = host->address,
                                         .added = {offset + start - used_end, start, end - start},
                                         .insertion_offset = offset,
                                         .inserted_size = whole_pages(layout, end - used_end),
                                         .padding_section = padding};
  return true;
}

static bool grow_relro(struct layout *layout, const struct elf_segment *relro, uint64_t size) {
  const struct linked_file *file = layout->file;
  for (const struct elf_segment *host = file->segments.items; host != VECTOR_END(&file->segments);
       host++)
    if (host->type == PT_LOAD && host->address == relro->address && host->file_size)
      return grow_downward(layout, host, size) || grow_upward(layout, host, relro, size);
  return false;
}

uint64_t size_of_entries(const struct linked_file *file) {
  return (file->entries.count + 1) * elf_dynamic_entry_size(file->elf.encoding);
}

/* The counts of relative relocations only spare the loader a test for each. */
static bool drop_hints_to_fit(struct linked_file *file, uint64_t room) {
  bool has_hint = find_entry(file, DT_RELACOUNT) || find_entry(file, DT_RELCOUNT);
  if (!has_hint || size_of_entries(file) > room + elf_dynamic_entry_size(file->elf.encoding))
    return false;
  remove_entries(file, DT_RELACOUNT, NULL);
  remove_entries(file, DT_RELCOUNT, NULL);
  return true;
}

/* The section takes all the room that it finds, so that later edits have spare entries. */
bool keep_entries_in_relro(struct layout *layout, struct block *entries) {
  struct linked_file *file = layout->file;
  struct elf_segment relro;
  if (size_of_entries(file) <= entries->before.size ||
      !elf_find_segment(&file->elf, PT_GNU_RELRO, &relro) ||
      !overlap(relro.address, relro.memory_size, entries->before.address, entries->before.size))
    return false;
  if (grow_relro(layout, &relro, size_of_entries(file))) {
    entries->is_in_relro_growth = true;
    entries->after = layout->growth.added;
    entries->after.size =
        align_down(entries->after.size, elf_dynamic_entry_size(file->elf.encoding));
    return true;
  }
  if (drop_hints_to_fit(file, entries->before.size))
    return true;
  report_warning("%s: RELRO has no room for the larger dynamic section, which now stays writable",
                 file->edit->name);
  return false;
}
