/* The man page, written from a program's option table and its struct manual. */
#include "support/option_text.h"

#include "support/program.h"

#include <ctype.h>

/* In roff, a line that starts with a dot or a quote is a request, and a plain dash is a hyphen. */
static void write_escaped(struct writer *out, const char *text) {
  for (const char *next = text; *next; next++) {
    bool starts_line = next == text || next[-1] == '\n';
    if (starts_line && *next == '.')
      write_text(out, "\\&.");
    else if (*next == '\'')
      write_text(out, "\\(aq");
    else if (*next == '\\')
      write_text(out, "\\e");
    else if (*next == '-')
      write_text(out, "\\-");
    else
      write_char(out, *next);
  }
}

static void write_in_font(struct writer *out, char font, const char *text) {
  write_format(out, "\\f%c", font);
  write_escaped(out, text);
  write_text(out, "\\fR");
}

/* The installed name: bl-as, or arm-none-eabi-as if the program was started under a triple. */
static const char *page_name(struct arena *arena) {
  struct triple triple = program_triple();
  return triple.name.length ? program_qualified_name()
                            : arena_printf(arena, "bl-%s", program_name());
}

static void write_heading(struct writer *out, const struct command *command) {
  struct arena arena = {0};
  const char *name = page_name(&arena);
  write_text(out, ".TH ");
  for (const char *letter = name; *letter; letter++)
    write_char(out, (char)toupper((unsigned char)*letter));
  write_format(out, " 1 \"\" \"binlite %s\" \"User Commands\"\n.nh\n.ad l\n", binlite_version());
  write_text(out, ".SH NAME\n");
  write_escaped(out, arena_printf(&arena, "%s - %s", name, command->summary));
  write_text(out, "\n.SH SYNOPSIS\n");
  write_in_font(out, 'B', name);
  write_escaped(out, arena_printf(&arena, " %s\n", command->usage));
  arena_release(&arena);
}

static void write_description(struct writer *out, const struct manual *manual) {
  struct arena arena = {0};
  write_text(out, ".SH DESCRIPTION\n");
  struct string rest = string_of(manual->description);
  for (struct string paragraph; string_next_field(&rest, '\n', &paragraph);) {
    write_text(out, paragraph.data == manual->description ? "" : ".PP\n");
    write_escaped(out, arena_copy_string(&arena, paragraph));
    write_char(out, '\n');
  }
  arena_release(&arena);
}

static void write_examples(struct writer *out, const struct manual *manual) {
  write_text(out, ".SH EXAMPLES\n");
  for (size_t i = 0; i < MOST_EXAMPLES && manual->examples[i].command; i++) {
    write_text(out, i ? ".PP\n" : "");
    write_escaped(out, manual->examples[i].purpose);
    write_text(out, ":\n.IP\n.EX\n");
    write_escaped(out, manual->examples[i].command);
    write_text(out, "\n.EE\n.nh\n"); /* .EE turns hyphenation on again. */
  }
}

static void write_exit_statuses(struct writer *out, const struct manual *manual) {
  write_text(out, ".SH EXIT STATUS\n.TP\n.B 0\nSuccess.\n.TP\n.B 1\n");
  write_escaped(out, manual->failure);
  write_text(out, "\nA mistake in the command line, or output that is lost, gives 1 too.\n");
}

static void write_option(struct writer *out, const struct option_text *option) {
  if (option->heading)
    write_format(out, ".SS %s\n", option->heading);
  write_text(out, ".TP\n");
  for (size_t i = 0; i < option->spellings.count; i++) {
    write_text(out, i ? ", " : "");
    write_in_font(out, 'B', option->spellings.items[i]);
  }
  write_in_font(out, 'I', option->argument);
  write_char(out, '\n');
  write_escaped(out, option->row->help);
  write_char(out, '\n');
}

/* In a footer, a line at the margin is a paragraph. One that is indented by two spaces has a term,
   two or more spaces, and its help, which lines that are indented further go on with. */
static void write_footer_line(struct writer *out, char *line) {
  size_t indent = strspn(line, " ");
  char *text = line + indent;
  if (indent == 0) {
    write_text(out, ".PP\n");
  } else if (indent == 2) {
    char *gap = strstr(text, "  ");
    if (gap)
      *gap++ = '\0';
    write_text(out, ".TP\n");
    write_in_font(out, 'B', text);
    write_char(out, '\n');
    if (!gap)
      return;
    text = gap + strspn(gap, " ");
  }
  write_escaped(out, text);
  write_char(out, '\n');
}

static void write_footer(struct writer *out, const struct command *command) {
  struct arena arena = {0};
  struct writer footer = {0};
  command->write_help_footer(&footer);
  write_text(out, ".SH NOTES\n");
  struct string rest = writer_text(&footer);
  for (struct string line; string_next_field(&rest, '\n', &line);)
    if (line.length)
      write_footer_line(out, arena_copy_string(&arena, line));
  writer_release(&footer);
  arena_release(&arena);
}

static const char closing_sections[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B BINLITE_THREADS\nThe most threads to use. Output is the same for any number.\n"
    ".TP\n.B NO_COLOR\nIf set and not empty, messages are not coloured.\n"
    ".SH SEE ALSO\n"
    "The manual, in\n.I share/doc/binlite\nunder the prefix of the installation. Its\n"
    ".I compatibility.md\n"
    "lists each difference from GNU binutils.\n";

void write_manual_page(struct writer *out, const struct command *command) {
  write_heading(out, command);
  write_description(out, command->manual);
  write_examples(out, command->manual);
  write_text(out, ".SH OPTIONS\n");
  struct option_texts options = documented_options(command, &(struct arena){0});
  for (size_t i = 0; i < options.count; i++)
    write_option(out, &options.items[i]);
  write_text(out, ".TP\n\\fB@\\fIFILE\\fR\nRead more arguments from FILE\n");
  if (command->write_help_footer)
    write_footer(out, command);
  write_exit_statuses(out, command->manual);
  write_text(out, closing_sections);
}
