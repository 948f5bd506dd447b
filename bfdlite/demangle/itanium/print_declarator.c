/* Pointers, references, qualifiers, arrays and functions. See struct declarator. */
#include "bfdlite/demangle/itanium/printer.h"

static void print_signature(struct printer *printer, struct node *type, struct declarator *outer);
static void print_bound(struct printer *printer, struct node *array, struct declarator *outer);

static bool is_reference(const struct node *node) {
  return node->kind == NODE_LVALUE_REFERENCE || node->kind == NODE_RVALUE_REFERENCE;
}

static ALWAYS_INLINE void print_part(struct printer *printer, struct node *part) {
  if (part->kind < NODE_CV_QUALIFIER || part->kind > NODE_VECTOR) {
    print(printer, part);
  } else if (LIKELY(part->number)) {
    memcpy(emit_room(printer->attempt, SIGN_ROOM), part->text, SIGN_ROOM);
    printer->attempt->pos += part->number;
  } else {
    if (part->kind == NODE_MEMBER_POINTER && last_character(printer) != '(')
      emit_char(printer->attempt, ' ');
    itanium_print_pattern(printer, part);
  }
}

/* Prints what is left of CHAIN. Function qualifiers wait until the parameters have been printed. */
static void print_chain(struct printer *printer, struct declarator *chain, bool after_parameters) {
  struct node *scope = printer->scope;
  for (; chain; chain = chain->outer) {
    struct node *part = chain->part;
    if (chain->printed || (part->kind == NODE_FUNCTION_QUALIFIER && !after_parameters))
      continue;
    chain->printed = true;
    printer->scope = chain->scope;
    if (part->kind == NODE_FUNCTION_TYPE || part->kind == NODE_ARRAY) {
      (part->kind == NODE_ARRAY ? print_bound : print_signature)(printer, part, chain->outer);
      break;
    }
    print_part(printer, part);
  }
  printer->scope = scope;
}

/* Prints INNER with PART in the chain. Returns whether PART is still to be printed. */
static ALWAYS_INLINE bool print_inside(struct printer *printer, struct node *part,
                                       struct node *inner) {
  struct declarator link = {part, printer->scope, printer->declarator, false};
  printer->declarator = &link;
  print(printer, inner);
  printer->declarator = link.outer;
  return !link.printed;
}

void itanium_print_modified(struct printer *printer, struct node *node) {
  if (print_inside(printer, node, node->left))
    print_part(printer, node);
}

static struct declarator *first_unprinted(struct declarator *chain) {
  while (chain && chain->printed)
    chain = chain->outer;
  return chain;
}

/* The next part of CHAIN if it is a cv-qualifier, and else null. */
static struct declarator *leading_qualifier(struct declarator *chain) {
  chain = first_unprinted(chain);
  return chain && chain->part->kind == NODE_CV_QUALIFIER ? chain : NULL;
}

/* `T const`, where T is `int const`, has only one const. */
void itanium_print_qualified(struct printer *printer, struct node *node) {
  struct declarator *link = leading_qualifier(printer->declarator);
  while (link && !same_text(link->part->text, node->text))
    link = leading_qualifier(link->outer);
  if (link)
    print(printer, node->left);
  else
    itanium_print_modified(printer, node);
}

static struct node *copy_scope(struct printer *printer, const struct node *scope) {
  struct node *copy = NULL;
  for (struct node **slot = &copy; scope; scope = scope->right, slot = &(*slot)->right) {
    *slot = pool_take(printer->attempt, printer->pool);
    **slot = *scope;
  }
  return copy;
}

/* When a substitution repeats `T&` in another function, T keeps the meaning that it first had. */
static void enter_first_scope(struct printer *printer, const struct node *reference) {
  struct node *parameter = reference->left;
  if (!parameter->third)
    parameter->third = copy_scope(printer, printer->scope);
  else if (!parameter->times_open && reference->times_open == 1)
    printer->scope = parameter->third;
}

/* A reference to a reference collapses, to an rvalue reference only if both are. */
void itanium_print_reference(struct printer *printer, struct node *node) {
  struct node *scope = printer->scope;
  struct node *inner = node->left;
  struct node *referent = inner;
  if (inner->kind == NODE_TEMPLATE_PARAMETER && has_argument(printer, inner)) {
    enter_first_scope(printer, node);
    referent = itanium_argument_for(printer, inner);
  }
  if (is_reference(referent))
    inner = referent->left;
  struct node *collapsed = referent->kind == NODE_LVALUE_REFERENCE ? referent : node;
  /* What comes from an argument was written outside any constraint. */
  uint32_t level = printer->level;
  if (inner != node->left && referent != node->left)
    printer->level = 0;
  if (print_inside(printer, collapsed, inner))
    print_part(printer, collapsed);
  printer->level = level;
  printer->scope = scope;
}

static void print_bound(struct printer *printer, struct node *array, struct declarator *outer) {
  struct declarator *next = first_unprinted(outer);
  bool in_array = next && next->part->kind == NODE_ARRAY;
  if (next && !in_array)
    emit(printer->attempt, " (");
  print_chain(printer, outer, false);
  if (!in_array)
    emit(printer->attempt, next ? ") " : " ");
  itanium_print_pattern(printer, array);
}

/* The qualifiers of an array are those of its elements, so they move inside it. */
void itanium_print_array(struct printer *printer, struct node *node) {
  enum { MAX_QUALIFIERS = 3 };
  struct declarator *outer = printer->declarator;
  struct declarator links[1 + MAX_QUALIFIERS] = {{node, printer->scope, outer, false}};
  size_t last = 0;
  for (struct declarator *link = outer; (link = leading_qualifier(link)); link->printed = true) {
    require(printer->attempt, ++last <= MAX_QUALIFIERS);
    links[last] = (struct declarator){link->part, link->scope, &links[last - 1], false};
  }
  printer->declarator = &links[last];
  print(printer, node->left);
  printer->declarator = outer;
  if (links[0].printed)
    return;
  for (; last; last--)
    print_part(printer, links[last].part);
  print_bound(printer, node, outer);
}

/* The first part that would bind to the return type if it had no parentheses. */
static struct node *part_to_enclose(struct declarator *chain) {
  for (; chain && !chain->printed; chain = chain->outer) {
    enum node_kind kind = chain->part->kind;
    if (kind == NODE_CV_QUALIFIER || (kind >= NODE_POINTER && kind <= NODE_TYPE_SUFFIX))
      return chain->part;
  }
  return NULL;
}

/* All of a function type that follows its return type. */
static void print_signature(struct printer *printer, struct node *type, struct declarator *outer) {
  struct declarator *declarator = printer->declarator;
  struct node *enclosed = part_to_enclose(outer);
  if (enclosed) {
    bool is_sign = enclosed->kind == NODE_POINTER || is_reference(enclosed);
    emit(printer->attempt, is_one_of(last_character(printer), is_sign ? " (*" : " ") ? "(" : " (");
  }
  printer->declarator = NULL;
  print_chain(printer, outer, false);
  if (enclosed)
    emit_char(printer->attempt, ')');
  emit_char(printer->attempt, '(');
  print(printer, type->right);
  emit_char(printer->attempt, ')');
  print_chain(printer, outer, true);
  printer->declarator = declarator;
}

void itanium_print_function_type(struct printer *printer, struct node *node) {
  if (node->left) {
    if (!print_inside(printer, node, node->left))
      return;
    emit_char(printer->attempt, ' ');
  }
  print_signature(printer, node, printer->declarator);
}

/* How many lists of template arguments NAME and its scopes have. */
static uint32_t count_levels(struct printer *printer, const struct node *name) {
  uint32_t count = 0;
  descend(printer->attempt);
  if (name->kind == NODE_SCOPED || name->kind == NODE_LOCAL)
    count = count_levels(printer, name->left) + count_levels(printer, name->right);
  else if (name->kind == NODE_TEMPLATE || name->kind == NODE_FUNCTION)
    count = count_levels(printer, name->left) + (name->kind == NODE_TEMPLATE);
  ascend(printer->attempt);
  return count;
}

/* The arguments of a class need not be those of its parameters, since it may be a partial
   specialization. So in a constraint only the function's own parameters are replaced. */
static void print_constraints(struct printer *printer, struct node *function, bool is_template) {
  printer->level = is_template ? count_levels(printer, function->left) - 1 : NO_LEVEL;
  printer->declarator = NULL;
  print(printer, function->third);
}

/* A function template's arguments are in scope in its type, but not in its own name. */
void itanium_print_function(struct printer *printer, struct node *node) {
  struct declarator *declarator = printer->declarator;
  struct declarator name = {node->left, printer->scope, NULL, false};
  struct node *entity = node->left->kind == NODE_LOCAL ? node->left->right : node->left;
  if (entity->kind == NODE_DEFAULT_ARGUMENT)
    entity = entity->left;
  struct node scope = {.kind = NODE_LIST, .left = entity->right, .right = printer->scope};
  if (entity->kind == NODE_TEMPLATE)
    printer->scope = &scope;
  printer->declarator = &name;
  uint32_t level = printer->level;
  printer->level = 0;
  print(printer, node->right);
  if (node->third)
    print_constraints(printer, node, entity->kind == NODE_TEMPLATE);
  printer->level = level;
  printer->declarator = declarator;
  printer->scope = name.scope;
}
