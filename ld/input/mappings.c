#include "ld/input/mappings.h"

static uint64_t place_key(const struct input_section *section, uint64_t offset) {
  return (uint64_t)section->index << 32 | min_u64(offset, UINT32_MAX);
}

/* Each item is the index of a symbol. */
struct key_list list_mappings(const struct link *link, const struct input *input) {
  struct key_list mappings = {0};
  for (uint32_t i = 1; i < input->first_global; i++) {
    const struct symbol *symbol = input->symbols[i];
    if (link->machine->symbol_mapping(symbol->name) != MAPPING_NONE && symbol->section &&
        symbol->section->file == input)
      VECTOR_PUSH(&mappings, (struct sort_key){place_key(symbol->section, symbol->value), i});
  }
  sort_keys(mappings.items, mappings.count);
  return mappings;
}

struct mapped_run mapped_run_at(const struct key_list *mappings,
                                const struct input_section *section, uint64_t offset) {
  const struct sort_key *keys = mappings->items;
  uint64_t base = place_key(section, 0);
  size_t next = count_keys_below(keys, mappings->count, place_key(section, offset) + 1);
  struct mapped_run run = {"", 0, section->size};
  if (next && keys[next - 1].key >= base) {
    run.name = section->file->symbols[keys[next - 1].item]->name;
    run.start = keys[next - 1].key - base;
  }
  if (next < mappings->count && keys[next].key < place_key(section, section->size))
    run.end = keys[next].key - base;
  return run;
}
