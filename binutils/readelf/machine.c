#include "binutils/readelf/machine.h"

#include "bfdlite/target/arm.h"
#include "bfdlite/target/attributes.h"
#include "binutils/readelf/readelf.h"

#define NAMES(...) ((const struct named_value[]){__VA_ARGS__, {0}})
#define FLAGS(...) ((const struct header_flag[]){__VA_ARGS__, {0}})
#define WHEN(mask, value, name)                                                                    \
  { mask, value, name, 0 }
#define BIT(bit, name) WHEN(bit, bit, name)

enum { SHF_ORDERED_SECTION = 0x40000000 };

static const char *const x86_features[] = {"IBT", "SHSTK", "LAM_U48", "LAM_U57", NULL};
static const char *const x86_levels[] = {"x86-64-baseline", "x86-64-v2", "x86-64-v3", "x86-64-v4",
                                         NULL};
static const char *const x86_states[] = {"x86", "x87",  "MMX",   "XMM",      "YMM",
                                         "ZMM", "FXSR", "XSAVE", "XSAVEOPT", "XSAVEC",
                                         "TMM", "MASK", NULL};

/* Two older encodings of the instruction sets, from binutils before 2.36. */
static const char *const x86_first_sets[] = {
    "i486",     "586",      "686",      "SSE",      "SSE2",    "SSE3",     "SSSE3",
    "SSE4_1",   "SSE4_2",   "AVX",      "AVX2",     "AVX512F", "AVX512CD", "AVX512ER",
    "AVX512PF", "AVX512VL", "AVX512DQ", "AVX512BW", NULL};
static const char *const x86_second_sets[] = {
    "CMOV",        "SSE",         "SSE2",          "SSE3",          "SSSE3",
    "SSE4_1",      "SSE4_2",      "AVX",           "AVX2",          "FMA",
    "AVX512F",     "AVX512CD",    "AVX512ER",      "AVX512PF",      "AVX512VL",
    "AVX512DQ",    "AVX512BW",    "AVX512_4FMAPS", "AVX512_4VNNIW", "AVX512_BITALG",
    "AVX512_IFMA", "AVX512_VBMI", "AVX512_VBMI2",  "AVX512_VNNI",   "AVX512_BF16",
    NULL};

static const struct property_kind x86_properties[] = {
    {0xc0000000, "x86 ISA used", x86_first_sets, ""},
    {0xc0000001, "x86 ISA needed", x86_first_sets, ""},
    {0xc0000002, "x86 feature", x86_features, "<None>"},
    {0xc0008000, "x86 ISA needed", x86_second_sets, "<None>"},
    {0xc0008001, "x86 feature needed", x86_states, "<None>"},
    {0xc0008002, "x86 ISA needed", x86_levels, ""},
    {0xc0010000, "x86 ISA used", x86_second_sets, "<None>"},
    {0xc0010001, "x86 feature used", x86_states, "<None>"},
    {0xc0010002, "x86 ISA used", x86_levels, ""},
    {0},
};

static const struct machine i386_machine = {
    .number = EM_386,
    .has_no_unwind_tables = true,
    .section_flag_words = NAMES({SHF_ORDERED_SECTION, "ORDERED"}),
    .properties = x86_properties,
};

static const struct machine x86_64_machine = {
    .number = EM_X86_64,
    .has_no_unwind_tables = true,
    .section_types = NAMES({SHT_X86_64_UNWIND, "X86_64_UNWIND"}),
    .dynamic_tags = NAMES({DT_LOPROC, "DT_X86_64_PLT"}, {DT_LOPROC + 1, "DT_X86_64_PLTSZ"},
                          {DT_LOPROC + 3, "DT_X86_64_PLTENT"}),
    .section_flag_words = NAMES({SHF_ORDERED_SECTION, "ORDERED"}),
    .symbol_sections = NAMES({SHN_X86_64_LARGE_COMMON, "LARGE_COM"}),
    .section_flag = {SHF_X86_64_LARGE_SECTION, 'l', "large"},
    .properties = x86_properties,
};

static const char *const aarch64_features[] = {"BTI", "PAC", "GCS", NULL};

static const struct machine aarch64_machine = {
    .number = EM_AARCH64,
    .all_omits_got = true,
    .skips_mapping_symbols = true,
    .section_types =
        NAMES({SHT_LOPROC + 3, "AARCH64_ATTRIBUTES"}, {SHT_LOPROC + 4, "AARCH64_AUTH_RELR"},
              {SHT_LOPROC + 7, "AARCH64_MEMTAG_GLOBALS_STATIC"},
              {SHT_LOPROC + 8, "AARCH64_MEMTAG_GLOBALS_DYNAMIC"}),
    .segment_types = NAMES({PT_LOPROC, "AARCH64_ARCHEXT"}, {PT_LOPROC + 2, "AARCH64_MEMTAG_MTE"}),
    .dynamic_tags =
        NAMES({DT_LOPROC + 1, "AARCH64_BTI_PLT"}, {DT_LOPROC + 3, "AARCH64_PAC_PLT"},
              {DT_LOPROC + 5, "AARCH64_VARIANT_PCS"}, {DT_LOPROC + 9, "AARCH64_MEMTAG_MODE"},
              {DT_LOPROC + 12, "AARCH64_MEMTAG_STACK"}),
    .dynamic_tags_without_value = {DT_LOPROC + 1, DT_LOPROC + 3},
    .symbol_marks = NAMES({0x80, "VARIANT_PCS"}),
    .attributes = &aarch64_attributes,
    .properties =
        (const struct property_kind[]){{0xc0000000, "AArch64 feature", aarch64_features, ""}, {0}},
};

static const char *const riscv_features[] = {"CFI_LP_UNLABELED", "CFI_SS", NULL};

static const struct machine riscv_machine = {
    .number = EM_RISCV,
    .all_omits_got = true,
    .flags = FLAGS(BIT(0x1, "RVC"), BIT(0x8, "RVE"), BIT(0x10, "TSO"), WHEN(6, 0, "soft-float ABI"),
                   WHEN(6, 2, "single-float ABI"), WHEN(6, 4, "double-float ABI"),
                   WHEN(6, 6, "quad-float ABI")),
    .section_types = NAMES({SHT_LOPROC + 3, "RISCV_ATTRIBUTES"}),
    .segment_types = NAMES({PT_LOPROC + 3, "RISCV_ATTRIBUTES"}),
    .dynamic_tags = NAMES({DT_LOPROC + 1, "RISCV_VARIANT_CC"}),
    .symbol_marks = NAMES({0x80, "VARIANT_CC"}),
    .properties =
        (const struct property_kind[]){{0xc0000000, "RISC-V AND feature", riscv_features, ""}, {0}},
    .attributes = &riscv_attributes,
};

static const struct header_flag arm_flags[] = {
    BIT(EF_ARM_RELEXEC, "relocatable executable"),
    BIT(EF_ARM_PIC, "position independent"),
    ARM_FLAG(0, 0, "GNU EABI"),
    ARM_FLAG(1, 0, "Version1 EABI"),
    ARM_FLAG(2, 0, "Version2 EABI"),
    ARM_FLAG(3, 0, "Version3 EABI"),
    ARM_FLAG(4, 0, "Version4 EABI"),
    ARM_FLAG(5, 0, "Version5 EABI"),
    ARM_FLAG(0, EF_ARM_INTERWORK, "interworking enabled"),
    ARM_FLAG(0, EF_ARM_APCS_26, "uses APCS/26"),
    ARM_FLAG(0, EF_ARM_APCS_FLOAT, "uses APCS/float"),
    ARM_FLAG(0, EF_ARM_ALIGN8, "8 bit structure alignment"),
    ARM_FLAG(0, EF_ARM_NEW_ABI, "uses new ABI"),
    ARM_FLAG(0, EF_ARM_OLD_ABI, "uses old ABI"),
    ARM_FLAG(0, EF_ARM_SOFT_FLOAT, "software FP"),
    ARM_FLAG(0, EF_ARM_VFP_FLOAT, "VFP"),
    ARM_FLAG(0, EF_ARM_MAVERICK_FLOAT, "Maverick FP"),
    ARM_FLAG(1, EF_ARM_SYMSARESORTED, "sorted symbol tables"),
    ARM_FLAG(2, EF_ARM_SYMSARESORTED, "sorted symbol tables"),
    ARM_FLAG(2, EF_ARM_DYNSYMSUSESEGIDX, "dynamic symbols use segment index"),
    ARM_FLAG(2, EF_ARM_MAPSYMSFIRST, "mapping symbols precede others"),
    ARM_FLAG(5, EF_ARM_ABI_FLOAT_SOFT, "soft-float ABI"),
    ARM_FLAG(5, EF_ARM_ABI_FLOAT_HARD, "hard-float ABI"),
    BIT(EF_ARM_LE8, "LE8"),
    BIT(EF_ARM_BE8, "BE8"),
    ARM_UNKNOWN_FLAGS(0, 0xffd, "<unknown>"),
    ARM_UNKNOWN_FLAGS(4, 0xc00021, "<unknown>"),
    ARM_UNKNOWN_FLAGS(5, 0xc00621, "<unknown>"),
    {0},
};

static const struct machine arm_machine = {
    .number = EM_ARM,
    .all_omits_got = true,
    .flags = arm_flags,
    .show_unwind = show_arm_unwind,
    .os_abis = NAMES({65, "ARM FDPIC"}, {ELFOSABI_ARM, "ARM"}),
    .section_types =
        NAMES({SHT_ARM_EXIDX, "ARM_EXIDX"}, {SHT_ARM_PREEMPTMAP, "ARM_PREEMPTMAP"},
              {SHT_ARM_ATTRIBUTES, "ARM_ATTRIBUTES"}, {SHT_LOPROC + 4, "ARM_DEBUGOVERLAY"},
              {SHT_LOPROC + 5, "ARM_OVERLAYSECTION"}),
    .section_flag_words = NAMES({0x10000000, "ENTRYSECT"}, {0x20000000, "ARM_PURECODE"}),
    .segment_types = NAMES({PT_LOPROC, "ARM_ARCHEXT"}, {PT_ARM_EXIDX, "EXIDX"}),
    .symbol_types = NAMES({STT_ARM_TFUNC, "THUMB_FUNC"}),
    .section_flag = {0x20000000, 'y', "purecode"},
    .attributes = &arm_attributes,
};

static const struct machine powerpc_machine = {
    .number = EM_PPC,
    .flags = FLAGS(BIT(EF_PPC_EMB, "emb"), BIT(EF_PPC_RELOCATABLE, "relocatable"),
                   BIT(EF_PPC_RELOCATABLE_LIB, "relocatable-lib")),
    .dynamic_tags = NAMES({DT_LOPROC, "PPC_GOT"}, {DT_LOPROC + 1, "PPC_OPT"}),
    .relocations = powerpc_relocations,
    .section_flag_words = NAMES({0x10000000, "VLE"}),
    .section_flag = {0x10000000, 'v', "VLE"},
};

static const struct machine powerpc64_machine = {
    .number = EM_PPC64,
    .flags = FLAGS(WHEN(3, 1, "abiv1"), WHEN(3, 2, "abiv2")),
    .dynamic_tags = NAMES({DT_LOPROC, "PPC64_GLINK"}, {DT_LOPROC + 1, "PPC64_OPD"},
                          {DT_LOPROC + 2, "PPC64_OPDSZ"}, {DT_LOPROC + 3, "PPC64_OPT"}),
    .symbol_marks =
        NAMES({0x20, "<localentry>: 1"}, {0x40, "<localentry>: 4"}, {0x60, "<localentry>: 8"},
              {0x80, "<localentry>: 16"}, {0xa0, "<localentry>: 32"}, {0xc0, "<localentry>: 64"}),
    .relocations = powerpc64_relocations,
};

static const struct machine s390_machine = {
    .number = EM_S390,
    .flags = FLAGS(BIT(0x1, "highgprs")),
    .segment_types = NAMES({PT_LOPROC, "S390_PGSTE"}),
    .relocations = s390_relocations,
};

static const struct machine bpf_machine = {.number = EM_BPF, .relocations = bpf_relocations};

const struct machine *machine_for(uint16_t number) {
  static const struct machine *const machines[] = {
      &x86_64_machine,  &i386_machine,      &aarch64_machine, &riscv_machine, &arm_machine,
      &powerpc_machine, &powerpc64_machine, &s390_machine,    &bpf_machine,
  };
  static const struct machine other = {0};
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    if (machines[i]->number == number)
      return machines[i];
  return &other;
}
