/* What the stages of encoding one instruction share: its prefixes are sorted, a form is chosen for
   it, the choice is checked, and the bytes are written. */
#ifndef BINLITE_OPCODES_X86_ENCODER_REQUEST_H
#define BINLITE_OPCODES_X86_ENCODER_REQUEST_H

#include "opcodes/x86/encoder.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"

struct request {
  const struct x86_encoder_options *options;
  const struct x86_instruction *instruction;
  struct x86_encoding *encoding;
  struct error *error;
  const struct x86_operand_type *types; /* What the form's operands are indexes into. */
  uint8_t mode, syntax;

  uint8_t
      prefixes[X86_GROUP_COUNT]; /* The enum x86_prefix that was written in each group, or zero. */
  uint8_t address_bits;
  uint8_t schemes; /* A bit for each enum x86_scheme that the operands and the prefixes allow. */
  bool needs_rex2; /* If the form is a legacy one. */
  bool has_unsized_memory; /* There is a memory operand, and none states its size. */
  uint32_t groups;         /* The operands' x86_kind_groups, in Intel's order. */
  uint32_t operand_kinds[X86_MAX_OPERANDS]; /* Each is a bit of x86_operand_type's `accepts`. */
};

/* Where operand number INDEX of FORM is in the record. */
static inline unsigned written_position(const struct request *request, const struct x86_form *form,
                                        unsigned index) {
  return x86_is_reversed(form, request->syntax) ? form->operand_count - 1 - index : index;
}

static inline const struct x86_operand *
written_operand(const struct request *request, const struct x86_form *form, unsigned index) {
  return &request->instruction->operands[written_position(request, form, index)];
}

static inline const struct x86_operand_type *operand_type(const struct x86_form *form,
                                                          unsigned index) {
  return &x86_operand_types[form->operands[index]];
}

static inline struct string mnemonic_name(const struct request *request) {
  return pooled_name(x86_name_pool, x86_meanings[request->instruction->mnemonic].name);
}

/* A number that fits BITS as unsigned also stands for the negative one with the same bits. */
static inline int64_t wrap_to_signed(int64_t value, unsigned bits) {
  return fits_unsigned((uint64_t)value, bits) ? sign_extend((uint64_t)value, bits) : value;
}

/* What the upper bits of a general register's NUMBER add to REX2, where BIT is R, X or B. */
static inline unsigned rex2_bits(unsigned number, unsigned bit) {
  return (number & 8 ? bit : 0) | (number & 16 ? bit << X86_REX2_HIGH_SHIFT : 0);
}

/* Null, with the error set, if there is none. */
const struct x86_form *x86_choose_form(const struct request *request);

/* Sets the error for NAME, which the processor cannot run. */
void x86_explain_missing(const struct request *request, struct string name,
                         const struct feature_requirement *requirement);

/* Whether the prefixes and AVX-512's decorations suit FORM. */
bool x86_check_form(const struct request *request, const struct x86_form *form);

/* What ModRM, SIB and the displacement say for a memory operand. */
struct address {
  uint8_t modrm; /* With zero for its reg. */
  bool has_sib;
  uint8_t sib;
  uint8_t rex; /* As in REX2: the fifth bits are above the fourth. */
  uint8_t displacement_size;
  int64_t displacement;
};

/* The size of address that a memory operand's registers imply, or zero if it has none. */
unsigned x86_address_bits(const struct x86_operand *operand);

bool x86_encode_address(const struct request *request, const struct x86_form *form,
                        const struct x86_operand_type *type, const struct x86_operand *operand,
                        struct address *address);

/* FORM is null for prefixes alone. */
bool x86_emit(const struct request *request, const struct x86_form *form);

bool x86_emit_custom(const struct request *request, const struct x86_custom_form *custom);

#endif
