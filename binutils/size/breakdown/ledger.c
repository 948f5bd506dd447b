/* Gathering an object's claims, and settling them: one sweep in order of position gives each byte
   to the first that claims it. */
#include "binutils/size/breakdown/ledger.h"

#include "binutils/inspect/debug_file.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/sort.h"

#include <ctype.h>

static bool has_level(enum level level) {
  for (size_t i = 0; i < options.level_count; i++)
    if (options.levels[i] == level)
      return true;
  return false;
}

/* All of an object that was compiled from one file is that file's, down to its headers. */
static const char *find_only_source(const struct ledger *ledger, struct object_symbols symbols) {
  if (is_linked(ledger->object))
    return NULL;
  size_t unit_count = source_map_unit_count(ledger->sources);
  if (unit_count)
    return unit_count == 1 ? source_map_unit_at(ledger->sources, 0).name : NULL;
  const char *named = NULL;
  for (size_t i = 0; i < symbols.count; i++) {
    if (symbols.items[i].flags & OBJECT_SYMBOL_FILE && named)
      return NULL;
    named = symbols.items[i].flags & OBJECT_SYMBOL_FILE ? symbols.items[i].name : named;
  }
  return named ? named : ledger->file->name;
}

/* DEBUG, which may be null, has the symbols that were stripped from the object. */
static void gather_claims(struct ledger *ledger, struct dwarf_file *debug) {
  struct object *object = ledger->object;
  struct object_symbols own = object->symbols[OBJECT_SYMBOL_TABLE];
  struct object_symbols dynamic = object->symbols[OBJECT_DYNAMIC_TABLE];
  struct object_symbols full = debug ? with_borrowed_symbols(object, own, debug) : own;
  if (ledger->sources)
    ledger->only_source = find_only_source(ledger, full);
  if (ledger->only_source && !has_level(LEVEL_SYMBOL))
    return;
  if (ledger->sources && !ledger->only_source)
    read_units(ledger);
  struct owner *full_owners = owners_of(ledger, full);
  struct owner *dynamic_owners = owners_of(ledger, dynamic);
  claim_contents(ledger, full.count ? full_owners : dynamic_owners,
                 full.count ? full.count : dynamic.count);
  if (ledger->sources && !ledger->only_source)
    claim_units(ledger);
  if (!object->elf || object->is_core)
    return;
  claim_symbol_entries(ledger, OBJECT_SYMBOL_TABLE, full_owners);
  claim_symbol_entries(ledger, OBJECT_DYNAMIC_TABLE, dynamic_owners);
  claim_relocations_and_frames(ledger);
}

struct settlement {
  struct tree *tree;
  const struct ledger *ledger;
  struct writer scratch;
  const char *last_source; /* Neighbouring claims mostly have the same source. */
  struct string last_source_name;
};

static struct string symbol_name(struct settlement *settlement, struct owner *owner) {
  if (owner->name.data)
    return owner->name;
  owner->name = string_of(owner->symbol->name);
  writer_clear(&settlement->scratch);
  if (options.names.demangle->style != DEMANGLE_NONE &&
      demangle_symbol(&settlement->scratch, owner->name, options.names.demangle))
    owner->name = string_of(
        arena_copy_string(settlement->ledger->object->arena, writer_text(&settlement->scratch)));
  return owner->name;
}

/* "[.rodata]" stands for the bytes of that section that have no better name. */
static struct string unclaimed_name(struct settlement *settlement, const struct region *region) {
  if (region->name[0] == '[')
    return string_of(region->name);
  writer_clear(&settlement->scratch);
  write_char(&settlement->scratch, '[');
  write_text(&settlement->scratch, region->name);
  write_char(&settlement->scratch, ']');
  return writer_text(&settlement->scratch);
}

/* rustc compiles a crate in many units, and a crate is one source. It names a unit
   "src/lib.rs/@/CRATE.HASH-cgu.3" in DWARF, and a symbol table has only the last part. */
static struct string source_name(const char *source) {
  const char *end = strstr(source, "/@/");
  const char *number = end ? NULL : strstr(source, "-cgu.");
  if (number && isdigit((unsigned char)number[strlen("-cgu.")]))
    end = strchr(source, '.');
  return end ? string_between(source, end) : string_of(source);
}

/* OWNER is null for the bytes that nobody claims. The name is good until the next call. */
static struct string name_at_level(struct settlement *settlement, enum level level,
                                   const struct region *region, struct owner *owner) {
  const struct ledger *ledger = settlement->ledger;
  if (level == LEVEL_MEMBER)
    return string_of(ledger->file->name);
  if (level == LEVEL_SECTION)
    return string_of(region->name);
  if (level == LEVEL_SYMBOL && owner && owner->symbol)
    return symbol_name(settlement, owner);
  const char *source = ledger->only_source ? ledger->only_source : owner ? owner->source : NULL;
  if (level != LEVEL_SOURCE || !source)
    return unclaimed_name(settlement, region);
  if (source != settlement->last_source)
    settlement->last_source_name = source_name(source);
  settlement->last_source = source;
  return settlement->last_source_name;
}

static void charge(struct settlement *settlement, const struct region *region, struct owner *owner,
                   struct cost cost) {
  if (!cost.file && !cost.memory)
    return;
  struct node *node = &settlement->tree->root;
  for (size_t i = 0; i < options.level_count; i++)
    node = child_named(settlement->tree, node,
                       name_at_level(settlement, options.levels[i], region, owner));
  charge_node(settlement->tree, node, cost);
}

/* How many stored bytes lie before POSITION. In a compressed section that is its share of them. */
static uint64_t stored_before(const struct region *region, uint64_t position) {
  uint64_t length = position - region->position;
  if (region->cost.file >= region->length)
    return length;
  return (uint64_t)((double)region->cost.file * ((double)length / (double)region->length));
}

/* KEYS are the claims from the region's first on. Returns how many of them it has settled. */
static size_t settle_region(struct settlement *settlement, const struct region *region,
                            const struct sort_key *keys, size_t count) {
  struct cost rest = region->cost;
  uint64_t reached = region->position;
  size_t done = 0;
  for (; done < count && keys[done].key < region->position + region->length; done++) {
    const struct claim *claim = &settlement->ledger->claims.items[keys[done].item];
    uint64_t end = claim->position + claim->length;
    if (end <= reached)
      continue;
    uint64_t length = end - max_u64(claim->position, reached);
    uint64_t stored = stored_before(region, end) - stored_before(region, end - length);
    struct cost cost = {min_u64(stored, rest.file), min_u64(length, rest.memory)};
    charge(settlement, region, claim->owner, cost);
    rest = (struct cost){rest.file - cost.file, rest.memory - cost.memory};
    reached = end;
  }
  charge(settlement, region, NULL, rest);
  return done;
}

static void settle(struct tree *tree, const struct ledger *ledger) {
  size_t count = ledger->claims.count;
  struct sort_key *keys = ARENA_ARRAY(ledger->object->arena, struct sort_key, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){ledger->claims.items[i].position, i};
  sort_keys(keys, count);
  struct settlement settlement = {.tree = tree, .ledger = ledger};
  for (size_t i = 0, done = 0; i < ledger->regions.count; i++)
    done += settle_region(&settlement, &ledger->regions.items[i], keys + done, count - done);
  writer_release(&settlement.scratch);
}

static void read_symbols(const struct ledger *ledger) {
  for (enum object_table table = OBJECT_SYMBOL_TABLE; table < OBJECT_TABLE_COUNT; table++) {
    struct object_symbols symbols;
    struct error error;
    if (!object_read_symbols(ledger->object, table, &symbols, &error))
      report_error("%s: %s", ledger->file->name, error.message);
  }
}

void charge_object(struct tree *tree, const struct inspected_file *file, struct object *object) {
  struct ledger ledger = {.file = file, .object = object};
  struct dwarf_file *debug = NULL;
  find_regions(&ledger);
  if (has_level(LEVEL_SOURCE))
    ledger.sources = source_map_open(file->bytes, file->path);
  if (has_level(LEVEL_SOURCE) || has_level(LEVEL_SYMBOL)) {
    read_symbols(&ledger);
    debug = object->symbols[OBJECT_SYMBOL_TABLE].count ? NULL : open_debug_file(file);
    gather_claims(&ledger, debug);
  }
  settle(tree, &ledger);
  dwarf_file_close(debug);
  source_map_close(ledger.sources);
  name_map_release(&ledger.units_by_base_name);
  VECTOR_RELEASE(&ledger.regions);
  VECTOR_RELEASE(&ledger.loaded);
  VECTOR_RELEASE(&ledger.claims);
}
