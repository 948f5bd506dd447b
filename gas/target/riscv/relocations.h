/* RISC-V's fixups. The linker may shorten code, so it gets nearly all of them, with their own
   symbols, and even those within one section. */
#ifndef BINLITE_GAS_TARGET_RISCV_RELOCATIONS_H
#define BINLITE_GAS_TARGET_RISCV_RELOCATIONS_H

#include "gas/assembler.h"

/* Added to a fixup's type where the linker may relax the instruction. */
enum { RISCV_RELAXABLE = 0x100 };

/* One instruction, or the two of a call, whose field takes VALUE as the relocation TYPE says.
   Unless RISCV_RELAXABLE is added to TYPE, a reference to the GOT is never relaxed. */
void riscv_emit_relocated(struct assembler *as, uint64_t code, uint32_t type, struct value value);

/* After layout: whether the distance from a place in SECTION to GOAL needs no relocation. */
bool riscv_is_fixed_distance(const struct assembler *as, const struct section *section,
                             const struct symbol *goal);

/* The hooks of struct assembler_target. */
uint32_t riscv_choose_relocation(struct assembler *as, struct fixup *fixup);
bool riscv_keeps_relocation(struct assembler *as, const struct fixup *fixup);
bool riscv_needs_symbol(struct assembler *as, const struct fixup *fixup);
void riscv_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at);
void riscv_relocate_leb(struct assembler *as, struct fragment *fragment);

#endif
