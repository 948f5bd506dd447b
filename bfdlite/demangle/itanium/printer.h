/* The printer of C++ names. It spells and spaces them as GNU's tools do. */
#ifndef BINLITE_BFDLITE_DEMANGLE_ITANIUM_PRINTER_H
#define BINLITE_BFDLITE_DEMANGLE_ITANIUM_PRINTER_H

#include "bfdlite/demangle/itanium/tree.h"

/* C declares from the inside out: in `int (*f())[3]`, the outermost node, f, is in the middle.
   So on the way down to `int` each part joins a chain, from which an array or a function can print
   the parts around it in its own parentheses. The others print themselves on the way back. */
struct declarator {
  struct node *part;
  struct node *scope;
  struct declarator *outer;
  bool printed;
};

enum { WHOLE_PACK = -1, NO_LEVEL = INT32_MAX };

struct printer {
  struct attempt *attempt;
  struct node_pool *pool;
  struct declarator *declarator;
  /* The argument lists that template parameters refer to, as a list with the innermost first. */
  struct node *scope;
  struct node *open_template; /* The innermost template that is being printed. */
  struct node *lambda;        /* The lambda whose signature is being printed. */
  uint32_t lambda_parameters; /* How many of its template parameters have been declared. */
  /* The level of the parameters that `scope` has the arguments of. It is 0 but in a constraint,
     which numbers the levels of all the templates around its function. */
  uint32_t level;
  int pack_index;             /* The element that a pack now stands for, or WHOLE_PACK. */
  unsigned parameter_lookups; /* While it stays the same, no text depends on the scope. */
  size_t erased_comma_at;
};

typedef void node_printer(struct printer *printer, struct node *node);

extern node_printer *const itanium_printers[NODE_KIND_COUNT];

node_printer itanium_print_pattern, itanium_print_operand;

node_printer itanium_print_modified, itanium_print_qualified, itanium_print_reference,
    itanium_print_array, itanium_print_function_type, itanium_print_function;

node_printer itanium_print_template, itanium_print_conversion, itanium_print_lambda,
    itanium_print_parameter, itanium_print_expansion, itanium_print_pack_size,
    itanium_print_argument_count, itanium_print_fold;

/* Whether the name tells what PARAMETER stands for. If not, it is shown by a name of its own. */
static inline bool has_argument(struct printer *printer, const struct node *parameter) {
  printer->parameter_lookups++;
  return !printer->lambda && parameter->level == printer->level;
}

/* What PARAMETER stands for in the current scope and at the current pack index. */
struct node *itanium_argument_for(struct printer *printer, const struct node *parameter);

/* Inlined, so that the processor predicts the kind of node separately at each place of call. */
static ALWAYS_INLINE void print_composite(struct printer *printer, struct node *node) {
  /* Through a template parameter, a node may hold itself once. More is taken for a cycle. */
  require(printer->attempt, ++node->times_open <= 2);
  descend(printer->attempt);
  itanium_printers[node->kind](printer, node);
  ascend(printer->attempt);
  node->times_open--;
}

static ALWAYS_INLINE void print(struct printer *printer, struct node *node) {
  if (node->kind > NODE_BUILTIN)
    print_composite(printer, node);
  else
    printer->attempt->pos = format_word(emit_room(printer->attempt, node->number + WORD_PADDING),
                                        (struct string){node->text, node->number});
}

/* GNU spaces text as though a comma that an empty pack erased were there: `A<B<int>>`. */
static inline char last_character(const struct printer *printer) {
  size_t length = emitted_length(printer->attempt);
  return length == printer->erased_comma_at || !length ? ' ' : printer->attempt->pos[-1];
}

#endif
