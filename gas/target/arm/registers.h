/* Registers in the source: their names, their aliases, and lists of them. */
#ifndef BINLITE_GAS_TARGET_ARM_REGISTERS_H
#define BINLITE_GAS_TARGET_ARM_REGISTERS_H

#include "gas/target/arm/arm.h"

/* Fills in the class, the number and any lane of ARGUMENT, if WORD names a register. A data type,
   as in `d0.i8` or from .dn, goes to *TYPE, which is otherwise left alone. An alias may also stand
   for an ARM_NAME, such as p15. */
bool arm_find_register(struct assembler *as, struct string word, struct arm_argument *argument,
                       uint8_t *type);

/* After a vector register: reads `[1]` or `[]`, if that is next. */
bool arm_parse_lane(struct assembler *as, struct arm_argument *argument);

bool arm_expect_core_register(struct assembler *as, unsigned *number);

/* Whether a list's first register is next, and no number. */
bool arm_at_register_list(struct assembler *as);

/* The opening brace has been taken. TYPE may be null. */
bool arm_parse_register_list(struct assembler *as, struct arm_argument *list, uint8_t *type);

/* NAME has been read. If .req, .dn or .qn is next, defines the alias and returns true. */
bool arm_take_alias_definition(struct assembler *as, struct string name);
void arm_directive_unreq(struct assembler *as, int unused);

bool arm_parse_frame_register(struct assembler *as, int64_t *number);

#endif
