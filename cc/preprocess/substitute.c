/* Puts a macro call's arguments into its body, and applies #, ## and __VA_OPT__. */
#include "cc/preprocess/internal.h"

enum { FEW_PARAMETERS = 8 };

struct argument {
  const struct token *tokens;
  size_t count;
  size_t expanded_start, expanded_count; /* Within `expanded`, once is_expanded. */
  bool is_expanded;
  bool names_macro; /* If it does not, it is its own expansion. */
};

struct substitution {
  struct preprocessor *preprocessor;
  const struct macro_call *call;
  struct argument *arguments;
  struct token_list expanded;
  bool has_placemarkers;
};

struct token make_token(struct preprocessor *preprocessor, unsigned kind, struct string text,
                        const struct token *place) {
  if (text.length > MADE_TOKEN_SIZE_LIMIT)
    fail_at(preprocessor->unit, place->location, "a token grows past the limit of %d bytes",
            MADE_TOKEN_SIZE_LIMIT);
  count_expanded_tokens(preprocessor, text.length / sizeof(struct token), place->location);
  return (struct token){(uint16_t)kind, place->flags & TOKEN_SPACING, (uint32_t)text.length,
                        place->location,
                        .text = arena_copy_string(&preprocessor->unit->arena, text)};
}

void write_escaped(struct writer *out, struct string text) {
  for (size_t i = 0; i < text.length; i++) {
    if (text.data[i] == '"' || text.data[i] == '\\' || text.data[i] == '\n')
      write_char(out, '\\');
    write_char(out, text.data[i] == '\n' ? 'n' : text.data[i]);
  }
}

static struct token stringify(struct preprocessor *preprocessor, const struct token *tokens,
                              size_t count, const struct token *place) {
  struct writer text = {0};
  write_char(&text, '"');
  for (size_t i = 0; i < count; i++) {
    if (i && tokens[i].flags & TOKEN_SPACING)
      write_char(&text, ' ');
    bool is_quoted = tokens[i].kind == TOKEN_STRING || tokens[i].kind == TOKEN_CHARACTER;
    (is_quoted ? write_escaped : write_string)(&text, token_text(&tokens[i]));
  }
  write_char(&text, '"');
  struct token result = make_token(preprocessor, TOKEN_STRING, writer_text(&text), place);
  writer_release(&text);
  return result;
}

/* Joins RIGHT onto LEFT. Returns false if they stay two tokens, which only assembly allows. */
static bool paste(struct preprocessor *preprocessor, struct token *left,
                  const struct token *right) {
  struct unit *unit = preprocessor->unit;
  if (right->kind == TOKEN_PLACEMARKER)
    return true;
  struct token joined = *right;
  if (left->kind != TOKEN_PLACEMARKER) {
    struct writer text = {0};
    write_string(&text, token_text(left));
    write_string(&text, token_text(right));
    joined = make_token(preprocessor, TOKEN_OTHER, writer_text(&text), left);
    writer_release(&text);
    struct lexer lexer = lexer_over_text(unit, token_text(&joined));
    lex(&lexer, &joined);
    bool is_one_token = joined.kind != TOKEN_END && lexer.pos == lexer.end;
    if (!is_one_token && unit->settings.dialect != DIALECT_C)
      return false;
    if (!is_one_token)
      fail_at(unit, left->location, "pasting '%.*s' and '%.*s' does not give a valid token",
              STRING_ARGUMENTS(token_text(left)), STRING_ARGUMENTS(token_text(right)));
    joined.location = left->location;
  }
  joined.flags = (joined.flags & TOKEN_NEVER_EXPANDS) | (left->flags & TOKEN_SPACING);
  *left = joined;
  return true;
}

static void expand_argument(struct substitution *substitution, struct argument *argument) {
  if (argument->is_expanded)
    return;
  argument->expanded_start = substitution->expanded.count;
  expand_tokens(substitution->preprocessor, argument->tokens, &substitution->expanded);
  argument->expanded_count = substitution->expanded.count - argument->expanded_start;
  argument->is_expanded = true;
}

static void append_argument(struct substitution *substitution, const struct token *parameter,
                            bool is_raw, struct token_list *out) {
  struct argument *argument = &substitution->arguments[parameter->length];
  is_raw |= !argument->names_macro;
  if (!is_raw)
    expand_argument(substitution, argument);
  size_t count = is_raw ? argument->count : argument->expanded_count;
  if (!count)
    return;
  count_expanded_tokens(substitution->preprocessor, count, substitution->call->site);
  VECTOR_RESERVE(out, count);
  memcpy(out->items + out->count,
         is_raw ? argument->tokens : VECTOR_AT(&substitution->expanded, argument->expanded_start),
         count * sizeof(struct token));
  out->count += count;
}

static void substitute_range(struct substitution *substitution, const struct token *at,
                             const struct token *end, struct token_list *out);

/* Returns the parenthesis that closes the __VA_OPT__ at AT. The definition has been checked. */
static const struct token *append_optional(struct substitution *substitution,
                                           const struct token *at, struct token_list *out) {
  const struct token *close = at + 2;
  for (size_t depth = 0; depth || close->kind != ')'; close++)
    depth += (size_t)((close->kind == '(') - (close->kind == ')'));
  struct argument *rest = &substitution->arguments[substitution->call->macro->parameter_count - 1];
  expand_argument(substitution, rest);
  if (rest->expanded_count)
    substitute_range(substitution, at + 2, close, out);
  return close;
}

/* Appends what the body's token at AT stands for, and returns the last body token used. */
static const struct token *append_item(struct substitution *substitution, const struct token *at,
                                       bool is_pasted, struct token_list *out) {
  const struct macro *macro = substitution->call->macro;
  struct token token = *at;
  size_t start = out->count;
  token.location.expansion = substitution->call->expansion;
  if (token.kind != TOKEN_PARAMETER)
    VECTOR_PUSH(out, token);
  else if (token.length == macro->parameter_count)
    at = append_optional(substitution, at, out);
  else
    append_argument(substitution, at,
                    is_pasted || token.flags & (TOKEN_STRINGIFIED | TOKEN_PASTES_NEXT), out);

  if (token.flags & TOKEN_STRINGIFIED) {
    struct token text =
        stringify(substitution->preprocessor, VECTOR_AT(out, start), out->count - start, &token);
    out->count = start;
    VECTOR_PUSH(out, text);
  } else if (out->count == start) {
    substitution->has_placemarkers = true;
    VECTOR_PUSH(out, (struct token){.kind = TOKEN_PLACEMARKER, .location = token.location});
  }
  struct token *first = &out->items[start];
  first->flags = (first->flags & TOKEN_NEVER_EXPANDS) | (token.flags & TOKEN_SPACING);
  return at;
}

/* GNU's ", ## __VA_ARGS__", which pastes nothing, but drops the comma if nothing follows it. */
static bool is_comma_before_variadic(const struct macro *macro, const struct token *at) {
  return macro->is_variadic && at[-1].kind == ',' && at->kind == TOKEN_PARAMETER &&
         at->length + 1 == macro->parameter_count && !(at->flags & TOKEN_STRINGIFIED);
}

static void drop_placemarkers(struct token_list *list) {
  uint16_t spacing = 0;
  size_t kept = 0;
  for (size_t i = 0; i < list->count; i++) {
    list->items[i].flags |= spacing;
    bool is_dropped = list->items[i].kind == TOKEN_PLACEMARKER;
    spacing = is_dropped ? list->items[i].flags & TOKEN_SPACING : 0;
    if (!is_dropped)
      list->items[kept++] = list->items[i];
  }
  list->count = kept;
}

/* Most of a body is copied as it is. This returns the first token that needs more than that. */
static const struct token *append_plain_tokens(const struct token *at, const struct token *end,
                                               uint32_t expansion, struct token_list *out) {
  VECTOR_RESERVE(out, (size_t)(end - at));
  struct token *to = VECTOR_END(out);
  for (; at < end && at->kind != TOKEN_PARAMETER && !(at->flags & TOKEN_PASTES_NEXT); at++, to++) {
    *to = *at;
    to->location.expansion = expansion;
  }
  out->count = (size_t)(to - out->items);
  return at;
}

static void substitute_range(struct substitution *substitution, const struct token *at,
                             const struct token *end, struct token_list *out) {
  const struct macro_call *call = substitution->call;
  for (bool is_pasted = false; at < end; at++) {
    if (!is_pasted && (at = append_plain_tokens(at, end, call->expansion, out)) == end)
      return;
    size_t start = out->count;
    bool follows_comma = is_pasted && is_comma_before_variadic(call->macro, at);
    if (follows_comma && call->omits_variadic) {
      out->items[start - 1].kind = TOKEN_PLACEMARKER;
      substitution->has_placemarkers = true;
    }
    at = append_item(substitution, at, is_pasted, out);
    struct token *first = &out->items[start];
    if (is_pasted)
      first->flags &= ~TOKEN_SPACING;
    if (follows_comma)
      first->flags |= substitution->arguments[at->length].tokens->flags & TOKEN_SPACING;
    else if (is_pasted && paste(substitution->preprocessor, first - 1, first))
      memmove(first, first + 1, (--out->count - start) * sizeof *first);
    is_pasted = at->flags & TOKEN_PASTES_NEXT;
  }
}

void substitute(struct preprocessor *preprocessor, const struct macro_call *call,
                struct token_list *out) {
  const struct macro *macro = call->macro;
  struct argument few[FEW_PARAMETERS];
  struct VECTOR(struct argument) many = {0};
  if (macro->parameter_count > FEW_PARAMETERS)
    VECTOR_RESERVE(&many, macro->parameter_count);
  struct substitution substitution = {preprocessor, call, many.items ? many.items : few,
                                      .expanded = borrow_token_list(preprocessor)};
  const struct token *at = call->arguments.items;
  for (uint32_t i = 0; i < macro->parameter_count; i++, at++) {
    const struct token *first = at;
    bool names_macro = false;
    for (; at->kind != TOKEN_END; at++)
      names_macro |= at->kind == TOKEN_NAME && at->name->macro;
    substitution.arguments[i] = (struct argument){
        .tokens = first, .count = (size_t)(at - first), .names_macro = names_macro};
  }
  substitute_range(&substitution, macro->body, macro->body + macro->body_length, out);
  if (substitution.has_placemarkers)
    drop_placemarkers(out);
  return_token_list(preprocessor, substitution.expanded);
  VECTOR_RELEASE(&many);
}
