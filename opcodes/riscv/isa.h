/* Which instructions there are: a base and its extensions, as a name such as "rv64gc_zba" lists
   them. The assembler, the linker and the disassembler read such names alike. */
#ifndef BINLITE_OPCODES_RISCV_ISA_H
#define BINLITE_OPCODES_RISCV_ISA_H

#include "support/error.h"
#include "support/string.h"

/* A set of features is a word with a bit for each base, and for each extension that has
   instructions. These are the ones that code asks about. */
enum riscv_feature {
  RISCV_RV32 = 1 << 0,
  RISCV_RV64 = 1 << 1,
  RISCV_E = 1 << 2,
  RISCV_I = 1 << 3,
  RISCV_F = 1 << 4,
  RISCV_D = 1 << 5,
  RISCV_Q = 1 << 6,
  RISCV_C = 1 << 7,
  RISCV_ZFINX = 1 << 8,
  RISCV_ZTSO = 1 << 9,
};

/* The edition of the specification, which says what version an extension has if none is given. */
enum riscv_edition { RISCV_EDITION_2_2, RISCV_EDITION_20190608, RISCV_EDITION_20191213 };

/* Versions 1.9.1 to 1.12 of the privileged specification, by their second number. */
enum { RISCV_OLDEST_PRIVILEGES = 9, RISCV_LATEST_PRIVILEGES = 12 };

enum {
  RISCV_MAX_EXTENSIONS = 256,
  RISCV_EXTENSION_ROOM = 32,
  RISCV_ISA_NAME_ROOM = RISCV_MAX_EXTENSIONS * (RISCV_EXTENSION_ROOM + 12),
};

struct riscv_extension {
  char name[RISCV_EXTENSION_ROOM];
  uint16_t major, minor; /* Both zero in one that an old edition has as part of the base. */
};

/* The extensions are in the canonical order. */
struct riscv_isa {
  unsigned register_bits, count;
  enum riscv_edition edition;
  struct riscv_extension extensions[RISCV_MAX_EXTENSIONS];
};

/* Reads NAME, with the extensions that it only implies. It may have some that are not known. */
bool riscv_isa_parse(struct riscv_isa *isa, struct string name, enum riscv_edition edition,
                     struct error *error);

/* ITEM is one extension, with or without a version. */
bool riscv_isa_add(struct riscv_isa *isa, struct string item, struct error *error);
bool riscv_isa_remove(struct riscv_isa *isa, struct string item, struct error *error);

/* Adds the extensions of OTHER, and takes the later of two versions. */
bool riscv_isa_merge(struct riscv_isa *isa, const struct riscv_isa *other, struct error *error);

/* Fails if some standard extension is not known, or some cannot go together. */
bool riscv_isa_check(const struct riscv_isa *isa, struct error *error);

uint64_t riscv_isa_features(const struct riscv_isa *isa);

/* The full name, such as "rv32i2p1_c2p0". */
struct string riscv_isa_name(const struct riscv_isa *isa, char room[RISCV_ISA_NAME_ROOM]);

/* The version of the privileged specification that is called NAME, or zero. */
uint8_t riscv_privileges_named(struct string name);

/* The bit of a base or an extension, or zero. */
uint64_t riscv_feature_named(struct string name);

/* The name of the lowest of FEATURES. */
const char *riscv_feature_name(uint64_t features);

#endif
