/* What the assembler needs from an object format: one table of facts and hooks. Generic code never
   tests for a format. Sections and symbols are described in ELF's terms for every format. A hook
   may be null unless its comment says that it is needed. */
#ifndef BINLITE_GAS_FORMAT_FORMAT_H
#define BINLITE_GAS_FORMAT_FORMAT_H

#include "gas/target/target.h"

struct assembler_format {
  /* Tables of directives, and then null. They replace the generic ones of the same name. */
  const struct directive *const *directives;

  bool has_at_signs_in_names; /* Unless a modifier such as @SECREL32 follows. */
  /* No other object can replace a global definition, unless it is weak or in a COMDAT section. */
  bool binds_globals_early;

  /* Options have been read, and no section has been made. */
  void (*start)(struct assembler *as);
  /* Gives a new section what follows from its name. */
  void (*start_section)(struct section *section);
  /* Needed. Reads the operands of .section, and finds or makes the section. Only .pushsection
     allows a subsection's number. Null after an error. */
  struct subsection *(*read_section)(struct assembler *as, bool allows_subsection);

  /* The section for the call frames of CODE's functions, if not all go in the one called NAME. */
  struct section *(*frame_section)(struct assembler *as, const char *name, uint64_t flags,
                                   const struct section *code);

  /* Needed. All is read, and layout is next. */
  void (*finish)(struct assembler *as);
  /* Needed. Every label has its address, and sections may still be added. */
  void (*after_layout)(struct assembler *as);
  /* Needed. Fills in `as->image`. */
  void (*build_image)(struct assembler *as);
  /* The size of one relocation in the file, for claiming the file's room early. */
  size_t (*relocation_size)(const struct assembler *as);
};

const struct assembler_format *assembler_format_for(const struct target *machine);

#endif
