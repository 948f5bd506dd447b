/* Turns features.tbl and instructions.tbl into the arrays that form.h and tables.h declare. */
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"
#include "opcodes/x86/generator/decoding.h"
#include "opcodes/x86/generator/forms.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/generator/registers.h"
#include "opcodes/x86/generator/requirements.h"
#include "opcodes/x86/generator/words.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  registers_define();
  features_read_with_tables(argc, argv, requirements_add_property, forms_add_row);
  forms_finish();

  printf("/* Generated from instructions.tbl. Do not edit. */\n");
  printf("#include \"opcodes/x86/processor.h\"\n");
  printf("#include \"opcodes/x86/tables.h\"\n\n");
  requirements_print();
  registers_print();
  operand_types_print();
  forms_print();
  decoding_tree_print();
  words_print();
  names_print_pool("x86_name_pool");
  table_finish_output();
  return EXIT_SUCCESS;
}
