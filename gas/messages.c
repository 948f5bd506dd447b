/* Laying out a message about the source. */
#include "gas/messages.h"

#include "gas/location.h"
#include "gas/options.h"
#include "support/bits.h"
#include "support/diagnostics.h"

enum {
  MESSAGE_LIMIT = 10000,
  CALLERS_SHOWN = 20,
  COLUMNS_AROUND_CARET = 100,
};

static void write_place(struct assembler *as, struct writer *out, uint32_t location) {
  if (location == NO_LOCATION) {
    const struct input *input = &as->input;
    write_string(out, input->file_name.data ? input->file_name : string_of("as"));
    write_text(out, ": ");
    return;
  }
  struct file_line place = location_file_line(as, location);
  write_format(out, "%.*s:%u: ", STRING_ARGUMENTS(place.file), place.line);
}

static bool continues_character(char byte) { return ((unsigned char)byte & 0xc0) == 0x80; }

static void write_line_and_caret(struct assembler *as, struct writer *out, uint32_t location) {
  size_t column;
  struct string line = location_line_text(as, location, &column);
  size_t first = column - min_u64(column, COLUMNS_AROUND_CARET);
  size_t last = min_u64(line.length, column + COLUMNS_AROUND_CARET);
  write_text(out, "  | ");
  write_bytes(out, line.data + first, last - first);
  write_text(out, "\n  | ");
  for (size_t i = first; i < column; i++)
    if (!continues_character(line.data[i]))
      write_char(out, line.data[i] == '\t' ? '\t' : ' ');
  write_text(out, "^\n");
}

static void write_callers(struct assembler *as, struct writer *out, uint32_t location) {
  unsigned depth = 0;
  for (const struct source *source = location_source(as, location); source->caller;
       source = location_source(as, source->caller)) {
    bool is_outermost = !location_source(as, source->caller)->caller;
    if (++depth > CALLERS_SHOWN && !is_outermost)
      continue;
    write_place(as, out, source->caller);
    if (source->kind == SOURCE_FILE)
      write_text(out, " Info: included from here\n");
    else
      write_format(out, " Info: %s`%.*s' invoked from here\n",
                   source->kind == SOURCE_MACRO ? "macro " : "", STRING_ARGUMENTS(source->name));
  }
}

static PRINTF_LIKE(4, 0) void report(struct assembler *as, enum severity severity,
                                     uint32_t location, const char *format, va_list arguments) {
  if (severity == SEVERITY_WARNING &&
      (options.warnings == WARNINGS_HIDDEN || as->message_count >= MESSAGE_LIMIT))
    return;
  struct writer out = {0};
  write_place(as, &out, location);
  write_text(&out, severity == SEVERITY_ERROR ? "Error: " : "Warning: ");
  write_vformat(&out, format, arguments);
  write_char(&out, '\n');
  if (location != NO_LOCATION) {
    write_line_and_caret(as, &out, location);
    if (!options.hides_context)
      write_callers(as, &out, location);
  }
  report_text(severity, writer_text(&out));
  writer_release(&out);
  if (++as->message_count >= MESSAGE_LIMIT && severity == SEVERITY_ERROR) {
    report_error("stopping at the limit of %d messages", MESSAGE_LIMIT);
    longjmp(as->abandon, 1);
  }
}

/* TEXT may be elsewhere, in the definition of a symbol that is being read again. */
static PRINTF_LIKE(3, 0) void fail_statement(struct assembler *as, const char *text,
                                             const char *format, va_list arguments) {
  if (as->statement_failed)
    return;
  as->statement_failed = true;
  bool is_in_statement = (uintptr_t)text >= (uintptr_t)as->statement &&
                         (uintptr_t)text <= (uintptr_t)as->input.frame.end;
  report(as, SEVERITY_ERROR, location_of(as, is_in_statement ? text : as->statement), format,
         arguments);
}

void error_here(struct assembler *as, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_statement(as, as->pos + strspn(as->pos, " \t"), format, arguments);
  va_end(arguments);
}

void error_at_text(struct assembler *as, const char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_statement(as, text, format, arguments);
  va_end(arguments);
}

void error_in_statement(struct assembler *as, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_statement(as, as->statement, format, arguments);
  va_end(arguments);
}

void warn_in_statement(struct assembler *as, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(as, SEVERITY_WARNING, statement_location(as), format, arguments);
  va_end(arguments);
}

void fatal_in_statement(struct assembler *as, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(as, SEVERITY_ERROR, statement_location(as), format, arguments);
  va_end(arguments);
  longjmp(as->abandon, 1);
}

void error_at(struct assembler *as, uint32_t location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(as, SEVERITY_ERROR, location, format, arguments);
  va_end(arguments);
}

void warn_at(struct assembler *as, uint32_t location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(as, SEVERITY_WARNING, location, format, arguments);
  va_end(arguments);
}
