/* Changing a few fields of ELF files, and no other byte. */
#ifndef BINLITE_BINUTILS_ELFEDIT_PATCH_H
#define BINLITE_BINUTILS_ELFEDIT_PATCH_H

#include <stdbool.h>
#include <stdint.h>

enum header_field { FIELD_MACHINE, FIELD_TYPE, FIELD_OS_ABI, FIELD_ABI_VERSION, FIELD_COUNT };

struct field_value {
  bool is_given;
  uint16_t value;
};

struct patch_request {
  struct field_value required[FIELD_COUNT]; /* A file that has another value is left alone. */
  struct field_value wanted[FIELD_COUNT];
  uint32_t enabled_features, disabled_features; /* Bits of GNU_PROPERTY_X86_FEATURE_1_AND. */
};

/* PATH is an ELF file or an archive of them. It changes whole or, after an error, not at all.
   Of a thin archive, the files that it refers to change. */
void patch_file(const struct patch_request *request, const char *path);

#endif
