/* Indexes the forms by each of their spellings, and the prefixes by name, for the assembler. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_WORDS_H
#define BINLITE_OPCODES_X86_GENERATOR_WORDS_H

void words_print(void);

#endif
