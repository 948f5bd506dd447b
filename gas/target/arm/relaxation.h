/* Thumb instructions that are narrow if their label is near enough, and otherwise wide: branches,
   loads of literals, and adr. */
#ifndef BINLITE_GAS_TARGET_ARM_RELAXATION_H
#define BINLITE_GAS_TARGET_ARM_RELAXATION_H

#include "gas/target/arm/arm.h"

/* ENCODING has both forms, and LABEL is its argument at POSITION. */
void arm_emit_relaxable(struct assembler *as, const struct arm_encoding *encoding,
                        unsigned position, struct value label);

/* The hooks of the target's table. */
unsigned arm_start_branch(struct assembler *as, struct fragment *fragment, bool is_near);
unsigned arm_measure_branch(struct assembler *as, struct fragment *fragment, int64_t stretch);
void arm_write_branch(struct assembler *as, struct fragment *fragment, uint8_t *at);

#endif
