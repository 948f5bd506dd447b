/* One row of instructions.tbl, with its encoding and flags parsed. */
#ifndef BINLITE_OPCODES_X86_GENERATOR_ROW_H
#define BINLITE_OPCODES_X86_GENERATOR_ROW_H

#include "opcodes/generator/table.h"
#include "opcodes/x86/form.h"

/* The flags that only the generator needs. The others go straight into the forms. */
enum row_option {
  ROW_ALIAS = 1 << 0,
  ROW_NOT_64 = 1 << 1,
  ROW_ONLY_64 = 1 << 2,
  ROW_INTEL64 = 1 << 3,
  ROW_NO_REX_W = 1 << 4,
  ROW_NO_REX2 = 1 << 5,
  ROW_ANY_LENGTH = 1 << 6,
  ROW_NO_MASK = 1 << 7,
  ROW_NO_SUFFIX = 1 << 8,
  ROW_QUIET_SUFFIX = 1 << 9,
  ROW_ENVIRONMENT = 1 << 10,
  ROW_PUSHES = 1 << 11,
  ROW_BRANCHES = 1 << 12,
  ROW_ROUNDS_AT_64 = 1 << 13,
  ROW_NO_EVEX_MARK = 1 << 14,
  ROW_STRICT_BROADCAST = 1 << 15,
  ROW_HAS_NDD_TWIN = 1 << 16,
};

/* Those that only say which bytes decode as the row. */
enum row_decoding {
  ROW_ATT_TEXT = 1 << 0,
  ROW_INTEL_TEXT = 1 << 1,
  ROW_ATT_NAMES = 1 << 2,
  ROW_INTEL_NAMES = 1 << 3,
  ROW_NO_REX_B = 1 << 4,
  ROW_NO_66 = 1 << 5,
  ROW_AFTER_REX2 = 1 << 6,
  ROW_REGISTER_MOD = 1 << 7,
  ROW_RM_ZERO = 1 << 8,
  ROW_NF_CLEAR = 1 << 9,
  ROW_STRICT_MOD = 1 << 10,
  ROW_ANY_W = 1 << 11,
  ROW_ANY_PREFIX = 1 << 12,
  ROW_SIZED_BY_66 = 1 << 13,
  ROW_PREFIX_FIRST = 1 << 14,
  ROW_PREFIX_LAST = 1 << 15,
};

enum { ANY_W = 2 };

struct row {
  const char *name, *operands, *sizes, *features;

  struct {
    bool present;
    uint8_t w; /* 0, 1 or ANY_W. */
  } schemes[X86_SCHEME_COUNT];
  uint8_t prefixes; /* A bit for each enum x86_opcode_prefix that it is decoded under. */
  bool fixes_reg, fixes_modrm;

  uint32_t options;     /* enum row_option */
  uint32_t decoding;    /* enum row_decoding */
  const char *suffixes; /* From "suffix=". */
  uint8_t element_size;

  struct x86_form shared; /* What all of its forms have in common. */
};

void row_parse(const struct table_row *fields, struct row *row);

#endif
