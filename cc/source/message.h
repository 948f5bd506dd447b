/* Errors and warnings that show the source line, and the includes and macros that led there. */
#ifndef BINLITE_CC_SOURCE_MESSAGE_H
#define BINLITE_CC_SOURCE_MESSAGE_H

#include "cc/source/unit.h"

#include <stdarg.h>

/* The first error ends the program. */
_Noreturn void fail_at(struct unit *unit, struct location location, const char *format, ...)
    PRINTF_LIKE(3, 4);
_Noreturn void fail_with_arguments(struct unit *unit, struct location location, const char *format,
                                   va_list arguments) PRINTF_LIKE(3, 0);

/* An error about something that clashes with what was said at EARLIER. */
_Noreturn void fail_conflict(struct unit *unit, struct location location, struct location earlier,
                             const char *format, ...) PRINTF_LIKE(4, 5);

/* TOPIC is the warning's name in -Wno-TOPIC and -Werror=TOPIC. System headers get no warnings. */
void warn_at(struct unit *unit, struct location location, const char *topic, const char *format,
             ...) PRINTF_LIKE(4, 5);

#endif
