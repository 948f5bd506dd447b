/* The list of object formats that the assembler writes. */
#include "gas/format/format.h"

#include "gas/format/coff/coff.h"
#include "gas/format/elf/elf.h"

const struct assembler_format *assembler_format_for(const struct target *machine) {
  static const struct assembler_format *const formats[] = {
      [FORMAT_ELF] = &elf_assembler_format,
      [FORMAT_COFF] = &coff_assembler_format,
  };
  return formats[machine->format];
}
