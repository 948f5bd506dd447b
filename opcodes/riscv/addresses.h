/* An address is built in two steps: lui or auipc gives a register its upper part, and a later
   instruction adds the rest. A listing names the sum beside the second. */
#ifndef BINLITE_OPCODES_RISCV_ADDRESSES_H
#define BINLITE_OPCODES_RISCV_ADDRESSES_H

#include "opcodes/disassembler.h"

/* The `follow_addresses` of struct instruction_set. */
void riscv_follow_addresses(const struct disassembler *disassembler, struct address_parts *parts,
                            uint64_t address, struct decoded_instruction *decoded);

/* Addresses are as wide as the registers. */
static inline uint64_t riscv_wrap_address(const struct riscv_processor *processor,
                                          uint64_t address) {
  return processor->is_32 ? (uint32_t)address : address;
}

#endif
