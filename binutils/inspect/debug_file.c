/* A debug file has the same sections as its program, less their contents. */
#include "binutils/inspect/debug_file.h"

#include "bfdlite/dwarf/links.h"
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

struct object_symbols with_borrowed_symbols(struct object *object, struct object_symbols own,
                                            struct dwarf_file *debug) {
  struct object_symbols linked;
  if (!object_read_symbols(&debug->object, OBJECT_SYMBOL_TABLE, &linked, NULL) || !linked.count)
    return own;
  const struct object_section **matches = match_sections(object, &debug->object);
  struct object_symbols all = {
      ARENA_ARRAY(object->arena, struct object_symbol, own.count + linked.count), 0};
  for (size_t i = 0; i < own.count; i++)
    all.items[all.count++] = own.items[i];
  for (size_t i = 0; i < linked.count; i++) {
    struct object_symbol symbol = linked.items[i];
    if (object_symbol_has_section(&symbol))
      symbol.section = matches[symbol.section->index];
    symbol.flags |= OBJECT_SYMBOL_BORROWED;
    if (symbol.section)
      all.items[all.count++] = symbol;
  }
  return all;
}
