/* The command-line parser. */
#include "support/options.h"

#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/name_map.h"
#include "support/option_text.h"
#include "support/program.h"
#include "support/spelling.h"

#include <limits.h>

struct parser {
  const struct command *command;
  struct string_list words;
  size_t next_word;
  const struct option_row *by_letter[UCHAR_MAX + 1];
  struct name_map by_name;
};

void usage_error(const char *format, ...) {
  struct writer message = {0};
  va_list arguments;
  va_start(arguments, format);
  write_vformat(&message, format, arguments);
  va_end(arguments);
  fatal("%s\nTry '%s --help' for more information.", writer_c_string(&message), program_name());
}

/* How a message names the option. */
static const char *describe(const struct option_row *row, struct writer *text) {
  if (row->names)
    write_format(text, "--%.*s", (int)strcspn(row->names, "|"), row->names);
  else
    write_format(text, "-%c", row->letters[0]);
  return writer_c_string(text);
}

int option_keyword(const struct option_row *row, const char *argument,
                   const struct option_keyword *keywords) {
  for (const struct option_keyword *keyword = keywords; keyword->word; keyword++)
    if (same_text(keyword->word, argument))
      return keyword->value;
  struct writer choices = {0};
  for (const struct option_keyword *keyword = keywords; keyword->word; keyword++)
    write_format(&choices, "%s%s", keyword == keywords ? "" : ", ", keyword->word);
  usage_error("invalid argument '%s' for %s; it takes: %s", argument,
              describe(row, &(struct writer){0}), writer_c_string(&choices));
}

uint64_t option_number(const struct option_row *row, const char *argument, int base) {
  uint64_t value;
  if (!parse_number(argument, base, &value))
    usage_error("invalid number '%s' for %s", argument, describe(row, &(struct writer){0}));
  return value;
}

/* Where two rows share a spelling the first wins, so a table can override one that it includes. */
static void index_rows(struct parser *parser, const struct option_row *row) {
  for (; !option_table_ends(row); row++) {
    if (row->include)
      index_rows(parser, row->include);
    for (const char *letter = row->letters; letter && *letter; letter++)
      if (!parser->by_letter[(unsigned char)*letter])
        parser->by_letter[(unsigned char)*letter] = row;
    struct string names = string_of(row->names ? row->names : "");
    for (struct string name; string_next_field(&names, '|', &name);) {
      struct name_entry *entry = name_map_insert(&parser->by_name, name);
      if (!entry->pointer)
        entry->pointer = (void *)row;
    }
  }
}

static const struct option_row *find_name(const struct parser *parser, struct string name) {
  const struct name_entry *entry = name_map_find(&parser->by_name, name);
  return entry ? entry->pointer : NULL;
}

/* The row of the one name that starts with PREFIX. Null if there is none or more than one. */
static const struct option_row *find_prefix(const struct parser *parser, struct string prefix,
                                            bool *ambiguous) {
  const struct option_row *found = NULL;
  for (size_t i = 0; i < parser->by_name.capacity; i++) {
    const struct name_entry *entry = &parser->by_name.slots[i];
    if (!entry->name || entry->length < prefix.length ||
        memcmp(entry->name, prefix.data, prefix.length) != 0)
      continue;
    *ambiguous |= found && found != entry->pointer;
    found = entry->pointer;
  }
  return *ambiguous ? NULL : found;
}

/* What follows the dashes of WORD, up to any '='. */
static struct string name_in(const char *word) {
  const char *name = word + (word[1] == '-' ? 2 : 1);
  return (struct string){name, strcspn(name, "=")};
}

static _Noreturn void reject_unknown(const struct parser *parser, const char *word) {
  struct spelling_search search = {.typed = name_in(word)};
  for (size_t i = 0; i < parser->by_name.capacity; i++) {
    const struct name_entry *entry = &parser->by_name.slots[i];
    if (entry->name)
      spelling_consider(&search, (struct string){entry->name, entry->length});
  }
  if (search.best.length == 0)
    usage_error("unrecognized option '%s'", word);
  usage_error("unrecognized option '%s'; did you mean '%.*s%.*s'?", word,
              (int)(search.typed.data - word), word, STRING_ARGUMENTS(search.best));
}

static void run_builtin(const struct command *command, enum option_builtin builtin) {
  if (builtin == OPTION_HELP)
    write_help(standard_output(), command);
  else if (command->write_version)
    command->write_version(standard_output());
  else
    write_version(standard_output(),
                  command->version_name ? command->version_name : program_name());
  program_exit(EXIT_SUCCESS);
}

/* SPELLING is the option as it was typed. ATTACHED is an argument from the same word, or null. */
static void apply(struct parser *parser, const struct option_row *row, const char *spelling,
                  const char *attached) {
  if (row->refusal)
    fatal("option '%s' is not supported: %s", spelling, row->refusal);
  const char *argument = attached;
  if (attached && !row->argument)
    usage_error("option '%s' takes no argument", spelling);
  if (!attached && row->argument && !option_argument_is_optional(row)) {
    if (parser->next_word == parser->words.count)
      usage_error("option '%s' requires an argument", spelling);
    argument = parser->words.items[parser->next_word++];
  }

  if (row->set)
    *row->set = true;
  if (row->clear)
    *row->clear = false;
  if (row->choice)
    *row->choice = row->code;
  if (row->value && argument)
    *row->value = argument;
  if (row->number && argument)
    *row->number = option_number(row, argument, 0);
  if (row->list && argument)
    VECTOR_PUSH(row->list, argument);
  if (row->handle)
    row->handle(row, argument);
  if (row->builtin)
    run_builtin(parser->command, row->builtin);
}

static void apply_name(struct parser *parser, const struct option_row *row, const char *word) {
  const char *equals = strchr(word, '=');
  apply(parser, row, word, equals ? equals + 1 : NULL);
}

static bool letter_takes_argument(const struct option_row *row) {
  return row && row->argument && !(option_argument_is_optional(row) && row->names);
}

static void parse_letters(struct parser *parser, const char *word) {
  for (const char *letter = word + 1; *letter; letter++) {
    const struct option_row *row = parser->by_letter[(unsigned char)*letter];
    char spelling[] = {'-', *letter, '\0'};
    if (!row)
      reject_unknown(parser, parser->command->style == OPTION_STYLE_GNU ? spelling : word);
    if (letter_takes_argument(row)) {
      apply(parser, row, spelling, letter[1] ? letter + 1 : NULL);
      return;
    }
    apply(parser, row, spelling, NULL);
  }
}

static void parse_name(struct parser *parser, const char *word) {
  bool ambiguous = false;
  const struct option_row *row = find_name(parser, name_in(word));
  if (!row)
    row = find_prefix(parser, name_in(word), &ambiguous);
  if (ambiguous)
    usage_error("option '%s' is ambiguous", word);
  if (!row)
    reject_unknown(parser, word);
  apply_name(parser, row, word);
}

/* A whole name comes first, then a letter with its argument, as in -lm, then a shortened name. */
static void parse_name_or_letters(struct parser *parser, const char *word) {
  const struct option_row *letter_row = parser->by_letter[(unsigned char)word[1]];
  const struct option_row *row = letter_row && !word[2] ? NULL : find_name(parser, name_in(word));
  if (!row && word[2] && !letter_takes_argument(letter_row))
    row = find_prefix(parser, name_in(word), &(bool){false});
  if (row)
    apply_name(parser, row, word);
  else
    parse_letters(parser, word);
}

static void parse_compiler_option(struct parser *parser, const char *word) {
  enum { LONGEST_NAME = 64 };
  const char *text = name_in(word).data;
  for (size_t length = min_u64(strlen(text), LONGEST_NAME); length > 0; length--) {
    const struct option_row *row = find_name(parser, (struct string){text, length});
    if (!row && length == 1 && text == word + 1)
      row = parser->by_letter[(unsigned char)*text];
    if (row && (row->argument || !text[length])) {
      bool joined = text[length] || (row->argument && strchr("=,", text[length - 1]));
      apply(parser, row, word, joined ? text + length : NULL);
      return;
    }
  }
  reject_unknown(parser, word);
}

/* Every program has these, and the build runs them to make what it installs. */
static void serve_documentation(const struct command *command, const char *word) {
  static const struct {
    const char *option;
    void (*write)(struct writer *out, const struct command *command);
  } forms[] = {
      {"--help=man", write_manual_page},
      {"--help=bash", write_bash_completion},
      {"--help=zsh", write_zsh_completion},
  };
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    if (same_text(word, forms[i].option)) {
      forms[i].write(standard_output(), command);
      program_exit(EXIT_SUCCESS);
    }
  }
}

static void parse_option(struct parser *parser, const char *word) {
  serve_documentation(parser->command, word);
  if (parser->command->style == OPTION_STYLE_COMPILER)
    parse_compiler_option(parser, word);
  else if (word[1] == '-')
    parse_name(parser, word);
  else if (parser->command->style == OPTION_STYLE_LONG_ONLY)
    parse_name_or_letters(parser, word);
  else
    parse_letters(parser, word);
}

struct string_list parse_words(const struct command *command, struct string_list words) {
  struct parser parser = {.command = command, .words = words};
  index_rows(&parser, command->options);

  struct string_list operands = {0};
  bool options_ended = false;
  while (parser.next_word < words.count) {
    const char *word = words.items[parser.next_word++];
    if (options_ended || word[0] != '-' || word[1] == '\0') {
      VECTOR_PUSH(&operands, word);
      if (command->handle_operand)
        command->handle_operand(word);
    } else if (same_text(word, "--")) {
      options_ended = true;
    } else {
      parse_option(&parser, word);
    }
  }
  name_map_release(&parser.by_name);
  return operands;
}

struct string_list parse_command_line(const struct command *command, int argc, char **argv) {
  struct string_list words = expand_arguments(argc, argv);
  struct string_list operands = parse_words(command, words);
  VECTOR_RELEASE(&words);
  return operands;
}
