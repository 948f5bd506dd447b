/* The relocations of AArch64 with 32-bit pointers. */
#include "bfdlite/target/aarch64.h"

/* Each row has a number, a name, the type that does its job with 64-bit pointers, and the facts. */
#define SAME(number, name, ...) ROW(number, name, name, __VA_ARGS__)
#define ROWS                                                                                       \
  SAME(1, ABS32, 4, ABSOLUTE, EITHER, DATA, 0)                                                     \
  SAME(2, ABS16, 2, ABSOLUTE, EITHER, DATA, 0)                                                     \
  SAME(3, PREL32, 4, PC_RELATIVE, SIGNED, DATA, 0)                                                 \
  SAME(4, PREL16, 2, PC_RELATIVE, SIGNED, DATA, 0)                                                 \
  SAME(5, MOVW_UABS_G0, 4, ABSOLUTE, UNSIGNED, MOVE, 0)                                            \
  SAME(6, MOVW_UABS_G0_NC, 4, ABSOLUTE, ANY, MOVE, 0)                                              \
  SAME(7, MOVW_UABS_G1, 4, ABSOLUTE, UNSIGNED, MOVE, 16)                                           \
  SAME(8, MOVW_SABS_G0, 4, ABSOLUTE, SIGNED, SIGNED_MOVE, 0)                                       \
  SAME(9, LD_PREL_LO19, 4, PC_RELATIVE, SIGNED, OFFSET19, 2)                                       \
  SAME(10, ADR_PREL_LO21, 4, PC_RELATIVE, SIGNED, ADDRESS, 0)                                      \
  SAME(11, ADR_PREL_PG_HI21, 4, PC_RELATIVE, SIGNED, PAGE, 12)                                     \
  SAME(12, ADD_ABS_LO12_NC, 4, ABSOLUTE, ANY, ADD, 0)                                              \
  SAME(13, LDST8_ABS_LO12_NC, 4, ABSOLUTE, ANY, LOAD, 0)                                           \
  SAME(14, LDST16_ABS_LO12_NC, 4, ABSOLUTE, ANY, LOAD, 1)                                          \
  SAME(15, LDST32_ABS_LO12_NC, 4, ABSOLUTE, ANY, LOAD, 2)                                          \
  SAME(16, LDST64_ABS_LO12_NC, 4, ABSOLUTE, ANY, LOAD, 3)                                          \
  SAME(17, LDST128_ABS_LO12_NC, 4, ABSOLUTE, ANY, LOAD, 4)                                         \
  SAME(18, TSTBR14, 4, PLT, SIGNED, OFFSET14, 2)                                                   \
  SAME(19, CONDBR19, 4, PLT, SIGNED, OFFSET19, 2)                                                  \
  SAME(20, JUMP26, 4, PLT, SIGNED, OFFSET26, 2)                                                    \
  SAME(21, CALL26, 4, PLT, SIGNED, OFFSET26, 2)                                                    \
  SAME(22, MOVW_PREL_G0, 4, PC_RELATIVE, SIGNED, SIGNED_MOVE, 0)                                   \
  SAME(23, MOVW_PREL_G0_NC, 4, PC_RELATIVE, ANY, MOVE, 0)                                          \
  SAME(24, MOVW_PREL_G1, 4, PC_RELATIVE, SIGNED, SIGNED_MOVE, 16)                                  \
  SAME(25, GOT_LD_PREL19, 4, GOT_SLOT_PC, SIGNED, OFFSET19, 2)                                     \
  SAME(26, ADR_GOT_PAGE, 4, GOT_SLOT_PC, SIGNED, PAGE, 12)                                         \
  ROW(27, LD32_GOT_LO12_NC, LD64_GOT_LO12_NC, 4, GOT_SLOT_PC, ANY, LOAD, 2)                        \
  ROW(28, LD32_GOTPAGE_LO14, LD64_GOTPAGE_LO15, 4, GOT_SLOT, UNSIGNED, LOAD15, 2)                  \
  SAME(80, TLSGD_ADR_PREL21, 4, TLS_GD, SIGNED, ADDRESS, 0)                                        \
  SAME(81, TLSGD_ADR_PAGE21, 4, TLS_GD, SIGNED, PAGE, 12)                                          \
  SAME(82, TLSGD_ADD_LO12_NC, 4, TLS_GD, ANY, ADD, 0)                                              \
  SAME(83, TLSLD_ADR_PREL21, 4, TLS_LD, SIGNED, ADDRESS, 0)                                        \
  SAME(84, TLSLD_ADR_PAGE21, 4, TLS_LD, SIGNED, PAGE, 12)                                          \
  SAME(85, TLSLD_ADD_LO12_NC, 4, TLS_LD, ANY, ADD, 0)                                              \
  SAME(87, TLSLD_MOVW_DTPREL_G1, 4, TLS_OFFSET, SIGNED, SIGNED_MOVE, 16)                           \
  SAME(88, TLSLD_MOVW_DTPREL_G0, 4, TLS_OFFSET, SIGNED, SIGNED_MOVE, 0)                            \
  SAME(89, TLSLD_MOVW_DTPREL_G0_NC, 4, TLS_OFFSET, ANY, MOVE, 0)                                   \
  SAME(90, TLSLD_ADD_DTPREL_HI12, 4, TLS_OFFSET, UNSIGNED, ADD, 12)                                \
  SAME(91, TLSLD_ADD_DTPREL_LO12, 4, TLS_OFFSET, UNSIGNED, ADD, 0)                                 \
  SAME(92, TLSLD_ADD_DTPREL_LO12_NC, 4, TLS_OFFSET, ANY, ADD, 0)                                   \
  SAME(103, TLSIE_ADR_GOTTPREL_PAGE21, 4, TLS_IE, SIGNED, PAGE, 12)                                \
  ROW(104, TLSIE_LD32_GOTTPREL_LO12_NC, TLSIE_LD64_GOTTPREL_LO12_NC, 4, TLS_IE, ANY, LOAD, 2)      \
  SAME(105, TLSIE_LD_GOTTPREL_PREL19, 4, TLS_IE, SIGNED, OFFSET19, 2)                              \
  SAME(106, TLSLE_MOVW_TPREL_G1, 4, TLS_LE, SIGNED, SIGNED_MOVE, 16)                               \
  SAME(107, TLSLE_MOVW_TPREL_G0, 4, TLS_LE, SIGNED, SIGNED_MOVE, 0)                                \
  SAME(108, TLSLE_MOVW_TPREL_G0_NC, 4, TLS_LE, ANY, MOVE, 0)                                       \
  SAME(109, TLSLE_ADD_TPREL_HI12, 4, TLS_LE, UNSIGNED, ADD, 12)                                    \
  SAME(110, TLSLE_ADD_TPREL_LO12, 4, TLS_LE, UNSIGNED, ADD, 0)                                     \
  SAME(111, TLSLE_ADD_TPREL_LO12_NC, 4, TLS_LE, ANY, ADD, 0)                                       \
  SAME(112, TLSLE_LDST8_TPREL_LO12, 4, TLS_LE, UNSIGNED, LOAD, 0)                                  \
  SAME(113, TLSLE_LDST8_TPREL_LO12_NC, 4, TLS_LE, ANY, LOAD, 0)                                    \
  SAME(114, TLSLE_LDST16_TPREL_LO12, 4, TLS_LE, UNSIGNED, LOAD, 1)                                 \
  SAME(115, TLSLE_LDST16_TPREL_LO12_NC, 4, TLS_LE, ANY, LOAD, 1)                                   \
  SAME(116, TLSLE_LDST32_TPREL_LO12, 4, TLS_LE, UNSIGNED, LOAD, 2)                                 \
  SAME(117, TLSLE_LDST32_TPREL_LO12_NC, 4, TLS_LE, ANY, LOAD, 2)                                   \
  SAME(118, TLSLE_LDST64_TPREL_LO12, 4, TLS_LE, UNSIGNED, LOAD, 3)                                 \
  SAME(119, TLSLE_LDST64_TPREL_LO12_NC, 4, TLS_LE, ANY, LOAD, 3)                                   \
  SAME(122, TLSDESC_LD_PREL19, 4, TLS_DESC, SIGNED, OFFSET19, 2)                                   \
  SAME(123, TLSDESC_ADR_PREL21, 4, TLS_DESC, SIGNED, ADDRESS, 0)                                   \
  SAME(124, TLSDESC_ADR_PAGE21, 4, TLS_DESC, SIGNED, PAGE, 12)                                     \
  ROW(125, TLSDESC_LD32_LO12_NC, TLSDESC_LD64_LO12, 4, TLS_DESC, ANY, LOAD, 2)                     \
  SAME(126, TLSDESC_ADD_LO12, 4, TLS_DESC, ANY, ADD, 0)                                            \
  SAME(127, TLSDESC_CALL, 0, TLS_DESC_CALL, ANY, DATA, 0)                                          \
  SAME(180, COPY, 0, DYNAMIC, ANY, DATA, 0)                                                        \
  SAME(181, GLOB_DAT, 4, DYNAMIC, ANY, DATA, 0)                                                    \
  SAME(182, JUMP_SLOT, 4, DYNAMIC, ANY, DATA, 0)                                                   \
  SAME(183, RELATIVE, 4, DYNAMIC, ANY, DATA, 0)                                                    \
  ROW(184, TLS_DTPMOD, TLS_DTPMOD64, 4, DYNAMIC, ANY, DATA, 0)                                     \
  ROW(185, TLS_DTPREL, TLS_DTPREL64, 4, TLS_OFFSET, ANY, DATA, 0)                                  \
  ROW(186, TLS_TPREL, TLS_TPREL64, 4, DYNAMIC, ANY, DATA, 0)                                       \
  SAME(187, TLSDESC, 4, DYNAMIC, ANY, DATA, 0)                                                     \
  SAME(188, IRELATIVE, 4, DYNAMIC, ANY, DATA, 0)

#define ROW(number, name, twin, size, kind, range, field, shift)                                   \
  [number] = {"R_AARCH64_P32_" #name, size,  RELOCATION_##kind, RANGE_##range,                     \
              AARCH64_FIELD_##field,  shift, .bias = 0},

const struct relocation_type aarch64_ilp32_relocations[AARCH64_ILP32_RELOCATION_COUNT] = {
    {"R_AARCH64_NONE", 0, RELOCATION_NONE, .range = RANGE_ANY}, ROWS};

#undef ROW
#define ROW(number, name, twin, ...) [R_AARCH64_##twin] = (number),

uint32_t aarch64_ilp32_type(uint32_t type) {
  static const uint8_t twins[] = {ROWS};
  return type < COUNT_OF(twins) ? twins[type] : R_AARCH64_NONE;
}
