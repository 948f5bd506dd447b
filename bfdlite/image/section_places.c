#include "bfdlite/image/section_places.h"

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

size_t section_keys_below(const struct section_keys *keys, uint64_t key) {
  size_t low = 0;
  for (size_t high = keys->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (keys->items[middle].key < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void find_in_range(const struct section_keys *keys, uint64_t start, uint64_t size,
                          struct section_keys *found) {
  for (size_t i = section_keys_below(keys, start);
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
