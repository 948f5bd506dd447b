/* From names to an instruction record, and from the record to bytes, as GNU as chooses them. */
#ifndef BINLITE_OPCODES_X86_ENCODER_H
#define BINLITE_OPCODES_X86_ENCODER_H

#include "opcodes/x86/processor.h"
#include "support/error.h"
#include "support/string.h"

/* What a statement's first word means: a prefix, or else a mnemonic, suffix and all. */
struct x86_word {
  uint16_t mnemonic;
  uint8_t prefix; /* If not zero, add it to the record's prefixes and read the next word. */
};

/* Knows mnemonics ("addl"), prefixes ("lock", "rex.W", "cs") and pseudo-prefixes with their braces
   ("{vex}", "{disp32}"), in either case. The branch hints ",pt" and ",pn" are prefixes too. */
bool x86_find_word(struct string name, enum x86_syntax syntax, struct x86_word *word);

/* NAME has no "%", and is in either case. The class is X86_NO_REGISTER if there is no such
   register in MODE. */
struct x86_register x86_find_register(struct string name, unsigned mode);

/* The register's number in call frame information, or -1. MODE is 32 or 64. */
int x86_dwarf_register(struct x86_register reg, unsigned mode);

/* What goes in the fields of VEX and EVEX that an instruction ignores. */
struct x86_ignored_bits {
  uint8_t vex_w, evex_w, vex_length, evex_length;
  uint8_t sae_rounding; /* The rounding control beside a plain {sae}. */
};

struct x86_encoder_options {
  struct x86_dialect dialect;
  bool code16gcc; /* In 16-bit mode, stack operations and calls default to 32 bits. */
  struct x86_ignored_bits ignored_bits;
  const struct x86_architecture *architecture; /* Null allows every instruction. */
};

enum x86_field_kind {
  X86_FIELD_IMMEDIATE,
  X86_FIELD_DISPLACEMENT,
  X86_FIELD_RIP_RELATIVE, /* Counts from the end of the instruction. */
  X86_FIELD_BRANCH,       /* Likewise. */
};

/* Zeroed bytes that wait for a value: that of a symbolic operand, or of any branch's target. */
struct x86_field {
  uint8_t operand; /* Its index in the record. */
  uint8_t kind;    /* enum x86_field_kind */
  uint8_t offset, size;
  bool sign_extended; /* To 64 bits, so that four bytes need R_X86_64_32S. */
};

struct x86_form;

/* Prefixes that are written out can take an instruction past X86_MAX_LENGTH. */
enum { X86_ENCODING_ROOM = 32, X86_MAX_FIELDS = 3 };

struct x86_encoding {
  uint8_t bytes[X86_ENCODING_ROOM];
  uint8_t length;
  uint8_t opcode_offset; /* Past the prefixes: at any 0F escape, REX2 or vector prefix. */
  bool has_rex;

  /* Not zero for a jmp or a conditional jump, which is given in its short form: its last two bytes
     are EB or 70+cc, and the field. If the target is out of reach, the caller puts E9 or 0F 80+cc
     there, with a field of this many bytes. */
  uint8_t long_jump_size;

  uint8_t field_count;
  struct x86_field fields[X86_MAX_FIELDS];
  const struct x86_form *form; /* Null for prefixes alone, and for a custom form. */
  const char *warning;         /* Null, or something to tell the user. */
};

/* A record with no mnemonic gives its prefixes alone. Operands past the count are not read.
   ERROR says why no form fits. */
bool x86_encode(const struct x86_encoder_options *options,
                const struct x86_instruction *instruction, struct x86_encoding *encoding,
                struct error *error);

enum { X86_INFERRED = UINT8_MAX, X86_IGNORED = X86_INFERRED - 1 };

/* An encoding that the user spells out, as with .insn, in place of one from the table. */
struct x86_custom_form {
  uint8_t scheme, prefix, map; /* As in struct x86_form. */
  uint8_t opcode, second_byte; /* The second byte is where ModRM would be. */
  uint8_t w, vector_length;    /* Each may be X86_INFERRED or X86_IGNORED. */
  bool has_second_byte, has_extension, adds_register, is_conditional;
  bool has_new_destination, zeroes_upper; /* APX's two uses of the ND bit. */
  uint8_t extension, condition;
  uint8_t memory_size; /* For scaling a displacement; zero if it is not stated. */
  struct x86_immediate_size {
    uint8_t bytes; /* Zero if it is not stated. */
    bool is_signed;
  } immediates[X86_MAX_OPERANDS];
};

/* Like x86_encode. The operands go into the encoding by their order, and the mnemonic is unused. */
bool x86_encode_custom(const struct x86_encoder_options *options,
                       const struct x86_instruction *instruction,
                       const struct x86_custom_form *custom, struct x86_encoding *encoding,
                       struct error *error);

#endif
