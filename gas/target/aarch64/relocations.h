/* AArch64's relocation operators, such as :lo12:, and what becomes of its fixups. */
#ifndef BINLITE_GAS_TARGET_AARCH64_RELOCATIONS_H
#define BINLITE_GAS_TARGET_AARCH64_RELOCATIONS_H

#include "gas/target/aarch64/aarch64.h"

/* Reads the name after a colon, and the colon after that. Null after an error. */
const struct aarch64_operator *aarch64_parse_operator(struct assembler *as);

/* Adds a fixup for the instruction that is about to be emitted, whose argument at POSITION is VALUE
   after PREFIX, which may be null. Sets the shift that the operator implies in the instruction's
   word. */
void aarch64_add_fixup(struct assembler *as, struct aarch64_instruction *instruction,
                       unsigned position, const struct aarch64_operator *prefix,
                       struct value value);

/* .tlsdesccall and its kin, which mark the next instruction with a relocation of this TYPE. */
void aarch64_directive_marker(struct assembler *as, int type);

uint32_t aarch64_choose_relocation(struct assembler *as, struct fixup *fixup);
bool aarch64_keeps_relocation(struct assembler *as, const struct fixup *fixup);
bool aarch64_needs_symbol(struct assembler *as, const struct fixup *fixup);
void aarch64_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at);

#endif
