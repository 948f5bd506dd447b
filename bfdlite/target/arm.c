/* 32-bit Arm, in either byte order. */
#include "bfdlite/target/arm.h"

#include "bfdlite/target/attributes.h"
#include "bfdlite/target/machines.h"

/* A relocation of an instruction. See enum arm_place for what SHIFT means to each FIELD. */
#define IN_CODE(name, size, kind, range, field, shift)                                             \
  [R_ARM_##name] = {                                                                               \
      "R_ARM_" #name, size, RELOCATION_##kind, RANGE_##range, ARM_PLACE_##field, shift, 0, 0}

/* A type that can be listed but not linked: it is obsolete, or for another ABI such as FDPIC. */
#define NAME_ONLY(number, name)                                                                    \
  [number] = {"R_ARM_" #name, 0, RELOCATION_DYNAMIC, .range = RANGE_ANY}

/* The types that count from the static base (SB, BREL) have the kind of an offset from the GOT. */
static const struct relocation_type relocations[] = {
    RELOCATION(R_ARM_NONE, 0, NONE, ANY),
    IN_CODE(PC24, 4, PLT, SIGNED, BRANCH, 0),
    RELOCATION(R_ARM_ABS32, 4, ABSOLUTE, ANY),
    RELOCATION(R_ARM_REL32, 4, PC_RELATIVE, ANY),
    IN_CODE(LDR_PC_G0, 4, PC_RELATIVE, SIGNED, LDR, 0),
    RELOCATION(R_ARM_ABS16, 2, ABSOLUTE, EITHER),
    IN_CODE(ABS12, 4, ABSOLUTE, SIGNED, LDR, 0),
    IN_CODE(THM_ABS5, 2, ABSOLUTE, UNSIGNED, THUMB_LDR5, 0),
    RELOCATION(R_ARM_ABS8, 1, ABSOLUTE, EITHER),
    RELOCATION(R_ARM_SBREL32, 4, GOT_OFFSET, ANY),
    IN_CODE(THM_CALL, 4, PLT, SIGNED, THUMB_BRANCH24, 0),
    IN_CODE(THM_PC8, 2, PC_RELATIVE, UNSIGNED, THUMB_LDR8, 0),
    NAME_ONLY(12, BREL_ADJ),
    RELOCATION(R_ARM_TLS_DESC, 4, DYNAMIC, ANY),
    NAME_ONLY(14, THM_SWI8),
    IN_CODE(XPC25, 4, PLT, SIGNED, BRANCH, 0),
    IN_CODE(THM_XPC22, 4, PLT, SIGNED, THUMB_BRANCH24, 0),
    RELOCATION(R_ARM_TLS_DTPMOD32, 4, DYNAMIC, ANY),
    RELOCATION(R_ARM_TLS_DTPOFF32, 4, TLS_OFFSET, ANY),
    RELOCATION(R_ARM_TLS_TPOFF32, 4, DYNAMIC, ANY),
    RELOCATION(R_ARM_COPY, 0, DYNAMIC, ANY),
    RELOCATION(R_ARM_GLOB_DAT, 4, DYNAMIC, ANY),
    RELOCATION(R_ARM_JUMP_SLOT, 4, DYNAMIC, ANY),
    RELOCATION(R_ARM_RELATIVE, 4, DYNAMIC, ANY),
    RELOCATION(R_ARM_GOTOFF32, 4, GOT_OFFSET, ANY),
    RELOCATION(R_ARM_BASE_PREL, 4, GOT_BASE_PC, ANY),
    RELOCATION(R_ARM_GOT_BREL, 4, GOT_SLOT, ANY),
    IN_CODE(PLT32, 4, PLT, SIGNED, BRANCH, 0),
    IN_CODE(CALL, 4, PLT, SIGNED, BRANCH, 0),
    IN_CODE(JUMP24, 4, PLT, SIGNED, BRANCH, 0),
    IN_CODE(THM_JUMP24, 4, PLT, SIGNED, THUMB_BRANCH24, 0),
    NAME_ONLY(31, BASE_ABS),
    NAME_ONLY(32, ALU_PCREL7_0),
    NAME_ONLY(33, ALU_PCREL15_8),
    NAME_ONLY(34, ALU_PCREL23_15),
    NAME_ONLY(35, LDR_SBREL_11_0),
    NAME_ONLY(36, ALU_SBREL_19_12),
    NAME_ONLY(37, ALU_SBREL_27_20),
    RELOCATION(R_ARM_TARGET1, 4, ABSOLUTE, ANY),
    NAME_ONLY(39, SBREL31),
    RELOCATION(R_ARM_V4BX, 0, MARKER, ANY),
    RELOCATION(R_ARM_TARGET2, 4, PC_RELATIVE, ANY),
    IN_CODE(PREL31, 4, PC_RELATIVE, SIGNED, PREL31, 0),
    IN_CODE(MOVW_ABS_NC, 4, ABSOLUTE, ANY, MOVE, 0),
    IN_CODE(MOVT_ABS, 4, ABSOLUTE, ANY, MOVE, 16),
    IN_CODE(MOVW_PREL_NC, 4, PC_RELATIVE, ANY, MOVE, 0),
    IN_CODE(MOVT_PREL, 4, PC_RELATIVE, ANY, MOVE, 16),
    IN_CODE(THM_MOVW_ABS_NC, 4, ABSOLUTE, ANY, THUMB_MOVE, 0),
    IN_CODE(THM_MOVT_ABS, 4, ABSOLUTE, ANY, THUMB_MOVE, 16),
    IN_CODE(THM_MOVW_PREL_NC, 4, PC_RELATIVE, ANY, THUMB_MOVE, 0),
    IN_CODE(THM_MOVT_PREL, 4, PC_RELATIVE, ANY, THUMB_MOVE, 16),
    IN_CODE(THM_JUMP19, 4, PLT, SIGNED, THUMB_BRANCH19, 0),
    IN_CODE(THM_JUMP6, 2, PLT, UNSIGNED, THUMB_CBZ, 0),
    IN_CODE(THM_ALU_PREL_11_0, 4, PC_RELATIVE, SIGNED, THUMB_ADR, 0),
    IN_CODE(THM_PC12, 4, PC_RELATIVE, SIGNED, THUMB_LDR12, 0),
    RELOCATION(R_ARM_ABS32_NOI, 4, ABSOLUTE, ANY),
    RELOCATION(R_ARM_REL32_NOI, 4, PC_RELATIVE, ANY),
    IN_CODE(ALU_PC_G0_NC, 4, PC_RELATIVE, ANY, ALU, 0),
    IN_CODE(ALU_PC_G0, 4, PC_RELATIVE, SIGNED, ALU, 0),
    IN_CODE(ALU_PC_G1_NC, 4, PC_RELATIVE, ANY, ALU, 1),
    IN_CODE(ALU_PC_G1, 4, PC_RELATIVE, SIGNED, ALU, 1),
    IN_CODE(ALU_PC_G2, 4, PC_RELATIVE, SIGNED, ALU, 2),
    IN_CODE(LDR_PC_G1, 4, PC_RELATIVE, SIGNED, LDR, 1),
    IN_CODE(LDR_PC_G2, 4, PC_RELATIVE, SIGNED, LDR, 2),
    IN_CODE(LDRS_PC_G0, 4, PC_RELATIVE, SIGNED, LDRS, 0),
    IN_CODE(LDRS_PC_G1, 4, PC_RELATIVE, SIGNED, LDRS, 1),
    IN_CODE(LDRS_PC_G2, 4, PC_RELATIVE, SIGNED, LDRS, 2),
    IN_CODE(LDC_PC_G0, 4, PC_RELATIVE, SIGNED, LDC, 0),
    IN_CODE(LDC_PC_G1, 4, PC_RELATIVE, SIGNED, LDC, 1),
    IN_CODE(LDC_PC_G2, 4, PC_RELATIVE, SIGNED, LDC, 2),
    IN_CODE(ALU_SB_G0_NC, 4, GOT_OFFSET, ANY, ALU, 0),
    IN_CODE(ALU_SB_G0, 4, GOT_OFFSET, SIGNED, ALU, 0),
    IN_CODE(ALU_SB_G1_NC, 4, GOT_OFFSET, ANY, ALU, 1),
    IN_CODE(ALU_SB_G1, 4, GOT_OFFSET, SIGNED, ALU, 1),
    IN_CODE(ALU_SB_G2, 4, GOT_OFFSET, SIGNED, ALU, 2),
    IN_CODE(LDR_SB_G0, 4, GOT_OFFSET, SIGNED, LDR, 0),
    IN_CODE(LDR_SB_G1, 4, GOT_OFFSET, SIGNED, LDR, 1),
    IN_CODE(LDR_SB_G2, 4, GOT_OFFSET, SIGNED, LDR, 2),
    IN_CODE(LDRS_SB_G0, 4, GOT_OFFSET, SIGNED, LDRS, 0),
    IN_CODE(LDRS_SB_G1, 4, GOT_OFFSET, SIGNED, LDRS, 1),
    IN_CODE(LDRS_SB_G2, 4, GOT_OFFSET, SIGNED, LDRS, 2),
    IN_CODE(LDC_SB_G0, 4, GOT_OFFSET, SIGNED, LDC, 0),
    IN_CODE(LDC_SB_G1, 4, GOT_OFFSET, SIGNED, LDC, 1),
    IN_CODE(LDC_SB_G2, 4, GOT_OFFSET, SIGNED, LDC, 2),
    IN_CODE(MOVW_BREL_NC, 4, GOT_OFFSET, ANY, MOVE, 0),
    IN_CODE(MOVT_BREL, 4, GOT_OFFSET, ANY, MOVE, 16),
    IN_CODE(MOVW_BREL, 4, GOT_OFFSET, UNSIGNED, MOVE, 0),
    IN_CODE(THM_MOVW_BREL_NC, 4, GOT_OFFSET, ANY, THUMB_MOVE, 0),
    IN_CODE(THM_MOVT_BREL, 4, GOT_OFFSET, ANY, THUMB_MOVE, 16),
    IN_CODE(THM_MOVW_BREL, 4, GOT_OFFSET, UNSIGNED, THUMB_MOVE, 0),
    RELOCATION(R_ARM_TLS_GOTDESC, 4, TLS_DESC, ANY),
    IN_CODE(TLS_CALL, 4, TLS_DESC_CALL, SIGNED, BRANCH, 0),
    RELOCATION(R_ARM_TLS_DESCSEQ, 0, TLS_DESC_CALL, ANY),
    IN_CODE(THM_TLS_CALL, 4, TLS_DESC_CALL, SIGNED, THUMB_BRANCH24, 0),
    NAME_ONLY(94, PLT32_ABS),
    NAME_ONLY(95, GOT_ABS),
    RELOCATION(R_ARM_GOT_PREL, 4, GOT_SLOT_PC, ANY),
    IN_CODE(GOT_BREL12, 4, GOT_SLOT, SIGNED, LDR, 0),
    IN_CODE(GOTOFF12, 4, GOT_OFFSET, SIGNED, LDR, 0),
    NAME_ONLY(99, GOTRELAX),
    RELOCATION(R_ARM_GNU_VTENTRY, 0, MARKER, ANY),
    RELOCATION(R_ARM_GNU_VTINHERIT, 0, MARKER, ANY),
    IN_CODE(THM_JUMP11, 2, PLT, SIGNED, THUMB_BRANCH11, 0),
    IN_CODE(THM_JUMP8, 2, PLT, SIGNED, THUMB_BRANCH8, 0),
    RELOCATION(R_ARM_TLS_GD32, 4, TLS_GD, ANY),
    RELOCATION(R_ARM_TLS_LDM32, 4, TLS_LD, ANY),
    RELOCATION(R_ARM_TLS_LDO32, 4, TLS_OFFSET, ANY),
    RELOCATION(R_ARM_TLS_IE32, 4, TLS_IE, ANY),
    RELOCATION(R_ARM_TLS_LE32, 4, TLS_LE, ANY),
    IN_CODE(TLS_LDO12, 4, TLS_OFFSET, SIGNED, LDR, 0),
    IN_CODE(TLS_LE12, 4, TLS_LE, SIGNED, LDR, 0),
    NAME_ONLY(111, TLS_IE12GP),
    NAME_ONLY(128, ME_TOO),
    RELOCATION(R_ARM_THM_TLS_DESCSEQ, 0, TLS_DESC_CALL, ANY),
    IN_CODE(THM_ALU_ABS_G0_NC, 2, ABSOLUTE, ANY, THUMB_BYTE, 0),
    IN_CODE(THM_ALU_ABS_G1_NC, 2, ABSOLUTE, ANY, THUMB_BYTE, 8),
    IN_CODE(THM_ALU_ABS_G2_NC, 2, ABSOLUTE, ANY, THUMB_BYTE, 16),
    IN_CODE(THM_ALU_ABS_G3_NC, 2, ABSOLUTE, ANY, THUMB_BYTE, 24),
    IN_CODE(THM_BF16, 4, PC_RELATIVE, SIGNED, THUMB_BF16, 0),
    IN_CODE(THM_BF12, 4, PC_RELATIVE, SIGNED, THUMB_BF12, 0),
    IN_CODE(THM_BF18, 4, PC_RELATIVE, SIGNED, THUMB_BF18, 0),
    RELOCATION(R_ARM_IRELATIVE, 4, DYNAMIC, ANY),
    NAME_ONLY(161, GOTFUNCDESC),
    NAME_ONLY(162, GOTOFFFUNCDESC),
    NAME_ONLY(163, FUNCDESC),
    NAME_ONLY(164, FUNCDESC_VALUE),
    NAME_ONLY(165, TLS_GD32_FDPIC),
    NAME_ONLY(166, TLS_LDM32_FDPIC),
    NAME_ONLY(167, TLS_IE32_FDPIC),
    NAME_ONLY(249, RXPC25),
    NAME_ONLY(250, RSBREL32),
    NAME_ONLY(251, THM_RPC22),
    NAME_ONLY(252, RREL32),
    NAME_ONLY(253, RABS32),
    NAME_ONLY(254, RPC24),
    NAME_ONLY(255, RBASE),
};

static const struct named_value former_names[] = {
    {R_ARM_BASE_PREL, "R_ARM_GOTPC"}, {R_ARM_GOT_BREL, "R_ARM_GOT32"}, {0}};

#define ARM_FLAGS_ARE(version, mask, value, name)                                                  \
  { EF_ARM_EABIMASK | (mask), (version) << 24 | (value), name, 0 }
#define UNRECOGNISED "<Unrecognised flag bits set>"

static const struct header_flag header_flags[] = {
    ARM_FLAG(0, EF_ARM_INTERWORK, "[interworking enabled]"),
    ARM_FLAG(0, EF_ARM_APCS_26, "[APCS-26]"),
    ARM_FLAGS_ARE(0, EF_ARM_APCS_26, 0, "[APCS-32]"),
    ARM_FLAG(0, EF_ARM_VFP_FLOAT, "[VFP float format]"),
    ARM_FLAGS_ARE(0, EF_ARM_VFP_FLOAT | EF_ARM_MAVERICK_FLOAT, EF_ARM_MAVERICK_FLOAT,
                  "[Maverick float format]"),
    ARM_FLAGS_ARE(0, EF_ARM_VFP_FLOAT | EF_ARM_MAVERICK_FLOAT, 0, "[FPA float format]"),
    ARM_FLAG(0, EF_ARM_APCS_FLOAT, "[floats passed in float registers]"),
    ARM_FLAG(0, EF_ARM_NEW_ABI, "[new ABI]"),
    ARM_FLAG(0, EF_ARM_OLD_ABI, "[old ABI]"),
    ARM_FLAG(0, EF_ARM_SOFT_FLOAT, "[software FP]"),
    ARM_FLAG(1, 0, "[Version1 EABI]"),
    ARM_FLAG(2, 0, "[Version2 EABI]"),
    ARM_FLAG(3, 0, "[Version3 EABI]"),
    ARM_FLAG(4, 0, "[Version4 EABI]"),
    ARM_FLAG(5, 0, "[Version5 EABI]"),
    ARM_FLAG(5, EF_ARM_ABI_FLOAT_SOFT, "[soft-float ABI]"),
    ARM_FLAG(5, EF_ARM_ABI_FLOAT_HARD, "[hard-float ABI]"),
    {EF_ARM_BE8, EF_ARM_BE8, "[BE8]", 0},
    {EF_ARM_LE8, EF_ARM_LE8, "[LE8]", 0},
    {EF_ARM_RELEXEC, EF_ARM_RELEXEC, "[relocatable executable]", 0},
    {EF_ARM_PIC, EF_ARM_PIC, "[position independent]", 0},
    ARM_UNKNOWN_FLAGS(0, 0xfbd, UNRECOGNISED),
    ARM_UNKNOWN_FLAGS(4, 0xc00021, UNRECOGNISED),
    ARM_UNKNOWN_FLAGS(5, 0xc00621, UNRECOGNISED),
    {0},
};

/* "$" and a small letter, with an optional suffix after a dot. Old tools used more letters than
   the three of today's mapping symbols. */
static bool is_special_symbol(const char *name) {
  return name[0] == '$' && name[1] >= 'a' && name[1] <= 'z' && (!name[2] || name[2] == '.');
}

enum arm_mode arm_mode_of_symbol(const char *name) {
  if (!is_special_symbol(name))
    return ARM_MODE_NONE;
  switch (name[1]) {
  case 'a':
    return ARM_MODE_ARM;
  case 't':
    return ARM_MODE_THUMB;
  case 'd':
    return ARM_MODE_DATA;
  default:
    return ARM_MODE_NONE;
  }
}

static enum mapping symbol_mapping(const char *name) {
  enum arm_mode mode = arm_mode_of_symbol(name);
  if (mode == ARM_MODE_NONE)
    return MAPPING_NONE;
  return mode == ARM_MODE_DATA ? MAPPING_DATA : MAPPING_CODE;
}

static bool write_addend(const struct relocation_type *type, uint8_t *place, bool big_endian,
                         int64_t addend) {
  return arm_write_addend(type, place, big_endian, addend) == ARM_FITS;
}

#define ARM_TARGET(format, triple_name, is_big_endian)                                             \
  {                                                                                                \
    .format_name = format, .architecture = "arm", .triple = triple_name, .machine = EM_ARM,        \
    .encoding = {.big_endian = is_big_endian}, .max_page_size = 0x1000,                            \
    .relocations = relocations, .relocation_count = COUNT_OF(relocations),                         \
    .dynamic = {.word = R_ARM_ABS32,                                                               \
                .relative = R_ARM_RELATIVE,                                                        \
                .indirect = R_ARM_IRELATIVE,                                                       \
                .copy = R_ARM_COPY,                                                                \
                .got_slot = R_ARM_GLOB_DAT,                                                        \
                .jump_slot = R_ARM_JUMP_SLOT,                                                      \
                .tls_module = R_ARM_TLS_DTPMOD32,                                                  \
                .tls_offset = R_ARM_TLS_DTPOFF32,                                                  \
                .tls_thread_offset = R_ARM_TLS_TPOFF32,                                            \
                .tls_descriptor = R_ARM_TLS_DESC},                                                 \
    .attributes = &arm_attributes, .lists_header_flags = true, .has_mode_bit = true,               \
    .variants = arm_architectures, .header_flags = header_flags, .former_names = former_names,     \
    .little_endian_code_flag = EF_ARM_BE8, .find_plt_entries = arm_find_plt_entries,               \
    .is_special_symbol = is_special_symbol, .symbol_mapping = symbol_mapping,                      \
    .read_addend = arm_read_addend, .write_addend = write_addend,                                  \
    .file_architecture = arm_file_architecture,                                                    \
  }

const struct target arm_target = ARM_TARGET("elf32-littlearm", "arm-linux-gnueabihf", false);
const struct target arm_big_target = ARM_TARGET("elf32-bigarm", "armeb-linux-gnueabihf", true);
