/* The builtin functions whose arguments are ordinary expressions. */
#ifndef BINLITE_CC_SEMANTICS_BUILTIN_H
#define BINLITE_CC_SEMANTICS_BUILTIN_H

#include "cc/semantics/builder.h"

struct builtin_call {
  struct builder *builder;
  const struct builtin *row;
  struct node **arguments; /* Values, as many as the row's signature lists. */
};

/* A table ends with {0}. */
struct builtin {
  const char *name;
  /* As for library_function. '?' takes any type as it is. '_' takes an argument that is evaluated
     and not used, and '.' any number of those. */
  const char *signature;
  struct node *(*build)(const struct builtin_call *call);
  unsigned code; /* For a function that serves several rows. */
};

extern const struct builtin general_builtins[], floating_builtins[], atomic_builtins[];

const struct builtin *find_builtin(struct string name);
struct node *build_builtin(struct builder *builder, const struct builtin *row,
                           struct node **arguments, size_t count);

/* The signature of a function of the C library that also goes by __builtin_NAME, or null. */
const char *library_signature(struct string name);

/* Keeps VALUE in a variable for a builtin that reads it several times. */
struct node *reusable(struct builder *builder, struct node *value, struct node **setup);

#endif
