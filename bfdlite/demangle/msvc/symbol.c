/* Whole Visual C++ names: functions, variables, and the tables and thunks that a compiler adds. */
#include "bfdlite/demangle/schemes.h"

#include "bfdlite/demangle/msvc/parser.h"

enum access { PRIVATE, PROTECTED, PUBLIC, GLOBAL };
enum member_kind { PLAIN, STATIC, VIRTUAL, ADJUSTING_THUNK, MEMBER_KIND_COUNT };

static const char *const access_labels[] = {"private: ", "protected: ", "public: ", ""};

/* What one code says of a function. */
struct function_class {
  const char *label;
  const char *adjustment; /* What a thunk does to `this`. */
  bool has_this;
};

/* The codes come in pairs, for the near and far calls of 16-bit Windows. */
static unsigned take_pair(struct msvc_parser *parser, char first, char last) {
  return take_between(parser, first, last) / 2;
}

static struct function_class virtual_base_thunk(struct msvc_parser *parser) {
  bool extended = accept_code(parser, "R");
  const char *access = access_labels[take_pair(parser, '0', '5')];
  const char *offsets = msvc_number_list(parser, NULL, extended ? 4 : 2, msvc_offset);
  return (struct function_class){JOIN(parser, "[thunk]: ", access, "virtual "),
                                 JOIN(parser, "`vtordisp", extended ? "ex{" : "{", offsets, "}'"),
                                 true};
}

static struct function_class function_class(struct msvc_parser *parser) {
  static const char *const kind_labels[] = {"", "static ", "virtual "};
  if (accept_code(parser, "$"))
    return virtual_base_thunk(parser);
  unsigned code = take_pair(parser, 'A', 'Z');
  unsigned access = code / MEMBER_KIND_COUNT;
  unsigned kind = code % MEMBER_KIND_COUNT;
  if (kind == ADJUSTING_THUNK)
    return (struct function_class){
        JOIN(parser, "[thunk]: ", access_labels[access], access == PRIVATE ? "" : "virtual "),
        JOIN(parser, "`adjustor{", msvc_number(parser), "}'"), true};
  return (struct function_class){JOIN(parser, access_labels[access], kind_labels[kind]), "",
                                 access != GLOBAL && kind != STATIC};
}

static const char *function(struct msvc_parser *parser, struct msvc_name name) {
  const char *text = JOIN(parser, name.scope, name.last);
  if (accept_code(parser, "9"))
    return JOIN(parser, "extern \"C\" ", text);
  const char *linkage = accept_code(parser, "$$J0") ? "extern \"C\" " : "";
  struct function_class class = function_class(parser);
  struct msvc_type type = msvc_function_type(parser, class.has_this);
  if (name.kind == MSVC_NAME_CONVERSION)
    text = JOIN(parser, text, " ", type.result);
  return JOIN(parser, class.label, linkage,
              msvc_declare(parser, type, JOIN(parser, text, class.adjustment)));
}

static bool at_variable(const struct msvc_parser *parser) {
  return is_one_of(next_code(parser), "01234");
}

static const char *variable(struct msvc_parser *parser, struct msvc_name name) {
  unsigned access = take_between(parser, '0', '4');
  struct msvc_type type = msvc_variable_type(parser);
  const char *text = msvc_declare(parser, type, JOIN(parser, name.scope, name.last));
  return access < GLOBAL ? JOIN(parser, access_labels[access], "static ", text) : text;
}

static const char *class_table(struct msvc_parser *parser, const char *title) {
  static const char *const qualifier_labels[] = {"", "const ", "volatile ", "const volatile "};
  const char *scope = msvc_scope(parser);
  take_between(parser, '6', '7');
  const char *table = JOIN(parser, qualifier_labels[msvc_qualifiers(parser)], scope, title);
  if (accept_code(parser, "@"))
    return table;
  const char *base = msvc_type_name(parser);
  while (!accept_code(parser, "@"))
    msvc_type_name(parser); /* The classes through which that base is reached. */
  return JOIN(parser, table, "{for `", base, "'}");
}

static const char *virtual_call_thunk(struct msvc_parser *parser, const char *title) {
  const char *scope = msvc_scope(parser);
  expect_code(parser, "$B");
  const char *slot = msvc_number(parser);
  expect_code(parser, "A");
  return JOIN(parser, "[thunk]: ", msvc_convention(parser), " ", scope, title, "{", slot,
              ", {flat}}");
}

static const char *static_guard(struct msvc_parser *parser, const char *title) {
  const char *guard = JOIN(parser, msvc_scope(parser), title);
  if (!accept_code(parser, "4IA"))
    expect_code(parser, "5");
  return parser->rest.length ? JOIN(parser, guard, "{", msvc_number(parser), "}") : guard;
}

static const char *type_descriptor(struct msvc_parser *parser, const char *title) {
  struct msvc_type type = msvc_result_type(parser);
  expect_code(parser, "@8");
  return msvc_declare(parser, type, title);
}

static const char *class_record(struct msvc_parser *parser, const char *title) {
  const char *scope = msvc_scope(parser);
  expect_code(parser, "8");
  return JOIN(parser, scope, title);
}

static const char *base_descriptor(struct msvc_parser *parser, const char *title) {
  const char *place = msvc_number_list(parser, NULL, 4, msvc_offset);
  return class_record(parser, JOIN(parser, title, "(", place, ")'"));
}

/* It names its variable either alone or, as for a static member, with a whole declaration. */
static const char *initializer(struct msvc_parser *parser, const char *title) {
  bool is_nested = !string_starts_with(parser->rest, "?$") && accept_code(parser, "?");
  struct msvc_name name = msvc_symbol_name(parser);
  const char *subject;
  if (at_variable(parser)) {
    subject = JOIN(parser, "`", variable(parser, name));
    expect_code(parser, is_nested ? "@@" : "@");
  } else {
    subject = JOIN(parser, "'", name.scope, name.last);
  }
  return function(parser,
                  (struct msvc_name){MSVC_NAME_PLAIN, "", JOIN(parser, title, subject, "''")});
}

static const struct special_name {
  const char *code, *title;
  const char *(*rule)(struct msvc_parser *parser, const char *title);
} special_names[] = {
    {"?_7", "`vftable'", class_table},
    {"?_8", "`vbtable'", class_table},
    {"?_9", "`vcall'", virtual_call_thunk},
    {"?_B", "`local static guard'", static_guard},
    {"?_R0", "`RTTI Type Descriptor'", type_descriptor},
    {"?_R1", "`RTTI Base Class Descriptor at ", base_descriptor},
    {"?_R2", "`RTTI Base Class Array'", class_record},
    {"?_R3", "`RTTI Class Hierarchy Descriptor'", class_record},
    {"?_R4", "`RTTI Complete Object Locator'", class_table},
    {"?_S", "`local vftable'", class_table},
    {"?__E", "`dynamic initializer for ", initializer},
    {"?__F", "`dynamic atexit destructor for ", initializer},
    {"?__J", "`local static thread guard'", static_guard},
};

static const char *any_symbol(struct msvc_parser *parser, const char **identifier) {
  expect_code(parser, "?");
  if (accept_code(parser, "?_C@_"))
    return *identifier = msvc_string_literal(parser);
  for (size_t i = 0; i < COUNT_OF(special_names); i++) {
    if (accept_code(parser, special_names[i].code)) {
      *identifier = special_names[i].title;
      return special_names[i].rule(parser, special_names[i].title);
    }
  }
  struct msvc_name name = msvc_symbol_name(parser);
  *identifier = name.last;
  return at_variable(parser) ? variable(parser, name) : function(parser, name);
}

const char *msvc_symbol(struct msvc_parser *parser, const char **identifier) {
  const char *unwanted;
  descend(parser->attempt);
  const char *text = any_symbol(parser, identifier ? identifier : &unwanted);
  ascend(parser->attempt);
  return text;
}

static void decode(struct attempt *attempt, void *context) {
  struct msvc_parser parser = {.attempt = attempt, .rest = *(struct string *)context};
  const char *text = accept_code(&parser, ".") ? msvc_declare(&parser, msvc_result_type(&parser),
                                                              "`RTTI Type Descriptor Name'")
                                               : msvc_symbol(&parser, NULL);
  require(attempt, !parser.rest.length);
  /* The result replaces the pieces that it was made from. */
  size_t length = strlen(text);
  attempt->pos = (char *)memmove(attempt->start, text, length) + length;
}

bool demangle_msvc(struct writer *out, struct string name, const struct demangle_options *options) {
  return (string_starts_with(name, "?") || string_starts_with(name, ".?")) &&
         attempt_decoding(out, options, decode, &name);
}
