/* Types, with their qualifiers and calling conventions. */
#include "bfdlite/demangle/msvc/parser.h"

static const struct msvc_spelling builtins[] = {
    {"C", "signed char"},
    {"D", "char"},
    {"E", "unsigned char"},
    {"F", "short"},
    {"G", "unsigned short"},
    {"H", "int"},
    {"I", "unsigned int"},
    {"J", "long"},
    {"K", "unsigned long"},
    {"M", "float"},
    {"N", "double"},
    {"O", "long double"},
    {"X", "void"},
    {"_J", "__int64"},
    {"_K", "unsigned __int64"},
    {"_L", "__int128"},
    {"_M", "unsigned __int128"},
    {"_N", "bool"},
    {"_P", "auto"},
    {"_Q", "char8_t"},
    {"_S", "char16_t"},
    {"_T", "decltype(auto)"},
    {"_U", "char32_t"},
    {"_W", "wchar_t"},
    {"$$T", "std::nullptr_t"},
    {0},
};

static const struct msvc_spelling tags[] = {
    {"T", "union "}, {"U", "struct "}, {"V", "class "}, {"W4", "enum "}, {0},
};

/* The second letter of a pair marks an exported function of 16-bit Windows. */
static const struct msvc_spelling conventions[] = {
    {"A", "__cdecl"},
    {"B", "__cdecl"},
    {"C", "__pascal"},
    {"D", "__pascal"},
    {"E", "__thiscall"},
    {"F", "__thiscall"},
    {"G", "__stdcall"},
    {"H", "__stdcall"},
    {"I", "__fastcall"},
    {"J", "__fastcall"},
    {"M", "__clrcall"},
    {"N", "__clrcall"},
    {"O", "__eabi"},
    {"P", "__eabi"},
    {"Q", "__vectorcall"},
    {"S", "__attribute__((__swiftcall__))"},
    {"W", "__attribute__((__swiftasynccall__))"},
    {"w", "__regcall"},
    {0},
};

static const struct msvc_spelling ref_qualifiers[] = {{"G", " &"}, {"H", " &&"}, {0}};

static const struct indirection {
  const char *code, *sign;
  unsigned qualifiers;
} indirections[] = {
    {"P", "*", 0},
    {"Q", "*", MSVC_CONST},
    {"R", "*", MSVC_VOLATILE},
    {"S", "*", MSVC_CONST | MSVC_VOLATILE},
    {"A", "&", 0},
    {"B", "&", MSVC_VOLATILE},
    {"$$Q", "&&", 0},
    {"$$R", "&&", MSVC_VOLATILE},
};

const char *msvc_convention(struct msvc_parser *parser) {
  const char *convention = msvc_look_up(parser, conventions);
  require(parser->attempt, convention);
  return convention;
}

unsigned msvc_qualifiers(struct msvc_parser *parser) { return take_between(parser, 'A', 'D'); }

/* The qualifiers of what a pointer points to. For a member, stores its class and "::" in OWNER. */
static unsigned target_qualifiers(struct msvc_parser *parser, const char **owner) {
  if (next_code(parser) < 'Q')
    return msvc_qualifiers(parser);
  unsigned qualifiers = take_between(parser, 'Q', 'T');
  *owner = JOIN(parser, msvc_type_name(parser), "::");
  return qualifiers;
}

static unsigned pointer_qualifiers(struct msvc_parser *parser) {
  accept_code(parser, "E"); /* __ptr64 goes without saying. */
  unsigned qualifiers = accept_code(parser, "I") ? MSVC_RESTRICT : 0;
  return qualifiers | (accept_code(parser, "F") ? MSVC_UNALIGNED : 0);
}

/* TEXT, and then each of QUALIFIERS after a space. */
static const char *qualified(struct msvc_parser *parser, const char *text, unsigned qualifiers) {
  static const char *const words[] = {" const", " volatile", " __restrict", " __unaligned"};
  for (unsigned bit = 0; bit < COUNT_OF(words); bit++)
    if (qualifiers >> bit & 1)
      text = JOIN(parser, text, words[bit]);
  return text;
}

/* A space if TEXT ends in a letter, a digit or one of the characters in ALSO. */
static const char *gap_after(const char *text, const char *also) {
  char last = *text ? text[strlen(text) - 1] : ' ';
  return digit_value(last) < 36 || is_one_of(last, also) ? " " : "";
}

const char *msvc_declare(struct msvc_parser *parser, struct msvc_type type, const char *name) {
  if (type.kind == MSVC_TYPE_FUNCTION)
    return JOIN(parser, type.before, type.convention, *name ? " " : "", name, type.after);
  if (!*name && !*type.after)
    return type.before;
  const char *gap = *name ? gap_after(type.before, "_>") : "";
  return JOIN(parser, type.before, gap, name, type.after);
}

/* A type of more than one letter can be repeated later by a digit. */
static const char *parameter(struct msvc_parser *parser) {
  struct msvc_history *history = &parser->parameters;
  if (is_digit(next_code(parser)))
    return msvc_recall(parser, history);
  const char *start = parser->rest.data;
  const char *text = msvc_declare(parser, msvc_type(parser, 0), "");
  if (parser->rest.data - start > 1 && history->count < MSVC_BACK_REFERENCES)
    history->items[history->count++] = text;
  return text;
}

static const char *parameters(struct msvc_parser *parser) {
  if (accept_code(parser, "X"))
    return "void";
  const char *list = "";
  for (bool variadic = false; !variadic && !accept_code(parser, "@");) {
    variadic = accept_code(parser, "Z");
    const char *item = variadic ? "..." : parameter(parser);
    list = *list ? JOIN(parser, list, ", ", item) : item;
  }
  return list;
}

struct msvc_type msvc_result_type(struct msvc_parser *parser) {
  return msvc_type(parser, accept_code(parser, "?") ? msvc_qualifiers(parser) : 0);
}

struct msvc_type msvc_function_type(struct msvc_parser *parser, bool has_this) {
  unsigned qualifiers = has_this ? pointer_qualifiers(parser) : 0;
  const char *reference = has_this ? msvc_look_up(parser, ref_qualifiers) : NULL;
  if (has_this)
    qualifiers |= msvc_qualifiers(parser);
  struct msvc_type function = {MSVC_TYPE_FUNCTION, "", "", msvc_convention(parser), ""};
  if (!accept_code(parser, "@")) {
    struct msvc_type result = msvc_result_type(parser);
    function.before = JOIN(parser, result.before, " ");
    function.after = result.after;
    function.result = msvc_declare(parser, result, "");
  }
  const char *list = parameters(parser);
  bool throws = !accept_code(parser, "_E");
  if (throws)
    expect_code(parser, "Z");
  function.after = JOIN(parser, "(", list, qualified(parser, ")", qualifiers),
                        throws ? "" : " noexcept", reference ? reference : "", function.after);
  return function;
}

static struct msvc_type pointer_type(struct msvc_parser *parser, const char *sign,
                                     unsigned qualifiers) {
  const char *owner = "";
  struct msvc_type target;
  if (accept_code(parser, "6")) {
    target = msvc_function_type(parser, false);
  } else if (accept_code(parser, "8")) {
    owner = JOIN(parser, msvc_type_name(parser), "::");
    target = msvc_function_type(parser, true);
  } else {
    qualifiers |= pointer_qualifiers(parser);
    target = msvc_type(parser, target_qualifiers(parser, &owner));
  }
  const char *opening = target.kind == MSVC_TYPE_ARRAY ? "(" : "";
  if (target.kind == MSVC_TYPE_FUNCTION)
    opening = JOIN(parser, "(", target.convention, " ");
  const char *own = qualified(parser, "", qualifiers & ~(unsigned)MSVC_UNALIGNED);
  return (struct msvc_type){.kind = MSVC_TYPE_POINTER,
                            .before = JOIN(parser, target.before,
                                           gap_after(target.before, *owner ? "_>" : ">"),
                                           qualifiers & MSVC_UNALIGNED ? "__unaligned " : "",
                                           opening, owner, sign, own + (*own == ' ')),
                            .after = *opening ? JOIN(parser, ")", target.after) : target.after};
}

static struct msvc_type array_type(struct msvc_parser *parser, unsigned qualifiers) {
  const char *bounds = "";
  for (uint64_t rank = msvc_unsigned(parser); rank; rank--) {
    const char *bound = msvc_number(parser);
    bounds = JOIN(parser, bounds, "[", same_text(bound, "0") ? "" : bound, "]");
  }
  if (accept_code(parser, "$$C"))
    qualifiers |= msvc_qualifiers(parser);
  struct msvc_type element = msvc_type(parser, 0);
  return (struct msvc_type){.kind = MSVC_TYPE_ARRAY,
                            .before = qualified(parser, element.before, qualifiers),
                            .after = JOIN(parser, bounds, element.after)};
}

static const char *simple_type(struct msvc_parser *parser, unsigned qualifiers) {
  const char *builtin = msvc_look_up(parser, builtins);
  if (builtin)
    return qualified(parser, builtin, qualifiers);
  const char *tag = msvc_look_up(parser, tags);
  if (tag)
    return qualified(parser, JOIN(parser, tag, msvc_type_name(parser)), qualifiers);
  expect_code(parser, "?"); /* A placeholder, such as <auto>. */
  return msvc_type_name(parser);
}

static struct msvc_type any_type(struct msvc_parser *parser, unsigned qualifiers) {
  if (accept_code(parser, "$$C"))
    qualifiers |= msvc_qualifiers(parser);
  for (const struct indirection *row = indirections; row < indirections + COUNT_OF(indirections);
       row++)
    if (accept_code(parser, row->code))
      return pointer_type(parser, row->sign, qualifiers | row->qualifiers);
  if (accept_code(parser, "Y"))
    return array_type(parser, qualifiers);
  if (accept_code(parser, "$$A6"))
    return msvc_function_type(parser, false);
  if (accept_code(parser, "$$A8@@"))
    return msvc_function_type(parser, true);
  return (struct msvc_type){
      .kind = MSVC_TYPE_SIMPLE, .before = simple_type(parser, qualifiers), .after = ""};
}

struct msvc_type msvc_type(struct msvc_parser *parser, unsigned qualifiers) {
  descend(parser->attempt);
  struct msvc_type type = any_type(parser, qualifiers);
  ascend(parser->attempt);
  return type;
}

/* A variable's qualifiers follow its type. Those of a pointer only repeat what its type says. */
struct msvc_type msvc_variable_type(struct msvc_parser *parser) {
  struct msvc_type type = msvc_type(parser, 0);
  const char *owner;
  pointer_qualifiers(parser);
  unsigned qualifiers = target_qualifiers(parser, &owner);
  if (type.kind != MSVC_TYPE_POINTER)
    type.before = qualified(parser, type.before, qualifiers);
  return type;
}
