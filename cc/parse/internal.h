/* The parser's state, and what its files ask of each other. */
#ifndef BINLITE_CC_PARSE_INTERNAL_H
#define BINLITE_CC_PARSE_INTERNAL_H

#include "cc/parse/parser.h"
#include "cc/semantics/builtin.h"

enum { NESTING_LIMIT = 1000, TYPE_DEPTH_LIMIT = 5000 };

enum keyword {
  /* Those that can start a type name. The first few are counted to find the basic type. */
  KEYWORD_VOID = TOKEN_FIRST_KEYWORD,
  KEYWORD_BOOL,
  KEYWORD_CHAR,
  KEYWORD_SHORT,
  KEYWORD_INT,
  KEYWORD_LONG,
  KEYWORD_FLOAT,
  KEYWORD_DOUBLE,
  KEYWORD_SIGNED,
  KEYWORD_UNSIGNED,
  KEYWORD_INT128,
  KEYWORD_CONST,
  KEYWORD_VOLATILE,
  KEYWORD_RESTRICT,
  KEYWORD_ATOMIC,
  KEYWORD_STRUCT,
  KEYWORD_UNION,
  KEYWORD_ENUM,
  KEYWORD_TYPEOF,
  KEYWORD_AUTO_TYPE,
  KEYWORD_COMPLEX,
  KEYWORD_ATTRIBUTE,
  KEYWORD_ALIGNAS,

  /* Those that can only start a declaration. */
  KEYWORD_TYPEDEF,
  KEYWORD_EXTERN,
  KEYWORD_STATIC,
  KEYWORD_AUTO,
  KEYWORD_REGISTER,
  KEYWORD_THREAD_LOCAL,
  KEYWORD_INLINE,
  KEYWORD_NORETURN,
  KEYWORD_STATIC_ASSERT,

  KEYWORD_IF,
  KEYWORD_ELSE,
  KEYWORD_WHILE,
  KEYWORD_DO,
  KEYWORD_FOR,
  KEYWORD_SWITCH,
  KEYWORD_CASE,
  KEYWORD_DEFAULT,
  KEYWORD_BREAK,
  KEYWORD_CONTINUE,
  KEYWORD_GOTO,
  KEYWORD_RETURN,
  KEYWORD_ASM,
  KEYWORD_LABEL,
  KEYWORD_SIZEOF,
  KEYWORD_ALIGNOF,
  KEYWORD_GENERIC,
  KEYWORD_EXTENSION,
  KEYWORD_FUNCTION_NAME,
};

enum binding_kind { BINDING_SYMBOL, BINDING_TYPEDEF, BINDING_CONSTANT, BINDING_TAG };

/* One meaning of a name. */
struct binding {
  enum binding_kind kind;
  struct name *name;
  struct location location;
  struct scope *scope;
  struct binding *shadowed, *next_in_scope;
  struct type *type;
  union {
    struct symbol *symbol;
    int64_t value;
  };
};

/* Something in scope that jumps must mind: they may not enter it, or must clean up on leaving. */
struct guard {
  struct guard *outer;
  const struct guard *leap; /* An outer one, placed so that any is reached in a few steps. */
  uint32_t depth;
  struct node *cleanup;
  const char *barrier;                             /* What it is, if no jump may enter it. */
  const struct guard *last_cleanup, *last_barrier; /* Itself or the nearest outer one, or null. */
};

struct scope {
  struct scope *outer;
  struct binding *bindings;
  struct block *block;
  struct guard *outer_guard;
  struct symbol *outer_array;
  struct named_label *local_labels;
  bool is_prototype;      /* It is that of a list of parameters, and no body has begun. */
  bool has_starred_array; /* One of its declarators has [*]. */
};

struct named_label {
  struct name *name;
  struct label *label;
  struct location location; /* Of its definition, or else of its first use. */
  bool is_defined, is_mentioned;
  struct guard *guard;
  struct named_label *shadowed, *next;
};

struct jump_target {
  struct label *label;
  struct guard *guard;
};

struct open_switch {
  struct type *type;
  struct guard *guard;
  struct label *default_label;
  size_t first_case;
};

struct pending_goto {
  struct step *step;
  struct named_label *target;
  struct guard *guard;
};

/* Where an initializer stands within one aggregate. */
struct cursor_level {
  struct type *type;
  uint64_t offset, index;
  const struct member *member;
};

struct saved_packing {
  uint32_t packing;
  const struct name *label; /* Null if it has none. */
};

struct parser {
  struct builder builder;
  struct unit *unit;
  struct preprocessor *preprocessor;
  function_handler *handle_function;
  void *handler_context;

  struct token token, ahead;
  bool has_ahead;
  unsigned nesting;
  struct scope *scope;
  struct type *va_list_tag;

  uint32_t packing;
  uint8_t visibility;
  struct VECTOR(struct saved_packing) saved_packings;
  struct offset_list saved_visibilities;
  struct VECTOR(struct name *) weak_names;

  /* Within a function. */
  struct guard *guard;
  struct symbol *last_array;
  struct jump_target break_target, continue_target;
  struct open_switch *open_switch;
  struct scope *function_scope;
  struct step *last_expression; /* If the last statement was one. */
  struct symbol *function_name;
  unsigned entry_count; /* Of labels and cases so far. */

  /* Stacks that nested constructs share. */
  struct VECTOR(struct node *) nodes;
  struct VECTOR(struct switch_case) cases;
  struct VECTOR(struct pending_goto) gotos;
  struct VECTOR(struct initial_value) values;
  struct VECTOR(struct cursor_level) levels;
};

struct specifiers {
  struct type *type;  /* Null for __auto_type. */
  struct node *sizes; /* Computes the sizes of the variable-length arrays in the type. */
  unsigned storage;   /* A keyword, or zero. */
  bool is_inline, is_thread_local, has_alignas, is_of_parameter;
  unsigned qualifiers;
  struct attributes attributes;
};

/* The parameters of a function declarator, for a definition that may follow. */
struct parameter_list {
  struct scope *scope;
  struct symbol **symbols; /* In an old-style list, they have no type yet. */
  size_t count;
  struct node *sizes;
};

struct declarator {
  struct name *name;
  struct location location;
  struct type *type;
  struct node *sizes;
  struct attributes attributes; /* With those of the specifiers. */
  const char *asm_name;
  struct parameter_list *parameters;
  unsigned array_qualifiers; /* From within the brackets of a parameter. */
  bool has_array_words;      /* Those brackets hold a qualifier or "static". */
};

enum declarator_form { DECLARATOR_NAMED = 1, DECLARATOR_ABSTRACT = 2, DECLARATOR_EITHER = 3 };

/* tokens.c */
void define_keywords(struct unit *unit);
void advance(struct parser *parser);
const struct token *peek(struct parser *parser);
_Noreturn void fail_here(const struct parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void fail_expected(const struct parser *parser, const char *what);
void expect(struct parser *parser, char punctuator);
struct name *expect_name(struct parser *parser);
const char *expect_string(struct parser *parser);
void skip_balanced(struct parser *parser);
void nest(struct parser *parser);

static inline void unnest(struct parser *parser) { parser->nesting--; }

static inline bool at(const struct parser *parser, unsigned kind) {
  return parser->token.kind == kind;
}

static inline bool take(struct parser *parser, unsigned kind) {
  bool is_there = at(parser, kind);
  if (is_there)
    advance(parser);
  return is_there;
}

/* The builder, set to blame LOCATION. */
static inline struct builder *builder_at(struct parser *parser, struct location location) {
  parser->builder.location = location;
  return &parser->builder;
}

/* pragma.c */
void obey_compiler_pragma(struct parser *parser, const struct token *token);
void apply_weak_pragmas(struct parser *parser);

/* scope.c */
void open_scope(struct parser *parser);
void close_scope(struct parser *parser);
void reopen_scope(struct parser *parser, struct scope *scope);
struct binding *bind(struct parser *parser, enum binding_kind kind, struct name *name,
                     struct location location);
struct binding *bind_new(struct parser *parser, enum binding_kind kind, struct name *name,
                         struct location location);
bool is_typedef_name(const struct token *token);

static inline bool at_file_scope(const struct parser *parser) { return !parser->scope->outer; }

/* attribute.c */
void parse_attributes(struct parser *parser, struct attributes *attributes);
uint32_t parse_alignment(struct parser *parser);

/* Refuses those of the WORDS of `optimize` or `target` that would change what code means. */
void check_tuning(struct parser *parser, const char *words, struct location location);
enum visibility visibility_named(struct string word);
void merge_attributes(struct attributes *into, const struct attributes *from);
struct type *apply_type_attributes(struct parser *parser, struct type *type,
                                   const struct attributes *attributes);

/* specifier.c */
bool starts_type_name(const struct token *token);
bool starts_declaration(const struct token *token);
void parse_specifiers(struct parser *parser, struct specifiers *specifiers, bool allows_storage);

/* record.c and enumeration.c */
struct type *parse_record(struct parser *parser);
struct type *parse_enumeration(struct parser *parser);
struct type *parse_tag(struct parser *parser, enum type_kind kind, struct attributes *attributes);

/* declarator.c */
void parse_declarator(struct parser *parser, const struct specifiers *specifiers,
                      enum declarator_form form, struct declarator *declarator);
struct type *parse_type_name(struct parser *parser, struct node **sizes);
struct type *checked_array(struct parser *parser, struct type *element, uint64_t count);

/* parameter.c */
struct type *parse_parameters(struct parser *parser, struct parameter_list *list);
void parse_old_parameter_declarations(struct parser *parser, struct parameter_list *list);

/* declaration.c */
void parse_declaration(struct parser *parser);
void parse_static_assertion(struct parser *parser);

/* linkage.c */
struct symbol *declare_linked(struct parser *parser, const struct specifiers *specifiers,
                              const struct declarator *declarator);
struct symbol *declare_implicitly(struct parser *parser, const struct token *name);
void make_weak(struct symbol *symbol);
void finish_symbols(struct parser *parser);

/* function.c */
void parse_function_definition(struct parser *parser, const struct specifiers *specifiers,
                               struct declarator *declarator);

/* initializer.c. These complete the type of an array of unknown length. */
void parse_static_initializer(struct parser *parser, struct symbol *symbol);
void parse_automatic_initializer(struct parser *parser, struct symbol *symbol);

/* SIZES, which may be null, computes the sizes of the variable-length arrays in TYPE. */
struct node *parse_compound_literal(struct parser *parser, struct type *type, struct node *sizes);

/* expression.c and primary.c */
struct node *parse_expression(struct parser *parser);
struct node *parse_assignment(struct parser *parser);
struct node *parse_integer_constant(struct parser *parser);
struct node *parse_primary(struct parser *parser);

/* Pushes the arguments, up to and with the ')', on the stack of nodes. Returns how many. */
size_t parse_arguments(struct parser *parser);

/* builtin.c. This returns null if NAME is no builtin. */
struct node *parse_builtin(struct parser *parser, const struct token *name);
void define_builtin_types(struct parser *parser);

/* statement.c */
void parse_statement(struct parser *parser);
void parse_block_items(struct parser *parser);
struct node *parse_statement_expression(struct parser *parser);
void place_label(struct parser *parser, struct label *label);

/* jump.c */
void add_guard(struct parser *parser, struct node *cleanup, const char *barrier);
void leave_guards(struct parser *parser, const struct guard *target);
void check_entry(struct parser *parser, const struct guard *from, const struct guard *to,
                 struct location location);
struct named_label *mention_label(struct parser *parser);
void parse_label(struct parser *parser);
void parse_local_labels(struct parser *parser);
void release_labels(struct parser *parser, struct scope *scope);
void parse_jump(struct parser *parser);
void resolve_gotos(struct parser *parser);

/* switch.c */
void parse_switch(struct parser *parser);
void parse_case(struct parser *parser);

/* asm.c */
void parse_asm_statement(struct parser *parser);

#endif
