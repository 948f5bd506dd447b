/* What the files of the preprocessor ask of each other. */
#ifndef BINLITE_CC_PREPROCESS_INTERNAL_H
#define BINLITE_CC_PREPROCESS_INTERNAL_H

#include "cc/preprocess/preprocessor.h"
#include "cc/source/message.h"

enum {
  INCLUDE_DEPTH_LIMIT = 200,
  MACRO_NESTING_LIMIT = 1000, /* Calls within arguments, and parentheses in #if. */
  MACRO_PARAMETER_LIMIT = UINT16_MAX,
  EXPANSION_TOKEN_LIMIT = 1 << 23,
  MADE_TOKEN_SIZE_LIMIT = 1 << 24, /* The result of # or ##. */
};

/* expand.c */
void read_unexpanded(struct preprocessor *preprocessor, struct token *token);
void expect_unexpanded(struct preprocessor *preprocessor, struct token *token, unsigned kind,
                       const char *what);
struct token_list borrow_token_list(struct preprocessor *preprocessor);
void return_token_list(struct preprocessor *preprocessor, struct token_list list);
void count_expanded_tokens(struct preprocessor *preprocessor, size_t count, struct location site);

/* Appends the full expansion of TOKENS, which end in TOKEN_END, to OUT. */
void expand_tokens(struct preprocessor *preprocessor, const struct token *tokens,
                   struct token_list *out);

/* substitute.c */
struct macro_call {
  const struct macro *macro;
  struct location site;
  uint32_t expansion;
  struct token_list arguments; /* Each ends in TOKEN_END. */
  bool omits_variadic;
};

void substitute(struct preprocessor *preprocessor, const struct macro_call *call,
                struct token_list *out);
struct token make_token(struct preprocessor *preprocessor, unsigned kind, struct string text,
                        const struct token *place);

/* Writes TEXT with the escapes that it needs inside a string literal. */
void write_escaped(struct writer *out, struct string text);

/* macro.c */
struct name *read_macro_name(struct preprocessor *preprocessor);
void define_macro(struct preprocessor *preprocessor);
void undefine_macro(struct preprocessor *preprocessor);
void write_macro_definition(struct writer *out, const struct macro *macro);

/* directive.c. This obeys the directive after the # in TOKEN. If it returns true, TOKEN is now
   something to pass on. */
bool obey_directive(struct preprocessor *preprocessor, struct token *token);

/* condition.c */
bool evaluate_condition(struct preprocessor *preprocessor);

/* pragma.c. This returns false if the pragma in TOKEN is not for the preprocessor. */
bool obey_pragma(struct preprocessor *preprocessor, const struct token *token);
void expand_pragma_operator(struct preprocessor *preprocessor, struct token *token);

/* include.c */
struct header_name {
  const char *path;
  bool is_quoted, is_next;
  struct location location;
};

struct header_name read_header_name(struct preprocessor *preprocessor, bool is_next);
bool header_exists(struct preprocessor *preprocessor, const struct header_name *name);
void include_header(struct preprocessor *preprocessor, const struct header_name *name);

/* Goes back to the including file. Returns false at the end of the main file. */
bool leave_file(struct preprocessor *preprocessor);

/* predefined.c */
void define_builtin_macros(struct preprocessor *preprocessor);
void write_predefined_macros(const struct settings *settings, struct writer *out);

/* print.c. These do nothing unless text is being printed. */
enum marker_flag { MARKER_PLAIN, MARKER_ENTER, MARKER_RETURN };
void print_marker(struct preprocessor *preprocessor, enum marker_flag flag);
void print_include_site(struct preprocessor *preprocessor, struct location location);
void print_macro_change(struct preprocessor *preprocessor, const struct name *name);

#endif
