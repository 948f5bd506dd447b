/* AArch64, in either byte order, with pointers of 64 bits or of 32. */
#include "bfdlite/target/aarch64.h"

#include "bfdlite/target/attributes.h"
#include "bfdlite/target/machines.h"

/* A relocation of an instruction, whose FIELD takes the value from bit SHIFT up. */
#define IN_CODE(name, kind, range, field, shift)                                                   \
  [R_AARCH64_##name] = {                                                                           \
      "R_AARCH64_" #name, 4, RELOCATION_##kind, RANGE_##range, AARCH64_FIELD_##field, shift, 0, 0}

static const struct relocation_type relocations[] = {
    RELOCATION(R_AARCH64_NONE, 0, NONE, ANY),
    RELOCATION(R_AARCH64_NULL, 0, NONE, ANY),
    RELOCATION(R_AARCH64_ABS64, 8, ABSOLUTE, ANY),
    RELOCATION(R_AARCH64_ABS32, 4, ABSOLUTE, EITHER),
    RELOCATION(R_AARCH64_ABS16, 2, ABSOLUTE, EITHER),
    RELOCATION(R_AARCH64_PREL64, 8, PC_RELATIVE, ANY),
    RELOCATION(R_AARCH64_PREL32, 4, PC_RELATIVE, SIGNED),
    RELOCATION(R_AARCH64_PREL16, 2, PC_RELATIVE, SIGNED),
    IN_CODE(MOVW_UABS_G0, ABSOLUTE, UNSIGNED, MOVE, 0),
    IN_CODE(MOVW_UABS_G0_NC, ABSOLUTE, ANY, MOVE, 0),
    IN_CODE(MOVW_UABS_G1, ABSOLUTE, UNSIGNED, MOVE, 16),
    IN_CODE(MOVW_UABS_G1_NC, ABSOLUTE, ANY, MOVE, 16),
    IN_CODE(MOVW_UABS_G2, ABSOLUTE, UNSIGNED, MOVE, 32),
    IN_CODE(MOVW_UABS_G2_NC, ABSOLUTE, ANY, MOVE, 32),
    IN_CODE(MOVW_UABS_G3, ABSOLUTE, ANY, MOVE, 48),
    IN_CODE(MOVW_SABS_G0, ABSOLUTE, SIGNED, SIGNED_MOVE, 0),
    IN_CODE(MOVW_SABS_G1, ABSOLUTE, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(MOVW_SABS_G2, ABSOLUTE, SIGNED, SIGNED_MOVE, 32),
    IN_CODE(LD_PREL_LO19, PC_RELATIVE, SIGNED, OFFSET19, 2),
    IN_CODE(ADR_PREL_LO21, PC_RELATIVE, SIGNED, ADDRESS, 0),
    IN_CODE(ADR_PREL_PG_HI21, PC_RELATIVE, SIGNED, PAGE, 12),
    IN_CODE(ADR_PREL_PG_HI21_NC, PC_RELATIVE, ANY, PAGE, 12),
    IN_CODE(ADD_ABS_LO12_NC, ABSOLUTE, ANY, ADD, 0),
    IN_CODE(LDST8_ABS_LO12_NC, ABSOLUTE, ANY, LOAD, 0),
    IN_CODE(TSTBR14, PLT, SIGNED, OFFSET14, 2),
    IN_CODE(CONDBR19, PLT, SIGNED, OFFSET19, 2),
    IN_CODE(JUMP26, PLT, SIGNED, OFFSET26, 2),
    IN_CODE(CALL26, PLT, SIGNED, OFFSET26, 2),
    IN_CODE(LDST16_ABS_LO12_NC, ABSOLUTE, ANY, LOAD, 1),
    IN_CODE(LDST32_ABS_LO12_NC, ABSOLUTE, ANY, LOAD, 2),
    IN_CODE(LDST64_ABS_LO12_NC, ABSOLUTE, ANY, LOAD, 3),
    IN_CODE(MOVW_PREL_G0, PC_RELATIVE, SIGNED, SIGNED_MOVE, 0),
    IN_CODE(MOVW_PREL_G0_NC, PC_RELATIVE, ANY, MOVE, 0),
    IN_CODE(MOVW_PREL_G1, PC_RELATIVE, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(MOVW_PREL_G1_NC, PC_RELATIVE, ANY, MOVE, 16),
    IN_CODE(MOVW_PREL_G2, PC_RELATIVE, SIGNED, SIGNED_MOVE, 32),
    IN_CODE(MOVW_PREL_G2_NC, PC_RELATIVE, ANY, MOVE, 32),
    IN_CODE(MOVW_PREL_G3, PC_RELATIVE, ANY, SIGNED_MOVE, 48),
    IN_CODE(LDST128_ABS_LO12_NC, ABSOLUTE, ANY, LOAD, 4),
    IN_CODE(MOVW_GOTOFF_G0, GOT_SLOT, SIGNED, SIGNED_MOVE, 0),
    IN_CODE(MOVW_GOTOFF_G0_NC, GOT_SLOT, ANY, MOVE, 0),
    IN_CODE(MOVW_GOTOFF_G1, GOT_SLOT, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(MOVW_GOTOFF_G1_NC, GOT_SLOT, ANY, MOVE, 16),
    IN_CODE(MOVW_GOTOFF_G2, GOT_SLOT, SIGNED, SIGNED_MOVE, 32),
    IN_CODE(MOVW_GOTOFF_G2_NC, GOT_SLOT, ANY, MOVE, 32),
    IN_CODE(MOVW_GOTOFF_G3, GOT_SLOT, ANY, SIGNED_MOVE, 48),
    RELOCATION(R_AARCH64_GOTREL64, 8, GOT_OFFSET, ANY),
    RELOCATION(R_AARCH64_GOTREL32, 4, GOT_OFFSET, SIGNED),
    IN_CODE(GOT_LD_PREL19, GOT_SLOT_PC, SIGNED, OFFSET19, 2),
    IN_CODE(LD64_GOTOFF_LO15, GOT_SLOT, UNSIGNED, LOAD15, 3),
    IN_CODE(ADR_GOT_PAGE, GOT_SLOT_PC, SIGNED, PAGE, 12),
    IN_CODE(LD64_GOT_LO12_NC, GOT_SLOT_PC, ANY, LOAD, 3),
    IN_CODE(LD64_GOTPAGE_LO15, GOT_SLOT, UNSIGNED, LOAD15, 3),
    [AARCH64_PLT32] = {"R_AARCH64_PLT32", 4, RELOCATION_PLT, .range = RANGE_SIGNED},
    [AARCH64_GOTPCREL32] = {"R_AARCH64_GOTPCREL32", 4, RELOCATION_GOT_SLOT_PC,
                            .range = RANGE_SIGNED},
    IN_CODE(TLSGD_ADR_PREL21, TLS_GD, SIGNED, ADDRESS, 0),
    IN_CODE(TLSGD_ADR_PAGE21, TLS_GD, SIGNED, PAGE, 12),
    IN_CODE(TLSGD_ADD_LO12_NC, TLS_GD, ANY, ADD, 0),
    IN_CODE(TLSGD_MOVW_G1, TLS_GD, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSGD_MOVW_G0_NC, TLS_GD, ANY, MOVE, 0),
    IN_CODE(TLSLD_ADR_PREL21, TLS_LD, SIGNED, ADDRESS, 0),
    IN_CODE(TLSLD_ADR_PAGE21, TLS_LD, SIGNED, PAGE, 12),
    IN_CODE(TLSLD_ADD_LO12_NC, TLS_LD, ANY, ADD, 0),
    IN_CODE(TLSLD_MOVW_G1, TLS_LD, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSLD_MOVW_G0_NC, TLS_LD, ANY, MOVE, 0),
    IN_CODE(TLSLD_LD_PREL19, TLS_LD, SIGNED, OFFSET19, 2),
    IN_CODE(TLSLD_MOVW_DTPREL_G2, TLS_OFFSET, SIGNED, SIGNED_MOVE, 32),
    IN_CODE(TLSLD_MOVW_DTPREL_G1, TLS_OFFSET, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSLD_MOVW_DTPREL_G1_NC, TLS_OFFSET, ANY, MOVE, 16),
    IN_CODE(TLSLD_MOVW_DTPREL_G0, TLS_OFFSET, SIGNED, SIGNED_MOVE, 0),
    IN_CODE(TLSLD_MOVW_DTPREL_G0_NC, TLS_OFFSET, ANY, MOVE, 0),
    IN_CODE(TLSLD_ADD_DTPREL_HI12, TLS_OFFSET, UNSIGNED, ADD, 12),
    IN_CODE(TLSLD_ADD_DTPREL_LO12, TLS_OFFSET, UNSIGNED, ADD, 0),
    IN_CODE(TLSLD_ADD_DTPREL_LO12_NC, TLS_OFFSET, ANY, ADD, 0),
    IN_CODE(TLSLD_LDST8_DTPREL_LO12, TLS_OFFSET, UNSIGNED, LOAD, 0),
    IN_CODE(TLSLD_LDST8_DTPREL_LO12_NC, TLS_OFFSET, ANY, LOAD, 0),
    IN_CODE(TLSLD_LDST16_DTPREL_LO12, TLS_OFFSET, UNSIGNED, LOAD, 1),
    IN_CODE(TLSLD_LDST16_DTPREL_LO12_NC, TLS_OFFSET, ANY, LOAD, 1),
    IN_CODE(TLSLD_LDST32_DTPREL_LO12, TLS_OFFSET, UNSIGNED, LOAD, 2),
    IN_CODE(TLSLD_LDST32_DTPREL_LO12_NC, TLS_OFFSET, ANY, LOAD, 2),
    IN_CODE(TLSLD_LDST64_DTPREL_LO12, TLS_OFFSET, UNSIGNED, LOAD, 3),
    IN_CODE(TLSLD_LDST64_DTPREL_LO12_NC, TLS_OFFSET, ANY, LOAD, 3),
    IN_CODE(TLSIE_MOVW_GOTTPREL_G1, TLS_IE, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSIE_MOVW_GOTTPREL_G0_NC, TLS_IE, ANY, MOVE, 0),
    IN_CODE(TLSIE_ADR_GOTTPREL_PAGE21, TLS_IE, SIGNED, PAGE, 12),
    IN_CODE(TLSIE_LD64_GOTTPREL_LO12_NC, TLS_IE, ANY, LOAD, 3),
    IN_CODE(TLSIE_LD_GOTTPREL_PREL19, TLS_IE, SIGNED, OFFSET19, 2),
    IN_CODE(TLSLE_MOVW_TPREL_G2, TLS_LE, SIGNED, SIGNED_MOVE, 32),
    IN_CODE(TLSLE_MOVW_TPREL_G1, TLS_LE, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSLE_MOVW_TPREL_G1_NC, TLS_LE, ANY, MOVE, 16),
    IN_CODE(TLSLE_MOVW_TPREL_G0, TLS_LE, SIGNED, SIGNED_MOVE, 0),
    IN_CODE(TLSLE_MOVW_TPREL_G0_NC, TLS_LE, ANY, MOVE, 0),
    IN_CODE(TLSLE_ADD_TPREL_HI12, TLS_LE, UNSIGNED, ADD, 12),
    IN_CODE(TLSLE_ADD_TPREL_LO12, TLS_LE, UNSIGNED, ADD, 0),
    IN_CODE(TLSLE_ADD_TPREL_LO12_NC, TLS_LE, ANY, ADD, 0),
    IN_CODE(TLSLE_LDST8_TPREL_LO12, TLS_LE, UNSIGNED, LOAD, 0),
    IN_CODE(TLSLE_LDST8_TPREL_LO12_NC, TLS_LE, ANY, LOAD, 0),
    IN_CODE(TLSLE_LDST16_TPREL_LO12, TLS_LE, UNSIGNED, LOAD, 1),
    IN_CODE(TLSLE_LDST16_TPREL_LO12_NC, TLS_LE, ANY, LOAD, 1),
    IN_CODE(TLSLE_LDST32_TPREL_LO12, TLS_LE, UNSIGNED, LOAD, 2),
    IN_CODE(TLSLE_LDST32_TPREL_LO12_NC, TLS_LE, ANY, LOAD, 2),
    IN_CODE(TLSLE_LDST64_TPREL_LO12, TLS_LE, UNSIGNED, LOAD, 3),
    IN_CODE(TLSLE_LDST64_TPREL_LO12_NC, TLS_LE, ANY, LOAD, 3),
    IN_CODE(TLSDESC_LD_PREL19, TLS_DESC, SIGNED, OFFSET19, 2),
    IN_CODE(TLSDESC_ADR_PREL21, TLS_DESC, SIGNED, ADDRESS, 0),
    IN_CODE(TLSDESC_ADR_PAGE21, TLS_DESC, SIGNED, PAGE, 12),
    IN_CODE(TLSDESC_LD64_LO12, TLS_DESC, ANY, LOAD, 3),
    IN_CODE(TLSDESC_ADD_LO12, TLS_DESC, ANY, ADD, 0),
    IN_CODE(TLSDESC_OFF_G1, TLS_DESC, SIGNED, SIGNED_MOVE, 16),
    IN_CODE(TLSDESC_OFF_G0_NC, TLS_DESC, ANY, MOVE, 0),
    RELOCATION(R_AARCH64_TLSDESC_LDR, 0, TLS_DESC_CALL, ANY),
    RELOCATION(R_AARCH64_TLSDESC_ADD, 0, TLS_DESC_CALL, ANY),
    RELOCATION(R_AARCH64_TLSDESC_CALL, 0, TLS_DESC_CALL, ANY),
    IN_CODE(TLSLE_LDST128_TPREL_LO12, TLS_LE, UNSIGNED, LOAD, 4),
    IN_CODE(TLSLE_LDST128_TPREL_LO12_NC, TLS_LE, ANY, LOAD, 4),
    IN_CODE(TLSLD_LDST128_DTPREL_LO12, TLS_OFFSET, UNSIGNED, LOAD, 4),
    IN_CODE(TLSLD_LDST128_DTPREL_LO12_NC, TLS_OFFSET, ANY, LOAD, 4),
    RELOCATION(R_AARCH64_COPY, 0, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_GLOB_DAT, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_JUMP_SLOT, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_RELATIVE, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_TLS_DTPMOD64, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_TLS_DTPREL64, 8, TLS_OFFSET, ANY),
    RELOCATION(R_AARCH64_TLS_TPREL64, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_TLSDESC, 8, DYNAMIC, ANY),
    RELOCATION(R_AARCH64_IRELATIVE, 8, DYNAMIC, ANY),
};

/* "$x" and "$d" mark where code and data start. They may have a suffix after a dot. */
static enum mapping symbol_mapping(const char *name) {
  if (name[0] != '$' || (name[1] != 'x' && name[1] != 'd') || (name[2] && name[2] != '.'))
    return MAPPING_NONE;
  return name[1] == 'x' ? MAPPING_CODE : MAPPING_DATA;
}

static bool is_special_symbol(const char *name) { return symbol_mapping(name) != MAPPING_NONE; }

#define AARCH64_TARGET(format, triple_name, is_big_endian)                                         \
  {                                                                                                \
    .format_name = format, .architecture = "aarch64", .triple = triple_name,                       \
    .machine = EM_AARCH64, .encoding = {.is_64 = true, .big_endian = is_big_endian},               \
    .uses_addends = true, .max_page_size = 0x10000, .relocations = relocations,                    \
    .relocation_count = COUNT_OF(relocations),                                                     \
    .dynamic = {.word = R_AARCH64_ABS64,                                                           \
                .relative = R_AARCH64_RELATIVE,                                                    \
                .indirect = R_AARCH64_IRELATIVE,                                                   \
                .copy = R_AARCH64_COPY,                                                            \
                .got_slot = R_AARCH64_GLOB_DAT,                                                    \
                .jump_slot = R_AARCH64_JUMP_SLOT,                                                  \
                .tls_module = R_AARCH64_TLS_DTPMOD64,                                              \
                .tls_offset = R_AARCH64_TLS_DTPREL64,                                              \
                .tls_thread_offset = R_AARCH64_TLS_TPREL64,                                        \
                .tls_descriptor = R_AARCH64_TLSDESC},                                              \
    .attributes = &aarch64_attributes, .lists_header_flags = true,                                 \
    .find_plt_entries = aarch64_find_plt_entries, .is_special_symbol = is_special_symbol,          \
    .symbol_mapping = symbol_mapping,                                                              \
  }

const struct target aarch64_target =
    AARCH64_TARGET("elf64-littleaarch64", "aarch64-linux-gnu", false);
const struct target aarch64_big_target =
    AARCH64_TARGET("elf64-bigaarch64", "aarch64_be-linux-gnu", true);

/* ld does not link these, so they lack its facts. */
#define ILP32_TARGET(format, triple_name, is_big_endian)                                           \
  {                                                                                                \
    .format_name = format, .architecture = "aarch64:ilp32", .triple = triple_name,                 \
    .machine = EM_AARCH64, .encoding = {.big_endian = is_big_endian}, .uses_addends = true,        \
    .max_page_size = 0x10000, .relocations = aarch64_ilp32_relocations,                            \
    .relocation_count = AARCH64_ILP32_RELOCATION_COUNT, .attributes = &aarch64_attributes,         \
    .lists_header_flags = true, .is_special_symbol = is_special_symbol,                            \
    .symbol_mapping = symbol_mapping,                                                              \
  }

const struct target aarch64_ilp32_target =
    ILP32_TARGET("elf32-littleaarch64", "aarch64-linux-gnu_ilp32", false);
const struct target aarch64_ilp32_big_target =
    ILP32_TARGET("elf32-bigaarch64", "aarch64_be-linux-gnu_ilp32", true);
