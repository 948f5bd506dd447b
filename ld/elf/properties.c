/* Program properties: what all of the code supports, and what any of it needs. */
#include "bfdlite/elf/notes.h"
#include "ld/elf/parts.h"
#include "ld/input/inputs.h"
#include "support/sort.h"

#define FIRST_AND_PROPERTY 0xb0000000U
#define FIRST_OR_PROPERTY 0xb0008000U
#define LAST_OR_PROPERTY 0xb000ffffU
#define PROPERTY_NEEDED FIRST_OR_PROPERTY
#define PROPERTY_MEMORY_SEAL 3U
#define NEEDS_INDIRECT_EXTERN_ACCESS 1U

static struct property *find_property(const struct property_list *list, uint32_t type) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].type == type)
      return &list->items[i];
  return NULL;
}

static enum property_merge merge_of(const struct link *link, uint32_t type) {
  if (type == GNU_PROPERTY_STACK_SIZE)
    return PROPERTY_MAXIMUM;
  if (type == GNU_PROPERTY_NO_COPY_ON_PROTECTED)
    return PROPERTY_OR;
  if (type >= FIRST_AND_PROPERTY && type <= LAST_OR_PROPERTY)
    return type < FIRST_OR_PROPERTY ? PROPERTY_AND : PROPERTY_OR;
  return link->target->property_merge ? link->target->property_merge(type) : PROPERTY_DROP;
}

/* In bytes. A property with no data says something by being there. */
static unsigned data_size(const struct link *link, uint32_t type) {
  if (type == GNU_PROPERTY_NO_COPY_ON_PROTECTED || type == PROPERTY_MEMORY_SEAL)
    return 0;
  return type == GNU_PROPERTY_STACK_SIZE ? link->word_size : sizeof(uint32_t);
}

/* Adds bits to a property, or raises a size. */
static void add_value(struct property_list *list, uint32_t type, uint64_t value) {
  struct property *known = find_property(list, type);
  if (!known)
    VECTOR_PUSH(list, (struct property){type, value});
  else if (type == GNU_PROPERTY_STACK_SIZE)
    known->value = max_u64(known->value, value);
  else
    known->value |= value;
}

static void read_properties(const struct link *link, const struct input *input,
                            struct property_list *list) {
  list->count = 0;
  if (!input->properties.size)
    return;
  struct cursor notes = cursor_over(input->properties, link->encoding.big_endian);
  for (struct elf_note note; elf_next_note(&notes, link->word_size, &note);) {
    if (note.type != NT_GNU_PROPERTY_TYPE_0 || !string_is(note.owner, "GNU"))
      continue;
    struct cursor entries = cursor_over(note.description, link->encoding.big_endian);
    for (struct elf_property entry; elf_next_property(&entries, link->encoding, &entry);)
      if (entry.data.size == data_size(link, entry.type) &&
          merge_of(link, entry.type) != PROPERTY_DROP)
        add_value(list, entry.type,
                  entry.data.size ? load_uint(entry.data.data, (unsigned)entry.data.size,
                                              link->encoding.big_endian)
                                  : 1);
  }
}

uint32_t input_property(const struct link *link, const struct input *input, uint32_t type) {
  struct property_list list = {0};
  read_properties(link, input, &list);
  const struct property *property = find_property(&list, type);
  uint32_t value = property ? (uint32_t)property->value : 0;
  VECTOR_RELEASE(&list);
  return value;
}

uint32_t output_property(const struct link *link, uint32_t type) {
  const struct property *property = find_property(&link->properties, type);
  return property ? (uint32_t)property->value : 0;
}

void add_property(struct link *link, uint32_t type, uint32_t bits) {
  if (bits)
    add_value(&link->properties, type, bits);
}

static bool needs_every_input(enum property_merge merge) {
  return merge == PROPERTY_AND || merge == PROPERTY_OR_IF_ALL;
}

static void merge_input(struct link *link, const struct property_list *own, bool is_first) {
  struct property_list *merged = &link->properties;
  size_t kept = 0;
  for (size_t i = 0; i < merged->count; i++) {
    struct property property = merged->items[i];
    const struct property *other = find_property(own, property.type);
    enum property_merge merge = merge_of(link, property.type);
    if (other && needs_every_input(merge))
      property.value =
          merge == PROPERTY_AND ? property.value & other->value : property.value | other->value;
    if (other || !needs_every_input(merge))
      merged->items[kept++] = property;
  }
  merged->count = kept;
  for (size_t i = 0; i < own->count; i++)
    if (is_first || !needs_every_input(merge_of(link, own->items[i].type)))
      add_value(merged, own->items[i].type, own->items[i].value);
}

static void apply_options(struct link *link) {
  const struct settings *settings = link->settings;
  if (settings->stack_size && link->properties.count)
    add_value(&link->properties, GNU_PROPERTY_STACK_SIZE, settings->stack_size);
  add_property(link, PROPERTY_MEMORY_SEAL, settings->seals_memory);
  if (settings->indirect_extern_access == CHOICE_YES)
    add_property(link, PROPERTY_NEEDED, NEEDS_INDIRECT_EXTERN_ACCESS);
  struct property *needed = find_property(&link->properties, PROPERTY_NEEDED);
  if (needed && settings->indirect_extern_access == CHOICE_NO)
    needed->value &= ~(uint64_t)NEEDS_INDIRECT_EXTERN_ACCESS;
  link->forbids_copies = settings->no_copy_relocations ||
                         output_property(link, PROPERTY_NEEDED) & NEEDS_INDIRECT_EXTERN_ACCESS;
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
  apply_options(link);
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
    buffer_append_uint(&entries, at->type, sizeof at->type, link->encoding.big_endian);
    unsigned size = data_size(link, at->type);
    buffer_append_uint(&entries, size, sizeof(uint32_t), link->encoding.big_endian);
    if (size)
      buffer_append_uint(&entries, at->value, size, link->encoding.big_endian);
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
