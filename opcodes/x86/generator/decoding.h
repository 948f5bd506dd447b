/* Indexes the forms by their bytes, for the decoder. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_DECODING_H
#define BINLITE_OPCODES_X86_GENERATOR_DECODING_H

void decoding_tree_print(void);

#endif
