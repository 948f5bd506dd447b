/* The build attributes of AArch64 and of RISC-V. Arm's many are in a file of their own. */
#include "bfdlite/target/attributes.h"

#include "bfdlite/target/riscv.h"

#define NAMES(...) ((const struct named_value[]){__VA_ARGS__, {0}})

static const struct attribute_tag aarch64_feature_tags[] = {
    {0, "Feature_BTI", .merge = ATTRIBUTE_LEAST},
    {1, "Feature_PAC", .merge = ATTRIBUTE_LEAST},
    {2, "Feature_GCS", .merge = ATTRIBUTE_LEAST},
    {0},
};

static const struct attribute_tag aarch64_signing_tags[] = {
    {1, "PAuth_Platform", .merge = ATTRIBUTE_MUST_AGREE},
    {2, "PAuth_Schema", .merge = ATTRIBUTE_CONTINUES},
    {0},
};

static const struct attribute_vendor aarch64_vendors[] = {
    [AARCH64_FEATURE_SUBSECTION] = {"aeabi_feature_and_bits", aarch64_feature_tags,
                                    ATTRIBUTES_ALL_NUMBERS, .is_optional = true},
    [AARCH64_SIGNING_SUBSECTION] = {"aeabi_pauthabi", aarch64_signing_tags, ATTRIBUTES_ALL_NUMBERS,
                                    .is_optional = false},
};

const struct attribute_scheme aarch64_attributes = {
    .section_name = ".ARM.attributes",
    .section_type = SHT_LOPROC + 3,
    .has_subsections = true,
    .vendors = aarch64_vendors,
    .vendor_count = COUNT_OF(aarch64_vendors),
};

/* Code for A6S works with either of the other mappings of atomic operations. */
enum { ATOMIC_A6C = 1, ATOMIC_A6S, ATOMIC_A7 };

static const struct attribute_tag riscv_tags[] = {
    {RISCV_TAG_STACK_ALIGN, "RISCV_stack_align", ATTRIBUTE_BYTE_COUNT,
     .merge = ATTRIBUTE_MUST_AGREE},
    {RISCV_TAG_ARCH, "RISCV_arch", ATTRIBUTE_STRING, .merge = ATTRIBUTE_MERGED_BY_TARGET},
    {RISCV_TAG_UNALIGNED_ACCESS, "RISCV_unaligned_access",
     .values = NAMES({0, "No unaligned access"}, {1, "Unaligned access"}),
     .merge = ATTRIBUTE_GREATEST},
    {RISCV_TAG_PRIV_SPEC, "RISCV_priv_spec", .merge = ATTRIBUTE_GREATEST},
    {RISCV_TAG_PRIV_SPEC_MINOR, "RISCV_priv_spec_minor", .merge = ATTRIBUTE_CONTINUES},
    {RISCV_TAG_PRIV_SPEC_REVISION, "RISCV_priv_spec_revision", .merge = ATTRIBUTE_CONTINUES},
    {RISCV_TAG_ATOMIC_ABI, "RISCV_atomic_abi",
     .values = NAMES({ATOMIC_A6C, "A6C"}, {ATOMIC_A6S, "A6S"}, {ATOMIC_A7, "A7"}),
     .merge = ATTRIBUTE_MUST_AGREE, .neutral = ATOMIC_A6S, .is_listed_by_number = true},
    {RISCV_TAG_X3_USAGE, "RISCV_x3_reg_usage",
     .values = NAMES({RISCV_X3_IS_GLOBAL_POINTER, "global pointer"}, {2, "shadow stack pointer"},
                     {3, "temporary"}),
     .merge = ATTRIBUTE_MUST_AGREE, .is_listed_by_number = true},
    {0},
};

static const struct attribute_vendor riscv_vendor = {.name = "riscv", .tags = riscv_tags};

const struct attribute_scheme riscv_attributes = {
    .section_name = ".riscv.attributes",
    .section_type = SHT_RISCV_ATTRIBUTES,
    .vendors = &riscv_vendor,
    .vendor_count = 1,
};
