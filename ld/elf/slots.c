/* Listing the symbols that have a place in any of the linker's tables. */
#include "ld/elf/parts.h"

static void give_slots(struct link *link, struct symbol *symbol) {
  VECTOR_PUSH(&link->tables.slots, (struct symbol_slots){.symbol = symbol});
  symbol->slots = (uint32_t)link->tables.slots.count;
}

/* A reference that no relocation uses still counts, unless unused code is being removed. */
static bool is_imported_anyway(const struct link *link, const struct symbol *symbol) {
  return symbol->is_preemptible && symbol->is_referenced && !link->settings->collects_garbage &&
         (symbol->state == SYMBOL_SHARED || is_shared(link));
}

void assign_slots(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 0; input->has_needy_locals && j < input->first_global; j++)
      if (symbol_needs(input->symbols[j]))
        give_slots(link, input->symbols[j]);
    for (size_t j = 0; j < input->alias_symbols.count; j++)
      give_slots(link, input->alias_symbols.items[j]);
  }
  /* A copy brings its other names into the table, wherever they are in the list. */
  struct symbol_list copied = {0};
  for (size_t i = 0; i < link->symbols.count; i++) {
    struct symbol *symbol = link->symbols.items[i];
    if (symbol_needs(symbol) || symbol->is_exported || is_imported_anyway(link, symbol))
      give_slots(link, symbol);
    if (symbol_needs(symbol) & NEEDS_COPY)
      VECTOR_PUSH(&copied, symbol);
  }
  for (size_t i = 0; i < copied.count; i++)
    copy_into_program(link, copied.items[i]);
  for (size_t i = 0; copied.count && i < link->symbols.count; i++)
    if (link->symbols.items[i]->is_exported && !link->symbols.items[i]->slots)
      give_slots(link, link->symbols.items[i]);
  VECTOR_RELEASE(&copied);
}
