#include "ld/input/attributes.h"

#include "ld/input/inputs.h"
#include "ld/report/messages.h"
#include "support/sort.h"

#include <inttypes.h>

/* One vendor's attributes, as one more file's are merged into them. */
struct merge {
  struct link *link;
  const struct input *input;
  bool is_first;
  attribute_merger *by_target;
  const struct attribute_vendor *vendor;
  const struct elf_attributes *own;
  struct elf_attributes *merged;
};

/* The number of rows, from ROW on, whose values make up one. */
static size_t part_count(const struct attribute_tag *row) {
  size_t count = 1;
  while (row[count].merge == ATTRIBUTE_CONTINUES)
    count++;
  return count;
}

static int compare_values(const struct attribute_tag *row, const struct elf_attributes *a,
                          const struct elf_attributes *b) {
  int order = 0;
  for (size_t i = 0; !order && i < part_count(row); i++) {
    struct elf_attribute left = elf_attribute_value(a, row[i].tag);
    struct elf_attribute right = elf_attribute_value(b, row[i].tag);
    order = compare_u64(left.number, right.number);
    if (!order)
      order = strcmp(left.text ? left.text : "", right.text ? right.text : "");
  }
  return order;
}

static bool is_unstated(const struct attribute_tag *row, const struct elf_attributes *attributes) {
  return compare_values(row, attributes, &(struct elf_attributes){0}) == 0;
}

static bool is_neutral(const struct attribute_tag *row, const struct elf_attributes *attributes) {
  return row->neutral && elf_attribute_value(attributes, row->tag).number == row->neutral;
}

static void adopt(const struct merge *merge, const struct attribute_tag *row) {
  for (size_t i = 0; i < part_count(row); i++)
    *elf_attribute_for(merge->merged, row[i].tag) = elf_attribute_value(merge->own, row[i].tag);
}

static const char *describe_value(struct link *link, const struct attribute_tag *row,
                                  const struct elf_attributes *attributes) {
  struct elf_attribute value = elf_attribute_value(attributes, row->tag);
  const char *name = value.text ? value.text : name_of_value(row->values, value.number);
  if (name)
    return name;
  const char *rest = part_count(row) > 1 ? describe_value(link, row + 1, attributes) : "";
  return arena_printf(link_arena(link), "%" PRIu64 "%s%s", value.number, *rest ? "." : "", rest);
}

static void report_clash(const struct merge *merge, const struct attribute_tag *row) {
  struct link *link = merge->link;
  if (!link->settings->allows_mismatch)
    report_error("%s: its attribute Tag_%s is %s, which clashes with %s in the files before it",
                 input_name(link, merge->input), row->name, describe_value(link, row, merge->own),
                 describe_value(link, row, merge->merged));
}

static void merge_agreeing(const struct merge *merge, const struct attribute_tag *row) {
  if (is_unstated(row, merge->own))
    return;
  if (is_unstated(row, merge->merged) || is_neutral(row, merge->merged))
    adopt(merge, row);
  else if (!is_neutral(row, merge->own))
    report_clash(merge, row);
}

static void merge_row(const struct merge *merge, const struct attribute_tag *row) {
  int order = compare_values(row, merge->own, merge->merged);
  if (!order)
    return;
  uint64_t own = elf_attribute_value(merge->own, row->tag).number;
  switch (row->merge) {
  case ATTRIBUTE_MUST_AGREE:
    merge_agreeing(merge, row);
    break;
  case ATTRIBUTE_ANY_BITS:
    elf_attribute_for(merge->merged, row->tag)->number |= own;
    break;
  case ATTRIBUTE_MERGED_BY_TARGET:
    break;
  default:
    if (merge->is_first || row->merge == (order > 0 ? ATTRIBUTE_GREATEST : ATTRIBUTE_LEAST))
      adopt(merge, row);
    else if (row->merge == ATTRIBUTE_IF_SAME)
      *elf_attribute_for(merge->merged, row->tag) = (struct elf_attribute){.tag = row->tag};
  }
}

/* A subsection says whether a tag may be ignored. Elsewhere, all that can be done is to keep its
   value if the files agree. */
static void merge_unknown(const struct merge *merge, const struct elf_attribute *attribute) {
  struct link *link = merge->link;
  if (merge->vendor->layout == ATTRIBUTES_IN_SCOPES) {
    const char *name = arena_printf(link_arena(link), "unknown_%" PRIu64, attribute->tag);
    struct attribute_tag rows[] = {{attribute->tag, name, .merge = ATTRIBUTE_MUST_AGREE}, {0}};
    if (merge->merged->count == MAX_ATTRIBUTES)
      bad_input(link, merge->input, "the files have more than %d attributes", MAX_ATTRIBUTES);
    merge_row(merge, rows);
  } else if (!merge->vendor->is_optional && attribute->number && !link->settings->allows_mismatch) {
    report_error("%s: the required attribute %" PRIu64 " of %s is not known",
                 input_name(link, merge->input), attribute->tag, merge->vendor->name);
  }
}

static void merge_vendor(const struct merge *merge) {
  if (merge->by_target)
    merge->by_target(merge->link, merge->input, merge->own, merge->merged);
  for (const struct attribute_tag *row = merge->vendor->tags; row->name; row += part_count(row))
    merge_row(merge, row);
  for (size_t i = 0; i < merge->own->count; i++)
    if (!attribute_tag_numbered(merge->vendor, merge->own->items[i].tag))
      merge_unknown(merge, &merge->own->items[i]);
}

static void check_unknown_subsections(struct link *link, const struct input *input,
                                      struct span bytes) {
  struct cursor parts = elf_attribute_parts(bytes, link->encoding.big_endian);
  for (struct attribute_part part; elf_next_attribute_part(&parts, &part);) {
    struct attribute_list list;
    if (attribute_vendor_is_public(part.vendor) &&
        !attribute_vendor_named(link->machine->attributes, string_of(part.vendor)) &&
        !(elf_next_attribute_list(&part, true, &list) && list.is_optional))
      report_error("%s: the required attributes %s are not known", input_name(link, input),
                   part.vendor);
  }
}

/* Assemblers put the section last. */
static struct input_section *find_section(const struct link *link, const struct input *input) {
  for (uint32_t i = input->section_count; i-- > 1;)
    if (input->sections[i] && input->sections[i]->type == link->machine->attributes->section_type)
      return input->sections[i];
  return NULL;
}

static struct span contents_of(const struct input_section *section) {
  return section ? (struct span){section->data, section->size} : (struct span){0};
}

static void read_vendor(struct link *link, const struct input *input, struct span bytes,
                        const struct attribute_vendor *vendor, struct elf_attributes *attributes) {
  if (!elf_read_attributes(bytes, link->encoding.big_endian, vendor, attributes))
    bad_input(link, input, "%s is damaged", link->machine->attributes->section_name);
}

void read_input_attributes(struct link *link, const struct input *input,
                           const struct attribute_vendor *vendor,
                           struct elf_attributes *attributes) {
  read_vendor(link, input, contents_of(find_section(link, input)), vendor, attributes);
}

static void merge_input(struct merge merge, struct span bytes, struct link_attributes *merged) {
  const struct attribute_scheme *scheme = merge.link->machine->attributes;
  for (size_t i = 0; i < scheme->vendor_count; i++) {
    struct elf_attributes own = {0};
    read_vendor(merge.link, merge.input, bytes, &scheme->vendors[i], &own);
    merge.vendor = &scheme->vendors[i];
    merge.own = &own;
    merge.merged = &merged->of_vendor[i];
    merge_vendor(&merge);
    VECTOR_RELEASE(&own);
  }
  if (scheme->has_subsections && !merge.link->settings->allows_mismatch)
    check_unknown_subsections(merge.link, merge.input, bytes);
}

void merge_attributes(struct link *link, attribute_merger *merge_by_target,
                      struct link_attributes *merged) {
  struct merge merge = {.link = link, .is_first = true, .by_target = merge_by_target};
  struct span last = {0};
  for (size_t i = 0; i < link->objects.count; i++) {
    merge.input = link->objects.items[i];
    if (merge.input->kind != INPUT_OBJECT || merge.input->is_symbols_only)
      continue;
    struct input_section *section = find_section(link, merge.input);
    struct span bytes = contents_of(section);
    /* Without the section a file says nothing, except that it lacks AArch64's features. */
    if (!section && !link->machine->attributes->has_subsections)
      continue;
    /* Most files of a program have the very same attributes. */
    if (bytes.size != last.size || (bytes.size && memcmp(bytes.data, last.data, bytes.size) != 0))
      merge_input(merge, bytes, merged);
    last = bytes;
    merge.is_first = false;
    if (section) {
      set_live(section, false);
      section->is_discarded = true;
    }
  }
}

struct input_section *add_attribute_section(struct link *link,
                                            const struct link_attributes *merged) {
  const struct attribute_scheme *scheme = link->machine->attributes;
  static struct buffer contents;
  for (size_t i = 0; i < scheme->vendor_count; i++)
    if (merged->of_vendor[i].count)
      elf_write_attributes(&contents, link->encoding.big_endian, &scheme->vendors[i],
                           &merged->of_vendor[i]);
  if (!contents.size)
    return NULL;
  struct input_section *section =
      add_synthetic_section(link, scheme->section_name, scheme->section_type, 0, 1, NULL);
  set_contents(section, buffer_span(&contents));
  return section;
}
