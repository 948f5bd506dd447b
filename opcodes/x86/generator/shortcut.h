/* Builds the table behind the decoder's short cut, by asking the decoding tree. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_SHORTCUT_H
#define BINLITE_OPCODES_X86_GENERATOR_SHORTCUT_H

#include <stdint.h>

void common_forms_print(const uint32_t *tree);

#endif
