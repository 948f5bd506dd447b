/* Puts each operand in its place, and writes out the bytes. */
#include "opcodes/x86/encoder/request.h"
#include "support/byte_order.h"

enum { ES = 0, SS = 2, DS = 3 };

/* An immediate, an address or a branch's distance that follows the ModRM bytes. */
struct number {
  int64_t value;
  struct x86_field field;
  bool is_pending;
};

struct parts {
  uint8_t prefixes[X86_GROUP_REX]; /* The byte of each group, or zero. */
  uint8_t rex;                     /* As in REX2: the fifth bits are above the fourth. */
  bool needs_rex, forbids_rex;     /* For the sake of a byte register, or because it is written. */
  bool has_rex2;
  uint8_t vvvv; /* With EVEX's fifth bit. */
  uint8_t opcode, modrm, nibbles;
  bool has_sib;
  uint8_t sib;
  unsigned number_count;
  struct number numbers[X86_MAX_FIELDS];
};

static bool add_prefix(const struct request *request, struct parts *parts, unsigned group,
                       uint8_t byte) {
  if (parts->prefixes[group] && parts->prefixes[group] != byte)
    return FAIL(request->error, "same type of prefix used twice");
  parts->prefixes[group] = byte;
  return true;
}

static ALWAYS_INLINE void add_number(struct parts *parts, int64_t value, struct x86_field field,
                                     bool is_pending) {
  parts->numbers[parts->number_count++] =
      (struct number){is_pending ? 0 : value, field, is_pending};
}

/* Puts the upper bits of REG's number in REX or REX2, and returns the low three. */
static ALWAYS_INLINE unsigned place_register(struct parts *parts, struct x86_register reg,
                                             unsigned rex_bit) {
  parts->rex |= rex2_bits(reg.number, rex_bit);
  parts->needs_rex |= reg.class == X86_GPR8 && reg.number >= 4;
  parts->forbids_rex |= reg.class == X86_GPR8_HIGH;
  return reg.number & 7;
}

/* An override that changes nothing is left out. */
static bool place_segment(const struct request *request, const struct x86_operand *operand,
                          struct parts *parts) {
  bool is_on_stack = operand->base.number == SP || operand->base.number == BP;
  if (!operand->segment.class || operand->segment.number == (is_on_stack ? SS : DS))
    return true;
  return add_prefix(request, parts, X86_GROUP_SEGMENT,
                    x86_prefixes[X86_PREFIX_ES + operand->segment.number].byte);
}

static ALWAYS_INLINE bool place_memory(const struct request *request, const struct x86_form *form,
                                       unsigned index, struct parts *parts) {
  const struct x86_operand *operand = written_operand(request, form, index);
  struct address address;
  if (!x86_encode_address(request, form, &request->types[form->operands[index]], operand, &address))
    return false;
  parts->modrm |= address.modrm;
  parts->has_sib = address.has_sib;
  parts->sib = address.sib;
  parts->rex |= address.rex;
  if (UNLIKELY(form->layout & X86_HAS_VSIB))
    parts->vvvv |= operand->index.number & 16;
  bool is_relative = operand->base.class == X86_RIP || operand->base.class == X86_EIP;
  struct x86_field field = {
      .operand = written_position(request, form, index),
      .kind = is_relative ? X86_FIELD_RIP_RELATIVE : X86_FIELD_DISPLACEMENT,
      .size = address.displacement_size,
      .sign_extended = request->address_bits == 64 && !(x86_is_lea(form) && form->size < 8),
  };
  add_number(parts, address.displacement, field, operand->symbolic);
  return place_segment(request, operand, parts);
}

static bool place_string(const struct request *request, const struct x86_operand_type *type,
                         const struct x86_operand *operand, struct parts *parts) {
  if (operand->base.class &&
      (operand->base.number != type->value || operand->index.class || operand->value))
    request->encoding->warning = "a string instruction always uses its own registers";
  if (type->value != DI)
    return place_segment(request, operand, parts);
  return !operand->segment.class || operand->segment.number == ES ||
         FAIL(request->error, "`%.*s' operand must use the es segment",
              STRING_ARGUMENTS(mnemonic_name(request)));
}

static void place_immediate(const struct request *request, const struct x86_operand_type *type,
                            const struct x86_operand *operand, struct x86_field field,
                            struct parts *parts) {
  unsigned bits = 8U * type->value;
  uint64_t magnitude = operand->value < 0 ? 0 - (uint64_t)operand->value : (uint64_t)operand->value;
  if (!operand->symbolic && !fits_unsigned(magnitude, bits) &&
      !fits_signed(request->mode == 64 ? wrap_to_signed(operand->value, 32)
                                       : sign_extend((uint64_t)operand->value, 32),
                   bits))
    request->encoding->warning = "the immediate is shortened to fit the operand";
  field.sign_extended = type->value == 8 && type->size < 8;
  add_number(parts, operand->value, field, operand->symbolic);
}

static ALWAYS_INLINE bool place_operand(const struct request *request, const struct x86_form *form,
                                        unsigned index, struct parts *parts) {
  const struct x86_operand_type *type = &request->types[form->operands[index]];
  unsigned position = written_position(request, form, index);
  const struct x86_operand *operand = &request->instruction->operands[position];
  struct x86_field field = {.operand = position, .kind = X86_FIELD_IMMEDIATE, .size = type->size};
  switch (type->place) {
  case X86_IN_REG:
    parts->modrm |= place_register(parts, operand->reg, X86_REX_R) << 3;
    return true;
  case X86_IN_RM:
  case X86_IN_SIB:
  case X86_IN_VSIB:
    if (operand->kind == X86_MEMORY)
      return place_memory(request, form, index, parts);
    parts->modrm |= 0xc0 | place_register(parts, operand->reg, X86_REX_B);
    if (UNLIKELY(operand->reg.number & 16) && x86_is_vector_class(operand->reg.class))
      parts->rex ^= X86_REX_B << X86_REX2_HIGH_SHIFT | X86_REX_X; /* A vector's fifth bit is X. */
    return true;
  case X86_IN_REG_AND_RM:
    parts->modrm = 0xc0 | place_register(parts, operand->reg, X86_REX_R | X86_REX_B) * 9;
    return true;
  case X86_IN_OPCODE:
    parts->opcode |= place_register(parts, operand->reg, X86_REX_B);
    return true;
  case X86_IN_IMMEDIATE:
  case X86_IN_UNSIGNED_IMMEDIATE:
    place_immediate(request, type, operand, field, parts);
    return true;
  case X86_IN_RELATIVE:
    field.kind = X86_FIELD_BRANCH;
    add_number(parts, 0, field, true);
    return true;
  case X86_IN_OFFSET:
    field.kind = X86_FIELD_DISPLACEMENT;
    field.size = request->address_bits / 8U;
    if (!operand->symbolic && field.size < 8 && !fits_signed(operand->value, 8U * field.size + 1))
      request->encoding->warning = "the address is shortened to fit";
    add_number(parts, operand->value, field, operand->symbolic);
    return place_segment(request, operand, parts);
  case X86_IN_VVVV:
    parts->vvvv |= operand->reg.number;
    parts->forbids_rex |= operand->reg.class == X86_GPR8_HIGH;
    return true;
  case X86_IN_HIGH_NIBBLE:
    parts->nibbles |= operand->reg.number << 4;
    return true;
  case X86_IN_LOW_NIBBLE:
    parts->nibbles |= (uint8_t)operand->value;
    return true;
  case X86_IN_STRING:
    return place_string(request, type, operand, parts);
  default:
    return true;
  }
}

static void add_written_rex(const struct request *request, struct parts *parts) {
  parts->rex |= x86_prefixes[request->prefixes[X86_GROUP_REX]].byte & 15;
  parts->needs_rex |= request->prefixes[X86_GROUP_REX] != 0;
  if (parts->forbids_rex)
    return;
  parts->needs_rex |= request->prefixes[X86_GROUP_WITH_REX] != 0;
  parts->has_rex2 |= request->prefixes[X86_GROUP_REX2] != 0;
}

static bool reject_high_byte(const struct request *request) {
  return FAIL(request->error,
              "can't encode ah, bh, ch or dh in an instruction that needs REX or EVEX");
}

static bool add_legacy_prefixes(const struct request *request, const struct x86_form *form,
                                struct parts *parts) {
  if (form->layout & X86_WAITS)
    parts->prefixes[X86_GROUP_WAIT] = X86_FWAIT;
  if (form->prefix == X86_66 ||
      (form->layout & X86_DATA_SIZED && (form->size == 2) != (request->mode == 16)))
    parts->prefixes[X86_GROUP_DATA] = 0x66;
  parts->rex |= form->w ? X86_REX_W : 0;
  if (parts->rex && request->mode != 64) { /* Only cr8 and up come here. */
    parts->prefixes[X86_GROUP_LOCK] = 0xf0;
    parts->rex = 0;
  }
  if (parts->forbids_rex && (parts->rex || parts->needs_rex))
    return reject_high_byte(request);
  parts->has_rex2 = parts->rex >> X86_REX2_HIGH_SHIFT || form->layout & X86_NEEDS_REX2;
  if (request->instruction->prefix_count)
    add_written_rex(request, parts);
  return form->prefix < X86_F3 ||
         add_prefix(request, parts, X86_GROUP_REPEAT, form->prefix == X86_F3 ? 0xf3 : 0xf2);
}

/* W, the inverted vvvv and the prefix, in the places that all the vector prefixes give them. */
static unsigned vvvv_byte(const struct request *request, const struct x86_form *form,
                          const struct parts *parts) {
  const struct x86_ignored_bits *ignored = &request->options->ignored_bits;
  unsigned w = form->w;
  /* Outside 64-bit mode, W does not widen an integer. */
  if (form->vector & X86_IGNORES_W || (form->size == 4 && request->mode != 64))
    w |= form->scheme == X86_EVEX || form->scheme == X86_APX ? ignored->evex_w : ignored->vex_w;
  unsigned vvvv =
      form->vector & X86_CONDITIONAL ? request->instruction->default_flags : ~parts->vvvv;
  unsigned prefix = parts->prefixes[X86_GROUP_DATA] ? X86_66 : form->prefix;
  return w << 7 | (vvvv & 15) << 3 | prefix;
}

static unsigned last_evex_byte(const struct request *request, const struct x86_form *form) {
  const struct x86_instruction *instruction = request->instruction;
  const struct x86_ignored_bits *ignored = &request->options->ignored_bits;
  unsigned length = form->vector & X86_IGNORES_LENGTH ? ignored->evex_length : form->vector_length;
  if (instruction->rounding == X86_SUPPRESS_EXCEPTIONS)
    length = ignored->sae_rounding;
  else if (instruction->rounding)
    length = instruction->rounding - X86_ROUND_NEAREST;
  bool b = instruction->rounding || instruction->broadcast || form->vector & X86_SETS_ND;
  bool nf = request->prefixes[X86_GROUP_NO_FLAGS] || form->vector & X86_SETS_NF;
  return instruction->zeroing << 7 | length << 5 | b << 4 | (nf ? X86_APX_NF : instruction->mask);
}

/* EVEX stores R4 and X4 inverted, but not B4. */
static uint8_t *write_evex(uint8_t *to, const struct request *request, const struct x86_form *form,
                           const struct parts *parts) {
  unsigned high = parts->rex >> X86_REX2_HIGH_SHIFT;
  unsigned last_bits = form->vector & X86_CONDITIONAL ? form->condition : (~parts->vvvv & 16) >> 1;
  *to++ = 0x62;
  *to++ = (uint8_t)((~parts->rex & 7) << 5 | !(high & X86_REX_R) << 4 | (high & X86_REX_B) << 3 |
                    form->map);
  *to++ = (uint8_t)(vvvv_byte(request, form, parts) | !(high & X86_REX_X) << 2);
  *to++ = (uint8_t)(last_evex_byte(request, form) | last_bits);
  return to;
}

static uint8_t *write_vex(uint8_t *to, const struct request *request, const struct x86_form *form,
                          const struct parts *parts) {
  unsigned length = form->vector & X86_IGNORES_LENGTH ? request->options->ignored_bits.vex_length
                                                      : form->vector_length;
  unsigned last = vvvv_byte(request, form, parts) | length << 2;
  if (form->map == 1 && last < 0x80 && !(parts->rex & (X86_REX_X | X86_REX_B)) &&
      request->prefixes[X86_GROUP_SCHEME] != X86_PREFIX_VEX3) {
    *to++ = 0xc5;
    *to++ = (uint8_t)((~parts->rex & X86_REX_R) << 5 | last);
    return to;
  }
  *to++ = form->scheme == X86_XOP ? 0x8f : 0xc4;
  *to++ = (uint8_t)((~parts->rex & 7) << 5 | form->map);
  *to++ = (uint8_t)last;
  return to;
}

static uint8_t *write_rex2(uint8_t *to, const struct x86_form *form, const struct parts *parts) {
  *to++ = X86_REX2;
  *to++ = parts->rex | (form->map ? X86_REX2_MAP : 0);
  return to;
}

static uint8_t *write_escape(uint8_t *to, unsigned map) {
  if (map > 0)
    *to++ = 0x0f;
  if (map > 1)
    *to++ = map == 2 ? 0x38 : 0x3a;
  return to;
}

static ALWAYS_INLINE uint8_t *write_prefixes(struct x86_encoding *encoding,
                                             const struct parts *parts, bool is_legacy) {
  uint8_t *to = encoding->bytes;
  static const uint8_t none[COUNT_OF(parts->prefixes)];
  bool has_any = memcmp(parts->prefixes, none, sizeof none) != 0;
  for (unsigned group = 0; has_any && group < COUNT_OF(parts->prefixes); group++) {
    *to = parts->prefixes[group];
    to += parts->prefixes[group] != 0 && (is_legacy || group != X86_GROUP_DATA);
  }
  encoding->has_rex = is_legacy && (parts->rex || parts->needs_rex) && !parts->has_rex2;
  *to = X86_REX | parts->rex;
  to += encoding->has_rex;
  encoding->length = encoding->opcode_offset = (uint8_t)(to - encoding->bytes);
  return to;
}

static void write_instruction(const struct request *request, const struct x86_form *form,
                              const struct parts *parts) {
  struct x86_encoding *encoding = request->encoding;
  uint8_t *to = write_prefixes(encoding, parts, form->scheme == X86_LEGACY);
  if (UNLIKELY(parts->has_rex2))
    to = write_rex2(to, form, parts);
  else if (form->scheme == X86_LEGACY)
    to = write_escape(to, form->map);
  else if (form->scheme == X86_EVEX || form->scheme == X86_APX)
    to = write_evex(to, request, form, parts);
  else
    to = write_vex(to, request, form, parts);
  encoding->form = form;
  *to++ = parts->opcode;
  *to = parts->modrm;
  to += (form->layout & X86_HAS_MODRM) != 0;
  *to = parts->sib;
  to += parts->has_sib;
  for (const struct number *number = parts->numbers; number < parts->numbers + parts->number_count;
       number++) {
    if (number->is_pending) {
      encoding->fields[encoding->field_count] = number->field;
      encoding->fields[encoding->field_count++].offset = (uint8_t)(to - encoding->bytes);
    }
    store_le64(to, (uint64_t)number->value);
    to += number->field.size;
  }
  if (form->layout & (X86_HAS_TRAILER | X86_HAS_NIBBLES))
    *to++ = form->trailer | parts->nibbles;
  encoding->length = (uint8_t)(to - encoding->bytes);
  if (encoding->length > X86_MAX_LENGTH)
    encoding->warning = "the instruction is longer than the limit of 15 bytes";
}

static void add_written_prefixes(const struct request *request, struct parts *parts) {
  for (unsigned group = 0; group < X86_GROUP_REX; group++)
    parts->prefixes[group] = x86_prefixes[request->prefixes[group]].byte;
}

static bool check_star(const struct request *request, const struct x86_form *form) {
  if (request->syntax != X86_ATT || !form->operand_count)
    return true;
  bool has_star = false;
  for (unsigned i = 0; i < request->instruction->operand_count; i++)
    has_star |= request->instruction->operands[i].indirect;
  if (form->layout & X86_INDIRECT && !has_star)
    request->encoding->warning = "indirect branch without `*'";
  return form->layout & X86_INDIRECT || !has_star ||
         FAIL(request->error, "`*' is only for the target of a jump or a call");
}

/* GNU as writes a jump's 66 before its hint, so that goes in the first group's place. */
static void prepare_short_jump(const struct request *request, struct parts *parts) {
  uint8_t data = parts->prefixes[X86_GROUP_DATA];
  bool has_other_size = data && !(parts->rex & X86_REX_W);
  request->encoding->long_jump_size = (request->mode == 16) != has_other_size ? 2 : 4;
  if (data && !parts->prefixes[X86_GROUP_WAIT]) {
    parts->prefixes[X86_GROUP_WAIT] = data;
    parts->prefixes[X86_GROUP_DATA] = 0;
  }
}

bool x86_emit(const struct request *request, const struct x86_form *form) {
  struct parts parts;
  memset(&parts, 0, offsetof(struct parts, numbers));
  if (request->instruction->prefix_count)
    add_written_prefixes(request, &parts);
  if (!form) {
    add_written_rex(request, &parts);
    write_prefixes(request->encoding, &parts, true);
    return true;
  }
  parts.opcode = form->opcode;
  parts.modrm = form->modrm;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (!place_operand(request, form, i, &parts))
      return false;
  if (request->address_bits != request->mode)
    parts.prefixes[X86_GROUP_ADDRESS] = 0x67;
  if (form->scheme == X86_LEGACY && !add_legacy_prefixes(request, form, &parts))
    return false;
  if (form->scheme == X86_APX && parts.forbids_rex)
    return reject_high_byte(request);
  if (form->layout & X86_RELAXES)
    prepare_short_jump(request, &parts);
  write_instruction(request, form, &parts);
  return check_star(request, form);
}
