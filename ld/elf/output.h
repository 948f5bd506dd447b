/* The shape of an ELF output: its built-in script, its segments, and the sections and headers that
   describe the file itself. */
#ifndef BINLITE_LD_ELF_OUTPUT_H
#define BINLITE_LD_ELF_OUTPUT_H

#include "ld/link.h"

const char *elf_script_text(struct link *link);
void list_elf_folders(struct link *link);

/* The size of the file's header and its segment table. */
uint64_t headers_size(const struct link *link);

/* Adds the sections that describe the others, numbers them all, and gives them file offsets. */
void plan_file(struct link *link);

/* Makes the segments from the addresses as they stand. Only the final call reports anything. */
void make_segments(struct link *link, bool is_final);

/* Adds a segment that covers OUTPUT, for a target's add_segments. OUTPUT may be null. */
struct segment *add_segment(struct link *link, uint32_t type, uint32_t flags,
                            struct output_section *output);

/* The steps of plan_file, in order. Each may add output sections at the end of the list. */
void plan_groups(struct link *link);
void plan_symbol_table(struct link *link);
void plan_section_names(struct link *link);

/* The last of those steps: adds the names of the sections, and gives everything its file offset. */
void place_outputs(struct link *link);

/* For --separate-debug-file. Returns how many sections come before the debug sections. */
size_t put_debug_sections_last(struct link *link);

/* Moves all but the first SHARED_COUNT sections, with the symbol table, into the debug file's plan.
 */
void plan_debug_file(struct link *link, size_t shared_count);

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

/* The file's header with the segment table, and the section table. */
section_writer write_file_header, write_section_table;

/* For --out-implib. */
void write_import_library(struct link *link);

#endif
