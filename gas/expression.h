/* Expressions. The parser folds what it can at once. The rest stays unevaluated, as one operator
   over two symbols, and deeper parts become anonymous symbols. */
#ifndef BINLITE_GAS_EXPRESSION_H
#define BINLITE_GAS_EXPRESSION_H

#include "support/compiler.h"
#include "support/string.h"
#include "support/vector.h"

struct assembler;
struct equate;
struct symbol;
struct symbol_key;

enum { EXPRESSION_DEPTH_LIMIT = 2000, NO_MODIFIER_ALLOWED = UINT16_MAX };

enum { WIDE_BITS = 1024, WIDE_WORDS = WIDE_BITS / 64 + 1 };

/* A number in two's complement, lowest word first. The last word is all sign. */
struct wide_number {
  uint64_t words[WIDE_WORDS];
};

enum expression_kind {
  EXPRESSION_CONSTANT, /* `addend`. */
  EXPRESSION_WIDE,     /* A literal of over 64 bits: the state's `wide`. It ends in `addend`. */
  EXPRESSION_REGISTER, /* `addend` is the target's number for it. */
  EXPRESSION_SYMBOL,   /* `left` + `addend`. */

  /* (`left` OPERATOR `right`) + `addend`. */
  EXPRESSION_ADD,
  EXPRESSION_SUBTRACT,
  EXPRESSION_MULTIPLY,
  EXPRESSION_DIVIDE,
  EXPRESSION_REMAINDER,
  EXPRESSION_SHIFT_LEFT,
  EXPRESSION_SHIFT_RIGHT,
  EXPRESSION_AND,
  EXPRESSION_OR,
  EXPRESSION_OR_NOT,
  EXPRESSION_XOR,
  EXPRESSION_LOGICAL_AND,
  EXPRESSION_LOGICAL_OR,
  EXPRESSION_EQUAL,
  EXPRESSION_NOT_EQUAL,
  EXPRESSION_LESS,
  EXPRESSION_LESS_OR_EQUAL,
  EXPRESSION_GREATER,
  EXPRESSION_GREATER_OR_EQUAL,
};

struct expression {
  enum expression_kind kind;
  /* A constant has 65 bits. This is set if its sign is not that of `addend`, as for 1 << 63. */
  bool sign_differs;
  struct symbol *left, *right;
  int64_t addend;
};

/* What an expression comes to: `plus` - `minus` + `addend`. Either symbol may be null. */
struct value {
  struct symbol *plus, *minus;
  int64_t addend;
};

struct expression_state {
  unsigned depth;
  unsigned reference_count; /* While this stays the same, what is read is made of literals. */
  struct wide_number wide;
  /* The target's code for a suffix such as @PLT, which holds for the whole expression. It is 0
     while one is allowed and none has come, and otherwise NO_MODIFIER_ALLOWED. */
  unsigned modifier;
  /* Set by a target while some names are not symbols. Returns whether it has filled in RESULT. */
  bool (*parse_reserved_name)(struct assembler *as, struct string name, struct expression *result);
  /* Likewise while some names are operators. Their first letters must have CLASS_OPERATOR. */
  struct binary_operator (*peek_operator_word)(struct assembler *as);
  bool keeps_relaxable_distances;         /* Evaluation does not fold them to constants. */
  uint64_t epoch;                         /* An equate's value is good while this stays the same. */
  const char *problem;                    /* Why the last evaluation failed. */
  struct VECTOR(struct equate *) pending; /* The equates that an evaluation is in the middle of. */
};

struct binary_operator {
  enum expression_kind kind;
  uint8_t precedence; /* Higher binds tighter. Zero for no operator. */
  uint8_t length;
};

enum precedence {
  PRECEDENCE_LOGICAL_OR = 1,
  PRECEDENCE_LOGICAL_AND,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_SUM,
  PRECEDENCE_BITWISE,
  PRECEDENCE_PRODUCT,
};

static inline struct expression constant_expression(int64_t value) {
  return (struct expression){.kind = EXPRESSION_CONSTANT, .addend = value};
}

static inline struct expression symbol_expression(struct symbol *symbol, int64_t addend) {
  return (struct expression){.kind = EXPRESSION_SYMBOL, .left = symbol, .addend = addend};
}

static inline struct expression binary_expression(enum expression_kind kind, struct symbol *left,
                                                  struct symbol *right) {
  return (struct expression){.kind = kind, .left = left, .right = right};
}

static inline bool is_negative_constant(const struct expression *constant) {
  return (constant->addend < 0) != constant->sign_differs;
}

/* For the parser's inner loop. An assignment of the whole would go through a copy on the stack,
   and the processor stalls on reading that back in wider pieces. */
static ALWAYS_INLINE void set_expression(struct expression *expression, enum expression_kind kind,
                                         struct symbol *left, int64_t addend) {
  expression->kind = kind;
  expression->sign_differs = false;
  expression->left = left;
  expression->right = NULL;
  expression->addend = addend;
}

/* Arithmetic in the source wraps, where C's would be undefined. */
static inline int64_t wrapping_add(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t wrapping_subtract(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* The parsers report a failure, and leave a constant in its place. */
bool parse_expression(struct assembler *as, struct expression *result);

/* The same where a suffix such as @PLT is allowed. MODIFIER gets the target's code, or 0. */
bool parse_modified_expression(struct assembler *as, struct expression *result, unsigned *modifier);

/* An expression whose value must be known now. */
bool parse_constant(struct assembler *as, int64_t *value);

/* What the parser makes of `PLUS - MINUS`, where MINUS may be null. False if one of them is no
   ordinary symbol, so that the text has to be parsed. */
bool refer_to_difference(struct assembler *as, const struct symbol_key *plus,
                         const struct symbol_key *minus, struct expression *result);

/* The parts of the parser, for a target with a grammar of its own. */
bool parse_operand(struct assembler *as, struct expression *result);
struct binary_operator peek_operator(struct assembler *as);
bool parse_modifier(struct assembler *as);
bool enter_nesting(struct assembler *as); /* On success, `depth` is to be lowered afterwards. */

/* LEFT becomes LEFT KIND RIGHT. */
bool combine(struct assembler *as, enum expression_kind kind, struct expression *left,
             const struct expression *right);

/* Applies `+`, `-`, `~` or `!`. */
bool apply_unary(struct assembler *as, char sign, struct expression *operand);

/* False for a division by zero. */
bool compute(enum expression_kind kind, int64_t left, int64_t right, int64_t *result);

/* Works out as much as is known so far. If that is no `struct value`, `problem` says why. */
bool evaluate(struct assembler *as, const struct expression *expression, struct value *value);
bool evaluate_value(struct assembler *as, struct value *value);
bool evaluate_constant(struct assembler *as, const struct expression *expression, int64_t *value);

/* To be called when a symbol or an address changes that an evaluation may have used. */
void forget_evaluations(struct assembler *as);

/* EXPRESSION as a value, with no evaluation. */
struct value value_of(struct assembler *as, const struct expression *expression);

/* Whether the distance from one symbol up to another is known yet. */
bool symbol_distance(const struct assembler *as, const struct symbol *from, const struct symbol *to,
                     int64_t *distance);

#endif
