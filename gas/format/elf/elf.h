/* ELF objects: what the files of this folder share. */
#ifndef BINLITE_GAS_FORMAT_ELF_ELF_H
#define BINLITE_GAS_FORMAT_ELF_ELF_H

#include "gas/assembler.h"

extern const struct assembler_format elf_assembler_format;
extern const struct directive elf_symbol_directives[], elf_note_directives[];

/* Reads `NAME[, SUBSECTION][, "FLAGS"[, @TYPE[, ...]]]`. */
struct subsection *read_section_request(struct assembler *as, bool allows_subsection);

/* Once all is read: the sections of .gnu_attribute and of --noexecstack. */
void write_closing_notes(struct assembler *as);

/* After layout: the notes of --generate-missing-build-notes. */
void write_build_notes(struct assembler *as);

void build_elf_image(struct assembler *as);

/* Part of that: adds the symbols that are to be written, and gives each its `output_index`. */
void add_elf_symbols(struct assembler *as);

#endif
