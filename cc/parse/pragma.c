/* The pragmas that change layout and linkage. As C allows, the others are ignored. */
#include "cc/parse/internal.h"
#include "cc/preprocess/literal.h"
#include "support/bits.h"

struct pragma {
  struct parser *parser;
  struct lexer lexer;
  struct token token;
  struct location location;
};

static const struct token *next(struct pragma *pragma) {
  lex(&pragma->lexer, &pragma->token);
  pragma->token.location = pragma->location;
  return &pragma->token;
}

static _Noreturn void malformed(const struct pragma *pragma) {
  fail_at(pragma->parser->unit, pragma->location, "malformed or unsupported pragma");
}

static uint32_t pop(struct offset_list *saved) {
  return saved->count ? saved->items[--saved->count] : 0;
}

/* pack(N), pack(), pack(push, N), pack(pop) */
static void obey_pack(struct pragma *pragma) {
  struct parser *parser = pragma->parser;
  if (next(pragma)->kind != '(')
    malformed(pragma);
  if (next(pragma)->kind == ')')
    parser->packing = 0;
  for (const struct token *token = &pragma->token; token->kind != ')'; next(pragma)) {
    if (token_is_word(token, "push")) {
      VECTOR_PUSH(&parser->saved_packings, parser->packing);
    } else if (token_is_word(token, "pop")) {
      parser->packing = pop(&parser->saved_packings);
    } else if (token->kind == TOKEN_NUMBER) {
      uint64_t value = read_integer_literal(parser->unit, token).value;
      if (value > LARGEST_BASIC_ALIGNMENT || (value && !is_power_of_two(value)))
        malformed(pragma);
      parser->packing = (uint32_t)value;
    } else if (token->kind != ',' && token->kind != TOKEN_NAME) {
      malformed(pragma);
    }
  }
}

/* weak NAME, or weak NAME = TARGET. The list holds pairs, and the target may be null. */
static void obey_weak(struct pragma *pragma) {
  if (next(pragma)->kind != TOKEN_NAME)
    malformed(pragma);
  VECTOR_PUSH(&pragma->parser->weak_names, pragma->token.name);
  if (pragma->token.name->global)
    pragma->token.name->global->attributes.flags |= ATTRIBUTE_WEAK;
  bool has_target = next(pragma)->kind == '=';
  if (has_target && next(pragma)->kind != TOKEN_NAME)
    malformed(pragma);
  VECTOR_PUSH(&pragma->parser->weak_names, has_target ? pragma->token.name : NULL);
}

void apply_weak_pragmas(struct parser *parser) {
  for (size_t i = 0; i < parser->weak_names.count; i += 2) {
    struct name *name = parser->weak_names.items[i];
    struct name *target = parser->weak_names.items[i + 1];
    if (!name->global && target && target->global)
      declare_linked(parser, &(struct specifiers){.storage = KEYWORD_EXTERN},
                     &(struct declarator){.name = name, .type = target->global->type});
    if (name->global)
      merge_attributes(&name->global->attributes,
                       &(struct attributes){.flags = ATTRIBUTE_WEAK, .alias = target});
  }
}

/* GCC visibility push(KIND), GCC visibility pop */
static void obey_visibility(struct pragma *pragma) {
  struct parser *parser = pragma->parser;
  if (token_is_word(next(pragma), "pop")) {
    parser->visibility = (uint8_t)pop(&parser->saved_visibilities);
    return;
  }
  if (next(pragma)->kind != '(' || !visibility_named(token_text(next(pragma))))
    malformed(pragma);
  VECTOR_PUSH(&parser->saved_visibilities, parser->visibility);
  parser->visibility = (uint8_t)visibility_named(token_text(&pragma->token));
}

void obey_compiler_pragma(struct parser *parser, const struct token *token) {
  struct pragma pragma = {parser, lexer_over_text(parser->unit, token_text(token)),
                          .location = token->location};
  const struct token *word = next(&pragma);
  if (token_is_word(word, "pack"))
    obey_pack(&pragma);
  else if (token_is_word(word, "weak"))
    obey_weak(&pragma);
  else if (token_is_word(word, "redefine_extname") || token_is_word(word, "scalar_storage_order"))
    malformed(&pragma);
  else if (token_is_word(word, "GCC") && token_is_word(next(&pragma), "visibility"))
    obey_visibility(&pragma);
}
