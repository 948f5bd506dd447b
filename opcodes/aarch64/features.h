/* The versions of the architecture and its optional extensions, by the names that -march takes.
   Each is a feature with a number, and a set of them is a word with a bit for each. */
#ifndef BINLITE_OPCODES_AARCH64_FEATURES_H
#define BINLITE_OPCODES_AARCH64_FEATURES_H

#include "support/string.h"

bool aarch64_find_feature(struct string name, unsigned *feature);
const char *aarch64_feature_name(unsigned feature);

static inline bool aarch64_is_version(unsigned feature) {
  return starts_with(aarch64_feature_name(feature), "armv");
}

/* SET with FEATURE and all that comes with it, and SET without it and the extensions that need it.
 */
uint64_t aarch64_with_feature(uint64_t set, unsigned feature);
uint64_t aarch64_without_feature(uint64_t set, unsigned feature);

#endif
