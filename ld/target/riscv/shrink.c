#include "ld/target/riscv/shrink.h"

static void list_rule(struct link *link, struct statement *statement, void *context) {
  (void)link;
  struct shrinkable_list *list = context;
  if (statement->kind != STATEMENT_RULE || !(statement->rule->output->flags & SHF_EXECINSTR))
    return;
  for (size_t i = 0; i < statement->rule->sections.count; i++) {
    struct input_section *section = statement->rule->sections.items[i];
    bool can_shrink = section->form == FORM_PLAIN && section->relocation_count &&
                      section->has_addends && section->flags & SHF_EXECINSTR;
    section->target_index = (uint32_t)list->count;
    VECTOR_PUSH(list, (struct shrinkable){.section = section, .is_exhausted = !can_shrink});
  }
}

static struct shrinkable *shrinkable_of(const struct shrinkable_list *list,
                                        const struct input_section *section) {
  if (!section || section->target_index >= list->count)
    return NULL;
  struct shrinkable *shrinkable = &list->items[section->target_index];
  return shrinkable->section == section && shrinkable->code ? shrinkable : NULL;
}

/* A script's symbols are worked out afresh by each pass. */
static void list_symbol(const struct shrinkable_list *list, struct symbol *symbol) {
  struct shrinkable *shrinkable = shrinkable_of(list, symbol->section);
  if (shrinkable && !symbol->is_assigned && (symbol->value || symbol->size))
    VECTOR_PUSH(&shrinkable->symbols, (struct moving_symbol){symbol, symbol->value, symbol->size});
}

struct preparation {
  struct link *link;
  const struct shrinkable_list *list;
  bool *has_strays; /* By object: one of its local symbols has followed code into another file. */
};

static size_t table_size(const struct link *link, const struct input_section *section) {
  return section->relocation_count * elf_relocation_entry_size(link->encoding, true);
}

bool allows_relaxation(const struct input_section *section, uint32_t index) {
  return index + 1 < section->relocation_count &&
         relocation_of(section, index + 1).type == R_RISCV_RELAX &&
         relocation_of(section, index + 1).offset == relocation_of(section, index).offset;
}

static void make_copies(void *context, size_t index) {
  const struct preparation *preparation = context;
  struct link *link = preparation->link;
  struct shrinkable *shrinkable = &preparation->list->items[index];
  struct input_section *section = shrinkable->section;
  if (shrinkable->is_exhausted)
    return;
  shrinkable->input_code = (struct span){section->data, section->size};
  shrinkable->input_relocations = section->relocations;
  section->data = shrinkable->code = arena_copy(link_arena(link), section->data, section->size);
  section->relocations = shrinkable->relocations =
      arena_copy(link_arena(link), section->relocations, table_size(link, section));
  shrinkable->relaxable = ARENA_ARRAY(link_arena(link), uint32_t, section->relocation_count / 2);
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    uint32_t type = relocation_of(section, i).type;
    shrinkable->has_alignments |= type == R_RISCV_ALIGN;
    if (type != R_RISCV_RELAX && allows_relaxation(section, i))
      shrinkable->relaxable[shrinkable->relaxable_count++] = i;
  }
}

static bool is_stray(const struct input *input, const struct symbol *symbol) {
  return symbol->section && symbol->section->file != input;
}

/* Only an object's own sections are its thread's to change. */
static void list_locals(void *context, size_t index) {
  const struct preparation *preparation = context;
  const struct input *input = preparation->link->objects.items[index];
  for (uint32_t i = 0; i < input->local_count; i++) {
    struct symbol *symbol = input->locals[i];
    if (is_stray(input, symbol))
      preparation->has_strays[index] = true;
    else
      list_symbol(preparation->list, symbol);
  }
}

static void list_strays(const struct shrinkable_list *list, const struct input *input) {
  for (uint32_t i = 0; i < input->local_count; i++)
    if (is_stray(input, input->locals[i]))
      list_symbol(list, input->locals[i]);
}

static void list_text_relocations(const struct shrinkable_list *list,
                                  const struct dynamic_relocation_list *relocations) {
  for (size_t i = 0; i < relocations->count; i++) {
    struct dynamic_relocation *relocation = &relocations->items[i];
    struct shrinkable *shrinkable = shrinkable_of(list, relocation->section);
    if (shrinkable)
      VECTOR_PUSH(&shrinkable->text_relocations,
                  (struct moving_relocation){relocation, relocation->offset});
  }
}

void find_shrinkables(struct link *link, struct shrinkable_list *list) {
  visit_statements(link, list_rule, list);
  struct preparation preparation = {link, list,
                                    ARENA_ARRAY(link_arena(link), bool, link->objects.count)};
  parallel_for(list->count, make_copies, &preparation);
  parallel_for(link->objects.count, list_locals, &preparation);
  for (size_t i = 0; i < link->objects.count; i++) {
    if (preparation.has_strays[i])
      list_strays(list, link->objects.items[i]);
    list_text_relocations(list, &link->objects.items[i]->relative_relocations);
    list_text_relocations(list, &link->objects.items[i]->other_relocations);
  }
  list_text_relocations(list, &link->tables.plt_relocations);
  for (size_t i = 0; i < link->symbols.count; i++)
    list_symbol(list, link->symbols.items[i]);
}

void restore_shrinkables(const struct link *link, const struct shrinkable_list *list) {
  for (struct shrinkable *it = list->items; it < list->items + list->count; it++) {
    if (!it->code)
      continue;
    it->section->size = it->section->input_size = it->input_code.size;
    memcpy(it->code, it->input_code.data, it->input_code.size);
    memcpy(it->relocations, it->input_relocations, table_size(link, it->section));
    for (size_t i = 0; i < it->symbols.count; i++) {
      it->symbols.items[i].symbol->value = it->symbols.items[i].value;
      it->symbols.items[i].symbol->size = it->symbols.items[i].size;
    }
    for (size_t i = 0; i < it->text_relocations.count; i++)
      it->text_relocations.items[i].relocation->offset = it->text_relocations.items[i].offset;
    it->relaxed.count = 0;
    it->is_exhausted = it->is_compressed = false;
  }
}

void rewrite_relocation(const struct link *link, struct shrinkable *shrinkable, uint32_t index,
                        struct elf_relocation relocation) {
  size_t size = elf_relocation_entry_size(link->encoding, true);
  elf_encode_relocation(link->encoding, &relocation, true, shrinkable->relocations + index * size);
}

bool plan_cut(struct shrinkable *shrinkable, uint64_t offset, uint64_t size) {
  if (shrinkable->cuts.count &&
      offset < VECTOR_LAST(&shrinkable->cuts).offset + VECTOR_LAST(&shrinkable->cuts).size)
    return false;
  struct cut cut = {offset, size, planned_saving(shrinkable)};
  if (size)
    VECTOR_PUSH(&shrinkable->cuts, cut);
  return true;
}

/* CUT is the last one that starts before OFFSET. */
static uint64_t moved_past(const struct cut *cut, uint64_t offset) {
  return offset - cut->before - min_u64(cut->size, offset - cut->offset);
}

/* The index of the last cut that starts before OFFSET, or zero. */
static size_t find_cut(const struct shrinkable *shrinkable, uint64_t offset) {
  const struct cut *cuts = shrinkable->cuts.items;
  size_t first = 0;
  for (size_t count = shrinkable->cuts.count; count > 1; count -= count / 2)
    first += cuts[first + count / 2].offset < offset ? count / 2 : 0;
  return first;
}

/* Neighbours in the symbol table tend to lie between the same cuts, so *LAST, the cut that served
   the last call, is tried first. */
static ALWAYS_INLINE uint64_t moved(const struct shrinkable *shrinkable, uint64_t offset,
                                    const struct cut **last) {
  const struct cut *cut = *last;
  if (offset <= shrinkable->cuts.items[0].offset)
    return offset;
  if (cut->offset >= offset || (cut < &VECTOR_LAST(&shrinkable->cuts) && cut[1].offset < offset))
    *last = cut = &shrinkable->cuts.items[find_cut(shrinkable, offset)];
  return moved_past(cut, offset);
}

static void move_code(struct shrinkable *shrinkable) {
  const struct cut *end = shrinkable->cuts.items + shrinkable->cuts.count;
  for (const struct cut *cut = shrinkable->cuts.items; cut < end; cut++) {
    uint64_t from = cut->offset + cut->size;
    uint64_t stop = cut + 1 < end ? cut[1].offset : shrinkable->section->size;
    memmove(shrinkable->code + cut->offset - cut->before, shrinkable->code + from, stop - from);
  }
}

/* Only r_offset changes, which is the first word of an entry. */
static void move_relocations(const struct link *link, struct shrinkable *shrinkable) {
  size_t size = elf_relocation_entry_size(link->encoding, true);
  const struct cut *cut = shrinkable->cuts.items;
  const struct cut *last = &VECTOR_LAST(&shrinkable->cuts);
  for (uint32_t i = 0; i < shrinkable->section->relocation_count; i++) {
    uint64_t offset = relocation_of(shrinkable->section, i).offset;
    while (cut < last && cut[1].offset < offset)
      cut++;
    if (cut->offset < offset)
      store_uint(shrinkable->relocations + i * size, moved_past(cut, offset), link->word_size,
                 false);
  }
}

uint64_t make_cuts(const struct link *link, struct shrinkable *shrinkable) {
  uint64_t saving = planned_saving(shrinkable);
  if (!saving)
    return 0;
  move_code(shrinkable);
  move_relocations(link, shrinkable);
  const struct cut *last = shrinkable->cuts.items;
  for (size_t i = 0; i < shrinkable->symbols.count; i++) {
    struct symbol *symbol = shrinkable->symbols.items[i].symbol;
    uint64_t start = moved(shrinkable, symbol->value, &last);
    if (symbol->size)
      symbol->size = moved(shrinkable, symbol->value + symbol->size, &last) - start;
    symbol->value = start;
  }
  for (size_t i = 0; i < shrinkable->text_relocations.count; i++) {
    struct dynamic_relocation *relocation = shrinkable->text_relocations.items[i].relocation;
    relocation->offset = moved(shrinkable, relocation->offset, &last);
  }
  shrinkable->section->size = shrinkable->section->input_size -= saving;
  VECTOR_RELEASE(&shrinkable->cuts);
  return saving;
}
