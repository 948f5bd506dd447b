/* Completions for bash and zsh, written from the option table. Operands complete as files. */
#include "support/option_text.h"

#include "support/program.h"

static bool takes_equals(const struct option_text *option, const char *spelling) {
  return option->argument[0] == '=' && starts_with(spelling, "--");
}

void write_bash_completion(struct writer *out, const struct command *command) {
  write_format(out, "_bl_%s() {\n  local word=${COMP_WORDS[COMP_CWORD]} options='\n",
               program_name());
  struct option_texts options = documented_options(command, &(struct arena){0});
  for (size_t i = 0; i < options.count; i++) {
    const struct option_text *option = &options.items[i];
    for (size_t j = 0; j < option->spellings.count; j++) {
      const char *spelling = option->spellings.items[j];
      write_format(out, "    %s%s\n", spelling, takes_equals(option, spelling) ? "=" : "");
    }
  }
  write_format(out,
               "  '\n"
               "  [[ $word == -* ]] || return 0\n"
               "  mapfile -t COMPREPLY < <(compgen -W \"$options\" -- \"$word\")\n"
               "  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace\n"
               "}\n"
               "complete -o default -F _bl_%s bl-%s\n",
               program_name(), program_name());
}

/* For a specification of zsh's _arguments, inside single quotes. */
static void write_zsh_escaped(struct writer *out, const char *text) {
  for (; *text; text++) {
    if (*text == '\'')
      write_text(out, "'\\'");
    else if (strchr("[]:\\", *text))
      write_char(out, '\\');
    write_char(out, (char)(*text == '\n' ? ' ' : *text));
  }
}

/* The mark after a spelling that tells _arguments where the argument goes. */
static const char *zsh_argument_place(const struct option_row *row, const char *spelling) {
  bool is_long = starts_with(spelling, "--");
  if (option_argument_is_optional(row))
    return is_long ? "=-" : "-";
  if (ends_with(spelling, "="))
    return "-";
  return is_long ? "=" : "+";
}

static void write_zsh_option(struct writer *out, const struct option_row *row,
                             const char *spelling) {
  bool is_letter = !spelling[2];
  bool has_argument =
      row->argument && !(is_letter && row->names && option_argument_is_optional(row));
  write_format(out, "  '*%s%s[", spelling, has_argument ? zsh_argument_place(row, spelling) : "");
  write_zsh_escaped(out, row->help);
  write_char(out, ']');
  if (has_argument) {
    write_text(out, option_argument_is_optional(row) ? "::" : ":");
    write_zsh_escaped(out, row->argument);
    write_text(out, ":_files");
  }
  write_text(out, "' \\\n");
}

void write_zsh_completion(struct writer *out, const struct command *command) {
  write_format(out, "#compdef bl-%s\n_arguments%s \\\n", program_name(),
               command->style == OPTION_STYLE_GNU ? " -s" : "");
  struct option_texts options = documented_options(command, &(struct arena){0});
  for (size_t i = 0; i < options.count; i++)
    for (size_t j = 0; j < options.items[i].spellings.count; j++)
      write_zsh_option(out, options.items[i].row, options.items[i].spellings.items[j]);
  write_text(out, "  '*:file:_files'\n");
}
