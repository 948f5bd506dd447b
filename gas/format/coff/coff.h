/* COFF objects for Windows: what the files of this folder share. */
#ifndef BINLITE_GAS_FORMAT_COFF_COFF_H
#define BINLITE_GAS_FORMAT_COFF_COFF_H

#include "gas/assembler.h"

struct coff_state {
  struct symbol *described; /* Between .def and .endef. */
  const struct symbol *first_global;
  struct name_map weak_aliases; /* From a weak external to the undefined symbol that it names. */
  struct seh_state *seh;
};

static inline struct coff_state *coff_state(const struct assembler *as) { return as->format_state; }

extern const struct assembler_format coff_assembler_format;
extern const struct directive coff_section_directives[], coff_symbol_directives[], seh_directives[];

/* The format's hooks for sections. */
void start_coff_section(struct section *section);
struct subsection *read_coff_section(struct assembler *as, bool allows_subsection);
struct section *coff_frame_section(struct assembler *as, const char *name, uint64_t flags,
                                   const struct section *code);

/* The section that holds the table called STEM for the functions in CODE: .xdata$f for .text$f.
   The linker keeps or drops it with CODE. */
struct section *companion_section(struct assembler *as, const char *stem,
                                  const struct section *code);

/* Four bytes with the distance of VALUE from the start of the program's image. */
void emit_image_address(struct assembler *as, struct value value);

/* Once all is read: reports a .seh_proc that is still open. */
void finish_seh(struct assembler *as);

/* After layout: turns each weak alias of an undefined symbol into a weak external. */
void settle_weak_aliases(struct assembler *as);

/* Adds the symbols that are to be written, and gives each its `output_index`. */
void add_coff_symbols(struct assembler *as);

void build_coff_image(struct assembler *as);

#endif
