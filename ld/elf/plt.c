/* The procedure linkage table: a stub for each function whose address only the loader or a
   resolver knows, and the slot in .got.plt that it jumps through. */
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"

static uint64_t header_size(const struct link *link) {
  return link->is_dynamic ? link->tables.plt_form->header_size : 0;
}

static uint64_t entry_offset(const struct link *link, uint32_t index) {
  return header_size(link) + (uint64_t)index * link->tables.plt_form->entry_size;
}

static uint64_t slot_offset(const struct link *link, uint32_t index) {
  return ((uint64_t)link->target->plt_got_header_words + index) * link->word_size;
}

static void add_entries(struct link *link, bool are_indirect) {
  uint32_t type = are_indirect ? link->machine->dynamic.indirect : link->machine->dynamic.jump_slot;
  struct dynamic_relocation_list *relocations =
      are_indirect && link->is_dynamic && link->target->keeps_irelative_out_of_plt
          ? &link->internal->other_relocations
          : &link->tables.plt_relocations;
  for (size_t i = 0; i < link->tables.slots.count; i++) {
    struct symbol_slots *slots = &link->tables.slots.items[i];
    struct symbol *symbol = slots->symbol;
    if (!(symbol_needs(symbol) & NEEDS_PLT) || symbol_is_indirect(symbol) != are_indirect)
      continue;
    slots->plt = (uint32_t)link->tables.plt_symbols.count;
    VECTOR_PUSH(&link->tables.plt_symbols, symbol);
    VECTOR_PUSH(relocations, (struct dynamic_relocation){
                                 link->synthetic.plt_got, slot_offset(link, slots->plt), symbol, 0,
                                 type, are_indirect ? DYNAMIC_RESOLVER : DYNAMIC_BY_NAME});
  }
}

static void locate_calls(struct link *link) {
  struct linkage_tables *tables = &link->tables;
  const struct plt_form *form = tables->plt_form;
  const struct input_section *second = link->synthetic.second_plt;
  tables->called_plt = second ? second : link->synthetic.plt;
  tables->first_call_offset = second ? 0 : (uint32_t)header_size(link) + form->mode_bit;
  tables->call_stride = second ? form->second_entry_size : form->entry_size;
}

/* Indirect functions come last, since a resolver may call through the other entries. */
void size_plt(struct link *link) {
  struct synthetic_sections *made = &link->synthetic;
  add_entries(link, false);
  add_entries(link, true);
  locate_calls(link);
  uint32_t count = (uint32_t)link->tables.plt_symbols.count;
  if (count)
    made->plt->size = entry_offset(link, count);
  if (made->second_plt)
    made->second_plt->size = (uint64_t)count * link->tables.plt_form->second_entry_size;
  if (count || (link->scan.uses_got_base && link->target->got_base_is_plt_got))
    made->plt_got->size = slot_offset(link, count);
}

static struct plt_entry describe_entry(const struct link *link, uint32_t index, uint64_t address) {
  uint64_t got = table_address(link->synthetic.plt_got);
  return (struct plt_entry){index, address, got + slot_offset(link, index),
                            table_address(link->synthetic.plt), got};
}

/* Only a script, or gigabytes of data, can put .got.plt that far from TABLE. The margin is for the
   rounding of addresses to pages. */
static void check_reach(const struct link *link, const struct input_section *table) {
  enum { MARGIN = 0x1000 };
  unsigned bits = link->tables.plt_form->reach_bits;
  uint64_t distance = table_address(link->synthetic.plt_got) - section_address(table);
  if (bits && bits < 8 * link->word_size &&
      !(fits_signed((int64_t)(distance + link->synthetic.plt_got->size + MARGIN), bits) &&
        fits_signed((int64_t)(distance - table->size - MARGIN), bits)))
    report_error("PC-relative offset overflow in PLT entry: .got.plt is too far from %s",
                 table->name);
}

void write_plt(struct link *link, const struct input_section *section, uint8_t *out) {
  check_reach(link, section);
  struct plt_entry entry = describe_entry(link, 0, section_address(section));
  if (header_size(link))
    link->tables.plt_form->write_header(link, &entry, out);
  for (uint32_t i = 0; i < link->tables.plt_symbols.count; i++) {
    entry = describe_entry(link, i, section_address(section) + entry_offset(link, i));
    link->tables.plt_form->write_entry(link, &entry, out + entry_offset(link, i));
  }
}

void write_second_plt(struct link *link, const struct input_section *section, uint8_t *out) {
  check_reach(link, section);
  for (uint32_t i = 0; i < link->tables.plt_symbols.count; i++) {
    uint64_t offset = (uint64_t)i * link->tables.plt_form->second_entry_size;
    struct plt_entry entry = describe_entry(link, i, section_address(section) + offset);
    link->tables.plt_form->write_second_entry(link, &entry, out + offset);
  }
}

static uint64_t first_slot_value(const struct link *link, uint32_t index) {
  const struct symbol *symbol = link->tables.plt_symbols.items[index];
  uint64_t header = table_address(link->synthetic.plt) + link->tables.plt_form->mode_bit;
  if (symbol_is_indirect(symbol) && !link->machine->uses_addends)
    return symbol_address(symbol);
  return link->tables.plt_form->starts_at_header
             ? header
             : header + entry_offset(link, index) + link->tables.plt_form->lazy_offset;
}

void write_plt_got(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  if (link->target->got_base_is_plt_got)
    store_word(link, out, table_address(link->synthetic.dynamic));
  for (uint32_t i = 0; i < link->tables.plt_symbols.count; i++)
    store_word(link, out + slot_offset(link, i), first_slot_value(link, i));
}

void mark_variant_calls(struct link *link, uint8_t flag, uint64_t tag) {
  for (size_t i = 0; i < link->tables.plt_symbols.count; i++) {
    if (link->tables.plt_symbols.items[i]->other & flag) {
      add_dynamic_entry(link, tag, 0);
      return;
    }
  }
}
