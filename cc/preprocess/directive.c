/* Tells the directives apart, and obeys those that choose and number lines. */
#include "cc/preprocess/internal.h"
#include "cc/preprocess/literal.h"

enum { MARKER_SYSTEM = 3 };

enum role { ROLE_PLAIN, ROLE_OPENS, ROLE_CONTINUES, ROLE_CLOSES };

struct directive {
  const char *name;
  enum role role;
  bool (*test)(struct preprocessor *preprocessor); /* For conditionals. Null for #else. */
  void (*obey)(struct preprocessor *preprocessor);
};

/* The unexpanded rest of the directive's line, with comments and runs of space made one blank. */
static struct string read_rest_of_line(struct preprocessor *preprocessor) {
  struct writer text = {0};
  for (;;) {
    struct token token;
    lex(&preprocessor->file.lexer, &token);
    if (token.kind == TOKEN_END)
      break;
    if (token.flags & TOKEN_AFTER_SPACE && writer_text(&text).length)
      write_char(&text, ' ');
    write_string(&text, token_text(&token));
  }
  struct string line = writer_text(&text);
  line.data = arena_copy_string(&preprocessor->unit->arena, line);
  writer_release(&text);
  return line;
}

static void obey_error(struct preprocessor *preprocessor) {
  struct location location = lexer_location(&preprocessor->file.lexer);
  fail_at(preprocessor->unit, location, "#error %s", read_rest_of_line(preprocessor).data);
}

static void obey_warning(struct preprocessor *preprocessor) {
  struct location location = lexer_location(&preprocessor->file.lexer);
  warn_at(preprocessor->unit, location, "cpp", "#warning %s", read_rest_of_line(preprocessor).data);
}

/* Drops whatever is left of the line, also within macros. */
static void discard_line(struct preprocessor *preprocessor) {
  for (struct token token; preprocessor->contexts.count;)
    read_unexpanded(preprocessor, &token);
  preprocessor->pending_spacing = 0;
  lexer_finish_line(&preprocessor->file.lexer);
}

static void include(struct preprocessor *preprocessor, bool is_next) {
  struct header_name name = read_header_name(preprocessor, is_next);
  discard_line(preprocessor);
  include_header(preprocessor, &name);
}

static void obey_include(struct preprocessor *preprocessor) { include(preprocessor, false); }

static void obey_include_next(struct preprocessor *preprocessor) { include(preprocessor, true); }

/* #line NUMBER "FILE", or the marker # NUMBER "FILE" FLAG... */
static void renumber_lines(struct preprocessor *preprocessor, struct token token, bool is_marker) {
  struct unit *unit = preprocessor->unit;
  struct open_file *file = &preprocessor->file;
  struct position position = position_of(unit, lexer_location(&file->lexer));
  struct line_mark mark = {.path = position.path, .is_system = position.is_system};
  uint64_t line = 0;
  if (token.kind != TOKEN_NUMBER ||
      !parse_number(arena_copy_string(&unit->arena, token_text(&token)), 10, &line) ||
      line > INT32_MAX)
    fail_at(unit, token.location, "expected a line number");
  mark.line = (uint32_t)line;

  preprocess(preprocessor, &token);
  if (token.kind == TOKEN_STRING) {
    mark.path = string_literal_text(unit, &token);
    mark.is_system &= !is_marker;
    preprocess(preprocessor, &token);
  } else if (token.kind != TOKEN_END) {
    fail_at(unit, token.location, "expected a file name in quotes");
  }
  enum marker_flag flag = MARKER_PLAIN;
  for (; is_marker && token.kind == TOKEN_NUMBER; preprocess(preprocessor, &token)) {
    uint64_t value = read_integer_literal(unit, &token).value;
    flag = value <= MARKER_RETURN ? (enum marker_flag)value : flag;
    mark.is_system |= value == MARKER_SYSTEM;
  }
  discard_line(preprocessor);
  mark.offset = (uint32_t)(file->lexer.pos - file->lexer.start);
  VECTOR_PUSH(&file->source->marks, mark);
  print_marker(preprocessor, flag);
}

static void obey_line(struct preprocessor *preprocessor) {
  struct token token;
  preprocess(preprocessor, &token);
  renumber_lines(preprocessor, token, false);
}

static bool test_defined(struct preprocessor *preprocessor) {
  return read_macro_name(preprocessor)->macro;
}

static bool test_undefined(struct preprocessor *preprocessor) {
  struct name *name = read_macro_name(preprocessor);
  if (preprocessor->file.guard_state == GUARD_AWAITED) {
    preprocessor->file.guard_state = GUARD_OPEN;
    preprocessor->file.guard = name;
  }
  return !name->macro;
}

static const struct directive directives[] = {
    {"define", .obey = define_macro},
    {"endif", .role = ROLE_CLOSES},
    {"if", ROLE_OPENS, .test = evaluate_condition},
    {"else", .role = ROLE_CONTINUES},
    {"ifdef", ROLE_OPENS, .test = test_defined},
    {"ifndef", ROLE_OPENS, .test = test_undefined},
    {"include", .obey = obey_include},
    {"undef", .obey = undefine_macro},
    {"elif", ROLE_CONTINUES, .test = evaluate_condition},
    {"elifdef", ROLE_CONTINUES, .test = test_defined},
    {"elifndef", ROLE_CONTINUES, .test = test_undefined},
    {"include_next", .obey = obey_include_next},
    {"line", .obey = obey_line},
    {"error", .obey = obey_error},
    {"warning", .obey = obey_warning},
    {"ident", .obey = discard_line},
    {"sccs", .obey = discard_line},
};

static const struct directive *find_directive(const struct token *token) {
  for (size_t i = 0; token->kind == TOKEN_NAME && i < COUNT_OF(directives); i++)
    if (directives[i].name[0] == token->name->text.data[0] &&
        token_is_word(token, directives[i].name))
      return &directives[i];
  return NULL;
}

/* Obeys a conditional directive, and returns whether the lines after it count. */
static bool enter_group(struct preprocessor *preprocessor, const struct directive *directive,
                        struct location location) {
  struct open_file *file = &preprocessor->file;
  if (directive->role == ROLE_OPENS)
    VECTOR_PUSH(&preprocessor->conditions, (struct condition){.location = location});
  else if (preprocessor->conditions.count == file->outer_conditions)
    fail_at(preprocessor->unit, location, "#%s without #if", directive->name);
  else if (preprocessor->conditions.count == file->outer_conditions + 1)
    file->guard_state = file->guard_state == GUARD_OPEN && directive->role == ROLE_CLOSES
                            ? GUARD_CLOSED
                            : GUARD_ABSENT;
  if (directive->role == ROLE_CLOSES) {
    preprocessor->conditions.count--;
    return true;
  }
  struct condition *condition = &VECTOR_LAST(&preprocessor->conditions);
  if (condition->has_else)
    fail_at(preprocessor->unit, location, "#%s after #else", directive->name);
  condition->has_else = !directive->test;
  if (condition->was_taken)
    return false;
  condition->was_taken = !directive->test || directive->test(preprocessor);
  return condition->was_taken;
}

/* Skips to the directive that ends the current group. Returns null at the end of the file. */
static const struct directive *skip_group(struct lexer *lexer, struct token *name) {
  for (size_t depth = 0;;) {
    lexer_finish_line(lexer);
    if (!lexer_skip_to_directive(lexer))
      return NULL;
    lex(lexer, name);
    const struct directive *directive = find_directive(name);
    enum role role = directive ? directive->role : ROLE_PLAIN;
    if (role > ROLE_OPENS && !depth)
      return directive;
    depth += (size_t)((role == ROLE_OPENS) - (role == ROLE_CLOSES));
  }
}

static void obey_named_directive(struct preprocessor *preprocessor,
                                 const struct directive *directive, struct token name) {
  uint16_t outer_spacing = preprocessor->pending_spacing;
  if (directive->obey)
    directive->obey(preprocessor);
  else
    while (directive && !enter_group(preprocessor, directive, name.location))
      directive = skip_group(&preprocessor->file.lexer, &name);
  if (preprocessor->file.lexer.in_directive)
    discard_line(preprocessor);
  preprocessor->pending_spacing = outer_spacing;
}

bool obey_directive(struct preprocessor *preprocessor, struct token *token) {
  struct open_file *file = &preprocessor->file;
  const char *after_hash = file->lexer.pos;
  struct token name;
  file->lexer.in_directive = true;
  lex(&file->lexer, &name);
  const struct directive *directive = find_directive(&name);
  bool may_open_guard = file->guard_state == GUARD_AWAITED && token_is_word(&name, "ifndef");
  if (file->guard_state != GUARD_OPEN && !may_open_guard)
    file->guard_state = GUARD_ABSENT;

  if (directive) {
    obey_named_directive(preprocessor, directive, name);
  } else if (token_is_word(&name, "pragma")) {
    *token = make_token(preprocessor, TOKEN_PRAGMA, read_rest_of_line(preprocessor), token);
    discard_line(preprocessor);
    return !obey_pragma(preprocessor, token);
  } else if (name.kind == TOKEN_END) {
    discard_line(preprocessor);
  } else if (preprocessor->unit->settings.dialect == DIALECT_ASSEMBLY) {
    /* It is a comment for the assembler. */
    file->lexer.pos = after_hash;
    file->lexer.in_directive = false;
    return true;
  } else if (name.kind == TOKEN_NUMBER) {
    renumber_lines(preprocessor, name, true);
  } else {
    fail_at(preprocessor->unit, name.location, "invalid preprocessing directive #%.*s",
            STRING_ARGUMENTS(token_text(&name)));
  }
  return false;
}
