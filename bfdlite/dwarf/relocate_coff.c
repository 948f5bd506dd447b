/* COFF keeps each addend in the field itself, so relocating is adding an address to it. */
#include "bfdlite/coff/file.h"
#include "bfdlite/dwarf/relocate.h"

static bool holds_address(const struct relocation_type *type) {
  return type->kind == RELOCATION_ABSOLUTE || type->kind == RELOCATION_IMAGE_RELATIVE ||
         type->kind == RELOCATION_SECTION_RELATIVE;
}

bool coff_relocate_copy(struct object *object, const struct object_section *section,
                        const struct section_copy *copy, struct error *error) {
  struct object_relocations relocations;
  if (!object_read_relocations(object, section, &relocations, error))
    return false;
  for (size_t i = 0; i < relocations.count; i++) {
    const struct object_relocation *relocation = &relocations.items[i];
    const struct relocation_type *type = target_relocation(object->target, relocation->type);
    if (!type || !holds_address(type) || !relocation->symbol)
      continue;
    if (!span_holds((struct span){copy->bytes, copy->size}, relocation->offset, type->size))
      return FAIL(error, "relocation %zu is out of bounds", i);
    const struct object_section *home = relocation->symbol->section;
    uint64_t value = relocation->symbol->address - home->address;
    if (copy->placement && type->kind != RELOCATION_SECTION_RELATIVE)
      value += copy->placement[home->native_index];
    uint8_t *field = copy->bytes + relocation->offset;
    store_uint(field, load_uint(field, type->size, false) + value, type->size, false);
    if (copy->relocated)
      VECTOR_PUSH(copy->relocated, relocation->offset);
  }
  return true;
}
