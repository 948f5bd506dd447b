/* 32-bit Arm's relocation fields, mapping symbols and build attributes, for the assembler, the
   linker and the disassembler alike. The source is "ELF for the Arm Architecture" (AAELF32). */
#ifndef BINLITE_BFDLITE_TARGET_ARM_H
#define BINLITE_BFDLITE_TARGET_ARM_H

#include "bfdlite/target/target.h"

/* The ABI's names for the types that <elf.h> lacks, or has under older names. */
#define R_ARM_LDR_PC_G0 4
#define R_ARM_THM_CALL 10
#define R_ARM_GOTOFF32 24
#define R_ARM_BASE_PREL 25
#define R_ARM_GOT_BREL 26
#define R_ARM_THM_JUMP11 102
#define R_ARM_THM_JUMP8 103
#define R_ARM_THM_ALU_ABS_G0_NC 132
#define R_ARM_THM_ALU_ABS_G1_NC 133
#define R_ARM_THM_ALU_ABS_G2_NC 134
#define R_ARM_THM_ALU_ABS_G3_NC 135
#define R_ARM_THM_BF16 136
#define R_ARM_THM_BF12 137
#define R_ARM_THM_BF18 138

/* The `field` of a relocation type. For MOVE, THUMB_MOVE and THUMB_BYTE, the type's `shift` is the
   lowest bit of the value that goes in. For ALU, LDR, LDRS and LDC it is the group: how many
   instructions before this one have each taken the top 8 bits of what was left. */
enum arm_place {
  ARM_PLACE_DATA,           /* A plain number. */
  ARM_PLACE_PREL31,         /* The low 31 bits of a word. */
  ARM_PLACE_BRANCH,         /* b, bl and blx. */
  ARM_PLACE_MOVE,           /* movw and movt. */
  ARM_PLACE_ALU,            /* add or sub, as the sign says, of a rotated byte. */
  ARM_PLACE_LDR,            /* The 12-bit offset of ldr, ldrb, str and strb. */
  ARM_PLACE_LDRS,           /* The 8-bit offset of ldrd, ldrh, ldrsb and the like. */
  ARM_PLACE_LDC,            /* The offset in words of ldc and vldr. */
  ARM_PLACE_THUMB_BRANCH24, /* b.w, bl and blx. */
  ARM_PLACE_THUMB_BRANCH19, /* A wide conditional branch. */
  ARM_PLACE_THUMB_BRANCH11, /* b.n. */
  ARM_PLACE_THUMB_BRANCH8,  /* A narrow conditional branch. */
  ARM_PLACE_THUMB_CBZ,
  ARM_PLACE_THUMB_MOVE,
  ARM_PLACE_THUMB_BYTE,  /* movs and adds. */
  ARM_PLACE_THUMB_ADR,   /* addw or subw, as the sign says. */
  ARM_PLACE_THUMB_LDR12, /* A wide load of a literal. */
  ARM_PLACE_THUMB_LDR8,  /* A narrow one, and adr. */
  ARM_PLACE_THUMB_LDR5,  /* A narrow load of a word from a register. */
  ARM_PLACE_THUMB_BF12,  /* bfcsel. */
  ARM_PLACE_THUMB_BF16,  /* bf. */
  ARM_PLACE_THUMB_BF18,  /* bfl. */
};

/* Nearly every call in an object is one of these, whose addend only makes up for the pc's lead. */
#define ARM_BL_TO_ITSELF 0xebfffffeU
#define ARM_THUMB_BL_TO_ITSELF 0xf7fffffeU

bool arm_place_is_thumb(enum arm_place field);

/* The instruction or number that TYPE applies to. A 32-bit Thumb instruction has its first
   halfword on top. In an object, BIG_ENDIAN is the file's byte order, for code too. */
uint32_t arm_load_place(const struct relocation_type *type, const uint8_t *place, bool big_endian);
void arm_store_place(const struct relocation_type *type, uint8_t *place, bool big_endian,
                     uint32_t bits);

enum arm_fit { ARM_FITS, ARM_OUT_OF_RANGE, ARM_MISALIGNED };

/* Stores the result of a relocation, such as S + A - P, and says whether it all went in. Whether
   a call is bl or blx is for the caller to settle first. */
enum arm_fit arm_relocate(const struct relocation_type *type, uint8_t *place, bool big_endian,
                          int64_t value);

/* The addend of a REL relocation. Unlike a result, it is never shifted or split into groups: movt
   holds a signed 16-bit addend, as movw does. */
int64_t arm_read_addend(const struct relocation_type *type, const uint8_t *place, bool big_endian);
enum arm_fit arm_write_addend(const struct relocation_type *type, uint8_t *place, bool big_endian,
                              int64_t addend);

/* What the mapping symbols "$a", "$t" and "$d" start. */
enum arm_mode { ARM_MODE_NONE, ARM_MODE_ARM, ARM_MODE_THUMB, ARM_MODE_DATA };

enum arm_mode arm_mode_of_symbol(const char *name);

/* The tags of the "aeabi" build attributes. */
enum arm_tag {
  ARM_TAG_CPU_RAW_NAME = 4,
  ARM_TAG_CPU_NAME = 5,
  ARM_TAG_CPU_ARCH = 6,
  ARM_TAG_CPU_ARCH_PROFILE = 7,
  ARM_TAG_ARM_ISA_USE = 8,
  ARM_TAG_THUMB_ISA_USE = 9,
  ARM_TAG_FP_ARCH = 10,
  ARM_TAG_WMMX_ARCH = 11,
  ARM_TAG_ADVANCED_SIMD_ARCH = 12,
  ARM_TAG_PCS_CONFIG = 13,
  ARM_TAG_ABI_PCS_R9_USE = 14,
  ARM_TAG_ABI_PCS_RW_DATA = 15,
  ARM_TAG_ABI_PCS_RO_DATA = 16,
  ARM_TAG_ABI_PCS_GOT_USE = 17,
  ARM_TAG_ABI_PCS_WCHAR_T = 18,
  ARM_TAG_ABI_FP_ROUNDING = 19,
  ARM_TAG_ABI_FP_DENORMAL = 20,
  ARM_TAG_ABI_FP_EXCEPTIONS = 21,
  ARM_TAG_ABI_FP_USER_EXCEPTIONS = 22,
  ARM_TAG_ABI_FP_NUMBER_MODEL = 23,
  ARM_TAG_ABI_ALIGN_NEEDED = 24,
  ARM_TAG_ABI_ALIGN_PRESERVED = 25,
  ARM_TAG_ABI_ENUM_SIZE = 26,
  ARM_TAG_ABI_HARDFP_USE = 27,
  ARM_TAG_ABI_VFP_ARGS = 28,
  ARM_TAG_ABI_WMMX_ARGS = 29,
  ARM_TAG_ABI_OPTIMIZATION_GOALS = 30,
  ARM_TAG_ABI_FP_OPTIMIZATION_GOALS = 31,
  ARM_TAG_COMPATIBILITY = 32,
  ARM_TAG_CPU_UNALIGNED_ACCESS = 34,
  ARM_TAG_FP_HP_EXTENSION = 36,
  ARM_TAG_ABI_FP_16BIT_FORMAT = 38,
  ARM_TAG_MPEXTENSION_USE = 42,
  ARM_TAG_DIV_USE = 44,
  ARM_TAG_DSP_EXTENSION = 46,
  ARM_TAG_MVE_ARCH = 48,
  ARM_TAG_PAC_EXTENSION = 50,
  ARM_TAG_BTI_EXTENSION = 52,
  ARM_TAG_NODEFAULTS = 64,
  ARM_TAG_ALSO_COMPATIBLE_WITH = 65,
  ARM_TAG_T2EE_USE = 66,
  ARM_TAG_CONFORMANCE = 67,
  ARM_TAG_VIRTUALIZATION_USE = 68,
  ARM_TAG_MPEXTENSION_USE_LEGACY = 70,
  ARM_TAG_BTI_USE = 74,
  ARM_TAG_PACRET_USE = 76,
};

/* The values of ARM_TAG_CPU_ARCH. */
enum arm_cpu_arch {
  ARM_CPU_ARCH_PRE_V4,
  ARM_CPU_ARCH_V4,
  ARM_CPU_ARCH_V4T,
  ARM_CPU_ARCH_V5T,
  ARM_CPU_ARCH_V5TE,
  ARM_CPU_ARCH_V5TEJ,
  ARM_CPU_ARCH_V6,
  ARM_CPU_ARCH_V6KZ,
  ARM_CPU_ARCH_V6T2,
  ARM_CPU_ARCH_V6K,
  ARM_CPU_ARCH_V7,
  ARM_CPU_ARCH_V6_M,
  ARM_CPU_ARCH_V6S_M,
  ARM_CPU_ARCH_V7E_M,
  ARM_CPU_ARCH_V8_A,
  ARM_CPU_ARCH_V8_R,
  ARM_CPU_ARCH_V8_M_BASE,
  ARM_CPU_ARCH_V8_M_MAIN,
  ARM_CPU_ARCH_V8_1_A,
  ARM_CPU_ARCH_V8_2_A,
  ARM_CPU_ARCH_V8_3_A,
  ARM_CPU_ARCH_V8_1_M_MAIN,
  ARM_CPU_ARCH_V9_A,
  ARM_CPU_ARCH_COUNT,
};

/* Their names, as objdump gives them, and then null. */
extern const char *const arm_architectures[ARM_CPU_ARCH_COUNT + 1];

/* Rows of a table of header flags, whose meaning depends on the VERSION of the EABI. The first
   applies if BIT is set, and the second if any bit is that is not among the KNOWN. */
#define ARM_FLAG(version, bit, name)                                                               \
  { EF_ARM_EABIMASK | (bit), (version) << 24 | (bit), name, 0 }
#define ARM_UNKNOWN_FLAGS(version, known, name)                                                    \
  { EF_ARM_EABIMASK, (version) << 24, name, 0xffffff & ~(known) }

/* The `file_architecture` of struct target: a name such as "armv7e-m", from the attributes. */
const char *arm_file_architecture(const struct elf_file *file);

#endif
