/* Bringing symbols up to date with what has become of their sections. */
#include "ld/symbols/symbols.h"

/* Debug information may point into a group that has lost, as GCC's tables of macros do. */
static struct input_section *find_kept_twin(const struct input *input,
                                            const struct symbol *symbol) {
  struct elf_symbol stored = stored_symbol(input, symbol->index);
  uint32_t index = elf_symbol_section(&input->table, symbol->index, &stored);
  if (!index || !input->group_of_section[index])
    return NULL;
  struct elf_section header = section_header(input, index);
  const struct group *winner = input->groups[input->group_of_section[index] - 1].winner;
  if (header.flags & SHF_ALLOC || !winner || !winner->first_member)
    return NULL;
  const char *name = elf_section_name(&input->elf, &header);
  uint32_t member = winner->first_member;
  do {
    struct input_section *twin = winner->file->sections[member];
    if (name && twin->output && same_text(twin->name, name))
      return twin;
    member = twin->next_in_group;
  } while (member != winner->first_member);
  return NULL;
}

static void follow_section(struct link *link, struct symbol *symbol, void *context) {
  (void)context;
  struct input_section *section = symbol->section;
  if (!section || section->output || section->file == link->internal)
    return;
  symbol->section = section->form == FORM_PLAIN ? section->folded_into : NULL;
  if (!symbol->section) {
    symbol->state = SYMBOL_DISCARDED;
    symbol->value = 0;
    symbol->is_exported = symbol->is_preemptible = false;
  }
}

void follow_locals(struct link *link, struct input *input) {
  for (uint32_t i = 0; i < input->local_count; i++) {
    struct symbol *symbol = input->locals[i];
    if (symbol->state != SYMBOL_DISCARDED)
      follow_section(link, symbol, NULL);
    else if (input->group_count && input->has_unloaded_members && symbol->type == STT_SECTION &&
             (symbol->section = find_kept_twin(input, symbol)))
      symbol->state = SYMBOL_DEFINED;
  }
}

void follow_sections(struct link *link) {
  for_each_symbol(link, &link->symbols, follow_section, NULL);
}
