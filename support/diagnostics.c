#include "support/diagnostics.h"

#include "support/output_file.h"
#include "support/parallel.h"
#include "support/program.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Messages are built on the stack, since one of them is "out of memory". */
enum { PIECE_SIZE = 1024, MESSAGE_SIZE = 16 << 10 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned counts[SEVERITY_ERROR + 1];

static void write_visibly(struct string text) {
  char piece[PIECE_SIZE];
  size_t used = 0;
  for (size_t i = 0; i < text.length; i++) {
    char character = text.data[i];
    if (character != '\n' && character != '\t' &&
        !printable_length((struct string){&character, 1})) {
      piece[used++] = '^';
      character ^= 0x40;
    }
    piece[used++] = character;
    if (used + 2 > sizeof piece || i + 1 == text.length) {
      write_fully(STDERR_FILENO, piece, used);
      used = 0;
    }
  }
}

void report_text(enum severity severity, struct string text) {
  if (!parallel_write_catch_up())
    flush_standard_output();
  pthread_mutex_lock(&lock);
  counts[severity]++;
  write_visibly(text);
  pthread_mutex_unlock(&lock);
}

PRINTF_LIKE(2, 0)
static void report(enum severity severity, const char *format, va_list arguments) {
  char message[MESSAGE_SIZE];
  int prefix = snprintf(message, sizeof message, "%s: %s", program_name(),
                        severity == SEVERITY_WARNING ? "warning: " : "");
  vsnprintf(message + prefix, sizeof message - (size_t)prefix, format, arguments);
  size_t length = strlen(message);
  message[length] = '\n';
  report_text(severity, (struct string){message, length + 1});
}

void report_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(SEVERITY_ERROR, format, arguments);
  va_end(arguments);
}

void report_warning(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(SEVERITY_WARNING, format, arguments);
  va_end(arguments);
}

void report_note(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(SEVERITY_NOTE, format, arguments);
  va_end(arguments);
}

void fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(SEVERITY_ERROR, format, arguments);
  va_end(arguments);
  program_exit(EXIT_FAILURE);
}

static unsigned count_of_severity(enum severity severity) {
  pthread_mutex_lock(&lock);
  unsigned count = counts[severity];
  pthread_mutex_unlock(&lock);
  return count;
}

unsigned error_count(void) { return count_of_severity(SEVERITY_ERROR); }

unsigned warning_count(void) { return count_of_severity(SEVERITY_WARNING); }
