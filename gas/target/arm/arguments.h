/* Reading an instruction's arguments into the encoder's record. */
#ifndef BINLITE_GAS_TARGET_ARM_ARGUMENTS_H
#define BINLITE_GAS_TARGET_ARM_ARGUMENTS_H

#include "gas/target/arm/relocations.h"

struct arm_statement {
  struct arm_mnemonic mnemonic;
  struct arm_instruction instruction;
  /* For each argument that is ARM_UNKNOWN, which `unknowns` has a bit for. */
  struct arm_reference references[ARM_MAX_ARGUMENTS];
  uint8_t unknowns;
  bool ends_in_bare_number;      /* The last immediate has no "#", so it may be an address. */
  uint8_t first_type, last_type; /* Those written on registers, or ARM_NO_TYPE. */
  bool has_literal;              /* The last argument is `=literal`, and has yet to be filled in. */
  struct expression literal;
};

/* The statement has its mnemonic. */
bool arm_parse_arguments(struct assembler *as, struct arm_statement *statement);

/* Leaves the argument at POSITION to be filled in with VALUE. */
static inline void arm_make_unknown(struct arm_statement *statement, unsigned position,
                                    struct value value) {
  statement->instruction.arguments[position].marks |= ARM_UNKNOWN;
  statement->instruction.arguments[position].value = 0;
  statement->references[position] = (struct arm_reference){.value = value};
  statement->unknowns |= 1U << position;
}

#endif
