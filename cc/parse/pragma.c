/* The pragmas that change what a program means are obeyed or refused. As C allows, the others are
   ignored. */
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

/* With a LABEL, all that was pushed after it goes too. */
static void pop_packing(struct pragma *pragma, const struct name *label) {
  struct parser *parser = pragma->parser;
  size_t count = parser->saved_packings.count;
  while (label && count && parser->saved_packings.items[count - 1].label != label)
    count--;
  if (!count && label)
    malformed(pragma);
  if (!count)
    return;
  parser->packing = parser->saved_packings.items[count - 1].packing;
  parser->saved_packings.count = count - 1;
}

static uint32_t read_packing(const struct pragma *pragma) {
  uint64_t value = read_integer_literal(pragma->parser->unit, &pragma->token).value;
  if (value > LARGEST_BASIC_ALIGNMENT || (value && !is_power_of_two(value)))
    malformed(pragma);
  return (uint32_t)value;
}

/* pack(), pack(N), pack(push [, LABEL] [, N]), pack(pop [, LABEL]) */
static void obey_pack(struct pragma *pragma) {
  struct parser *parser = pragma->parser;
  if (next(pragma)->kind != '(')
    malformed(pragma);
  const struct token first = *next(pragma);
  struct saved_packing saved = {parser->packing, NULL};
  if (first.kind == ')')
    parser->packing = 0;
  else if (first.kind == TOKEN_NUMBER)
    parser->packing = read_packing(pragma);
  while (pragma->token.kind != ')' && next(pragma)->kind == ',') {
    if (next(pragma)->kind == TOKEN_NUMBER)
      parser->packing = read_packing(pragma);
    else if (pragma->token.kind == TOKEN_NAME)
      saved.label = pragma->token.name;
  }
  if (pragma->token.kind != ')')
    malformed(pragma);
  if (token_is_word(&first, "push"))
    VECTOR_PUSH(&parser->saved_packings, saved);
  else if (token_is_word(&first, "pop"))
    pop_packing(pragma, saved.label);
  else if (first.kind == TOKEN_NAME && !token_is_word(&first, "show"))
    malformed(pragma);
}

/* weak NAME, or weak NAME = TARGET. The list holds pairs, and the target may be null. */
static void obey_weak(struct pragma *pragma) {
  if (next(pragma)->kind != TOKEN_NAME)
    malformed(pragma);
  VECTOR_PUSH(&pragma->parser->weak_names, pragma->token.name);
  pragma->token.name->is_weak = true;
  if (pragma->token.name->global)
    make_weak(pragma->token.name->global);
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
    struct offset_list *saved = &parser->saved_visibilities;
    parser->visibility = saved->count ? (uint8_t)saved->items[--saved->count] : VISIBILITY_UNSET;
    return;
  }
  if (next(pragma)->kind != '(' || !visibility_named(token_text(next(pragma))))
    malformed(pragma);
  VECTOR_PUSH(&parser->saved_visibilities, parser->visibility);
  parser->visibility = (uint8_t)visibility_named(token_text(&pragma->token));
}

/* GCC optimize and GCC target, with strings in any arrangement. */
static void check_tunings(struct pragma *pragma) {
  struct parser *parser = pragma->parser;
  while (next(pragma)->kind != TOKEN_END)
    if (pragma->token.kind == TOKEN_STRING)
      check_tuning(parser, string_literal_text(parser->unit, &pragma->token), pragma->location);
}

/* It is never wrong to leave arithmetic until the program runs, so OFF need not undo ON. */
static void obey_environment_access(struct pragma *pragma) {
  pragma->parser->builder.keeps_real_operations |= token_is_word(next(pragma), "ON");
}

static void refuse_pragma(struct pragma *pragma) { malformed(pragma); }

static void refuse_unless_off(struct pragma *pragma) {
  static const char *const words[] = {"off", "OFF", "reset", "default", "DEFAULT", "FE_DYNAMIC"};
  next(pragma);
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (token_is_word(&pragma->token, words[i]))
      return;
  malformed(pragma);
}

static const struct {
  const char *first, *second; /* The second word may be null. */
  void (*obey)(struct pragma *pragma);
} pragmas[] = {
    {"pack", NULL, obey_pack},
    {"weak", NULL, obey_weak},
    {"GCC", "visibility", obey_visibility},
    {"GCC", "optimize", check_tunings},
    {"GCC", "target", check_tunings},
    {"STDC", "FENV_ACCESS", obey_environment_access},
    {"STDC", "FENV_ROUND", refuse_unless_off},
    {"STDC", "FLOAT_CONST_DECIMAL64", refuse_unless_off},
    {"ms_struct", NULL, refuse_unless_off},
    {"scalar_storage_order", NULL, refuse_unless_off},
    {"redefine_extname", NULL, refuse_pragma},
    {"options", "align", refuse_pragma},
    {"clang", "section", refuse_pragma},
    {"clang", "attribute", refuse_pragma},
};

void obey_compiler_pragma(struct parser *parser, const struct token *token) {
  struct pragma start = {parser, lexer_over_text(parser->unit, token_text(token)),
                         .location = token->location};
  next(&start);
  for (size_t i = 0; i < COUNT_OF(pragmas); i++) {
    struct pragma pragma = start;
    if (token_is_word(&start.token, pragmas[i].first) &&
        (!pragmas[i].second || token_is_word(next(&pragma), pragmas[i].second)))
      pragmas[i].obey(&pragma);
  }
}
