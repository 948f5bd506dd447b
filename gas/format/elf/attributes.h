/* Build attributes: what the targets that have them share. */
#ifndef BINLITE_GAS_FORMAT_ELF_ATTRIBUTES_H
#define BINLITE_GAS_FORMAT_ELF_ATTRIBUTES_H

#include "gas/assembler.h"

/* Reads a number, or Tag_NAME for one of VENDOR's tags. */
bool parse_attribute_tag(struct assembler *as, const struct attribute_vendor *vendor,
                         uint64_t *tag);

/* Appends VENDOR's part to the machine's section of attributes. */
void emit_attributes(struct assembler *as, const struct attribute_vendor *vendor,
                     const struct elf_attributes *attributes);

#endif
