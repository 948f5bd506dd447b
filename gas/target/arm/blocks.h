/* IT and VPT blocks, which give the next few instructions their conditions or predicates. */
#ifndef BINLITE_GAS_TARGET_ARM_BLOCKS_H
#define BINLITE_GAS_TARGET_ARM_BLOCKS_H

#include "gas/target/arm/arm.h"

/* What a subsection's last instructions leave for the next. This is its `target_state`. */
struct arm_flow {
  uint8_t it;       /* As in the processor: the next condition, and what is left of the mask. */
  uint8_t vpt_mask; /* What is left of it, or 0 outside a block. */
  uint8_t predicate;
  /* How many instructions the last `it` covers, if the assembler added it and it can cover more. */
  uint8_t implicit_count;
  size_t implicit_offset; /* Of that `it`'s low byte, among the subsection's bytes. */
  uint32_t opener;        /* The location of the `it` or the `vpt` that is open. */
  bool has_code, ends_in_thumb;
};

static inline struct arm_flow *arm_flow(struct assembler *as) {
  if (UNLIKELY(!as->subsection->target_state))
    as->subsection->target_state = ARENA_NEW(&as->arena, struct arm_flow);
  return as->subsection->target_state;
}

/* Whether an instruction with CONDITION would join an `it` that the assembler has added. */
bool arm_joins_implicit_block(struct assembler *as, unsigned condition);

/* For a label or for data, which such a block must not reach across. */
static inline void arm_end_implicit_block(struct assembler *as) {
  struct arm_flow *flow = as->subsection->target_state;
  if (flow)
    flow->implicit_count = 0;
}

/* CODE is about to be added. Checks it against the open block, and may add an `it` before it. */
void arm_check_in_block(struct assembler *as, struct arm_flow *flow, const struct arm_code *code);

static inline void arm_follow_blocks(struct assembler *as, struct arm_flow *flow,
                                     const struct arm_code *code) {
  if (flow->it | flow->vpt_mask | flow->implicit_count | code->predicate |
      (code->traits & (ARM_OPENS_IT | ARM_OPENS_VPT)) | (code->condition < ARM_AL))
    arm_check_in_block(as, flow, code);
}

/* For an instruction that is given as a number, and is taken to suit its place. */
void arm_step_in_block(struct arm_flow *flow);

/* Once all is read, warns of the blocks that lack instructions. */
void arm_check_open_blocks(struct assembler *as);

#endif
