/* Reading an instruction's operands, in either syntax, into the encoder's record. */
#ifndef BINLITE_GAS_TARGET_X86_OPERANDS_H
#define BINLITE_GAS_TARGET_X86_OPERANDS_H

#include "gas/lexer.h"
#include "gas/target/x86/x86.h"

/* The value of an operand that is marked as symbolic. */
struct x86_reference {
  struct expression expression;
  unsigned modifier;
};

struct x86_statement {
  struct string mnemonic;
  struct x86_instruction instruction;
  struct x86_reference references[X86_MAX_OPERANDS];
  bool calls_descriptor; /* The first reference is a @TLSCALL, which takes no bytes. */
};

/* Each reads one operand, which is added to STATEMENT. */
bool x86_parse_att_operand(struct assembler *as, struct x86_statement *statement);
bool x86_parse_intel_operand(struct assembler *as, struct x86_statement *statement);

/* A new, zeroed operand, or null after an error. */
struct x86_operand *x86_add_operand(struct assembler *as, struct x86_statement *statement);

/* Gives the last operand its immediate or its displacement. */
bool x86_set_value(struct assembler *as, struct x86_statement *statement,
                   const struct expression *value, unsigned modifier);

bool x86_set_scale(struct assembler *as, struct x86_operand *operand, int64_t scale);

/* Takes a register if one is next: `%rax', a naked `rax' or a symbol that stands for one. If not,
   the class is X86_NO_REGISTER. A `%' with a wrong name is an error too. */
struct x86_register x86_take_register(struct assembler *as);

/* Reads the "dfv=" and the flags in the braces of a conditional compare. */
bool x86_parse_default_flags(struct assembler *as, struct x86_instruction *instruction);

/* Reads what is between one pair of braces: a mask, z, a broadcast or a rounding. */
bool x86_parse_decoration(struct assembler *as, struct x86_instruction *instruction);

static inline struct x86_register x86_register_of(const struct expression *expression) {
  return (struct x86_register){(uint8_t)(expression->addend >> 8), (uint8_t)expression->addend};
}

/* The position of the first operand of that kind, or the number of operands. */
static inline unsigned x86_find_operand(const struct x86_instruction *instruction,
                                        enum x86_operand_kind kind) {
  unsigned position = 0;
  while (position < instruction->operand_count && instruction->operands[position].kind != kind)
    position++;
  return position;
}

static inline bool x86_has_operand(const struct x86_instruction *instruction,
                                   enum x86_operand_kind kind) {
  return x86_find_operand(instruction, kind) < instruction->operand_count;
}

/* Intel syntax has operators such as `shl' in every expression, not only in operands. */
void x86_allow_operator_words(struct assembler *as, bool is_allowed);

/* Reads an Intel word that stands where a symbol would, such as `not' or `dword'. NAME has been
   taken. */
bool x86_parse_intel_word(struct assembler *as, struct string name, struct expression *result);

/* Hooks for the generic parsers. */
bool x86_parse_register_operand(struct assembler *as, struct expression *result);
bool x86_parse_reserved_name(struct assembler *as, struct string name, struct expression *result);
bool x86_parse_frame_register(struct assembler *as, int64_t *number);

#endif
