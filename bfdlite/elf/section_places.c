#include "bfdlite/elf/section_places.h"

struct section_places section_places_of(const struct elf_file *file) {
  struct section_places places = {0};
  for (uint32_t i = 1; i < file->section_count; i++) {
    struct elf_section section = elf_section_at(file, i);
    if (section.flags & SHF_ALLOC && (section.type == SHT_NOBITS || section.size == 0))
      VECTOR_PUSH(&places.by_address, (struct sort_key){section.address, i});
    else
      VECTOR_PUSH(&places.by_offset, (struct sort_key){section.offset, i});
  }
  sort_keys(places.by_offset.items, places.by_offset.count);
  sort_keys(places.by_address.items, places.by_address.count);
  return places;
}

static void find_in_range(const struct section_keys *keys, uint64_t start, uint64_t size,
                          struct section_keys *found) {
  for (size_t i = count_keys_below(keys->items, keys->count, start);
       i < keys->count && keys->items[i].key - start <= size; i++)
    VECTOR_PUSH(found, (struct sort_key){keys->items[i].item, keys->items[i].item});
}

void section_places_find(struct section_places *places, const struct elf_segment *segment) {
  places->found.count = 0;
  find_in_range(&places->by_offset, segment->offset, segment->file_size, &places->found);
  find_in_range(&places->by_address, segment->address, segment->memory_size, &places->found);
  sort_keys(places->found.items, places->found.count);
}

void section_places_release(struct section_places *places) {
  VECTOR_RELEASE(&places->by_offset);
  VECTOR_RELEASE(&places->by_address);
  VECTOR_RELEASE(&places->found);
}

uint64_t *elf_load_addresses(const struct elf_file *file, struct arena *arena) {
  if (!file->segment_count || !elf_has_load_addresses(file))
    return NULL;
  uint64_t *addresses = ARENA_ARRAY(arena, uint64_t, file->section_count);
  for (uint32_t index = 0; index < file->section_count; index++)
    addresses[index] = elf_section_at(file, index).address;
  struct section_places places = section_places_of(file);
  /* Backwards, so that the first segment to load a section has the last word. */
  for (uint32_t i = file->segment_count; i-- > 0;) {
    struct elf_segment segment = elf_segment_at(file, i);
    section_places_find(&places, &segment);
    for (size_t found = 0; found < places.found.count; found++) {
      uint32_t index = (uint32_t)places.found.items[found].item;
      struct elf_section header = elf_section_at(file, index);
      elf_segment_loads_section(segment, &header, &addresses[index]);
    }
  }
  section_places_release(&places);
  return addresses;
}
