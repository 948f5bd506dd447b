/* Templates, their parameters and packs, and lambdas. */
#include "bfdlite/demangle/itanium/printer.h"

static void count_step(struct printer *printer) {
  descend(printer->attempt);
  ascend(printer->attempt);
}

static struct node *list_item(struct printer *printer, const struct node *list, uint32_t index) {
  for (; list && index; index--, count_step(printer))
    list = list->right;
  return list ? list->left : NULL;
}

static uint32_t list_length(struct printer *printer, const struct node *list) {
  uint32_t length = 0;
  for (; list && list->left; list = list->right, count_step(printer))
    length++;
  return length;
}

static struct node *whole_argument(struct printer *printer, const struct node *parameter) {
  require(printer->attempt, printer->scope);
  return list_item(printer, printer->scope->left, parameter->number);
}

struct node *itanium_argument_for(struct printer *printer, const struct node *parameter) {
  struct node *argument = whole_argument(printer, parameter);
  if (argument && argument->kind == NODE_LIST && printer->pack_index != WHOLE_PACK)
    argument = list_item(printer, argument, (uint32_t)printer->pack_index);
  require(printer->attempt, argument);
  return argument;
}

/* The spaces keep angle brackets from reading as shifts. */
static void print_arguments(struct printer *printer, struct node *arguments) {
  if (last_character(printer) == '<')
    emit_char(printer->attempt, ' ');
  emit_char(printer->attempt, '<');
  print(printer, arguments);
  if (arguments->third)
    print(printer, arguments->third);
  if (last_character(printer) == '>')
    emit_char(printer->attempt, ' ');
  emit_char(printer->attempt, '>');
}

static void print_template_anew(struct printer *printer, struct node *node) {
  struct declarator *declarator = printer->declarator;
  struct node *open_template = printer->open_template;
  printer->declarator = NULL;
  printer->open_template = node;
  print(printer, node->left);
  print_arguments(printer, node->right);
  printer->declarator = declarator;
  printer->open_template = open_template;
}

/* Substitutions repeat a template, often many times. Unless it mentions a template parameter, its
   text is the same each time, and is copied. */
void itanium_print_template(struct printer *printer, struct node *node) {
  struct attempt *attempt = printer->attempt;
  if (node->printed_length) {
    char *to = emit_room(attempt, node->printed_length);
    attempt->pos = format_bytes(to, attempt->start + node->printed_at, node->printed_length);
    return;
  }
  size_t start = emitted_length(attempt);
  unsigned lookups = printer->parameter_lookups;
  print_template_anew(printer, node);
  if (printer->parameter_lookups == lookups) {
    node->printed_at = (uint32_t)start;
    node->printed_length = (uint32_t)(emitted_length(attempt) - start);
  }
}

/* The type of `operator T<int>` refers to the arguments that follow it. */
void itanium_print_conversion(struct printer *printer, struct node *node) {
  struct node scope = {.kind = NODE_LIST, .right = printer->scope};
  if (printer->open_template) {
    scope.left = printer->open_template->right;
    printer->scope = &scope;
  }
  emit(printer->attempt, "operator ");
  print(printer, node->left);
  printer->scope = scope.right;
}

/* A lambda's template parameters have no names in the mangling, so they get numbers. */
static void print_lambda_parameter(struct printer *printer, uint32_t index) {
  bool is_declared = index < printer->lambda_parameters;
  emit(printer->attempt,
       is_declared ? list_item(printer, printer->lambda->right, index)->text : "auto:");
  emit_decimal(printer->attempt, is_declared ? index : index + 1);
}

static void print_template_head(struct printer *printer, struct node *head) {
  for (; head; head = head->right) {
    emit(printer->attempt, printer->lambda_parameters ? ", " : "<");
    print(printer, head->left);
    emit_char(printer->attempt, ' ');
    print_lambda_parameter(printer, printer->lambda_parameters++);
  }
  emit_char(printer->attempt, '>');
}

void itanium_print_lambda(struct printer *printer, struct node *node) {
  struct node *outer = printer->lambda;
  uint32_t outer_parameters = printer->lambda_parameters;
  printer->lambda = node;
  printer->lambda_parameters = 0;
  emit(printer->attempt, "{lambda");
  if (node->right->left)
    print_template_head(printer, node->right);
  if (node->right->third) {
    print(printer, node->right->third);
    emit_char(printer->attempt, ' ');
  }
  emit_char(printer->attempt, '(');
  print(printer, node->left);
  emit_char(printer->attempt, ')');
  if (node->third)
    print(printer, node->third);
  emit_char(printer->attempt, '#');
  emit_decimal(printer->attempt, node->number);
  emit_char(printer->attempt, '}');
  printer->lambda = outer;
  printer->lambda_parameters = outer_parameters;
}

/* `T_` is shown as T, `T0_` as T0 and `TL0__` as TL0_, as LLVM's tools show them. */
static void print_mangled_parameter(struct printer *printer, const struct node *parameter) {
  const char *end = strchr(parameter->text, '_');
  if (parameter->text[1] == 'L')
    end = strchr(end + 1, '_');
  emit_string(printer->attempt, string_between(parameter->text, end));
}

/* An argument was written outside its template, and may mention the parameters there. */
static void print_argument(struct printer *printer, struct node *argument) {
  struct node *scope = printer->scope;
  uint32_t level = printer->level;
  printer->scope = scope->right;
  printer->level = 0;
  print(printer, argument);
  printer->level = level;
  printer->scope = scope;
}

void itanium_print_parameter(struct printer *printer, struct node *node) {
  if (has_argument(printer, node))
    print_argument(printer, itanium_argument_for(printer, node));
  else if (printer->lambda && !node->level)
    print_lambda_parameter(printer, node->number);
  else
    print_mangled_parameter(printer, node);
}

static bool hides_packs(const struct node *node) {
  return node->kind == NODE_PACK_EXPANSION || node->kind == NODE_LAMBDA ||
         node->kind == NODE_ABI_TAG || node->kind == NODE_DEFAULT_ARGUMENT;
}

/* The arguments of the first pack that NODE mentions, or null. */
static struct node *find_pack(struct printer *printer, struct node *node) {
  printer->parameter_lookups++;
  if (!node || hides_packs(node) || printer->lambda)
    return NULL;
  if (node->kind == NODE_TEMPLATE_PARAMETER) {
    struct node *argument = has_argument(printer, node) ? whole_argument(printer, node) : NULL;
    return argument && argument->kind == NODE_LIST ? argument : NULL;
  }
  descend(printer->attempt);
  struct node *pack = find_pack(printer, node->left);
  if (!pack)
    pack = find_pack(printer, node->right);
  if (!pack)
    pack = find_pack(printer, node->third);
  ascend(printer->attempt);
  return pack;
}

void itanium_print_expansion(struct printer *printer, struct node *node) {
  struct node *pack = find_pack(printer, node->left);
  if (!pack) {
    itanium_print_operand(printer, node->left);
    emit(printer->attempt, "...");
    return;
  }
  uint32_t length = list_length(printer, pack);
  for (uint32_t i = 0; i < length; i++) {
    if (i)
      emit(printer->attempt, ", ");
    printer->pack_index = (int)i;
    print(printer, node->left);
  }
}

void itanium_print_fold(struct printer *printer, struct node *node) {
  int pack_index = printer->pack_index;
  printer->pack_index = WHOLE_PACK;
  itanium_print_pattern(printer, node);
  printer->pack_index = pack_index;
}

static uint32_t pack_size(struct printer *printer, struct node *pattern) {
  return list_length(printer, find_pack(printer, pattern));
}

void itanium_print_pack_size(struct printer *printer, struct node *node) {
  if (node->left->kind == NODE_TEMPLATE_PARAMETER && !printer->lambda &&
      !has_argument(printer, node->left))
    itanium_print_pattern(printer, node);
  else
    emit_decimal(printer->attempt, pack_size(printer, node->left));
}

void itanium_print_argument_count(struct printer *printer, struct node *node) {
  uint32_t count = 0;
  for (struct node *list = node->left; list && list->left; list = list->right, count_step(printer))
    count += list->left->kind == NODE_PACK_EXPANSION ? pack_size(printer, list->left->left) : 1;
  emit_decimal(printer->attempt, count);
}
