/* Encodes a memory operand as ModRM, SIB and the shortest displacement. */
#include "opcodes/x86/encoder/request.h"

#include <inttypes.h>

static const uint8_t bits_of_class[X86_REGISTER_CLASS_COUNT] = {
    [X86_GPR16] = 16, [X86_GPR32] = 32, [X86_EIP] = 32, [X86_EIZ] = 32,
    [X86_GPR64] = 64, [X86_RIP] = 64,   [X86_RIZ] = 64,
};

unsigned x86_address_bits(const struct x86_operand *operand) {
  return bits_of_class[operand->base.class ? operand->base.class : operand->index.class];
}

static bool is_instruction_pointer(struct x86_register reg) {
  return reg.class == X86_RIP || reg.class == X86_EIP;
}

static bool is_no_index(struct x86_register reg) {
  return !reg.class || reg.class == X86_RIZ || reg.class == X86_EIZ;
}

static bool has_valid_registers(const struct x86_operand *operand, unsigned bits) {
  struct x86_register base = operand->base;
  struct x86_register index = operand->index;
  if (base.class && (bits_of_class[base.class] != bits || is_no_index(base)))
    return false;
  if (!index.class)
    return true;
  if (is_instruction_pointer(base) || is_instruction_pointer(index))
    return false;
  if (x86_is_vector_class(index.class))
    return bits != 16;
  return bits_of_class[index.class] == bits && index.number != SP;
}

/* Sets ModRM.mod too. The encoding of some bases has no room for "no displacement". */
static ALWAYS_INLINE void choose_displacement(const struct request *request,
                                              const struct x86_form *form,
                                              const struct x86_operand *operand, bool needs_one,
                                              struct address *address) {
  unsigned wanted = request->prefixes[X86_GROUP_DISPLACEMENT];
  int64_t value = address->displacement;
  if (!operand->symbolic && !value && !needs_one && !wanted) {
    address->displacement_size = 0;
    return;
  }
  unsigned shift = request->instruction->broadcast ? lowest_set_bit(form->broadcast_size)
                                                   : form->displacement_shift;
  bool is_short = !operand->symbolic && (!wanted || wanted == X86_PREFIX_DISP8) &&
                  !((uint64_t)value & low_bits(shift)) && fits_signed(value >> shift, 8);
  address->modrm |= is_short ? 0x40 : 0x80;
  if (is_short) {
    address->displacement_size = 1;
    address->displacement = value >> shift;
  }
}

static bool encode_16(const struct request *request, const struct x86_form *form,
                      const struct x86_operand *operand, struct address *address) {
  static const uint8_t pairs[8][2] = {{BX, SI}, {BX, DI}, {BP, SI}, {BP, DI},
                                      {SI},     {DI},     {BP},     {BX}};
  address->displacement_size = 2;
  address->modrm = NO_BASE_16;
  if (!operand->base.class && !operand->index.class)
    return true;
  for (unsigned rm = 0; rm < COUNT_OF(pairs); rm++) {
    if (operand->base.number == pairs[rm][0] && operand->index.number == pairs[rm][1] &&
        (operand->index.class != 0) == (pairs[rm][1] != 0) && !operand->scale_shift) {
      address->modrm = (uint8_t)rm;
      choose_displacement(request, form, operand, rm == NO_BASE_16, address);
      return true;
    }
  }
  return FAIL(request->error, "not a valid 16-bit base/index expression");
}

static ALWAYS_INLINE void encode_32(const struct request *request, const struct x86_form *form,
                                    const struct x86_operand_type *type,
                                    const struct x86_operand *operand, struct address *address) {
  bool has_base = operand->base.class && !is_instruction_pointer(operand->base);
  unsigned base = has_base ? operand->base.number : NO_BASE;
  unsigned index = is_no_index(operand->index) ? NO_INDEX : operand->index.number;
  unsigned scale = operand->index.class ? operand->scale_shift : 0;

  /* In 64-bit mode, the short way to say "no base" means the instruction pointer. */
  address->has_sib = operand->index.class || (base & 7) == SP || type->place == X86_IN_SIB ||
                     (!operand->base.class && request->mode == 64);
  address->modrm = address->has_sib ? HAS_SIB : base & 7;
  address->sib = (uint8_t)(scale << 6 | (index & 7) << 3 | (base & 7));
  if (UNLIKELY(type->place == X86_IN_VSIB))
    index &= 15; /* A vector's fifth bit goes with vvvv. */
  address->rex = rex2_bits(base, X86_REX_B) | rex2_bits(index, X86_REX_X);
  address->displacement_size = 4;
  if (has_base)
    choose_displacement(request, form, operand, (base & 7) == NO_BASE, address);
}

bool x86_encode_address(const struct request *request, const struct x86_form *form,
                        const struct x86_operand_type *type, const struct x86_operand *operand,
                        struct address *address) {
  unsigned bits = request->address_bits;
  if (!has_valid_registers(operand, bits) ||
      (type->place == X86_IN_SIB && is_instruction_pointer(operand->base)))
    return FAIL(request->error, "not a valid base/index expression");

  int64_t value = operand->symbolic ? 0 : operand->value;
  bool is_truncated = bits < 64 || (x86_is_lea(form) && form->size < 8);
  if (is_truncated && !fits_signed(value, 33))
    request->encoding->warning = "the displacement is shortened to 32 bits";
  if (is_truncated)
    value = sign_extend((uint64_t)(bits == 16 ? wrap_to_signed(value, 16) : value), 32);
  else if (!fits_signed(value, 32))
    return FAIL(request->error, "%#" PRIx64 " out of range of signed 32bit displacement",
                (uint64_t)value);
  if (bits == 16 && !fits_signed(value, 16))
    request->encoding->warning = "the displacement is shortened to 16 bits";
  *address = (struct address){.displacement = value};
  if (bits == 16)
    return encode_16(request, form, operand, address);
  encode_32(request, form, type, operand, address);
  return true;
}
