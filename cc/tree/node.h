/* The body of a function: a flat list of steps and jumps, whose expressions are typed trees.
   Every conversion is explicit, and pointer arithmetic is already counted in bytes. */
#ifndef BINLITE_CC_TREE_NODE_H
#define BINLITE_CC_TREE_NODE_H

#include "cc/tree/type.h"

enum node_kind {
  NODE_INTEGER, /* `integer`, extended to 64 bits as its type says. It may be a pointer. */
  NODE_REAL,    /* `real` */
  NODE_LABEL_ADDRESS,

  /* Places. Where a value is wanted, the place is read. */
  NODE_SYMBOL,
  NODE_DEREFERENCE,
  NODE_MEMBER,

  NODE_ADDRESS,
  NODE_CONVERT,
  NODE_NEGATE,
  NODE_COMPLEMENT,
  NODE_NOT,

  NODE_ADD,
  NODE_SUBTRACT,
  NODE_MULTIPLY,
  NODE_AND,
  NODE_OR,
  NODE_XOR,
  NODE_SHIFT_LEFT,
  NODE_SHIFT_RIGHT,
  NODE_DIVIDE,
  NODE_REMAINDER,

  NODE_EQUAL,
  NODE_NOT_EQUAL,
  NODE_LESS,
  NODE_LESS_EQUAL,
  NODE_GREATER,
  NODE_GREATER_EQUAL,
  NODE_LOGICAL_AND,
  NODE_LOGICAL_OR,

  NODE_CONDITIONAL, /* `third` ? left : right */
  NODE_COMMA,
  NODE_ASSIGN,
  NODE_POST_ADD, /* Adds `integer` to the place on the left, and gives the old value. */
  NODE_CLEAR,    /* Fills the place on the left with zeros. */
  NODE_CALL,
  NODE_STEPS, /* Runs `steps`, and has no value. */

  NODE_ALLOCA,
  NODE_VA_START,
  NODE_VA_ARG,           /* The next argument's address. `symbol` has room to gather it in. */
  NODE_EXCHANGE,         /* Atomically swaps the right value with what the left points to. */
  NODE_COMPARE_EXCHANGE, /* The same, if that equals what `third` points to, which is updated. */
  NODE_FENCE,
  NODE_TRAP,
  NODE_FRAME_ADDRESS,
  NODE_BYTE_SWAP,
  NODE_LOWEST_BIT,
  NODE_HIGHEST_BIT,
};

struct call {
  struct node **arguments;
  size_t count;
  struct symbol *result; /* Room for a structure that is returned. */
};

struct node {
  uint8_t kind;
  uint8_t bit_width; /* If the value is that of a bit-field, which decides how it is promoted. */
  bool is_lvalue, has_effects;
  uint32_t height;
  struct location location;
  struct type *type;
  struct node *left, *right;
  union {
    int64_t integer;
    const void *real; /* The bytes of a long double. See real_value. */
    struct symbol *symbol;
    const struct member *member;
    struct label *label;
    struct node *third;
    struct call *call;
    struct step *steps;
  };
};

static inline long double real_value(const struct node *node) {
  long double value;
  memcpy(&value, node->real, sizeof value);
  return value;
}

static inline bool is_comparison(enum node_kind kind) {
  return kind >= NODE_EQUAL && kind <= NODE_GREATER_EQUAL;
}

static inline bool is_bit_field(const struct node *node) {
  return node->kind == NODE_MEMBER && node->member->is_bit_field;
}

struct label {
  uint32_t number;
  bool is_used;     /* A jump to it has been generated. */
  bool is_entry;    /* A jump that comes later may be the only way in. */
  bool starts_loop; /* It is reached if `loop_test` is. */
  struct label *loop_test;
};

struct switch_case {
  int64_t low, high;
  struct label *label;
  struct location location;
};

struct switch_table {
  struct switch_case *cases; /* In rising order. */
  size_t count;
  struct label *otherwise;
};

enum { ASM_OPERAND_LIMIT = 30 };

struct asm_operand {
  const struct name *name;
  const char *constraint;
  struct location location;
  struct node *value;           /* A variable, or what a variable points to. */
  struct data_address *address; /* For an immediate. */
  const char *chosen_register;  /* From `register int x asm("r8")`. */
  bool is_output, is_input, is_memory;
};

struct asm_statement {
  const char *text;
  bool is_extended;
  struct asm_operand *operands;
  size_t operand_count;
  const char **clobbers;
  size_t clobber_count;
};

enum step_kind {
  STEP_EVALUATE,
  STEP_LABEL,
  STEP_JUMP,
  STEP_JUMP_IF,
  STEP_JUMP_UNLESS,
  STEP_JUMP_TO_ADDRESS,
  STEP_SWITCH,
  STEP_RETURN,
  STEP_ALLOCATE, /* Makes room for the variable-length array `symbol`. */
  STEP_RELEASE,  /* Frees the arrays that came after `symbol`, which may be null. */
  STEP_ASM,
  STEP_ENTER_BLOCK,
  STEP_LEAVE_BLOCK,
};

struct step {
  struct step *next;
  enum step_kind kind;
  struct location location;
  struct node *node;
  union {
    struct label *label;
    struct switch_table *table;
    struct symbol *symbol;
    struct asm_statement *assembly;
    struct block *block;
  };
};

/* A scope's variables. Blocks that do not hold one another share registers and stack space. */
struct block {
  struct block *first_child, *last_child, *next;
  struct symbol *first_variable, *last_variable;
  uint32_t start_label, end_label; /* For debug information. */
};

struct function {
  struct symbol *symbol;
  struct symbol **parameters;
  size_t parameter_count;
  struct block *block;
  struct step *steps;
  struct location start, end;
  bool has_variable_arrays;
  bool needs_plain_frame; /* It has an asm statement, or calls a function that returns twice. */
};

#endif
