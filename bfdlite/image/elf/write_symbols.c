/* The ELF writer's symbol table, and the relocations that refer to it. */
#include "bfdlite/image/elf/plan.h"

#include "bfdlite/image/string_table.h"
#include "support/bits.h"
#include "support/memory.h"

#include <inttypes.h>

/* How much of a 32-bit relocation's info field the symbol has. */
enum { ELF32_SYMBOL_BITS = 24 };

static void number_symbols(struct file_plan *plan, bool local) {
  const struct image_symbol_list *symbols = &plan->image->symbols;
  for (uint32_t i = 1; i < symbols->count; i++) {
    const struct image_symbol *symbol = &symbols->items[i];
    if (symbol->is_removed || (symbol->binding == STB_LOCAL) != local)
      continue;
    plan->symbols_keep_their_numbers &= plan->symbol_count == i;
    plan->symbol_numbers[i] = plan->symbol_count++;
  }
}

void plan_number_symbols(struct file_plan *plan) {
  size_t count = plan->image->symbols.count;
  plan->symbol_numbers = allocate_zeroed(count, sizeof *plan->symbol_numbers);
  plan->symbol_count = 1;
  plan->symbols_keep_their_numbers = true;
  number_symbols(plan, true);
  plan->first_global = plan->symbol_count;
  number_symbols(plan, false);
  plan->symbols_keep_their_numbers &= plan->symbol_count == count;
}

/* Fills OFFSETS, by the symbols' indexes in the image. */
static void name_symbols(const struct image *image, struct string_table *table, uint32_t *offsets) {
  const char **names = allocate(image->symbols.count, sizeof *names);
  for (size_t i = 0; i < image->symbols.count; i++)
    names[i] = image->symbols.items[i].is_removed ? NULL : image->symbols.items[i].name;
  string_table_append_all(table, names, image->symbols.count, image->stored_symbol_names, offsets);
  free((void *)names);
}

static uint8_t *allocate_entries(const struct file_plan *plan, struct planned_section *section,
                                 size_t count) {
  uint8_t *entries = arena_allocate_array(plan->arena, count, section->header.entry_size);
  plan_set_contents(section, entries, count * section->header.entry_size);
  return entries;
}

static bool encode_symbols(const struct file_plan *plan, const uint32_t *name_offsets,
                           uint8_t *entries, uint8_t *large_indexes) {
  const struct image *image = plan->image;
  size_t entry_size = elf_symbol_entry_size(image->encoding);
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    size_t number = plan->symbol_numbers[i];
    if (!number)
      continue;
    uint32_t section = plan->section_numbers[symbol->section];
    if (symbol->section && !section)
      return FAIL(plan->error, "symbol '%s' is in the removed section '%s'", symbol->name,
                  image->sections.items[symbol->section].name);
    struct elf_symbol record = {
        .name_offset = name_offsets[i],
        .binding = symbol->binding,
        .type = symbol->type,
        .other = symbol->other,
        .section_field = section ? (uint16_t)section : symbol->special_section,
        .value = symbol->value,
        .size = symbol->size,
    };
    if (section >= SHN_LORESERVE) {
      record.section_field = SHN_XINDEX;
      store_uint(large_indexes + number * sizeof(uint32_t), section, sizeof(uint32_t),
                 image->encoding.big_endian);
    }
    elf_encode_symbol(image->encoding, &record, entries + number * entry_size);
  }
  return true;
}

static bool make_symbol_names(const struct file_plan *plan, uint32_t *offsets) {
  struct string_table names = {0};
  name_symbols(plan->image, &names, offsets);
  struct span bytes = string_table_bytes(&names);
  plan_set_contents(&plan->sections[plan->symbol_names_index],
                    arena_copy(plan->arena, bytes.data, bytes.size), bytes.size);
  string_table_release(&names);
  return bytes.size <= UINT32_MAX || FAIL(plan->error, "symbol names exceed ELF's limit of 4 GiB");
}

bool plan_make_symbol_table(struct file_plan *plan) {
  struct planned_section *table = &plan->sections[plan->symbols_index];
  table->header.link = plan->symbol_names_index;
  table->header.info = plan->first_global;
  uint8_t *entries = allocate_entries(plan, table, plan->symbol_count);
  uint8_t *large_indexes = NULL;
  if (plan->large_indexes_index) {
    struct planned_section *extension = &plan->sections[plan->large_indexes_index];
    extension->header.link = plan->symbols_index;
    large_indexes = allocate_entries(plan, extension, plan->symbol_count);
  }
  uint32_t *offsets = allocate(plan->image->symbols.count, sizeof *offsets);
  bool made =
      make_symbol_names(plan, offsets) && encode_symbols(plan, offsets, entries, large_indexes);
  free(offsets);
  return made;
}

static bool report_lost_symbol(const struct file_plan *plan, const struct image_section *section,
                               uint32_t index) {
  const struct image *image = plan->image;
  if (index >= image->symbols.count)
    return FAIL(plan->error, "a relocation in '%s' has the bad symbol index %" PRIu32,
                section->name, index);
  const struct image_symbol *symbol = &image->symbols.items[index];
  return FAIL(plan->error, "symbol `%s' required but not present: a relocation in '%s' names it",
              *symbol->name ? symbol->name : image->sections.items[symbol->section].name,
              section->name);
}

bool plan_make_relocations(const struct file_plan *plan, struct planned_section *section) {
  const struct image *image = plan->image;
  const struct image_section *source = section->source;
  size_t entry_size = section->header.entry_size;
  if (!source->relocations && plan->symbols_keep_their_numbers &&
      image->encoding.is_64 == image->stored_encoding.is_64 &&
      image->encoding.big_endian == image->stored_encoding.big_endian) {
    plan_set_contents(section, source->stored_relocations, source->relocation_count * entry_size);
    return true;
  }
  uint64_t most_symbols = image->encoding.is_64 ? UINT32_MAX : low_bits(ELF32_SYMBOL_BITS);
  uint8_t *entry = allocate_entries(plan, section, source->relocation_count);
  for (size_t i = 0; i < source->relocation_count; i++, entry += entry_size) {
    struct elf_relocation relocation = image_relocation_at(image, source, i);
    uint32_t index = relocation.symbol;
    if (index >= image->symbols.count || (index && !plan->symbol_numbers[index]))
      return report_lost_symbol(plan, source, index);
    relocation.symbol = plan->symbol_numbers[index];
    if (relocation.symbol > most_symbols)
      return FAIL(plan->error, "too many symbols for the limit of 32-bit relocations");
    if (!image->encoding.is_64 && !fits_either_way((uint64_t)relocation.addend, 32))
      return FAIL(plan->error, "a relocation's addend in '%s' is too large for ELF32",
                  source->name);
    relocation = image_reorder_relocation(image, relocation);
    elf_encode_relocation(image->encoding, &relocation, source->relocations_have_addends, entry);
  }
  return true;
}
