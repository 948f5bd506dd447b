/* The linker's targets themselves, for the list in target.c. */
#ifndef BINLITE_LD_TARGET_TARGETS_H
#define BINLITE_LD_TARGET_TARGETS_H

#include "ld/target/target.h"

extern const struct link_target x86_64_link_target, i386_link_target;
extern const struct link_target aarch64_link_target, arm_link_target, arm_big_link_target;
extern const struct link_target riscv64_link_target, riscv32_link_target;
extern const struct link_target windows_x86_64_link_target;

#endif
