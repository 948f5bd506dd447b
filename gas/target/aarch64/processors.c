#include "gas/target/aarch64/processors.h"

#include "support/compiler.h"

#define CORTEX_A55 "armv8.2-a+rcpc+fp16+dotprod"
#define CORTEX_A510 "armv9-a+bf16+i8mm+sve2-bitperm+memtag"
#define CORTEX_A520 "armv9.2-a+sve2-bitperm+memtag"
#define APPLE_A18 "armv8.7-a+aes+sha3+sme2+sme-f64f64+sme-i16i64"
#define SVE2_CRYPTO "+sve2-aes+sve2-sha3+sve2-sm4+sve2-bitperm"
#define FP8 "+fp8fma+fp8dot2+fp8dot4+faminmax+lut"

static const struct {
  const char *names, *architecture;
} processors[] = {
    {"all", "all"},
    {"generic generic-armv8-a xgene-1 xgene1", "armv8-a"},
    {"generic-armv9-a", "armv9-a"},

    /* Arm */
    {"cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73", "armv8-a+crc"},
    {"cortex-a55 cortex-a75 cortex-a76", CORTEX_A55},
    {"cortex-a65 cortex-a65ae cortex-a76ae cortex-a77 neoverse-e1", CORTEX_A55 "+ssbs"},
    {"ares neoverse-n1", CORTEX_A55 "+profile"},
    {"cortex-a78 cortex-a78ae cortex-x1", CORTEX_A55 "+ssbs+profile"},
    {"cortex-a78c cortex-x1c", CORTEX_A55 "+ssbs+profile+flagm+pauth"},
    {"neoverse-v1 neoverse-512tvb zeus", "armv8.4-a+profile+sve+ssbs+rng+bf16+i8mm"},
    {"cortex-a510 cortex-a710 cortex-a715 cortex-x2 cortex-x3", CORTEX_A510},
    {"cobalt-100 demeter neoverse-n2 neoverse-v2", CORTEX_A510 "+rng+profile"},
    {"cortex-a320 cortex-a520 cortex-a520ae", CORTEX_A520},
    {"cortex-a720 cortex-a720ae cortex-a725 cortex-x4 cortex-x925", CORTEX_A520 "+profile"},
    {"neoverse-n3", CORTEX_A520 "+profile+rng"},
    {"armagicpu neoverse-v3 neoverse-v3ae", CORTEX_A520 "+profile+rng+brbe"},
    {"c1-nano", "armv9.3-a+sve2-bitperm+memtag+predres2+rcpc3+sme2"},
    {"c1-premium c1-pro c1-ultra", "armv9.3-a+sve2-bitperm+memtag+predres2+rcpc3+sme2+profile"},
    {"cortex-r82 cortex-r82ae", "armv8-r"},

    /* Apple */
    {"apple-a7 apple-a8 apple-a9 cyclone", "armv8-a+crypto"},
    {"apple-a10", "armv8-a+crypto+crc+lor+pan+rdma"},
    {"apple-a11", "armv8.2-a+crypto+fp16"},
    {"apple-a12 apple-s4 apple-s5", "armv8.3-a+crypto+fp16"},
    {"apple-a13 apple-s6 apple-s7 apple-s8", "armv8.4-a+aes+sha3+fp16"},
    {"apple-a14 apple-m1", "armv8.5-a+aes+sha3+fp16"},
    {"apple-a15 apple-a16 apple-a17 apple-m2 apple-m3 apple-s9 apple-s10",
     "armv8.6-a+aes+sha3+fp16"},
    {"apple-a18 apple-m4", APPLE_A18},
    {"apple-a19 apple-m5", APPLE_A18 "+cssc+hbc+memtag+predres2+sme2p1+sme-b16b16+sme-f16f16"},

    /* Ampere, Applied Micro, Cavium and Marvell */
    {"xgene2", "armv8-a+crc"},
    {"ampere1", "armv8.6-a+rng+aes+sha3+fp16"},
    {"ampere1a", "armv8.6-a+rng+aes+sha3+fp16+sm4+memtag"},
    {"ampere1b", "armv8.7-a+rng+aes+sha3+fp16+sm4+memtag+cssc"},
    {"ampere1c",
     "armv9.2-a+rng+memtag+cssc+sve2-aes+sve2-sha3+sve2-sm4+sve-b16b16+fp8fma+faminmax+lut"},
    {"emag octeontx octeontx81 octeontx83 thunderx thunderxt81 thunderxt83 thunderxt88 thunderxt88p1",
     "armv8-a+crc+crypto"},
    {"thunderx2t99 thunderx2t99p1 vulcan", "armv8.1-a+crypto"},
    {"thunderx3t110", "armv8.3-a+aes+sha3+sm4+fp16fml"},
    {"octeontx2 octeontx2f95 octeontx2f95mm octeontx2f95n octeontx2t93 octeontx2t96 octeontx2t98",
     "armv8.2-a+crypto+profile"},

    /* Fujitsu and HiSilicon */
    {"a64fx", "armv8.2-a+sve"},
    {"fujitsu-monaka", "armv9.3-a+rng" SVE2_CRYPTO FP8},
    {"tsv110", "armv8.2-a+crypto+fp16fml+dotprod+fcma+jscvt+profile"},
    {"hip12", "armv8.7-a+rng+profile+brbe+hbc+rcpc3" SVE2_CRYPTO},

    /* NVIDIA */
    {"carmel", "armv8.2-a+crypto+fp16"},
    {"grace", "armv9-a+bf16+i8mm+profile" SVE2_CRYPTO},
    {"gb10", CORTEX_A520 "+profile" SVE2_CRYPTO},
    {"olympus rigel", CORTEX_A520 "+profile+rng+brbe" SVE2_CRYPTO FP8},

    /* Phytium, Qualcomm and Samsung */
    {"exynos-m1 exynos-m3 kryo phecda", "armv8-a+crc+crypto"},
    {"exynos-m4 exynos-m5", "armv8.2-a+crypto+fp16+dotprod"},
    {"falkor qdf24xx", "armv8-a+crc+crypto+rdma"},
    {"saphira", "armv8.4-a+crypto+profile"},
    {"oryon-1", "armv8.6-a+aes+sha3+fp16+sm4+rng+profile"},
};

static const char *find_processor(struct string name) {
  for (size_t i = 0; name.length && i < COUNT_OF(processors); i++) {
    struct string rest = string_of(processors[i].names);
    for (struct string next; string_next_field(&rest, ' ', &next);)
      if (string_equal(next, name))
        return processors[i].architecture;
  }
  return NULL;
}

/* "cortex-a72.cortex-a53" is a pair of big and little cores, which have the same instructions. */
const char *aarch64_architecture_of(struct string name) {
  const char *dot = memchr(name.data, '.', name.length);
  if (!dot)
    return find_processor(name);
  bool has_little_core = find_processor(string_between(dot + 1, name.data + name.length));
  return has_little_core ? find_processor(string_between(name.data, dot)) : NULL;
}
