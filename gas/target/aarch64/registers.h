/* The names of AArch64's registers, and the aliases that .req gives them. */
#ifndef BINLITE_GAS_TARGET_AARCH64_REGISTERS_H
#define BINLITE_GAS_TARGET_AARCH64_REGISTERS_H

#include "gas/target/aarch64/aarch64.h"

/* If a register is next, takes it with its shape, as in "v0.4s" or "p1/z", and sets the type and
   the number of ARGUMENT. The blanks before it have been skipped. */
bool aarch64_take_register(struct assembler *as, struct aarch64_argument *argument);

/* The rest of `NAME .req REGISTER`, after the directive. */
void aarch64_define_register_alias(struct assembler *as, struct string name);
void aarch64_directive_unreq(struct assembler *as, int unused);

bool aarch64_parse_frame_register(struct assembler *as, int64_t *number);

#endif
