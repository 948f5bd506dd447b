/* Which sections, symbols and addresses the command line asks for. */
#include "binutils/objdump/objdump.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/memory.h"
#include "support/name_map.h"

#include <stdatomic.h>

static struct name_map chosen_sections;
static atomic_bool found_a_section;

static struct name_map chosen_symbols; /* Each name's number is an index into found_symbols. */
static atomic_bool *found_symbols;

void index_choices(void) {
  for (size_t i = 0; i < options.sections.count; i++)
    name_map_insert(&chosen_sections, string_of(options.sections.items[i]));
  found_symbols = allocate_zeroed(options.only_symbols.count, sizeof *found_symbols);
  for (size_t i = 0; i < options.only_symbols.count; i++)
    name_map_insert(&chosen_symbols, string_of(options.only_symbols.items[i]))->number = i;
}

bool section_is_chosen(const struct object_section *section) {
  if (!options.sections.count)
    return true;
  bool is_chosen = name_map_find(&chosen_sections, string_of(section->name));
  if (is_chosen)
    atomic_store(&found_a_section, true);
  return is_chosen;
}

void report_missing_sections(void) {
  for (size_t i = 0; i < options.sections.count && !atomic_load(&found_a_section); i++)
    report_error("section '%s' mentioned in a -j option, but not found in any input file",
                 options.sections.items[i]);
}

bool choose_symbol(struct string name) {
  const struct name_entry *entry = name_map_find(&chosen_symbols, name);
  if (entry)
    atomic_store(&found_symbols[entry->number], true);
  return entry;
}

void report_missing_symbols(void) {
  for (size_t i = 0; i < options.only_symbols.count; i++) {
    const char *name = options.only_symbols.items[i];
    if (!atomic_load(&found_symbols[name_map_find(&chosen_symbols, string_of(name))->number]))
      report_error("symbol '%s' is in none of the sections that were disassembled", name);
  }
}

static uint64_t offset_within(const struct object_section *section, uint64_t address) {
  return address < section->address ? 0 : min_u64(address - section->address, section->size);
}

struct extent chosen_extent(const struct object_section *section) {
  return (struct extent){offset_within(section, options.start),
                         options.has_stop ? offset_within(section, options.stop) : section->size};
}
