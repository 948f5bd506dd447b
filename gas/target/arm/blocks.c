#include "gas/target/arm/blocks.h"

#include "gas/messages.h"

enum { LAST_IN_MASK = 8, LONGEST_BLOCK = 4, IT_OPCODE = 0xbf00 };

void arm_step_in_block(struct arm_flow *flow) {
  flow->implicit_count = 0;
  flow->it = flow->it % LAST_IN_MASK ? (flow->it & 0xe0) | (flow->it << 1 & 0x1f) : 0;
  if (flow->vpt_mask > LAST_IN_MASK)
    flow->predicate = flow->predicate == ARM_THEN ? ARM_ELSE : ARM_THEN;
  flow->vpt_mask = flow->vpt_mask << 1 & 0xf;
}

static void check_in_it_block(struct assembler *as, const struct arm_flow *flow,
                              const struct arm_code *code) {
  static const char names[][3] = {"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                  "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};
  unsigned expected = flow->it >> 4;
  unsigned condition = code->condition == ARM_NO_CONDITION ? ARM_AL : code->condition;
  if (code->traits & (ARM_NOT_IN_IT | ARM_OPENS_IT | ARM_OPENS_VPT))
    error_in_statement(as, "instruction not allowed in IT block");
  else if (condition != expected && !(code->traits & ARM_IGNORES_IT))
    error_in_statement(as, "incorrect condition in IT block: this place has `%s'", names[expected]);
  else if ((code->traits & ARM_LAST_IN_IT) && (flow->it & 0xf) != LAST_IN_MASK &&
           arm_state(as)->is_thumb)
    error_in_statement(as, "branch must be last instruction in IT block");
}

static void check_in_vpt_block(struct assembler *as, const struct arm_flow *flow,
                               const struct arm_code *code) {
  if (!(code->traits & ARM_PREDICABLE))
    error_in_statement(as, "instruction not allowed in VPT block");
  else if (code->predicate != flow->predicate)
    error_in_statement(as, "incorrect predicate in VPT block: this place has the suffix `%c'",
                       flow->predicate == ARM_THEN ? 't' : 'e');
}

static uint8_t *implicit_it(const struct assembler *as, const struct arm_flow *flow) {
  return as->subsection->bytes.data + flow->implicit_offset;
}

/* Opposite conditions differ in their lowest bit. */
bool arm_joins_implicit_block(struct assembler *as, unsigned condition) {
  const struct arm_flow *flow = arm_flow(as);
  return flow->implicit_count && condition < ARM_AL &&
         *implicit_it(as, flow) >> 5 == condition >> 1;
}

/* An IT mask ends with its lowest set bit. That bit becomes the lowest bit of CONDITION, and the
   bit below it becomes the new end. */
static void extend_implicit_block(struct assembler *as, struct arm_flow *flow, unsigned condition) {
  unsigned end = LAST_IN_MASK >> (flow->implicit_count++ - 1);
  *implicit_it(as, flow) ^= (condition & 1 ? 0 : end) | end >> 1;
}

static void open_implicit_block(struct assembler *as, struct arm_flow *flow, unsigned condition) {
  struct arm_state *state = arm_state(as);
  if (!ARM_HAS(&state->features, THUMB2) || state->is_divided) {
    error_in_statement(as, "Thumb does not support conditional execution");
  } else if (!(state->implicit_it & ARM_IMPLICIT_IN_THUMB)) {
    error_in_statement(as, "thumb conditional instruction should be in IT block");
  } else {
    flow->implicit_offset = as->subsection->bytes.size + as->machine->encoding.big_endian;
    flow->implicit_count = 1;
    state->has_implicit_blocks = true;
    emit_uint(as, IT_OPCODE | condition << 4 | LAST_IN_MASK, 2);
  }
}

static void check_outside_blocks(struct assembler *as, struct arm_flow *flow,
                                 const struct arm_code *code) {
  const struct arm_state *state = arm_state(as);
  bool is_conditional = code->condition < ARM_AL;
  if (code->predicate)
    error_in_statement(as, "vector predicated instruction should be in VPT/VPST block");
  if (!state->is_thumb) {
    if (is_conditional && !state->is_divided && !(state->implicit_it & ARM_IMPLICIT_IN_A32))
      warn_in_statement(as, "conditional outside an IT block for Thumb");
    flow->implicit_count = 0;
  } else if (!is_conditional || (code->traits & ARM_HOLDS_CONDITION)) {
    flow->implicit_count = 0;
  } else if (code->traits & ARM_NOT_IN_IT) {
    error_in_statement(as, "instruction cannot be conditional");
  } else if (arm_joins_implicit_block(as, code->condition)) {
    extend_implicit_block(as, flow, code->condition);
  } else {
    open_implicit_block(as, flow, code->condition);
  }
  if (flow->implicit_count == LONGEST_BLOCK || (code->traits & ARM_LAST_IN_IT))
    flow->implicit_count = 0;
}

void arm_check_in_block(struct assembler *as, struct arm_flow *flow, const struct arm_code *code) {
  if (flow->it || flow->vpt_mask) {
    (flow->it ? check_in_it_block : check_in_vpt_block)(as, flow, code);
    arm_step_in_block(flow);
    return;
  }
  check_outside_blocks(as, flow, code);
  flow->opener = statement_location(as);
  if (code->traits & ARM_OPENS_IT) {
    flow->it = (uint8_t)code->word;
  } else if (code->traits & ARM_OPENS_VPT) {
    flow->vpt_mask = (uint8_t)arm_vpt_mask(code->word);
    flow->predicate = ARM_THEN;
  }
}

void arm_check_open_blocks(struct assembler *as) {
  for (size_t i = 0; i < as->sections.all.count; i++) {
    const struct section *section = as->sections.all.items[i];
    for (const struct subsection *part = section->subsections; part; part = part->next) {
      const struct arm_flow *flow = part->target_state;
      if (flow && (flow->it || flow->vpt_mask))
        warn_at(as, flow->opener, "section '%.*s' finished with an open %s block",
                STRING_ARGUMENTS(section->identity.name), flow->it ? "IT" : "VPT");
    }
  }
}
