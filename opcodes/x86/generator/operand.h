/* Parses the operands of the table, and keeps one copy of each distinct type. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_OPERAND_H
#define BINLITE_OPCODES_X86_GENERATOR_OPERAND_H

#include "opcodes/x86/form.h"

struct parsed_operand {
  struct x86_operand_type type;
  bool has_row_size;
};

/* SIZE is a letter of the sizes column. */
struct parsed_operand operand_parse(struct string text, char size);

/* The number of bytes that a letter of the sizes column stands for; zero for "-". */
unsigned size_in_bytes(char size);

uint8_t operand_type_intern(struct x86_operand_type type);
const struct x86_operand_type *operand_type_at(unsigned index);
void operand_types_print(void);

#endif
