/* RISC-V in the assembler: its state, and what its files offer each other. */
#ifndef BINLITE_GAS_TARGET_RISCV_RISCV_H
#define BINLITE_GAS_TARGET_RISCV_RISCV_H

#include "bfdlite/elf/attributes.h"
#include "gas/emit.h"
#include "opcodes/riscv/form.h"

extern const struct assembler_target riscv_assembler_target;

enum { RISCV_SHORT_SIZE = 2, RISCV_LONG_SIZE = 4 };

/* A set of extensions that the source has chosen at some point. */
struct riscv_architecture {
  const char *mapping_name; /* "$x", and then its full name. */
  struct riscv_processor processor;
  uint32_t number; /* From 1. A section's `target_state` is that of its last instruction. */
};

/* What `.option push` saves. */
struct riscv_mode {
  const struct riscv_architecture *architecture;
  bool is_pic, relaxes, checks_csrs;
};

struct riscv_state {
  struct riscv_mode mode;
  const struct riscv_architecture *file_architecture; /* `.option arch` does not change it. */
  struct VECTOR(struct riscv_mode) saved_modes;
  struct name_map architectures;
  struct elf_attributes attributes;
  struct name_map local_pairs; /* See relocations.c. */
  struct word_cache mnemonic_cache, keyword_cache;
  bool has_instructions, uses_priv_spec, is_finished, has_local_pairs;
};

static inline struct riscv_state *riscv_state(const struct assembler *as) {
  return as->target_state;
}

static inline const struct riscv_processor *riscv_processor(const struct assembler *as) {
  return &riscv_state(as)->mode.architecture->processor;
}

/* The size of the shortest instruction. */
static inline unsigned riscv_code_unit(const struct assembler *as) {
  return feature_set_has(&riscv_processor(as)->features, RISCV_FEATURE_ZCA) ? RISCV_SHORT_SIZE
                                                                            : RISCV_LONG_SIZE;
}

/* SIZE is up to 8. Code is little-endian even where data is not. */
static inline void riscv_emit_code(struct assembler *as, uint64_t code, unsigned size) {
  struct buffer *bytes = &as->subsection->bytes;
  store_le64(buffer_reserve(bytes, sizeof code), code);
  bytes->size += size;
}

/* options.c */
extern const struct option_row riscv_options[];
void riscv_apply_options(struct assembler *as);
void riscv_directive_option(struct assembler *as, int unused);
void riscv_directive_attribute(struct assembler *as, int unused);
void riscv_emit_attributes(struct assembler *as);

/* The second number of the version of the privileged specification that the object is for. */
unsigned riscv_priv_spec(const struct assembler *as);

/* riscv.c: marks what follows as code of the current architecture. */
void riscv_map_code(struct assembler *as);

/* instruction.c and formats.c */
void riscv_assemble(struct assembler *as, struct string word);
void riscv_directive_insn(struct assembler *as, int unused);

#endif
