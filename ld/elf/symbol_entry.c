/* What the output's symbol tables say of one symbol. */
#include "ld/elf/output.h"
#include "ld/layout/layout.h"
#include "ld/relocate/address.h"

uint32_t output_section_index(const struct symbol *symbol) {
  if (!symbol->section || !symbol->section->output)
    return 0;
  const struct output_section *holder = holder_of(symbol->section->output);
  return holder->is_present ? holder->index : 0;
}

static uint64_t listed_value(const struct link *link, const struct symbol *symbol) {
  uint64_t address = symbol_address(symbol);
  if (is_relocatable(link))
    return address - holder_of(symbol->section->output)->address;
  return symbol->type == STT_TLS ? address - link->addresses.tls_address : address;
}

struct elf_symbol output_symbol(const struct link *link, const struct symbol *symbol) {
  struct elf_symbol entry = {0,       symbol->binding, symbol->type, symbol->other,
                             SHN_ABS, symbol->value,   symbol->size};
  uint32_t index = output_section_index(symbol);
  if (index) {
    entry.section_field = index < SHN_LORESERVE ? (uint16_t)index : SHN_XINDEX;
    entry.value = listed_value(link, symbol);
  } else if (symbol->state == SYMBOL_COMMON) {
    entry.section_field =
        symbol_is_large_common(symbol) ? link->machine->large_common_section : SHN_COMMON;
    if (link->settings->keeps_common_type && symbol->type == STT_OBJECT)
      entry.type = STT_COMMON;
  } else if (symbol->state == SYMBOL_DEFINED) {
    entry.value = symbol_address(symbol);
  } else {
    entry.binding = symbol->is_strongly_referenced ? STB_GLOBAL : STB_WEAK;
    entry.section_field = SHN_UNDEF;
    entry.value = entry.size = 0;
  }
  if (symbol->is_forced_local) {
    entry.binding = STB_LOCAL;
    entry.other &= (uint8_t)~ELF64_ST_VISIBILITY(UINT8_MAX);
  }
  return entry;
}
