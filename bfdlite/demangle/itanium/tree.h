/* The tree of a C++ name. A substitution shares the node that it refers to. */
#ifndef BINLITE_BFDLITE_DEMANGLE_ITANIUM_TREE_H
#define BINLITE_BFDLITE_DEMANGLE_ITANIUM_TREE_H

#include "bfdlite/demangle/attempt.h"

enum node_kind {
  /* `number` bytes of `text`, which may be read WORD_PADDING bytes past their end. */
  NODE_IDENTIFIER,
  NODE_JOINED_NAME, /* An identifier with its scopes. */
  NODE_BUILTIN,     /* `left` and `right` are null. */

  /* These print as the pattern in `text`. There, $1, $2 and $3 stand for `left`, `right` and
     `third`, @1, @2 and @3 for the same as operands, in parentheses unless they are simple, and
     $n for `number`. They differ only in how other nodes treat them. */
  NODE_PHRASE,
  NODE_SIMPLE_OPERAND,
  NODE_ABI_TAG,
  NODE_MODULE,
  NODE_STRUCTOR,
  NODE_UNNAMED_TYPE,
  NODE_DEFAULT_ARGUMENT,
  NODE_DESIGNATOR,
  NODE_FOLD,

  /* The parts of a declarator: `left` is the type that they modify, and `text` is the pattern.
     If that is a mere sign, such as "*", SIGN_ROOM bytes can be read there, and `number` may be its
     length. */
  NODE_CV_QUALIFIER,
  NODE_FUNCTION_QUALIFIER, /* Follows the parameters: const, &&, noexcept and their kin. */
  NODE_POINTER,
  NODE_LVALUE_REFERENCE,
  NODE_RVALUE_REFERENCE,
  NODE_MEMBER_POINTER,
  NODE_TYPE_SUFFIX,
  NODE_VECTOR,
  NODE_ARRAY,         /* Of `left`, with the optional bound `right`. */
  NODE_FUNCTION_TYPE, /* Returns the optional `left`, and takes the list `right`. */

  /* An item `left` and the rest `right`. Both are null if it is empty. A list of template arguments
     may have the constraint of its template in `third`. */
  NODE_LIST,
  NODE_SCOPED,             /* `left`::`right`. */
  NODE_LOCAL,              /* The same, where `left` is a function. */
  NODE_TEMPLATE,           /* `left`<`right`>. */
  NODE_FUNCTION,           /* Named `left`, of the type `right`, with any remarks in `third`. */
  NODE_CONVERSION,         /* The operator that converts to `left`. */
  NODE_LAMBDA,             /* Takes `left`, and may have the template head `right`. */
  NODE_DECLARED_PARAMETER, /* In a template head. `left` declares it, and `text` starts its name. */
  /* Of index `number`, mangled as `text`. The printer keeps its first scope in `third`. */
  NODE_TEMPLATE_PARAMETER,
  NODE_PACK_EXPANSION, /* Of `left`. */
  NODE_PACK_SIZE,      /* Of the pack that `left` mentions. */
  NODE_ARGUMENT_COUNT, /* Of the list `left`, with its packs expanded. */
  NODE_KIND_COUNT
};

enum { WORD_PADDING = 64, LONGEST_PATTERN = 64, SIGN_ROOM = 8 };

struct node {
  enum node_kind kind;
  union {
    uint32_t number;
    uint32_t printed_length; /* Of a template whose text can be copied, or zero. */
  };
  const char *text;
  struct node *left, *right, *third;
  union {
    uint32_t level; /* Of a template parameter in a constraint: 0 for the outermost template. */
    uint32_t printed_at;
  };
  unsigned times_open; /* How many calls of the printer are now inside this node. */
};

/* For the text of an identifier or a builtin. Most are short, and a copy of a fixed size needs no
   call. So it may store WORD_PADDING bytes past the end. */
static ALWAYS_INLINE char *format_word(char *to, struct string word) {
  if (UNLIKELY(word.length > WORD_PADDING))
    return format_bytes(to, word.data, word.length);
  char padded[WORD_PADDING]; /* The padding of a joined name may overlap TO. */
  memcpy(to, memcpy(padded, word.data, sizeof padded), sizeof padded);
  return to + word.length;
}

struct node_pool {
  struct node *next, *end;
};

/* The caller fills the node in place: copying one just built on the stack stalls the processor. */
static inline struct node *pool_take(struct attempt *attempt, struct node_pool *pool) {
  require(attempt, pool->next < pool->end);
  return pool->next++;
}

static inline bool is_scoped(const struct node *node) {
  return node->kind == NODE_SCOPED || node->kind == NODE_JOINED_NAME;
}

static inline struct node *without_function_qualifiers(struct node *node) {
  while (node->kind == NODE_FUNCTION_QUALIFIER)
    node = node->left;
  return node;
}

#endif
