/* RISC-V's fixups. The linker may shorten code, so it gets nearly all of them, with their own
   symbols, and even those within one section. */
#ifndef BINLITE_GAS_TARGET_RISCV_RELOCATIONS_H
#define BINLITE_GAS_TARGET_RISCV_RELOCATIONS_H

#include "gas/assembler.h"

/* One instruction, or the two of a call, whose field takes VALUE as the relocation TYPE says. */
void riscv_emit_relocated(struct assembler *as, uint64_t code, uint32_t type, struct value value);

/* The hooks of struct assembler_target. */
uint32_t riscv_choose_relocation(struct assembler *as, struct fixup *fixup);
bool riscv_keeps_relocation(struct assembler *as, const struct fixup *fixup);
bool riscv_needs_symbol(struct assembler *as, const struct fixup *fixup);
void riscv_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at);

#endif
