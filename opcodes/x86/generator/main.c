/* Turns features.tbl and instructions.tbl into the arrays that the headers of opcodes/x86 declare.
 */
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
  if (argc != 3) {
    fprintf(stderr, "usage: %s FEATURES INSTRUCTIONS >OUTPUT.c\n", argv[0]);
    return EXIT_FAILURE;
  }
  registers_define();
  requirements_read_features(argv[1]);
  table_read(argv[2], forms_add_row);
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
