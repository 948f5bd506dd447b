/* What the assembler needs from an object format: one table of facts and hooks. Generic code never
   tests for a format. Sections and symbols are described in ELF's terms for every format. */
#ifndef BINLITE_GAS_FORMAT_FORMAT_H
#define BINLITE_GAS_FORMAT_FORMAT_H

#include "gas/target/target.h"

struct assembler_format {
  /* Tables of directives, and then null. They replace the generic ones of the same name. */
  const struct directive *const *directives;

  /* Reads the operands of .section, and finds or makes the section. Only .pushsection allows a
     subsection's number. Null after an error. */
  struct subsection *(*read_section)(struct assembler *as, bool allows_subsection);

  /* All is read, and layout is next. */
  void (*finish)(struct assembler *as);
  /* Every label has its address, and sections may still be added. May be null. */
  void (*after_layout)(struct assembler *as);
  /* Fills in `as->image`. */
  void (*build_image)(struct assembler *as);
};

const struct assembler_format *assembler_format_for(const struct target *machine);

#endif
