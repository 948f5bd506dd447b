/* .ARM.exidx, which the unwinder searches by address. An entry is two words: where a function
   starts, and how to unwind it. It holds up to the start of the next entry. So an entry like the
   one before can go, and code without entries needs one that says it cannot be unwound. Layout has
   sorted the input sections already; this edits private copies of them. */
#include "ld/input/inputs.h"
#include "ld/target/arm/arm.h"

enum { ENTRY_SIZE = 8, WORD_SIZE = 4, CANNOT_UNWIND = 1, DROPPED = -1 };

#define INLINE_BIT 0x80000000U /* The second word is the instructions, and not their address. */

/* A walk over the code by rising address. */
struct walk {
  struct link *link;
  struct input_section *last_index;   /* Null before the first. */
  uint32_t last_symbol;               /* The index of a symbol in its code. */
  uint32_t last_word;                 /* The second word of its last entry. */
  struct section_list indexes;        /* Those of the current code that are still to come. */
  struct VECTOR(int64_t) new_offsets; /* For each entry of the current index. */
  bool has_changed;
};

static bool is_index(const struct input_section *section) {
  return section->type == SHT_ARM_EXIDX && section->output && section->form == FORM_PLAIN &&
         section->data && section->size % ENTRY_SIZE == 0;
}

/* The new contents of an index, with room for one more entry and its relocation. */
struct copy {
  uint8_t *data, *relocations;
  uint32_t relocation_count;
};

static size_t relocation_size(const struct link *link, const struct input_section *index) {
  return elf_relocation_entry_size(link->encoding, index->has_addends);
}

static struct copy start_copy(struct link *link, const struct input_section *index) {
  return (struct copy){
      arena_allocate(link_arena(link), index->size + ENTRY_SIZE),
      arena_allocate_array(link_arena(link), index->relocation_count + 1,
                           relocation_size(link, index)),
      0,
  };
}

static void add_relocation(const struct link *link, const struct input_section *index,
                           struct copy *copy, struct elf_relocation relocation) {
  elf_encode_relocation(link->encoding, &relocation, index->has_addends,
                        copy->relocations +
                            copy->relocation_count++ * relocation_size(link, index));
}

static void adopt_copy(struct walk *walk, struct input_section *index, const struct copy *copy,
                       uint64_t size) {
  set_contents(index, (struct span){copy->data, size});
  index->relocations = copy->relocations;
  index->relocation_count = copy->relocation_count;
  walk->has_changed = true;
}

/* Leaves the entries that `new_offsets` gives a place, which take SIZE bytes. */
static void drop_entries(struct walk *walk, struct input_section *index, uint64_t size) {
  const int64_t *new_offsets = walk->new_offsets.items;
  struct copy copy = start_copy(walk->link, index);
  for (size_t i = 0; i < walk->new_offsets.count; i++)
    if (new_offsets[i] != DROPPED)
      memcpy(copy.data + new_offsets[i], index->data + i * ENTRY_SIZE, ENTRY_SIZE);
  for (uint32_t i = 0; i < index->relocation_count; i++) {
    struct elf_relocation relocation = relocation_of(index, i);
    size_t entry = relocation.offset / ENTRY_SIZE;
    if (entry >= walk->new_offsets.count || new_offsets[entry] == DROPPED)
      continue;
    relocation.offset = (uint64_t)new_offsets[entry] + relocation.offset % ENTRY_SIZE;
    add_relocation(walk->link, index, &copy, relocation);
  }
  adopt_copy(walk, index, &copy, size);
}

/* The relocation that names the code of the first entry of INDEX. Fails if there is none. */
static bool find_code_relocation(struct link *link, const struct input_section *index,
                                 struct site *site) {
  for (uint32_t i = 0; i < index->relocation_count; i++) {
    read_site(link, index, i, site);
    if (site->type == R_ARM_PREL31 && site->offset == 0 &&
        site->symbol->section == index->file->sections[index->linked_to])
      return true;
  }
  return false;
}

/* Appends an EXIDX_CANTUNWIND entry for the address where the last indexed code ends, unless the
   last entry is one already. */
static void end_coverage(struct walk *walk) {
  struct link *link = walk->link;
  struct input_section *index = walk->last_index;
  if (!index || walk->last_word == CANNOT_UNWIND)
    return;
  struct copy copy = start_copy(link, index);
  memcpy(copy.data, index->data, index->size);
  for (uint32_t i = 0; i < index->relocation_count; i++)
    add_relocation(link, index, &copy, relocation_of(index, i));
  const struct symbol *symbol = index->file->symbols[walk->last_symbol];
  int64_t addend = (int64_t)(symbol->section->size - symbol->value + mode_bit_of(link, symbol));
  add_relocation(link, index, &copy,
                 (struct elf_relocation){index->size, R_ARM_PREL31, walk->last_symbol, addend});
  store_u32(link, copy.data + index->size, (uint32_t)addend & ~INLINE_BIT);
  store_u32(link, copy.data + index->size + WORD_SIZE, walk->last_word = CANNOT_UNWIND);
  adopt_copy(walk, index, &copy, index->size + ENTRY_SIZE);
}

static void visit_index(struct walk *walk, struct input_section *index) {
  const struct link *link = walk->link;
  struct site site;
  if (!find_code_relocation(walk->link, index, &site))
    return;
  bool starts_later = site.symbol->value + (uint64_t)site.addend > 1;
  if (starts_later && walk->last_index &&
      (walk->last_index->file != index->file || walk->last_index->linked_to != index->linked_to))
    end_coverage(walk);
  uint64_t size = 0;
  walk->new_offsets.count = 0;
  for (uint64_t at = 0; at < index->size; at += ENTRY_SIZE) {
    uint32_t word = load_u32(link, index->data + at + WORD_SIZE);
    bool can_merge =
        word == CANNOT_UNWIND || (word & INLINE_BIT && !arm_settings.keeps_index_entries);
    bool is_dropped = can_merge && word == walk->last_word && !is_relocatable(link);
    VECTOR_PUSH(&walk->new_offsets, is_dropped ? DROPPED : (int64_t)size);
    size += is_dropped ? 0 : ENTRY_SIZE;
    walk->last_word = word;
  }
  walk->last_index = index;
  walk->last_symbol = relocation_of(index, site.index).symbol;
  if (size != index->size)
    drop_entries(walk, index, size);
}

/* A section's dependents are listed from its last to its first. */
static void visit_code(struct walk *walk, const struct input_section *code) {
  struct section_list *indexes = &walk->indexes;
  struct input_section *const *all = code->file->sections;
  for (uint32_t i = code->first_dependent; i; i = all[i]->next_dependent)
    if (is_index(all[i]))
      VECTOR_PUSH(indexes, all[i]);
  if (!indexes->count && code->size)
    end_coverage(walk);
  while (indexes->count)
    visit_index(walk, indexes->items[--indexes->count]);
}

static void visit_output(struct walk *walk, const struct output_section *output) {
  for (const struct statement *at = output->body.first; at; at = at->next)
    for (size_t i = 0; at->kind == STATEMENT_RULE && i < at->rule->sections.count; i++)
      if (at->rule->sections.items[i]->flags & SHF_EXECINSTR)
        visit_code(walk, at->rule->sections.items[i]);
}

/* With -r, each output section has an index of its own, whose end the final link will mark. */
bool arm_finish_unwind_index(struct link *link) {
  struct key_list order = {0};
  for (size_t i = 0; i < link->outputs.count; i++)
    if (link->outputs.items[i]->flags & SHF_EXECINSTR)
      VECTOR_PUSH(&order, (struct sort_key){link->outputs.items[i]->address, i});
  sort_keys(order.items, order.count);
  struct walk walk = {.link = link};
  for (size_t i = 0; i < order.count; i++) {
    visit_output(&walk, link->outputs.items[order.items[i].item]);
    if (is_relocatable(link))
      walk.last_index = NULL;
  }
  end_coverage(&walk);
  VECTOR_RELEASE(&walk.indexes);
  VECTOR_RELEASE(&walk.new_offsets);
  VECTOR_RELEASE(&order);
  return walk.has_changed;
}
