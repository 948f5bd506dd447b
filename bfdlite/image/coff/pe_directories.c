/* The data directories of a PE file, which follow the sections that they point into. */
#include "bfdlite/image/coff/pe_plan.h"

enum { DEBUG_ENTRY_SIZE = 28, DEBUG_SIZE = 16, DEBUG_ADDRESS = 20, DEBUG_OFFSET = 24 };

/* The index of the original's section that holds ADDRESS, or 0. */
static uint32_t find_old_section(const struct coff_file *file, uint32_t address) {
  for (uint32_t i = 0; i < file->section_count; i++) {
    struct coff_section section = coff_section_at(file, i);
    if (address >= section.address && address - section.address < pe_old_memory_size(&section))
      return i + 1;
  }
  return 0;
}

/* A directory that was a whole section still is. One that has lost its bytes is cleared. */
static struct pe_section *follow_section(const struct pe_plan *plan, struct pe_extent *directory) {
  uint32_t index = directory->size ? find_old_section(plan->original, directory->address) : 0;
  uint32_t number = plan->tables.section_numbers[index];
  if (!index)
    return NULL;
  struct pe_section *section = number ? &plan->sections[number - 1] : NULL;
  uint32_t offset = section ? directory->address - section->old.address : 0;
  if (!section || (section->old.file_size && !section->file_size) ||
      offset >= section->memory_size) {
    *directory = (struct pe_extent){0};
    return NULL;
  }
  directory->address = (uint32_t)section->address + offset;
  if (!section->has_old_contents && !offset && directory->size == section->old.memory_size)
    directory->size = (uint32_t)section->source->size;
  return section;
}

/* KEYS pair the old offset of each part with its index. */
static void follow_debug_data(const struct pe_plan *plan, const struct sort_key *keys, size_t count,
                              uint8_t *entry) {
  uint32_t offset = load_le32(entry + DEBUG_OFFSET), address = load_le32(entry + DEBUG_ADDRESS);
  size_t before = count_keys_below(keys, count, (uint64_t)offset + 1);
  const struct pe_part *part = before ? &plan->parts.items[keys[before - 1].item] : NULL;
  if (!part || offset - part->old_offset >= part->old.size)
    return;
  if (offset - part->old_offset >= part->size) {
    memset(entry + DEBUG_SIZE, 0, DEBUG_ENTRY_SIZE - DEBUG_SIZE);
    return;
  }
  store_le32(entry + DEBUG_OFFSET, (uint32_t)(offset - part->old_offset + part->offset));
  if (address && part->section)
    store_le32(entry + DEBUG_ADDRESS,
               (uint32_t)(address - part->section->old.address + part->section->address));
}

/* Each entry gives its data's offset in the file. Entries that the user has replaced stay as given.
 */
static void mend_debug_directory(struct pe_plan *plan, const struct pe_section *section) {
  struct pe_extent directory = plan->header.directories[PE_DIRECTORY_DEBUG];
  const struct image_section *source = section->source;
  uint64_t start = directory.address - section->address;
  struct span old, current;
  if (!source->data || source->piece_count ||
      !span_slice(plan->original->bytes, section->old.offset + start, directory.size, &old) ||
      !span_slice((struct span){source->data, source->size}, start, directory.size, &current) ||
      memcmp(old.data, current.data, old.size) != 0)
    return;
  struct sort_key *keys = ARENA_ARRAY(&plan->tables.scratch, struct sort_key, plan->parts.count);
  size_t count = 0;
  for (size_t i = 0; i < plan->parts.count; i++)
    if (plan->parts.items[i].old.size)
      keys[count++] = (struct sort_key){plan->parts.items[i].old_offset, i};
  uint8_t *entries = arena_copy(plan->tables.arena, old.data, old.size);
  for (size_t at = 0; at + DEBUG_ENTRY_SIZE <= old.size; at += DEBUG_ENTRY_SIZE)
    follow_debug_data(plan, keys, count, entries + at);
  plan->patch = (struct pe_patch){section, start, {entries, old.size}};
}

/* A new section with a customary name becomes its directory, if there is none yet. */
static void adopt_new_section(struct pe_plan *plan, const struct pe_section *section) {
  static const char *const names[PE_DIRECTORY_COUNT] = {
      [PE_DIRECTORY_EXPORTS] = ".edata",          [PE_DIRECTORY_IMPORTS] = ".idata",
      [PE_DIRECTORY_RESOURCES] = ".rsrc",         [PE_DIRECTORY_EXCEPTIONS] = ".pdata",
      [PE_DIRECTORY_BASE_RELOCATIONS] = ".reloc",
  };
  for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++)
    if (names[i] && !plan->header.directories[i].size && same_text(names[i], section->source->name))
      plan->header.directories[i] =
          (struct pe_extent){(uint32_t)section->address, (uint32_t)section->source->size};
}

void pe_set_directories(struct pe_plan *plan) {
  struct pe_extent *directories = plan->header.directories;
  directories[PE_DIRECTORY_CERTIFICATES] = (struct pe_extent){0};
  for (size_t i = 0; plan->original && i < PE_DIRECTORY_COUNT; i++) {
    const struct pe_section *section = follow_section(plan, &directories[i]);
    if (section && i == PE_DIRECTORY_DEBUG)
      mend_debug_directory(plan, section);
  }
  for (size_t i = 0; i < plan->section_count; i++)
    if (!plan->sections[i].is_old)
      adopt_new_section(plan, &plan->sections[i]);
}
