/* The pragmas that concern the preprocessor. The others are passed on as tokens. */
#include "cc/preprocess/internal.h"
#include "cc/preprocess/literal.h"

struct pragma {
  struct preprocessor *preprocessor;
  struct lexer lexer;
  struct location location;
};

struct saved_macro {
  struct macro *macro; /* Null if the name had none. */
  struct saved_macro *earlier;
};

static void obey_once(struct pragma *pragma) {
  if (pragma->preprocessor->file.header)
    pragma->preprocessor->file.header->is_once = true;
}

static const char *read_string_operand(struct pragma *pragma) {
  struct token token;
  lex(&pragma->lexer, &token);
  if (token.kind == '(')
    lex(&pragma->lexer, &token);
  if (token.kind != TOKEN_STRING)
    fail_at(pragma->lexer.unit, pragma->location, "the pragma needs a string");
  return string_literal_text(pragma->lexer.unit, &token);
}

static void obey_push_macro(struct pragma *pragma) {
  struct name *name = intern_text(pragma->lexer.unit, read_string_operand(pragma));
  struct name_entry *last = name_map_insert(&pragma->preprocessor->saved_macros, name->text);
  struct saved_macro *saved = ARENA_NEW(&pragma->lexer.unit->arena, struct saved_macro);
  *saved = (struct saved_macro){name->macro, last->pointer};
  last->pointer = saved;
}

static void obey_pop_macro(struct pragma *pragma) {
  struct name *name = intern_text(pragma->lexer.unit, read_string_operand(pragma));
  struct name_entry *last = name_map_insert(&pragma->preprocessor->saved_macros, name->text);
  struct saved_macro *saved = last->pointer;
  if (saved) {
    name->macro = saved->macro;
    last->pointer = saved->earlier;
  }
}

static void obey_system_header(struct pragma *pragma) {
  struct open_file *file = &pragma->preprocessor->file;
  struct position position = position_of(pragma->lexer.unit, lexer_location(&file->lexer));
  uint32_t offset = (uint32_t)(file->lexer.pos - file->lexer.start);
  VECTOR_PUSH(&file->source->marks, (struct line_mark){offset, position.line, position.path, true});
  print_marker(pragma->preprocessor, MARKER_PLAIN);
}

static void obey_poison(struct pragma *pragma) {
  struct token token;
  for (lex(&pragma->lexer, &token); token.kind == TOKEN_NAME; lex(&pragma->lexer, &token))
    token.name->is_poisoned = true;
}

static void obey_gcc_warning(struct pragma *pragma) {
  warn_at(pragma->lexer.unit, pragma->location, "cpp", "%s", read_string_operand(pragma));
}

static void obey_gcc_error(struct pragma *pragma) {
  fail_at(pragma->lexer.unit, pragma->location, "%s", read_string_operand(pragma));
}

static const struct {
  const char *name;
  bool follows_gcc;
  void (*obey)(struct pragma *pragma);
} pragmas[] = {
    {"once", false, obey_once},           {"push_macro", false, obey_push_macro},
    {"pop_macro", false, obey_pop_macro}, {"system_header", true, obey_system_header},
    {"poison", true, obey_poison},        {"warning", true, obey_gcc_warning},
    {"error", true, obey_gcc_error},
};

bool obey_pragma(struct preprocessor *preprocessor, const struct token *token) {
  struct pragma pragma = {preprocessor, lexer_over_text(preprocessor->unit, token_text(token)),
                          token->location};
  struct token word;
  lex(&pragma.lexer, &word);
  bool follows_gcc = token_is_word(&word, "GCC");
  if (follows_gcc)
    lex(&pragma.lexer, &word);
  for (size_t i = 0; i < COUNT_OF(pragmas); i++) {
    if (pragmas[i].follows_gcc == follows_gcc && token_is_word(&word, pragmas[i].name)) {
      pragmas[i].obey(&pragma);
      return true;
    }
  }
  return false;
}

/* _Pragma("text") */
void expand_pragma_operator(struct preprocessor *preprocessor, struct token *token) {
  /* In an argument it waits for the rescan, since the argument may yet be made into a string. */
  if (preprocessor->argument_depth)
    return;
  struct token operand;
  struct token parenthesis;
  expect_unexpanded(preprocessor, &parenthesis, '(', "'(' after _Pragma");
  preprocessor->argument_depth++;
  preprocess(preprocessor, &operand);
  preprocessor->argument_depth--;
  if (operand.kind != TOKEN_STRING)
    fail_at(preprocessor->unit, operand.location, "_Pragma needs a string");
  expect_unexpanded(preprocessor, &parenthesis, ')', "')' after the string of _Pragma");

  struct writer text = {0};
  const char *end = operand.text + operand.length - 1;
  for (const char *at = strchr(operand.text, '"') + 1; at < end; at++) {
    at += at[0] == '\\' && (at[1] == '\\' || at[1] == '"');
    write_char(&text, *at);
  }
  *token = make_token(preprocessor, TOKEN_PRAGMA, writer_text(&text), token);
  writer_release(&text);
}
