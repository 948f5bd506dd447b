/* Turns the tables of 32-bit Arm into the arrays that opcodes/arm/form.h declares. */
#include "opcodes/arm/generator/forms.h"
#include "opcodes/arm/generator/operand.h"
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"
#include "opcodes/generator/tree.h"

#include <stdio.h>
#include <stdlib.h>

enum { NIBBLE = 4, NIBBLE_VALUES = 1 << NIBBLE, A32_CONDITION_SHIFT = 28 };

static const struct tree_field fields[] = {
    {28, NIBBLE}, {20, NIBBLE}, {8, NIBBLE}, {4, NIBBLE}, {12, NIBBLE}, {16, NIBBLE}, {0, NIBBLE},
};

static struct tree tree = {
    .fields = fields,
    .field_count = COUNT_OF(fields),
    .trusts_last_candidate = true,
    .root_count = ARM_ROOT_COUNT * ARM_TREES_PER_ROOT,
    .cell_count = ARM_ROOT_COUNT * ARM_TREES_PER_ROOT,
};

static void add_row(const struct table_row *row) {
  if (same_text(row->fields[0], "section"))
    forms_start_section(row);
  else if (same_text(row->fields[0], "synonym"))
    forms_add_synonyms(row);
  else if (same_text(row->fields[0], "names"))
    operands_add_names(row);
  else
    forms_add_row(row);
}

/* A bit for each value of the nibble at SHIFT that rules FORM out. */
static uint16_t refused_values(const struct arm_form *form, unsigned shift) {
  unsigned refused = 0;
  for (uint32_t value = 0; value < NIBBLE_VALUES; value++)
    if ((value ^ form->value >> shift) & form->mask >> shift & (NIBBLE_VALUES - 1))
      refused |= 1U << value;
  if (shift == A32_CONDITION_SHIFT && form->condition_shift == shift)
    refused |= 1U << ARM_NO_CONDITION;
  return (uint16_t)refused;
}

static void build_tree(enum arm_root root, unsigned nibble) {
  static struct tree_candidate candidates[MAX_FORMS];
  size_t form_count, count = 0;
  const struct arm_form *forms = forms_all(&form_count);
  unsigned shift = arm_root_shift(root);
  for (size_t i = 0; i < form_count; i++) {
    if (!(forms[i].roots >> root & 1) || refused_values(&forms[i], shift) >> nibble & 1)
      continue;
    candidates[count].result = (uint32_t)i;
    for (size_t field = 0; field < COUNT_OF(fields); field++)
      candidates[count].refused[field] =
          fields[field].shift == shift ? 0 : refused_values(&forms[i], fields[field].shift);
    count++;
  }
  tree.cells[root * ARM_TREES_PER_ROOT + nibble] = tree_build(&tree, candidates, count);
}

int main(int argc, char **argv) {
  features_read_with_tables(argc, argv, NULL, add_row);
  for (unsigned root = 0; root < ARM_ROOT_COUNT; root++)
    for (unsigned nibble = 0; nibble < ARM_TREES_PER_ROOT; nibble++)
      build_tree(root, nibble);

  printf("/* Generated from opcodes/arm/table. Do not edit. */\n");
  printf("#include \"opcodes/arm/feature_numbers.h\"\n#include \"opcodes/arm/form.h\"\n\n");
  forms_print();
  operands_print();
  tree_print("arm_tree", &tree);
  features_print("arm");
  names_print_pool("arm_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
