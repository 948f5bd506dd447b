/* Opening and indexing units on demand, and following references between them. */
#include "bfdlite/dwarf/source_units.h"

#include "bfdlite/dwarf/links.h"
#include "bfdlite/dwarf/split.h"
#include "support/memory.h"

#include <inttypes.h>

/* Real chains have up to four links: an inlined call, its origins, and a declaration. */
enum { REFERENCE_CHAIN_LIMIT = 16 };

static void note_problem(struct source_units *units, const struct error *problem) {
  pthread_mutex_lock(&units->lock);
  if (!units->problem.message[0])
    units->problem = *problem;
  pthread_mutex_unlock(&units->lock);
}

struct source_units *source_units_read(struct dwarf_file *file) {
  struct source_units *units = ARENA_NEW(&file->arena, struct source_units);
  units->file = file;
  units->section = dwarf_load_code_units(file, false)->bytes;
  units->tables = dwarf_load_tables(file, false);
  units->problem = file->problem;
  pthread_mutex_init(&units->lock, NULL);
  return units;
}

static struct source_unit *new_unit(struct source_units *units, uint64_t offset, bool is_listed) {
  struct source_unit *unit = allocate_zeroed(1, sizeof *unit);
  unit->owner = units;
  unit->offset = offset;
  unit->is_listed = is_listed;
  return unit;
}

void source_units_add_listed(struct source_units *units, uint64_t offset) {
  VECTOR_PUSH(&units->listed, (struct listed_unit){.offset = offset});
}

struct source_unit *source_units_listed_at(struct source_units *units, size_t index) {
  struct listed_unit *listed = &units->listed.items[index];
  struct source_unit *unit = atomic_load(&listed->unit);
  if (unit)
    return unit;
  struct source_unit *made = new_unit(units, listed->offset, true);
  if (atomic_compare_exchange_strong(&listed->unit, &unit, made))
    return made;
  free(made); /* Another thread was first. */
  return unit;
}

static void find_all_units(struct source_units *units) {
  const struct listed_unit *listed = units->listed.items;
  size_t next = 0;
  struct dwarf_unit header;
  struct error problem;
  for (uint64_t offset = 0; offset < units->section.size; offset = header.end) {
    if (!dwarf_read_unit_header(&header, units->file, units->section, offset, false, &problem)) {
      note_problem(units, &problem);
      return;
    }
    while (next < units->listed.count && listed[next].offset < offset)
      next++;
    bool is_listed = next < units->listed.count && listed[next].offset == offset;
    VECTOR_PUSH(&units->all,
                is_listed ? source_units_listed_at(units, next) : new_unit(units, offset, false));
  }
}

const struct source_unit_list *source_units_all(struct source_units *units) {
  if (once_begin(&units->finding_all)) {
    find_all_units(units);
    once_end(&units->finding_all);
  }
  return &units->all;
}

static void release_unit(struct source_unit *unit) {
  if (!unit)
    return;
  free(unit->dwarf);
  free(unit->split);
  dwarf_file_close(unit->split_file);
  VECTOR_RELEASE(&unit->paths);
  arena_release(&unit->path_arena);
  line_index_release(&unit->lines);
  function_index_release(&unit->functions);
  free(unit);
}

void source_units_release(struct source_units *units) {
  if (!units)
    return;
  for (size_t i = 0; i < units->all.count; i++)
    if (!units->all.items[i]->is_listed)
      release_unit(units->all.items[i]);
  for (size_t i = 0; i < units->listed.count; i++)
    release_unit(atomic_load(&units->listed.items[i].unit));
  VECTOR_RELEASE(&units->all);
  VECTOR_RELEASE(&units->listed);
  dwarf_file_close(units->package);
  dwarf_abbreviation_cache_release(&units->abbreviations);
}

/* The unit that holds OFFSET, or null. */
static struct source_unit *source_unit_at(struct source_units *units, uint64_t offset) {
  const struct source_unit_list *all = source_units_all(units);
  size_t low = 0;
  size_t high = all->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (all->items[middle]->offset <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? all->items[low - 1] : NULL;
}

const struct dwarf_unit *source_unit_open(struct source_unit *unit) {
  if (once_begin(&unit->opening)) {
    struct source_units *units = unit->owner;
    struct error problem;
    unit->dwarf = allocate(1, sizeof *unit->dwarf);
    if (!dwarf_read_unit_header(unit->dwarf, units->file, units->section, unit->offset, false,
                                &problem)) {
      note_problem(units, &problem);
      cursor_fail(&unit->dwarf->entries);
    }
    pthread_mutex_lock(&units->lock);
    dwarf_open_unit(unit->dwarf, &units->tables, &units->abbreviations);
    pthread_mutex_unlock(&units->lock);
    once_end(&unit->opening);
  }
  return unit->dwarf;
}

static bool find_split_unit(struct source_unit *unit, struct dwarf_unit *split) {
  struct source_units *units = unit->owner;
  if (!units->has_sought_package)
    units->package = dwarf_find_package(units->file);
  units->has_sought_package = true;
  if (units->package &&
      dwarf_find_split_unit(split, units->package, unit->dwarf, &units->abbreviations))
    return true;
  unit->split_file = dwarf_follow_skeleton(units->file, unit->dwarf);
  return unit->split_file &&
         dwarf_find_split_unit(split, unit->split_file, unit->dwarf, &units->abbreviations);
}

/* The unit that has the entries. A skeleton keeps only its ranges and its line program. */
static const struct dwarf_unit *complete_unit(struct source_unit *unit) {
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  if (dwarf->split_name.form && once_begin(&unit->completing)) {
    struct dwarf_unit split;
    pthread_mutex_lock(&unit->owner->lock);
    bool is_found = find_split_unit(unit, &split);
    pthread_mutex_unlock(&unit->owner->lock);
    if (is_found) {
      unit->split = allocate(1, sizeof split);
      *unit->split = split;
    }
    once_end(&unit->completing);
  }
  return unit->split ? unit->split : dwarf;
}

static void index_lines(struct source_unit *unit) {
  const struct dwarf_unit *dwarf = source_unit_open(unit);
  if (!dwarf->line_offset.form)
    return;
  struct cursor section =
      dwarf_cursor_at(unit->owner->file, dwarf->tables->lines, dwarf->line_offset.number);
  struct error problem;
  if (!dwarf_read_line_program(&unit->program, &section, &problem)) {
    note_problem(unit->owner, &problem);
    return;
  }
  unit->paths = dwarf_file_paths(dwarf, unit->program, &unit->path_arena);
  line_index_build(&unit->lines, &unit->program, unit->owner->file->code_start);
}

const struct line_index *source_unit_lines(struct source_unit *unit) {
  if (once_begin(&unit->line_indexing)) {
    index_lines(unit);
    once_end(&unit->line_indexing);
  }
  return &unit->lines;
}

const struct function_index *source_unit_functions(struct source_unit *unit) {
  if (once_begin(&unit->function_indexing)) {
    if (!function_index_build(&unit->functions, unit, complete_unit(unit))) {
      struct error problem;
      error_set(&problem, "the unit at offset %#" PRIx64 " has a damaged entry", unit->offset);
      note_problem(unit->owner, &problem);
    }
    once_end(&unit->function_indexing);
  }
  return &unit->functions;
}

const char *source_unit_path(struct source_unit *unit, uint64_t number) {
  source_unit_lines(unit);
  const char *path = number < unit->paths.count ? unit->paths.items[number] : NULL;
  return path ? path : "<unknown>";
}

static bool language_mangles(uint64_t language) {
  static const uint16_t plain[] = {
      DW_LANG_C11,      DW_LANG_C17,     DW_LANG_C23,     DW_LANG_Assembly,
      DW_LANG_C99,      DW_LANG_C89,     DW_LANG_C,       DW_LANG_Ada83,
      DW_LANG_Ada95,    DW_LANG_Cobol74, DW_LANG_Cobol85, DW_LANG_Fortran77,
      DW_LANG_Pascal83, DW_LANG_PLI,     DW_LANG_UPC,     DW_LANG_Mips_Assembler,
  };
  for (size_t i = 0; i < COUNT_OF(plain); i++)
    if (language == plain[i])
      return false;
  return true;
}

/* The unit that REFERENCE, a value in UNIT, leads to, or null. */
static struct source_unit *follow(struct source_unit *unit, struct dwarf_value reference,
                                  uint64_t *offset) {
  *offset = reference.number;
  if (dwarf_form_is_local_reference(reference.form)) {
    *offset += complete_unit(unit)->offset;
    return unit;
  }
  if (reference.form == DW_FORM_ref_addr && unit->split)
    return unit;
  if (reference.form == DW_FORM_ref_addr)
    return source_unit_at(unit->owner, *offset);
  bool is_shared = reference.form == DW_FORM_GNU_ref_alt || reference.form == DW_FORM_ref_sup4 ||
                   reference.form == DW_FORM_ref_sup8;
  return is_shared && unit->owner->shared ? source_unit_at(unit->owner->shared, *offset) : NULL;
}

struct declaration source_unit_declaration(struct source_unit *unit, uint64_t entry_offset) {
  struct declaration found = {0};
  const char *linkage_name = NULL;
  uint64_t language = 0; /* The units that dwz makes name none. */
  for (unsigned links = 0; unit && links < REFERENCE_CHAIN_LIMIT; links++) {
    const struct dwarf_unit *dwarf = complete_unit(unit);
    struct dwarf_entry entry;
    if (!dwarf_read_entry_at(dwarf, entry_offset, &entry))
      break;
    if (dwarf->language)
      language = dwarf->language;
    if (!linkage_name && entry.linkage_name.form)
      linkage_name = dwarf_string(dwarf, entry.linkage_name);
    if (!found.name && entry.name.form)
      found.name = dwarf_string(dwarf, entry.name);
    if (!found.file_unit && entry.decl_file.form) {
      found.file_unit = unit;
      found.file = entry.decl_file.number;
    }
    if (!found.line)
      found.line = (uint32_t)entry.decl_line.number;
    unit = follow(unit, entry.origin.form ? entry.origin : entry.specification, &entry_offset);
  }
  found.name_is_symbol = linkage_name || (found.name && !language_mangles(language));
  if (linkage_name)
    found.name = linkage_name;
  return found;
}
