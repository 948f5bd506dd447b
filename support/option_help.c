/* --help, written from the option table. */
#include "support/options.h"

#include "support/program.h"

enum { HELP_COLUMN = 32, LINE_WIDTH = 100 };

static void write_names(struct writer *line, const struct option_row *row,
                        enum option_style style) {
  struct string names = string_of(row->names);
  for (struct string name; string_next_field(&names, '|', &name);) {
    write_text(line, style == OPTION_STYLE_COMPILER && !row->builtin ? "-" : "--");
    write_string(line, name);
    if (names.length)
      write_text(line, ", ");
  }
}

static void write_argument(struct writer *line, const struct option_row *row,
                           enum option_style style) {
  bool optional = option_argument_is_optional(row);
  if (row->names && style != OPTION_STYLE_COMPILER)
    write_text(line, optional ? "[=" : "=");
  else if (optional)
    write_char(line, '[');
  else if (!strchr("=,", line->pos[-1]))
    write_char(line, ' ');
  write_text(line, row->argument + optional);
}

/* Fills the help column with TEXT, breaking lines at spaces and at newlines. */
static void write_wrapped(struct writer *out, const char *text) {
  enum { ROOM = LINE_WIDTH - HELP_COLUMN };
  for (;;) {
    size_t length = strcspn(text, "\n");
    const char *space = length > ROOM ? memrchr(text, ' ', ROOM + 1) : NULL;
    if (space)
      length = (size_t)(space - text);
    write_bytes(out, text, length);
    write_char(out, '\n');
    if (!text[length])
      return;
    text += length + 1;
    write_spaces(out, HELP_COLUMN);
  }
}

static void write_entry(struct writer *out, const char *spellings, const char *help) {
  write_left(out, spellings, HELP_COLUMN);
  if (strlen(spellings) + 2 > HELP_COLUMN) {
    write_char(out, '\n');
    write_spaces(out, HELP_COLUMN);
  }
  write_wrapped(out, help);
}

static void write_row(struct writer *out, const struct option_row *row, enum option_style style) {
  struct writer line = {0};
  write_spaces(&line, row->letters || style == OPTION_STYLE_COMPILER ? 2 : 6);
  for (const char *letter = row->letters; letter && *letter; letter++)
    write_format(&line, "-%c%s", *letter, letter[1] || row->names ? ", " : "");
  if (row->names)
    write_names(&line, row, style);
  if (row->argument)
    write_argument(&line, row, style);
  write_entry(out, writer_c_string(&line), row->help);
  writer_release(&line);
}

static void write_rows(struct writer *out, const struct option_row *row, enum option_style style) {
  for (; !option_table_ends(row); row++) {
    if (row->include)
      write_rows(out, row->include, style);
    else if (row->help)
      write_row(out, row, style);
  }
}

void write_help(struct writer *out, const struct command *command) {
  write_format(out, "Usage: %s %s\n%s\n\nOptions:\n", program_name(), command->usage,
               command->summary);
  write_rows(out, command->options, command->style);
  write_entry(out, "  @FILE", "Read more arguments from FILE");
  if (command->write_help_footer)
    command->write_help_footer(out);
}
