/* What the files of the RISC-V target offer each other. */
#ifndef BINLITE_LD_TARGET_RISCV_RISCV_H
#define BINLITE_LD_TARGET_RISCV_RISCV_H

#include "bfdlite/target/riscv.h"
#include "ld/relocate/site.h"
#include "opcodes/riscv/instruction.h"

/* On a 32-bit machine, addresses wrap around. */
static inline int64_t as_signed(const struct link *link, uint64_t value) {
  return sign_extend(value, 8 * link->word_size);
}

extern bool riscv_leaves_gp_alone; /* --no-relax-gp */

/* The symbol whose address gp holds, or null. */
const struct symbol *riscv_global_pointer(struct link *link);

/* LOW is a %pcrel_lo, or a later part of a TLS descriptor's sequence, and its symbol labels an
   auipc. Finds the index of that auipc's relocation. */
bool riscv_find_upper_part(const struct site *low, uint32_t *index);

/* merge.c: the inputs' flags and attributes. */
void riscv_merge_inputs(struct link *link);
uint32_t riscv_header_flags(const struct link *link);
void riscv_add_attribute_segment(struct link *link);

/* plt.c */
const struct plt_form *riscv_choose_plt(const struct link *link);

/* tls.c */
void riscv_relax_tls(struct link *link, struct site *site, enum tls_model model);

/* relax.c: the target's `adjust_layout`. */
bool riscv_relax(struct link *link);

#endif
