/* The directives that every target has. Each file of this folder has a table of its own. */
#ifndef BINLITE_GAS_DIRECTIVES_DIRECTIVES_H
#define BINLITE_GAS_DIRECTIVES_DIRECTIVES_H

#include "gas/assembler.h"

extern const struct directive conditional_directives[], control_directives[], data_directives[],
    note_directives[], section_directives[], space_directives[], symbol_directives[];

void directives_init(struct assembler *as);

const struct directive *find_directive_in_any_case(struct assembler *as, struct string name);

/* Null if there is none. */
static inline const struct directive *find_directive(struct assembler *as, struct string name) {
  const struct name_entry *entry = name_map_find(&as->directives, name);
  return LIKELY(entry) ? entry->pointer : find_directive_in_any_case(as, name);
}

/* Reports that NAME is no directive. */
void reject_directive(struct assembler *as, struct string name);

bool is_conditional_directive(const struct directive *directive);

/* Handlers that a target may give other names. */
void directive_integers(struct assembler *as, int size);
void directive_floats(struct assembler *as, int format); /* enum float_format */
void directive_ignore(struct assembler *as, int unused);

/* Reads the operands of .comm. Returns the symbol if it has become a common one. A local symbol
   gets its room in LOCAL_HOME. */
struct symbol *read_common(struct assembler *as, struct section *local_home);

/* `NAME = VALUE`, from the equals sign. */
void read_assignment(struct assembler *as, struct string name);
void define_command_line_symbols(struct assembler *as);

/* Pads with the byte FILL up to the offset DESTINATION. */
void move_origin(struct assembler *as, const struct expression *destination, uint8_t fill);

/* Around instructions that must stay in one bundle. */
void bundle_open(struct assembler *as);
void bundle_close(struct assembler *as);

/* Once all is read, does what the command line asks of sections. */
void finish_sections(struct assembler *as);

#endif
