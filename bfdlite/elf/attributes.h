/* Build attributes, which say what a compiler assumed of the processor. A section has a part for
   each vendor. These functions deal with one vendor's attributes of the whole file. */
#ifndef BINLITE_BFDLITE_ELF_ATTRIBUTES_H
#define BINLITE_BFDLITE_ELF_ATTRIBUTES_H

#include "support/buffer.h"
#include "support/vector.h"

/* An odd tag has a text, and an even one a number. */
struct elf_attribute {
  uint64_t tag, number;
  const char *text;
};

/* By rising tag. */
struct elf_attributes VECTOR(struct elf_attribute);

/* The attribute with TAG, which is added, without a value, if it is not there. */
struct elf_attribute *elf_attribute_for(struct elf_attributes *attributes, uint64_t tag);

/* Adds those in the contents of a section. Fails if it is damaged. */
bool elf_read_attributes(struct span section, bool big_endian, const char *vendor,
                         struct elf_attributes *attributes);

/* Appends the contents of a section. Attributes without a value are left out. */
void elf_write_attributes(struct buffer *out, bool big_endian, const char *vendor,
                          const struct elf_attributes *attributes);

#endif
