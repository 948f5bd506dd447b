/* The global offset table: one slot for each address or TLS offset that code loads from it. */
#include "ld/elf/parts.h"
#include "ld/relocate/address.h"

enum { PROGRAM_TLS_MODULE = 1 };

static uint32_t take_words(struct link *link, unsigned count) {
  struct input_section *got = link->synthetic.got;
  if (!got->size)
    got->size = (uint64_t)link->target->got_header_words * link->word_size;
  uint32_t slot = (uint32_t)(got->size / link->word_size);
  got->size += (uint64_t)count * link->word_size;
  return slot;
}

/* Without a loader, the only relocations that anything applies are those of the PLT. */
static void defer_slot(struct link *link, uint32_t slot, struct symbol *symbol, uint32_t type,
                       enum dynamic_value value) {
  struct dynamic_relocation_list *list = !link->is_dynamic ? &link->tables.plt_relocations
                                         : value == DYNAMIC_ADDRESS
                                             ? &link->internal->relative_relocations
                                             : &link->internal->other_relocations;
  VECTOR_PUSH(list,
              (struct dynamic_relocation){link->synthetic.got, (uint64_t)slot * link->word_size,
                                          symbol, 0, type, (uint8_t)value});
}

static uint32_t add_address_slot(struct link *link, struct symbol *symbol) {
  uint32_t slot = take_words(link, 1);
  if (symbol->is_preemptible)
    defer_slot(link, slot, symbol, link->machine->dynamic.got_slot, DYNAMIC_BY_NAME);
  else if (symbol_is_indirect(symbol) && !(symbol_needs(symbol) & NEEDS_CANONICAL_PLT))
    defer_slot(link, slot, symbol, link->machine->dynamic.indirect, DYNAMIC_RESOLVER);
  else if (is_position_independent(link) && symbol->section)
    defer_slot(link, slot, symbol, link->machine->dynamic.relative, DYNAMIC_ADDRESS);
  return slot;
}

/* SYMBOL is null for the pair that stands for the output's own block. */
static uint32_t add_tlsgd_slots(struct link *link, struct symbol *symbol) {
  uint32_t slot = take_words(link, 2);
  if (symbol && symbol->is_preemptible) {
    defer_slot(link, slot, symbol, link->machine->dynamic.tls_module, DYNAMIC_BY_NAME);
    defer_slot(link, slot + 1, symbol, link->machine->dynamic.tls_offset, DYNAMIC_BY_NAME);
  } else if (is_shared(link)) {
    defer_slot(link, slot, symbol, link->machine->dynamic.tls_module, DYNAMIC_NO_SYMBOL);
  }
  return slot;
}

static uint32_t add_tls_slots(struct link *link, struct symbol *symbol, unsigned count,
                              uint32_t type) {
  uint32_t slot = take_words(link, count);
  if (symbol->is_preemptible)
    defer_slot(link, slot, symbol, type, DYNAMIC_BY_NAME);
  else if (is_shared(link) || type == link->machine->dynamic.tls_descriptor)
    defer_slot(link, slot, symbol, type, DYNAMIC_TLS_OFFSET);
  return slot;
}

void size_got(struct link *link) {
  if (link->scan.uses_got_base && !link->target->got_base_is_plt_got)
    take_words(link, 0);
  if (link->scan.uses_tls_module)
    link->tables.tls_module_slot = add_tlsgd_slots(link, NULL);
  for (size_t i = 0; i < link->tables.slots.count; i++) {
    struct symbol_slots *slots = &link->tables.slots.items[i];
    struct symbol *symbol = slots->symbol;
    unsigned needs = symbol_needs(symbol);
    if (needs & NEEDS_GOT)
      slots->got = add_address_slot(link, symbol);
    if (needs & NEEDS_TLSGD)
      slots->tlsgd = add_tlsgd_slots(link, symbol);
    if (needs & NEEDS_GOTTP)
      slots->gottp = add_tls_slots(link, symbol, 1, link->machine->dynamic.tls_thread_offset);
    if (needs & NEEDS_NEGATED_GOTTP)
      slots->negated_gottp = add_tls_slots(link, symbol, 1, link->target->negated_tpoff_type);
    if (needs & NEEDS_TLSDESC)
      slots->tlsdesc = add_tls_slots(link, symbol, 2, link->machine->dynamic.tls_descriptor);
  }
}

static void fill_slot(const struct link *link, uint8_t *table, uint32_t slot, uint64_t value) {
  store_word(link, table + (size_t)slot * link->word_size, value);
}

/* Where relocations have no addends of their own, these values serve as the addends. */
static void fill_slots(const struct link *link, const struct symbol_slots *slots, uint8_t *out) {
  const struct symbol *symbol = slots->symbol;
  unsigned needs = symbol_needs(symbol);
  uint64_t in_block = symbol->section ? symbol_address(symbol) - link->addresses.tls_address : 0;
  if (needs & NEEDS_GOT)
    fill_slot(link, out, slots->got, pointer_to(link, symbol, 0));
  if (needs & NEEDS_TLSGD) {
    fill_slot(link, out, slots->tlsgd, is_shared(link) ? 0 : PROGRAM_TLS_MODULE);
    fill_slot(link, out, slots->tlsgd + 1, in_block - link->target->tls_offset_bias);
  }
  uint64_t tpoff = is_shared(link)
                       ? in_block
                       : in_block + link->addresses.tls_address - link->addresses.thread_pointer;
  if (needs & NEEDS_GOTTP)
    fill_slot(link, out, slots->gottp, tpoff);
  if (needs & NEEDS_NEGATED_GOTTP)
    fill_slot(link, out, slots->negated_gottp, 0 - tpoff);
  if (needs & NEEDS_TLSDESC && !link->machine->uses_addends)
    fill_slot(link, out, slots->tlsdesc + !link->target->tlsdesc_starts_with_argument, in_block);
}

void write_got(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  if (link->target->got_header_words)
    fill_slot(link, out, 0, table_address(link->synthetic.dynamic));
  if (link->scan.uses_tls_module && !is_shared(link))
    fill_slot(link, out, link->tables.tls_module_slot, PROGRAM_TLS_MODULE);
  for (size_t i = 0; i < link->tables.slots.count; i++)
    if (!link->tables.slots.items[i].symbol->is_preemptible)
      fill_slots(link, &link->tables.slots.items[i], out);
}
