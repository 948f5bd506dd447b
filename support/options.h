/* Command lines. One table per program drives parsing, --help, the man page and completions. */
#ifndef BINLITE_SUPPORT_OPTIONS_H
#define BINLITE_SUPPORT_OPTIONS_H

#include "support/vector.h"
#include "support/writer.h"

enum option_builtin { OPTION_ORDINARY, OPTION_HELP, OPTION_VERSION };

/* The first four fields are positional; name the others. A table ends with {0}.
     {"D", "dynamic", NULL, "Show dynamic symbols", .set = &options.dynamic},
     {"o", "output", "FILE", "Write to FILE", .value = &options.output}, */
struct option_row {
  const char *letters; /* Each is a short spelling. May be null. */
  const char *names;   /* Long spellings, separated by '|'. May be null. */
  /* Null for none, "FILE" if required, "[STYLE]" if optional. An optional argument is always
     attached. A letter takes one only in a row without names, so `-Cn` stays two options. */
  const char *argument;
  const char *help; /* Null leaves the row out of --help. */

  /* What the option does. A row may do several of these things. */
  bool *set, *clear;
  int *choice; /* Receives `code`. */
  const char **value;
  uint64_t *number; /* Decimal, octal or hex, as in C. */
  struct string_list *list;
  void (*handle)(const struct option_row *row, const char *argument);
  int code; /* For `choice`, or for a handler that serves several rows. */
  enum option_builtin builtin;
  bool no_effect;      /* By its nature the option changes nothing here. */
  const char *refusal; /* Why the option is refused, to follow "is not supported: ". */

  const char *heading; /* In --help and the man page, this row starts a group with that title. */
  const struct option_row *include; /* This row stands for the rows of another table. */
};

static inline bool option_table_ends(const struct option_row *row) {
  return !row->letters && !row->names && !row->include;
}

static inline bool option_argument_is_optional(const struct option_row *row) {
  return row->argument && row->argument[0] == '[';
}

enum option_style {
  /* `-abc` is three letters, and `--na` is short for `--name` if no other name starts so. */
  OPTION_STYLE_GNU,
  /* As in ld and as, a name may also follow a single dash. */
  OPTION_STYLE_LONG_ONLY,
  /* As in cc, nothing is bundled or shortened, names follow one dash or two, and an argument is
     attached with no separator but what the name ends in: "std=", "Wl,", "isystem". The longest
     spelling wins. */
  OPTION_STYLE_COMPILER,
};

enum { MOST_EXAMPLES = 6 };

/* What a man page says beyond the options. */
struct manual {
  const char *description; /* A newline starts a paragraph. */
  /* testsuite/programs/manual.exp runs these in order, among the files that it lists. */
  struct manual_example {
    const char *purpose, *command;
  } examples[MOST_EXAMPLES];
  const char *failure; /* What exit status 1 means. */
};

struct command {
  const char *usage;   /* What follows the program's name, such as "[OPTION]... [FILE]...". */
  const char *summary; /* What the program does. */
  const struct manual *manual;
  const struct option_row *options;
  enum option_style style;
  const char *version_name; /* For --version, where it is not the program's name. */
  /* Where order matters, this gets each operand in its turn among the options. */
  void (*handle_operand)(const char *operand);
  void (*write_help_footer)(struct writer *out);
  void (*write_version)(struct writer *out); /* For a program that is not one of binutils. */
};

/* The words after the program's name, with each @FILE replaced by the words in FILE. */
struct string_list expand_arguments(int argc, char **argv);

/* Applies the options in WORDS and returns the operands. A mistake ends the program. */
struct string_list parse_words(const struct command *command, struct string_list words);

/* Both of the above. */
struct string_list parse_command_line(const struct command *command, int argc, char **argv);

void write_help(struct writer *out, const struct command *command);

/* Reports a mistake in the command line, points to --help, and exits with status 1. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* One of the words that an option's argument may be. A table ends with {0}. */
struct option_keyword {
  const char *word;
  int value;
};

/* The value of ARGUMENT in KEYWORDS. Any other word is a usage error that lists the choices. */
int option_keyword(const struct option_row *row, const char *argument,
                   const struct option_keyword *keywords);

/* ARGUMENT as a number, or a usage error. BASE 0 follows C's prefixes. */
uint64_t option_number(const struct option_row *row, const char *argument, int base);

#endif
