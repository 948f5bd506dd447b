/* Turns the RISC-V instruction table into the C tables that form.h declares. */
#include "opcodes/generator/names.h"
#include "opcodes/riscv/generator/forms.h"
#include "opcodes/riscv/generator/operands.h"

#include <stdio.h>
#include <stdlib.h>

static uint16_t lists_by_key[RISCV_KEYS];
static uint16_t candidates[UINT16_MAX];
static size_t candidate_count = 1;

static void add_row(const struct table_row *row) {
  if (same_text(row->fields[0], "operand"))
    operands_add_row(row);
  else if (same_text(row->fields[0], "words"))
    words_add_row(row);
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
  if (argc < 2) {
    fprintf(stderr, "usage: %s TABLE... >OUTPUT.c\n", argv[0]);
    return EXIT_FAILURE;
  }
  for (int i = 1; i < argc; i++)
    table_read(argv[i], add_row);
  add_keys(RISCV_SHORT_KEY_MASK, true);
  add_keys(RISCV_KEY_MASK, false);

  printf("/* Generated from the RISC-V instruction table. Do not edit. */\n");
  printf("#include \"opcodes/riscv/form.h\"\n\n");
  table_print_numbers("riscv_lists_by_key", lists_by_key, RISCV_KEYS);
  table_print_numbers("riscv_candidates", candidates, candidate_count);
  print_mnemonics();
  print_forms();
  requirements_print();
  operands_print();
  words_print();
  names_print_pool("riscv_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
