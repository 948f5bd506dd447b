#include "gas/mapping.h"

static void add_mark(struct assembler *as, struct fragment *fragment, uint64_t offset,
                     const char *name) {
  struct symbol *symbol = symbol_new(as, string_of(name));
  symbol->kind = SYMBOL_LABEL;
  symbol->fragment = fragment;
  symbol->value = (int64_t)offset;
  VECTOR_PUSH(&fragment->section->mapping_symbols, symbol);
}

void add_mapping_symbol(struct assembler *as, enum mapping mapping, const char *name) {
  struct section *section = current_section(as);
  if (section == as->sections.absolute)
    return;
  /* What came before the first symbol was data. If there was nothing, this one is dropped. */
  struct fragment *first = section->subsections->first;
  if (section->mapping == MAPPING_NONE && mapping == MAPPING_CODE &&
      (as->fragment != first || offset_in_fragment(as)))
    add_mark(as, first, 0, "$d");
  add_mark(as, as->fragment, offset_in_fragment(as), name);
  section->mapping = mapping;
  section->mapping_name = name;
}

/* Padding in code starts with zeros, up to where an instruction can be. Returns their number. */
static uint64_t odd_bytes_at(const struct assembler *as, const struct symbol *symbol) {
  const struct fragment *fragment = symbol->fragment;
  if (symbol->name.data[1] == 'd' || symbol->value != fragment->fixed_size ||
      fragment->kind != TAIL_ALIGN || fragment->pattern_size)
    return 0;
  return fragment->tail_size % as->target->smallest_nop(fragment);
}

static void settle_section(struct assembler *as, struct section *section) {
  size_t count = section->mapping_symbols.count;
  for (size_t i = 0; i < count; i++) {
    struct symbol *symbol = section->mapping_symbols.items[i];
    uint64_t odd_bytes = odd_bytes_at(as, symbol);
    if (odd_bytes) {
      add_mark(as, symbol->fragment, (uint64_t)symbol->value, "$d");
      symbol->value += (int64_t)odd_bytes;
    }
    uint64_t address = label_address(symbol);
    if (address == section->size ||
        (i + 1 < count && address == label_address(section->mapping_symbols.items[i + 1])))
      symbol->flags |= SYMBOL_OMITTED;
  }
  VECTOR_RELEASE(&section->mapping_symbols);
}

void settle_mapping_symbols(struct assembler *as) {
  for (size_t i = 0; i < as->sections.all.count; i++)
    settle_section(as, as->sections.all.items[i]);
}
