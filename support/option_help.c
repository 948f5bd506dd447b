/* --help, written from the option table. */
#include "support/option_text.h"

#include "support/program.h"

enum { HELP_COLUMN = 32, LINE_WIDTH = 100 };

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

static void write_option(struct writer *out, const struct option_text *option) {
  struct writer line = {0};
  /* Long names line up, whether or not a letter comes first. */
  write_spaces(&line, starts_with(option->spellings.items[0], "--") ? 6 : 2);
  for (size_t i = 0; i < option->spellings.count; i++)
    write_format(&line, "%s%s", i ? ", " : "", option->spellings.items[i]);
  write_text(&line, option->argument);
  write_entry(out, writer_c_string(&line), option->row->help);
  writer_release(&line);
}

void write_help(struct writer *out, const struct command *command) {
  write_format(out, "Usage: %s %s\n%s\n", program_name(), command->usage, command->summary);
  struct option_texts options = documented_options(command, &(struct arena){0});
  for (size_t i = 0; i < options.count; i++) {
    const char *heading = options.items[i].heading;
    if (heading || !i)
      write_format(out, "\n%s:\n", heading ? heading : "Options");
    write_option(out, &options.items[i]);
  }
  write_entry(out, "  @FILE", "Read more arguments from FILE");
  if (command->write_help_footer)
    command->write_help_footer(out);
}
