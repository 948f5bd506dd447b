/* Labels are sorted once by address, and then dealt out to their sections. */
#include "binutils/objdump/disassembly/labels.h"

#include "support/bits.h"
#include "support/sort.h"

enum { STEPS_PER_LABEL = 4 };

static bool is_mapping_symbol(const struct target *target, const struct object_symbol *symbol) {
  return symbol->flags & OBJECT_SYMBOL_SPECIAL &&
         !(target->is_code_label && target->is_code_label(symbol->name));
}

static bool is_label(const struct target *target, const struct object_symbol *symbol) {
  if (!symbol->name[0] || is_mapping_symbol(target, symbol) ||
      symbol->section->flags & (OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_COMMON))
    return false;
  /* The linker's tables have no other names than those of their sections. */
  return !(symbol->flags & (OBJECT_SYMBOL_DEBUGGING | OBJECT_SYMBOL_SECTION)) ||
         starts_with(symbol->name, ".plt") || starts_with(symbol->name, ".got");
}

/* Among symbols at one address, having the flag makes one better or worse. Earlier rows decide. */
static const struct {
  uint16_t flag;
  bool is_better;
} preferences[] = {
    {OBJECT_SYMBOL_DEBUGGING, false}, {OBJECT_SYMBOL_SECTION, false},
    {OBJECT_SYMBOL_FUNCTION, true},   {OBJECT_SYMBOL_DATA, true},
    {OBJECT_SYMBOL_LOCAL, false},     {OBJECT_SYMBOL_GLOBAL, true},
};

static bool names_a_file(const struct object_symbol *symbol) {
  return symbol->flags & OBJECT_SYMBOL_FILE || ends_with(symbol->name, ".o") ||
         ends_with(symbol->name, ".a");
}

static int compare_labels(const void *first, const void *second, void *context) {
  (void)context;
  const struct object_symbol *a = ((const struct label *)first)->symbol;
  const struct object_symbol *b = ((const struct label *)second)->symbol;
  int order = names_a_file(a) - names_a_file(b);
  for (size_t i = 0; !order && i < COUNT_OF(preferences); i++)
    if ((a->flags ^ b->flags) & preferences[i].flag)
      order = (bool)(a->flags & preferences[i].flag) == preferences[i].is_better ? -1 : 1;
  if (!order)
    order = compare_u64(b->size, a->size);
  if (!order)
    order = (a->name[0] == '.') - (b->name[0] == '.');
  return order ? order : strcmp(a->name, b->name);
}

static void sort_ties(struct label_list list) {
  for (size_t first = 0, end = 0; first < list.count; first = end) {
    while (end < list.count && list.items[end].address == list.items[first].address)
      end++;
    if (end - first > 1)
      sort_stable(list.items + first, end - first, sizeof *list.items, compare_labels, NULL);
  }
}

static struct label label_of(const struct object_symbol *symbol) {
  return (struct label){.address = symbol->address, .symbol = symbol, .section = symbol->section};
}

static struct label_list sorted_labels(const struct object *object, struct object_symbols stored,
                                       struct object_symbols synthetic) {
  struct arena *arena = object->arena;
  size_t total = stored.count + synthetic.count;
  struct sort_key *keys = ARENA_ARRAY(arena, struct sort_key, total);
  struct label_list list = {0};
  for (size_t i = 0; i < stored.count; i++)
    if (is_label(object->target, &stored.items[i]))
      keys[list.count++] = (struct sort_key){stored.items[i].address, i};
  for (size_t i = 0; i < synthetic.count; i++)
    keys[list.count++] = (struct sort_key){synthetic.items[i].address, stored.count + i};
  sort_keys(keys, list.count);
  list.items = ARENA_ARRAY(arena, struct label, list.count);
  for (size_t i = 0; i < list.count; i++) {
    uint64_t item = keys[i].item;
    list.items[i] =
        label_of(item < stored.count ? &stored.items[item] : &synthetic.items[item - stored.count]);
  }
  sort_ties(list);
  return list;
}

static struct label_list *labels_by_section(const struct object *object, struct label_list all) {
  struct label_list *lists = ARENA_ARRAY(object->arena, struct label_list, object->section_count);
  struct label *room = ARENA_ARRAY(object->arena, struct label, all.count);
  for (size_t i = 0; i < all.count; i++)
    if (object_symbol_has_section(all.items[i].symbol))
      lists[all.items[i].section->index].count++;
  for (uint32_t i = 0; i < object->section_count; i++) {
    size_t count = lists[i].count;
    lists[i] = (struct label_list){room, 0};
    room += count;
  }
  for (size_t i = 0; i < all.count; i++) {
    if (!object_symbol_has_section(all.items[i].symbol))
      continue;
    struct label_list *list = &lists[all.items[i].section->index];
    list->items[list->count++] = all.items[i];
  }
  return lists;
}

static void prepare_texts(const struct object *object, struct label_list list) {
  struct writer text = {0};
  for (size_t i = 0; i < list.count; i++) {
    writer_clear(&text);
    const struct object_symbol *symbol = list.items[i].symbol;
    write_symbol_name(&text, &options.names,
                      without_symbol_prefix(&options.names, object, string_of(symbol->name)));
    write_version_suffix(&text, &options.names, symbol, version_in_reference(object, symbol));
    struct string written = writer_text(&text);
    list.items[i].text = (struct string){arena_copy_string(object->arena, written), written.length};
  }
  writer_release(&text);
}

static void prepare_directory(struct labels *labels) {
  struct label_list all = labels->all;
  uint64_t extent = all.items[all.count - 1].address - all.items[0].address;
  labels->step_bits = bit_width(extent / (all.count * STEPS_PER_LABEL) | 1);
  size_t step_count = (extent >> labels->step_bits) + 1;
  size_t *directory = ARENA_ARRAY(labels->object->arena, size_t, step_count + 1);
  for (size_t i = 0; i < all.count; i++)
    directory[((all.items[i].address - all.items[0].address) >> labels->step_bits) + 1]++;
  for (size_t step = 0; step < step_count; step++)
    directory[step + 1] += directory[step];
  labels->directory = directory;
}

struct labels read_labels(const struct view *view, bool prepares) {
  struct object *object = view->object;
  struct labels labels = {.object = object};
  labels.all = sorted_labels(object, view->symbols.count ? view->symbols : view->dynamic_symbols,
                             object_synthetic_symbols(object));
  labels.names_places = labels.all.count;
  for (size_t i = 0; i < view->symbols.count && !labels.names_places; i++)
    labels.names_places = is_mapping_symbol(object->target, &view->symbols.items[i]);
  if (prepares && labels.all.count) {
    prepare_texts(object, labels.all);
    prepare_directory(&labels);
  }
  labels.by_section = labels_by_section(object, labels.all);
  if (view->dynamic_symbols.count &&
      object_read_dynamic_relocations(object, OBJECT_SKIP_RELATIVE, &labels.slots, NULL))
    object_sort_relocations(object, &labels.slots);
  return labels;
}

/* The last label at or before ADDRESS, or else the first. Where code jumps to cannot be
   predicted, so the search is written to compile without branches. */
static const struct label *last_label_by(struct label_list list, uint64_t address) {
  const struct label *found = list.items;
  for (size_t count = list.count; count > 1; count -= count / 2)
    found = found[count / 2].address <= address ? found + count / 2 : found;
  return found;
}

/* The first label at the address of FOUND. In an object file, thousands may share address zero. */
static const struct label *best_alias(struct label_list list, const struct label *found) {
  if (found == list.items || found[-1].address != found->address)
    return found;
  if (list.items->address == found->address)
    return list.items;
  if (found[-2].address != found->address)
    return found - 1;
  return last_label_by(list, found->address - 1) + 1;
}

const struct label *nearest_label(struct label_list list, uint64_t address) {
  return list.count ? best_alias(list, last_label_by(list, address)) : NULL;
}

static const struct label *nearest_of_all(const struct labels *labels, uint64_t address) {
  struct label_list all = labels->all;
  if (!labels->directory || address < all.items[0].address ||
      address > all.items[all.count - 1].address)
    return nearest_label(all, address);
  const size_t *step = &labels->directory[(address - all.items[0].address) >> labels->step_bits];
  size_t first = step[0] ? step[0] - 1 : 0;
  return best_alias(
      all, last_label_by((struct label_list){all.items + first, step[1] - first}, address));
}

static const struct object_symbol *symbol_of_slot(struct object_relocations slots,
                                                  uint64_t address) {
  if (!slots.count || address < slots.items[0].offset)
    return NULL;
  for (size_t at = object_first_relocation_from(slots, address);
       at < slots.count && slots.items[at].offset == address; at++) {
    const struct object_symbol *symbol = slots.items[at].symbol;
    if (symbol && !(symbol->section->flags & OBJECT_SECTION_ABSOLUTE))
      return symbol;
  }
  return NULL;
}

const struct label *label_for_target(const struct labels *labels,
                                     const struct object_section *section, uint64_t address,
                                     struct label *slot) {
  struct label_list own = labels->by_section[section->index];
  /* Before a link, sections overlap, and only a section's own labels can name a place in it. */
  if (labels->object->flags & OBJECT_HAS_RELOCATIONS && address - section->address < section->size)
    return nearest_label(own, address);
  const struct label *label = nearest_of_all(labels, address);
  if (!label || label->section == section)
    return label;
  const struct label *end = VECTOR_END(&labels->all);
  if (own.count && label + 1 < end && label[1].address == label->address) {
    const struct label *rival = nearest_label(own, label->address);
    if (rival->address == label->address)
      return rival;
  }
  const struct object_symbol *slot_symbol = symbol_of_slot(labels->slots, address);
  if (!slot_symbol || label->symbol->flags & OBJECT_SYMBOL_SYNTHETIC)
    return label;
  /* An undefined symbol has no address of its own, so it takes that of its GOT slot. */
  *slot = label_of(slot_symbol);
  slot->address = object_symbol_is_undefined(slot_symbol) ? address : slot_symbol->address;
  return slot;
}
