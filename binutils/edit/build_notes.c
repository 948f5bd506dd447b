/* Merging the notes in which the annobin plugin records how each stretch of code was compiled.
   A note's name is the attribute, and its description is an address range. An empty description
   repeats the range of the last note of the same type. */
#include "binutils/edit/edit.h"

#include "bfdlite/elf/notes.h"
#include "support/bits.h"
#include "support/sort.h"

enum { NOTE_FOR_REGION = 0x100, NOTE_FOR_FUNCTION = 0x101, NOTE_ALIGNMENT = 4 };

struct build_attribute {
  uint32_t type;
  struct string name;
  uint64_t start, end;
};

struct build_attribute_list VECTOR(struct build_attribute);

/* Fails for notes in any form but the current one, which are then left alone. */
static bool read_attributes(struct span contents, struct elf_encoding encoding,
                            struct build_attribute_list *attributes) {
  struct build_attribute last[2] = {0};
  struct cursor notes = cursor_over(contents, encoding.big_endian);
  for (struct elf_note note; elf_next_note(&notes, NOTE_ALIGNMENT, &note);) {
    if ((note.type != NOTE_FOR_REGION && note.type != NOTE_FOR_FUNCTION) ||
        !string_starts_with(note.owner, "GA") ||
        (note.description.size && note.description.size != 2 * (size_t)elf_word_size(encoding)))
      return false;
    struct build_attribute *attribute = &last[note.type - NOTE_FOR_REGION];
    struct cursor range = cursor_over(note.description, encoding.big_endian);
    attribute->type = note.type;
    attribute->name = note.owner;
    if (note.description.size) {
      attribute->start = cursor_uint(&range, elf_word_size(encoding));
      attribute->end = cursor_uint(&range, elf_word_size(encoding));
    }
    if (attribute->start < attribute->end)
      VECTOR_PUSH(attributes, *attribute);
  }
  return !notes.failed;
}

static int compare_kinds(const struct build_attribute *a, const struct build_attribute *b) {
  if (a->type != b->type)
    return compare_u64(a->type, b->type);
  if (a->name.length != b->name.length)
    return compare_u64(a->name.length, b->name.length);
  return memcmp(a->name.data, b->name.data, a->name.length);
}

static int compare_by_kind(const void *a, const void *b, void *context) {
  (void)context;
  int order = compare_kinds(a, b);
  return order ? order
               : compare_u64(((const struct build_attribute *)a)->start,
                             ((const struct build_attribute *)b)->start);
}

/* The note with the format's version comes first in its range, and regions before functions. */
static int compare_by_range(const void *left, const void *right, void *context) {
  (void)context;
  const struct build_attribute *a = left;
  const struct build_attribute *b = right;
  if (a->start != b->start)
    return compare_u64(a->start, b->start);
  if (a->type != b->type)
    return compare_u64(a->type, b->type);
  int by_version = string_starts_with(b->name, "GA$\1") - string_starts_with(a->name, "GA$\1");
  return by_version ? by_version : compare_u64(b->end, a->end);
}

/* Joins the ranges of one attribute where they touch or overlap. */
static void join_ranges(struct build_attribute_list *attributes) {
  sort_stable(attributes->items, attributes->count, sizeof *attributes->items, compare_by_kind,
              NULL);
  size_t kept = 0;
  for (size_t i = 0; i < attributes->count; i++) {
    const struct build_attribute *attribute = &attributes->items[i];
    struct build_attribute *last = kept ? &attributes->items[kept - 1] : NULL;
    if (last && compare_kinds(last, attribute) == 0 && attribute->start <= last->end)
      last->end = max_u64(last->end, attribute->end);
    else
      attributes->items[kept++] = *attribute;
  }
  attributes->count = kept;
  sort_stable(attributes->items, attributes->count, sizeof *attributes->items, compare_by_range,
              NULL);
}

static void write_attributes(const struct build_attribute_list *attributes,
                             struct elf_encoding encoding, struct buffer *out) {
  bool big_endian = encoding.big_endian;
  for (size_t i = 0; i < attributes->count; i++) {
    const struct build_attribute *attribute = &attributes->items[i];
    bool repeats = i > 0 && attribute[-1].type == attribute->type &&
                   attribute[-1].start == attribute->start && attribute[-1].end == attribute->end;
    unsigned address_size = repeats ? 0 : elf_word_size(encoding);
    buffer_append_uint(out, attribute->name.length + 1, 4, big_endian);
    buffer_append_uint(out, 2 * address_size, 4, big_endian);
    buffer_append_uint(out, attribute->type, 4, big_endian);
    buffer_append(out, attribute->name.data, attribute->name.length);
    buffer_append_byte(out, 0);
    buffer_align(out, NOTE_ALIGNMENT);
    buffer_append_uint(out, attribute->start, address_size, big_endian);
    buffer_append_uint(out, attribute->end, address_size, big_endian);
  }
}

static void merge_section(const struct edit *edit, struct image_section *section) {
  struct build_attribute_list attributes = {0};
  struct buffer merged = {0};
  if (read_attributes(contents_of_section(section), edit->image.encoding, &attributes)) {
    join_ranges(&attributes);
    write_attributes(&attributes, edit->image.encoding, &merged);
  }
  if (merged.size && merged.size < section->size)
    set_section_contents(
        section, (struct span){arena_copy(edit->arena, merged.data, merged.size), merged.size});
  buffer_release(&merged);
  VECTOR_RELEASE(&attributes);
}

/* Only a linked file has the addresses. */
bool merge_build_notes(struct edit *edit) {
  if (!edit->settings->merges_notes || !is_linked(&edit->image))
    return true;
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    if (!section->is_removed && section->type == SHT_NOTE && section->size &&
        !section->relocation_count && starts_with(section->name, ".gnu.build.attributes"))
      merge_section(edit, section);
  }
  return true;
}
