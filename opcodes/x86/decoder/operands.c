/* Reads the operands that a form lists. */
#include "opcodes/x86/decoder/decoder.h"

/* The classes whose numbers REX does not extend. */
enum { UNEXTENDED = 1 << X86_SEGMENT | 1 << X86_TEST | 1 << X86_X87 | 1 << X86_MMX };
enum { VECTORS = 1 << X86_XMM | 1 << X86_YMM | 1 << X86_ZMM };

/* Its name is "(bad)", like that of any number that a class lacks. */
static const struct x86_register no_such_register = {X86_TILE, X86_TILE_COUNT};

static uint8_t address_class(const struct decoder *decoder) {
  return X86_GPR16 + decoder->address_bits / 32;
}

static unsigned displacement_size(unsigned mod, bool has_base, unsigned full_size) {
  if (mod == 1)
    return 1;
  return mod == 2 || !has_base ? full_size : 0;
}

unsigned x86_modrm_length(const struct decoder *decoder, const uint8_t *modrm) {
  unsigned mod = *modrm >> 6;
  unsigned rm = *modrm & 7;
  if (mod == 3)
    return 1;
  if (decoder->address_bits == 16)
    return 1 + displacement_size(mod, rm != NO_BASE_16, 2);
  unsigned base = rm == HAS_SIB ? modrm[1] & 7 : rm;
  return 1 + (rm == HAS_SIB) + displacement_size(mod, base != NO_BASE, 4);
}

static ALWAYS_INLINE void read_displacement(struct decoder *decoder, const struct x86_form *form,
                                            unsigned size, struct x86_operand *operand) {
  if (!size)
    return;
  operand->has_displacement = true;
  operand->value = take_signed(&decoder->at, size);
  if (UNLIKELY(decoder->scheme == X86_EVEX) && size == 1) {
    unsigned element = decoder->vector.b ? x86_broadcast_size(decoder, form) : 0;
    operand->value *= element ? element : 1U << form->displacement_shift;
  }
}

static void read_address_16(struct decoder *decoder, const struct x86_form *form,
                            struct x86_operand *operand) {
  static const uint8_t bases[] = {BX, BX, BP, BP, SI, DI, BP, BX};
  unsigned mod = decoder->modrm >> 6;
  unsigned rm = decoder->modrm & 7;
  bool has_base = mod != 0 || rm != NO_BASE_16;
  if (has_base)
    operand->base = (struct x86_register){X86_GPR16, bases[rm]};
  if (rm < 4)
    operand->index = (struct x86_register){X86_GPR16, rm & 1 ? DI : SI};
  read_displacement(decoder, form, displacement_size(mod, has_base, 2), operand);
  if (!has_base && decoder->dialect->syntax == X86_INTEL)
    operand->value &= UINT16_MAX;
  use_prefix(decoder, KIND_ADDRESS);
}

/* Where a SIB byte has no index but the address could do without the byte, eiz or riz shows it. */
static void read_index(struct decoder *decoder, const struct x86_operand_type *type, uint8_t sib,
                       bool has_base, struct x86_operand *operand) {
  unsigned index =
      (sib >> 3 & 7) + (type->place == X86_IN_VSIB ? use_rex_bit(decoder, X86_REX_X)
                                                   : use_general_rex_bits(decoder, X86_REX_X));
  operand->scale_shift = sib >> 6;
  bool is_sib_needless =
      has_base ? (sib & 7) != SP : decoder->address_bits == 32 && decoder->dialect->mode != 16;
  if (type->place == X86_IN_VSIB && decoder->vector.high_vvvv && decoder->dialect->mode != 64)
    operand->index = no_such_register;
  else if (type->place == X86_IN_VSIB)
    operand->index = (struct x86_register){type->class, index + decoder->vector.high_vvvv};
  else if (index != NO_INDEX)
    operand->index = (struct x86_register){address_class(decoder), index};
  else if (is_sib_needless || operand->scale_shift)
    operand->index.class = decoder->address_bits == 64 ? X86_RIZ : X86_EIZ;
}

/* An address with no base, where a SIB byte or the lack of one may have to be shown. */
static void settle_baseless(struct decoder *decoder, bool has_sib, struct x86_operand *operand) {
  bool in_64_bit_mode = decoder->dialect->mode == 64;
  bool has_real_index = operand->index.class && operand->index.class < X86_EIZ;
  if (in_64_bit_mode && !has_sib) {
    operand->base.class = decoder->address_bits == 64 ? X86_RIP : X86_EIP;
    decoder->decoded->has_target = true;
    decoder->decoded->target = (uint64_t)operand->value;
  } else if (in_64_bit_mode ? decoder->address_bits == 32 && !has_real_index
                            : !operand->index.class) {
    operand->value &= UINT32_MAX;
  }
  if (decoder->dialect->address_bits != 16 || has_real_index)
    use_prefix(decoder, KIND_ADDRESS);
}

static ALWAYS_INLINE void read_address(struct decoder *decoder, const struct x86_form *form,
                                       const struct x86_operand_type *type,
                                       struct x86_operand *operand) {
  unsigned mod = decoder->modrm >> 6;
  bool has_sib = (decoder->modrm & 7) == HAS_SIB;
  uint8_t last_byte = has_sib ? *decoder->at++ : decoder->modrm;
  bool has_base = mod != 0 || (last_byte & 7) != NO_BASE;
  unsigned base = (last_byte & 7) + use_general_rex_bits(decoder, X86_REX_B);
  if (has_sib)
    read_index(decoder, type, last_byte, has_base, operand);
  read_displacement(decoder, form, displacement_size(mod, has_base, 4), operand);
  if (has_base) {
    operand->base = (struct x86_register){address_class(decoder), base};
    use_prefix(decoder, KIND_ADDRESS);
  } else {
    settle_baseless(decoder, has_sib, operand);
  }
}

static void set_segment(struct decoder *decoder, unsigned prefix, struct x86_operand *operand) {
  operand->segment = (struct x86_register){X86_SEGMENT, prefix - X86_PREFIX_ES};
  use_prefix(decoder, KIND_SEGMENT);
}

static ALWAYS_INLINE void start_memory(struct decoder *decoder, const struct x86_operand_type *type,
                                       struct x86_operand *operand) {
  operand->kind = X86_MEMORY;
  operand->size = type->size;
  if (UNLIKELY(decoder->segment))
    set_segment(decoder, decoder->segment, operand);
}

static ALWAYS_INLINE void set_register(struct decoder *decoder, unsigned class, unsigned number,
                                       struct x86_operand *operand) {
  if (class == X86_GPR8 && number >= 4) {
    decoder->rex_used |= decoder->rex & X86_REX;
    class = decoder->rex ? X86_GPR8 : X86_GPR8_HIGH;
  }
  operand->kind = X86_REGISTER;
  operand->reg = (struct x86_register){class, number};
}

static ALWAYS_INLINE unsigned rex_extension(struct decoder *decoder, unsigned class, unsigned bit) {
  if (x86_is_general_class(class))
    return use_general_rex_bits(decoder, bit);
  if (UNEXTENDED >> class & 1)
    return 0;
  /* REX2's fifth bit has no effect on the other classes, but is not shown as unused. */
  return use_general_rex_bits(decoder, bit) & 8;
}

/* The operand is "(bad)". As in GNU objdump, decoding resumes after the first byte of the opcode.
 */
static void reject_operand(struct decoder *decoder, struct x86_operand *operand) {
  operand->kind = X86_INVALID;
  decoder->at = decoder->scheme == X86_LEGACY ? decoder->after_prefixes + 1 : decoder->after_opcode;
}

static bool has_valid_address(const struct decoder *decoder, const struct x86_form *form) {
  return decoder->address_bits != 16 && (form->layout & X86_MPX || (decoder->modrm & 7) == HAS_SIB);
}

static ALWAYS_INLINE void read_rm(struct decoder *decoder, const struct x86_form *form,
                                  const struct x86_operand_type *type,
                                  struct x86_operand *operand) {
  if (has_memory_modrm(decoder) && !(form->layout & X86_ANY_MOD)) {
    if (UNLIKELY(!(type->accepts & X86_ACCEPTS_MEMORY))) {
      reject_operand(decoder, operand);
      return;
    }
    start_memory(decoder, type, operand);
    if (UNLIKELY(form->layout & (X86_MPX | X86_NEEDS_SIB)) && !has_valid_address(decoder, form))
      operand->kind = X86_INVALID_ADDRESS;
    else if (UNLIKELY(decoder->address_bits == 16))
      read_address_16(decoder, form, operand);
    else
      read_address(decoder, form, type, operand);
  } else if (UNLIKELY(type->accepts == X86_ACCEPTS_MEMORY)) {
    reject_operand(decoder, operand);
  } else {
    unsigned number = (decoder->modrm & 7) + rex_extension(decoder, type->class, X86_REX_B);
    if (UNLIKELY(decoder->scheme == X86_EVEX) && VECTORS >> type->class & 1)
      number += 2 * use_rex_bit(decoder, X86_REX_X);
    set_register(decoder, type->class, number, operand);
  }
}

static void read_target(struct decoder *decoder, const struct x86_form *form, unsigned size,
                        struct x86_operand *operand) {
  uint64_t distance = (uint64_t)take_signed(&decoder->at, size);
  uint64_t next = decoder->address + (uint64_t)(decoder->at - decoder->start);
  uint64_t target = next + distance;
  if (size == 2) /* It wraps round inside a 64 KiB segment. */
    target = (target & UINT16_MAX) | (decoder->last[KIND_DATA] ? 0 : next & ~(uint64_t)UINT16_MAX);
  if (decoder->dialect->mode != 64)
    target &= UINT32_MAX;
  operand->kind = X86_TARGET;
  decoder->decoded->has_target = true;
  decoder->decoded->target = target;
  decoder->decoded->flow = flow_of_branch(form);
}

static void read_string(struct decoder *decoder, const struct x86_operand_type *type,
                        struct x86_operand *operand) {
  operand->kind = X86_MEMORY;
  operand->size = type->size;
  operand->base = (struct x86_register){address_class(decoder), type->value};
  use_prefix(decoder, KIND_ADDRESS);
  /* 64-bit mode ignores the usual segments, so they are not shown. */
  bool shows_usual = decoder->dialect->mode != 64;
  if (type->value == DI && shows_usual)
    operand->segment = (struct x86_register){X86_SEGMENT, 0};
  else if (type->value != DI && (decoder->segment || shows_usual))
    set_segment(decoder, decoder->segment ? decoder->segment : X86_PREFIX_DS, operand);
}

static void read_offset(struct decoder *decoder, const struct x86_operand_type *type,
                        struct x86_operand *operand) {
  start_memory(decoder, type, operand);
  if (!decoder->dialect->always_suffix)
    operand->size = 0;
  operand->has_displacement = true;
  operand->value = take_signed(&decoder->at, decoder->address_bits / 8U);
  operand->value = (int64_t)((uint64_t)operand->value & low_bits(decoder->address_bits));
}

/* The byte that holds a register and perhaps an immediate comes after any address. */
static uint8_t nibble_byte(const struct decoder *decoder) {
  return decoder->after_opcode[x86_modrm_length(decoder, decoder->after_opcode)];
}

static void read_vvvv(struct decoder *decoder, unsigned class, struct x86_operand *operand) {
  unsigned number = decoder->vector.vvvv + decoder->vector.high_vvvv;
  set_register(decoder, class, decoder->dialect->mode == 64 ? number : number & 7, operand);
  if (decoder->dialect->mode != 64 && decoder->vector.high_vvvv)
    operand->kind = X86_INVALID;
}

static NEVER_INLINE void read_rare_operand(struct decoder *decoder, const struct x86_form *form,
                                           const struct x86_operand_type *type,
                                           struct x86_operand *operand) {
  switch (type->place) {
  case X86_IN_VVVV:
    read_vvvv(decoder, type->class, operand);
    break;
  case X86_IN_VSIB:
  case X86_IN_SIB:
    read_rm(decoder, form, type, operand);
    break;
  case X86_IN_HIGH_NIBBLE:
    set_register(decoder, type->class,
                 nibble_byte(decoder) >> 4 & (decoder->dialect->mode == 64 ? 15 : 7), operand);
    break;
  case X86_IN_LOW_NIBBLE:
    *operand = (struct x86_operand){.kind = X86_IMMEDIATE, .value = nibble_byte(decoder) & 0xf};
    break;
  case X86_IN_CONSTANT:
    *operand = (struct x86_operand){.kind = X86_IMMEDIATE, .value = type->value};
    break;
  case X86_NOWHERE:
    reject_operand(decoder, operand);
    break;
  case X86_IN_OFFSET:
    read_offset(decoder, type, operand);
    break;
  case X86_IN_UNSIGNED_IMMEDIATE:
    set_immediate(operand, type, take_signed(&decoder->at, type->size));
    break;
  case X86_IN_STRING:
  case X86_IN_IMPLIED_ADDRESS:
    read_string(decoder, type, operand);
    break;
  default:
    set_register(decoder, type->class, type->value, operand);
  }
}

void x86_read_operands(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  unsigned count = instruction->operand_count = form->operand_count;
  for (unsigned i = 0; i < count; i++) {
    const struct x86_operand_type *type = &x86_operand_types[form->operands[i]];
    struct x86_operand *operand = &instruction->operands[i];
    *operand = (struct x86_operand){0};
    if (type->place == X86_IN_RM) {
      read_rm(decoder, form, type, operand);
    } else if (type->place == X86_IN_REG) {
      unsigned number = (decoder->modrm >> 3 & 7) + rex_extension(decoder, type->class, X86_REX_R);
      set_register(decoder, type->class, number + decoder->vector.high_reg, operand);
    } else if (type->place == X86_IN_RELATIVE) {
      read_target(decoder, form, type->size, operand);
    } else if (type->place == X86_IN_IMMEDIATE) {
      set_immediate(operand, type, take_signed(&decoder->at, type->size));
    } else if (type->place == X86_IN_OPCODE) {
      unsigned number = (decoder->opcode & 7) + use_general_rex_bits(decoder, X86_REX_B);
      set_register(decoder, type->class, number, operand);
    } else {
      read_rare_operand(decoder, form, type, operand);
    }
  }
}
