/* Template arguments: types, numbers, and the addresses of objects and members. */
#include "bfdlite/demangle/msvc/parser.h"

/* A pointer to a member has more offsets as the inheritance of its class gets more involved. */
static const struct member_pointer {
  const char *code;
  bool has_function;
  unsigned offsets;
} member_pointers[] = {
    {"$F", false, 2}, {"$G", false, 3}, {"$H", true, 1}, {"$I", true, 2}, {"$J", true, 3},
};

static const char *addressed_symbol(struct msvc_parser *parser) {
  const char *identifier;
  const char *symbol = msvc_symbol(parser, &identifier);
  msvc_remember_name(parser, identifier);
  return symbol;
}

/* CODE starts with a dollar sign, which the value of an `auto` parameter leaves out. */
static bool accept_value(struct msvc_parser *parser, const char *code, bool is_auto) {
  return accept_code(parser, code + is_auto);
}

/* Null if no value is next. */
static const char *value_argument(struct msvc_parser *parser, bool is_auto) {
  if (accept_value(parser, "$0", is_auto))
    return msvc_number(parser);
  if (accept_value(parser, "$1", is_auto))
    return JOIN(parser, "&", addressed_symbol(parser));
  if (accept_value(parser, "$E", is_auto))
    return msvc_symbol(parser, NULL);
  for (size_t i = 0; i < COUNT_OF(member_pointers); i++) {
    const struct member_pointer *form = &member_pointers[i];
    if (!accept_value(parser, form->code, is_auto))
      continue;
    bool named = form->has_function && next_code(parser) == '?';
    const char *function = named ? addressed_symbol(parser) : NULL;
    return JOIN(parser, "{", msvc_number_list(parser, function, form->offsets, msvc_number), "}");
  }
  return NULL;
}

static const char *template_argument(struct msvc_parser *parser) {
  bool is_auto = accept_code(parser, "$M");
  if (is_auto)
    msvc_type(parser, 0);
  const char *value = value_argument(parser, is_auto);
  if (value)
    return value;
  require(parser->attempt, !is_auto);
  if (accept_code(parser, "$$Y"))
    return msvc_type_name(parser); /* An alias template. */
  accept_code(parser, "$$B");      /* Announces an array. */
  return msvc_declare(parser, msvc_type(parser, 0), "");
}

/* Empty packs, and the border between two packs. */
static const struct msvc_spelling silent_arguments[] = {
    {"$S", ""}, {"$$V", ""}, {"$$$V", ""}, {"$$Z", ""}, {0},
};

const char *msvc_template_arguments(struct msvc_parser *parser) {
  const char *list = "";
  while (!accept_code(parser, "@")) {
    if (msvc_look_up(parser, silent_arguments))
      continue;
    const char *argument = template_argument(parser);
    list = *list ? JOIN(parser, list, ", ", argument) : argument;
  }
  return list;
}
