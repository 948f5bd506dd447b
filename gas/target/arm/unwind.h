/* The directives that describe a function's frame, and the entries of .ARM.exidx and .ARM.extab
   that they make. The source is the "Exception Handling ABI for the Arm Architecture" (EHABI). */
#ifndef BINLITE_GAS_TARGET_ARM_UNWIND_H
#define BINLITE_GAS_TARGET_ARM_UNWIND_H

#include "gas/assembler.h"

enum arm_unwind_directive {
  ARM_UNWIND_FNEND,
  ARM_UNWIND_CANTUNWIND,
  ARM_UNWIND_PERSONALITY,
  ARM_UNWIND_PERSONALITYINDEX,
  ARM_UNWIND_HANDLERDATA,
  ARM_UNWIND_SAVE,
  ARM_UNWIND_VSAVE,
  ARM_UNWIND_PAD,
  ARM_UNWIND_MOVSP,
  ARM_UNWIND_SETFP,
  ARM_UNWIND_PACSPVAL,
  ARM_UNWIND_RAW,
};

void arm_directive_fnstart(struct assembler *as, int unused);

/* Those that come after it. */
void arm_directive_unwind(struct assembler *as, int directive);

#endif
