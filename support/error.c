#include "support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, const char *format, ...) {
  if (!error)
    return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void error_set_from_errno(struct error *error) {
  int cause = errno;
  error_set(error, "%s", strerror(cause));
  errno = cause;
}

void error_add_context(struct error *error, const char *format, ...) {
  if (!error)
    return;
  /* A long context is cut short, to leave room for the cause. */
  char context[sizeof error->message / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(context, sizeof context, format, arguments);
  va_end(arguments);
  struct error cause = *error;
  error_set(error, "%s: %s", context, cause.message);
}
