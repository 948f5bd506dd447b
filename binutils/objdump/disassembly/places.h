/* Addresses as a disassembly names them: "401126 <main+0x10>". */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_PLACES_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_PLACES_H

#include "binutils/objdump/disassembly/colour.h"
#include "binutils/objdump/disassembly/disassembly.h"

struct place {
  const struct object_section *section; /* The one that is being listed. */
  const struct object_symbol *symbol;   /* If null, the section names the place. */
  uint64_t address;
};

/* The address of what names the place. One that the loader has yet to find has none of its own. */
static inline uint64_t place_base(const struct object *object, const struct place *place) {
  if (!place->symbol)
    return place->section->address;
  bool is_linked = object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC);
  return is_linked && object_symbol_is_undefined(place->symbol) ? place->address
                                                                : place->symbol->address;
}

/* Starts a block, with the address in full. */
void write_block_heading(struct writer *out, const struct object *object,
                         const struct place *place);

/* Starts a line of --prefix-addresses. */
void write_own_address(struct writer *out, const struct disassembly *disassembly,
                       const struct stretch *stretch, uint64_t address);

/* For an address that code in SECTION refers to. PALETTE is null for plain text. */
void write_target(struct writer *out, const struct disassembly *disassembly,
                  const struct object_section *section, uint64_t address,
                  const struct palette *palette);

#endif
