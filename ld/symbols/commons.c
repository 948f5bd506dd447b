/* Giving common symbols their room. */
#include "ld/input/inputs.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "support/sort.h"

static int compare_alignments(const void *a, const void *b, void *context) {
  const struct link *link = context;
  int order = compare_u64((*(struct symbol *const *)a)->value, (*(struct symbol *const *)b)->value);
  return link->settings->common_order == COMMONS_DESCENDING ? -order : order;
}

static struct input_section *common_section(struct link *link, const struct symbol *symbol) {
  struct input *file = symbol->file;
  bool is_tls = symbol->type == STT_TLS;
  const char *name = is_tls                           ? ".tcommon"
                     : symbol_is_large_common(symbol) ? "LARGE_COMMON"
                                                      : "COMMON";
  for (uint32_t i = (uint32_t)max_u64(file->elf.section_count, 1); i < file->section_count; i++)
    if (same_text(file->sections[i]->name, name))
      return file->sections[i];
  return add_section(link, file, name, SHT_NOBITS, SHF_ALLOC | SHF_WRITE | (is_tls ? SHF_TLS : 0),
                     1);
}

void allocate_commons(struct link *link) {
  const struct settings *settings = link->settings;
  if (is_relocatable(link) && settings->defines_commons != CHOICE_YES &&
      !link->script.forces_commons)
    return;
  bool leaves_undefined = settings->defines_commons == CHOICE_NO || link->script.inhibits_commons;
  struct symbol_list *commons = &link->commons;
  if (settings->common_order != COMMONS_UNSORTED)
    sort_stable((void *)commons->items, commons->count, sizeof *commons->items, compare_alignments,
                link);
  for (size_t i = 0; i < commons->count; i++) {
    struct symbol *symbol = commons->items[i];
    if (symbol->state != SYMBOL_COMMON)
      continue;
    if (leaves_undefined) {
      withdraw_common(symbol);
      continue;
    }
    if (symbol->value > UINT32_MAX)
      bad_input(link, symbol->file, "the alignment of `%s' is above the limit of 4 GiB",
                shown_name(link, symbol));
    struct input_section *section = common_section(link, symbol);
    raise_alignment(section, symbol->value);
    symbol->value = align_up(section->size, symbol->value);
    symbol->section = section;
    symbol->state = SYMBOL_DEFINED;
    section->size = section->input_size = symbol->value + symbol->size;
  }
}
