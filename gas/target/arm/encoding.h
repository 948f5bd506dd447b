/* Finding the encoding of a statement, with the looser spellings and the pseudo-instructions that
   the encoder does not know. A failure has been reported. */
#ifndef BINLITE_GAS_TARGET_ARM_ENCODING_H
#define BINLITE_GAS_TARGET_ARM_ENCODING_H

#include "gas/target/arm/arguments.h"

/* Null if there is none. NAME must last for the whole run. */
const struct arm_mnemonic *arm_mnemonic_named(struct assembler *as, struct string name);

/* An argument may become unknown on the way, as a literal does that has to go to the pool. */
bool arm_encode_statement(struct assembler *as, struct arm_statement *statement,
                          struct arm_encoding *encoding);

/* If WORD is such as "adrl", "adrleq" or "adreql", the adr with that condition. Otherwise null. */
const struct arm_mnemonic *arm_adr_for_adrl(struct assembler *as, struct string word);

/* adrl is two additions, which share the distance from the PC to the statement's label. */
bool arm_encode_adrl(struct assembler *as, struct arm_statement *statement,
                     struct arm_encoding adds[2]);

#endif
