#include "opcodes/aarch64/features.h"

#include "support/compiler.h"

static const struct {
  char name[14];
  char implied[50];
} features[] = {
    {"armv8-a", "simd"},
    {"armv8.1-a", "armv8-a crc lse pan lor rdma"},
    {"armv8.2-a", "armv8.1-a ras"},
    {"armv8.3-a", "armv8.2-a pauth rcpc compnum"},
    {"armv8.4-a", "armv8.3-a dotprod flagm fp16fml"},
    {"armv8.5-a", "armv8.4-a sb predres ssbs"},
    {"armv8.6-a", "armv8.5-a bf16 i8mm"},
    {"armv8.7-a", "armv8.6-a ls64"},
    {"armv8.8-a", "armv8.7-a mops hbc"},
    {"armv8-r", "armv8.4-a"},
    {"armv9-a", "armv8.5-a sve2"},
    {"armv9.1-a", "armv9-a armv8.6-a"},
    {"armv9.2-a", "armv9.1-a armv8.7-a"},
    {"armv9.3-a", "armv9.2-a armv8.8-a"},
    {"aes", "simd"},
    {"bf16", "fp"},
    {"compnum", "simd"},
    {"crc", ""},
    {"crypto", "aes sha2"},
    {"cssc", ""},
    {"dotprod", "simd"},
    {"f32mm", "sve"},
    {"f64mm", "sve"},
    {"flagm", ""},
    {"fp", ""},
    {"fp16", "fp"},
    {"fp16fml", "fp16"},
    {"hbc", ""},
    {"i8mm", "simd"},
    {"lor", ""},
    {"ls64", ""},
    {"lse", ""},
    {"memtag", ""},
    {"mops", ""},
    {"pan", ""},
    {"pauth", ""},
    {"predres", ""},
    {"profile", ""},
    {"ras", ""},
    {"rcpc", ""},
    {"rdma", "simd"},
    {"rng", ""},
    {"sb", ""},
    {"sha2", "simd"},
    {"sha3", "sha2"},
    {"simd", "fp"},
    {"sm4", "simd"},
    {"sme", "sve2 bf16"},
    {"ssbs", ""},
    {"sve", "fp16 compnum"},
    {"sve2", "sve"},
    {"sve2-aes", "sve2 aes"},
    {"sve2-bitperm", "sve2"},
    {"sve2-sha3", "sve2 sha3"},
    {"sve2-sm4", "sve2 sm4"},
    {"tme", ""},
};

_Static_assert(COUNT_OF(features) <= 64, "a set of features is one word");

bool aarch64_find_feature(struct string name, unsigned *feature) {
  for (*feature = 0; *feature < COUNT_OF(features); ++*feature)
    if (string_is(name, features[*feature].name))
      return true;
  return false;
}

const char *aarch64_feature_name(unsigned feature) { return features[feature].name; }

uint64_t aarch64_with_feature(uint64_t set, unsigned feature) {
  set |= UINT64_C(1) << feature;
  struct string rest = string_of(features[feature].implied);
  for (struct string name; string_next_field(&rest, ' ', &name);)
    if (aarch64_find_feature(name, &feature))
      set = aarch64_with_feature(set, feature);
  return set;
}

uint64_t aarch64_without_feature(uint64_t set, unsigned feature) {
  for (unsigned other = 0; other < COUNT_OF(features); other++)
    if (!aarch64_is_version(other) && aarch64_with_feature(0, other) >> feature & 1)
      set &= ~(UINT64_C(1) << other);
  return set;
}
