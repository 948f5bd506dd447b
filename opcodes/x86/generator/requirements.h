/* What each form needs of the processor, and what features.tbl says beyond its implications. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_REQUIREMENTS_H
#define BINLITE_OPCODES_X86_GENERATOR_REQUIREMENTS_H

#include "opcodes/x86/generator/forms.h"

/* Takes a KEY=VALUE field of features.tbl. */
void requirements_add_property(unsigned feature, struct string key, const char *value);

/* The index in x86_requirements of what the row names for this form, and what the form implies. */
uint16_t requirement_of(const struct draft *draft);

void requirements_print(void);

#endif
