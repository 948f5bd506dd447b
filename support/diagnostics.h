/* Messages on standard error. Any thread may report. Control characters in a message, other than
   tab and newline, are made visible, and a terminal gets colour. Only programs report; the
   libraries return a struct error. */
#ifndef BINLITE_SUPPORT_DIAGNOSTICS_H
#define BINLITE_SUPPORT_DIAGNOSTICS_H

#include "support/compiler.h"
#include "support/string.h"

#include <stdarg.h>

/* "PROGRAM: MESSAGE". By custom a message starts with the file's name. The program goes on, and
   program_finish then returns a failing status. */
void report_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* "PROGRAM: warning: MESSAGE". */
void report_warning(const char *format, ...) PRINTF_LIKE(1, 2);

/* "PROGRAM: MESSAGE", for what is neither an error nor a warning. */
void report_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* Reports an error, removes unfinished outputs and exits with status 1. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same from anywhere, even under a lock that other threads wait for: it does not wait for
   earlier output or messages. */
_Noreturn void fatal_at_once(const char *message);

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* A message that the caller has laid out itself, such as one that quotes a source line.
   TEXT is whole lines, and gets no prefix. */
void report_text(enum severity severity, struct string text);

unsigned error_count(void);
unsigned warning_count(void);

#endif
