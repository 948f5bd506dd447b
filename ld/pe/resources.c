/* An image has one tree of resources, so those of all inputs are merged. */
#include "bfdlite/coff/resource.h"
#include "ld/input/inputs.h"
#include "ld/pe/pe.h"
#include "ld/report/messages.h"

struct resource_section {
  struct buffer bytes;
  struct resource_fields address_fields;
};

static void take_from_object(struct link *link, const struct input *input,
                             struct resource_list *resources) {
  struct error error;
  if (!resources_read_coff(resources, &input->coff->file, input_name(link, input), &error))
    bad_input(link, input, "%s", error.message);
  for (uint32_t i = 1; i < input->section_count; i++) {
    struct input_section *section = input->sections[i];
    if (section && is_in_group(section, ".rsrc")) {
      section->is_discarded = true;
      set_live(section, false);
    }
  }
}

static void write_resources(struct link *link, const struct input_section *section, uint8_t *out) {
  const struct resource_section *tree = section->subject;
  memcpy(out, tree->bytes.data, tree->bytes.size);
  add_section_address(link, section, out, tree->address_fields.items, tree->address_fields.count);
}

void merge_resources(struct link *link) {
  struct resource_list resources = {0};
  struct error error;
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->coff && link->objects.items[i]->coff->has_resources)
      take_from_object(link, link->objects.items[i], &resources);
  for (size_t i = 0; i < link->pe->resource_files.count; i++) {
    const struct resource_file *file = &link->pe->resource_files.items[i];
    if (!resources_read_res(&resources, file->bytes, file->path, &error))
      fatal("%s: %s", file->path, error.message);
  }
  if (!resources.count)
    return;
  struct resource_section *tree = ARENA_NEW(link_arena(link), struct resource_section);
  if (!resources_merge(&resources, link_arena(link), &error) ||
      !resources_write_section(&resources, &tree->bytes, &tree->address_fields, &error))
    fatal("%s", error.message);
  struct input_section *section = add_synthetic_section(link, ".rsrc", SHT_PROGBITS, SHF_ALLOC,
                                                        sizeof(uint64_t), write_resources);
  section->subject = tree;
  section->size = tree->bytes.size;
  VECTOR_RELEASE(&resources);
}
