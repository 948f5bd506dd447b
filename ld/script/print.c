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

static void print_exclusions(struct writer *out, const struct pattern_list *files) {
  for (size_t i = files->count; i-- > 0;) {
    write_text(out, i + 1 == files->count ? "EXCLUDE_FILE(" : "");
    print_name(out, files->items[i].text);
    write_text(out, i ? " " : ") ");
  }
}

static void print_pattern(struct writer *out, const struct section_pattern *pattern) {
  size_t depth = 0;
  for (; depth < COUNT_OF(pattern->sorting) && pattern->sorting[depth]; depth++)
    write_format(out, "%s(", name_of_value(sort_keywords, pattern->sorting[depth]));
  print_exclusions(out, &pattern->excluded_files);
  print_name(out, pattern->name.text);
  for (; depth > 0; depth--)
    write_char(out, ')');
}

void print_rule(struct writer *out, const struct input_rule *rule) {
  print_exclusions(out, &rule->excluded_files);
  write_text(out, rule->sorts_files ? "SORT_BY_NAME(" : "");
  print_name(out, rule->file_text);
  write_text(out, rule->sorts_files ? ")(" : "(");
  for (size_t i = 0; i < rule->patterns.count; i++) {
    write_text(out, i ? " " : "");
    print_pattern(out, &rule->patterns.items[i]);
  }
  write_char(out, ')');
}

void print_data(struct writer *out, const struct statement *statement) {
  const struct input_section *section = statement->data.section;
  const struct expression *value = statement->data.value;
  if (!value) {
    write_text(out, "ASCIZ ");
    print_name(out, (const char *)section->data);
    return;
  }
  write_format(out, "%s ", name_of_value(data_sizes, section->size));
  print_number(out, load_uint(section->data, (unsigned)section->size, false));
  if (value->operation != OP_NUMBER) {
    write_char(out, ' ');
    print_expression(out, value);
  }
}

void print_fill(struct writer *out, const struct fill *fill) {
  for (size_t i = 0; i < fill->size; i++)
    write_hex_zeros(out, fill->bytes[i], 2);
}
