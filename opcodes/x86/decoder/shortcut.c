/* A short cut for nearly all compiled code: an integer or SSE instruction with no prefix but REX
   and one that chooses the form. One look-up finds that form. Anything unusual, such as a REX bit
   with no effect, is left to the full decoder. Both make the same record. */
#include "opcodes/x86/decoder/decoder.h"
#include "opcodes/x86/tables.h"

/* The most that it reads: two prefixes, two bytes of opcode, an address of six bytes, and eight at
   each of two immediates that are at most two apart. */
enum { SHORTCUT_READ_ROOM = 20 };

struct shortcut {
  const uint8_t *at;
  unsigned rex, opcode, modrm;
  unsigned unused_rex;
  bool is_64_bit;
};

static ALWAYS_INLINE unsigned extend(struct shortcut *shortcut, unsigned field, unsigned rex_bit) {
  shortcut->unused_rex &= ~rex_bit;
  return (field & 7) | (shortcut->rex & rex_bit ? 8 : 0);
}

static ALWAYS_INLINE void set_register(struct shortcut *shortcut, unsigned class, unsigned number,
                                       struct x86_operand *operand) {
  if (class == X86_GPR8 && number >= 4) {
    shortcut->unused_rex &= ~X86_REX;
    class = shortcut->rex ? X86_GPR8 : X86_GPR8_HIGH;
  }
  operand->kind = X86_REGISTER;
  operand->reg = (struct x86_register){class, number};
}

static ALWAYS_INLINE bool read_address(struct shortcut *shortcut, struct x86_operand *operand,
                                       struct decoded_instruction *decoded) {
  uint8_t class = shortcut->is_64_bit ? X86_GPR64 : X86_GPR32;
  unsigned mod = shortcut->modrm >> 6;
  unsigned base = shortcut->modrm;
  bool has_sib = (base & 7) == HAS_SIB;
  if (has_sib) {
    base = *shortcut->at++;
    unsigned index = extend(shortcut, base >> 3, X86_REX_X);
    operand->scale_shift = base >> 6;
    if (index != NO_INDEX)
      operand->index = (struct x86_register){class, index};
    else if ((base & 0xc7) != SP)
      return false;
  }
  base = extend(shortcut, base, X86_REX_B);
  if (mod != 0 || (base & 7) != NO_BASE) {
    operand->base = (struct x86_register){class, base};
    if (mod == 0)
      return true;
  } else if (!has_sib) {
    if (!shortcut->is_64_bit)
      return false;
    operand->base.class = X86_RIP;
    decoded->has_target = true;
  }
  operand->has_displacement = true;
  operand->value = take_signed(&shortcut->at, mod == 1 ? 1 : 4);
  decoded->target = (uint64_t)operand->value;
  return true;
}

static ALWAYS_INLINE bool read_operand(struct shortcut *shortcut, const struct x86_form *form,
                                       const struct x86_operand_type *type,
                                       struct x86_operand *operand,
                                       struct decoded_instruction *decoded) {
  *operand = (struct x86_operand){0};
  if (type->place == X86_IN_RM) {
    if (shortcut->modrm >= 0xc0) {
      set_register(shortcut, type->class, extend(shortcut, shortcut->modrm, X86_REX_B), operand);
      return true;
    }
    operand->kind = X86_MEMORY;
    operand->size = type->size;
    return read_address(shortcut, operand, decoded);
  }
  if (type->place == X86_IN_REG) {
    set_register(shortcut, type->class, extend(shortcut, shortcut->modrm >> 3, X86_REX_R), operand);
  } else if (type->place == X86_IN_RELATIVE) {
    operand->kind = X86_TARGET;
    decoded->has_target = true;
    decoded->target = (uint64_t)take_signed(&shortcut->at, type->size);
    decoded->flow = flow_of_branch(form);
  } else if (type->place == X86_IN_IMMEDIATE) {
    set_immediate(operand, type, take_signed(&shortcut->at, type->size));
  } else if (type->place == X86_IN_OPCODE) {
    set_register(shortcut, type->class, extend(shortcut, shortcut->opcode, X86_REX_B), operand);
  } else {
    set_register(shortcut, type->class, type->value, operand);
  }
  return true;
}

/* Reads any REX and the opcode, and returns the index of the form or zero. */
static ALWAYS_INLINE unsigned look_up(struct shortcut *shortcut, unsigned prefix) {
  shortcut->rex = shortcut->is_64_bit && (*shortcut->at & 0xf0) == X86_REX ? *shortcut->at : 0;
  shortcut->at += shortcut->rex != 0;
  unsigned map = *shortcut->at == 0x0f;
  shortcut->opcode = shortcut->at[map];
  shortcut->modrm = shortcut->at[map + 1];
  shortcut->at += map + 1;
  unsigned table = prefix + (shortcut->is_64_bit ? 0 : X86_COMMON_32_BIT_TABLES);
  return x86_common_forms[x86_common_slot(table, map, shortcut->opcode, shortcut->rex,
                                          shortcut->modrm)];
}

static ALWAYS_INLINE bool decode_by_shortcut(const struct x86_dialect *dialect,
                                             const uint8_t *start, uint64_t address,
                                             struct decoded_instruction *decoded, bool is_64_bit) {
  static const uint8_t prefixes[UINT8_MAX + 1] = {
      [0x66] = X86_66, [0xf3] = X86_F3, [0xf2] = X86_F2};
  struct shortcut shortcut = {.at = start, .is_64_bit = is_64_bit};
  unsigned index = look_up(&shortcut, X86_NO_PREFIX);
  if (UNLIKELY(!index) && prefixes[*start]) {
    shortcut.at = start + 1;
    index = look_up(&shortcut, prefixes[*start]);
  }
  if (!index)
    return false;

  const struct x86_form *form = &x86_forms[index];
  struct x86_instruction *instruction = &decoded->x86;
  memset(decoded, 0, offsetof(struct decoded_instruction, x86.operands));
  shortcut.at += form->layout & X86_HAS_MODRM ? 1 : 0;
  shortcut.unused_rex = shortcut.rex == X86_REX ? X86_REX : shortcut.rex & 15;
  if (form->layout & X86_WIDE)
    shortcut.unused_rex &= ~X86_REX_W;
  unsigned count = instruction->operand_count = form->operand_count;
  for (unsigned i = 0; i < count; i++)
    if (!read_operand(&shortcut, form, &x86_operand_types[form->operands[i]],
                      &instruction->operands[i], decoded))
      return false;

  unsigned suffix_rules = X86_SUFFIX_ALWAYS | (shortcut.modrm < 0xc0 ? X86_SUFFIX_IF_MEMORY : 0);
  instruction->shows_suffix = dialect->syntax == X86_ATT && form->text & suffix_rules &&
                              !(form->text & X86_SUFFIX_IF_PREFIXED);
  instruction->form = (uint16_t)index;
  instruction->is_repeatable = is_64_bit || !decoded->has_target; /* A 32-bit target may wrap. */
  decoded->length = (unsigned)(shortcut.at - start);
  decoded->target += address + decoded->length;
  if (!is_64_bit)
    decoded->target &= UINT32_MAX;
  return !shortcut.unused_rex;
}

static NEVER_INLINE bool decode_outside_64_bits(const struct x86_dialect *dialect,
                                                const uint8_t *start, uint64_t address,
                                                struct decoded_instruction *decoded) {
  return dialect->mode == 32 && dialect->address_bits == 32 &&
         decode_by_shortcut(dialect, start, address, decoded, false);
}

void x86_decode(const struct disassembler *disassembler, struct span code, uint64_t address,
                struct decoded_instruction *decoded) {
  const struct x86_dialect *dialect = &disassembler->x86;
  uint8_t padded[SHORTCUT_READ_ROOM];
  const uint8_t *start = code.data;
  if (UNLIKELY(code.size < sizeof padded))
    start = memcpy(memset(padded, 0, sizeof padded), code.data, code.size);
  bool is_decoded =
      dialect->data_bits == 32 && !dialect->always_suffix &&
      (dialect->address_bits == 64 ? decode_by_shortcut(dialect, start, address, decoded, true)
                                   : decode_outside_64_bits(dialect, start, address, decoded));
  if (!is_decoded || decoded->length > code.size)
    x86_decode_fully(disassembler, code, address, decoded);
}
