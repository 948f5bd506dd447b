/* Decoding and printing single A32 and T32 instructions. */
#ifndef BINLITE_OPCODES_ARM_DECODER_H
#define BINLITE_OPCODES_ARM_DECODER_H

#include "opcodes/arm/form.h"

/* Whether a halfword of Thumb code is the first of two. */
static inline bool arm_starts_wide_instruction(unsigned halfword) { return halfword >= 0xe800; }

/* Decodes WORD as if it were outside any block. */
void arm_decode(enum arm_root root, uint32_t word, struct arm_decoded *decoded);

/* Reads WORD as FORM, with an argument for each operand but those in OMITTED. Fails if some bits
 * are reserved in that form, but gives all the arguments even then. */
bool arm_decode_arguments(const struct arm_form *form, uint32_t word, unsigned omitted,
                          struct arm_instruction *instruction);

/* Gives an instruction the condition or the predicate that the STATE of IT and VPT blocks has for
   it, and returns the state after it. Outside blocks, that is zero. */
uint32_t arm_follow_blocks(uint32_t state, struct arm_decoded *decoded);

/* Writes the text at TO, up to where any target's address goes, and returns its end. */
char *arm_print(const struct arm_decoded *decoded, struct arm_dialect dialect, char *to);

/* What follows the address of a target, or null. The text is kept in DECODED. */
const char *arm_text_after_target(struct arm_decoded *decoded);

/* Sets the dialect's names of registers. NAME is what follows "reg-names-". */
bool arm_choose_register_names(struct arm_dialect *dialect, struct string name);

extern const char arm_condition_names[ARM_NO_CONDITION + 1][6];

#endif
