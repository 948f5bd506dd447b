/* RISC-V in the assembler: its state, and what its files offer each other. */
#ifndef BINLITE_GAS_TARGET_RISCV_RISCV_H
#define BINLITE_GAS_TARGET_RISCV_RISCV_H

#include "bfdlite/elf/attributes.h"
#include "gas/emit.h"
#include "opcodes/riscv/isa.h"

extern const struct assembler_target riscv_assembler_target;

enum { RISCV_SHORT_SIZE = 2, RISCV_LONG_SIZE = 4 };

/* A set of extensions that the source has chosen at some point. */
struct riscv_architecture {
  const char *mapping_name; /* "$x", and then its full name. */
  uint64_t features;
  uint32_t number; /* From 1. A section's `target_state` is that of its last instruction. */
};

/* What `.option push` saves. */
struct riscv_mode {
  const struct riscv_architecture *architecture;
  bool is_pic, relaxes;
};

struct riscv_state {
  struct riscv_mode mode;
  struct VECTOR(struct riscv_mode) saved_modes;
  struct name_map architectures;
  struct elf_attributes attributes;
  bool has_instructions, uses_privileges, is_finished;
};

static inline struct riscv_state *riscv_state(const struct assembler *as) {
  return as->target_state;
}

static inline uint64_t riscv_features(const struct assembler *as) {
  return riscv_state(as)->mode.architecture->features;
}

/* options.c */
extern const struct option_row riscv_options[];
void riscv_apply_options(struct assembler *as);
void riscv_directive_option(struct assembler *as, int unused);
void riscv_directive_attribute(struct assembler *as, int unused);
void riscv_emit_attributes(struct assembler *as);

/* riscv.c: marks what follows as code of the current architecture. */
void riscv_map_code(struct assembler *as);

/* instruction.c and formats.c */
void riscv_assemble(struct assembler *as, struct string word);
void riscv_directive_insn(struct assembler *as, int unused);

#endif
