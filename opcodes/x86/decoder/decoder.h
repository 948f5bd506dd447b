/* What the stages of decoding one instruction share: prefixes, then the opcode, then operands.

   A prefix is shown as a word unless something else in the text accounts for it. So each stage
   notes the prefixes and the REX bits that it has used. */
#ifndef BINLITE_OPCODES_X86_DECODER_DECODER_H
#define BINLITE_OPCODES_X86_DECODER_DECODER_H

#include "opcodes/x86/disassembly.h"
#include "opcodes/x86/form.h"
#include "opcodes/x86/prefix.h"
#include "support/byte_order.h"

/* The most that decoding reads: 14 prefixes, EVEX, an address, and eight bytes at an immediate. */
enum { READ_ROOM = 48 };

enum { X86_TILE_COUNT = 8 };

/* Of several prefixes of one kind, only the last can be used. */
enum prefix_kind {
  KIND_SEGMENT,
  KIND_DATA,
  KIND_ADDRESS,
  KIND_REPZ,
  KIND_REPNZ,
  KIND_LOCK,
  KIND_COUNT
};

/* The fields of a VEX, EVEX or XOP prefix, uninverted. */
struct vector_prefix {
  uint8_t vvvv;
  uint8_t high_reg, high_vvvv; /* EVEX's fifth bits: 0 or 16. */
  uint8_t length;
  uint8_t map;
  uint8_t last_byte; /* EVEX's, whose bits APX reads in its own way. */
  bool w;
  bool b; /* Broadcast with memory, and rounding without. */
};

struct opcode {
  unsigned map;
  unsigned prefix; /* enum x86_opcode_prefix */
};

struct decoder {
  const struct x86_dialect *dialect;
  struct decoded_instruction *decoded;
  uint64_t address;

  /* The bytes are padded, so that reading them needs no checks. */
  const uint8_t *start, *after_prefixes, *after_opcode, *at;
  size_t least_size; /* A vector prefix and its opcode must be whole, even to be found invalid. */

  uint8_t data_bits, address_bits; /* With 66 and 67 applied, but not REX.W. */
  uint8_t last[KIND_COUNT];        /* One more than an index into the record's prefixes, or zero. */
  uint8_t used;                    /* A bit for each kind. */
  uint8_t segments;                /* A bit for each enum x86_prefix of a segment that is there. */
  uint8_t segment;                 /* The enum x86_prefix of the override in effect, or zero. */
  bool waits;
  bool has_rex, has_rex2;
  uint8_t rex, rex_used;           /* The bits of REX2 and of a vector prefix come here too. */
  uint8_t high_rex, high_rex_used; /* The fifth bits of general registers, in the same places. */

  uint8_t scheme, opcode, modrm;
  struct vector_prefix vector;
};

static inline int64_t take_signed(const uint8_t **at, unsigned size) {
  unsigned unwanted = 64 - 8 * size;
  uint64_t value = load_le64(*at) << unwanted;
  *at += size;
  return (int64_t)value >> unwanted;
}

/* An immediate is shown as an unsigned number of the size that it is extended to. */
static inline void set_immediate(struct x86_operand *operand, const struct x86_operand_type *type,
                                 int64_t value) {
  operand->kind = X86_IMMEDIATE;
  operand->value = (int64_t)((uint64_t)value & UINT64_MAX >> (64 - 8 * type->value));
}

static inline enum control_flow flow_of_branch(const struct x86_form *form) {
  if (form->layout & X86_STACK)
    return FLOW_CALL;
  return form->prefix_rules & X86_TAKES_HINT ? FLOW_CONDITIONAL_JUMP : FLOW_JUMP;
}

static inline void use_prefix(struct decoder *decoder, enum prefix_kind kind) {
  decoder->used |= 1U << kind;
}

/* Returns 8 if BIT is set, to add to a register's number. */
static inline unsigned use_rex_bit(struct decoder *decoder, unsigned bit) {
  bool is_set = decoder->rex & bit;
  decoder->rex_used |= is_set ? bit | X86_REX : 0;
  return is_set ? 8 : 0;
}

/* Returns 0, 8, 16 or 24, to add to a general register's number. */
static inline unsigned use_general_rex_bits(struct decoder *decoder, unsigned bit) {
  if (LIKELY(!(decoder->high_rex & bit)))
    return use_rex_bit(decoder, bit);
  decoder->high_rex_used |= bit;
  decoder->rex_used |= X86_REX;
  return 16 + use_rex_bit(decoder, bit);
}

static inline bool has_memory_modrm(const struct decoder *decoder) { return decoder->modrm < 0xc0; }

static inline void add_shown_prefix(struct x86_instruction *instruction, enum x86_prefix mark) {
  instruction->prefixes[instruction->prefix_count++] = mark;
}

/* x86_decode, less its short cut. */
void x86_decode_fully(const struct disassembler *disassembler, struct span code, uint64_t address,
                      struct decoded_instruction *decoded);

/* Makes the bytes up to END a "(bad)" with no prefixes. */
void x86_reject(struct decoder *decoder, const uint8_t *end);

/* The enum x86_prefix of each byte outside 16-bit mode, and zero for the other bytes. */
extern const uint8_t x86_prefix_of_byte[256];

/* Fails if the prefixes belong to no instruction, and then the record is complete. */
bool x86_read_prefixes(struct decoder *decoder);

/* Drops the prefixes that were used, and gives the others the names that they have before FORM. */
void x86_settle_prefixes(struct decoder *decoder, const struct x86_form *form);

/* The word for a byte that stands alone, or zero if it is no prefix. */
unsigned x86_prefix_word(const struct x86_dialect *dialect, uint8_t byte);

/* The number of bytes that the ModRM at MODRM takes, with its SIB and displacement. */
unsigned x86_modrm_length(const struct decoder *decoder, const uint8_t *modrm);

void x86_read_operands(struct decoder *decoder, const struct x86_form *form);

/* The decoder is past the prefix's first byte, which it holds as the opcode. Fails for bad bits. */
bool x86_read_vector_prefix(struct decoder *decoder, struct opcode *opcode);

/* The size of the element that EVEX.b broadcasts, or zero. */
unsigned x86_broadcast_size(const struct decoder *decoder, const struct x86_form *form);

/* Adds the decorations, once the operands have been read. */
void x86_finish_vector_form(struct decoder *decoder, const struct x86_form *form);

#endif
