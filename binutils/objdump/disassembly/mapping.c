#include "binutils/objdump/disassembly/mapping.h"

#include "support/bits.h"
#include "support/sort.h"

enum { WORD_BYTES = 4 };

static enum mapping mapping_of(const struct target *target, const struct object_symbol *symbol) {
  if (!object_symbol_has_section(symbol))
    return MAPPING_NONE;
  if (symbol->flags & OBJECT_SYMBOL_SPECIAL)
    return target->symbol_mapping(symbol->name);
  return symbol->flags & OBJECT_SYMBOL_FUNCTION ? MAPPING_CODE : MAPPING_NONE;
}

/* A run of data is open, with a stop of UINT64_MAX, until the next mapping symbol. A second "$d"
   starts a run of its own, so that no number spans it. */
static void add_mapping(struct data_runs *runs, enum mapping mapping, uint64_t offset) {
  bool is_in_data = runs->count && runs->items[runs->count - 1].stop == UINT64_MAX;
  if (is_in_data)
    runs->items[runs->count - 1].stop = offset;
  if (mapping == MAPPING_DATA)
    runs->items[runs->count++] = (struct extent){offset, UINT64_MAX};
}

/* A section that is not code starts as data. */
static struct data_runs *allocate_runs(const struct object *object, struct object_symbols symbols) {
  struct data_runs *runs = ARENA_ARRAY(object->arena, struct data_runs, object->section_count);
  for (size_t i = 0; i < symbols.count; i++)
    if (mapping_of(object->target, &symbols.items[i]) == MAPPING_DATA)
      runs[symbols.items[i].section->index].count++;
  for (uint32_t i = 0; i < object->section_count; i++) {
    runs[i] =
        (struct data_runs){.items = ARENA_ARRAY(object->arena, struct extent, runs[i].count + 1)};
    if (!(object->sections[i].flags & OBJECT_SECTION_CODE))
      add_mapping(&runs[i], MAPPING_DATA, 0);
  }
  return runs;
}

struct data_runs *read_data_runs(const struct view *view) {
  const struct object *object = view->object;
  if (!object->target->symbol_mapping || options.disassemble_all)
    return NULL;
  struct object_symbols symbols = view->symbols;
  struct data_runs *runs = allocate_runs(object, symbols);
  struct sort_key *marks = ARENA_ARRAY(object->arena, struct sort_key, symbols.count);
  size_t count = 0;
  for (size_t i = 0; i < symbols.count; i++)
    if (mapping_of(object->target, &symbols.items[i]) != MAPPING_NONE)
      marks[count++] = (struct sort_key){symbols.items[i].address, i};
  sort_keys(marks, count);
  /* A mapping symbol overrules a function that starts at the same place. */
  for (size_t i = 0; i < count; i++) {
    const struct object_symbol *symbol = &symbols.items[marks[i].item];
    struct data_runs *own = &runs[symbol->section->index];
    uint64_t offset = symbol->address - symbol->section->address;
    if (symbol->flags & OBJECT_SYMBOL_SPECIAL || !own->count ||
        own->items[own->count - 1].start != offset ||
        !(symbol->section->flags & OBJECT_SECTION_CODE))
      add_mapping(own, mapping_of(object->target, symbol), offset);
  }
  return runs;
}

unsigned number_size_at(struct data_runs runs, uint64_t section_address, uint64_t offset,
                        uint64_t stop) {
  const struct extent *run = runs.items;
  for (size_t count = runs.count; count > 1; count -= count / 2)
    run = run[count / 2].start <= offset ? run + count / 2 : run;
  if (offset < run->start || offset >= run->stop)
    return 0;
  uint64_t address = runs.is_packed ? 0 : section_address + offset;
  uint64_t size = min_u64(WORD_BYTES - address % WORD_BYTES, min_u64(run->stop, stop) - offset);
  return size == 3 ? 2 - address % 2 : (unsigned)size;
}
