#include "support/option_text.h"

static struct string_list spellings_of(const struct option_row *row, enum option_style style,
                                       struct arena *arena) {
  struct string_list spellings = {0};
  for (const char *letter = row->letters; letter && *letter; letter++)
    VECTOR_PUSH(&spellings, arena_printf(arena, "-%c", *letter));
  const char *dashes = style == OPTION_STYLE_COMPILER && !row->builtin ? "-" : "--";
  struct string names = string_of(row->names ? row->names : "");
  for (struct string name; string_next_field(&names, '|', &name);)
    VECTOR_PUSH(&spellings, arena_printf(arena, "%s%.*s", dashes, STRING_ARGUMENTS(name)));
  return spellings;
}

static const char *argument_of(const struct option_row *row, enum option_style style,
                               struct arena *arena) {
  if (!row->argument)
    return "";
  bool takes_equals = row->names && style != OPTION_STYLE_COMPILER;
  if (option_argument_is_optional(row))
    return takes_equals ? arena_printf(arena, "[=%s", row->argument + 1) : row->argument;
  if (row->names && (ends_with(row->names, "=") || ends_with(row->names, ",")))
    return row->argument;
  return arena_printf(arena, "%c%s", takes_equals ? '=' : ' ', row->argument);
}

/* *HEADING waits for the next row that has help. */
static void add_rows(struct option_texts *texts, const struct option_row *row,
                     enum option_style style, const char **heading, struct arena *arena) {
  for (; !option_table_ends(row); row++) {
    if (row->heading)
      *heading = row->heading;
    if (row->include) {
      add_rows(texts, row->include, style, heading, arena);
    } else if (row->help) {
      struct option_text text = {spellings_of(row, style, arena), argument_of(row, style, arena),
                                 row, *heading};
      VECTOR_PUSH(texts, text);
      *heading = NULL;
    }
  }
}

struct option_texts documented_options(const struct command *command, struct arena *arena) {
  struct option_texts texts = {0};
  const char *heading = NULL;
  add_rows(&texts, command->options, command->style, &heading, arena);
  return texts;
}
