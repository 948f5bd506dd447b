/* A stripped file's symbols, from the separate debug file that it links to. */
#include "bfdlite/dwarf/links.h"
#include "binutils/objdump/objdump.h"
#include "support/name_map.h"

struct dwarf_file *open_debug_file(const struct inspected_file *file) {
  struct dwarf_file *object = dwarf_file_open(file->bytes, file->path);
  struct dwarf_file *debug = object ? dwarf_follow_build_id(object) : NULL;
  if (object && !debug)
    debug = dwarf_follow_debug_link(object);
  dwarf_file_close(object);
  return debug;
}

/* For each section of DEBUG, the section of OBJECT with its name, or null. */
static const struct object_section **match_sections(struct object *object,
                                                    const struct object *debug) {
  struct name_map by_name = {0};
  for (uint32_t i = object->section_count; i-- > 0;)
    name_map_insert(&by_name, string_of(object->sections[i].name))->pointer = &object->sections[i];
  const struct object_section **matches =
      ARENA_ARRAY(object->arena, const struct object_section *, debug->section_count);
  for (uint32_t i = 0; i < debug->section_count; i++) {
    const struct name_entry *entry = name_map_find(&by_name, string_of(debug->sections[i].name));
    matches[i] = entry ? entry->pointer : NULL;
  }
  name_map_release(&by_name);
  return matches;
}

void add_linked_symbols(struct view *view, struct dwarf_file *debug) {
  struct object_symbols linked;
  if (!object_read_symbols(&debug->object, OBJECT_SYMBOL_TABLE, &linked, NULL) || !linked.count)
    return;
  const struct object_section **matches = match_sections(view->object, &debug->object);
  struct object_symbols all = {
      ARENA_ARRAY(view->object->arena, struct object_symbol, view->symbols.count + linked.count),
      0};
  for (size_t i = 0; i < view->symbols.count; i++)
    all.items[all.count++] = view->symbols.items[i];
  for (size_t i = 0; i < linked.count; i++) {
    struct object_symbol symbol = linked.items[i];
    if (object_symbol_has_section(&symbol))
      symbol.section = matches[symbol.section->index];
    symbol.flags |= OBJECT_SYMBOL_BORROWED;
    if (symbol.section)
      all.items[all.count++] = symbol;
  }
  view->symbols = all;
}
