/* The values of a script's expressions, by the rules in the manual of GNU ld. */
#include "ld/layout/state.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

static struct value number(uint64_t value) { return (struct value){.number = value}; }

static struct value absolute(uint64_t address) {
  return (struct value){.number = address, .is_address = true};
}

static struct value relative(struct output_section *section, uint64_t offset) {
  return (struct value){offset, section, true, NULL};
}

/* `.` belongs to the section before, unless it has been moved towards the next. */
struct output_section *home_of_dot(const struct layout *layout) {
  const struct output_list *order = &layout->order;
  struct output_section *next =
      layout->next < order->count ? order->items[layout->next]->next_present : NULL;
  if (layout->previous && (!layout->has_moved_dot || (next && next->follows_end)))
    return layout->previous->last_home ? layout->previous->last_home : layout->first_home;
  return next ? next->last_home : order->count ? VECTOR_LAST(order)->last_home : NULL;
}

/* ADDRESS as a value of the kind that `.` has here: relative in a section, and else absolute. */
static struct value here(struct layout *layout, uint64_t address) {
  layout->has_read_dot = true;
  if (layout->current)
    return relative(layout->current, address - layout->current->address);
  return (struct value){address, NULL, true, home_of_dot(layout)};
}

static bool absolutes_are_numbers(const struct link *link) {
  return link->layout->current || link->script.has_sane_expressions;
}

static struct value literal(const struct link *link, uint64_t value) {
  return absolutes_are_numbers(link) ? number(value) : absolute(value);
}

static struct value symbol_value(struct link *link, const struct expression *expression) {
  const struct symbol *symbol = find_named_symbol(link, expression->name);
  if (!symbol || symbol->state != SYMBOL_DEFINED) {
    if (link->layout->is_final)
      script_error(expression->location, "%s symbol `%s' referenced in expression",
                   symbol && symbol->state != SYMBOL_UNDEFINED ? "unresolvable" : "undefined",
                   expression->name);
    return number(0);
  }
  const struct assignment *assignment = symbol->is_assigned ? symbol->assignment : NULL;
  link->layout->symbols_read++;
  link->layout->last_read = symbol;
  if (assignment && assignment->home)
    return (struct value){assignment->result, NULL, !absolutes_are_numbers(link), assignment->home};
  struct output_section *output = symbol->section ? symbol->section->output : NULL;
  /* A script sees the address of a Thumb function, without the bit. */
  uint64_t address =
      assignment && mode_bit_of(link, symbol) ? assignment->result : code_address(link, symbol);
  if (output)
    return relative(output, address - output->address);
  return (struct value){address, NULL, !absolutes_are_numbers(link), NULL};
}

/* A script's own symbol counts only once its assignment has been passed. */
static bool is_defined(const struct link *link, const char *name) {
  const struct symbol *symbol = find_named_symbol(link, name);
  return symbol && symbol->state != SYMBOL_UNDEFINED &&
         (!symbol->is_assigned || symbol->index == link->layout->pass);
}

struct region *find_region(const struct link *link, const char *name, struct location location) {
  const struct name_entry *entry = name_map_find(&link->script.regions_by_name, string_of(name));
  if (!entry)
    script_error(location, "memory region `%s' is not declared", name);
  return entry->pointer;
}

/* For NEXT_SECTION. An orphan .comment that the linker adds for its own name does not count. */
static struct output_section *next_section(const struct link *link) {
  const struct output_list *order = &link->layout->order;
  const struct input_section *signature = link->synthetic.signature;
  for (size_t i = link->layout->next; i < order->count; i++) {
    struct output_section *output = order->items[i];
    if (output->is_in_use && !(output->is_orphan && signature && signature->output == output))
      return output;
  }
  return NULL;
}

static struct value section_value(struct link *link, const struct expression *expression) {
  enum operation operation = expression->operation;
  bool is_measure = operation == OP_SIZEOF || operation == OP_ALIGNOF;
  bool wants_next = is_measure && same_text(expression->name, "NEXT_SECTION");
  struct output_section *output =
      wants_next ? next_section(link) : find_output_section(link, expression->name);
  if (!output && !wants_next && link->layout->is_final)
    script_error(expression->location, "undefined section `%s' referenced in expression",
                 expression->name);
  if (!output)
    return number(0);
  if (operation == OP_ALIGNOF)
    return number(output->is_in_use ? output->alignment : 0);
  if (operation == OP_SIZEOF)
    return number(output->size);
  const struct section_description *description = &output->description;
  bool follows_in_overlay = description->overlay && description->overlay != output;
  if (operation == OP_LOADADDR && description->load_address && !follows_in_overlay)
    link->layout->has_read_dot = false;
  return operation == OP_ADDR ? relative(output, 0) : absolute(output->load_address);
}

static struct value name_value(struct link *link, const struct expression *expression) {
  const char *name = expression->name;
  uint64_t address;
  switch (expression->operation) {
  case OP_ORIGIN:
    return here(link->layout, find_region(link, name, expression->location)->origin);
  case OP_LENGTH:
    return number(find_region(link, name, expression->location)->length);
  case OP_DEFINED:
    return number(is_defined(link, name));
  case OP_CONSTANT:
    if (!same_text(name, "MAXPAGESIZE") && !same_text(name, "COMMONPAGESIZE"))
      script_error(expression->location, "unknown constant `%s' referenced in expression", name);
    return number(name[0] == 'M' ? link->max_page_size : link->common_page_size);
  case OP_SEGMENT_START:
    if (!find_named_address(&link->settings->segment_starts, name, &address))
      address = evaluate_number(link, expression->operands[0]);
    return here(link->layout, address);
  default:
    return section_value(link, expression);
  }
}

static uint64_t divide(const struct link *link, const struct expression *expression, int64_t left,
                       int64_t right) {
  bool wants_quotient = expression->operation == OP_DIVIDE;
  if (!right && link->layout->is_final)
    script_error(expression->location, "division by zero");
  if (right == 0 || right == -1)
    return wants_quotient && right ? 0 - (uint64_t)left : 0;
  return (uint64_t)(wants_quotient ? left / right : left % right);
}

static uint64_t compute(const struct link *link, const struct expression *expression, uint64_t a,
                        uint64_t b) {
  enum operation operation = expression->operation;
  if (operation == OP_DIVIDE || operation == OP_REMAINDER)
    return divide(link, expression, (int64_t)a, (int64_t)b);
  if (operation == OP_ALIGN)
    return round_up(a, b);
  const uint64_t results[] = {
      [OP_MAX] = max_u64(a, b),
      [OP_MIN] = min_u64(a, b),
      [OP_MULTIPLY] = a * b,
      [OP_ADD] = a + b,
      [OP_SUBTRACT] = a - b,
      [OP_SHIFT_LEFT] = a << b % 64,
      [OP_SHIFT_RIGHT] = a >> b % 64,
      [OP_AND] = a & b,
      [OP_XOR] = a ^ b,
      [OP_OR] = a | b,
      [OP_LESS] = (a < b),
      [OP_LESS_OR_EQUAL] = a <= b,
      [OP_GREATER] = (a > b),
      [OP_GREATER_OR_EQUAL] = a >= b,
      [OP_EQUAL] = a == b,
      [OP_NOT_EQUAL] = a != b,
      [OP_BOTH] = a && b,
      [OP_EITHER] = a || b,
  };
  return results[operation];
}

/* The section with which an absolute address made from VALUE moves, if the output can move. */
static struct output_section *home_of(const struct link *link, struct value value) {
  return value.section && is_position_independent(link) ? value.section : value.home;
}

/* With a plain number, an address in a section takes part by its offset, and stays in the section.
   Between sections, though, a literal is an absolute address. */
static struct value binary_value(struct link *link, const struct expression *expression) {
  struct value left = evaluate(link, expression->operands[0]);
  struct value right = evaluate(link, expression->operands[1]);
  enum operation operation = expression->operation;
  bool is_test = operation >= OP_LESS;
  bool compares = is_test || operation == OP_MAX || operation == OP_MIN || operation == OP_ALIGN;
  bool both_addresses = left.is_address && right.is_address;
  struct value result = left.is_address ? left : right;
  if (both_addresses && left.section != right.section) {
    left.number = absolute_value(left);
    right.number = absolute_value(right);
    result = absolute(0);
    link->layout->has_read_dot = false;
  }
  if (left.is_address == right.is_address && !compares)
    result = absolutes_are_numbers(link) ? number(0) : absolute(0);
  if (!result.section && !(operation == OP_SUBTRACT && (right.section || right.home)))
    result.home = home_of(link, left) ? home_of(link, left) : home_of(link, right);
  result.number = compute(link, expression, left.number, right.number);
  return is_test ? number(result.number) : result;
}

static uint64_t start_data_segment(struct link *link, uint64_t max_page, uint64_t common_page) {
  struct data_segment *data = &link->layout->data;
  data->is_declared = true;
  data->dot = link->layout->dot;
  data->max_page_size = max_u64(max_page, 1);
  data->common_page_size = max_u64(common_page, 1);
  data->start = data->is_moved ? data->moved_start
                               : round_up(data->dot, max_page) + data->dot % data->max_page_size;
  return data->start;
}

static uint64_t end_relro(struct link *link, uint64_t excess, uint64_t address) {
  struct data_segment *data = &link->layout->data;
  if (!data->is_declared || !link->settings->relro)
    return address;
  data->has_relro = true;
  data->relro_excess = excess;
  data->relro_end = address + excess;
  if (data->is_moved)
    data->relro_end = round_up(data->relro_end, data->max_page_size);
  return data->relro_end - excess;
}

static struct value function_value(struct link *link, const struct expression *expression) {
  struct layout *layout = link->layout;
  struct value first = evaluate(link, expression->operands[0]);
  uint64_t argument = absolute_value(first);
  switch (expression->operation) {
  case OP_ABSOLUTE:
    layout->has_read_dot = false;
    return absolute(argument);
  case OP_ALIGN:
  case OP_NEXT:
    return here(layout, round_up(layout->dot, first.number));
  case OP_LOG2CEIL:
    return number(first.number ? bit_width(first.number - 1) : 0);
  case OP_ASSERT:
    if (!first.number && layout->is_final)
      report_error("%s", expression->name);
    return first;
  case OP_DATA_SEGMENT_ALIGN:
    return here(layout,
                start_data_segment(link, argument, evaluate_number(link, expression->operands[1])));
  case OP_DATA_SEGMENT_RELRO_END:
    return here(layout, end_relro(link, argument, evaluate_number(link, expression->operands[1])));
  case OP_DATA_SEGMENT_END:
    layout->data.has_end = true;
    layout->data.end = argument;
    return first;
  case OP_NOT:
    first.number = !first.number;
    return first;
  case OP_CONDITIONAL:
    return evaluate(link, expression->operands[first.number ? 1 : 2]);
  default:
    first.number = expression->operation == OP_NEGATE ? 0 - first.number : ~first.number;
    return first;
  }
}

struct value evaluate(struct link *link, const struct expression *expression) {
  enum operation operation = expression->operation;
  if (operation == OP_NUMBER)
    return literal(link, expression->number);
  if (operation == OP_SYMBOL)
    return symbol_value(link, expression);
  if (operation == OP_DOT)
    return here(link->layout, link->layout->dot);
  if (operation == OP_SIZEOF_HEADERS)
    return number(link->format->headers_size(link));
  if (operation < OP_ABSOLUTE)
    return name_value(link, expression);
  bool is_binary = operation >= OP_MAX || (operation == OP_ALIGN && expression->operands[1]);
  struct value value =
      is_binary ? binary_value(link, expression) : function_value(link, expression);
  return expression->is_constant && !value.is_address ? literal(link, value.number) : value;
}
