/* #define and #undef. In a stored body, parameters are numbered and # and ## have become flags. */
#include "cc/preprocess/internal.h"

struct name *read_macro_name(struct preprocessor *preprocessor) {
  struct token token;
  expect_unexpanded(preprocessor, &token, TOKEN_NAME, "a macro name");
  if (token_is_word(&token, "defined"))
    fail_at(preprocessor->unit, token.location, "'defined' cannot be used as a macro name");
  return token.name;
}

static void add_parameter(struct unit *unit, struct token_list *list, struct token token) {
  if (token.kind != TOKEN_NAME)
    fail_at(unit, token.location, "expected a parameter name");
  if (token.name->parameter)
    fail_at(unit, token.location, "duplicate macro parameter '%s'", token.name->text.data);
  if (list->count + 1 >= MACRO_PARAMETER_LIMIT)
    fail_at(unit, token.location, "the macro passes the limit of %d parameters",
            MACRO_PARAMETER_LIMIT);
  VECTOR_PUSH(list, token);
  token.name->parameter = (uint16_t)list->count;
}

static void read_parameters(struct preprocessor *preprocessor, struct macro *macro) {
  struct unit *unit = preprocessor->unit;
  struct lexer *lexer = &preprocessor->file.lexer;
  struct token_list list = borrow_token_list(preprocessor);
  struct token token;
  lex(lexer, &token);
  for (bool has_more = token.kind != ')'; has_more;) {
    if (token.kind == TOKEN_ELLIPSIS) {
      add_parameter(unit, &list,
                    (struct token){.kind = TOKEN_NAME, .name = intern_text(unit, "__VA_ARGS__")});
    } else {
      add_parameter(unit, &list, token);
      lex(lexer, &token);
    }
    macro->is_variadic = token.kind == TOKEN_ELLIPSIS;
    has_more = token.kind == ',';
    if (macro->is_variadic || has_more)
      lex(lexer, &token);
  }
  if (token.kind != ')')
    fail_at(unit, token.location, "expected ')' in the macro's parameter list");
  macro->parameter_count = (uint32_t)list.count;
  macro->parameters = ARENA_ARRAY(&unit->arena, struct name *, list.count);
  for (size_t i = 0; i < list.count; i++)
    macro->parameters[i] = list.items[i].name;
  return_token_list(preprocessor, list);
}

/* __VA_OPT__ is stored as one more parameter after the last. */
static void mark_parameter(const struct macro *macro, struct token *token) {
  if (token->kind != TOKEN_NAME)
    return;
  if (token->name->parameter)
    token->length = token->name->parameter - 1U;
  else if (macro->is_variadic && token_is_word(token, "__VA_OPT__"))
    token->length = macro->parameter_count;
  else
    return;
  token->kind = TOKEN_PARAMETER;
}

static void add_to_body(struct unit *unit, struct macro *macro, struct token_list *body,
                        struct token token) {
  struct token *previous = body->count ? &VECTOR_LAST(body) : NULL;
  mark_parameter(macro, &token);
  if (macro->is_function_like && previous && previous->kind == '#') {
    if (token.kind == TOKEN_PARAMETER) {
      token.flags = previous->flags | TOKEN_STRINGIFIED;
      *previous = token;
      return;
    }
    if (unit->settings.dialect != DIALECT_ASSEMBLY)
      fail_at(unit, previous->location, "'#' is not followed by a macro parameter");
  }
  if (token.kind == TOKEN_PASTE
          ? !previous
          : token.kind == TOKEN_END && previous && previous->flags & TOKEN_PASTES_NEXT)
    fail_at(unit, token.location, "'##' cannot appear at either end of a macro");
  if (token.kind == TOKEN_PASTE) {
    previous->flags |= TOKEN_PASTES_NEXT;
    macro->has_pastes = true;
  } else if (token.kind != TOKEN_END) {
    token.flags = previous ? token.flags : 0;
    VECTOR_PUSH(body, token);
  }
}

static void check_optional_groups(struct unit *unit, const struct macro *macro) {
  const struct token *open = NULL;
  size_t depth = 0;
  for (const struct token *at = macro->body; at < macro->body + macro->body_length; at++) {
    if (at->kind == TOKEN_PARAMETER && at->length == macro->parameter_count) {
      if (open)
        break;
      open = at;
    } else if (open) {
      if (!depth && at->kind != '(')
        break;
      depth += (size_t)((at->kind == '(') - (at->kind == ')'));
      open = depth ? open : NULL;
    }
  }
  if (open)
    fail_at(unit, open->location, "__VA_OPT__ needs parentheses, and cannot be nested");
}

static bool same_definition(const struct macro *a, const struct macro *b) {
  if (a->builtin || a->is_function_like != b->is_function_like ||
      a->parameter_count != b->parameter_count || a->body_length != b->body_length)
    return false;
  for (uint32_t i = 0; i < a->body_length; i++)
    if (a->body[i].flags != b->body[i].flags ||
        !string_equal(token_text(&a->body[i]), token_text(&b->body[i])))
      return false;
  return true;
}

void define_macro(struct preprocessor *preprocessor) {
  struct unit *unit = preprocessor->unit;
  struct lexer *lexer = &preprocessor->file.lexer;
  struct macro *macro = ARENA_NEW(&unit->arena, struct macro);
  macro->name = read_macro_name(preprocessor);
  macro->location.offset = lexer_location(lexer).offset - 1;
  macro->is_function_like = *lexer->pos == '(';
  if (macro->is_function_like) {
    lexer->pos++;
    read_parameters(preprocessor, macro);
  }

  struct token_list body = borrow_token_list(preprocessor);
  struct token token;
  do {
    lex(lexer, &token);
    add_to_body(unit, macro, &body, token);
  } while (token.kind != TOKEN_END);
  macro->body = arena_copy(&unit->arena, body.items, body.count * sizeof token);
  macro->body_length = (uint32_t)body.count;
  return_token_list(preprocessor, body);
  for (uint32_t i = 0; i < macro->parameter_count; i++)
    macro->parameters[i]->parameter = 0;
  if (macro->is_variadic)
    check_optional_groups(unit, macro);

  if (macro->name->macro && !same_definition(macro->name->macro, macro))
    warn_at(unit, macro->location, "macro-redefined", "'%s' redefined", macro->name->text.data);
  macro->name->macro = macro;
  print_macro_change(preprocessor, macro->name);
}

void undefine_macro(struct preprocessor *preprocessor) {
  struct name *name = read_macro_name(preprocessor);
  name->macro = NULL;
  print_macro_change(preprocessor, name);
}

static void write_parameters(struct writer *out, const struct macro *macro) {
  write_char(out, '(');
  for (uint32_t i = 0; i < macro->parameter_count; i++) {
    write_text(out, i ? "," : "");
    if (!string_is(macro->parameters[i]->text, "__VA_ARGS__"))
      write_string(out, macro->parameters[i]->text);
  }
  write_text(out, macro->is_variadic ? "...)" : ")");
}

void write_macro_definition(struct writer *out, const struct macro *macro) {
  write_text(out, "#define ");
  write_string(out, macro->name->text);
  if (macro->is_function_like)
    write_parameters(out, macro);
  write_char(out, ' ');
  for (const struct token *at = macro->body; at < macro->body + macro->body_length; at++) {
    write_text(out, at->flags & TOKEN_AFTER_SPACE ? " " : "");
    write_text(out, at->flags & TOKEN_STRINGIFIED ? "#" : "");
    write_string(out, token_text(at));
    write_text(out, at->flags & TOKEN_PASTES_NEXT ? " ##" : "");
  }
  write_char(out, '\n');
}
