/* The plain record of one x86 instruction. The decoder and the assembler's parsers fill it in;
   the printers and the encoder read it. */
#ifndef BINLITE_OPCODES_X86_INSTRUCTION_H
#define BINLITE_OPCODES_X86_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

enum x86_syntax { X86_ATT, X86_INTEL };

/* What decides the meaning of bytes and of text, beyond the instruction itself. */
struct x86_dialect {
  uint8_t mode;         /* 16, 32 or 64. */
  uint8_t syntax;       /* enum x86_syntax */
  bool intel_mnemonics; /* Whether fsub and fsubr, and fdiv and fdivr, are named as Intel does. */
  bool intel64;         /* Intel's reading of 64-bit branches, in place of AMD's. */

  /* For disassembly only. */
  bool always_suffix;
  uint8_t data_bits, address_bits; /* The default sizes. */
};

enum x86_register_class {
  X86_NO_REGISTER,
  X86_GPR8,      /* Numbers 4 to 7 are spl, bpl, sil and dil. */
  X86_GPR8_HIGH, /* ah, ch, dh and bh, numbered 4 to 7. */
  X86_GPR16,
  X86_GPR32,
  X86_GPR64,
  X86_SEGMENT, /* es, cs, ss, ds, fs, gs */
  X86_CONTROL,
  X86_DEBUG,
  X86_TEST,
  X86_X87, /* Plain "st" is number 0. The parser reads the "(1)" after it. */
  X86_MMX,
  X86_XMM,
  X86_YMM,
  X86_ZMM,
  X86_MASK,
  X86_BOUND,
  X86_TILE,
  X86_EIP,
  X86_RIP,
  X86_EIZ, /* eiz and riz stand for "no index" in an address that has a SIB byte. */
  X86_RIZ,
  X86_REGISTER_CLASS_COUNT
};

struct x86_register {
  uint8_t class; /* enum x86_register_class */
  uint8_t number;
};

enum x86_operand_kind {
  X86_NO_OPERAND,
  X86_REGISTER,
  X86_IMMEDIATE,
  X86_MEMORY,  /* To the encoder, also a branch's target: a bare address that is not `indirect`. */
  X86_TARGET,  /* From the decoder: a relative branch's, which is kept beside the record. */
  X86_INVALID, /* From the decoder: bits that name no operand. */
  X86_INVALID_ADDRESS, /* Likewise, though it has a segment and a size. */
};

struct x86_operand {
  int64_t value; /* The immediate or the displacement. */
  uint8_t kind;  /* enum x86_operand_kind */
  uint8_t size;  /* In bytes, from Intel's "DWORD PTR" and its kin; zero if not stated. */
  struct x86_register reg;

  /* Memory. AT&T's "(%dx)" in port instructions is given as it is written, with dx as the base. */
  struct x86_register segment, base, index;
  uint8_t scale_shift; /* The index is multiplied by 1, 2, 4 or 8: a shift of 0 to 3. */
  bool has_displacement;

  /* AT&T's "*". In Intel syntax, an operand with brackets or a size, unless it is NEAR PTR. */
  bool indirect;
  bool far; /* Intel's FAR PTR. A direct "segment:offset" is two immediates, in that order. */

  /* The value is not known yet. The encoder ignores it, leaves a field of full width, and says
     where that is. */
  bool symbolic;
  uint8_t symbol_sizes; /* The sum of the field sizes that its relocation has; zero for any. */
  bool needs_modrm;     /* A linker may rewrite this (@GOT), so avoid mov's short form for eax. */

  bool clashes; /* From the decoder: it has to differ from another operand, and does not. */
};

enum x86_rounding {
  X86_NO_ROUNDING,
  X86_ROUND_NEAREST,       /* {rn-sae} */
  X86_ROUND_DOWN,          /* {rd-sae} */
  X86_ROUND_UP,            /* {ru-sae} */
  X86_ROUND_TO_ZERO,       /* {rz-sae} */
  X86_SUPPRESS_EXCEPTIONS, /* {sae} */
};

/* The flags that a conditional compare sets when its condition is false. */
enum x86_default_flag {
  X86_DEFAULT_CF = 1 << 0,
  X86_DEFAULT_ZF = 1 << 1,
  X86_DEFAULT_SF = 1 << 2,
  X86_DEFAULT_OF = 1 << 3,
  X86_HAS_DEFAULT_FLAGS = 1 << 4,
};

enum {
  X86_MAX_OPERANDS = 5,
  X86_MAX_PREFIXES = 15,
  X86_MAX_LENGTH = 15,
  X86_NO_MNEMONIC = 0,
  X86_BROADCAST_TO_FIT = 1, /* Intel's "DWORD BCST", which gives no count. */
};

struct x86_instruction {
  uint16_t mnemonic; /* From x86_find_word. */
  uint8_t operand_count, prefix_count;

  /* AVX-512's decorations, whichever operand they were written on. Rounding is no operand. */
  uint8_t mask; /* 1 to 7 for {k1} to {k7}. */
  bool zeroing;
  uint8_t broadcast; /* The N of {1toN}, or X86_BROADCAST_TO_FIT. */
  uint8_t rounding;  /* enum x86_rounding */

  /* The {dfv=...} of ccmp and ctest: enum x86_default_flag, or zero if there are no braces. */
  uint8_t default_flags;

  uint8_t prefixes[X86_MAX_PREFIXES]; /* Those that are written as words, from x86_find_word. */

  /* From the decoder, for the printers. */
  uint16_t form;
  bool shows_suffix;
  uint8_t hint;       /* The prefix that is shown as ",pt" or ",pn". */
  bool misused_evex;  /* EVEX asks for a broadcast or a rounding that the form does not have. */
  bool misused_nf;    /* Likewise for {nf}. */
  uint8_t rex2;       /* The second byte of a REX2 prefix. */
  bool is_repeatable; /* See the hook of that name in opcodes/disassembler.h. */

  /* The encoder takes them in the order in which the syntax writes them. The decoder gives them in
     Intel's order. */
  struct x86_operand operands[X86_MAX_OPERANDS];
};

#endif
