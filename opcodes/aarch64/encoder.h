/* Encoding AArch64 instructions, and the names that a parser has to recognise for that. */
#ifndef BINLITE_OPCODES_AARCH64_ENCODER_H
#define BINLITE_OPCODES_AARCH64_ENCODER_H

#include "opcodes/aarch64/feature_numbers.h"
#include "opcodes/aarch64/form.h"

/* Null if there is none. Names may be in either case. */
const struct aarch64_mnemonic *aarch64_find_mnemonic(struct string name);

/* Fills in ARGUMENT if NAME is a condition, a system register or another keyword of MNEMONIC's. */
bool aarch64_find_keyword(const struct aarch64_mnemonic *mnemonic, struct string name,
                          struct aarch64_argument *argument);

/* The keyword in OPERAND's set that has the name of ARGUMENT, or null. */
const struct aarch64_keyword *aarch64_keyword_for(const struct aarch64_operand *operand,
                                                  const struct aarch64_argument *argument);

/* Whether the subscript whose offset is ARGUMENT has the vector group that OPERAND asks for. */
static inline bool aarch64_has_group_of(const struct aarch64_operand *operand,
                                        const struct aarch64_argument *argument) {
  return argument->number == operand->size ||
         (!argument->number && operand->flags & AARCH64_MAY_OMIT_GROUP);
}

/* What instructions may use. */
struct aarch64_processor {
  struct feature_set features;
  bool checks_system_registers; /* Otherwise it has them all. */
};

/* Why an instruction has no encoding, by the form that came closest. */
struct aarch64_refusal {
  const struct aarch64_form *form;
  unsigned position; /* Of the argument that does not fit. After the last, a feature is missing. */
  bool has_other_types; /* No form has such types of arguments. */
};

/* Sets the instruction's form and word from its arguments, which may lose a needless last one. */
bool aarch64_encode(const struct aarch64_mnemonic *mnemonic,
                    const struct aarch64_processor *processor,
                    struct aarch64_instruction *instruction, struct aarch64_refusal *refusal);

/* The least and the greatest number that OPERAND's field stands for, if its codec is linear or it
   is a register. */
void aarch64_operand_range(const struct aarch64_operand *operand, int64_t *least, int64_t *most);

#endif
