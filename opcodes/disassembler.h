/* Disassembly for any instruction set. Choose a machine, apply its options, and then decode and
   print one instruction at a time. A disassembler does not change as it is used, so threads may
   share one. */
#ifndef BINLITE_OPCODES_DISASSEMBLER_H
#define BINLITE_OPCODES_DISASSEMBLER_H

#include "opcodes/aarch64/instruction.h"
#include "opcodes/arm/instruction.h"
#include "opcodes/riscv/instruction.h"
#include "opcodes/x86/instruction.h"
#include "support/span.h"
#include "support/string.h"

/* How an instruction passes control on. */
enum control_flow { FLOW_NEXT, FLOW_JUMP, FLOW_CONDITIONAL_JUMP, FLOW_CALL };

enum text_style {
  STYLE_TEXT,
  STYLE_MNEMONIC,
  STYLE_SUB_MNEMONIC,
  STYLE_DIRECTIVE,
  STYLE_REGISTER,
  STYLE_IMMEDIATE,
  STYLE_ADDRESS,
  STYLE_ADDRESS_OFFSET,
  STYLE_SYMBOL,
  STYLE_COMMENT,
};

struct decoded_instruction {
  unsigned length; /* At least 1. Bytes that are no instruction have a length and a text too. */

  /* Unless this is FLOW_NEXT, the instruction is a direct branch to TARGET. */
  enum control_flow flow;

  /* The text names an address, which the caller prints: a branch's target, or data that is
     addressed relative to the instruction. */
  bool has_target;
  uint64_t target;
  uint64_t displacement; /* With `targets_follow_relocations`: the target, were the code at zero. */
  const char *text_after_target; /* Null if the address ends the line. */

  union {
    struct x86_instruction x86;
    struct aarch64_instruction aarch64;
    struct arm_decoded arm;
    struct riscv_instruction riscv;
  };
};

/* On a machine that builds an address in steps, what earlier instructions have left in registers.
   Each mask has a bit for each register. */
struct address_parts {
  uint32_t known, changed;
  uint64_t values[32];
};

/* Printing writes no further than this past its start. */
enum { INSTRUCTION_TEXT_ROOM = 512 };

struct disassembler;

/* What each instruction set provides. Call the hooks through the functions below. */
struct instruction_set {
  unsigned bytes_per_line;  /* How many raw bytes a listing shows beside the text. */
  unsigned bytes_per_group; /* How many of them it joins into one number. */
  /* The bits of the first four bytes, read as little-endian, that usually settle the length. */
  uint32_t length_bits;
  bool has_fixed_length; /* Every instruction is a word of four bytes. */
  bool has_halfwords;    /* Instructions are made of those, and data among them is not aligned. */
  bool has_either_byte_order; /* Otherwise code is little-endian, even in a big-endian file. */
  /* Before a link, a listing counts a relocated target from the relocation's symbol. */
  bool targets_follow_relocations;
  const char *options_help; /* Whole lines, for --help. */
  bool (*set_option)(struct disassembler *disassembler, struct string option);
  void (*decode)(const struct disassembler *disassembler, struct span code, uint64_t address,
                 struct decoded_instruction *decoded);
  char *(*print)(const struct disassembler *disassembler, const struct decoded_instruction *decoded,
                 char *to);
  void (*find_styles)(const struct disassembler *disassembler, struct string text, uint8_t *styles);

  /* The hooks from here on may be null. */

  /* Whether the same bytes have the same text wherever they are and whatever follows them, outside
     a conditional block. Any target is then as far away, ends the line, and needs no relocation. */
  bool (*is_repeatable)(const struct decoded_instruction *decoded);
  /* Called for each of the file's build attributes. */
  void (*note_attribute)(struct disassembler *disassembler, uint64_t tag, uint64_t number,
                         const char *text);
  /* Called for each symbol that the file defines. */
  void (*note_symbol)(struct disassembler *disassembler, const char *name, uint64_t address);
  /* Adapts a copy of the file's disassembler to the code that follows a mapping symbol. Returns
     false if the original serves as well. */
  bool (*enter_mode)(struct disassembler *disassembler, const char *mapping_symbol);
  /* Adapts such a copy to code that no mapping symbol covers, from the low bit of the symbol before
     it. A machine with this hook has an instruction set for each mode, as A32 and Thumb are. */
  void (*enter_unmapped_code)(struct disassembler *disassembler, bool has_mode_bit);
  /* Whether the code ended inside the instruction. A listing then says so in place of its text. */
  bool (*is_cut_short)(const struct decoded_instruction *decoded);
  /* For a machine on which one instruction makes the next few conditional. */
  uint32_t (*follow_blocks)(uint32_t state, struct decoded_instruction *decoded);
  /* The state of such blocks after the code BEFORE, of which only the end is read. */
  uint32_t (*find_state)(const struct disassembler *disassembler, struct span before);
  /* Sees the instructions in order, and gives a target to one that completes an address. What it
     does to PARTS does not depend on what they were. */
  void (*follow_addresses)(const struct disassembler *disassembler, struct address_parts *parts,
                           uint64_t address, struct decoded_instruction *decoded);
};

struct disassembler {
  const struct instruction_set *set;
  union {
    struct x86_dialect x86;
    struct aarch64_dialect aarch64;
    struct arm_dialect arm;
    struct riscv_dialect riscv;
  };
  bool is_big_endian; /* Of the code. */
};

/* ARCHITECTURE is a name that `objdump -m` takes, such as "i386:x86-64", "i386:intel" or "i8086".
   Fails if there is no disassembler for it. */
bool disassembler_open(struct disassembler *disassembler, const char *architecture);

/* The names that disassembler_open takes, by rising INDEX, and then null. */
const char *disassembler_architecture(size_t index);

/* Applies one of the comma-separated words of `objdump -M`. Fails if the word is unknown. */
static inline bool disassembler_set_option(struct disassembler *disassembler,
                                           struct string option) {
  return disassembler->set->set_option(disassembler, option);
}

/* Decodes what CODE starts with. CODE is not empty, and ends where an instruction has to end:
   one that is cut short there decodes as data. */
static inline void disassembler_decode(const struct disassembler *disassembler, struct span code,
                                       uint64_t address, struct decoded_instruction *decoded) {
  disassembler->set->decode(disassembler, code, address, decoded);
}

/* Call this after decoding each instruction, in order, with a STATE that starts as zero. It gives
   Thumb instructions the conditions of their IT and VPT blocks, and returns the next state. */
static inline uint32_t disassembler_follow_blocks(const struct disassembler *disassembler,
                                                  uint32_t state,
                                                  struct decoded_instruction *decoded) {
  return disassembler->set->follow_blocks ? disassembler->set->follow_blocks(state, decoded) : 0;
}

/* Writes the text at TO, up to where the target goes if there is one, and returns its end. */
static inline char *disassembler_print(const struct disassembler *disassembler,
                                       const struct decoded_instruction *decoded, char *to) {
  return disassembler->set->print(disassembler, decoded, to);
}

/* Writes ".byte", ".short" or ".word" for SIZE bytes that hold VALUE, and returns the end. */
char *format_data_directive(char *to, uint64_t value, unsigned size);

/* For colour: sets STYLES[i] to the `enum text_style` of each character of a printed TEXT. */
static inline void disassembler_find_styles(const struct disassembler *disassembler,
                                            struct string text, uint8_t *styles) {
  disassembler->set->find_styles(disassembler, text, styles);
}

#endif
