/* What ar does to a library. Each operation reports its own failures. */
#ifndef BINLITE_BINUTILS_AR_OPERATIONS_H
#define BINLITE_BINUTILS_AR_OPERATIONS_H

#include "binutils/ar/library.h"
#include "support/writer.h"

typedef void library_operation(struct library *library, struct string_list operands);

/* These take every member if there are no operands. */
library_operation list_members, print_members, extract_members;

library_operation append_members, replace_members, delete_members, move_members;

typedef void member_visitor(struct library *library, const struct member *member, void *context);

/* Visits the members that OPERANDS name, or all if there are none. Reports those that are missing.
 */
void visit_members(struct library *library, struct string_list operands, member_visitor *visit,
                   void *context);

/* The line for MEMBER in a listing. */
void describe_member(struct writer *out, const struct member *member, bool is_verbose,
                     bool shows_offset);

/* For the v modifier, a line such as "x - NAME". */
void announce(const struct library *library, char action, const char *name);

/* Runs the MRI librarian script on standard input. */
void run_mri_script(const struct ar_settings *settings);

#endif
