/* The build attributes of Arm's embedded ABI. */
#include "bfdlite/elf/constants.h"
#include "bfdlite/elf/file.h"
#include "bfdlite/target/arm.h"
#include "bfdlite/target/attributes.h"

#define VALUES(...) .values = ((const struct named_value[]){__VA_ARGS__, {0}})

static const struct attribute_tag tags[] = {
    {ARM_TAG_CPU_RAW_NAME, "CPU_raw_name", .form = ATTRIBUTE_STRING},
    {ARM_TAG_CPU_NAME, "CPU_name", .form = ATTRIBUTE_STRING},
    {ARM_TAG_CPU_ARCH, "CPU_arch",
     VALUES({0, "Pre-v4"}, {1, "v4"}, {2, "v4T"}, {3, "v5T"}, {4, "v5TE"}, {5, "v5TEJ"}, {6, "v6"},
            {7, "v6KZ"}, {8, "v6T2"}, {9, "v6K"}, {10, "v7"}, {11, "v6-M"}, {12, "v6S-M"},
            {13, "v7E-M"}, {14, "v8"}, {15, "v8-R"}, {16, "v8-M.baseline"}, {17, "v8-M.mainline"},
            {18, "v8.1-A"}, {19, "v8.2-A"}, {20, "v8.3-A"}, {21, "v8.1-M.mainline"}, {22, "v9"})},
    {ARM_TAG_CPU_ARCH_PROFILE, "CPU_arch_profile",
     VALUES({0, "None"}, {'A', "Application"}, {'M', "Microcontroller"}, {'R', "Realtime"},
            {'S', "Application or Realtime"})},
    {ARM_TAG_ARM_ISA_USE, "ARM_ISA_use", VALUES({0, "No"}, {1, "Yes"})},
    {ARM_TAG_THUMB_ISA_USE, "THUMB_ISA_use",
     VALUES({0, "No"}, {1, "Thumb-1"}, {2, "Thumb-2"}, {3, "Yes"})},
    {ARM_TAG_FP_ARCH, "FP_arch",
     VALUES({0, "No"}, {1, "VFPv1"}, {2, "VFPv2"}, {3, "VFPv3"}, {4, "VFPv3-D16"}, {5, "VFPv4"},
            {6, "VFPv4-D16"}, {7, "FP for ARMv8"}, {8, "FPv5/FP-D16 for ARMv8"})},
    {ARM_TAG_WMMX_ARCH, "WMMX_arch", VALUES({0, "No"}, {1, "WMMXv1"}, {2, "WMMXv2"})},
    {ARM_TAG_ADVANCED_SIMD_ARCH, "Advanced_SIMD_arch",
     VALUES({0, "No"}, {1, "NEONv1"}, {2, "NEONv1 with Fused-MAC"}, {3, "NEON for ARMv8"},
            {4, "NEON for ARMv8.1"})},
    {ARM_TAG_PCS_CONFIG, "PCS_config",
     VALUES({0, "None"}, {1, "Bare platform"}, {2, "Linux application"}, {3, "Linux DSO"},
            {4, "PalmOS 2004"}, {5, "PalmOS (reserved)"}, {6, "SymbianOS 2004"},
            {7, "SymbianOS (reserved)"})},
    {ARM_TAG_ABI_PCS_R9_USE, "ABI_PCS_R9_use",
     VALUES({0, "V6"}, {1, "SB"}, {2, "TLS"}, {3, "Unused"})},
    {ARM_TAG_ABI_PCS_RW_DATA, "ABI_PCS_RW_data",
     VALUES({0, "Absolute"}, {1, "PC-relative"}, {2, "SB-relative"}, {3, "None"})},
    {ARM_TAG_ABI_PCS_RO_DATA, "ABI_PCS_RO_data",
     VALUES({0, "Absolute"}, {1, "PC-relative"}, {2, "None"})},
    {ARM_TAG_ABI_PCS_GOT_USE, "ABI_PCS_GOT_use",
     VALUES({0, "None"}, {1, "direct"}, {2, "GOT-indirect"})},
    {ARM_TAG_ABI_PCS_WCHAR_T, "ABI_PCS_wchar_t", VALUES({0, "None"}, {2, "2"}, {4, "4"})},
    {ARM_TAG_ABI_FP_ROUNDING, "ABI_FP_rounding", VALUES({0, "Unused"}, {1, "Needed"})},
    {ARM_TAG_ABI_FP_DENORMAL, "ABI_FP_denormal",
     VALUES({0, "Unused"}, {1, "Needed"}, {2, "Sign only"})},
    {ARM_TAG_ABI_FP_EXCEPTIONS, "ABI_FP_exceptions", VALUES({0, "Unused"}, {1, "Needed"})},
    {ARM_TAG_ABI_FP_USER_EXCEPTIONS, "ABI_FP_user_exceptions",
     VALUES({0, "Unused"}, {1, "Needed"})},
    {ARM_TAG_ABI_FP_NUMBER_MODEL, "ABI_FP_number_model",
     VALUES({0, "Unused"}, {1, "Finite"}, {2, "RTABI"}, {3, "IEEE 754"})},
    {ARM_TAG_ABI_ALIGN_NEEDED, "ABI_align_needed",
     VALUES({0, "None"}, {1, "8-byte"}, {2, "4-byte"}, {4, "8-byte and up to 16-byte extended"},
            {5, "8-byte and up to 32-byte extended"}, {6, "8-byte and up to 64-byte extended"},
            {7, "8-byte and up to 128-byte extended"}, {8, "8-byte and up to 256-byte extended"},
            {9, "8-byte and up to 512-byte extended"}, {10, "8-byte and up to 1024-byte extended"},
            {11, "8-byte and up to 2048-byte extended"},
            {12, "8-byte and up to 4096-byte extended"})},
    {ARM_TAG_ABI_ALIGN_PRESERVED, "ABI_align_preserved",
     VALUES({0, "None"}, {1, "8-byte, except leaf SP"}, {2, "8-byte"},
            {4, "8-byte and up to 16-byte extended"}, {5, "8-byte and up to 32-byte extended"},
            {6, "8-byte and up to 64-byte extended"}, {7, "8-byte and up to 128-byte extended"},
            {8, "8-byte and up to 256-byte extended"}, {9, "8-byte and up to 512-byte extended"},
            {10, "8-byte and up to 1024-byte extended"},
            {11, "8-byte and up to 2048-byte extended"},
            {12, "8-byte and up to 4096-byte extended"})},
    {ARM_TAG_ABI_ENUM_SIZE, "ABI_enum_size",
     VALUES({0, "Unused"}, {1, "small"}, {2, "int"}, {3, "forced to int"})},
    {ARM_TAG_ABI_HARDFP_USE, "ABI_HardFP_use",
     VALUES({0, "As Tag_FP_arch"}, {1, "SP only"}, {2, "Reserved"}, {3, "Deprecated"})},
    {ARM_TAG_ABI_VFP_ARGS, "ABI_VFP_args",
     VALUES({0, "AAPCS"}, {1, "VFP registers"}, {2, "custom"}, {3, "compatible"})},
    {ARM_TAG_ABI_WMMX_ARGS, "ABI_WMMX_args",
     VALUES({0, "AAPCS"}, {1, "WMMX registers"}, {2, "custom"})},
    {ARM_TAG_ABI_OPTIMIZATION_GOALS, "ABI_optimization_goals",
     VALUES({0, "None"}, {1, "Prefer Speed"}, {2, "Aggressive Speed"}, {3, "Prefer Size"},
            {4, "Aggressive Size"}, {5, "Prefer Debug"}, {6, "Aggressive Debug"})},
    {ARM_TAG_ABI_FP_OPTIMIZATION_GOALS, "ABI_FP_optimization_goals",
     VALUES({0, "None"}, {1, "Prefer Speed"}, {2, "Aggressive Speed"}, {3, "Prefer Size"},
            {4, "Aggressive Size"}, {5, "Prefer Accuracy"}, {6, "Aggressive Accuracy"})},
    {ARM_TAG_COMPATIBILITY, "compatibility", .form = ATTRIBUTE_NUMBER_AND_STRING},
    {ARM_TAG_CPU_UNALIGNED_ACCESS, "CPU_unaligned_access", VALUES({0, "None"}, {1, "v6"})},
    {ARM_TAG_FP_HP_EXTENSION, "FP_HP_extension", VALUES({0, "Not Allowed"}, {1, "Allowed"})},
    {ARM_TAG_ABI_FP_16BIT_FORMAT, "ABI_FP_16bit_format",
     VALUES({0, "None"}, {1, "IEEE 754"}, {2, "Alternative Format"})},
    {ARM_TAG_MPEXTENSION_USE, "MPextension_use", VALUES({0, "Not Allowed"}, {1, "Allowed"})},
    {ARM_TAG_DIV_USE, "DIV_use",
     VALUES({0, "Allowed in Thumb-ISA, v7-R or v7-M"}, {1, "Not allowed"},
            {2, "Allowed in v7-A with integer division extension"})},
    {ARM_TAG_DSP_EXTENSION, "DSP_extension", VALUES({0, "Follow architecture"}, {1, "Allowed"})},
    {ARM_TAG_MVE_ARCH, "MVE_arch",
     VALUES({0, "No MVE"}, {1, "MVE Integer only"}, {2, "MVE Integer and FP"})},
    {ARM_TAG_PAC_EXTENSION, "PAC_extension",
     VALUES({0, "No PAC/AUT instructions"}, {1, "PAC/AUT instructions permitted in the NOP space"},
            {2, "PAC/AUT instructions permitted in the NOP and in the non-NOP space"})},
    {ARM_TAG_BTI_EXTENSION, "BTI_extension",
     VALUES({0, "BTI instructions not permitted"},
            {1, "BTI instructions permitted in the NOP space"},
            {2, "BTI instructions permitted in the NOP and in the non-NOP space"})},
    {ARM_TAG_NODEFAULTS, "nodefaults", VALUES({0, "True"}), .is_written_first = true,
     .is_flag = true},
    {ARM_TAG_ALSO_COMPATIBLE_WITH, "also_compatible_with", .form = ATTRIBUTE_STRING},
    {ARM_TAG_T2EE_USE, "T2EE_use", VALUES({0, "Not Allowed"}, {1, "Allowed"})},
    {ARM_TAG_CONFORMANCE, "conformance", .form = ATTRIBUTE_STRING, .is_written_first = true},
    {ARM_TAG_VIRTUALIZATION_USE, "Virtualization_use",
     VALUES({0, "Not Allowed"}, {1, "TrustZone"}, {2, "Virtualization Extensions"},
            {3, "TrustZone and Virtualization Extensions"})},
    {ARM_TAG_MPEXTENSION_USE_LEGACY, "MPextension_use_legacy",
     VALUES({0, "Not Allowed"}, {1, "Allowed"})},
    {ARM_TAG_BTI_USE, "BTI_use",
     VALUES({0, "Compiled without branch target enforcement"},
            {1, "Compiled with branch target enforcement"})},
    {ARM_TAG_PACRET_USE, "PACRET_use",
     VALUES({0, "Compiled without return address signing and authentication"},
            {1, "Compiled with return address signing and authentication"})},
    {0},
};

static const struct attribute_vendor vendor = {.name = "aeabi", .tags = tags};

const struct attribute_scheme arm_attributes = {
    .section_name = ".ARM.attributes",
    .section_type = SHT_ARM_ATTRIBUTES,
    .vendors = &vendor,
    .vendor_count = 1,
};

const char *arm_file_architecture(const struct elf_file *file) {
  static const char names[ARM_CPU_ARCH_COUNT][16] = {
      "armv3m",   "armv4",    "armv4t",  "armv5t",         "armv5te",      "armv5tej",
      "armv6",    "armv6kz",  "armv6t2", "armv6k",         "armv7",        "armv6-m",
      "armv6s-m", "armv7e-m", "armv8-a", "armv8-r",        "armv8-m.base", "armv8-m.main",
      "arm",      "arm",      "arm",     "armv8.1-m.main", "armv9-a"};
  struct elf_section section =
      elf_section_at(file, elf_find_section(file, arm_attributes.section_name));
  struct elf_attributes attributes = {0};
  struct span bytes;
  if (section.type == SHT_ARM_ATTRIBUTES && elf_section_bytes(file, &section, &bytes, NULL))
    elf_read_attributes(bytes, file->encoding.big_endian, &vendor, &attributes);
  uint64_t architecture = elf_attribute_value(&attributes, ARM_TAG_CPU_ARCH).number;
  VECTOR_RELEASE(&attributes);
  return architecture < ARM_CPU_ARCH_COUNT ? names[architecture] : "arm";
}
