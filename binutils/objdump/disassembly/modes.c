#include "binutils/objdump/disassembly/modes.h"

#include "support/name_map.h"
#include "support/sort.h"

struct mode_finder {
  const struct object *object;
  const struct disassembler *usual;
  struct name_map machines; /* By the name of a mapping symbol. */
};

/* The disassembler for the code that SYMBOL starts, or null if it is no such symbol. */
static inline const struct disassembler *machine_after(struct mode_finder *finder,
                                                       const struct object_symbol *symbol) {
  if (symbol->name[0] != '$' || !object_symbol_has_section(symbol))
    return NULL;
  /* Where each mode has its own instruction set, "$d" also ends the mode. That shows under -D. */
  enum mapping mapping = finder->object->target->symbol_mapping(symbol->name);
  if (mapping != MAPPING_CODE && !(mapping && finder->usual->set->enter_unmapped_code))
    return NULL;
  struct name_entry *entry = name_map_insert(&finder->machines, string_of(symbol->name));
  if (!entry->pointer) {
    struct disassembler *own = ARENA_NEW(finder->object->arena, struct disassembler);
    *own = *finder->usual;
    entry->pointer = own->set->enter_mode(own, symbol->name) ? own : (void *)finder->usual;
  }
  return entry->pointer;
}

static struct mode_runs *make_runs(struct mode_finder *finder, struct object_symbols symbols,
                                   const struct sort_key *marks, size_t count) {
  const struct object *object = finder->object;
  struct mode_runs *runs = ARENA_ARRAY(object->arena, struct mode_runs, object->section_count);
  for (size_t i = 0; i < count; i++)
    runs[symbols.items[marks[i].item].section->index].count++;
  for (uint32_t i = 0; i < object->section_count; i++)
    runs[i] = (struct mode_runs){ARENA_ARRAY(object->arena, struct mode_run, runs[i].count), 0};
  for (size_t i = 0; i < count; i++) {
    const struct object_symbol *symbol = &symbols.items[marks[i].item];
    struct mode_runs *own = &runs[symbol->section->index];
    const struct disassembler *machine = machine_after(finder, symbol);
    if (!own->count || machine != own->items[own->count - 1].machine)
      own->items[own->count++] =
          (struct mode_run){symbol->address - symbol->section->address, machine};
  }
  return runs;
}

struct mode_runs *read_mode_runs(const struct view *view, const struct disassembler *machine) {
  if (!machine->set->enter_mode || !view->object->target->symbol_mapping)
    return NULL;
  struct mode_finder finder = {view->object, machine, {0}};
  struct object_symbols symbols = view->symbols;
  struct VECTOR(struct sort_key) marks = {0};
  bool differs = false;
  for (size_t i = 0; i < symbols.count; i++) {
    const struct disassembler *own = machine_after(&finder, &symbols.items[i]);
    if (own)
      VECTOR_PUSH(&marks, (struct sort_key){symbols.items[i].address, i});
    differs |= own && own != machine;
  }
  struct mode_runs *runs = NULL;
  if (differs) {
    sort_keys(marks.items, marks.count);
    runs = make_runs(&finder, symbols, marks.items, marks.count);
  }
  VECTOR_RELEASE(&marks);
  name_map_release(&finder.machines);
  return runs;
}
