/* How RISC-V's relocations change instructions, for the assembler and the linker alike. */
#ifndef BINLITE_BFDLITE_TARGET_RISCV_H
#define BINLITE_BFDLITE_TARGET_RISCV_H

#include "bfdlite/target/target.h"

/* The `field` of a relocation type. */
enum riscv_field {
  RISCV_FIELD_DATA,  /* No instruction. */
  RISCV_FIELD_UPPER, /* lui and auipc, rounded so that a signed low part completes the value. */
  RISCV_FIELD_LOW,   /* The 12 bits of addi, jalr and loads. */
  RISCV_FIELD_STORE, /* The 12 bits of stores. */
  RISCV_FIELD_BRANCH,
  RISCV_FIELD_JUMP,
  RISCV_FIELD_CALL, /* auipc, and the jalr after it. */
  RISCV_FIELD_SHORT_BRANCH,
  RISCV_FIELD_SHORT_JUMP,
  RISCV_FIELD_SHORT_UPPER,
};

/* The tags of the vendor "riscv" in .riscv.attributes. */
enum riscv_tag {
  RISCV_TAG_STACK_ALIGN = 4,
  RISCV_TAG_ARCH = 5,
  RISCV_TAG_UNALIGNED_ACCESS = 6,
  RISCV_TAG_PRIV_SPEC = 8,
  RISCV_TAG_PRIV_SPEC_MINOR = 10,
  RISCV_TAG_PRIV_SPEC_REVISION = 12,
  RISCV_TAG_ATOMIC_ABI = 14,
  RISCV_TAG_X3_USAGE = 16,
};

/* A greater value of RISCV_TAG_X3_USAGE says that x3 has another job. */
enum { RISCV_X3_IS_GLOBAL_POINTER = 1 };

/* Newer than the C library's list. */
enum {
  RISCV_TLSDESC = 12,
  RISCV_GOT32_PCREL = 41,
  RISCV_PLT32 = 59,
  RISCV_SET_ULEB128,
  RISCV_SUB_ULEB128,
  RISCV_TLSDESC_HI20,
  RISCV_TLSDESC_LOAD_LO12,
  RISCV_TLSDESC_ADD_LO12,
  RISCV_TLSDESC_CALL,
};

enum { RISCV_TARGET_SHIFT = 7, RISCV_BASE_SHIFT = 15, RISCV_REGISTER_MASK = 31 };
enum { RISCV_LOW_BITS = 12, RISCV_NOP = 0x13, RISCV_SHORT_NOP = 0x1 };

/* What lui or auipc must give for a signed low part to make it VALUE. */
static inline int64_t riscv_upper_part(int64_t value) {
  return (int64_t)(((uint64_t)value + (1 << (RISCV_LOW_BITS - 1))) >> RISCV_LOW_BITS
                                                                          << RISCV_LOW_BITS);
}

/* Whether FIELD can hold VALUE. One for a low part only can if there is no upper part. */
bool riscv_field_holds(enum riscv_field field, int64_t value);

/* Stores as much of VALUE as the field of the instruction at PLACE takes. */
void riscv_relocate(enum riscv_field field, uint8_t *place, int64_t value);

/* SIZE bytes of instructions that do nothing, after a zero if SIZE is odd. */
void riscv_write_nops(uint8_t *place, size_t size);

#endif
