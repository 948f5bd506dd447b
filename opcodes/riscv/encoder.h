/* From a mnemonic and its arguments to a word. */
#ifndef BINLITE_OPCODES_RISCV_ENCODER_H
#define BINLITE_OPCODES_RISCV_ENCODER_H

#include "opcodes/riscv/form.h"

struct riscv_argument {
  int64_t value;
  uint8_t type;
  /* Of a number that is not known yet: a bit for each role that may take it. Its field is left
     zero, as is that of any address. */
  uint16_t roles;
};

enum { RISCV_ADDRESS_ROLES = UINT16_MAX & UINT16_MAX << RISCV_ROLE_ADDRESS };

struct riscv_encoding {
  const struct riscv_form *form;
  uint64_t bits;
  uint8_t unmet_requirement; /* After a failure: that of a form that fits, or zero. */
};

/* The first form with that name, in whichever case it is written, or null. */
const struct riscv_form *riscv_find_mnemonic(struct string name);

/* A register, a CSR or another keyword that an operand may be, or null. */
const struct riscv_keyword *riscv_find_keyword(struct string name);

/* Takes the first of the forms from MNEMONIC on that PROCESSOR has and the arguments fit. */
bool riscv_encode(const struct riscv_form *mnemonic, const struct riscv_argument *arguments,
                  unsigned count, const struct riscv_processor *processor,
                  struct riscv_encoding *encoding);

/* The same for one form, whatever it requires. */
bool riscv_encode_as(const struct riscv_form *form, const struct riscv_argument *arguments,
                     unsigned count, const struct riscv_processor *processor, uint64_t *bits);

#endif
