/* The choice of processor, by -march, -mtune and .arch. */
#ifndef BINLITE_GAS_TARGET_X86_ARCHITECTURE_H
#define BINLITE_GAS_TARGET_X86_ARCHITECTURE_H

#include "gas/target/x86/x86.h"

/* Handlers for the two options. */
void x86_option_march(const struct option_row *row, const char *argument);
void x86_option_mtune(const struct option_row *row, const char *argument);

/* Applies the command line's choice, once the object's format is known. */
void x86_start_architecture(struct assembler *as);

void x86_directive_arch(struct assembler *as, int unused);

/* Whether the processor has FEATURE, which is a constant from opcodes/x86/feature_numbers.h. */
static inline bool x86_has_feature(const struct assembler *as, unsigned feature) {
  const struct x86_architecture *architecture = x86_settings(as)->encoder.architecture;
  return !architecture || feature_set_has(&architecture->features, feature);
}

#endif
