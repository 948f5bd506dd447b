/* Turns instructions.tbl into the C tables that form.h and tables.h declare. */
#include "opcodes/generator/names.h"
#include "opcodes/x86/generator/decoding.h"
#include "opcodes/x86/generator/forms.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/generator/registers.h"
#include "opcodes/x86/generator/words.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s TABLE >OUTPUT.c\n", argv[0]);
    return EXIT_FAILURE;
  }
  registers_define();
  table_read(argv[1], forms_add_row);
  forms_finish();

  printf("/* Generated from instructions.tbl. Do not edit. */\n");
  printf("#include \"opcodes/x86/tables.h\"\n\n");
  registers_print();
  operand_types_print();
  forms_print();
  decoding_tree_print();
  words_print();
  names_print_pool("x86_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
