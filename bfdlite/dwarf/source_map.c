/* Answering questions about source from DWARF, and from symbols where DWARF is silent. */
#include "bfdlite/dwarf/source_map.h"

#include "bfdlite/dwarf/links.h"
#include "bfdlite/dwarf/symbol_index.h"
#include "bfdlite/dwarf/unit_index.h"
#include "support/bits.h"
#include "support/memory.h"

struct unit_variable {
  struct source_unit *unit;
  uint64_t entry_offset;
};

struct source_map {
  struct span bytes;
  const char *path;
  struct arena arena;
  struct once loading, symbol_indexing, variable_indexing;

  struct dwarf_file *file;     /* Null if the bytes are no object. */
  struct dwarf_file *separate; /* The debug file that it links to, or null. */
  struct dwarf_file *shared;   /* The file that dwz made, or null. */

  struct source_units *units;
  struct unit_index unit_index;
  struct symbol_index symbols;
  struct name_map separate_sections; /* By name. */
  bool ignores_dynamic_symbols, trusts_symbol_sizes;
  struct range_index variable_ranges; /* Items index `variables`. */
  struct unit_variables VECTOR(struct unit_variable) variables;
};

struct source_map *source_map_open(struct span bytes, const char *path) {
  struct source_map *map = allocate_zeroed(1, sizeof *map);
  map->bytes = bytes;
  map->path = arena_copy_string(&map->arena, string_of(path));
  return map;
}

void source_map_ignore_dynamic_symbols(struct source_map *map) {
  map->ignores_dynamic_symbols = true;
}

void source_map_trust_symbol_sizes(struct source_map *map) { map->trusts_symbol_sizes = true; }

void source_map_close(struct source_map *map) {
  if (!map)
    return;
  if (map->units)
    source_units_release(map->units->shared);
  source_units_release(map->units);
  unit_index_release(&map->unit_index);
  VECTOR_RELEASE(&map->symbols);
  name_map_release(&map->separate_sections);
  VECTOR_RELEASE(&map->variable_ranges);
  VECTOR_RELEASE(&map->variables);
  dwarf_file_close(map->shared);
  dwarf_file_close(map->separate);
  dwarf_file_close(map->file);
  arena_release(&map->arena);
  free(map);
}

static struct dwarf_file *if_it_has_units(struct dwarf_file *file) {
  if (file && dwarf_find_section(file, DWARF_INFO, false))
    return file;
  dwarf_file_close(file);
  return NULL;
}

static struct dwarf_file *debug_file(const struct source_map *map) {
  return map->separate ? map->separate : map->file;
}

static void load(struct source_map *map) {
  map->file = dwarf_file_open(map->bytes, map->path);
  if (!map->file)
    return;
  dwarf_place_sections(map->file);
  if (!dwarf_find_section(map->file, DWARF_INFO, false)) {
    map->separate = if_it_has_units(dwarf_follow_build_id(map->file));
    if (!map->separate)
      map->separate = if_it_has_units(dwarf_follow_debug_link(map->file));
    if (map->separate)
      dwarf_place_sections(map->separate);
  }
  map->units = source_units_read(debug_file(map));
  map->shared = dwarf_follow_alternate_link(debug_file(map));
  if (!map->shared)
    map->shared = dwarf_follow_supplement_link(debug_file(map));
  if (map->shared) {
    map->units->shared = source_units_read(map->shared);
    map->units->tables.shared_strings = map->units->shared->tables.strings;
  }
  unit_index_start(&map->unit_index, map->units);
}

/* Every question starts here, so this is where the file is first read. */
static const struct object_section *section_numbered(struct source_map *map, uint32_t number) {
  if (once_begin(&map->loading)) {
    load(map);
    once_end(&map->loading);
  }
  return map->file ? dwarf_numbered_section(map->file, number) : NULL;
}

/* A separate debug file has the symbols that were stripped from the program. */
static void index_symbols(struct source_map *map) {
  struct object *object = &debug_file(map)->object;
  symbol_index_build(&map->symbols, object, !map->ignores_dynamic_symbols);
  for (uint32_t i = map->separate ? object->section_count : 0; i-- > 0;)
    name_map_insert(&map->separate_sections, string_of(object->sections[i].name))->number = i;
}

static const struct code_symbol *
find_symbol(struct source_map *map, const struct object_section *section, uint64_t offset) {
  if (once_begin(&map->symbol_indexing)) {
    index_symbols(map);
    once_end(&map->symbol_indexing);
  }
  if (map->separate) {
    const struct name_entry *twin =
        name_map_find(&map->separate_sections, string_of(section->name));
    if (!twin)
      return NULL;
    section = &map->separate->object.sections[twin->number];
  }
  return symbol_index_find(&map->symbols, section, offset);
}

static bool find_in_unit(struct source_unit *unit, uint64_t address,
                         struct source_position *position) {
  position->scope = function_index_find(source_unit_functions(unit), address);
  struct dwarf_line_state row;
  if (!line_index_find(source_unit_lines(unit), &unit->program, address, &row))
    return position->scope != NULL;
  position->file = source_unit_path(unit, row.file);
  position->line = row.line;
  position->discriminator = row.discriminator;
  return true;
}

/* Threads that meet at a function store the same name, so they need no lock. */
static enum function_naming name_function(struct source_function *function) {
  if (atomic_load(&function->naming) == NOT_YET_NAMED) {
    struct declaration declared = source_unit_declaration(function->unit, function->entry_offset);
    atomic_store(&function->name, declared.name);
    atomic_store(&function->naming, declared.name_is_symbol ? NAMED_AS_SYMBOL : NAMED_AS_IN_SOURCE);
  }
  return atomic_load(&function->naming);
}

static const char *name_of_frame(const struct source_position *position) {
  if (position->symbol && !position->scope->caller_distance)
    return position->symbol;
  name_function(position->scope);
  return atomic_load(&position->scope->name);
}

/* Compilers give no mangled name to a static or local function. Its symbol has one, which tells
   its scope and its overload too. */
static const char *symbol_of_outermost(struct source_map *map, struct source_function *function,
                                       const struct object_section *section, uint64_t offset) {
  while (function->caller_distance)
    function -= function->caller_distance;
  if (name_function(function) == NAMED_AS_SYMBOL)
    return NULL;
  const struct code_symbol *symbol = find_symbol(map, section, offset);
  return symbol && offset - symbol->offset < symbol->size ? symbol->name : NULL;
}

/* A label in assembly may state no size. Among dynamic symbols alone, the next may be far away. */
static bool is_beyond(const struct source_map *map, const struct code_symbol *symbol,
                      uint64_t offset) {
  bool reaches_next =
      symbol->size <= 1 && debug_file(map)->object.symbols[OBJECT_SYMBOL_TABLE].count;
  return map->trusts_symbol_sizes && !reaches_next && offset - symbol->offset >= symbol->size;
}

bool source_map_find(struct source_map *map, uint32_t section, uint64_t offset,
                     struct source_position *position) {
  *position = (struct source_position){0};
  const struct object_section *header = section_numbered(map, section);
  if (!header)
    return false;
  uint64_t base = dwarf_section_address(map->file, header);
  struct source_unit *unit = NULL;
  if (header->flags & OBJECT_SECTION_ALLOC)
    do
      unit = unit_index_next(&map->unit_index, map->units, base + offset, unit);
    while (unit && !find_in_unit(unit, base + offset, position));

  if (position->scope) {
    position->symbol = symbol_of_outermost(map, position->scope, header, offset);
    position->function = name_of_frame(position);
    return true;
  }
  const struct code_symbol *symbol = find_symbol(map, header, offset);
  if (!symbol || is_beyond(map, symbol, offset))
    return unit != NULL;
  position->function = symbol->name;
  if (!position->file)
    position->file = symbol->file;
  return true;
}

bool source_position_to_caller(struct source_position *position) {
  const struct source_function *inlined = position->scope;
  if (!inlined || !inlined->caller_distance)
    return false;
  position->scope -= inlined->caller_distance;
  position->is_caller = true;
  position->file = source_unit_path(inlined->unit, inlined->call_file);
  position->line = inlined->call_line;
  position->discriminator = inlined->call_discriminator;
  position->function = name_of_frame(position);
  return true;
}

size_t source_position_depth(const struct source_position *position) {
  size_t depth = 1;
  for (const struct source_function *scope = position->scope; scope && scope->caller_distance;
       scope -= scope->caller_distance)
    depth++;
  return depth;
}

/* A symbol may add to the declared name: a version, a clone's suffix or a mangling. */
static bool declares(struct source_unit *unit, uint64_t entry_offset, const char *symbol,
                     struct source_position *position) {
  struct declaration declared = source_unit_declaration(unit, entry_offset);
  if (!declared.name || !declared.file_unit || !strstr(symbol, declared.name))
    return false;
  position->file = source_unit_path(declared.file_unit, declared.file);
  position->line = declared.line;
  return true;
}

static bool find_function_declaration(struct source_map *map, uint64_t address, const char *name,
                                      struct source_position *position) {
  struct source_unit *unit = NULL;
  while ((unit = unit_index_next(&map->unit_index, map->units, address, unit))) {
    const struct function_index *index = source_unit_functions(unit);
    for (const struct indexed_range *range = range_index_first(&index->ranges, address); range;
         range = range_index_next(&index->ranges, range, address))
      if (declares(unit, index->functions.items[range->item].entry_offset, name, position))
        return true;
  }
  return false;
}

/* Units do not say which data they cover, so all are read. The index gives what was added last
   first, and so they are added backwards. */
static void index_variables(struct source_map *map) {
  const struct source_unit_list *units = source_units_all(map->units);
  for (size_t i = units->count; i-- > 0;) {
    struct source_unit *unit = units->items[i];
    const struct source_variables *variables = &source_unit_functions(unit)->variables;
    for (size_t j = 0; j < variables->count; j++) {
      uint64_t address = variables->items[j].address;
      range_index_add(&map->variable_ranges, address, address + 1, map->variables.count);
      VECTOR_PUSH(&map->variables, (struct unit_variable){unit, variables->items[j].entry_offset});
    }
  }
  range_index_finish(&map->variable_ranges);
}

static const struct indexed_range *first_variable_at(struct source_map *map, uint64_t address) {
  if (once_begin(&map->variable_indexing)) {
    index_variables(map);
    once_end(&map->variable_indexing);
  }
  return range_index_first(&map->variable_ranges, address);
}

static bool find_variable_declaration(struct source_map *map, uint64_t address, const char *name,
                                      struct source_position *position) {
  for (const struct indexed_range *range = first_variable_at(map, address); range;
       range = range_index_next(&map->variable_ranges, range, address)) {
    const struct unit_variable *variable = &map->variables.items[range->item];
    if (declares(variable->unit, variable->entry_offset, name, position))
      return true;
  }
  return false;
}

bool source_map_find_declaration(struct source_map *map, uint32_t section, uint64_t offset,
                                 const char *name, bool is_function,
                                 struct source_position *position) {
  *position = (struct source_position){0};
  const struct object_section *header = section_numbered(map, section);
  if (!header)
    return false;
  uint64_t address = dwarf_section_address(map->file, header) + offset;
  return is_function ? find_function_declaration(map, address, name, position)
                     : find_variable_declaration(map, address, name, position);
}

struct source_units *source_map_units(struct source_map *map) {
  section_numbered(map, 0);
  return map->units;
}

size_t source_map_unit_count(struct source_map *map) {
  return source_map_units(map) ? source_units_all(map->units)->count : 0;
}

static const char *unit_name(struct source_unit *unit) {
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  const char *name = dwarf_string(dwarf, dwarf->root.name);
  return name ? name : dwarf_string(dwarf, dwarf->split_name);
}

struct unit_summary source_map_unit_at(struct source_map *map, size_t index) {
  struct source_unit *unit = source_units_all(map->units)->items[index];
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  struct unit_summary summary = {unit_name(unit), dwarf->offset, dwarf->end - dwarf->offset,
                                 dwarf->line_offset.number, 0};
  struct cursor lines =
      dwarf_cursor_at(map->units->file, dwarf->tables->lines, summary.lines_offset);
  struct dwarf_line_program program;
  if (dwarf->line_offset.form && dwarf_read_line_program(&program, &lines, NULL))
    summary.lines_size = dwarf_offset_in(dwarf->tables->lines, &lines) - summary.lines_offset;
  return summary;
}

void source_map_read_unit(struct source_map *map, size_t index) {
  source_unit_functions(source_units_all(map->units)->items[index]);
}

static struct source_unit *unit_of_variable(struct source_map *map, uint64_t address) {
  const struct indexed_range *range = first_variable_at(map, address);
  return range ? map->variables.items[range->item].unit : NULL;
}

const char *source_map_find_unit(struct source_map *map, uint32_t section, uint64_t offset,
                                 const char *name, bool is_function) {
  const struct object_section *header = section_numbered(map, section);
  if (!header)
    return NULL;
  uint64_t address = dwarf_section_address(map->file, header) + offset;
  struct source_unit *unit = is_function
                                 ? unit_index_next(&map->unit_index, map->units, address, NULL)
                                 : unit_of_variable(map, address);
  const char *source = unit ? unit_name(unit) : NULL;
  struct source_position declared;
  if (source && same_text(source, "<artificial>") &&
      source_map_find_declaration(map, section, offset, name, is_function, &declared))
    return declared.file;
  return source;
}

const char *source_map_problem(struct source_map *map) {
  return map->units && map->units->problem.message[0] ? map->units->problem.message : NULL;
}
