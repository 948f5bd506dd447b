#include "binutils/dwp/skeletons.h"

#include "binutils/dwp/package.h"
#include "support/diagnostics.h"
#include "support/input_search.h"

/* A build may have been moved, or have had its folder's name mapped away. */
static const char *locate(const char *name, const char *folder, const char *program,
                          struct arena *arena) {
  const char *made = folder && name[0] != '/' ? arena_printf(arena, "%s/%s", folder, name) : name;
  struct stat status;
  if (stat_if_present(made, &status))
    return made;
  struct string beside = path_folder(program);
  const char *others[] = {
      name, arena_printf(arena, "%.*s%s", STRING_ARGUMENTS(beside), name),
      arena_printf(arena, "%.*s%s", STRING_ARGUMENTS(beside), path_base_name(name))};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    if (stat_if_present(others[i], &status))
      return others[i];
  return made;
}

void find_skeletons(const char *program, struct skeleton_list *skeletons, struct arena *arena) {
  struct error error;
  struct dwarf_file *file = open_elf_file(program, &error);
  if (!file)
    fatal("%s: %s", program, error.message);
  struct dwarf_tables tables = dwarf_load_tables(file, false);
  struct span section = dwarf_load_code_units(file, false)->bytes;
  if (file->problem.message[0])
    fatal("%s: %s", program, file->problem.message);

  struct dwarf_abbreviation_cache cache = {0};
  struct dwarf_unit unit;
  size_t count_before = skeletons->count;
  for (uint64_t offset = 0; offset < section.size; offset = unit.end) {
    if (!dwarf_read_unit_header(&unit, file, section, offset, false, &error))
      fatal("%s: %s", program, error.message);
    dwarf_open_unit(&unit, &tables, &cache);
    const char *name = dwarf_string(&unit, unit.split_name);
    if (name && unit.signature)
      VECTOR_PUSH(skeletons, (struct skeleton){
                                 unit.signature, program,
                                 locate(name, dwarf_string(&unit, unit.folder), program, arena)});
  }
  dwarf_abbreviation_cache_release(&cache);
  if (skeletons->count == count_before)
    fatal("%s: it names no .dwo files; compile with -g -gsplit-dwarf", program);
}
