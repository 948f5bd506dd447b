/* Each machine's build attributes: their tags, with a form and a rule for merging. */
#ifndef BINLITE_BFDLITE_TARGET_ATTRIBUTES_H
#define BINLITE_BFDLITE_TARGET_ATTRIBUTES_H

#include "bfdlite/elf/attributes.h"

extern const struct attribute_scheme aarch64_attributes, arm_attributes, riscv_attributes;

/* The places of AArch64's subsections among its vendors. In the first, the tag N stands for bit N
   of the property GNU_PROPERTY_AARCH64_FEATURE_1_AND. */
enum { AARCH64_FEATURE_SUBSECTION, AARCH64_SIGNING_SUBSECTION };

#endif
