/* Names and ranges from a unit's own entries. gdb trusts an index to be whole, so without this it
   would not find what was compiled with plain -g. */
#include "ld/debug/sections.h"
#include "ld/debug/units.h"
#include "ld/layout/layout.h"
#include "ld/relocate/relocate.h"
#include "support/memory.h"

/* Of scopes and origins, on the way to a name's start. Only damage can reach it. */
enum { DEEPEST_NAME = 256 };

/* As a scope, the inside of a function, whose variables and types the index leaves out. */
#define LOCAL_SCOPE UINT32_MAX

struct scan {
  struct debug_units *units;
  struct debug_unit_list *list;
  struct dwarf_tables tables;
  uint64_t code_start;
  struct VECTOR(size_t) firsts; /* The first unit of each input section that needs a scan. */
  struct mention_list *names;   /* For each of those sections. */
};

struct walk {
  struct debug_unit *unit;
  struct dwarf_unit dwarf;
  bool has_scopes; /* In C, a name inside a structure is as global as any. */
};

struct entry_facts {
  const char *name;
  uint64_t origin;
  bool is_declaration, is_scoped_enum;
};

static uint64_t origin_offset(const struct walk *walk, struct dwarf_value value) {
  if (dwarf_form_is_local_reference(value.form))
    return walk->unit->offset + value.number;
  return value.form == DW_FORM_ref_addr && !walk->unit->is_type ? value.number : 0;
}

/* A name that is stored in the entry is taken from the input, which outlasts the relocated copy. */
static const char *lasting_name(const struct walk *walk, struct dwarf_value value) {
  if (value.form != DW_FORM_string)
    return dwarf_string(&walk->dwarf, value);
  const struct input_section *section = walk->unit->section;
  return span_string((struct span){section->data, section->size},
                     (uint64_t)(value.data - walk->dwarf.section.data));
}

static struct entry_facts read_facts(const struct walk *walk, struct cursor *cursor,
                                     const struct dwarf_abbreviation *abbreviation) {
  struct entry_facts facts = {0};
  for (uint32_t i = 0; i < abbreviation->attribute_count; i++) {
    unsigned name = abbreviation->attributes[i].name;
    struct dwarf_value value =
        dwarf_read_attribute(cursor, &abbreviation->attributes[i], walk->dwarf.encoding);
    if (name == DW_AT_name && !cursor->failed)
      facts.name = lasting_name(walk, value);
    else if (name == DW_AT_specification || name == DW_AT_abstract_origin)
      facts.origin = origin_offset(walk, value);
    facts.is_declaration |= name == DW_AT_declaration;
    facts.is_scoped_enum |= name == DW_AT_enum_class;
  }
  return facts;
}

enum role { ROLE_NONE, ROLE_NAME, ROLE_SCOPE, ROLE_ENUM, ROLE_MEMBER, ROLE_INLINED };

static enum role role_of(uint32_t tag) {
  static const uint8_t roles[] = {
      [DW_TAG_base_type] = ROLE_NAME,
      [DW_TAG_typedef] = ROLE_NAME,
      [DW_TAG_subrange_type] = ROLE_NAME,
      [DW_TAG_unspecified_type] = ROLE_NAME,
      [DW_TAG_subprogram] = ROLE_NAME,
      [DW_TAG_variable] = ROLE_NAME,
      [DW_TAG_constant] = ROLE_NAME,
      [DW_TAG_enumerator] = ROLE_NAME,
      [DW_TAG_imported_declaration] = ROLE_NAME,
      [DW_TAG_namespace] = ROLE_SCOPE,
      [DW_TAG_module] = ROLE_SCOPE,
      [DW_TAG_class_type] = ROLE_SCOPE,
      [DW_TAG_structure_type] = ROLE_SCOPE,
      [DW_TAG_union_type] = ROLE_SCOPE,
      [DW_TAG_interface_type] = ROLE_SCOPE,
      [DW_TAG_enumeration_type] = ROLE_ENUM,
      [DW_TAG_member] = ROLE_MEMBER,
      [DW_TAG_inlined_subroutine] = ROLE_INLINED,
  };
  return tag < COUNT_OF(roles) ? (enum role)roles[tag] : ROLE_NONE;
}

/* Reads the entry at OFFSET, which lies in SCOPE, and returns the scope of its children. Inside a
   function, only nested functions count, as in Fortran and Ada, and code whose origin is in another
   unit, as after link-time optimisation. */
static uint32_t read_entry(struct walk *walk, struct cursor *cursor, uint64_t offset,
                           const struct dwarf_abbreviation *abbreviation, uint32_t scope) {
  struct debug_unit *unit = walk->unit;
  enum role role = role_of(abbreviation->tag);
  bool is_local = scope == LOCAL_SCOPE;
  if (role == ROLE_NONE ||
      (is_local && role != ROLE_INLINED && abbreviation->tag != DW_TAG_subprogram)) {
    dwarf_skip_attributes(cursor, abbreviation, walk->dwarf.encoding);
    return LOCAL_SCOPE;
  }
  struct entry_facts facts = read_facts(walk, cursor, abbreviation);
  if (!facts.name && abbreviation->tag == DW_TAG_namespace)
    facts.name = "(anonymous namespace)";
  bool is_named = facts.name || facts.origin;
  bool is_foreign = facts.origin && facts.origin - unit->offset >= unit->size;
  if (is_local ? is_foreign || facts.name
               : is_named && (role != ROLE_MEMBER || facts.is_declaration))
    VECTOR_PUSH(&unit->entries, (struct named_entry){offset, facts.origin, facts.name,
                                                     is_local ? 0 : scope, !facts.is_declaration});
  if (role != ROLE_SCOPE && role != ROLE_ENUM)
    return LOCAL_SCOPE;
  bool is_scope = walk->has_scopes && is_named && (role == ROLE_SCOPE || facts.is_scoped_enum);
  return is_scope ? (uint32_t)unit->entries.count : scope;
}

static bool list_entries(struct walk *walk) {
  struct VECTOR(uint32_t) scopes = {0};
  struct cursor cursor = walk->dwarf.entries;
  while (!cursor_at_end(&cursor)) {
    uint64_t offset = walk->unit->section->offset + dwarf_offset_in(walk->dwarf.section, &cursor);
    uint64_t code = cursor_uleb(&cursor);
    const struct dwarf_abbreviation *abbreviation =
        dwarf_find_abbreviation(walk->dwarf.abbreviations, code);
    if (code == 0) {
      scopes.count -= scopes.count != 0;
    } else if (!abbreviation) {
      cursor_fail(&cursor);
    } else {
      uint32_t inner =
          read_entry(walk, &cursor, offset, abbreviation, scopes.count ? VECTOR_LAST(&scopes) : 0);
      inner = scopes.count ? inner : 0;
      if (abbreviation->has_children)
        VECTOR_PUSH(&scopes, inner);
    }
  }
  VECTOR_RELEASE(&scopes);
  return !cursor.failed;
}

/* What was dropped from the link has addresses from 0 or 1 on. */
static void find_ranges(const struct scan *scan, const struct walk *walk) {
  struct dwarf_ranges *ranges = &walk->unit->ranges;
  dwarf_entry_ranges(&walk->dwarf, &walk->dwarf.root, ranges);
  size_t kept = 0;
  for (size_t i = 0; i < ranges->count; i++)
    if (ranges->items[i].low >= scan->code_start && ranges->items[i].low < ranges->items[i].high)
      ranges->items[kept++] = ranges->items[i];
  ranges->count = kept;
}

static bool is_c(uint64_t language) {
  return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
         language == DW_LANG_C11 || language == DW_LANG_C17 || language == DW_LANG_C23;
}

static void scan_unit(const struct scan *scan, struct debug_unit *unit, struct span bytes,
                      struct dwarf_abbreviation_cache *cache) {
  struct walk walk = {.unit = unit};
  if (!read_debug_unit_header(&walk.dwarf, bytes, unit->offset - unit->section->offset,
                              scan->list == &scan->units->in_types)) {
    unit->problem = "a unit's header is damaged";
    return;
  }
  dwarf_open_unit(&walk.dwarf, &scan->tables, cache);
  walk.has_scopes = !is_c(walk.dwarf.language);
  if (unit->needs_ranges)
    find_ranges(scan, &walk);
  if (unit->needs_names && walk.dwarf.split_name.form)
    unit->problem = "its names are in a .dwo file; compile it with -ggnu-pubnames";
  else if (unit->needs_names && !list_entries(&walk))
    unit->problem = "a unit's entries are damaged";
}

static size_t end_of_section(const struct debug_unit_list *list, size_t first) {
  size_t end = first;
  while (end < list->count && list->items[end].section == list->items[first].section)
    end++;
  return end;
}

static void scan_section(void *context, size_t index) {
  const struct scan *scan = context;
  size_t first = scan->firsts.items[index];
  const struct input_section *section = scan->list->items[first].section;
  uint8_t *bytes = allocate(section->size, 1);
  write_section(scan->units->link, section, bytes);
  struct dwarf_abbreviation_cache cache = {0};
  for (size_t i = first, end = end_of_section(scan->list, first); i < end; i++)
    scan_unit(scan, &scan->list->items[i], (struct span){bytes, section->size}, &cache);
  dwarf_abbreviation_cache_release(&cache);
  free(bytes);
}

static const struct named_entry *entry_at(const struct debug_unit *unit, uint64_t offset) {
  for (size_t low = 0, high = unit ? unit->entries.count : 0; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (unit->entries.items[middle].offset == offset)
      return &unit->entries.items[middle];
    if (unit->entries.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

/* Lists the parts of ENTRY's whole name, from the last to the first, and returns their count. */
static size_t find_name_parts(const struct debug_unit_list *list, const struct debug_unit *unit,
                              const struct named_entry *entry, const char **parts) {
  size_t count = 0;
  for (size_t steps = 0; entry && steps < DEEPEST_NAME; steps++) {
    const struct debug_unit *home = entry->origin ? unit_holding(list, entry->origin) : NULL;
    const struct named_entry *origin = entry_at(home, entry->origin);
    if (origin) {
      unit = home;
      entry = origin;
    } else if (entry->name) {
      parts[count++] = entry->name;
      entry = entry->scope ? &unit->entries.items[entry->scope - 1] : NULL;
    } else {
      break;
    }
  }
  return count;
}

static struct string join_name(struct link *link, struct writer *scratch, const char **parts,
                               size_t count) {
  if (count == 1)
    return string_of(parts[0]);
  writer_clear(scratch);
  while (count--) {
    write_text(scratch, parts[count]);
    write_text(scratch, count ? "::" : "");
  }
  struct string name = writer_text(scratch);
  return (struct string){arena_copy_string(link_arena(link), name), name.length};
}

/* These names have no kind, which gdb takes to match any. */
static void mention_definitions(void *context, size_t index) {
  const struct scan *scan = context;
  struct mention_list names = {0};
  struct writer scratch = {0};
  const char *parts[DEEPEST_NAME];
  size_t first = scan->firsts.items[index];
  for (size_t i = first, end = end_of_section(scan->list, first); i < end; i++) {
    const struct debug_unit *unit = &scan->list->items[i];
    for (size_t j = 0; j < unit->entries.count; j++) {
      const struct named_entry *entry = &unit->entries.items[j];
      size_t count = entry->is_definition ? find_name_parts(scan->list, unit, entry, parts) : 0;
      if (count)
        VECTOR_PUSH(&names,
                    mention_of(join_name(scan->units->link, &scratch, parts, count), unit->number));
    }
  }
  scan->names[index] = names;
  writer_release(&scratch);
}

static struct dwarf_tables load_tables(struct link *link) {
  return (struct dwarf_tables){.abbreviations = debug_output_bytes(link, ".debug_abbrev"),
                               .strings = debug_output_bytes(link, ".debug_str"),
                               .line_strings = debug_output_bytes(link, ".debug_line_str"),
                               .string_offsets = debug_output_bytes(link, ".debug_str_offsets"),
                               .addresses = debug_output_bytes(link, ".debug_addr"),
                               .ranges = debug_output_bytes(link, ".debug_ranges"),
                               .range_lists = debug_output_bytes(link, ".debug_rnglists")};
}

static uint64_t lowest_code_address(const struct link *link) {
  uint64_t lowest = UINT64_MAX;
  for (size_t i = 0; i < link->outputs.count; i++)
    if (link->outputs.items[i]->flags & SHF_EXECINSTR)
      lowest = min_u64(lowest, link->outputs.items[i]->address);
  return lowest;
}

void scan_units(struct debug_units *units, struct debug_unit_list *list) {
  struct scan scan = {.units = units, .list = list, .code_start = lowest_code_address(units->link)};
  for (size_t i = 0; i < list->count; i++) {
    const struct debug_unit *unit = &list->items[i];
    bool is_covered =
        scan.firsts.count && list->items[VECTOR_LAST(&scan.firsts)].section == unit->section;
    if ((unit->needs_names || unit->needs_ranges) && !is_covered)
      VECTOR_PUSH(&scan.firsts, i);
  }
  if (scan.firsts.count == 0)
    return;
  scan.tables = load_tables(units->link);
  parallel_for(scan.firsts.count, scan_section, &scan);
  VECTOR_RESERVE(&units->names, scan.firsts.count);
  scan.names = VECTOR_END(&units->names);
  parallel_for(scan.firsts.count, mention_definitions, &scan);
  units->names.count += scan.firsts.count;
  for (size_t i = 0; i < list->count; i++)
    VECTOR_RELEASE(&list->items[i].entries);
  VECTOR_RELEASE(&scan.firsts);
}
