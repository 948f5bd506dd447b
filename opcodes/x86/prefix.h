/* The prefixes that are written as words of their own, and the pseudo-prefixes. */
#ifndef BINLITE_OPCODES_X86_PREFIX_H
#define BINLITE_OPCODES_X86_PREFIX_H

#include <stdint.h>

enum { X86_FWAIT = 0x9b }; /* An instruction, but also the first byte of some others. */

enum x86_prefix {
  X86_PREFIX_ES = 1, /* The segments are in the order of their numbers. */
  X86_PREFIX_CS,
  X86_PREFIX_SS,
  X86_PREFIX_DS,
  X86_PREFIX_FS,
  X86_PREFIX_GS,
  X86_PREFIX_NOTRACK,
  X86_PREFIX_TAKEN,
  X86_PREFIX_NOT_TAKEN,
  X86_PREFIX_DATA16,
  X86_PREFIX_DATA32,
  X86_PREFIX_ADDR16,
  X86_PREFIX_ADDR32,
  X86_PREFIX_ADDR64, /* Only with `objdump -M addr32`. */
  X86_PREFIX_LOCK,
  X86_PREFIX_REP,
  X86_PREFIX_REPZ,
  X86_PREFIX_REPNZ,
  X86_PREFIX_BND,
  X86_PREFIX_XACQUIRE,
  X86_PREFIX_XRELEASE,
  X86_PREFIX_WAIT,
  X86_PREFIX_REX,                        /* Plus its four bits. */
  X86_PREFIX_REX2 = X86_PREFIX_REX + 16, /* The disassembler shows its second byte too. */
  X86_PREFIX_DISP8,
  X86_PREFIX_DISP16,
  X86_PREFIX_DISP32,
  X86_PREFIX_LOAD,
  X86_PREFIX_STORE,
  X86_PREFIX_SWAP, /* Written after the mnemonic, as ".s". */
  X86_PREFIX_VEX,
  X86_PREFIX_VEX3,
  X86_PREFIX_EVEX,
  X86_PREFIX_WITH_REX,
  X86_PREFIX_NO_FLAGS,
  X86_PREFIX_NO_SHORT_IMMEDIATE,
  X86_PREFIX_NO_OPTIMIZE,
  X86_PREFIX_COUNT
};

/* An instruction has at most one prefix of each group. The assembler writes them in this order. */
enum x86_prefix_group {
  X86_GROUP_WAIT,
  X86_GROUP_SEGMENT,
  X86_GROUP_ADDRESS,
  X86_GROUP_DATA,
  X86_GROUP_REPEAT,
  X86_GROUP_LOCK,
  X86_GROUP_REX,
  X86_GROUP_DISPLACEMENT, /* From here on they are pseudo-prefixes, of which the last one counts. */
  X86_GROUP_DIRECTION,
  X86_GROUP_SCHEME,
  X86_GROUP_WITH_REX,
  X86_GROUP_REX2,
  X86_GROUP_NO_FLAGS,
  X86_GROUP_IMMEDIATE,
  X86_GROUP_OPTIMIZE,
  X86_GROUP_COUNT
};

struct x86_prefix_facts {
  char name[14];
  uint8_t group; /* enum x86_prefix_group */
  uint8_t byte;
};

extern const struct x86_prefix_facts x86_prefixes[X86_PREFIX_COUNT];

/* For {dfv=...}, in the order of the bits of enum x86_default_flag. */
extern const char x86_default_flag_names[4][3];

#endif
