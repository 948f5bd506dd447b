/* Patterns, lists and scopes, and the choice of a printer for each other kind of node. */
#include "bfdlite/demangle/itanium/printer.h"

void itanium_print_operand(struct printer *printer, struct node *node) {
  bool simple =
      node->kind == NODE_IDENTIFIER || is_scoped(node) || node->kind == NODE_SIMPLE_OPERAND;
  if (!simple)
    emit_char(printer->attempt, '(');
  print(printer, node);
  if (!simple)
    emit_char(printer->attempt, ')');
}

static bool starts_field(const char *at) { return *at == '$' || (*at == '@' && is_digit(at[1])); }

/* Returns where the text of the pattern ends. */
static ALWAYS_INLINE const char *emit_pattern_text(struct attempt *attempt, const char *at) {
  char *to = emit_room(attempt, LONGEST_PATTERN);
  while (*at && !starts_field(at))
    *to++ = *at++;
  attempt->pos = to;
  return at;
}

void itanium_print_pattern(struct printer *printer, struct node *node) {
  for (const char *at = node->text; *(at = emit_pattern_text(printer->attempt, at)); at++) {
    if (*++at == 'n') {
      emit_decimal(printer->attempt, node->number);
    } else {
      struct node *children[] = {node->left, node->right, node->third};
      struct node *child = children[*at - '1'];
      if (at[-1] == '@')
        itanium_print_operand(printer, child);
      else if (child)
        print(printer, child);
    }
  }
}

/* An empty pack prints nothing. As in GNU, its comma is erased only at the end of the list. */
static void print_list(struct printer *printer, struct node *list) {
  struct attempt *attempt = printer->attempt;
  if (!list->left)
    return;
  print(printer, list->left);
  size_t wanted = emitted_length(attempt);
  while ((list = list->right)) {
    emit(attempt, ", ");
    size_t item_start = emitted_length(attempt);
    print(printer, list->left);
    if (emitted_length(attempt) > item_start)
      wanted = emitted_length(attempt);
  }
  if (wanted < emitted_length(attempt)) {
    attempt->pos = attempt->start + wanted;
    printer->erased_comma_at = wanted;
  }
}

static void print_scoped(struct printer *printer, struct node *node) {
  print(printer, node->left);
  emit(printer->attempt, "::");
  print(printer, node->right);
}

static void print_declaration(struct printer *printer, struct node *parameter) {
  print(printer, parameter->left);
}

node_printer *const itanium_printers[NODE_KIND_COUNT] = {
    [NODE_PHRASE] = itanium_print_pattern,
    [NODE_SIMPLE_OPERAND] = itanium_print_pattern,
    [NODE_ABI_TAG] = itanium_print_pattern,
    [NODE_MODULE] = itanium_print_pattern,
    [NODE_STRUCTOR] = itanium_print_pattern,
    [NODE_UNNAMED_TYPE] = itanium_print_pattern,
    [NODE_DEFAULT_ARGUMENT] = itanium_print_pattern,
    [NODE_DESIGNATOR] = itanium_print_pattern,
    [NODE_FOLD] = itanium_print_fold,
    [NODE_CV_QUALIFIER] = itanium_print_qualified,
    [NODE_FUNCTION_QUALIFIER] = itanium_print_modified,
    [NODE_POINTER] = itanium_print_modified,
    [NODE_LVALUE_REFERENCE] = itanium_print_reference,
    [NODE_RVALUE_REFERENCE] = itanium_print_reference,
    [NODE_MEMBER_POINTER] = itanium_print_modified,
    [NODE_TYPE_SUFFIX] = itanium_print_modified,
    [NODE_VECTOR] = itanium_print_modified,
    [NODE_ARRAY] = itanium_print_array,
    [NODE_FUNCTION_TYPE] = itanium_print_function_type,
    [NODE_LIST] = print_list,
    [NODE_SCOPED] = print_scoped,
    [NODE_LOCAL] = print_scoped,
    [NODE_TEMPLATE] = itanium_print_template,
    [NODE_FUNCTION] = itanium_print_function,
    [NODE_CONVERSION] = itanium_print_conversion,
    [NODE_LAMBDA] = itanium_print_lambda,
    [NODE_DECLARED_PARAMETER] = print_declaration,
    [NODE_TEMPLATE_PARAMETER] = itanium_print_parameter,
    [NODE_PACK_EXPANSION] = itanium_print_expansion,
    [NODE_PACK_SIZE] = itanium_print_pack_size,
    [NODE_ARGUMENT_COUNT] = itanium_print_argument_count,
};
