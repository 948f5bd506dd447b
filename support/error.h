/* How a library says what went wrong without printing: it fills in the caller's `struct error`
   and returns false. The caller adds the file's name and reports it. */
#ifndef BINLITE_SUPPORT_ERROR_H
#define BINLITE_SUPPORT_ERROR_H

#include "support/compiler.h"

#include <stdbool.h>

struct error {
  char message[256];
};

/* ERROR may be null, for a caller that does not care why. */
void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_set_from_errno(struct error *error);

/* Puts "CONTEXT: " before the message, as the error travels up. */
void error_add_context(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `return FAIL(error, "...")`. Macros, so that the compiler sees the false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_WITH_ERRNO(error) (error_set_from_errno(error), false)

#endif
