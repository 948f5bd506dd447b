/* The -mlfence options, which defend against load value injection. */
#ifndef BINLITE_GAS_TARGET_X86_HARDENING_H
#define BINLITE_GAS_TARGET_X86_HARDENING_H

#include "gas/target/x86/operands.h"

static inline bool x86_hardens(const struct x86_hardening *hardening) {
  return hardening->fences_loads || hardening->indirect_branches ||
         hardening->returns > X86_RETURN_PLAIN;
}

/* These go around the adding of every instruction. */
void x86_harden_before(struct assembler *as, const struct x86_statement *statement,
                       const struct x86_form *form);
void x86_harden_after(struct assembler *as, const struct x86_statement *statement,
                      const struct x86_form *form);

#endif
