/* Reads an instruction table, for the generator of any instruction set.

   A row is a line of fields with blanks between them, and "#" starts a comment. A backslash makes
   the next character an ordinary one. The line "$name = text" defines an abbreviation,
   and of those that fit what follows a "$", the longest counts.
   A row with {a,b} in it stands for one row with a and one with b. Lists in the same kind of
   bracket advance together; the kinds {} <> () multiply, with {} changing slowest. */
#ifndef BINLITE_OPCODES_GENERATOR_TABLE_H
#define BINLITE_OPCODES_GENERATOR_TABLE_H

#include "support/compiler.h"
#include "support/string.h"

enum { TABLE_MAX_FIELDS = 24 };

/* The fields last only as long as the call that they are given to. */
struct table_row {
  const char *fields[TABLE_MAX_FIELDS];
  size_t field_count;
};

/* Calls ADD_ROW for each row, in order. */
void table_read(const char *path, void (*add_row)(const struct table_row *row));

/* Ends the generator with a message, which names the line if one is being read. */
_Noreturn void table_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* A generator keeps its results in arrays of fixed size. This fails if COUNT items do not fit. */
void table_check_room(size_t count, size_t capacity, const char *what);

/* Prints the definition of an array called VARIABLE. */
void table_print_numbers(const char *variable, const uint16_t *numbers, size_t count);

/* Fails if any of the output has been lost. */
void table_finish_output(void);

#endif
