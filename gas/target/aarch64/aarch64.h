/* The AArch64 target: its state, and what its files share with its table. */
#ifndef BINLITE_GAS_TARGET_AARCH64_AARCH64_H
#define BINLITE_GAS_TARGET_AARCH64_AARCH64_H

#include "gas/assembler.h"
#include "opcodes/aarch64/encoder.h"

extern const struct assembler_target aarch64_assembler_target;

struct aarch64_state {
  uint64_t features;
  struct name_map register_aliases;
  struct VECTOR(struct subsection *) pooling; /* Those that have had literals. */
  struct VECTOR(struct aarch64_unfinished *) unfinished;
};

static inline struct aarch64_state *aarch64_state(const struct assembler *as) {
  return as->target_state;
}

/* architecture.c */
extern const struct option_row aarch64_options[];
void aarch64_apply_options(struct assembler *as);
enum aarch64_name_kind { AARCH64_ARCHITECTURE, AARCH64_PROCESSOR, AARCH64_EXTENSION };
void aarch64_directive_architecture(struct assembler *as, int kind);

/* instruction.c */
void aarch64_assemble(struct assembler *as, struct string word);

/* Marks what follows as code, at a place where an instruction can be. */
void aarch64_begin_code(struct assembler *as);

/* The type of a fixup for an instruction with an immediate that was not known when it was read.
   Until aarch64_finish_instruction gets the VALUE, the field AT holds an index in `unfinished`. */
enum { AARCH64_FIXUP_UNFINISHED = FIXUP_DATA - 1 };
void aarch64_finish_instruction(struct assembler *as, const struct fixup *fixup, int64_t value,
                                uint8_t *at);

/* refusals.c. Says why INSTRUCTION has no encoding. The text lasts for the whole run. */
const char *aarch64_explain(struct assembler *as, const struct aarch64_instruction *instruction,
                            struct aarch64_refusal refusal);

/* Null, or why the architecture does not say what INSTRUCTION does. */
const char *aarch64_hazard(const struct aarch64_instruction *instruction);

#endif
