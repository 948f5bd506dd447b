/* The text of --sframe, for readelf and objdump. */
#ifndef BINLITE_BINUTILS_INSPECT_SFRAME_H
#define BINLITE_BINUTILS_INSPECT_SFRAME_H

#include "bfdlite/elf/file.h"
#include "support/writer.h"

/* Shows section INDEX, whose name is NAME. On failure, what could be read has been shown. */
bool write_sframe_section(struct writer *out, const struct elf_file *file, uint32_t index,
                          const char *name, struct error *error);

#endif
