/* Which instructions there are: a base and its extensions, as a name such as "rv64gc_zba" or
   "rva23u64" lists them. The assembler, the linker and the disassembler read such names alike.
   features.tbl has the extensions that are known. */
#ifndef BINLITE_OPCODES_RISCV_ISA_H
#define BINLITE_OPCODES_RISCV_ISA_H

#include "opcodes/riscv/feature_numbers.h"
#include "support/error.h"

enum riscv_feature_kind { RISCV_KIND_EXTENSION, RISCV_KIND_BASE, RISCV_KIND_PROFILE };

/* By feature. The version is the default one in the latest edition. */
struct riscv_feature_facts {
  uint8_t kind, major, minor;
};

extern const struct riscv_feature_facts riscv_feature_facts[];

/* The edition of the unprivileged specification, as in -misa-spec. It says what version an
   extension has if none is given. */
enum riscv_isa_spec { RISCV_ISA_SPEC_2_2, RISCV_ISA_SPEC_20190608, RISCV_ISA_SPEC_20191213 };

/* Versions 1.10 to 1.13 of the privileged specification, by their second number. */
enum { RISCV_OLDEST_PRIV_SPEC = 10, RISCV_LATEST_PRIV_SPEC = 13 };

enum {
  RISCV_MAX_EXTENSIONS = 256,
  RISCV_EXTENSION_ROOM = 32,
  RISCV_ISA_NAME_ROOM = RISCV_MAX_EXTENSIONS * (RISCV_EXTENSION_ROOM + 12),
};

struct riscv_extension {
  char name[RISCV_EXTENSION_ROOM];
  uint16_t major, minor; /* Both zero in one that an old edition has as part of the base. */
  uint16_t feature;      /* RISCV_FEATURE_COUNT if it is not known. */
  uint16_t rank;         /* In the canonical order. Those of one rank go by name. */
};

/* The extensions are in the canonical order. */
struct riscv_isa {
  unsigned xlen, count;
  enum riscv_isa_spec isa_spec;
  struct riscv_extension extensions[RISCV_MAX_EXTENSIONS];
};

/* Reads NAME, with the extensions that it only implies. It may have some that are not known. */
bool riscv_isa_parse(struct riscv_isa *isa, struct string name, enum riscv_isa_spec isa_spec,
                     struct error *error);

/* ITEM is one extension, with or without a version. Removing "c" removes every extension that has
   compressed instructions. */
bool riscv_isa_add(struct riscv_isa *isa, struct string item, struct error *error);
bool riscv_isa_remove(struct riscv_isa *isa, struct string item, struct error *error);

/* Adds the extensions of OTHER, and takes the later of two versions. */
bool riscv_isa_merge(struct riscv_isa *isa, const struct riscv_isa *other, struct error *error);

/* Fails if some standard extension is not known, or some cannot go together. */
bool riscv_isa_check(const struct riscv_isa *isa, struct error *error);

/* The known extensions and the base. With "e" the set also has "i", since their instructions are
 * the same. */
struct feature_set riscv_isa_features(const struct riscv_isa *isa);

/* The full name, such as "rv32i2p1_c2p0". */
struct string riscv_isa_name(const struct riscv_isa *isa, char room[RISCV_ISA_NAME_ROOM]);

/* The version of the privileged specification that is called NAME, or zero. */
uint8_t riscv_priv_spec_named(struct string name);

#endif
