/* The targets whose format is COFF, and the relocation types of x86-64 in that format. */
#ifndef BINLITE_BFDLITE_TARGET_WINDOWS_H
#define BINLITE_BFDLITE_TARGET_WINDOWS_H

#include "bfdlite/coff/format.h"
#include "bfdlite/target/target.h"

/* Each addend is in the field itself. From COFF_AMD64_PC64 on, the types are GNU's own. */
enum {
  COFF_AMD64_ABSOLUTE,
  COFF_AMD64_ADDR64,
  COFF_AMD64_ADDR32,
  COFF_AMD64_ADDR32NB,
  COFF_AMD64_REL32,
  COFF_AMD64_REL32_1,
  COFF_AMD64_REL32_2,
  COFF_AMD64_REL32_3,
  COFF_AMD64_REL32_4,
  COFF_AMD64_REL32_5,
  COFF_AMD64_SECTION,
  COFF_AMD64_SECREL,
  COFF_AMD64_PC64 = 14,
  COFF_AMD64_8,
  COFF_AMD64_16,
  COFF_AMD64_32S,
  COFF_AMD64_PC8,
  COFF_AMD64_PC16,
  COFF_AMD64_PC32,
};

extern const struct target pe_x86_64_target;

/* Every COFF target in turn, then null. */
const struct target *coff_target_at(size_t index);

/* These give null for a number or a name that is not known. */
const struct target *coff_target_for_machine(uint16_t machine);
const struct target *coff_target_for_format(const char *format_name, enum coff_kind *kind);

/* Null if the target has no files of that kind. */
const char *coff_format_name(const struct target *target, enum coff_kind kind);

/* The name of every kind of file of every COFF target in turn, then null. */
const char *coff_format_name_at(size_t index);

static inline bool coff_target_has_objects(const struct target *target) {
  return target->relocation_count > 0;
}

#endif
