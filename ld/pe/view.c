#include "ld/pe/view.h"

#include "ld/report/messages.h"

static const struct elf_encoding encoding = {.is_64 = true};

struct view start_view(struct link *link, struct input *input, struct span file_names) {
  struct view view = {link, input, .file_names = file_names};
  if (!input->coff)
    input->coff = ARENA_NEW(link_arena(link), struct coff_input);
  VECTOR_PUSH(&view.sections, (struct elf_section){0});
  VECTOR_PUSH(&view.locals, (struct view_symbol){0});
  buffer_append_byte(&view.added_names, 0); /* Offset zero stands for no name. */
  return view;
}

uint32_t add_view_name(struct view *view, const char *prefix, struct string name) {
  uintptr_t stored_offset = (uintptr_t)name.data - (uintptr_t)view->file_names.data;
  if (!*prefix && stored_offset < view->file_names.size)
    return (uint32_t)stored_offset;
  size_t offset = view->file_names.size + view->added_names.size;
  if (offset > INT32_MAX)
    bad_input(view->link, view->input, "its names take more than the limit of 2 GiB");
  buffer_append(&view->added_names, prefix, strlen(prefix));
  buffer_append(&view->added_names, name.data, name.length);
  buffer_append_byte(&view->added_names, 0);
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

static struct span join_names(const struct view *view) {
  size_t stored = view->file_names.size;
  uint8_t *names = arena_allocate(link_arena(view->link), stored + view->added_names.size);
  if (stored)
    memcpy(names, view->file_names.data, stored);
  memcpy(names + stored, view->added_names.data, view->added_names.size);
  names[0] = 0;
  return (struct span){names, stored + view->added_names.size};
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
  elf->section_names = join_names(view);
  view->input->table = make_symbol_table(view, elf->section_names);
  buffer_release(&view->added_names);
  VECTOR_RELEASE(&view->sections);
  VECTOR_RELEASE(&view->locals);
  VECTOR_RELEASE(&view->globals);
}
