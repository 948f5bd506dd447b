/* The parts that the linker's messages are made of. Any thread may use them. */
#ifndef BINLITE_LD_REPORT_MESSAGES_H
#define BINLITE_LD_REPORT_MESSAGES_H

#include "ld/link.h"

/* "main.o", or "libc.a(puts.o)". */
const char *input_name(struct link *link, const struct input *input);

/* NAME as the user wants it shown. */
const char *demangled(struct link *link, struct string name);

/* Demangled, unless the user has asked otherwise. A section's symbol gives the section's name. */
const char *shown_name(struct link *link, const struct symbol *symbol);

/* "main.o: in function `main':\nmain.c:3", with as much as is known about OFFSET in the section
   that has INDEX in INPUT. */
const char *describe_place(struct link *link, struct input *input, uint32_t index, uint64_t offset);

/* The same on one line: "main.o:main.c:3". */
const char *describe_place_briefly(struct link *link, struct input *input, uint32_t index,
                                   uint64_t offset);

/* Shows the line of source for that place, if the file can be read. */
void quote_source(struct input *input, uint32_t index, uint64_t offset);

/* Heeds --no-warnings. */
void link_warning(const struct link *link, const char *format, ...) PRINTF_LIKE(2, 3);

/* Reports an error or a warning, or nothing, as REACTION says. The default is a warning. */
void react(const struct link *link, enum reaction reaction, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For an input that is damaged or of no use. */
_Noreturn void bad_input(struct link *link, const struct input *input, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Tells --error-handling-script, if there is one, what is missing. */
void run_error_script(const struct link *link, const char *kind, const char *name);

/* Ends the program if the link has failed so far. */
void exit_if_errors(const struct link *link);

#endif
