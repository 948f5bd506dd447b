/* What the linker knows of an object format: one table of hooks. Scripts, the ranking of symbols,
   garbage collection, layout and reports are the same for every format, and never test for one. */
#ifndef BINLITE_LD_FORMAT_H
#define BINLITE_LD_FORMAT_H

#include "bfdlite/target/target.h"
#include "ld/input/input.h"

struct output_file;

typedef void link_pass(struct link *link);

/* One way to spell the file that -lNAME means. */
struct library_name {
  const char *prefix, *suffix;
  bool is_shared;
};

struct link_format {
  const char *default_output;
  const char *installed_library_suffix; /* Of those that are searched for a missing symbol. */
  const char *main_substitute;  /* What the C library's own `main` calls, or null if it has none. */
  bool has_only_zdebug;         /* A compressed section is marked by its name, and by no flag. */
  bool has_symbol_versions;     /* An @ in a symbol's name starts a version. */
  bool binds_names_at_run_time; /* A shared library may leave symbols undefined. */
  bool serves_debuggers; /* Its plan_file makes the debug indexes and the separate debug file. */
  bool groups_by_dollar; /* An orphan NAME$SUFFIX goes to NAME, in the order of the suffixes. */

  /* The machine of the object or the library in BYTES. Null if it is not of this format. */
  const struct target *(*machine_of)(struct span bytes);

  /* The names to try for -l in each folder, up to one with a null suffix. */
  const struct library_name *(*library_names)(struct link *link);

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

  /* The rest may be null, and so may each of the passes above. */

  /* The table that takes this one's place under -r. */
  const struct link_format *relocatable_format;

  /* Called each time that layout has settled. Only the final call reports anything. */
  void (*make_segments)(struct link *link, bool is_final);

  /* Sizes the relocations whose packed size depends on addresses. Returns whether they grew. */
  bool (*pack_relocations)(struct link *link);

  /* Called once the scripts are read, and before any input is. */
  link_pass *start;

  /* Takes an input that is neither an object nor an archive. Returns false if it is a script. */
  bool (*load_other_file)(struct link *link, const char *path, struct span bytes);

  /* The linker reads every object in ELF's terms. These give those terms to an object of another
     format, on any thread: first its section headers, symbols and groups, and then, once the
     sections that stay are made, their relocations. */
  void (*describe_object)(struct link *link, struct input *input);
  void (*attach_relocations)(struct link *link, struct input *input);

  /* Called after the last input of each round of resolution. It may demand symbols. */
  link_pass *finish_loading;

  /* Passes: the last chance to add files, and to change output sections before layout. */
  link_pass *complete_inputs, *adjust_outputs;

  /* Sees each piece of the output as it is written, on any thread, and then the whole file. */
  void (*observe_output)(struct link *link, uint64_t offset, struct span bytes);
  bool (*finish_output)(struct link *link, struct output_file *file, struct error *error);
};

extern const struct link_format elf_format, pe_format;

/* The machine of the object or the library in BYTES, or null if it is neither. */
const struct target *machine_in_any_format(struct span bytes);

#endif
