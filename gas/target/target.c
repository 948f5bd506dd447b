/* The list of instruction sets that the assembler knows. */
#include "gas/target/target.h"

#include "gas/target/aarch64/aarch64.h"
#include "gas/target/arm/arm.h"
#include "gas/target/riscv/riscv.h"
#include "gas/target/x86/x86.h"

static const struct assembler_target *const targets[] = {
    &x86_assembler_target,
    &aarch64_assembler_target,
    &arm_assembler_target,
    &riscv_assembler_target,
};

const struct assembler_target *assembler_target_for(const struct target *machine) {
  for (size_t i = 0; i < COUNT_OF(targets); i++)
    for (size_t j = 0; j < COUNT_OF(targets[i]->machines); j++)
      if (targets[i]->machines[j] == machine->machine && machine->machine != EM_NONE)
        return targets[i];
  return NULL;
}
