/* What is written from a program's option table: --help, the man page and shell completions. */
#ifndef BINLITE_SUPPORT_OPTION_TEXT_H
#define BINLITE_SUPPORT_OPTION_TEXT_H

#include "support/arena.h"
#include "support/options.h"

/* A row that has help, laid out for showing. */
struct option_text {
  struct string_list spellings; /* "-o", "--output". */
  const char *argument;         /* What follows the last spelling: "=FILE", " N", "[=WHEN]", "". */
  const struct option_row *row;
  const char *heading; /* Of the group that it starts, or null. */
};

struct option_texts VECTOR(struct option_text);

struct option_texts documented_options(const struct command *command, struct arena *arena);

/* The page and the completions are for the installed name, such as bl-nm. */
void write_manual_page(struct writer *out, const struct command *command);
void write_bash_completion(struct writer *out, const struct command *command);
void write_zsh_completion(struct writer *out, const struct command *command);

#endif
