/* The processors that -mcpu and .cpu know: those of GNU as, of gcc and of clang. */
#ifndef BINLITE_GAS_TARGET_AARCH64_PROCESSORS_H
#define BINLITE_GAS_TARGET_AARCH64_PROCESSORS_H

#include "support/string.h"

/* What -march would say of the processor NAME, or null. */
const char *aarch64_architecture_of(struct string name);

#endif
