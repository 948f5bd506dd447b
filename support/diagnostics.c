#include "support/diagnostics.h"

#include "support/descriptor.h"
#include "support/parallel.h"
#include "support/program.h"
#include "support/terminal.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Messages are built on the stack, since one of them is "out of memory". */
enum { PIECE_SIZE = 1024, MESSAGE_SIZE = 16 << 10 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned counts[SEVERITY_ERROR + 1];

static void write_visibly(struct string text) {
  /* Even in a file or a pipe, since a log of messages is soon shown on a terminal. */
  static struct terminal_guard guard = {.state = GUARD_ON};
  write_guarded(STDERR_FILENO, &guard, text);
}

static void write_in_style(const char *style, struct string text) {
  write_fully(STDERR_FILENO, style, strlen(style));
  write_visibly(text);
  write_fully(STDERR_FILENO, TERMINAL_PLAIN, strlen(TERMINAL_PLAIN));
}

/* The part of LINE that says what kind of message it is: "warning:" or the like where there is
   such a word, or else the program's name. It is empty in a line that only continues a message. */
static struct string find_label(struct string line, enum severity *severity) {
  static const struct {
    const char *text;
    enum severity severity;
  } labels[] = {
      {": error: ", SEVERITY_ERROR},     {": Error: ", SEVERITY_ERROR},
      {": warning: ", SEVERITY_WARNING}, {": Warning: ", SEVERITY_WARNING},
      {": note: ", SEVERITY_NOTE},       {": Info: ", SEVERITY_NOTE},
  };
  for (size_t i = 0; i < COUNT_OF(labels); i++) {
    size_t length = strlen(labels[i].text);
    const char *found = memmem(line.data, line.length, labels[i].text, length);
    if (found) {
      *severity = labels[i].severity;
      return string_between(found + 2, found + length - 1);
    }
  }
  size_t length = strlen(program_name());
  bool has_name =
      line.length > length && string_starts_with(line, program_name()) && line.data[length] == ':';
  return (struct string){line.data, has_name ? length + 1 : 0};
}

static void write_in_colour(enum severity severity, struct string text) {
  static const char *const colours[] = {[SEVERITY_NOTE] = TERMINAL_CYAN,
                                        [SEVERITY_WARNING] = TERMINAL_MAGENTA,
                                        [SEVERITY_ERROR] = TERMINAL_RED};
  for (struct string line; string_next_field(&text, '\n', &line);) {
    struct string label = find_label(line, &severity);
    if (label.length) {
      write_in_style(TERMINAL_BOLD, string_between(line.data, label.data));
      write_in_style(colours[severity], label);
    }
    write_visibly(string_between(label.data + label.length, line.data + line.length));
    write_visibly(string_of("\n"));
  }
}

static void write_message(enum severity severity, struct string text) {
  pthread_mutex_lock(&lock);
  counts[severity]++;
  if (terminal_wants_colour(STDERR_FILENO))
    write_in_colour(severity, text);
  else
    write_visibly(text);
  pthread_mutex_unlock(&lock);
}

void report_text(enum severity severity, struct string text) {
  if (!parallel_write_catch_up())
    flush_standard_output();
  write_message(severity, text);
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

void fatal_at_once(const char *message) {
  char line[PIECE_SIZE];
  snprintf(line, sizeof line, "%s: %s\n", program_name(), message);
  write_message(SEVERITY_ERROR, string_of(line));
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
