#include "ld/debug/units.h"

#include "ld/debug/sections.h"

/* What the index needs to know of an input. */
struct file_facts {
  uint32_t code_unit_count;
  bool has_listed_names;
};

static void blame_input(struct debug_units *units, const struct input *input, const char *problem) {
  if (units->culprit)
    return;
  units->culprit = input;
  units->problem = problem;
}

bool read_debug_unit_header(struct dwarf_unit *header, struct span bytes, uint64_t offset,
                            bool in_types_section) {
  static const struct dwarf_file little_endian;
  return dwarf_read_unit_header(header, &little_endian, bytes, offset, in_types_section, NULL);
}

struct debug_unit *unit_holding(const struct debug_unit_list *list, uint64_t offset) {
  for (size_t low = 0, high = list->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    struct debug_unit *unit = &list->items[middle];
    if (offset < unit->offset)
      high = middle;
    else if (offset - unit->offset >= unit->size)
      low = middle + 1;
    else
      return unit;
  }
  return NULL;
}

/* No relocation changes the parts of a header that this keeps. */
static void list_units(struct debug_units *units, struct debug_unit_list *list, const char *name) {
  const struct output_section *output = find_debug_output(units->link, name);
  for (size_t i = 0; output && i < output->members.count; i++) {
    const struct input_section *section = output->members.items[i];
    struct span bytes = {section->data,
                         section->data && section->form == FORM_PLAIN ? section->size : 0};
    struct dwarf_unit header;
    for (uint64_t offset = 0; offset < bytes.size; offset = header.end) {
      if (!read_debug_unit_header(&header, bytes, offset, list == &units->in_types)) {
        blame_input(units, section->file, "a unit's header is damaged");
        return;
      }
      VECTOR_PUSH(list, (struct debug_unit){.section = section,
                                            .offset = section->offset + offset,
                                            .size = header.end - offset,
                                            .signature = header.signature,
                                            .type_offset = header.type_offset,
                                            .is_type = header.type == DW_UT_type});
    }
  }
}

/* gdb seeks all type units in .debug_types if there is one. */
static void number_units(struct debug_units *units) {
  struct debug_unit_list *info = &units->in_info;
  for (size_t i = 0; i < info->count; i++)
    if (!info->items[i].is_type)
      info->items[i].number = units->code_count++;
    else if (units->in_types.count)
      blame_input(units, info->items[i].section->file,
                  "its type units are DWARF 5, and others are DWARF 4");
  struct debug_unit_list *types = units->in_types.count ? &units->in_types : info;
  for (size_t i = 0; i < types->count; i++)
    if (types->items[i].is_type)
      types->items[i].number = units->code_count + units->type_count++;
}

static struct file_facts *facts_of(struct link *link, struct name_map *files,
                                   const struct debug_unit *unit) {
  const struct input *const *file = (const struct input *const *)&unit->section->file;
  struct name_entry *entry =
      name_map_insert(files, (struct string){(const char *)file, sizeof *file});
  if (!entry->pointer)
    entry->pointer = ARENA_NEW(link_arena(link), struct file_facts);
  return entry->pointer;
}

/* A unit that is alone in its object covers all the code of that object. */
static void take_code_of_file(void *context, size_t index) {
  struct debug_unit *unit = (struct debug_unit *)context + index;
  const struct input *file = unit->section->file;
  for (uint32_t i = 1; !unit->is_type && !unit->needs_ranges && i < file->section_count; i++) {
    const struct input_section *code = file->sections[i];
    if (!section_is_used(code) || !(code->flags & SHF_EXECINSTR))
      continue;
    uint64_t start = section_address(code);
    if (unit->ranges.count &&
        align_up(VECTOR_LAST(&unit->ranges).high, section_alignment(code)) == start)
      VECTOR_LAST(&unit->ranges).high = start + code->size;
    else
      VECTOR_PUSH(&unit->ranges, (struct dwarf_range){start, start + code->size});
  }
}

/* The lists of a unit of code also have the names of the type units beside it. */
static void choose_scans(struct debug_units *units) {
  struct name_map files = {0};
  for (size_t i = 0; i < units->in_info.count; i++) {
    const struct debug_unit *unit = &units->in_info.items[i];
    struct file_facts *facts = facts_of(units->link, &files, unit);
    facts->code_unit_count += !unit->is_type;
    facts->has_listed_names |= unit->has_listed_names;
  }
  struct debug_unit_list *lists[] = {&units->in_info, &units->in_types};
  for (size_t list = 0; list < COUNT_OF(lists); list++)
    for (size_t i = 0; i < lists[list]->count; i++) {
      struct debug_unit *unit = &lists[list]->items[i];
      const struct file_facts *facts = facts_of(units->link, &files, unit);
      unit->needs_names = unit->is_type ? !facts->has_listed_names : !unit->has_listed_names;
      unit->needs_ranges = !unit->is_type && facts->code_unit_count > 1;
    }
  name_map_release(&files);
}

static void blame_failed_scans(struct debug_units *units, const struct debug_unit_list *list) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].problem)
      blame_input(units, list->items[i].section->file, list->items[i].problem);
}

void read_debug_units(struct link *link, struct debug_units *units) {
  units->link = link;
  list_units(units, &units->in_info, ".debug_info");
  list_units(units, &units->in_types, ".debug_types");
  number_units(units);
  if (units->culprit)
    return;
  read_listed_names(units, ".debug_gnu_pubnames");
  read_listed_names(units, ".debug_gnu_pubtypes");
  choose_scans(units);
  parallel_for(units->in_info.count, take_code_of_file, units->in_info.items);
  scan_units(units, &units->in_info);
  scan_units(units, &units->in_types);
  blame_failed_scans(units, &units->in_info);
  blame_failed_scans(units, &units->in_types);
}
