/* The list of object formats that the assembler writes. */
#include "gas/format/format.h"

#include "gas/format/elf/elf.h"

const struct assembler_format *assembler_format_for(const struct target *machine) {
  (void)machine;
  return &elf_assembler_format;
}
