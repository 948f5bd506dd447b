/* Addresses as a disassembly names them: "401126 <main+0x10>". */
#ifndef BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_PLACES_H
#define BINLITE_BINUTILS_OBJDUMP_DISASSEMBLY_PLACES_H

#include "binutils/objdump/disassembly/colour.h"
#include "binutils/objdump/disassembly/disassembly.h"

struct place {
  const struct object_section *section; /* The one that is being listed. */
  struct label label;                   /* If it has no symbol, the section names the place. */
  uint64_t address;
};

/* ADDRESS, named after the label of its stretch. */
static inline struct place place_in(const struct stretch *stretch, uint64_t address) {
  return (struct place){stretch->code->section,
                        stretch->label ? *stretch->label : (struct label){0}, address};
}

/* The place that an instruction refers to. Before a link, a relocation may say where that is. */
struct place place_of_reference(const struct disassembly *disassembly,
                                const struct code_section *code, const struct line *line);

/* A faster write_target for the place that nearly any instruction refers to, in plain text. For any
   other, it writes nothing and fails. */
bool write_plain_target(struct writer *out, const struct disassembly *disassembly,
                        const struct code_section *code, const struct line *line);

/* Where a branch goes. Fails if a relocation sends it out of its section. */
bool find_local_target(const struct code_section *code, const struct line *line, uint64_t *target);

/* Starts a block, with the address in full. */
void write_block_heading(struct writer *out, const struct object *object,
                         const struct place *place);

/* Starts a line of --prefix-addresses. */
void write_own_address(struct writer *out, const struct disassembly *disassembly,
                       const struct stretch *stretch, uint64_t address);

/* For a place that code refers to. PALETTE is null for plain text. */
void write_target(struct writer *out, const struct disassembly *disassembly,
                  const struct place *place, const struct palette *palette);

#endif
