/* The meaning of expressions (C11 6.3, 6.5). These functions check their operands, add the
   conversions, fold constants and return a tree. They know nothing of syntax. */
#ifndef BINLITE_CC_SEMANTICS_BUILDER_H
#define BINLITE_CC_SEMANTICS_BUILDER_H

#include "cc/source/message.h"
#include "cc/tree/program.h"

enum { EXPRESSION_HEIGHT_LIMIT = 5000, STATIC_DATA_LIMIT = 1 << 30 };

struct builder {
  struct unit *unit;
  struct program *program;
  struct arena *arena; /* For what is not needed once the function has been generated. */
  struct function *function;
  struct block *block;
  struct step **next_step;
  struct location location; /* Of the operator being built, for its nodes and messages. */
  unsigned loop_depth;
  bool reads_constants;       /* In a static initializer, a const variable stands for its value. */
  bool keeps_real_operations; /* The program may change the rounding mode, or test for inexactness.
                               */
};

/* One piece of an initializer. With no value, it clears what earlier pieces put there. */
struct initial_value {
  uint64_t offset;
  struct type *type;
  const struct member *bit_field;
  struct node *value;
};

struct initializer {
  struct initial_value *values;
  size_t count;
  uint64_t size;     /* A flexible array member makes this more than the type's. */
  bool is_unordered; /* A designator went back, so pieces may overlap. */
};

static inline struct type *basic_type(const struct builder *builder, enum type_kind kind) {
  return &builder->program->basic_types[kind];
}

static inline struct type *pointer_type(const struct builder *builder, struct type *base) {
  return pointer_to(&builder->unit->arena, base);
}

/* node.c: nodes as they are, with no checks. */
_Noreturn void refuse(const struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
const char *spell(const struct builder *builder, const struct type *type);
struct node *new_node(struct builder *builder, enum node_kind kind, struct type *type,
                      struct node *left, struct node *right);
void adopt_operand(const struct builder *builder, struct node *node, const struct node *operand);
struct node *new_effect(struct builder *builder, enum node_kind kind, struct type *type,
                        struct node *left, struct node *right);
struct node *integer_node(struct builder *builder, struct type *type, int64_t value);
struct node *int_node(struct builder *builder, int64_t value);
struct node *size_node(struct builder *builder, uint64_t value);
struct node *real_node(struct builder *builder, struct type *type, long double value);
struct node *symbol_node(struct builder *builder, struct symbol *symbol);
struct node *member_node(struct builder *builder, struct node *whole, const struct member *member);
struct node *sequence(struct builder *builder, struct node *first, struct node *second);
struct node *store(struct builder *builder, struct node *place, struct node *value);
struct node *steps_node(struct builder *builder, struct step *steps);

void add_variable(struct builder *builder, struct symbol *symbol);
struct symbol *new_temporary(struct builder *builder, struct type *type);
struct symbol *new_static(struct builder *builder, struct name *name, struct type *type);
struct node *string_node(struct builder *builder, struct type *element, struct span units);
struct label *new_label(struct builder *builder);
struct step *add_step(struct builder *builder, enum step_kind kind, struct node *node);

/* Appends "temporary = VALUE" to *SETUP, and returns the temporary. */
struct symbol *save_value(struct builder *builder, struct node *value, struct node **setup);

/* conversion.c */
struct node *value_of(struct builder *builder, struct node *node);
struct node *promote(struct builder *builder, struct node *node);
struct node *promote_argument(struct builder *builder, struct node *node);
struct node *convert(struct builder *builder, struct node *value, struct type *type);
struct type *common_type(const struct builder *builder, struct type *a, struct type *b);
struct type *integer_of_size(const struct builder *builder, uint64_t size, bool is_unsigned);
bool is_null_pointer(const struct node *node);
struct node *condition_of(struct builder *builder, struct node *node);
struct node *build_cast(struct builder *builder, struct node *node, struct type *type);

/* Converts as assignment does. PURPOSE is "assignment", "return" or the like. */
struct node *convert_implicitly(struct builder *builder, struct node *node, struct type *type,
                                const char *purpose);

/* fold.c. Each returns a constant if it can, and otherwise a new node. */
int64_t wrap_integer(const struct type *type, int64_t value);
struct node *fold_conversion(struct builder *builder, struct node *value, struct type *type);
struct node *fold_unary(struct builder *builder, enum node_kind kind, struct type *type,
                        struct node *operand);
struct node *fold_binary(struct builder *builder, enum node_kind kind, struct type *type,
                         struct node *left, struct node *right);

/* Whether NODE is a constant, and if so whether it differs from zero. */
bool known_truth(const struct node *node, bool *truth);

/* operator.c */
struct node *build_unary(struct builder *builder, enum node_kind kind, struct node *operand);
struct node *build_binary(struct builder *builder, enum node_kind kind, struct node *left,
                          struct node *right);
struct node *build_conditional(struct builder *builder, struct node *condition, struct node *first,
                               struct node *second);
struct node *size_of(struct builder *builder, struct type *type);

/* place.c */
struct node *address_of(struct builder *builder, struct node *place, struct type *type);
struct node *build_address(struct builder *builder, struct node *place);
struct node *build_dereference(struct builder *builder, struct node *pointer);
struct node *build_member(struct builder *builder, struct node *whole, const struct name *name);
void require_modifiable(const struct builder *builder, const struct node *place);
struct node *build_assignment(struct builder *builder, struct node *place, struct node *value);
struct node *build_update(struct builder *builder, enum node_kind kind, struct node *place,
                          struct node *operand);
struct node *build_postfix(struct builder *builder, enum node_kind kind, struct node *place);

/* PLACE in a form that may be evaluated again. What must happen once is appended to *SETUP. */
struct node *stabilize(struct builder *builder, struct node *place, struct node **setup);

/* The bytes of PLACE, seen as TYPE. */
struct node *reinterpret(struct builder *builder, struct node *place, struct type *type);

/* call.c */
struct node *build_call(struct builder *builder, struct node *callee, struct node **arguments,
                        size_t count);

/* A function of the C library or libgcc. SIGNATURE has a letter for the result, then one for each
   parameter; call.c lists them. */
struct node *library_function(struct builder *builder, const char *name, const char *signature);
struct type *signature_type(struct builder *builder, char letter);

/* atomic.c. OBJECT is the address of the shared object. */
struct node *atomic_read(struct builder *builder, struct node *object);
struct node *atomic_swap(struct builder *builder, struct node *object, struct node *value);
struct node *atomic_compare_swap(struct builder *builder, struct node *object,
                                 struct node *expected_address, struct node *value);

enum update_flag { UPDATE_GIVES_OLD = 1, UPDATE_COMPLEMENTS = 2 };
struct node *atomic_update(struct builder *builder, enum node_kind kind, struct node *object,
                           struct node *operand, unsigned flags);

/* initial_data.c */
struct static_data *evaluate_initializer(struct builder *builder,
                                         const struct initializer *initializer);
void add_initializing_steps(struct builder *builder, struct symbol *variable,
                            const struct initializer *initializer);

/* Reads NODE as a fixed address or a number, into the symbol, labels and addend of ADDRESS. */
bool evaluate_address(const struct node *node, struct data_address *address);

/* wide_constant.c. The value of a constant of type __int128, low half first. */
bool evaluate_wide(const struct node *node, uint64_t halves[2]);

#endif
