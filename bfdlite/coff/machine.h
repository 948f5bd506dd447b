/* The machines whose COFF files can be read, and their relocation types. */
#ifndef BINLITE_BFDLITE_COFF_MACHINE_H
#define BINLITE_BFDLITE_COFF_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct coff_relocation_type {
  const char *name;
  uint8_t size; /* Of a field that holds a plain address or offset, as in DWARF. Otherwise 0. */
  bool is_section_relative, is_pc_relative;
};

struct coff_machine {
  uint16_t number, elf_number;
  bool is_64;
  const char *object_format, *big_object_format, *image_format; /* "pe-i386" and its kin. */
  const char *symbol_prefix;                                    /* Of every C name. */
  uint8_t code_alignment_power;                                 /* Where a section states none. */
  const struct coff_relocation_type *relocations;
  size_t relocation_count;
  /* The types in an import's stub: for a name's address in the image, and for the jump. */
  uint16_t image_address_type, jump_type;
};

/* Null for a machine that is not known. */
const struct coff_machine *coff_machine(uint16_t number);

/* Every machine in turn, then null. */
const struct coff_machine *coff_machine_at(size_t index);

/* Null for a type that the machine does not have. */
const struct coff_relocation_type *coff_relocation_type(const struct coff_machine *machine,
                                                        uint32_t type);

#endif
