/* Gathering what a link map lists. */
#include "ld/relocate/address.h"
#include "ld/report/map.h"
#include "support/sort.h"

/* Orders two symbols of one section: globals before locals, and then by address. */
static int compare_places(const void *a, const void *b, void *context) {
  struct symbol *const *symbols = context;
  const struct symbol *left = symbols[((const struct sort_key *)a)->item];
  const struct symbol *right = symbols[((const struct sort_key *)b)->item];
  int order = !left->name_length - !right->name_length;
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

static struct symbol_list list_map_symbols(const struct link *link) {
  struct symbol_list index = {0};
  for (size_t i = 0; i < link->symbols.count; i++)
    if (link->symbols.items[i]->section && !link->symbols.items[i]->is_assigned)
      VECTOR_PUSH(&index, link->symbols.items[i]);
  for (size_t i = 0; link->settings->maps_locals && i < link->objects.count; i++)
    add_locals(&index, link->objects.items[i]);
  return index;
}

struct map_index index_map_symbols(struct link *link) {
  struct symbol_list all = list_map_symbols(link);
  struct map_index index = {ARENA_ARRAY(link_arena(link), struct sort_key, all.count),
                            ARENA_ARRAY(link_arena(link), struct symbol *, all.count), all.count};
  for (size_t i = 0; i < all.count; i++)
    index.keys[i] = (struct sort_key){(uintptr_t)all.items[i]->section, i};
  sort_keys(index.keys, index.count);
  for (size_t first = 0, end; first < index.count; first = end) {
    end = skip_equal_keys(index.keys, index.count, first, index.keys[first].key);
    sort_stable(index.keys + first, end - first, sizeof *index.keys, compare_places,
                (void *)all.items);
  }
  for (size_t i = 0; i < all.count; i++)
    index.symbols[i] = all.items[index.keys[i].item];
  VECTOR_RELEASE(&all);
  return index;
}

struct symbol_list symbols_in(const struct map_index *index, const struct input_section *section) {
  size_t first = count_keys_below(index->keys, index->count, (uintptr_t)section);
  size_t end = skip_equal_keys(index->keys, index->count, first, (uintptr_t)section);
  return (struct symbol_list){index->symbols + first, end - first, 0};
}

static bool holds_contents(const struct elf_section *header) {
  return header->type == SHT_PROGBITS || header->type == SHT_NOBITS || header->type == SHT_GROUP ||
         header->flags & SHF_ALLOC;
}

void visit_discarded(const struct input *input, discard_visitor *visit, void *context) {
  for (uint32_t i = 1; i < min_u64(input->elf.section_count, input->section_count); i++) {
    struct elf_section header = section_header(input, i);
    const char *name = elf_section_name(&input->elf, &header);
    if (name && holds_contents(&header) && !(input->sections[i] && input->sections[i]->output))
      visit(context, name, header.size, input);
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
  sort_in_parallel(uses.items, uses.count, sizeof *uses.items, compare_uses, NULL);
  return uses;
}
