/* nm --line-numbers: the source file and line of each symbol. */
#include "bfdlite/dwarf/source_map.h"
#include "binutils/nm/nm.h"

struct symbol_lines {
  struct source_map *map;
  struct object_symbols symbols;
  struct source_position *first_uses; /* For each undefined one of the symbols. */
};

/* An undefined symbol has the line of the first relocation that refers to it. */
static void find_first_uses(struct symbol_lines *lines, struct object *object,
                            const struct object_section *section) {
  struct object_relocations relocations;
  if (!object_read_relocations(object, section, &relocations, NULL))
    return;
  for (size_t i = 0; i < relocations.count; i++) {
    const struct object_relocation *relocation = &relocations.items[i];
    if (!relocation->symbol || !object_symbol_is_undefined(relocation->symbol))
      continue;
    struct source_position *use = &lines->first_uses[relocation->symbol - lines->symbols.items];
    if (!use->file)
      source_map_find(lines->map, section->native_index, relocation->offset, use);
  }
}

struct symbol_lines *symbol_lines_open(const struct listing *listing) {
  struct object *object = listing->object;
  struct symbol_lines *lines = ARENA_NEW(object->arena, struct symbol_lines);
  lines->map = source_map_open(object->bytes, listing->file->path);
  if (options.dynamic)
    return lines;
  lines->symbols = object->symbols[OBJECT_SYMBOL_TABLE];
  lines->first_uses = ARENA_ARRAY(object->arena, struct source_position, lines->symbols.count);
  for (uint32_t i = 0; i < object->section_count; i++)
    find_first_uses(lines, object, &object->sections[i]);
  return lines;
}

static bool find_definition(struct source_map *map, const struct object_symbol *symbol,
                            struct source_position *position) {
  uint32_t section = symbol->section->native_index;
  uint64_t offset = symbol->address - symbol->section->address;
  bool is_function = symbol->flags & OBJECT_SYMBOL_FUNCTION;
  return section &&
         (source_map_find_declaration(map, section, offset, symbol->name, is_function, position) ||
          source_map_find(map, section, offset, position)) &&
         position->line;
}

bool find_symbol_line(const struct symbol_lines *lines, const struct object_symbol *symbol,
                      struct source_position *position) {
  *position = (struct source_position){0};
  if (!object_symbol_is_undefined(symbol))
    return find_definition(lines->map, symbol, position) && position->file;
  if (lines->first_uses)
    *position = lines->first_uses[symbol - lines->symbols.items];
  return position->file;
}

void symbol_lines_close(struct symbol_lines *lines) { source_map_close(lines->map); }
