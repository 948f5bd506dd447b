/* The preprocessor. Its reader pulls one token at a time, so no unit is ever held whole. */
#ifndef BINLITE_CC_PREPROCESS_PREPROCESSOR_H
#define BINLITE_CC_PREPROCESS_PREPROCESSOR_H

#include "cc/preprocess/lexer.h"
#include "support/writer.h"

struct preprocessor;

/* Makes the token that a macro such as __LINE__ stands for. TOKEN arrives as the macro's name. */
typedef void builtin_macro(struct preprocessor *preprocessor, struct token *token);

struct macro {
  struct name *name;
  struct location location;
  struct token *body;
  struct name **parameters;
  uint32_t body_length, parameter_count;
  bool is_function_like, is_variadic, has_pastes;
  bool is_expanding;
  builtin_macro *builtin;
};

/* A file on disk, which is read once however often it is included. */
struct header {
  struct source_text *content;
  const struct name *guard; /* While this macro is defined, the whole file would be skipped. */
  bool is_once, is_listed;
};

/* Progress in recognising "#ifndef GUARD ... #endif" around a whole file. */
enum guard_state { GUARD_AWAITED, GUARD_OPEN, GUARD_CLOSED, GUARD_ABSENT };

/* A file that is being read. */
struct open_file {
  struct lexer lexer;
  struct source *source;
  struct header *header;
  size_t next_folder;      /* Where #include_next starts to look. */
  size_t outer_conditions; /* How many were open when the file began. */
  enum guard_state guard_state;
  const struct name *guard;
};

/* Tokens that are being rescanned. */
struct context {
  const struct token *next, *end;
  struct macro *macro;
  uint32_t expansion;        /* If not zero, it is stamped on each token read. */
  struct token_list storage; /* Holds the tokens, unless they are a macro's own. */
};

struct condition {
  struct location location;
  bool was_taken, has_else;
};

struct search_folder {
  const char *path;
  bool is_system;
};

struct dependency {
  const char *path;
  bool is_system;
};

struct preprocessor {
  struct unit *unit;
  struct open_file file;
  struct VECTOR(struct open_file) outer_files;
  struct VECTOR(struct condition) conditions;

  struct VECTOR(struct context) contexts;
  struct VECTOR(struct token_list) spare_lists;
  uint16_t pending_spacing; /* From a macro's name, for the next token that comes out. */
  unsigned argument_depth;
  size_t expanded_tokens; /* Since the outermost macro call began. */

  struct VECTOR(struct search_folder) folders;
  size_t first_angle_folder;
  struct name_map headers_by_path, headers_by_inode;
  struct VECTOR(struct dependency) dependencies;

  struct name_map saved_macros; /* By name, the last that push_macro saved. */
  unsigned counter;
  struct printer *printer; /* Null unless the output is preprocessed text. */

  /* Answers __has_attribute and __has_builtin, which ask about the compiler. */
  bool (*has_attribute)(struct string name);
  bool (*has_builtin)(struct string name);
};

/* Opens the unit's main file, which is standard input if its path is "-". */
void preprocessor_start(struct preprocessor *preprocessor);

/* The next token, with macros expanded and directives obeyed. */
void preprocess(struct preprocessor *preprocessor, struct token *token);

/* Starts the preprocessor and writes the whole unit as text. */
void print_preprocessed(struct preprocessor *preprocessor, struct writer *out);

struct dependency_format {
  struct string_list targets; /* Already quoted for make. */
  bool omits_system_headers, adds_phony_targets;
};

/* A make rule that names every file that has been read. */
void write_dependencies(const struct preprocessor *preprocessor,
                        const struct dependency_format *format, struct writer *out);
const char *quote_for_make(struct arena *arena, const char *path);

#endif
