/* Which of a program's symbols count as functions, and where each ends. */
#include "bfdlite/dwarf/source_map.h"
#include "binutils/gprof/profile.h"
#include "support/sort.h"

/* Every function counts, with the parts and copies that compilers make, such as f.isra.0 and
   f.cold. A local label without a type counts unless its name marks it as a tool's own. */
static bool is_function(const struct object_symbol *symbol, const struct naming *naming) {
  if (symbol->flags & (OBJECT_SYMBOL_DEBUGGING | OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_FILE))
    return false;
  char letter = object_symbol_letter(symbol);
  if (letter != 't')
    return letter == 'T' || letter == 'W';
  return !naming->merges_static && symbol->name[0] &&
         (symbol->flags & OBJECT_SYMBOL_FUNCTION || !strpbrk(symbol->name, ".$"));
}

/* Of two names for one address, the lower rank is shown. */
static size_t rank_of(const struct object_symbol *symbol) {
  size_t underscores = symbol->name[0] != '_' ? 0 : symbol->name[1] != '_' ? 1 : 2;
  return (object_symbol_letter(symbol) == 't' ? 8 : 0) +
         (symbol->flags & OBJECT_SYMBOL_FUNCTION ? 0 : 4) + underscores;
}

static const char *shown_name(const char *symbol, const struct naming *naming,
                              struct arena *arena) {
  struct writer demangled = {0}, shown = {0};
  write_demangled(&demangled, string_of(symbol), naming->demangle);
  write_printable(&shown, writer_text(&demangled));
  const char *name = arena_copy_string(arena, string_of(writer_c_string(&shown)));
  writer_release(&demangled);
  writer_release(&shown);
  return name;
}

static void add_function(struct profile *profile, const struct object_symbol *symbol,
                         const struct naming *naming) {
  struct function *function = &profile->functions[profile->function_count++];
  *function = (struct function){
      .symbol = symbol->name,
      .name = shown_name(symbol->name, naming, &profile->arena),
      .address = symbol->address,
      .end = symbol->section->address + symbol->section->size,
      .is_static = object_symbol_letter(symbol) == 't',
  };
  if (function != profile->functions)
    function[-1].end = function->address;
}

bool read_functions(struct profile *profile, struct object *program, const struct naming *naming,
                    struct error *error) {
  struct object_symbols symbols;
  if (!object_read_symbols(program, OBJECT_SYMBOL_TABLE, &symbols, error))
    return false;
  struct sort_key *keys = ARENA_ARRAY(&profile->arena, struct sort_key, symbols.count);
  size_t count = 0;
  for (size_t i = 0; i < symbols.count; i++)
    if (is_function(&symbols.items[i], naming))
      keys[count++] = (struct sort_key){symbols.items[i].address, i};
  if (count == 0)
    return FAIL(error, "no symbols");
  sort_keys(keys, count);

  profile->functions = ARENA_ARRAY(&profile->arena, struct function, count);
  for (size_t i = 0; i < count;) {
    const struct object_symbol *best = &symbols.items[keys[i].item];
    for (; i < count && keys[i].key == best->address; i++)
      if (rank_of(&symbols.items[keys[i].item]) < rank_of(best))
        best = &symbols.items[keys[i].item];
    add_function(profile, best, naming);
  }
  return true;
}

/* The last function that starts at or before ADDRESS, or else the first. */
static struct function *last_function_by(const struct profile *profile, uint64_t address) {
  size_t low = 0, high = profile->function_count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (profile->functions[middle].address <= address)
      low = middle;
    else
      high = middle;
  }
  return &profile->functions[low];
}

struct function *function_at(const struct profile *profile, uint64_t address) {
  struct function *function = last_function_by(profile, address);
  return function->address <= address && address < function->end ? function : NULL;
}

static void find_files_in(struct profile *profile, struct source_map *map,
                          const struct object_section *section) {
  const struct function *end = profile->functions + profile->function_count;
  for (struct function *function = last_function_by(profile, section->address);
       function < end && function->address < section->address + section->size; function++) {
    struct source_position position;
    if (function->is_static && function->address >= section->address &&
        source_map_find(map, section->native_index, function->address - section->address,
                        &position) &&
        position.line)
      function->file = position.file;
  }
}

void find_source_files(struct profile *profile, const struct object *program, const char *path) {
  struct source_map *map = source_map_open(program->bytes, path);
  for (uint32_t i = 0; i < program->section_count; i++)
    if (program->sections[i].flags & OBJECT_SECTION_CODE)
      find_files_in(profile, map, &program->sections[i]);
}
