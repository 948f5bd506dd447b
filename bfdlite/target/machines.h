/* The targets themselves, for the list in target.c and for code that serves one machine. */
#ifndef BINLITE_BFDLITE_TARGET_MACHINES_H
#define BINLITE_BFDLITE_TARGET_MACHINES_H

#include "bfdlite/target/plt.h"
#include "bfdlite/target/target.h"

extern const struct target x86_64_target, x32_target, i386_target;
extern const struct target aarch64_target, aarch64_big_target;
extern const struct target aarch64_ilp32_target, aarch64_ilp32_big_target;
extern const struct target arm_target, arm_big_target;
extern const struct target riscv64_target, riscv32_target, riscv64_big_target, riscv32_big_target;

/* A row of a relocation table: RELOCATION(R_X86_64_PC32, 4, PC_RELATIVE, SIGNED). */
#define RELOCATION(type, size, kind, range)                                                        \
  [type] = {#type, size, RELOCATION_##kind, RANGE_##range, .field = 0}

#endif
