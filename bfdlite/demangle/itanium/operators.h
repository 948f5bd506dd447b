/* The operators of C++, for the names of functions and for expressions. */
#ifndef BINLITE_BFDLITE_DEMANGLE_ITANIUM_OPERATORS_H
#define BINLITE_BFDLITE_DEMANGLE_ITANIUM_OPERATORS_H

#include "bfdlite/demangle/itanium/parser.h"

struct operator_row {
  char code[3];
  const char *spelling;
  /* What follows the code in an expression, a letter each:
       e  an expression            t  a type               o  an operator
       a  the operand of &         f  a called function    l  expressions up to an E
       m  a member's name          n  a field's name       v  a designator's value
       p  a placement, up to a _   i  an initializer       g  template arguments up to an E */
  const char *operands;
  const char *pattern; /* See enum node_kind. */
  enum node_kind kind;
};

/* Takes an operator's code. */
const struct operator_row *itanium_operator(struct parser *parser);

#endif
