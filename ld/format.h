/* What the linker knows of an object format: one table of hooks. Scripts, the ranking of symbols,
   garbage collection, layout and reports are the same for every format, and never test for one. */
#ifndef BINLITE_LD_FORMAT_H
#define BINLITE_LD_FORMAT_H

#include "ld/input/input.h"

typedef void link_pass(struct link *link);

struct link_format {
  /* The text of the built-in script for this link's target and settings. */
  const char *(*default_script_text)(struct link *link);

  /* Lists the system's library folders for the link's target. */
  link_pass *list_default_folders;

  /* The passes that ld/main.c leaves to the format, in their order. */

  /* Makes every section that the link may need, so that the script can place it. */
  link_pass *create_synthetic_sections;
  /* Defines those of the linker's own symbols that are in use. */
  link_pass *define_linker_symbols;
  /* Decides which symbols other modules get to see. */
  link_pass *choose_exports;
  /* Finds the stubs, slots and work for the loader that the code needs. */
  link_pass *scan_relocations;
  link_pass *size_synthetic_sections;
  /* Adds the headers and the symbol table, and gives each section its offset in the file. */
  link_pass *plan_file;
  /* For --out-implib. */
  link_pass *write_import_library;

  /* The value of SIZEOF_HEADERS, as the layout stands. */
  uint64_t (*headers_size)(const struct link *link);

  /* Called each time that layout has settled. Only the final call reports anything. */
  void (*make_segments)(struct link *link, bool is_final);

  /* Sizes the relocations whose packed size depends on addresses. Returns whether they grew. */
  bool (*pack_relocations)(struct link *link);
};

extern const struct link_format elf_format;

#endif
