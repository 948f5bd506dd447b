/* From a script's bytes to the text that the lexer reads.

   A C preprocessor cannot read all that Visual Studio saves: files in UTF-16, and includes whose
   names have backslashes or the wrong case. Such a script is staged: it and each include
   that has such a problem are joined into one text, which the preprocessor reads instead. */
#ifndef BINLITE_BINUTILS_WINDRES_SOURCE_H
#define BINLITE_BINUTILS_WINDRES_SOURCE_H

#include "support/arena.h"
#include "support/span.h"
#include "support/vector.h"

/* In text from a file that declares itself Unicode, each UTF-16 unit beyond ASCII is this byte and
   four hex digits. It thus passes through macros, and no code page applies to it. */
enum { UNICODE_MARK = 1, UNICODE_MARK_LENGTH = 5 };

struct staged_script {
  struct string text;       /* It ends in NUL. */
  bool is_needed;           /* The preprocessor would not understand the files as they are. */
  bool is_too_large;        /* `text` lacks some includes, since they were past a limit. */
  struct string_list files; /* The includes that have been joined. */
};

/* BYTES as text that ends in NUL, with Unicode marked and every line ended by LF. */
struct string decode_source(struct arena *arena, struct span bytes, bool *is_marked);

/* TEXT is the decoded source of the file PATH. */
struct staged_script stage_script(struct arena *arena, const char *path, struct string text);

/* The script as the preprocessor leaves it. It ends in NUL. A failure ends the program. */
struct string preprocessed_script(struct arena *arena, const char *name, struct span bytes);

#endif
