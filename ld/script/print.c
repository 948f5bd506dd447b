#include "ld/script/print.h"

#include "ld/script/parser.h"

static void print_number(struct writer *out, uint64_t number) {
  write_text(out, "0x");
  write_hex(out, number);
}

static void print_name(struct writer *out, const char *name) {
  write_printable(out, string_of(name));
}

static void print_call(struct writer *out, const struct expression *call) {
  bool names_segment = call->operation == OP_SEGMENT_START;
  write_format(out, "%s (%s", operation_spelling(call->operation), names_segment ? "\"" : "");
  if (call->name && call->operation != OP_ASSERT)
    print_name(out, call->name);
  write_text(out, names_segment ? "\", " : "");
  for (size_t i = 0; i < COUNT_OF(call->operands) && call->operands[i]; i++) {
    write_text(out, i ? ", " : "");
    print_expression(out, call->operands[i]);
  }
  if (call->operation == OP_ASSERT) {
    write_text(out, ", ");
    print_name(out, call->name);
  }
  write_char(out, ')');
}

void print_expression(struct writer *out, const struct expression *expression) {
  enum operation operation = expression->operation;
  if (operation == OP_NUMBER) {
    print_number(out, expression->number);
  } else if (operation == OP_SYMBOL) {
    print_name(out, expression->name);
  } else if (operation == OP_DOT || operation == OP_SIZEOF_HEADERS) {
    write_text(out, operation == OP_DOT ? "." : "SIZEOF_HEADERS");
  } else if (operation == OP_CONDITIONAL) {
    print_expression(out, expression->operands[0]);
    write_char(out, '?');
    print_expression(out, expression->operands[1]);
    write_char(out, ':');
    print_expression(out, expression->operands[2]);
  } else if (operation >= OP_MULTIPLY) {
    write_char(out, '(');
    print_expression(out, expression->operands[0]);
    write_format(out, " %s ", operation_spelling(operation));
    print_expression(out, expression->operands[1]);
    write_char(out, ')');
  } else {
    print_call(out, expression);
  }
}

void print_assignment(struct writer *out, const struct assignment *assignment) {
  write_text(out, assignment->is_provided ? "PROVIDE (" : "");
  print_name(out, assignment->name ? assignment->name : ".");
  write_text(out, " = ");
  print_expression(out, assignment->value);
  write_text(out, assignment->is_provided ? ")" : "");
}

static void print_exclusions(struct writer *out, const struct exclusions *exclusions) {
  if (!exclusions)
    return;
  write_text(out, "EXCLUDE_FILE(");
  for (size_t i = exclusions->files.count; i-- > 0;) {
    print_name(out, exclusions->files.items[i].text);
    write_text(out, i ? " " : "");
  }
  write_text(out, ") ");
}

static void print_pattern(struct writer *out, const struct section_pattern *pattern) {
  size_t depth = 0;
  for (; depth < COUNT_OF(pattern->sorting) && pattern->sorting[depth]; depth++)
    write_format(out, "%s(", name_of_value(sort_keywords, pattern->sorting[depth]));
  write_text(out, pattern->is_reversed ? "REVERSE(" : "");
  depth += pattern->is_reversed;
  print_exclusions(out, pattern->exclusions);
  print_name(out, pattern->name.text);
  for (; depth > 0; depth--)
    write_char(out, ')');
}

void print_rule(struct writer *out, const struct input_rule *rule) {
  print_exclusions(out, rule->exclusions);
  write_text(out, rule->sorts_files ? "SORT_BY_NAME(" : "");
  write_text(out, rule->reverses_files ? "REVERSE(" : "");
  print_name(out, rule->files.text);
  write_text(out, rule->reverses_files ? ")" : "");
  write_text(out, rule->sorts_files ? ")(" : "(");
  for (size_t i = 0; i < rule->patterns.count; i++) {
    write_text(out, i ? " " : "");
    print_pattern(out, &rule->patterns.items[i]);
  }
  write_char(out, ')');
}

void print_data(struct writer *out, struct span bytes, bool big_endian,
                const struct expression *value) {
  write_format(out, "%s ", name_of_value(data_sizes, bytes.size));
  print_number(out, load_uint(bytes.data, (unsigned)bytes.size, big_endian));
  if (value && value->operation != OP_NUMBER) {
    write_char(out, ' ');
    print_expression(out, value);
  }
}

void print_fill(struct writer *out, const struct fill *fill) {
  for (size_t i = 0; i < fill->size; i++)
    write_hex_zeros(out, fill->bytes[i], 2);
}
