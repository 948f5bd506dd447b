/* The sections that describe the output file itself, and the writing of that file. */
#ifndef BINLITE_LD_OUTPUT_OUTPUT_H
#define BINLITE_LD_OUTPUT_OUTPUT_H

#include "ld/link.h"

/* Names the output. From then until release_output, a failure removes any file of that name,
   unless it is an input. */
void claim_output(struct link *link);
void release_output(void);

/* The steps of plan_file, in order. Each may add output sections at the end of the list. */
void plan_groups(struct link *link);
void plan_symbol_table(struct link *link);
void compress_debug_sections(struct link *link);
void plan_section_names(struct link *link);

/* Puts TABLE at the end of the section table. */
void append_output(struct link *link, struct output_section *table);

/* A symbol as the output's tables have it, less its name. */
struct elf_symbol output_symbol(const struct link *link, const struct symbol *symbol);

/* The index of the output section that a symbol is listed under, or zero. */
uint32_t output_section_index(const struct symbol *symbol);

/* A symbol of a type or binding that only GNU systems know shows in the file's header. */
static inline void note_gnu_extensions(struct link *link, const struct symbol *symbol) {
  if (UNLIKELY(symbol->type == STT_GNU_IFUNC || symbol->binding == STB_GNU_UNIQUE) &&
      symbol->state == SYMBOL_DEFINED)
    link->file.uses_gnu_extensions = true;
}

/* The symbol that names the group which OUTPUT holds. */
struct symbol *group_signature(const struct output_section *output);

/* Finds the address where the program starts. */
void choose_entry(struct link *link);

/* The file's header with the segment table, and the section table. */
section_writer write_file_header, write_section_table;

/* Writes the output. It takes its name only if the link has had no error. */
void write_output(struct link *link);

/* For --out-implib. */
void write_import_library(struct link *link);

#endif
