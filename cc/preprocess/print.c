/* Preprocessed text, laid out as gcc's is, with its line markers. */
#include "cc/preprocess/internal.h"

/* A gap of this many lines gets a marker in place of blank lines. */
enum { LONGEST_GAP = 8 };

struct printer {
  struct unit *unit;
  struct writer *out;
  uint32_t line; /* The source line that the output's current line stands for. */
  bool is_line_open;
  struct token previous;
};

static void end_line(struct printer *printer) {
  if (printer->is_line_open) {
    write_char(printer->out, '\n');
    printer->line++;
  }
  printer->is_line_open = false;
}

static void write_marker(struct printer *printer, struct position position, enum marker_flag flag) {
  static const char *const flags[] = {"", " 1", " 2"};
  end_line(printer);
  printer->line = position.line;
  if (printer->unit->settings.omits_line_markers)
    return;
  write_format(printer->out, "# %u \"", position.line);
  write_escaped(printer->out, string_of(position.path));
  write_format(printer->out, "\"%s%s\n", flags[flag], position.is_system ? " 3 4" : "");
}

static bool is_made_up(struct position position) {
  return same_text(position.source->path, "<built-in>") ||
         same_text(position.source->path, "<command-line>");
}

static void move_to_line(struct printer *printer, struct position position) {
  end_line(printer);
  if (printer->unit->settings.omits_line_markers || position.line - printer->line >= LONGEST_GAP)
    write_marker(printer, position, MARKER_PLAIN);
  for (; printer->line < position.line; printer->line++)
    write_char(printer->out, '\n');
}

static struct position current_position(const struct preprocessor *preprocessor) {
  struct position position =
      position_of(preprocessor->unit, lexer_location(&preprocessor->file.lexer));
  position.line = is_made_up(position) ? 0 : position.line;
  return position;
}

void print_marker(struct preprocessor *preprocessor, enum marker_flag flag) {
  if (preprocessor->printer)
    write_marker(preprocessor->printer, current_position(preprocessor), flag);
}

void print_include_site(struct preprocessor *preprocessor, struct location location) {
  if (!preprocessor->printer)
    return;
  struct position position = position_of(preprocessor->unit, location);
  if (!is_made_up(position))
    move_to_line(preprocessor->printer, position);
}

void print_macro_change(struct preprocessor *preprocessor, const struct name *name) {
  struct printer *printer = preprocessor->printer;
  if (!printer || preprocessor->unit->settings.macro_dump != DUMP_MACROS_IN_PLACE)
    return;
  move_to_line(printer, current_position(preprocessor));
  if (name->macro)
    write_macro_definition(printer->out, name->macro);
  else
    write_format(printer->out, "#undef %s\n", name->text.data);
  printer->line++;
}

static bool were_adjacent(const struct token *left, const struct token *right) {
  return left->location.expansion == right->location.expansion &&
         left->location.offset + left->length == right->location.offset;
}

/* Whether LEFT and RIGHT would read as something else with no space between them. */
static bool would_merge(struct unit *unit, const struct token *left, const struct token *right) {
  enum { KEPT = 4 }; /* No punctuator is longer. */
  struct string before = token_text(left);
  struct string after = token_text(right);
  char first = after.data[0];
  if (left->kind == TOKEN_NAME)
    return right->kind == TOKEN_NAME || right->kind == TOKEN_STRING ||
           right->kind == TOKEN_CHARACTER || (right->kind == TOKEN_NUMBER && first != '.');
  if (left->kind == TOKEN_NUMBER)
    return right->kind == TOKEN_NAME || right->kind == TOKEN_NUMBER || strchr(".+-'", first);
  if (left->kind <= TOKEN_OTHER)
    return false;
  if (left->kind == '.' && first == '.')
    return true;
  char joined[KEPT + 2] = {0};
  memcpy(joined, before.data, before.length);
  joined[before.length] = first;
  struct lexer lexer = lexer_over_text(unit, string_of(joined));
  struct token token;
  lex(&lexer, &token);
  return token.kind == TOKEN_END || token.length > before.length;
}

static void print_pragma(struct printer *printer, const struct token *token) {
  move_to_line(printer, position_of(printer->unit, outermost_site(printer->unit, token->location)));
  write_format(printer->out, "#pragma %.*s", STRING_ARGUMENTS(token_text(token)));
  printer->is_line_open = true;
  end_line(printer);
}

/* Starts a new line if TOKEN should have one, and returns whether it did. */
static bool start_line_for(struct preprocessor *preprocessor, const struct token *token) {
  struct printer *printer = preprocessor->printer;
  const struct settings *settings = &printer->unit->settings;
  bool must_start = token->flags & TOKEN_STARTS_LINE || !printer->is_line_open;
  /* What follows a comment or a macro call of several lines keeps its own line number. */
  bool may_start = token->flags & TOKEN_AFTER_SPACE && !preprocessor->contexts.count &&
                   settings->dialect != DIALECT_ASSEMBLY && !settings->omits_line_markers;
  if (!must_start && !may_start)
    return false;
  struct position position =
      position_of(printer->unit, outermost_site(printer->unit, token->location));
  if (!must_start && position.line == printer->line)
    return false;
  move_to_line(printer, position);
  write_spaces(printer->out, position.column - 1);
  /* A # that a macro has made must not read as a directive. */
  if (token->kind == '#' && position.column == 1 && settings->dialect != DIALECT_ASSEMBLY)
    write_char(printer->out, ' ');
  return true;
}

static void print_token(struct preprocessor *preprocessor, const struct token *token) {
  struct printer *printer = preprocessor->printer;
  if (!start_line_for(preprocessor, token) &&
      (token->flags & TOKEN_AFTER_SPACE || (!were_adjacent(&printer->previous, token) &&
                                            would_merge(printer->unit, &printer->previous, token))))
    write_char(printer->out, ' ');
  struct string text = token_text(token);
  write_string(printer->out, text);
  for (size_t i = 0; token->kind == TOKEN_STRING && i < text.length; i++)
    printer->line += text.data[i] == '\n';
  printer->is_line_open = true;
  printer->previous = *token;
}

static void print_all_macros(const struct unit *unit, struct writer *out) {
  for (size_t i = 0; i < unit->names.capacity; i++) {
    const struct name *name = unit->names.slots[i].name ? unit->names.slots[i].pointer : NULL;
    if (name && name->macro && !name->macro->builtin)
      write_macro_definition(out, name->macro);
  }
}

void print_preprocessed(struct preprocessor *preprocessor, struct writer *out) {
  struct printer printer = {.unit = preprocessor->unit, .out = out};
  bool shows_text = preprocessor->unit->settings.macro_dump != DUMP_MACROS_ONLY;
  preprocessor->printer = shows_text ? &printer : NULL;
  preprocessor_start(preprocessor);
  struct token token;
  for (preprocess(preprocessor, &token); token.kind != TOKEN_END;
       preprocess(preprocessor, &token)) {
    if (shows_text && token.kind == TOKEN_PRAGMA)
      print_pragma(&printer, &token);
    else if (shows_text)
      print_token(preprocessor, &token);
  }
  end_line(&printer);
  preprocessor->printer = NULL;
  if (!shows_text)
    print_all_macros(preprocessor->unit, out);
}
