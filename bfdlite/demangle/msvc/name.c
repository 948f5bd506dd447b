/* Names: identifiers, operators, templates, and their scopes, which come innermost first. */
#include "bfdlite/demangle/msvc/parser.h"

static const struct msvc_spelling operators[] = {
    {"2", "operator new"},
    {"3", "operator delete"},
    {"4", "operator="},
    {"5", "operator>>"},
    {"6", "operator<<"},
    {"7", "operator!"},
    {"8", "operator=="},
    {"9", "operator!="},
    {"A", "operator[]"},
    {"C", "operator->"},
    {"D", "operator*"},
    {"E", "operator++"},
    {"F", "operator--"},
    {"G", "operator-"},
    {"H", "operator+"},
    {"I", "operator&"},
    {"J", "operator->*"},
    {"K", "operator/"},
    {"L", "operator%"},
    {"M", "operator<"},
    {"N", "operator<="},
    {"O", "operator>"},
    {"P", "operator>="},
    {"Q", "operator,"},
    {"R", "operator()"},
    {"S", "operator~"},
    {"T", "operator^"},
    {"U", "operator|"},
    {"V", "operator&&"},
    {"W", "operator||"},
    {"X", "operator*="},
    {"Y", "operator+="},
    {"Z", "operator-="},
    {"_0", "operator/="},
    {"_1", "operator%="},
    {"_2", "operator>>="},
    {"_3", "operator<<="},
    {"_4", "operator&="},
    {"_5", "operator|="},
    {"_6", "operator^="},
    {"_D", "`vbase dtor'"},
    {"_E", "`vector deleting dtor'"},
    {"_F", "`default ctor closure'"},
    {"_G", "`scalar deleting dtor'"},
    {"_H", "`vector ctor iterator'"},
    {"_I", "`vector dtor iterator'"},
    {"_J", "`vector vbase ctor iterator'"},
    {"_K", "`virtual displacement map'"},
    {"_L", "`eh vector ctor iterator'"},
    {"_M", "`eh vector dtor iterator'"},
    {"_N", "`eh vector vbase ctor iterator'"},
    {"_O", "`copy ctor closure'"},
    {"_T", "`local vftable ctor closure'"},
    {"_U", "operator new[]"},
    {"_V", "operator delete[]"},
    {"__A", "`managed vector ctor iterator'"},
    {"__B", "`managed vector dtor iterator'"},
    {"__C", "`EH vector copy ctor iterator'"},
    {"__D", "`EH vector vbase copy ctor iterator'"},
    {"__G", "`vector copy ctor iterator'"},
    {"__H", "`vector vbase copy constructor iterator'"},
    {"__I", "`managed vector vbase copy constructor iterator'"},
    {"__L", "operator co_await"},
    {"__M", "operator<=>"},
    {0},
};

void msvc_remember_name(struct msvc_parser *parser, const char *name) {
  struct msvc_history *names = &parser->names;
  for (unsigned i = 0; i < names->count; i++)
    if (same_text(names->items[i], name))
      return;
  if (names->count < MSVC_BACK_REFERENCES)
    names->items[names->count++] = name;
}

/* Text up to an @. */
static const char *word(struct msvc_parser *parser) {
  size_t mark = emitted_length(parser->attempt);
  require(parser->attempt, next_code(parser) != '@');
  while (!accept_code(parser, "@"))
    emit_char(parser->attempt, take_code(parser));
  return msvc_text_since(parser, mark);
}

static const char *remembered(struct msvc_parser *parser, const char *name) {
  msvc_remember_name(parser, name);
  return name;
}

/* A constructor or destructor lacks the name of its class: `last` is only its template arguments,
   and `scope` is what goes before the class. */
static struct msvc_name operator_name(struct msvc_parser *parser) {
  if (accept_code(parser, "0"))
    return (struct msvc_name){MSVC_NAME_STRUCTOR, "", ""};
  if (accept_code(parser, "1"))
    return (struct msvc_name){MSVC_NAME_STRUCTOR, "~", ""};
  if (accept_code(parser, "B"))
    return (struct msvc_name){MSVC_NAME_CONVERSION, "", "operator"};
  const char *text = accept_code(parser, "__K") ? JOIN(parser, "operator \"\"", word(parser))
                                                : msvc_look_up(parser, operators);
  require(parser->attempt, text);
  return (struct msvc_name){MSVC_NAME_PLAIN, "", text};
}

static struct msvc_name name_without_arguments(struct msvc_parser *parser) {
  if (accept_code(parser, "?"))
    return operator_name(parser);
  const char *text = is_digit(next_code(parser)) ? msvc_recall(parser, &parser->names)
                                                 : remembered(parser, word(parser));
  return (struct msvc_name){MSVC_NAME_PLAIN, "", text};
}

static struct msvc_name unqualified_name(struct msvc_parser *parser) {
  if (!accept_code(parser, "?$"))
    return name_without_arguments(parser);
  struct msvc_parser inner = {.attempt = parser->attempt, .rest = parser->rest};
  descend(parser->attempt);
  struct msvc_name name = name_without_arguments(&inner);
  name.last = JOIN(parser, name.last, "<", msvc_template_arguments(&inner), ">");
  ascend(parser->attempt);
  parser->rest = inner.rest;
  return name;
}

/* One component of the name of a type. Here, unlike in a symbol's own name, a template with its
   arguments can be repeated later. */
static const char *msvc_identifier(struct msvc_parser *parser) {
  struct msvc_name name = unqualified_name(parser);
  require(parser->attempt, name.kind == MSVC_NAME_PLAIN);
  return remembered(parser, name.last);
}

static const char *scope_component(struct msvc_parser *parser) {
  if (accept_code(parser, "?A")) {
    if (!accept_code(parser, "@"))
      msvc_remember_name(parser, word(parser));
    return "`anonymous namespace'";
  }
  if (string_starts_with(parser->rest, "?$") || !accept_code(parser, "?"))
    return msvc_identifier(parser);
  const char *block = msvc_number(parser);
  expect_code(parser, "?");
  return JOIN(parser, "`", msvc_symbol(parser, NULL), "'::`", block, "'");
}

/* Components up to an @, each put before INNER. */
static const char *scope_around(struct msvc_parser *parser, const char *inner) {
  while (!accept_code(parser, "@"))
    inner = JOIN(parser, scope_component(parser), "::", inner);
  return inner;
}

const char *msvc_scope(struct msvc_parser *parser) { return scope_around(parser, ""); }

const char *msvc_type_name(struct msvc_parser *parser) {
  return scope_around(parser, msvc_identifier(parser));
}

struct msvc_name msvc_symbol_name(struct msvc_parser *parser) {
  struct msvc_name name = unqualified_name(parser);
  const char *inner = "";
  if (name.kind == MSVC_NAME_STRUCTOR) {
    const char *class_name = scope_component(parser);
    name.last = JOIN(parser, name.scope, class_name, name.last);
    inner = JOIN(parser, class_name, "::");
  }
  name.scope = scope_around(parser, inner);
  return name;
}
