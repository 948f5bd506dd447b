/* Pseudo-instructions that stand for several real ones. The table gives each the bits of its last
   instruction, with the registers filled in. */
#include "bfdlite/target/riscv.h"
#include "gas/messages.h"
#include "gas/target/riscv/instruction.h"
#include "gas/target/riscv/relocations.h"

enum { SECOND_SHIFT = 20, SCRATCH_SHIFT = 32, SCRATCH_POSITION = 4 };
enum { AUIPC = 0x17, ADDI = 0x13, LW = 0x2003, LD = 0x3003 };

static unsigned register_at(uint64_t bits, unsigned shift) {
  return bits >> shift & (RISCV_REGISTERS - 1);
}

static struct riscv_argument integer_register(unsigned number) {
  return (struct riscv_argument){.value = number, .type = RISCV_TYPE_X};
}

static struct riscv_argument number(int64_t value) {
  return (struct riscv_argument){.value = value};
}

/* As if it had been written, so that it is compressed if it can be. */
static void emit_named(struct assembler *as, const char *name, const struct riscv_argument *items,
                       unsigned count) {
  struct riscv_encoding encoding;
  if (riscv_encode(riscv_find_mnemonic(string_of(name)), items, count, riscv_processor(as),
                   &encoding))
    riscv_emit_word(as, (uint32_t)encoding.bits);
  else
    error_in_statement(as, "illegal operands for the `%s' that this stands for", name);
}

static void emit_immediate(struct assembler *as, const char *name, unsigned target, unsigned source,
                           int64_t value) {
  const struct riscv_argument items[] = {integer_register(target), integer_register(source),
                                         number(value)};
  emit_named(as, name, items, COUNT_OF(items));
}

static void load_constant(struct assembler *as, unsigned target, int64_t value) {
  int64_t lower = sign_extend((uint64_t)value, RISCV_LOW_BITS);
  uint64_t upper = (uint64_t)value - (uint64_t)lower;
  bool is_64 = !riscv_processor(as)->is_32;
  if (!is_64 && !fits_signed(value, 32)) {
    error_in_statement(as, "the constant does not fit 32 bits");
    return;
  }
  if (!fits_signed(value, 32)) {
    unsigned shift = lowest_set_bit(upper);
    load_constant(as, target, sign_extend(upper >> shift, 64 - shift));
    emit_immediate(as, "slli", target, target, shift);
    if (lower)
      emit_immediate(as, "addi", target, target, lower);
    return;
  }
  const struct riscv_argument items[] = {integer_register(target),
                                         number((uint32_t)upper >> RISCV_LOW_BITS)};
  if (upper)
    emit_named(as, "lui", items, COUNT_OF(items));
  unsigned source = upper ? target : RISCV_ZERO;
  if (lower || source == RISCV_ZERO)
    emit_immediate(as, is_64 ? "addiw" : "addi", target, source, lower);
}

/* An auipc into BASE, and then LAST, which uses it. */
static void emit_pair(struct assembler *as, unsigned base, uint32_t upper_type, uint32_t last,
                      uint32_t lower_type, struct value value) {
  struct symbol *start = symbol_here(as);
  riscv_emit_relocated(as, AUIPC | base << RISCV_TARGET_SHIFT,
                       upper_type == R_RISCV_GOT_HI20 ? upper_type + RISCV_RELAXABLE : upper_type,
                       value);
  riscv_emit_relocated(as, last | base << RISCV_BASE_SHIFT, lower_type,
                       (struct value){.plus = start});
}

static void load_address(struct assembler *as, const struct riscv_encoding *encoding,
                         struct value value) {
  enum riscv_expansion expansion = encoding->form->expansion;
  unsigned target = register_at(encoding->bits, RISCV_TARGET_SHIFT);
  if (expansion == RISCV_EXPAND_ADDRESS)
    expansion =
        riscv_state(as)->mode.is_pic ? RISCV_EXPAND_GLOBAL_ADDRESS : RISCV_EXPAND_LOCAL_ADDRESS;
  bool is_plain =
      expansion == RISCV_EXPAND_GLOBAL_ADDRESS || expansion == RISCV_EXPAND_LOCAL_ADDRESS;
  if (is_plain && !value.plus && !value.minus) {
    load_constant(as, target, value.addend);
    return;
  }
  uint32_t type = expansion == RISCV_EXPAND_TLS_GD           ? R_RISCV_TLS_GD_HI20
                  : expansion == RISCV_EXPAND_TLS_IE         ? R_RISCV_TLS_GOT_HI20
                  : expansion == RISCV_EXPAND_GLOBAL_ADDRESS ? R_RISCV_GOT_HI20
                                                             : R_RISCV_PCREL_HI20;
  bool loads_slot = type == R_RISCV_GOT_HI20 || type == R_RISCV_TLS_GOT_HI20;
  uint32_t last = !loads_slot ? ADDI : address_size(as) == 8 ? LD : LW;
  emit_pair(as, target, type, last | target << RISCV_TARGET_SHIFT, R_RISCV_PCREL_LO12_I, value);
}

/* The row is a shift to the right, by the number of bits that are kept. */
static void extend(struct assembler *as, uint64_t bits) {
  enum { IS_ARITHMETIC = 1 << 30, SHIFT_MASK = 63 };
  unsigned target = register_at(bits, RISCV_TARGET_SHIFT);
  unsigned shift = 8 * address_size(as) - (unsigned)(bits >> SECOND_SHIFT & SHIFT_MASK);
  emit_immediate(as, "slli", target, register_at(bits, RISCV_BASE_SHIFT), shift);
  emit_immediate(as, bits & IS_ARITHMETIC ? "srai" : "srli", target, target, shift);
}

/* Operations on masks have the same encodings in T-Head's vectors, under other names. */
enum mask_operation {
  VMANDN = 0x62002057,
  VMOR = 0x6a002057,
  VMXOR = 0x6e002057,
  VMNAND = 0x76002057
};

static void combine_masks(struct assembler *as, enum mask_operation operation, unsigned target,
                          unsigned left, unsigned right) {
  riscv_emit_word(as, operation | target << RISCV_TARGET_SHIFT | left << SECOND_SHIFT |
                          right << RISCV_BASE_SHIFT);
}

/* There is only a "less than", whose result is inverted wherever the mask allows. */
static void compare_at_least(struct assembler *as, uint64_t bits, bool has_scratch) {
  const uint32_t unmasked = 1 << 25;
  unsigned target = register_at(bits, RISCV_TARGET_SHIFT);
  unsigned scratch = register_at(bits, SCRATCH_SHIFT);
  uint32_t into_scratch =
      ((uint32_t)bits ^ target << RISCV_TARGET_SHIFT) | scratch << RISCV_TARGET_SHIFT;
  if (has_scratch ? !scratch : !target && !(bits & unmasked)) {
    error_in_statement(as, "this needs a scratch register other than v0");
  } else if (!has_scratch) {
    riscv_emit_word(as, (uint32_t)bits);
    combine_masks(as, bits & unmasked ? VMNAND : VMXOR, target, target,
                  bits & unmasked ? target : 0);
  } else if (!target) {
    riscv_emit_word(as, into_scratch);
    combine_masks(as, VMANDN, 0, 0, scratch);
  } else {
    riscv_emit_word(as, into_scratch);
    combine_masks(as, VMANDN, scratch, 0, scratch);
    combine_masks(as, VMANDN, target, target, 0);
    combine_masks(as, VMOR, target, scratch, target);
  }
}

static struct value operand_value(struct assembler *as, const struct riscv_form *form,
                                  const struct riscv_arguments *arguments) {
  for (unsigned i = 0; i < arguments->count; i++)
    if (riscv_operand_of(form, i)->role >= RISCV_ROLE_CONSTANT)
      return riscv_value_at(as, arguments, i);
  return (struct value){0};
}

void riscv_expand(struct assembler *as, const struct riscv_encoding *encoding,
                  const struct riscv_arguments *arguments) {
  uint32_t last = (uint32_t)encoding->bits;
  unsigned target = register_at(last, RISCV_TARGET_SHIFT);
  unsigned base = register_at(last, RISCV_BASE_SHIFT);
  struct value value = operand_value(as, encoding->form, arguments);
  switch ((enum riscv_expansion)encoding->form->expansion) {
  case RISCV_EXPAND_CONSTANT:
    load_constant(as, target, value.addend);
    break;
  case RISCV_EXPAND_LOAD:
    emit_pair(as, arguments->count == 2 ? target : base, R_RISCV_PCREL_HI20, last,
              R_RISCV_PCREL_LO12_I, value);
    break;
  case RISCV_EXPAND_STORE:
    emit_pair(as, base, R_RISCV_PCREL_HI20, last, R_RISCV_PCREL_LO12_S, value);
    break;
  case RISCV_EXPAND_CALL:
    riscv_emit_relocated(as, (uint64_t)last << 32 | AUIPC | base << RISCV_TARGET_SHIFT,
                         R_RISCV_CALL_PLT, value);
    break;
  case RISCV_EXPAND_EXTEND:
    extend(as, last);
    break;
  case RISCV_EXPAND_VECTOR_AT_LEAST:
    compare_at_least(as, encoding->bits, arguments->count > SCRATCH_POSITION);
    break;
  default:
    load_address(as, encoding, value);
  }
}
