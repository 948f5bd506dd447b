/* Finding things in an image by their addresses. */
#include "binutils/objdump/coff/parts.h"

#include "support/diagnostics.h"

static struct image_place place_in(const struct view *view, const struct object_section *section,
                                   uint64_t offset) {
  struct span bytes;
  if (!section || !object_section_bytes(view->object, section, &bytes, NULL) || !bytes.size)
    return (struct image_place){.bytes = {view->object->bytes.data, 0}};
  return (struct image_place){section, span_from(bytes, offset)};
}

/* An image's sections are in order of address. */
struct image_place place_at(const struct view *view, uint64_t address) {
  const struct object *object = view->object;
  address += object->coff->header.image_base;
  size_t low = 0;
  for (size_t high = object->section_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (object->sections[middle].address <= address)
      low = middle + 1;
    else
      high = middle;
  }
  const struct object_section *section = low ? &object->sections[low - 1] : NULL;
  bool is_inside = section && address - section->address < section->size;
  return place_in(view, is_inside ? section : NULL, is_inside ? address - section->address : 0);
}

const char *string_at(const struct view *view, uint64_t address) {
  const char *text = span_string(place_at(view, address).bytes, 0);
  return text ? text : "<corrupt>";
}

struct image_place find_directory(const struct view *view, enum pe_directory directory,
                                  const char *description) {
  struct pe_extent extent = view->object->coff->header.directories[directory];
  if (!extent.size)
    return place_in(view, NULL, 0);
  struct image_place place = place_at(view, extent.address);
  if (!place.section)
    report_warning("%s: there is %s, but no section holds it", view->file->name, description);
  return place;
}

void write_directory_place(const struct view *view, enum pe_directory directory,
                           const char *description, const struct object_section *section) {
  const struct pe_header *header = &view->object->coff->header;
  write_format(view->out, "\nThere is %s in ", description);
  write_name(view->out, &options.names, section->name);
  write_format(view->out, " at 0x%" PRIx64 "\n",
               header->image_base + header->directories[directory].address);
}

struct image_place section_place(const struct view *view, const struct object_section *section) {
  return place_in(view, section, 0);
}
