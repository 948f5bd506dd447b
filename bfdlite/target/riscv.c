/* RISC-V, with 64-bit or 32-bit registers. */
#include "bfdlite/target/riscv.h"

#include "bfdlite/target/attributes.h"
#include "bfdlite/target/machines.h"
#include "support/string.h"

#define IN_CODE(type, size, kind, range, field)                                                    \
  [type] = {#type, size, RELOCATION_##kind, RANGE_##range, RISCV_FIELD_##field, .shift = 0}

/* For a type that riscv.h numbers. */
#define NEWER(type, size, kind, range, field)                                                      \
  [type] = {"R_" #type, size, RELOCATION_##kind, RANGE_##range, RISCV_FIELD_##field, .shift = 0}

/* The operand of DW_CFA_advance_loc, which shares its byte with the opcode. */
#define SIX_BITS(type, kind) [type] = {#type, 1, RELOCATION_##kind, RANGE_ANY, .kept_bits = 0xc0}

static const struct relocation_type relocations[] = {
    RELOCATION(R_RISCV_NONE, 0, NONE, ANY),
    RELOCATION(R_RISCV_32, 4, ABSOLUTE, EITHER),
    RELOCATION(R_RISCV_64, 8, ABSOLUTE, ANY),
    RELOCATION(R_RISCV_RELATIVE, 0, DYNAMIC, ANY),
    RELOCATION(R_RISCV_COPY, 0, DYNAMIC, ANY),
    RELOCATION(R_RISCV_JUMP_SLOT, 0, DYNAMIC, ANY),
    RELOCATION(R_RISCV_TLS_DTPMOD32, 4, DYNAMIC, ANY),
    RELOCATION(R_RISCV_TLS_DTPMOD64, 8, DYNAMIC, ANY),
    RELOCATION(R_RISCV_TLS_DTPREL32, 4, TLS_OFFSET, ANY),
    RELOCATION(R_RISCV_TLS_DTPREL64, 8, TLS_OFFSET, ANY),
    RELOCATION(R_RISCV_TLS_TPREL32, 4, DYNAMIC, ANY),
    RELOCATION(R_RISCV_TLS_TPREL64, 8, DYNAMIC, ANY),
    IN_CODE(R_RISCV_BRANCH, 4, PLT, SIGNED, BRANCH),
    IN_CODE(R_RISCV_JAL, 4, PLT, SIGNED, JUMP),
    IN_CODE(R_RISCV_CALL, 8, PLT, SIGNED, CALL),
    IN_CODE(R_RISCV_CALL_PLT, 8, PLT, SIGNED, CALL),
    IN_CODE(R_RISCV_GOT_HI20, 4, GOT_SLOT_PC, SIGNED, UPPER),
    IN_CODE(R_RISCV_TLS_GOT_HI20, 4, TLS_IE, SIGNED, UPPER),
    IN_CODE(R_RISCV_TLS_GD_HI20, 4, TLS_GD, SIGNED, UPPER),
    IN_CODE(R_RISCV_PCREL_HI20, 4, PC_RELATIVE, SIGNED, UPPER),
    /* The symbol of these two marks the auipc whose value they complete. */
    IN_CODE(R_RISCV_PCREL_LO12_I, 4, PC_RELATIVE, ANY, LOW),
    IN_CODE(R_RISCV_PCREL_LO12_S, 4, PC_RELATIVE, ANY, STORE),
    IN_CODE(R_RISCV_HI20, 4, ABSOLUTE, SIGNED, UPPER),
    IN_CODE(R_RISCV_LO12_I, 4, ABSOLUTE, ANY, LOW),
    IN_CODE(R_RISCV_LO12_S, 4, ABSOLUTE, ANY, STORE),
    IN_CODE(R_RISCV_TPREL_HI20, 4, TLS_LE, SIGNED, UPPER),
    IN_CODE(R_RISCV_TPREL_LO12_I, 4, TLS_LE, ANY, LOW),
    IN_CODE(R_RISCV_TPREL_LO12_S, 4, TLS_LE, ANY, STORE),
    RELOCATION(R_RISCV_TPREL_ADD, 0, MARKER, ANY),
    RELOCATION(R_RISCV_ADD8, 1, ADD, ANY),
    RELOCATION(R_RISCV_ADD16, 2, ADD, ANY),
    RELOCATION(R_RISCV_ADD32, 4, ADD, ANY),
    RELOCATION(R_RISCV_ADD64, 8, ADD, ANY),
    RELOCATION(R_RISCV_SUB8, 1, SUBTRACT, ANY),
    RELOCATION(R_RISCV_SUB16, 2, SUBTRACT, ANY),
    RELOCATION(R_RISCV_SUB32, 4, SUBTRACT, ANY),
    RELOCATION(R_RISCV_SUB64, 8, SUBTRACT, ANY),
    RELOCATION(R_RISCV_ALIGN, 0, MARKER, ANY),
    IN_CODE(R_RISCV_RVC_BRANCH, 2, PLT, SIGNED, SHORT_BRANCH),
    IN_CODE(R_RISCV_RVC_JUMP, 2, PLT, SIGNED, SHORT_JUMP),
    IN_CODE(R_RISCV_RVC_LUI, 2, ABSOLUTE, SIGNED, SHORT_UPPER),
    IN_CODE(R_RISCV_GPREL_I, 4, ABSOLUTE, SIGNED, LOW),
    IN_CODE(R_RISCV_GPREL_S, 4, ABSOLUTE, SIGNED, STORE),
    IN_CODE(R_RISCV_TPREL_I, 4, TLS_LE, SIGNED, LOW),
    IN_CODE(R_RISCV_TPREL_S, 4, TLS_LE, SIGNED, STORE),
    RELOCATION(R_RISCV_RELAX, 0, MARKER, ANY),
    SIX_BITS(R_RISCV_SUB6, SUBTRACT),
    SIX_BITS(R_RISCV_SET6, ABSOLUTE),
    RELOCATION(R_RISCV_SET8, 1, ABSOLUTE, ANY),
    RELOCATION(R_RISCV_SET16, 2, ABSOLUTE, ANY),
    RELOCATION(R_RISCV_SET32, 4, ABSOLUTE, ANY),
    RELOCATION(R_RISCV_32_PCREL, 4, PC_RELATIVE, SIGNED),
    RELOCATION(R_RISCV_IRELATIVE, 0, DYNAMIC, ANY),
    NEWER(RISCV_TLSDESC, 0, DYNAMIC, ANY, DATA),
    NEWER(RISCV_GOT32_PCREL, 4, GOT_SLOT_PC, SIGNED, DATA),
    NEWER(RISCV_PLT32, 4, PLT, SIGNED, DATA),
    NEWER(RISCV_SET_ULEB128, 0, MARKER, ANY, DATA),
    NEWER(RISCV_SUB_ULEB128, 0, MARKER, ANY, DATA),
    NEWER(RISCV_TLSDESC_HI20, 4, TLS_DESC, SIGNED, UPPER),
    /* The symbol of these three marks the auipc that starts their sequence. */
    NEWER(RISCV_TLSDESC_LOAD_LO12, 4, PC_RELATIVE, ANY, LOW),
    NEWER(RISCV_TLSDESC_ADD_LO12, 4, PC_RELATIVE, ANY, LOW),
    NEWER(RISCV_TLSDESC_CALL, 0, MARKER, ANY, DATA),
};

/* "$x" may go on to name the extensions that the code uses. */
static enum mapping symbol_mapping(const char *name) {
  if (name[0] != '$')
    return MAPPING_NONE;
  if (same_text(name, "$d"))
    return MAPPING_DATA;
  return same_text(name, "$x") || starts_with(name, "$xrv") ? MAPPING_CODE : MAPPING_NONE;
}

/* Objects keep the compiler's own labels, since the linker moves code. */
static bool is_special_symbol(const char *name) {
  return !name[0] || (name[0] == '.' && (name[1] == 'L' || name[1] == '.')) ||
         symbol_mapping(name) != MAPPING_NONE;
}

/* ".L0 " is what assemblers call the labels that they make up. */
static bool is_code_label(const char *name) { return name[0] == '.' && !same_text(name, ".L0 "); }

#define RISCV_TARGET(bits, order, suffix, is_big_endian)                                           \
  {                                                                                                \
    .format_name = "elf" #bits "-" order "riscv", .architecture = "riscv:rv" #bits,                \
    .triple = "riscv" #bits suffix "-linux-gnu", .machine = EM_RISCV,                              \
    .encoding = {.is_64 = (bits) == 64, .big_endian = (is_big_endian)}, .uses_addends = true,      \
    .max_page_size = 0x1000, .relocations = relocations,                                           \
    .relocation_count = COUNT_OF(relocations),                                                     \
    .dynamic = {.word = R_RISCV_##bits,                                                            \
                .relative = R_RISCV_RELATIVE,                                                      \
                .indirect = R_RISCV_IRELATIVE,                                                     \
                .copy = R_RISCV_COPY,                                                              \
                .got_slot = R_RISCV_##bits,                                                        \
                .jump_slot = R_RISCV_JUMP_SLOT,                                                    \
                .tls_module = R_RISCV_TLS_DTPMOD##bits,                                            \
                .tls_offset = R_RISCV_TLS_DTPREL##bits,                                            \
                .tls_thread_offset = R_RISCV_TLS_TPREL##bits,                                      \
                .tls_descriptor = RISCV_TLSDESC},                                                  \
    .attributes = &riscv_attributes, .find_plt_entries = riscv_find_plt_entries,                   \
    .is_special_symbol = is_special_symbol, .is_code_label = is_code_label,                        \
    .symbol_mapping = symbol_mapping,                                                              \
  }

const struct target riscv64_target = RISCV_TARGET(64, "little", "", false);
const struct target riscv32_target = RISCV_TARGET(32, "little", "", false);

/* Only data is big-endian in these. */
const struct target riscv64_big_target = RISCV_TARGET(64, "big", "be", true);
const struct target riscv32_big_target = RISCV_TARGET(32, "big", "be", true);
