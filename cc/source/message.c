/* Lays out messages as gcc does, which is the form that editors parse. */
#include "cc/source/message.h"

#include "support/diagnostics.h"
#include "support/program.h"
#include "support/writer.h"

enum {
  QUOTED_COLUMNS = 160, /* How much of a long line is shown on each side of the caret. */
  SHOWN_STEPS = 12,     /* How many includes, and how many macros, a message lists. */
};

static void write_includes(struct writer *out, struct unit *unit, struct location location) {
  struct location site = position_of(unit, location).source->included_at;
  for (unsigned shown = 1; site.offset; shown++) {
    struct position position = position_of(unit, site);
    site = shown < SHOWN_STEPS ? position.source->included_at : (struct location){0};
    write_format(out, "%21s %s:%u%c\n", shown == 1 ? "In file included from" : "from",
                 position.path, position.line, site.offset ? ',' : ':');
  }
}

static void write_quoted_line(struct writer *out, struct position position) {
  size_t caret = position.column - 1;
  size_t skipped = caret > QUOTED_COLUMNS ? caret - QUOTED_COLUMNS : 0;
  const char *line = position.line_text.data;
  size_t length = position.line_text.length;
  if (length > caret + QUOTED_COLUMNS)
    length = caret + QUOTED_COLUMNS;
  while (length > caret && (line[length - 1] == '\n' || line[length - 1] == '\r'))
    length--;
  write_format(out, "%5u | ", position.line);
  write_string(out, string_between(line + skipped, line + length));
  write_text(out, "\n      | ");
  for (size_t i = skipped; i < caret; i++) {
    bool continues_character = (line[i] & 0xc0) == 0x80;
    if (!continues_character)
      write_char(out, line[i] == '\t' ? '\t' : ' ');
  }
  write_text(out, "^\n");
}

static void write_entry(struct writer *out, struct unit *unit, struct location location,
                        const char *label, const char *text) {
  struct position position = position_of(unit, location);
  write_format(out, "%s:%u:%u: %s: %s\n", position.path, position.line, position.column, label,
               text);
  write_quoted_line(out, position);
}

static void write_expansions(struct writer *out, struct unit *unit, struct location location) {
  for (unsigned step = 1; location.expansion; step++) {
    const struct expansion *expansion = &unit->expansions.items[location.expansion - 1];
    location = expansion->site;
    if (step < SHOWN_STEPS || !location.expansion)
      write_entry(
          out, unit, location, "note",
          arena_printf(&unit->arena, "in expansion of macro '%s'", expansion->macro->text.data));
  }
}

static void report(struct unit *unit, enum severity severity, struct location location,
                   const char *text) {
  static const char *const labels[] = {"note", "warning", "error"};
  struct writer out = {0};
  if (location.offset) {
    write_includes(&out, unit, outermost_site(unit, location));
    write_entry(&out, unit, location, labels[severity], text);
    write_expansions(&out, unit, location);
  } else {
    write_format(&out, "%s: %s: %s\n", program_name(), labels[severity], text);
  }
  report_text(severity, writer_text(&out));
  writer_release(&out);
}

static _Noreturn void give_up(struct unit *unit, struct location location, struct location earlier,
                              const char *format, va_list arguments) {
  struct writer text = {0};
  write_vformat(&text, format, arguments);
  report(unit, SEVERITY_ERROR, location, writer_c_string(&text));
  if (earlier.offset)
    report(unit, SEVERITY_NOTE, earlier, "the earlier one is here");
  if (unit->abandon)
    unit->abandon(unit->abandon_context);
  program_exit(EXIT_FAILURE);
}

void fail_with_arguments(struct unit *unit, struct location location, const char *format,
                         va_list arguments) {
  give_up(unit, location, (struct location){0}, format, arguments);
}

void fail_at(struct unit *unit, struct location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail_with_arguments(unit, location, format, arguments);
}

void fail_conflict(struct unit *unit, struct location location, struct location earlier,
                   const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  give_up(unit, location, earlier, format, arguments);
}

static bool option_is(const char *option, const char *prefix, const char *topic) {
  return starts_with(option, prefix) && same_text(option + strlen(prefix), topic);
}

/* Returns false if the -W options turn TOPIC off. */
static bool choose_severity(const struct settings *settings, const char *topic,
                            enum severity *severity) {
  bool is_enabled = true;
  *severity = settings->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING;
  for (size_t i = 0; i < settings->warning_options.count; i++) {
    const char *option = settings->warning_options.items[i];
    if (option_is(option, "no-", topic) || same_text(option, topic))
      is_enabled = same_text(option, topic);
    else if (option_is(option, "error=", topic))
      *severity = SEVERITY_ERROR;
    else if (option_is(option, "no-error=", topic))
      *severity = SEVERITY_WARNING;
  }
  return is_enabled && !settings->hides_warnings;
}

void warn_at(struct unit *unit, struct location location, const char *topic, const char *format,
             ...) {
  enum severity severity;
  if (!choose_severity(&unit->settings, topic, &severity))
    return;
  if (location.offset && !same_text(topic, "cpp") && position_of(unit, location).is_system)
    return;
  struct writer text = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&text, format, arguments);
  va_end(arguments);
  write_format(&text, " [-W%s%s]", severity == SEVERITY_ERROR ? "error=" : "", topic);
  report(unit, severity, location, writer_c_string(&text));
  writer_release(&text);
  unit->has_errors |= severity == SEVERITY_ERROR;
}
