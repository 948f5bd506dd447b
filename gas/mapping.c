#include "gas/mapping.h"

#include "support/bits.h"
#include "support/sort.h"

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
  section->mapping_name = as->subsection->mapping_name = name;
}

/* What the source had last may be in another subsection, and so not end up just before this place.
   The symbol is then made, but left out unless layout shows a need for it. */
void start_mapping_run(struct assembler *as, enum mapping mapping, const char *name) {
  struct section *section = current_section(as);
  if (section->mapping_name != name) {
    add_mapping_symbol(as, mapping, name);
  } else if (section->flags & SHF_EXECINSTR) {
    add_mark(as, as->fragment, offset_in_fragment(as), name);
    VECTOR_LAST(&section->mapping_symbols)->flags |= SYMBOL_OMITTED;
  }
  as->subsection->mapping_name = name;
}

/* Padding in code starts with zeros, up to where an instruction can be. Returns their number. */
static uint64_t odd_bytes_at(const struct assembler *as, const struct symbol *symbol) {
  const struct fragment *fragment = symbol->fragment;
  if (symbol->name.data[1] == 'd' || symbol->value != fragment->fixed_size ||
      fragment->kind != TAIL_ALIGN || fragment->pattern_size)
    return 0;
  return fragment->tail_size % as->target->smallest_nop(fragment);
}

static int compare_addresses(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(label_address(*(struct symbol *const *)a),
                     label_address(*(struct symbol *const *)b));
}

static void settle_section(struct assembler *as, struct section *section) {
  size_t count = section->mapping_symbols.count;
  const char *in_force = "";
  if (section->subsections->next)
    sort_stable((void *)section->mapping_symbols.items, count,
                sizeof *section->mapping_symbols.items, compare_addresses, NULL);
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
    else if (!same_text(symbol->name.data, in_force) || odd_bytes)
      symbol->flags &= ~SYMBOL_OMITTED;
    if (!(symbol->flags & SYMBOL_OMITTED))
      in_force = symbol->name.data;
  }
  VECTOR_RELEASE(&section->mapping_symbols);
}

void settle_mapping_symbols(struct assembler *as) {
  for (size_t i = 0; i < as->sections.all.count; i++)
    settle_section(as, as->sections.all.items[i]);
}
