/* Gathering what a link map lists. */
#include "ld/relocate/address.h"
#include "ld/report/map.h"
#include "support/sort.h"

static int compare_places(const void *a, const void *b, void *context) {
  (void)context;
  const struct symbol *left = *(struct symbol *const *)a;
  const struct symbol *right = *(struct symbol *const *)b;
  int order = compare_u64((uintptr_t)left->section, (uintptr_t)right->section);
  order = order ? order : !left->name_length - !right->name_length;
  return order ? order : compare_u64(symbol_address(left), symbol_address(right));
}

static void add_locals(struct symbol_list *index, const struct input *input) {
  for (uint32_t i = 1; i < input->first_global; i++) {
    struct symbol *symbol = input->symbols[i];
    if (symbol->section && symbol->section->output && symbol->type != STT_SECTION &&
        *symbol->name && !starts_with(symbol->name, ".L"))
      VECTOR_PUSH(index, symbol);
  }
}

struct symbol_list index_map_symbols(const struct link *link) {
  struct symbol_list index = {0};
  for (size_t i = 0; i < link->symbols.count; i++)
    if (link->symbols.items[i]->section && !link->symbols.items[i]->is_assigned)
      VECTOR_PUSH(&index, link->symbols.items[i]);
  for (size_t i = 0; link->settings->maps_locals && i < link->objects.count; i++)
    add_locals(&index, link->objects.items[i]);
  sort_stable((void *)index.items, index.count, sizeof *index.items, compare_places, NULL);
  return index;
}

struct symbol_list symbols_in(const struct symbol_list *index,
                              const struct input_section *section) {
  size_t first = 0;
  for (size_t end = index->count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if ((uintptr_t)index->items[middle]->section < (uintptr_t)section)
      first = middle + 1;
    else
      end = middle;
  }
  size_t count = 0;
  while (first + count < index->count && index->items[first + count]->section == section)
    count++;
  return (struct symbol_list){count ? index->items + first : NULL, count, 0};
}

static bool holds_contents(const struct elf_section *header) {
  return header->type == SHT_PROGBITS || header->type == SHT_NOBITS || header->type == SHT_GROUP ||
         header->flags & SHF_ALLOC;
}

void visit_discarded(const struct link *link, discard_visitor *visit, void *context) {
  for (size_t i = 0; link->settings->maps_discarded && i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    for (uint32_t j = 1; j < min_u64(input->elf.section_count, input->section_count); j++) {
      struct elf_section header = section_header(input, j);
      const char *name = elf_section_name(&input->elf, &header);
      if (name && holds_contents(&header) && !(input->sections[j] && input->sections[j]->output))
        visit(context, name, header.size, input);
    }
  }
}

static int compare_uses(const void *a, const void *b, void *context) {
  (void)context;
  const struct symbol_use *left = a;
  const struct symbol_use *right = b;
  if (left->symbol != right->symbol)
    return strcmp(left->symbol->name, right->symbol->name);
  return (right->input == right->symbol->file) - (left->input == left->symbol->file);
}

static void add_uses(struct use_list *uses, const struct input_list *inputs) {
  for (size_t i = inputs->count; i-- > 0;) {
    const struct input *input = inputs->items[i];
    for (uint32_t j = input->first_global; j < input->symbol_count; j++)
      if (input->symbols[j])
        VECTOR_PUSH(uses, (struct symbol_use){input->symbols[j], input});
  }
}

struct use_list list_uses(const struct link *link) {
  struct use_list uses = {0};
  add_uses(&uses, &link->libraries);
  add_uses(&uses, &link->objects);
  sort_stable(uses.items, uses.count, sizeof *uses.items, compare_uses, NULL);
  return uses;
}
