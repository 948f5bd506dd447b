/* Finds macro calls and rescans their results (C11 6.10.3).
   Each expansion is a context on a stack, and a macro is switched off while its context is there.
 */
#include "cc/preprocess/internal.h"

struct token_list borrow_token_list(struct preprocessor *preprocessor) {
  if (!preprocessor->spare_lists.count)
    return (struct token_list){0};
  return preprocessor->spare_lists.items[--preprocessor->spare_lists.count];
}

void return_token_list(struct preprocessor *preprocessor, struct token_list list) {
  list.count = 0;
  if (list.items)
    VECTOR_PUSH(&preprocessor->spare_lists, list);
}

void count_expanded_tokens(struct preprocessor *preprocessor, size_t count, struct location site) {
  preprocessor->expanded_tokens += count;
  if (preprocessor->expanded_tokens > EXPANSION_TOKEN_LIMIT)
    fail_at(preprocessor->unit, site, "macro expansion passes the limit of %d tokens",
            EXPANSION_TOKEN_LIMIT);
}

/* The innermost context that has tokens left, or null if the file is next. */
static ALWAYS_INLINE struct context *live_context(struct preprocessor *preprocessor) {
  for (; preprocessor->contexts.count; preprocessor->contexts.count--) {
    struct context *context = &VECTOR_LAST(&preprocessor->contexts);
    if (context->next != context->end)
      return context;
    context->macro->is_expanding = false;
    return_token_list(preprocessor, context->storage);
  }
  return NULL;
}

static void read_from_file(struct preprocessor *preprocessor, struct token *token) {
  for (;;) {
    struct open_file *file = &preprocessor->file;
    lex(&file->lexer, token);
    if (file->lexer.in_directive)
      return;
    if (token->kind == '#' && token->flags & TOKEN_STARTS_LINE) {
      if (obey_directive(preprocessor, token))
        return;
    } else if (token->kind != TOKEN_END) {
      if (file->guard_state != GUARD_OPEN)
        file->guard_state = GUARD_ABSENT;
      return;
    } else if (preprocessor->argument_depth || !leave_file(preprocessor)) {
      return;
    }
  }
}

static ALWAYS_INLINE void read_next(struct preprocessor *preprocessor, struct token *token) {
  struct context *context = live_context(preprocessor);
  if (!context) {
    read_from_file(preprocessor, token);
    if (UNLIKELY(token->kind == TOKEN_NAME && token->name->is_poisoned))
      fail_at(preprocessor->unit, token->location, "attempt to use poisoned '%s'",
              token->name->text.data);
    return;
  }
  const struct token *next = context->next;
  *token = *next;
  context->next += next->kind != TOKEN_END;
  if (context->expansion)
    token->location.expansion = context->expansion;
  if (next->kind == TOKEN_NAME && next->name->macro && next->name->macro->is_expanding)
    token->flags |= TOKEN_NEVER_EXPANDS;
}

void read_unexpanded(struct preprocessor *preprocessor, struct token *token) {
  read_next(preprocessor, token);
}

/* Tokens are read straight into their list: to copy one that was just written stalls the processor.
 */
static ALWAYS_INLINE struct token *room_for_token(struct token_list *list) {
  VECTOR_RESERVE(list, 1);
  return VECTOR_END(list);
}

void expect_unexpanded(struct preprocessor *preprocessor, struct token *token, unsigned kind,
                       const char *what) {
  read_unexpanded(preprocessor, token);
  if (token->kind != kind)
    fail_at(preprocessor->unit, token->location, "expected %s", what);
}

static bool take_opening_parenthesis(struct preprocessor *preprocessor) {
  struct context *context = live_context(preprocessor);
  if (context) {
    bool is_there = context->next->kind == '(';
    context->next += is_there;
    return is_there;
  }
  if (*preprocessor->file.lexer.pos == '(') {
    preprocessor->file.lexer.pos++;
    return true;
  }
  struct lexer ahead = preprocessor->file.lexer;
  struct token token;
  lex(&ahead, &token);
  if (token.kind == '(')
    preprocessor->file.lexer = ahead;
  return token.kind == '(';
}

static void check_argument_count(struct preprocessor *preprocessor, struct macro_call *call,
                                 uint32_t count) {
  const struct macro *macro = call->macro;
  bool is_empty = call->arguments.count == 1;
  if (macro->is_variadic && count + 1 == macro->parameter_count) {
    VECTOR_PUSH(&call->arguments, (struct token){.kind = TOKEN_END});
    call->omits_variadic = true;
  } else if (count != macro->parameter_count && (macro->parameter_count || !is_empty)) {
    fail_conflict(preprocessor->unit, call->site, macro->location,
                  "macro '%s' takes %u arguments, but is given %u", macro->name->text.data,
                  macro->parameter_count, count);
  }
  call->omits_variadic |= is_empty && !preprocessor->unit->settings.is_strict;
}

static void collect_arguments(struct preprocessor *preprocessor, struct macro_call *call) {
  const struct macro *macro = call->macro;
  uint32_t count = 0;
  size_t depth = 0;
  for (bool is_last = false; !is_last;) {
    struct token *token = room_for_token(&call->arguments);
    read_next(preprocessor, token);
    if (token->kind == TOKEN_END)
      fail_at(preprocessor->unit, call->site, "unterminated argument list of macro '%s'",
              macro->name->text.data);
    bool takes_commas = macro->is_variadic && count + 1 >= macro->parameter_count;
    is_last = !depth && token->kind == ')';
    if (is_last || (!depth && token->kind == ',' && !takes_commas)) {
      token->kind = TOKEN_END;
      count++;
    }
    depth += token->kind == '(';
    depth -= token->kind == ')';
    if (token->flags & TOKEN_STARTS_LINE)
      token->flags = (token->flags & ~TOKEN_STARTS_LINE) | TOKEN_AFTER_SPACE;
    call->arguments.count++;
  }
  check_argument_count(preprocessor, call, count);
  count_expanded_tokens(preprocessor, call->arguments.count, call->site);
}

void expand_tokens(struct preprocessor *preprocessor, const struct token *tokens,
                   struct token_list *out) {
  uint16_t outer_spacing = preprocessor->pending_spacing;
  preprocessor->pending_spacing = 0;
  /* With no end, this context is never used up: its TOKEN_END is read again and again. */
  VECTOR_PUSH(&preprocessor->contexts, (struct context){.next = tokens});
  for (;; out->count++) {
    struct token *token = room_for_token(out);
    preprocess(preprocessor, token);
    if (token->kind == TOKEN_END)
      break;
  }
  preprocessor->contexts.count--;
  preprocessor->pending_spacing = outer_spacing;
}

static struct token_list expand_call(struct preprocessor *preprocessor, struct macro_call *call) {
  if (++preprocessor->argument_depth > MACRO_NESTING_LIMIT)
    fail_at(preprocessor->unit, call->site, "macro calls are nested past the limit of %d",
            MACRO_NESTING_LIMIT);
  call->arguments = borrow_token_list(preprocessor);
  if (call->macro->is_function_like)
    collect_arguments(preprocessor, call);
  struct token_list result = borrow_token_list(preprocessor);
  substitute(preprocessor, call, &result);
  return_token_list(preprocessor, call->arguments);
  preprocessor->argument_depth--;
  return result;
}

/* Returns false if NAME is that of a function-like macro and no arguments follow. */
static NEVER_INLINE bool enter_macro(struct preprocessor *preprocessor, const struct token *name) {
  struct unit *unit = preprocessor->unit;
  struct macro *macro = name->name->macro;
  if (!preprocessor->contexts.count)
    preprocessor->expanded_tokens = 0;
  if (macro->is_function_like && !take_opening_parenthesis(preprocessor))
    return false;

  VECTOR_PUSH(&unit->expansions, (struct expansion){name->name, name->location});
  uint32_t expansion = (uint32_t)unit->expansions.count;
  struct context context = {macro->body, macro->body + macro->body_length, macro, expansion, {0}};
  if (macro->is_function_like || macro->has_pastes) {
    struct macro_call call = {.macro = macro, .site = name->location, .expansion = expansion};
    struct token_list result = expand_call(preprocessor, &call);
    context = (struct context){result.items, VECTOR_END(&result), macro, 0, result};
  }
  count_expanded_tokens(preprocessor, macro->body_length + 1, name->location);
  preprocessor->pending_spacing |= name->flags & TOKEN_SPACING;
  macro->is_expanding = true;
  VECTOR_PUSH(&preprocessor->contexts, context);
  return true;
}

void preprocess(struct preprocessor *preprocessor, struct token *token) {
  for (;;) {
    read_next(preprocessor, token);
    if (token->kind != TOKEN_NAME || !token->name->macro || token->flags & TOKEN_NEVER_EXPANDS)
      break;
    if (token->name->macro->builtin) {
      token->name->macro->builtin(preprocessor, token);
      if (token->kind != TOKEN_PRAGMA || !obey_pragma(preprocessor, token))
        break;
    } else if (!enter_macro(preprocessor, token)) {
      break;
    }
  }
  if (preprocessor->pending_spacing) {
    token->flags |= preprocessor->pending_spacing;
    preprocessor->pending_spacing = 0;
  }
}
