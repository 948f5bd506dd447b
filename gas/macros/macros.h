/* Macros and repetitions: text that is kept, and read again with its parameters replaced. */
#ifndef BINLITE_GAS_MACROS_MACROS_H
#define BINLITE_GAS_MACROS_MACROS_H

#include "gas/source.h"
#include "gas/target/target.h"
#include "support/name_map.h"
#include "support/writer.h"

struct parameter {
  struct string name, fallback;
  bool is_required, takes_rest;
  /* During an expansion, where its value is in `values`. */
  size_t value_start, value_length;
};

enum { NAME_SHAPE_WORDS = 32 };

struct macros {
  struct name_map by_name;           /* In lower case. */
  uint64_t shapes[NAME_SHAPE_WORDS]; /* A bit for the shape of each name that was ever defined. */
  bool is_alternate;
  uint64_t call_count, local_count;

  /* Of the expansion that is being made. Its text is whole before any of it is read. */
  struct VECTOR(struct parameter) parameters;
  uint64_t counter; /* For \+: the earlier calls of this macro, or rounds of this repetition. */
  struct writer values, expansion;
};

extern const struct directive macro_directives[];

/* If NAME is a macro's, reads the arguments and starts on its expansion. */
bool call_macro(struct assembler *as, struct string name);

/* Takes the statements up to the .endm or the .endr that closes the current one. */
enum body_kind { MACRO_BODY, REPETITION_BODY };
bool take_body(struct assembler *as, enum body_kind kind, struct body *body);

/* Appends the value of the argument at TEXT, which is tidied, to `values`, and returns its end. */
const char *take_argument(struct assembler *as, const char *text);

/* Past the blank or the comma that follows an argument. */
static inline const char *after_argument_separator(const char *text) {
  text += *text == ' ';
  return text + (*text == ',');
}

/* Appends BODY to `expansion`, with each of `parameters` replaced by its value. */
void substitute_parameters(struct assembler *as, struct string body);

/* The same for .rept, which has only `counter`. A doubled backslash stands for one. */
void substitute_counter(struct assembler *as, struct string body);

#endif
