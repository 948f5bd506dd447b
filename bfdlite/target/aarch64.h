/* How AArch64's relocations change instructions, for the assembler and the linker alike. */
#ifndef BINLITE_BFDLITE_TARGET_AARCH64_H
#define BINLITE_BFDLITE_TARGET_AARCH64_H

#include "bfdlite/target/target.h"

/* Newer than the C library's list. */
enum { AARCH64_PLT32 = 314, AARCH64_GOTPCREL32 };

/* The `field` of a relocation type. */
enum aarch64_field {
  AARCH64_FIELD_DATA,        /* No instruction. */
  AARCH64_FIELD_MOVE,        /* The 16 bits of movz or movk. */
  AARCH64_FIELD_SIGNED_MOVE, /* The same, and the sign chooses between movz and movn. */
  AARCH64_FIELD_ADDRESS,     /* adr. */
  AARCH64_FIELD_PAGE,        /* adrp. The value is a difference of two 4 KiB pages. */
  AARCH64_FIELD_OFFSET14,    /* tbz. */
  AARCH64_FIELD_OFFSET19,    /* Conditional branches, and loads of a literal. */
  AARCH64_FIELD_OFFSET26,    /* b and bl. */
  AARCH64_FIELD_ADD,         /* The 12 bits of add. This and the next take an offset in a page, */
  AARCH64_FIELD_LOAD,        /* even where the type's kind is relative to the place. */
  AARCH64_FIELD_LOAD15,      /* A load whose scaled offset reaches past a page. */
};

enum { AARCH64_ILP32_RELOCATION_COUNT = 189 };
extern const struct relocation_type aarch64_ilp32_relocations[AARCH64_ILP32_RELOCATION_COUNT];

/* What TYPE becomes with 32-bit pointers, or R_AARCH64_NONE. */
uint32_t aarch64_ilp32_type(uint32_t type);

enum aarch64_fit { AARCH64_FITS, AARCH64_OUT_OF_RANGE, AARCH64_MISALIGNED };

/* Stores VALUE in the instruction at PLACE, and says whether it all went in. TYPE's field is not
   AARCH64_FIELD_DATA. */
enum aarch64_fit aarch64_relocate(const struct relocation_type *type, uint8_t *place,
                                  uint64_t value);

#endif
