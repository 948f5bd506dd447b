/* Reading the operands of an AArch64 instruction into the record that the encoder takes. */
#ifndef BINLITE_GAS_TARGET_AARCH64_ARGUMENTS_H
#define BINLITE_GAS_TARGET_AARCH64_ARGUMENTS_H

#include "gas/target/aarch64/aarch64.h"

enum aarch64_reference_kind {
  AARCH64_REFERENCE_NONE,
  AARCH64_REFERENCE_RELOCATED, /* A label, or anything after an operator such as :lo12:. */
  AARCH64_REFERENCE_LITERAL,   /* `=VALUE`, which goes in a pool. */
  AARCH64_REFERENCE_UNKNOWN,   /* An immediate that will be a constant once all is read. */
};

/* The one argument of an instruction that may be more than a number. */
struct aarch64_reference {
  enum aarch64_reference_kind kind;
  unsigned position;
  const struct aarch64_operator *prefix; /* Null for none. */
  struct expression expression;
};

struct aarch64_statement {
  const struct aarch64_mnemonic *mnemonic;
  struct aarch64_instruction instruction;
  struct aarch64_reference reference;
  const char *texts[AARCH64_MAX_ARGUMENTS]; /* Where each argument starts. */
};

/* The statement's mnemonic is set. Reads to the last operand, and reports a failure. */
bool aarch64_parse_arguments(struct assembler *as, struct aarch64_statement *statement);

#endif
