#include "ld/pe/view.h"

#include "ld/report/messages.h"

static const struct elf_encoding encoding = {.is_64 = true};

struct view start_view(struct link *link, struct input *input) {
  struct view view = {.link = link, .input = input};
  if (!input->coff)
    input->coff = ARENA_NEW(link_arena(link), struct coff_input);
  VECTOR_PUSH(&view.sections, (struct elf_section){0});
  VECTOR_PUSH(&view.locals, (struct view_symbol){0});
  return view;
}

/* Offset zero stands for no name. A name of 8 bytes has a NUL only if the next field starts so. */
uint32_t add_view_name(const struct view *view, struct view_names *names, const char *prefix,
                       struct string name) {
  uintptr_t place = (uintptr_t)name.data - (uintptr_t)names->stored.data;
  if (!*prefix && place && span_holds(names->stored, place, name.length + 1) &&
      !name.data[name.length])
    return (uint32_t)place;
  buffer_append_byte(&names->added, 0);
  size_t offset = names->stored.size + names->added.size;
  if (offset > UINT32_MAX)
    bad_input(view->link, view->input, "it is larger than COFF's limit of 4 GiB");
  buffer_append(&names->added, prefix, strlen(prefix));
  buffer_append(&names->added, name.data, name.length);
  buffer_append_byte(&names->added, 0);
  return (uint32_t)offset;
}

/* LARGE_INDEXES is null unless there are too many sections for a symbol's own field. */
static void encode_symbols(const struct view_symbol_list *symbols, size_t first, uint8_t *entries,
                           uint8_t *large_indexes) {
  for (size_t i = 0; i < symbols->count; i++) {
    struct view_symbol *symbol = &symbols->items[i];
    if (symbol->section)
      symbol->stored.section_field = large_indexes ? SHN_XINDEX : (uint16_t)symbol->section;
    if (large_indexes)
      store_le32(large_indexes + (first + i) * sizeof(uint32_t), symbol->section);
    elf_encode_symbol(encoding, &symbol->stored, entries + (first + i) * sizeof(Elf64_Sym));
  }
}

/* Most objects add no name, and so need no copy. */
static struct span finish_names(struct arena *arena, struct view_names *names) {
  size_t stored = names->stored.size;
  size_t size = stored + names->added.size;
  if (size == stored)
    return names->stored;
  uint8_t *joined = arena_allocate(arena, size);
  if (stored)
    memcpy(joined, names->stored.data, stored);
  memcpy(joined + stored, names->added.data, names->added.size);
  buffer_release(&names->added);
  return (struct span){joined, size};
}

static struct elf_symbol_table make_symbol_table(const struct view *view, struct span names) {
  struct arena *arena = link_arena(view->link);
  size_t count = view->locals.count + view->globals.count;
  size_t large_size = view->sections.count < SHN_LORESERVE ? 0 : count * sizeof(uint32_t);
  uint8_t *entries = arena_allocate_array(arena, count, sizeof(Elf64_Sym));
  uint8_t *large_indexes = large_size ? arena_allocate(arena, large_size) : NULL;
  encode_symbols(&view->locals, 0, entries, large_indexes);
  encode_symbols(&view->globals, view->locals.count, entries, large_indexes);
  return (struct elf_symbol_table){encoding, (uint32_t)count, (uint32_t)view->locals.count,
                                   entries,  names,           {large_indexes, large_size}};
}

void finish_view(struct view *view) {
  struct elf_file *elf = &view->input->elf;
  uint8_t *headers =
      arena_allocate_array(link_arena(view->link), view->sections.count, sizeof(Elf64_Shdr));
  for (size_t i = 0; i < view->sections.count; i++)
    elf_encode_section(encoding, &view->sections.items[i], headers + i * sizeof(Elf64_Shdr));
  elf->encoding = encoding;
  elf->header = elf_new_header(encoding, ET_REL, view->link->machine->machine);
  elf->section_table = headers;
  elf->section_count = (uint32_t)view->sections.count;
  elf->section_names = finish_names(link_arena(view->link), &view->section_names);
  view->input->table =
      make_symbol_table(view, finish_names(link_arena(view->link), &view->symbol_names));
  VECTOR_RELEASE(&view->sections);
  VECTOR_RELEASE(&view->locals);
  VECTOR_RELEASE(&view->globals);
}
