/* Program properties: what all of the code supports, and what any of it needs. */
#include "bfdlite/elf/notes.h"
#include "ld/input/inputs.h"
#include "ld/tables/parts.h"
#include "support/sort.h"

#define FIRST_AND_PROPERTY 0xb0000000U
#define FIRST_OR_PROPERTY 0xb0008000U
#define LAST_OR_PROPERTY 0xb000ffffU
#define PROPERTY_NEEDED FIRST_OR_PROPERTY
#define NEEDS_INDIRECT_EXTERN_ACCESS 1U

static struct property *find_property(const struct property_list *list, uint32_t type) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].type == type)
      return &list->items[i];
  return NULL;
}

static void set_bits(struct property_list *list, uint32_t type, uint32_t bits) {
  struct property *known = find_property(list, type);
  if (known)
    known->value |= bits;
  else
    VECTOR_PUSH(list, (struct property){type, bits});
}

static enum property_merge merge_of(const struct link *link, uint32_t type) {
  if (type >= FIRST_AND_PROPERTY && type <= LAST_OR_PROPERTY)
    return type < FIRST_OR_PROPERTY ? PROPERTY_AND : PROPERTY_OR;
  return link->target->property_merge ? link->target->property_merge(type) : PROPERTY_DROP;
}

static void read_properties(const struct link *link, const struct input *input,
                            struct property_list *list) {
  list->count = 0;
  if (!input->properties.size)
    return;
  struct cursor notes = cursor_over(input->properties, false);
  for (struct elf_note note; elf_next_note(&notes, link->word_size, &note);) {
    if (note.type != NT_GNU_PROPERTY_TYPE_0 || !string_is(note.owner, "GNU"))
      continue;
    struct cursor entries = cursor_over(note.description, false);
    for (struct elf_property entry; elf_next_property(&entries, link->encoding, &entry);)
      if (entry.data.size == sizeof(uint32_t) && merge_of(link, entry.type) != PROPERTY_DROP)
        set_bits(list, entry.type, load_le32(entry.data.data));
  }
}

uint32_t input_property(const struct link *link, const struct input *input, uint32_t type) {
  struct property_list list = {0};
  read_properties(link, input, &list);
  const struct property *property = find_property(&list, type);
  uint32_t value = property ? property->value : 0;
  VECTOR_RELEASE(&list);
  return value;
}

uint32_t output_property(const struct link *link, uint32_t type) {
  const struct property *property = find_property(&link->properties, type);
  return property ? property->value : 0;
}

void add_property(struct link *link, uint32_t type, uint32_t bits) {
  if (bits)
    set_bits(&link->properties, type, bits);
}

static void merge_input(struct link *link, const struct property_list *own, bool is_first) {
  struct property_list *merged = &link->properties;
  size_t kept = 0;
  for (size_t i = 0; i < merged->count; i++) {
    struct property property = merged->items[i];
    const struct property *other = find_property(own, property.type);
    enum property_merge merge = merge_of(link, property.type);
    if (other)
      property.value =
          merge == PROPERTY_AND ? property.value & other->value : property.value | other->value;
    if (other || merge == PROPERTY_OR)
      merged->items[kept++] = property;
  }
  merged->count = kept;
  for (size_t i = 0; i < own->count; i++)
    if (is_first || merge_of(link, own->items[i].type) == PROPERTY_OR)
      set_bits(merged, own->items[i].type, own->items[i].value);
}

void merge_properties(struct link *link) {
  struct property_list own = {0};
  bool is_first = true;
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if (input->kind != INPUT_OBJECT || input->is_symbols_only)
      continue;
    read_properties(link, input, &own);
    merge_input(link, &own, is_first);
    is_first = false;
  }
  VECTOR_RELEASE(&own);
  if (link->settings->indirect_extern_access)
    add_property(link, PROPERTY_NEEDED, NEEDS_INDIRECT_EXTERN_ACCESS);
}

static int compare_types(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct property *)a)->type, ((const struct property *)b)->type);
}

void add_property_note(struct link *link) {
  struct property_list *list = &link->properties;
  sort_stable(list->items, list->count, sizeof *list->items, compare_types, NULL);
  struct buffer entries = {0};
  for (const struct property *at = list->items; at < VECTOR_END(list); at++) {
    if (!at->value && merge_of(link, at->type) != PROPERTY_OR_IF_ALL)
      continue;
    buffer_append_uint(&entries, at->type, sizeof at->type, false);
    buffer_append_uint(&entries, sizeof at->value, sizeof(uint32_t), false);
    buffer_append_uint(&entries, at->value, sizeof at->value, false);
    buffer_align(&entries, link->word_size);
  }
  if (entries.size) {
    link->synthetic.properties = add_synthetic_section(link, ".note.gnu.property", SHT_NOTE,
                                                       SHF_ALLOC, link->word_size, NULL);
    add_note(link, link->synthetic.properties, "GNU", NT_GNU_PROPERTY_TYPE_0,
             buffer_span(&entries));
  }
  buffer_release(&entries);
}
