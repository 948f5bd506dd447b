/* --out-implib: an object with nothing but the addresses of the output's global symbols. */
#include "ld/elf/output.h"
#include "ld/input/loader.h"
#include "ld/relocate/address.h"
#include "support/output_file.h"

void write_import_library(struct link *link) {
  const struct link_target *target = link->target;
  struct image image;
  image_init(&image, link->encoding, ET_REL, link->machine->machine, link->machine->uses_addends);
  image.header.flags = target->header_flags ? target->header_flags(link) : 0;
  for (size_t i = 0; i < link->symbols.count; i++) {
    const struct symbol *symbol = link->symbols.items[i];
    if (symbol->state != SYMBOL_DEFINED || symbol->is_forced_local ||
        symbol->file == link->internal ||
        (target->is_for_import_library && !target->is_for_import_library(link, symbol)))
      continue;
    image_add_symbol(&image, &(struct image_symbol){.name = symbol->name,
                                                    .value = symbol_address(symbol),
                                                    .size = symbol->size,
                                                    .special_section = SHN_ABS,
                                                    .binding = symbol->binding,
                                                    .type = symbol->type,
                                                    .other = symbol->other});
  }
  const char *path = link->settings->import_library;
  struct span bytes = object_from_image(link, &image);
  struct error error;
  if (!output_save(path, OUTPUT_DATA, &bytes, 1, &error))
    fatal("cannot write %s: %s", path, error.message);
}
