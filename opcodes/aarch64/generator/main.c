/* Turns the AArch64 instruction table into the C tables that form.h declares. */
#include "opcodes/aarch64/generator/forms.h"
#include "opcodes/aarch64/generator/keywords.h"
#include "opcodes/aarch64/generator/operand.h"
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"
#include "opcodes/generator/tree.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROOT_COUNT = 1 << (WORD_BITS - AARCH64_ROOT_POSITION) };

/* Opcodes first, and then the register fields that aliases fix. */
static const struct tree_field tree_fields[] = {{12, 4}, {10, 2}, {17, 4}, {16, 1},
                                                {6, 4},  {4, 2},  {0, 4}};

static bool is_printed(const struct aarch64_form *form) {
  return !(form->flags & AARCH64_IS_NEVER_PRINTED);
}

static bool may_have(const struct aarch64_form *form, uint32_t bits, uint32_t mask) {
  return !((form->bits ^ bits) & form->mask & mask);
}

static bool has_same_types(const struct aarch64_form *a, const struct aarch64_form *b) {
  bool same = a->name == b->name && a->operand_count == b->operand_count;
  for (unsigned i = 0; same && i < a->operand_count; i++)
    same = operand_at(a->operands[i])->type == operand_at(b->operands[i])->type;
  return same;
}

static bool may_reject(const struct aarch64_form *form) {
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct aarch64_operand *operand = operand_at(form->operands[i]);
    if (operand->codec > AARCH64_CODEC_LINEAR || operand->limit ||
        operand->flags & (AARCH64_IS_REPEATED | AARCH64_IS_DISTINCT))
      return true;
  }
  return form->flags & AARCH64_IS_ALIAS;
}

/* Sets `last_overlap`, and fails if the form leaves a later one no word at all. */
static void find_overlaps(size_t index) {
  struct aarch64_form *form = &forms[index];
  bool may_fall_through = may_reject(form);
  form->last_overlap = (uint16_t)index;
  for (size_t i = index + 1; is_printed(form) && i < form_count; i++) {
    if (!may_have(&forms[i], form->bits, form->mask) || !is_printed(&forms[i]))
      continue;
    if (may_fall_through)
      form->last_overlap = (uint16_t)i;
    else if (!(form->mask & ~forms[i].mask))
      table_fail("%.*s (%#x) hides %.*s", STRING_ARGUMENTS(names_text(form->name)), form->bits,
                 STRING_ARGUMENTS(names_text(forms[i].name)));
  }
}

static struct tree_candidate candidate_for(size_t index) {
  struct tree_candidate candidate = {.result = (uint32_t)index};
  for (size_t i = 0; i < COUNT_OF(tree_fields); i++) {
    uint32_t count = 1U << tree_fields[i].width;
    for (uint32_t value = 0; value < count; value++)
      if (!may_have(&forms[index], value << tree_fields[i].shift,
                    (count - 1) << tree_fields[i].shift))
        candidate.refused[i] |= 1U << value;
  }
  return candidate;
}

static void print_tree(void) {
  static struct tree tree;
  static struct tree_candidate candidates[MAX_FORMS];
  static struct tree_candidate chosen[MAX_FORMS];
  tree.fields = tree_fields;
  tree.field_count = COUNT_OF(tree_fields);
  tree.root_count = tree.cell_count = ROOT_COUNT;
  tree.trusts_last_candidate = true;
  for (size_t i = 0; i < form_count; i++)
    candidates[i] = candidate_for(i);
  for (uint32_t root = 0; root < ROOT_COUNT; root++) {
    size_t count = 0;
    for (size_t i = 0; i < form_count; i++)
      if (may_have(&forms[i], root << AARCH64_ROOT_POSITION, UINT32_MAX << AARCH64_ROOT_POSITION) &&
          is_printed(&forms[i]))
        chosen[count++] = candidates[i];
    tree.cells[root] = tree_build(&tree, chosen, count);
  }
  tree_print("aarch64_tree", &tree);
}

/* Going backwards puts each form at the head of its chain, so the chains are in table order. */
static void print_form_slots(void) {
  static uint16_t slots[AARCH64_FORM_SLOTS];
  for (size_t i = form_count; --i > 0;) {
    uint32_t key = forms[i].name;
    for (unsigned j = 0; j < forms[i].operand_count; j++)
      key = aarch64_extend_key(key, operand_at(forms[i].operands[j])->type);
    uint32_t at = aarch64_slot_of_key(key);
    while (slots[at] && !has_same_types(&forms[slots[at]], &forms[i]))
      at = (at + 1) % AARCH64_FORM_SLOTS;
    forms[i].next_namesake = slots[at];
    slots[at] = (uint16_t)i;
  }
  table_print_numbers("aarch64_form_slots", slots, AARCH64_FORM_SLOTS);
}

static void print_forms(void) {
  printf("const unsigned aarch64_form_count = %zu;\n\n", form_count);
  printf("const struct aarch64_form aarch64_forms[] = {\n");
  for (const struct aarch64_form *form = forms; form < forms + form_count; form++) {
    printf("  {%#x,%#x,%u,{", form->mask, form->bits, form->name);
    for (size_t i = 0; i < AARCH64_MAX_ARGUMENTS; i++)
      printf("%u,", form->operands[i]);
    printf("},%u,%u,%u,%u,%u}, /* %.*s */\n", form->last_overlap, form->next_namesake,
           form->requirement, form->operand_count, form->flags,
           STRING_ARGUMENTS(names_text(form->name)));
  }
  printf("};\n\n");
}

static void note_operands(struct aarch64_mnemonic *mnemonic, const struct aarch64_form *form) {
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct aarch64_operand *operand = operand_at(form->operands[i]);
    if (aarch64_class_of(operand->type) == AARCH64_KEYWORD)
      mnemonic->keyword_sets |= 1U << operand->set;
    if (operand->style == AARCH64_STYLE_LABEL)
      mnemonic->label_position = (uint8_t)i;
    if (operand->role == AARCH64_ROLE_PAGE)
      mnemonic->label_is_page = true;
    if (operand->flags & AARCH64_IS_FRACTION)
      mnemonic->takes_fractions = true;
  }
}

static void print_mnemonics(void) {
  static struct name_slot index[AARCH64_MNEMONIC_SLOTS];
  static struct aarch64_mnemonic mnemonics[AARCH64_MNEMONIC_SLOTS];
  size_t count = 1;
  for (const struct aarch64_form *form = forms + 1; form < forms + form_count; form++) {
    struct name_slot *slot = names_claim_slot(index, COUNT_OF(index), names_text(form->name));
    if (!slot->value) {
      mnemonics[count] =
          (struct aarch64_mnemonic){.name = form->name, .label_position = AARCH64_NO_LABEL};
      slot->value = (uint16_t)count++;
    }
    note_operands(&mnemonics[slot->value], form);
  }
  printf("const struct aarch64_mnemonic aarch64_mnemonics[] = {\n");
  for (const struct aarch64_mnemonic *it = mnemonics; it < mnemonics + count; it++)
    printf("  {%#x,%u,%u,%d,%d},\n", it->keyword_sets, it->name, it->label_position,
           it->label_is_page, it->takes_fractions);
  printf("};\n\n");
  names_print_index("aarch64_mnemonic_index", index, COUNT_OF(index));
}

int main(int argc, char **argv) {
  features_read_with_tables(argc, argv, NULL, forms_add_row);
  for (size_t i = 0; i < form_count; i++)
    find_overlaps(i);

  printf("/* Generated from the AArch64 instruction table. Do not edit. */\n");
  printf("#include \"opcodes/aarch64/encoder.h\"\n\n");
  features_print("aarch64");
  print_tree();
  print_form_slots();
  print_forms();
  print_mnemonics();
  operands_print();
  keywords_print();
  names_print_pool("aarch64_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
