/* Errors and warnings about the source: the file and line, the text with a caret, and the chain of
   macros that led there. A statement gets one error at most, and the run goes on. */
#ifndef BINLITE_GAS_MESSAGES_H
#define BINLITE_GAS_MESSAGES_H

#include "gas/assembler.h"

/* The caret is under the next thing to be read. */
void error_here(struct assembler *as, const char *format, ...) PRINTF_LIKE(2, 3);

/* The caret is under TEXT, which is part of the current statement. */
void error_at_text(struct assembler *as, const char *text, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The caret is under the statement's first word. */
void error_in_statement(struct assembler *as, const char *format, ...) PRINTF_LIKE(2, 3);
void warn_in_statement(struct assembler *as, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fatal_in_statement(struct assembler *as, const char *format, ...) PRINTF_LIKE(2, 3);

/* For what comes to light after its statement has been read. LOCATION may be NO_LOCATION. */
void error_at(struct assembler *as, uint32_t location, const char *format, ...) PRINTF_LIKE(3, 4);
void warn_at(struct assembler *as, uint32_t location, const char *format, ...) PRINTF_LIKE(3, 4);

/* For `return REJECT(as, "...")` in a parser. */
#define REJECT(as, ...) (error_here(as, __VA_ARGS__), false)

#endif
