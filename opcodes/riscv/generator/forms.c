#include "opcodes/riscv/generator/forms.h"

#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"
#include "opcodes/riscv/generator/operands.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEXT_ROOM = 64 };

/* In the order of enum riscv_expansion. */
static const char *const expansions[] = {
    "",     "constant", "address", "local_address", "global_address",  "tls_gd", "tls_ie",
    "load", "store",    "call",    "extend",        "vector_at_least", NULL};

/* In the order of their flags, from RISCV_RULE_DISTINCT on. */
static const char *const rules[] = {"distinct", "saved", "push", "pop", "thead_vtype", NULL};

struct riscv_form forms[MAX_FORMS];
size_t form_count = 1;

static struct feature_requirement current_requirement;

static void read_encoding(struct riscv_form *form, const char *text) {
  static const uint8_t positions[][5] = {{0, 12, 25, 20, 15}, {0, 13, 10, 5, 0}};
  bool is_short = text[0] == 'c';
  form->mask = is_short ? UINT16_MAX : UINT32_MAX;
  const char *at = text + is_short;
  for (size_t field = 0; field < COUNT_OF(positions[0]); field++) {
    char *end;
    unsigned long value = strtoul(at, &end, 16);
    if (*end == '.' || *end == ':') {
      value <<= *end == '.' ? 1 : 2;
      value |= strtoul(end + 1, &end, 16);
    }
    form->bits |= (uint32_t)value << positions[is_short][field];
    if (!*end)
      return;
    at = end + 1;
  }
  table_fail("%s is no encoding", text);
}

static void add_operand(struct riscv_form *form, const char *text) {
  const char *value = strchr(text, '=');
  uint8_t index = operand_named(value ? string_between(text, value) : string_of(text));
  if (value) {
    form->bits |= (uint32_t)riscv_scatter(operand_at(index), (uint64_t)strtol(value + 1, NULL, 0));
    return;
  }
  table_check_room(form->operand_count + 1U, RISCV_MAX_OPERANDS, "operands of a form");
  form->operands[form->operand_count++] = index;
  if (operand_at(index)->type == RISCV_TYPE_FLOAT)
    form->flags |= RISCV_TAKES_FLOAT;
  form->mask &= ~(uint32_t)riscv_scatter(operand_at(index), UINT64_MAX);
}

/* PATTERN, with TEXT in place of its percent sign if it has one. */
static const char *fill_in(char room[TEXT_ROOM], const char *pattern, struct string text) {
  const char *mark = strchr(pattern, '%');
  if (!mark)
    return pattern;
  snprintf(room, TEXT_ROOM, "%.*s%.*s%s", STRING_ARGUMENTS(string_between(pattern, mark)),
           STRING_ARGUMENTS(text), mark + 1);
  return room;
}

/* The row's operands end at the field END. */
static void add_form(const struct table_row *row, size_t end, const char *member) {
  table_check_room(form_count + 1, MAX_FORMS, "forms");
  struct riscv_form *form = &forms[form_count++];
  const char *value = strchr(member, '=');
  if (!value || end < 2)
    table_fail("the row has no encoding");
  char room[TEXT_ROOM];
  const char *name = fill_in(room, row->fields[0], string_between(member, value));
  form->flags = name[0] == '*' ? RISCV_IS_ALIAS : name[0] == '+' ? RISCV_IS_NEVER_PRINTED : 0;
  form->name = names_intern(string_of(name + (form->flags != 0)));
  read_encoding(form, fill_in(room, row->fields[1], string_of(value + 1)));
  struct feature_requirement requirement = current_requirement;
  for (size_t i = 2; i < end; i++) {
    if (row->fields[i][0] == '?')
      features_require(&requirement, string_of(row->fields[i] + 1));
    else if (row->fields[i][0] == '!')
      form->flags |= RISCV_RULE_DISTINCT << choice_named(row->fields[i] + 1, rules);
    else if (row->fields[i][0] == '@')
      form->expansion = choice_named(row->fields[i] + 1, expansions);
    else
      add_operand(form, row->fields[i]);
  }
  form->requirement = intern_requirement(&requirement);
  if (form->bits & ~form->mask)
    table_fail("an operand overlaps the fixed bits");
}

void forms_add_row(const struct table_row *row) {
  if (same_text(row->fields[0], "requires")) {
    current_requirement = (struct feature_requirement){0};
    for (size_t i = 1; i < row->field_count; i++)
      features_require(&current_requirement, string_of(row->fields[i]));
    return;
  }
  size_t end = 0;
  while (end < row->field_count && !same_text(row->fields[end], ":"))
    end++;
  if (end == row->field_count)
    add_form(row, end, "=");
  for (size_t i = end + 1; i < row->field_count; i++)
    add_form(row, end, row->fields[i]);
}
