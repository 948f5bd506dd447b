/* Finds the form that bytes encode, and runs the other stages of decoding. */
#include "opcodes/decision_tree.h"
#include "opcodes/x86/decoder/decoder.h"
#include "opcodes/x86/disassembly.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"

/* The most that decoding reads: 14 prefixes, EVEX, an address, and eight bytes at an immediate. */
enum { READ_ROOM = 48 };

/* GNU's disassembler gives up when it has to look further than this. */
enum { LONGEST_LOOK = 20 };

struct opcode {
  unsigned map;
  unsigned prefix; /* enum x86_opcode_prefix */
};

static unsigned legacy_opcode_prefix(const struct decoder *decoder) {
  if (decoder->last[KIND_REPZ] != decoder->last[KIND_REPNZ])
    return decoder->last[KIND_REPZ] > decoder->last[KIND_REPNZ] ? X86_F3 : X86_F2;
  return decoder->last[KIND_DATA] ? X86_66 : X86_NO_PREFIX;
}

/* The byte with W, vvvv, L and pp, which all the vector prefixes have. */
static void read_vvvv_byte(struct decoder *decoder, uint8_t byte, struct opcode *opcode) {
  decoder->vector.w = byte >> 7;
  decoder->vector.vvvv = ~byte >> 3 & 15;
  decoder->vector.length = byte >> 2 & 1;
  opcode->prefix = byte & 3;
}

static bool read_evex(struct decoder *decoder, struct opcode *opcode) {
  enum { VALID_MAPS = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 5 | 1 << 6 };
  const uint8_t *bytes = decoder->at;
  opcode->map = bytes[0] & 15;
  if (!(VALID_MAPS >> opcode->map & 1))
    return false;
  decoder->at++;
  if (!(bytes[1] & 4))
    return false;
  read_vvvv_byte(decoder, bytes[1], opcode);
  decoder->vector.high_reg = decoder->dialect->mode == 64 ? ~bytes[0] & 16 : 0;
  decoder->vector.high_vvvv = (~bytes[2] & 8) << 1;
  decoder->vector.b = bytes[2] >> 4 & 1;
  decoder->vector.length = bytes[2] >> 5 & 3;
  decoder->decoded->x86.mask = bytes[2] & 7;
  decoder->decoded->x86.zeroing = bytes[2] >> 7;
  decoder->at += 2;
  return true;
}

static NEVER_INLINE bool read_vector_prefix(struct decoder *decoder, struct opcode *opcode) {
  const uint8_t *bytes = decoder->at;
  unsigned extensions = ~bytes[0] >> 5 & 7;
  if (decoder->opcode == 0xc5) {
    opcode->map = 1;
    extensions &= X86_REX_R;
    read_vvvv_byte(decoder, bytes[0] & 0x7f, opcode);
    decoder->at++;
  } else if (decoder->opcode == 0x62) {
    if (!read_evex(decoder, opcode))
      return false;
  } else {
    opcode->map = bytes[0] & 31;
    if (opcode->map - (decoder->opcode == 0x8f ? 8 : 1) > 2)
      return false;
    read_vvvv_byte(decoder, bytes[1], opcode);
    decoder->at += 2;
  }
  decoder->scheme = decoder->opcode == 0x62   ? X86_EVEX
                    : decoder->opcode == 0x8f ? X86_XOP
                                              : X86_VEX;
  decoder->rex =
      decoder->dialect->mode == 64 ? extensions | (decoder->vector.w ? X86_REX_W : 0) : 0;
  decoder->opcode = *decoder->at++;
  return true;
}

static ALWAYS_INLINE bool read_opcode(struct decoder *decoder, struct opcode *opcode) {
  *opcode = (struct opcode){.prefix = legacy_opcode_prefix(decoder)};
  uint8_t byte = decoder->opcode = *decoder->at++;
  if (byte == 0x0f) {
    byte = *decoder->at++;
    opcode->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
    decoder->opcode = opcode->map == 1 ? byte : *decoder->at++;
    return true;
  }
  /* The vector prefixes took over operands that lds, les, bound and pop cannot have. */
  if (UNLIKELY(byte == 0xc4 || byte == 0xc5 || byte == 0x62))
    return (decoder->dialect->mode != 64 && *decoder->at < 0xc0) ||
           read_vector_prefix(decoder, opcode);
  if (UNLIKELY(byte == 0x8f) && (*decoder->at & 0x18) == 8)
    return read_vector_prefix(decoder, opcode);
  return true;
}

static ALWAYS_INLINE uint32_t make_key(const struct decoder *decoder, unsigned prefix) {
  const struct x86_dialect *dialect = decoder->dialect;
  unsigned processor = dialect->mode == 64 ? X86_AMD64 + dialect->intel64 : X86_NOT_64;
  unsigned size = decoder->rex & X86_REX_W ? X86_64_BITS : decoder->data_bits / 32U;
  uint32_t key = *decoder->at | processor << X86_KEY_PROCESSOR | dialect->syntax << X86_KEY_SYNTAX |
                 (dialect->syntax | dialect->intel_mnemonics) << X86_KEY_INTEL_NAMES |
                 size << X86_KEY_SIZE | decoder->address_bits / 32U << X86_KEY_ADDRESS |
                 prefix << X86_KEY_PREFIX | (decoder->rex & X86_REX_B) << X86_KEY_REX_B |
                 (decoder->last[KIND_DATA] != 0) << X86_KEY_66 | decoder->waits << X86_KEY_WAIT;
  if (UNLIKELY(decoder->scheme != X86_LEGACY)) {
    /* Rounding takes the place of the length, and implies the longest. */
    bool rounds = decoder->vector.b && *decoder->at >= 0xc0;
    key |= decoder->vector.w << X86_KEY_W | (rounds ? 2 : decoder->vector.length) << X86_KEY_LENGTH;
  }
  return key;
}

static ALWAYS_INLINE unsigned find_form(const struct decoder *decoder, struct opcode opcode) {
  uint32_t key = make_key(decoder, opcode.prefix);
  uint32_t cell = x86_decoding_tree[x86_root(decoder->scheme, opcode.map, decoder->opcode)];
  while (tree_is_branch(cell)) {
    if (UNLIKELY(tree_field_shift(cell) >= X86_KEY_TRAILER))
      key |= (uint32_t)decoder->at[x86_modrm_length(decoder, decoder->at)] << X86_KEY_TRAILER;
    cell = tree_follow(x86_decoding_tree, cell, key);
  }
  return tree_result(cell);
}

/* "(bad)" with no prefixes, for an opcode that exists but not with these bits. */
static void reject(struct decoder *decoder, const uint8_t *end) {
  struct decoded_instruction *decoded = decoder->decoded;
  decoded->length = (unsigned)(end - decoder->start);
  decoded->flow = FLOW_NEXT;
  decoded->has_target = false;
  memset(&decoded->x86, 0, offsetof(struct x86_instruction, operands));
}

static void add_mark(struct x86_instruction *instruction, enum x86_prefix mark) {
  instruction->prefixes[instruction->prefix_count++] = mark;
}

static void decorate_evex(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  const struct vector_prefix *vector = &decoder->vector;
  if (vector->b && !has_memory_modrm(decoder)) {
    instruction->rounding = form->layout & X86_SUPPRESSES ? X86_SUPPRESS_EXCEPTIONS
                                                          : X86_ROUND_NEAREST + vector->length;
    instruction->misused_evex = !(form->layout & (X86_ROUNDS | X86_SUPPRESSES));
  } else if (vector->b) {
    instruction->misused_evex = !form->broadcast_size;
    instruction->broadcast =
        form->broadcast_size ? (1U << form->displacement_shift) / form->broadcast_size : 1;
  }
  bool has_high_rm = !has_memory_modrm(decoder) && decoder->rex & X86_REX_X;
  if (form->text & X86_MARKS_EVEX && !vector->b && !instruction->mask && vector->length < 2 &&
      !vector->high_reg && !vector->high_vvvv && !has_high_rm)
    add_mark(instruction, X86_PREFIX_EVEX);
}

static NEVER_INLINE void finish_vector_form(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  if ((decoder->vector.vvvv && !(form->layout & X86_HAS_VVVV)) ||
      (instruction->zeroing && !instruction->mask)) {
    reject(decoder, decoder->after_opcode);
    return;
  }
  if (form->layout & X86_DISTINCT)
    x86_mark_clashes(instruction, form);
  if (form->text & X86_MARKS_VEX)
    add_mark(instruction, X86_PREFIX_VEX);
  if (form->scheme == X86_EVEX)
    decorate_evex(decoder, form);
}

static ALWAYS_INLINE bool shows_suffix(const struct decoder *decoder, const struct x86_form *form) {
  unsigned text = form->text;
  if (decoder->dialect->syntax == X86_INTEL && !form->suffixes[X86_INTEL])
    return false;
  if (text & X86_SUFFIX_ALWAYS || (text & X86_SUFFIX_ON_REQUEST && decoder->dialect->always_suffix))
    return true;
  if (!(text & (X86_SUFFIX_IF_MEMORY | X86_SUFFIX_IF_PREFIXED)))
    return false;
  if (text & X86_SUFFIX_IF_MEMORY && (!has_memory_modrm(decoder) || decoder->vector.b))
    return false;
  if (!(text & X86_SUFFIX_IF_PREFIXED))
    return true;
  if (form->layout & X86_ADDRESS_SIZED)
    return decoder->last[KIND_ADDRESS];
  return form->layout & X86_WIDE || (form->layout & X86_DATA_SIZED && decoder->last[KIND_DATA]);
}

static void use_form_prefixes(struct decoder *decoder, const struct x86_form *form) {
  static const uint8_t kinds[] = {
      [X86_66] = KIND_DATA, [X86_F3] = KIND_REPZ, [X86_F2] = KIND_REPNZ};
  if (form->scheme == X86_LEGACY && form->prefix)
    use_prefix(decoder, kinds[form->prefix]);
  if (form->layout & X86_DATA_SIZED)
    use_prefix(decoder, KIND_DATA);
  if (form->layout & X86_ADDRESS_SIZED)
    use_prefix(decoder, KIND_ADDRESS);
}

static ALWAYS_INLINE void decode_form(struct decoder *decoder, const struct x86_form *form) {
  struct decoded_instruction *decoded = decoder->decoded;
  if (form->layout & X86_HAS_MODRM)
    decoder->modrm = *decoder->at++;
  if (UNLIKELY(form->layout & X86_IGNORES_67) && decoder->dialect->mode == 64)
    decoder->address_bits = 64;
  x86_read_operands(decoder, form);
  decoder->at += (form->layout & (X86_HAS_TRAILER | X86_HAS_NIBBLES)) != 0;
  decoded->length = (unsigned)(decoder->at - decoder->start);
  if (decoded->has_target && decoded->flow == FLOW_NEXT)
    decoded->target += decoder->address + decoded->length;
  decoded->x86.shows_suffix = shows_suffix(decoder, form);

  if (form->layout & X86_WIDE)
    use_rex_bit(decoder, X86_REX_W);
  if (decoded->x86.prefix_count) {
    use_form_prefixes(decoder, form);
    x86_settle_prefixes(decoder, form);
  } else if (UNLIKELY(decoder->has_rex && decoder->rex != decoder->rex_used)) {
    add_mark(&decoded->x86, X86_PREFIX_REX + (decoder->rex & 15));
  }
  if (UNLIKELY(decoder->scheme != X86_LEGACY))
    finish_vector_form(decoder, form);
}

/* Most instructions have no prefix but REX, and that can be left out of the record until it turns
   out to be unused. */
static ALWAYS_INLINE bool read_prefixes(struct decoder *decoder) {
  const uint8_t *at = decoder->at;
  bool has_rex = decoder->dialect->mode == 64 && (at[0] & 0xf0) == X86_REX;
  uint8_t next = at[has_rex];
  if (UNLIKELY(x86_prefix_of_byte[next] ||
               (has_rex && ((next & 0xf0) == X86_REX || (next & 0xfe) == 0xc4 || next == 0x62 ||
                            next == 0x8f))))
    return x86_read_prefixes(decoder);
  decoder->has_rex = has_rex;
  decoder->rex = has_rex ? at[0] : 0;
  decoder->at += has_rex;
  return true;
}

static ALWAYS_INLINE void decode_padded(struct decoder *decoder) {
  if (!read_prefixes(decoder))
    return;
  decoder->after_prefixes = decoder->at;
  struct opcode opcode;
  unsigned index = read_opcode(decoder, &opcode) ? find_form(decoder, opcode) : 0;
  decoder->after_opcode = decoder->at;
  decoder->decoded->x86.form = (uint16_t)index;
  decode_form(decoder, &x86_forms[index]);
}

/* The first byte of an instruction that is cut short stands alone. */
static void decode_first_byte(struct decoder *decoder) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  reject(decoder, decoder->start + 1);
  unsigned word = x86_prefix_word(decoder->dialect, decoder->start[0]);
  instruction->form = word ? X86_PREFIXES_ALONE : X86_DATA_BYTE;
  instruction->operands[0].value = decoder->start[0];
  if (word)
    add_mark(instruction, word);
}

void x86_decode(const struct disassembler *disassembler, struct span code, uint64_t address,
                struct decoded_instruction *decoded) {
  uint8_t padded[READ_ROOM];
  if (UNLIKELY(code.size < READ_ROOM)) {
    memset(padded, 0, sizeof padded);
    code.data = memcpy(padded, code.data, code.size);
  }
  memset(decoded, 0, offsetof(struct decoded_instruction, x86.operands));
  struct decoder decoder = {
      .dialect = &disassembler->x86,
      .decoded = decoded,
      .address = address,
      .start = code.data,
      .at = code.data,
      .data_bits = disassembler->x86.data_bits,
      .address_bits = disassembler->x86.address_bits,
  };
  decode_padded(&decoder);

  size_t bytes_read = (size_t)(decoder.at - decoder.start);
  if (UNLIKELY(bytes_read > min_u64(code.size, LONGEST_LOOK)))
    decode_first_byte(&decoder);
  else if (UNLIKELY(decoded->length > X86_MAX_LENGTH))
    reject(&decoder, decoder.start + X86_MAX_LENGTH);
}
