/* Code that expects a library's variable at a fixed place gets a copy of it in the program. */
#include "ld/report/messages.h"
#include "ld/tables/parts.h"

static bool is_read_only(const struct elf_file *library, uint64_t address) {
  for (uint32_t i = 0; i < library->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(library, i);
    bool protects =
        segment.type == PT_GNU_RELRO || (segment.type == PT_LOAD && !(segment.flags & PF_W));
    if (protects && address - segment.address < segment.memory_size)
      return true;
  }
  return false;
}

static void move_to_copy(struct symbol *symbol, struct input_section *copies, uint64_t offset) {
  symbol->section = copies;
  symbol->value = offset;
  symbol->is_exported = true;
}

/* The library may use the variable by another name, as with environ and __environ. */
static void move_aliases(const struct symbol *symbol, const struct elf_symbol *stored) {
  const struct input *library = symbol->file;
  for (uint32_t i = library->first_global; i < library->symbol_count; i++) {
    struct elf_symbol other = stored_symbol(library, i);
    if (other.value != stored->value || other.section_field != stored->section_field ||
        other.type != stored->type)
      continue;
    struct symbol *alias = library->symbols[i];
    if (alias && alias->state == SYMBOL_SHARED && alias->file == library && alias->index == i)
      move_to_copy(alias, symbol->section, symbol->value);
  }
}

void copy_into_program(struct link *link, struct symbol *symbol) {
  if (symbol->section)
    return;
  const struct input *library = symbol->file;
  struct elf_symbol stored = stored_symbol(library, symbol->index);
  if (!stored.size)
    link_warning(link, "type and size of dynamic symbol `%s' are not defined",
                 shown_name(link, symbol));
  if (stored.size > UINT32_MAX)
    bad_input(link, library, "`%s' is too large to copy", shown_name(link, symbol));
  struct input_section *copies = link->settings->relro && is_read_only(&library->elf, stored.value)
                                     ? link->synthetic.read_only_copies
                                     : link->synthetic.copies;
  uint64_t alignment = library_alignment(library, &stored);
  raise_alignment(copies, alignment);
  move_to_copy(symbol, copies, align_up(copies->size, alignment));
  copies->size = symbol->value + max_u64(stored.size, 1);
  move_aliases(symbol, &stored);
  VECTOR_PUSH(&link->internal->other_relocations,
              (struct dynamic_relocation){copies, symbol->value, symbol, 0,
                                          link->machine->dynamic.copy, DYNAMIC_BY_NAME});
}
