/* The target for 32-bit Arm and Thumb: its state, and what its files share with its table. */
#ifndef BINLITE_GAS_TARGET_ARM_ARM_H
#define BINLITE_GAS_TARGET_ARM_ARM_H

#include "gas/emit.h"
#include "gas/target/arm/processors.h"

extern const struct assembler_target arm_assembler_target;

/* Where a conditional instruction needs no `it` before it, as -mimplicit-it says. */
enum arm_implicit_it { ARM_IMPLICIT_IN_A32 = 1 << 0, ARM_IMPLICIT_IN_THUMB = 1 << 1 };

/* The values of Tag_ABI_FP_16bit_format. */
enum arm_half_format { ARM_HALF_UNSTATED, ARM_HALF_IEEE, ARM_HALF_ALTERNATIVE };

/* The two forms of a Thumb instruction whose size depends on how far its label is. */
struct arm_relaxable {
  struct arm_code narrow, wide;
  unsigned position; /* Of the label among the arguments. */
};

struct arm_state {
  struct arm_processor processor;
  struct feature_set features;                        /* What `processor` allows. */
  const struct arm_architecture *object_architecture; /* From .object_arch, or null. */
  bool is_thumb, is_divided;
  bool names_thumb_function; /* .thumb_func waits for the next label. */
  bool is_finished;          /* All the source has been read. */
  bool interworks, fixes_v4bx;
  int implicit_it; /* Of enum arm_implicit_it. */
  int half_format; /* An enum arm_half_format. */

  struct name_map mnemonics; /* Those that have been looked up. */
  struct name_map register_aliases;
  struct VECTOR(struct arm_relaxable) relaxables;
  struct arm_unwind *unwind; /* Null until the first .fnstart. */

  /* For the build attributes. */
  struct elf_attributes stated_attributes;
  bool has_thumb_code, has_implicit_blocks, has_bx;
  struct feature_set ever_allowed;
  uint64_t used_forms[(UINT16_MAX + 1) / 64]; /* A bit for each form that was assembled. */
};

static inline struct arm_state *arm_state(const struct assembler *as) { return as->target_state; }

/* Whether calls can change between Arm and Thumb, and bx needs no help from the linker. */
static inline bool arm_has_blx(const struct arm_state *state) {
  return state->processor.architecture && ARM_HAS(&state->features, V5T);
}

/* A 32-bit Thumb instruction is two halfwords, each in the object's byte order. */
static inline uint32_t arm_in_stored_order(const struct assembler *as, uint32_t word, unsigned size,
                                           bool is_thumb) {
  bool swaps = is_thumb && size == 4 && !as->machine->encoding.big_endian;
  return swaps ? word << 16 | word >> 16 : word;
}

/* arm.c */
void arm_enter_mode(struct assembler *as, bool is_thumb);

/* Marks what follows as code in the current mode. */
void arm_begin_code(struct assembler *as);

/* options.c */
extern const struct option_row arm_options[];
void arm_apply_options(struct assembler *as);
void arm_directive_processor(struct assembler *as, int kind); /* An enum arm_name_kind. */
void arm_directive_object_arch(struct assembler *as, int unused);

/* attributes.c */
void arm_directive_attribute(struct assembler *as, int unused);
void arm_emit_attributes(struct assembler *as);

/* instruction.c */
void arm_assemble(struct assembler *as, struct string word);
void arm_directive_inst(struct assembler *as, int size); /* 0 for the size that the value has. */

#endif
