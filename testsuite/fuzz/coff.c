/* COFF objects, PE images and import stubs, through the neutral view. */
#include "bfdlite/object/object.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct arena arena = {0};
  struct object object;
  struct object_symbols symbols;
  if (object_open(&object, (struct span){data, size}, &arena, NULL) &&
      object_read_symbols(&object, OBJECT_SYMBOL_TABLE, &symbols, NULL)) {
    for (size_t i = 0; i < symbols.count; i++)
      object_symbol_letter(&symbols.items[i]);
    for (uint32_t i = 0; i < object.section_count; i++) {
      object_section_bytes(&object, &object.sections[i], &(struct span){0}, NULL);
      object_read_relocations(&object, &object.sections[i], &(struct object_relocations){0}, NULL);
    }
  }
  arena_release(&arena);
  return 0;
}
