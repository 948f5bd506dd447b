/* Most relocations store the address of something in the output or the distance to it, and ask for
   no decision. They get loops of their own, which call nothing and make no `site`. */
#include "ld/relocate/routine.h"

#include "ld/relocate/address.h"
#include "ld/relocate/site.h"

/* A bit for each enum relocation_use of SYMBOL that the scan need not look at. Calls to the
   output's own functions and calls through the PLT come in no order, so no branch tells them apart.
 */
static ALWAYS_INLINE unsigned settled_uses(const struct link *link, const struct symbol *symbol) {
  if (symbol->has_warning || symbol->type >= STT_TLS || symbol->state == SYMBOL_UNDEFINED)
    return 0;
  unsigned is_own = (symbol->section != NULL) & !symbol->is_preemptible;
  unsigned has_plt = ((symbol_needs(symbol) & NEEDS_PLT) != 0) & symbol->is_preemptible;
  return is_own * link->scan.static_uses | has_plt << USE_CALL;
}

uint32_t skip_routine_run(const struct link *link, const struct input_section *section,
                          uint32_t first, uint32_t end) {
  uint32_t i = first;
  for (; i < end; i++) {
    struct elf_relocation relocation = wide_relocation_of(section, i);
    const struct relocation_rule *rule = routine_rule(link, section, relocation);
    if (!rule)
      break;
    const struct symbol *symbol = section->file->symbols[relocation.symbol];
    if (!(settled_uses(link, symbol) >> rule->use & 1))
      break;
  }
  return i;
}

/* Stores VALUE if the field can hold it, and otherwise returns false. */
static ALWAYS_INLINE bool store_routine(const struct relocation_rule *rule, uint8_t *field,
                                        uint64_t value) {
  if (rule->size == sizeof(uint64_t))
    store_le64(field, value);
  else if (rule->range == RANGE_SIGNED ? fits_signed((int64_t)value, 32) : value <= UINT32_MAX)
    store_le32(field, (uint32_t)value);
  else
    return false;
  return true;
}

uint32_t apply_routine_run(const struct link *link, const struct input_section *section,
                           uint32_t first, uint32_t end, uint8_t *restrict out, uint64_t shift) {
  uint64_t address = section_address(section);
  uint32_t i = first;
  for (; i < end; i++) {
    struct elf_relocation relocation = wide_relocation_of(section, i);
    const struct relocation_rule *rule = routine_rule(link, section, relocation);
    uint64_t offset = relocation.offset - shift;
    if (!rule || !span_holds((struct span){out, section->size}, offset, rule->size))
      break;
    const struct symbol *symbol = section->file->symbols[relocation.symbol];
    bool has_plt = symbol_needs(symbol) & NEEDS_PLT;
    uint64_t value;
    if (has_plt && rule->use == USE_CALL)
      value = plt_address(link, symbol) + (uint64_t)relocation.addend;
    else if (!has_plt && is_at_fixed_distance(symbol) && symbol->section->form != FORM_FRAMES)
      value = defined_address(symbol, relocation.addend);
    else
      break;
    if (!store_routine(rule, out + offset,
                       rule->base == BASE_PLACE ? value - address - offset : value))
      break;
  }
  return i;
}
