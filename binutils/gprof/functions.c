/* Which of a program's symbols count as functions, and where each ends. */
#include "bfdlite/dwarf/source_map.h"
#include "binutils/gprof/profile.h"
#include "support/sort.h"

/* gcc's copies of a function, such as f.constprop.0, count. Its other dotted names do not, and
   their time goes to the function before them. */
static bool is_plain_name(const char *name) {
  if (!*name || strchr(name, '$'))
    return false;
  for (name += strcspn(name, "."); *name;) {
    if (starts_with(name, ".clone.") || starts_with(name, ".constprop."))
      name = strchr(name + 1, '.');
    size_t digits = strspn(name + 1, "0123456789");
    name += digits + 1;
    if (!digits || (*name && *name != '.'))
      return false;
  }
  return true;
}

static bool is_function(const struct object_symbol *symbol, const struct naming *naming) {
  if (symbol->flags & (OBJECT_SYMBOL_DEBUGGING | OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_FILE))
    return false;
  char letter = object_symbol_letter(symbol);
  return letter == 'T' || letter == 'W' ||
         (letter == 't' && !naming->merges_static && is_plain_name(symbol->name));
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

struct function *function_at(const struct profile *profile, uint64_t address) {
  size_t low = 0, high = profile->function_count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (profile->functions[middle].address <= address)
      low = middle;
    else
      high = middle;
  }
  struct function *function = &profile->functions[low];
  return function->address <= address && address < function->end ? function : NULL;
}

static const char *source_file_of(struct source_map *map, const struct object *program,
                                  uint64_t address) {
  for (uint32_t i = 0; i < program->section_count; i++) {
    const struct object_section *section = &program->sections[i];
    struct source_position position;
    if (section->flags & OBJECT_SECTION_CODE && address - section->address < section->size &&
        source_map_find(map, section->native_index, address - section->address, &position))
      return position.line ? position.file : NULL;
  }
  return NULL;
}

void find_source_files(struct profile *profile, const struct object *program, const char *path) {
  struct source_map *map = source_map_open(program->bytes, path);
  for (size_t i = 0; i < profile->function_count; i++) {
    struct function *function = &profile->functions[i];
    if (function->is_static)
      function->file = source_file_of(map, program, function->address);
  }
}
