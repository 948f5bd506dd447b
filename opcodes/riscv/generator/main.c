/* Turns the RISC-V instruction table into the C tables that form.h declares. */
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"
#include "opcodes/riscv/generator/forms.h"
#include "opcodes/riscv/generator/operands.h"

#include <stdio.h>
#include <stdlib.h>

static uint16_t lists_by_key[RISCV_KEYS];
static uint16_t candidates[UINT16_MAX];
static size_t candidate_count = 1;

static struct riscv_feature_facts feature_facts[MAX_FEATURES];

static void add_feature_fact(unsigned feature, struct string key, const char *value) {
  /* In the order of enum riscv_feature_kind. */
  static const char *const kinds[] = {"extension", "base", "profile", NULL};
  struct riscv_feature_facts *facts = &feature_facts[feature];
  if (string_is(key, "kind")) {
    facts->kind = choice_named(value, kinds);
  } else if (string_is(key, "version") && strlen(value) == strlen("1.0")) {
    facts->major = (uint8_t)digit_value(value[0]);
    facts->minor = (uint8_t)digit_value(value[2]);
  } else {
    table_fail("%.*s=%s is not known", STRING_ARGUMENTS(key), value);
  }
}

static void print_features(void) {
  static struct name_slot index[RISCV_FEATURE_SLOTS];
  features_print("riscv");
  printf("const unsigned riscv_requirement_count = COUNT_OF(riscv_requirements);\n\n");
  printf("const struct riscv_feature_facts riscv_feature_facts[] = {\n");
  for (unsigned i = 0; i < features_count(); i++) {
    const struct riscv_feature_facts *facts = &feature_facts[i];
    printf("  {%u,%u,%u},\n", facts->kind, facts->major ? facts->major : 1, facts->minor);
    names_claim_slot(index, COUNT_OF(index), string_of(features_name(i)))->value =
        (uint16_t)(i + 1);
  }
  printf("};\n\n");
  names_print_index("riscv_feature_index", index, COUNT_OF(index));
}

static void add_row(const struct table_row *row) {
  if (same_text(row->fields[0], "operand"))
    operands_add_row(row);
  else if (same_text(row->fields[0], "keywords"))
    keywords_add_row(row);
  else
    forms_add_row(row);
}

/* Lists the forms that may have the bits of WORD that MASK selects. Equal lists are shared. */
static void add_candidates(uint32_t word, uint32_t mask) {
  table_check_room(candidate_count + form_count, COUNT_OF(candidates), "candidates");
  uint16_t *list = candidates + candidate_count;
  size_t count = 0;
  for (size_t i = 1; i < form_count; i++)
    if (!(forms[i].flags & RISCV_IS_NEVER_PRINTED) &&
        !((forms[i].bits ^ word) & forms[i].mask & mask))
      list[count++] = (uint16_t)i;
  list[count++] = 0;
  size_t start = 0;
  while (candidates[start] != list[0] ||
         memcmp(candidates + start, list, count * sizeof *list) != 0)
    start++;
  if (start == candidate_count)
    candidate_count += count;
  lists_by_key[riscv_key(word)] = (uint16_t)start;
}

static void add_keys(uint32_t mask, bool are_short) {
  uint32_t word = 0;
  do {
    if (((word & 3) != 3) == are_short)
      add_candidates(word, mask);
    word = (word - mask) & mask;
  } while (word);
}

/* Going backwards puts each form at the head of its chain, so the chains are in table order. */
static void print_mnemonics(void) {
  static struct name_slot index[RISCV_MNEMONIC_SLOTS];
  for (size_t i = form_count; --i > 0;) {
    struct name_slot *slot = names_claim_slot(index, COUNT_OF(index), names_text(forms[i].name));
    forms[i].next_namesake = slot->value;
    slot->value = (uint16_t)i;
  }
  names_print_index("riscv_mnemonic_index", index, COUNT_OF(index));
}

static void print_forms(void) {
  printf("const unsigned riscv_form_count = %zu;\n\n", form_count);
  printf("const struct riscv_form riscv_forms[] = {\n");
  for (const struct riscv_form *form = forms; form < forms + form_count; form++) {
    printf("  {%#x,%#x,%u,%u,{", form->mask, form->bits, form->name, form->next_namesake);
    for (size_t i = 0; i < RISCV_MAX_OPERANDS; i++)
      printf("%u,", form->operands[i]);
    printf("},%u,%u,%u,%u}, /* %.*s */\n", form->operand_count, form->flags, form->expansion,
           form->requirement, STRING_ARGUMENTS(names_text(form->name)));
  }
  printf("};\n\n");
}

int main(int argc, char **argv) {
  features_read_with_tables(argc, argv, add_feature_fact, add_row);
  add_keys(RISCV_SHORT_KEY_MASK, true);
  add_keys(RISCV_KEY_MASK, false);

  printf("/* Generated from the RISC-V instruction table. Do not edit. */\n");
  printf("#include \"opcodes/riscv/form.h\"\n\n");
  table_print_numbers("riscv_lists_by_key", lists_by_key, RISCV_KEYS);
  table_print_numbers("riscv_candidates", candidates, candidate_count);
  print_mnemonics();
  print_forms();
  print_features();
  operands_print();
  keywords_print();
  names_print_pool("riscv_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
