/* Code that expects a library's variable at a fixed place gets a copy of it in the program. */
#include "ld/elf/parts.h"
#include "ld/report/messages.h"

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

/* The symbols that the link takes from LIBRARY. Each item is an index in its table. */
static struct key_list sort_by_address(const struct input *library) {
  struct key_list keys = {0};
  for (uint32_t i = library->first_global; i < library->symbol_count; i++) {
    const struct symbol *symbol = library->symbols[i];
    if (symbol && symbol->state == SYMBOL_SHARED && symbol->file == library && symbol->index == i)
      VECTOR_PUSH(&keys, (struct sort_key){stored_symbol(library, i).value, i});
  }
  sort_keys(keys.items, keys.count);
  return keys;
}

/* All the names of the variable, such as environ and __environ. SYMBOL itself is the first. */
static struct symbol_list list_names(struct symbol *symbol, const struct key_list *by_address) {
  const struct input *library = symbol->file;
  struct elf_symbol stored = stored_symbol(library, symbol->index);
  struct symbol_list names = {0};
  VECTOR_PUSH(&names, symbol);
  for (size_t i = count_keys_below(by_address->items, by_address->count, stored.value);
       i < by_address->count && by_address->items[i].key == stored.value; i++) {
    uint32_t index = (uint32_t)by_address->items[i].item;
    struct elf_symbol other = stored_symbol(library, index);
    if (other.section_field == stored.section_field && other.type == stored.type)
      VECTOR_PUSH(&names, library->symbols[index]);
  }
  return names;
}

/* One name may cover only the start of another. The copy must hold them all. */
static struct symbol *largest_of(const struct symbol_list *names) {
  struct symbol *largest = names->items[0];
  for (size_t i = 1; i < names->count; i++)
    if (names->items[i]->size > largest->size)
      largest = names->items[i];
  return largest;
}

/* The library's own uses of any of NAMES then go to the copy too. */
static void copy_variable(struct link *link, const struct symbol_list *names) {
  struct symbol *symbol = largest_of(names);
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
  uint64_t offset = align_up(copies->size, alignment);
  raise_alignment(copies, alignment);
  copies->size = offset + max_u64(stored.size, 1);
  for (size_t i = 0; i < names->count; i++) {
    names->items[i]->section = copies;
    names->items[i]->value = offset;
    names->items[i]->is_exported = true;
  }
  VECTOR_PUSH(&link->internal->other_relocations,
              (struct dynamic_relocation){copies, offset, symbol, 0, link->machine->dynamic.copy,
                                          DYNAMIC_BY_NAME});
}

void copy_into_program(struct link *link, struct symbol *symbol) {
  if (symbol->section)
    return;
  struct library *library = symbol->file->library;
  if (!library->by_address.count)
    library->by_address = sort_by_address(symbol->file);
  struct symbol_list names = list_names(symbol, &library->by_address);
  copy_variable(link, &names);
  VECTOR_RELEASE(&names);
}
