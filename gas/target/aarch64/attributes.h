/* .aeabi_subsection and .aeabi_attribute, which fill the section of build attributes. */
#ifndef BINLITE_GAS_TARGET_AARCH64_ATTRIBUTES_H
#define BINLITE_GAS_TARGET_AARCH64_ATTRIBUTES_H

#include "gas/target/aarch64/aarch64.h"

void aarch64_directive_subsection(struct assembler *as, int unused);
void aarch64_directive_attribute(struct assembler *as, int unused);
void aarch64_emit_attributes(struct assembler *as);

#endif
