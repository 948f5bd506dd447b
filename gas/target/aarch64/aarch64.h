/* The AArch64 target: its state, and what its files share with its table. */
#ifndef BINLITE_GAS_TARGET_AARCH64_AARCH64_H
#define BINLITE_GAS_TARGET_AARCH64_AARCH64_H

#include "gas/assembler.h"
#include "opcodes/aarch64/encoder.h"

extern const struct assembler_target aarch64_assembler_target;

/* The last instruction, if it needs a certain next one. */
struct aarch64_sequence {
  const struct subsection *subsection; /* Null if it needs none. */
  uint32_t location;
  struct aarch64_instruction opener;
};

struct aarch64_attribute_state {
  struct VECTOR(struct aarch64_subsection *) subsections; /* In the order of the source. */
  struct name_map by_name;
  struct aarch64_subsection *current;
};

struct aarch64_state {
  struct aarch64_processor processor;
  struct aarch64_sequence sequence;
  struct aarch64_attribute_state attributes;
  struct name_map register_aliases;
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
const char *aarch64_explain(struct assembler *as, const struct aarch64_processor *processor,
                            const struct aarch64_instruction *instruction,
                            struct aarch64_refusal refusal);

/* hazards.c. These warn of an unpredictable load or store, and of a broken sequence. */
void aarch64_check_transfer(struct assembler *as, uint32_t word);
void aarch64_check_sequence(struct assembler *as, const struct aarch64_instruction *instruction);

static inline void aarch64_check_hazards(struct assembler *as,
                                         const struct aarch64_instruction *instruction) {
  if ((instruction->word & 0x0a000000) == 0x08000000)
    aarch64_check_transfer(as, instruction->word);
  if (UNLIKELY(instruction->form->flags & AARCH64_HAS_USAGE_RULES ||
               aarch64_state(as)->sequence.subsection))
    aarch64_check_sequence(as, instruction);
}

/* Warns if the last instruction needs a next one. */
void aarch64_end_sequence(struct assembler *as);

#endif
