/* What a source file costs in DWARF: its units, and their parts of the other debug sections. What
   several units use goes to the first. */
#include "binutils/size/breakdown/ledger.h"

#include "bfdlite/dwarf/source_units.h"
#include "bfdlite/dwarf/unit_uses.h"
#include "support/bits.h"
#include "support/parallel.h"
#include "support/sort.h"

/* Units are searched a batch at a time, so that memory stays bounded. */
enum { UNITS_PER_BATCH = 128 };

/* The sections in which a unit's contribution reaches to the start of the next unit's. */
static const struct {
  enum dwarf_section_kind kind;
  bool has_tables; /* In DWARF 5, a contribution starts with a header that has its length. */
} contribution_sections[] = {
    {DWARF_ABBREV, false},  {DWARF_LOC, false}, {DWARF_RANGES, false},     {DWARF_LOCLISTS, true},
    {DWARF_RNGLISTS, true}, {DWARF_ADDR, true}, {DWARF_STR_OFFSETS, true},
};

/* An offset that no unit has. */
#define NO_UNIT UINT64_MAX

static uint64_t read_unit_of_set(struct cursor *set, unsigned offset_size) {
  return cursor_uint(set, offset_size);
}

/* A compiler writes a name index for each unit. One that a linker has merged belongs to none. */
static uint64_t read_unit_of_name_index(struct cursor *index, unsigned offset_size) {
  cursor_u16(index); /* Padding. */
  uint32_t unit_count = cursor_u32(index);
  cursor_take(index, 5 * sizeof(uint32_t)); /* Four more counts, and the abbreviations' size. */
  cursor_take(index, cursor_u32(index));    /* The augmentation string. */
  return unit_count == 1 ? cursor_uint(index, offset_size) : NO_UNIT;
}

/* The lookup tables, which DWARF divides into sets. After its length and its version, a set names
   the unit that it describes. */
static const struct set_section {
  const char *name;
  uint64_t (*read_unit)(struct cursor *set, unsigned offset_size);
} set_sections[] = {
    {".debug_aranges", read_unit_of_set},      {".debug_pubnames", read_unit_of_set},
    {".debug_pubtypes", read_unit_of_set},     {".debug_gnu_pubnames", read_unit_of_set},
    {".debug_gnu_pubtypes", read_unit_of_set}, {".debug_names", read_unit_of_name_index},
};

/* A section whose strings or lists may be shared. */
struct pool {
  const struct region *region;
  struct span bytes;
  uint8_t *claimed; /* A bit for each offset. */
};

struct claimer {
  struct ledger *ledger;
  struct dwarf_file *file;
  const struct source_unit_list *units;
  struct owner *owners;      /* One for each unit. */
  struct sort_key *by_lines; /* From the offsets of line programs to the units with names. */
  size_t named_count;
  struct pool strings, line_strings, macros;
  struct VECTOR(struct sort_key) starts[COUNT_OF(contribution_sections)]; /* Items index the units. */
  size_t batch_start;
  struct dwarf_unit_uses batch[UNITS_PER_BATCH];
};

static const struct region *region_of(const struct claimer *claimer,
                                      const struct object_section *header) {
  static const struct region nowhere;
  const struct ledger *ledger = claimer->ledger;
  const struct object_section *own =
      header ? object_find_section(ledger->object, header->name) : NULL;
  return own ? &ledger->regions.items[own->index] : &nowhere;
}

static const struct region *region_of_kind(const struct claimer *claimer,
                                           enum dwarf_section_kind kind) {
  return region_of(claimer, dwarf_find_section(claimer->file, kind, false));
}

static struct pool open_pool(const struct claimer *claimer, const struct object_section *header) {
  struct span bytes = dwarf_load(claimer->file, header)->bytes;
  return (struct pool){region_of(claimer, header), bytes,
                       arena_allocate(claimer->ledger->object->arena, bytes.size / 8 + 1)};
}

/* Whether OFFSET is in the pool, and this is the first call for it. */
static bool mark_claimed(struct pool *pool, uint64_t offset) {
  if (offset >= pool->bytes.size || pool->claimed[offset / 8] >> offset % 8 & 1)
    return false;
  pool->claimed[offset / 8] |= 1U << offset % 8;
  return true;
}

static void claim_string(struct claimer *claimer, struct pool *pool, const char *text,
                         struct owner *owner) {
  uint64_t offset = (uintptr_t)text - (uintptr_t)pool->bytes.data;
  if (mark_claimed(pool, offset))
    add_claim(claimer->ledger, pool->region, offset, strlen(text) + 1, owner);
}

static void claim_macros(struct claimer *claimer, size_t unit, struct dwarf_unit_uses *uses) {
  struct pool *macros = &claimer->macros;
  struct offset_list lists = {0};
  VECTOR_PUSH(&lists, uses->macros);
  while (lists.count) {
    uint64_t offset = lists.items[--lists.count];
    if (!mark_claimed(macros, offset))
      continue;
    struct cursor list = dwarf_cursor_at(claimer->file, macros->bytes, offset);
    dwarf_find_macro_uses(source_unit_open(claimer->units->items[unit]), &list, &uses->strings,
                          &lists);
    add_claim(claimer->ledger, macros->region, offset,
              dwarf_offset_in(macros->bytes, &list) - offset, &claimer->owners[unit]);
  }
  VECTOR_RELEASE(&lists);
}

static void claim_uses(struct claimer *claimer, size_t unit, struct dwarf_unit_uses *uses) {
  if (uses->macros != DWARF_NOT_USED)
    claim_macros(claimer, unit, uses);
  for (size_t i = 0; i < uses->strings.count; i++) {
    claim_string(claimer, &claimer->strings, uses->strings.items[i], &claimer->owners[unit]);
    claim_string(claimer, &claimer->line_strings, uses->strings.items[i], &claimer->owners[unit]);
  }
  for (size_t i = 0; i < COUNT_OF(contribution_sections); i++)
    if (uses->starts[contribution_sections[i].kind] != DWARF_NOT_USED)
      VECTOR_PUSH(&claimer->starts[i],
                  (struct sort_key){uses->starts[contribution_sections[i].kind], unit});
  VECTOR_RELEASE(&uses->strings);
}

static void find_uses(void *context, size_t index) {
  struct claimer *claimer = context;
  claimer->batch[index] =
      dwarf_find_unit_uses(source_unit_open(claimer->units->items[claimer->batch_start + index]));
}

static void claim_all_uses(struct claimer *claimer) {
  for (size_t start = 0; start < claimer->units->count; start += UNITS_PER_BATCH) {
    size_t count = min_u64(UNITS_PER_BATCH, claimer->units->count - start);
    claimer->batch_start = start;
    parallel_for(count, find_uses, claimer);
    for (size_t i = 0; i < count; i++)
      claim_uses(claimer, start + i, &claimer->batch[i]);
  }
}

/* The first contribution in each table also gets the table's header. STARTS are sorted. */
static void include_headers(const struct claimer *claimer, enum dwarf_section_kind kind,
                            struct sort_key *starts, size_t count) {
  struct span bytes = dwarf_load_kind(claimer->file, kind, false)->bytes;
  struct cursor tables = dwarf_cursor_at(claimer->file, bytes, 0);
  for (size_t next = 0; next < count && !cursor_at_end(&tables);) {
    uint64_t table_start = dwarf_offset_in(bytes, &tables);
    uint8_t offset_size;
    struct cursor table = cursor_split(&tables, dwarf_read_length(&tables, &offset_size));
    if (cursor_u16(&table) != 5)
      return;
    uint64_t first = starts[next].key;
    for (; next < count && starts[next].key <= dwarf_offset_in(bytes, &tables); next++)
      starts[next].key = starts[next].key == first ? table_start : starts[next].key;
  }
}

static void claim_contributions(struct claimer *claimer, size_t section) {
  struct sort_key *starts = claimer->starts[section].items;
  size_t count = claimer->starts[section].count;
  const struct region *region = region_of_kind(claimer, contribution_sections[section].kind);
  sort_keys(starts, count);
  if (contribution_sections[section].has_tables)
    include_headers(claimer, contribution_sections[section].kind, starts, count);
  for (size_t first = 0, end = 0; first < count; first = end) {
    end = skip_equal_keys(starts, count, first, starts[first].key);
    uint64_t length = end < count ? starts[end].key - starts[first].key : UINT64_MAX;
    add_claim(claimer->ledger, region, starts[first].key, length,
              &claimer->owners[starts[first].item]);
  }
  VECTOR_RELEASE(&claimer->starts[section]);
}

/* BY_OFFSET leads from the offsets of the units to their indexes. */
static void claim_sets(struct claimer *claimer, const struct set_section *section,
                       const struct sort_key *by_offset) {
  const struct object_section *header = object_find_section(&claimer->file->object, section->name);
  const struct region *region = region_of(claimer, header);
  struct span bytes = dwarf_load(claimer->file, header)->bytes;
  for (struct cursor sets = dwarf_cursor_at(claimer->file, bytes, 0); !cursor_at_end(&sets);) {
    uint64_t start = dwarf_offset_in(bytes, &sets);
    uint8_t offset_size;
    struct cursor set = cursor_split(&sets, dwarf_read_length(&sets, &offset_size));
    cursor_u16(&set); /* The version. */
    uint64_t unit_offset = section->read_unit(&set, offset_size);
    size_t unit = count_keys_below(by_offset, claimer->units->count, unit_offset);
    if (!set.failed && unit < claimer->units->count && by_offset[unit].key == unit_offset)
      add_claim(claimer->ledger, region, start, dwarf_offset_in(bytes, &sets) - start,
                &claimer->owners[unit]);
  }
}

/* A unit without a name, such as one for a type, belongs with the named unit whose line program it
   shares. Returns whether there is one. */
static bool find_unit_by_lines(const struct claimer *claimer, uint64_t lines_offset, size_t *unit) {
  size_t at = count_keys_below(claimer->by_lines, claimer->named_count, lines_offset);
  if (at == claimer->named_count || claimer->by_lines[at].key != lines_offset)
    return false;
  *unit = claimer->by_lines[at].item;
  return true;
}

static void claim_entries_and_lines(struct claimer *claimer, struct sort_key *by_offset) {
  struct ledger *ledger = claimer->ledger;
  size_t count = claimer->units->count;
  const struct region *entries = region_of_kind(claimer, DWARF_INFO);
  const struct region *lines = region_of_kind(claimer, DWARF_LINE);
  struct unit_summary *units = ARENA_ARRAY(ledger->object->arena, struct unit_summary, count);
  claimer->by_lines = ARENA_ARRAY(ledger->object->arena, struct sort_key, count);
  for (size_t i = 0; i < count; i++) {
    units[i] = source_map_unit_at(ledger->sources, i);
    by_offset[i] = (struct sort_key){units[i].offset, i};
    if (units[i].name && units[i].lines_size)
      claimer->by_lines[claimer->named_count++] = (struct sort_key){units[i].lines_offset, i};
  }
  sort_keys(claimer->by_lines, claimer->named_count);
  for (size_t i = 0; i < count; i++) {
    size_t named = i;
    if (!units[i].name && units[i].lines_size)
      find_unit_by_lines(claimer, units[i].lines_offset, &named);
    claimer->owners[i].source = units[named].name;
    add_claim(ledger, entries, units[i].offset, units[i].size, &claimer->owners[i]);
    add_claim(ledger, lines, units[i].lines_offset, units[i].lines_size, &claimer->owners[i]);
  }
}

/* DWARF 4 keeps the units of types in a section of their own. */
static void claim_type_units(struct claimer *claimer, struct source_units *units) {
  const struct region *region = region_of_kind(claimer, DWARF_TYPES);
  struct span bytes = dwarf_load_kind(claimer->file, DWARF_TYPES, false)->bytes;
  struct dwarf_unit type;
  for (uint64_t offset = 0; offset < bytes.size &&
                            dwarf_read_unit_header(&type, claimer->file, bytes, offset, true, NULL);
       offset = type.end) {
    dwarf_open_unit(&type, &units->tables, &units->abbreviations);
    size_t unit;
    if (!type.line_offset.form || !find_unit_by_lines(claimer, type.line_offset.number, &unit))
      continue;
    add_claim(claimer->ledger, region, offset, type.end - offset, &claimer->owners[unit]);
    struct dwarf_unit_uses uses = dwarf_find_unit_uses(&type);
    claim_uses(claimer, unit, &uses);
  }
}

/* The units of a separate debug file mark_claimed no room in this one. */
void claim_units(struct ledger *ledger) {
  struct source_units *units = source_map_units(ledger->sources);
  if (!units || units->file->object.bytes.data != ledger->file->bytes.data)
    return;
  struct claimer claimer = {
      .ledger = ledger, .file = units->file, .units = source_units_all(units)};
  struct arena *arena = ledger->object->arena;
  struct sort_key *by_offset = ARENA_ARRAY(arena, struct sort_key, claimer.units->count);
  claimer.owners = ARENA_ARRAY(arena, struct owner, claimer.units->count);
  claimer.strings = open_pool(&claimer, dwarf_find_section(claimer.file, DWARF_STR, false));
  claimer.line_strings =
      open_pool(&claimer, dwarf_find_section(claimer.file, DWARF_LINE_STR, false));
  claimer.macros = open_pool(&claimer, object_find_section(&claimer.file->object, ".debug_macro"));
  claim_entries_and_lines(&claimer, by_offset);
  claim_all_uses(&claimer);
  claim_type_units(&claimer, units);
  for (size_t i = 0; i < COUNT_OF(contribution_sections); i++)
    claim_contributions(&claimer, i);
  for (size_t i = 0; i < COUNT_OF(set_sections); i++)
    claim_sets(&claimer, &set_sections[i], by_offset);
}
