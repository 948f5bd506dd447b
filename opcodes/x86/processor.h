/* The processor that code is assembled for, as a set of the features in features.tbl. */
#ifndef BINLITE_OPCODES_X86_PROCESSOR_H
#define BINLITE_OPCODES_X86_PROCESSOR_H

#include "opcodes/feature_set.h"
#include "opcodes/x86/instruction.h"

enum { X86_FEATURE_LIST_ROOM = 3 };

/* The properties of a row of features.tbl. A list holds one more than each number, and then zeros.
 */
struct x86_feature_facts {
  uint8_t brings[X86_FEATURE_LIST_ROOM], drops[X86_FEATURE_LIST_ROOM];
  uint8_t processor_bits; /* Zero if the row is an extension. */
};

extern const struct x86_feature_facts x86_feature_facts[];

struct x86_architecture {
  struct feature_set features;
  uint8_t bits;           /* Of the widest mode. */
  uint8_t longest_vector; /* As in EVEX: 0, 1 and 2 are 128, 256 and 512 bits. */
};

/* Every extension, which is what holds until a processor is named. */
struct x86_architecture x86_full_architecture(void);

/* Fails if NAME is no processor. */
bool x86_architecture_of(struct string name, struct x86_architecture *architecture);

/* NAME is an extension, "no" and an extension, or AVX10 with a limit such as "avx10.1/256". Fails
   if it is none of those. */
bool x86_architecture_extend(struct x86_architecture *architecture, struct string name);

bool x86_architecture_has_register(const struct x86_architecture *architecture,
                                   struct x86_register reg);

#endif
