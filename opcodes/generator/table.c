#include "opcodes/generator/table.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINE_ROOM = 2048, MAX_ABBREVIATIONS = 512 };

struct line {
  char text[LINE_ROOM];
  size_t length;
};

static const char openers[] = "{<(", closers[] = "}>)";

static const char *table_path;
static unsigned line_number;

static struct { struct line name, text; } abbreviations[MAX_ABBREVIATIONS];
static size_t abbreviation_count;

void table_fail(const char *format, ...) {
  if (line_number)
    fprintf(stderr, "%s:%u: error: ", table_path, line_number);
  else
    fprintf(stderr, "%s: error: ", table_path);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

void table_check_room(size_t count, size_t capacity, const char *what) {
  if (count > capacity)
    table_fail("the generator has room for only %zu %s", capacity, what);
}

static void append(struct line *line, struct string text) {
  table_check_room(line->length + text.length + 1, LINE_ROOM, "characters in a row");
  memcpy(line->text + line->length, text.data, text.length);
  line->length += text.length;
  line->text[line->length] = '\0';
}

static struct string abbreviation_name(const char *dollar) {
  const char *end = dollar + 1;
  while (isalnum((unsigned char)*end) || *end == '_')
    end++;
  return string_between(dollar, end);
}

/* Shortens NAME to the longest start of it that is defined. */
static const char *find_abbreviation(struct string *name) {
  for (struct string start = *name; start.length; start.length--) {
    for (size_t i = 0; i < abbreviation_count; i++) {
      if (string_is(start, abbreviations[i].name.text)) {
        *name = start;
        return abbreviations[i].text.text;
      }
    }
  }
  table_fail("%.*s is not defined", STRING_ARGUMENTS(*name));
}

/* The next character, or the next two if they are an escape. */
static struct string next_character(const char *text) {
  return (struct string){text, text[0] == '\\' && text[1] ? 2 : 1};
}

static void append_unabbreviated(struct line *line, const char *text) {
  while (*text && *text != '#' && *text != '\n') {
    struct string piece = *text == '$' ? abbreviation_name(text) : next_character(text);
    append(line, *text == '$' ? string_of(find_abbreviation(&piece)) : piece);
    text += piece.length;
  }
}

static void define_abbreviation(const char *text) {
  struct string name = abbreviation_name(text);
  table_check_room(abbreviation_count + 1, MAX_ABBREVIATIONS, "abbreviations");
  append(&abbreviations[abbreviation_count].name, name);
  append_unabbreviated(&abbreviations[abbreviation_count].text, text + name.length + strlen(" = "));
  abbreviation_count++;
}

/* Appends item number CHOICE of the list that opens at *TEXT, and moves *TEXT past the list.
   Returns the number of items. */
static size_t append_list_item(struct line *line, const char **text, size_t choice) {
  size_t item = 0, depth = 0;
  for (const char *at = *text + 1; *at; at += next_character(at).length) {
    if (strchr(closers, *at) && depth-- == 0) {
      *text = at + 1;
      return item + 1;
    }
    depth += strchr(openers, *at) != NULL;
    if (*at == ',' && depth == 0)
      item++;
    else if (item == choice)
      append(line, next_character(at));
  }
  table_fail("a list is not closed");
}

/* Copies TEXT with item number CHOICE in place of each list that starts with OPENER.
   Returns the number of items in each, or 1 if there is no such list. */
static size_t choose_items(struct line *line, const char *text, char opener, size_t choice) {
  size_t count = 0;
  while (*text) {
    if (*text != opener) {
      append(line, next_character(text));
      text += next_character(text).length;
      continue;
    }
    size_t items = append_list_item(line, &text, choice);
    if (count && items != count)
      table_fail("lists of %zu and %zu items cannot advance together", count, items);
    count = items;
  }
  return count ? count : 1;
}

static void split_fields(char *text, struct table_row *row) {
  row->field_count = 0;
  for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
    table_check_room(row->field_count + 1, TABLE_MAX_FIELDS, "fields in a row");
    row->fields[row->field_count++] = text;
    char *end = text;
    for (; *text && *text != ' '; text++) {
      text += next_character(text).length - 1;
      *end++ = *text;
    }
    text += *text != '\0';
    *end = '\0';
  }
}

static void expand_lists(char *text, const char *opener,
                         void (*add_row)(const struct table_row *)) {
  if (!*opener) {
    struct table_row row;
    split_fields(text, &row);
    if (row.field_count)
      add_row(&row);
    return;
  }
  for (size_t choice = 0, count = 1; choice < count; choice++) {
    struct line chosen = {0};
    count = choose_items(&chosen, text, *opener, choice);
    expand_lists(chosen.text, opener + 1, add_row);
  }
}

void table_read(const char *path, void (*add_row)(const struct table_row *row)) {
  table_path = path;
  FILE *file = fopen(path, "r");
  if (!file)
    table_fail("%s", strerror(errno));
  char text[LINE_ROOM];
  while (fgets(text, sizeof text, file)) {
    line_number++;
    if (text[0] == '$' && starts_with(text + abbreviation_name(text).length, " = ")) {
      define_abbreviation(text);
      continue;
    }
    struct line line = {0};
    append_unabbreviated(&line, text);
    expand_lists(line.text, openers, add_row);
  }
  line_number = 0;
  fclose(file);
}

void table_print_numbers(const char *variable, const uint16_t *numbers, size_t count) {
  printf("const uint16_t %s[] = {", variable);
  for (size_t i = 0; i < count; i++)
    printf("%s%u,", i % 16 ? "" : "\n  ", numbers[i]);
  printf("\n};\n\n");
}

void table_finish_output(void) {
  if (fflush(stdout) != 0 || ferror(stdout))
    table_fail("cannot write the output");
}
