/* Finds the form that bytes encode, and runs the other stages of decoding. */
#include "opcodes/decision_tree.h"
#include "opcodes/x86/decoder/decoder.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"

/* GNU objdump shows only the first byte of an instruction that takes more than this to decode. */
enum { MOST_BYTES_READ = 20 };

static unsigned legacy_opcode_prefix(const struct decoder *decoder) {
  if (decoder->last[KIND_REPZ] != decoder->last[KIND_REPNZ])
    return decoder->last[KIND_REPZ] > decoder->last[KIND_REPNZ] ? X86_F3 : X86_F2;
  return decoder->last[KIND_DATA] ? X86_66 : X86_NO_PREFIX;
}

static ALWAYS_INLINE bool read_opcode(struct decoder *decoder, struct opcode *opcode) {
  *opcode = (struct opcode){.prefix = legacy_opcode_prefix(decoder)};
  uint8_t byte = decoder->opcode = *decoder->at++;
  if (UNLIKELY(decoder->has_rex2) && decoder->decoded->x86.rex2 & X86_REX2_MAP) {
    opcode->map = 1;
    if (byte == 0x38 || byte == 0x3a) /* GNU gives up on an escape here, as if it were cut short. */
      decoder->least_size = SIZE_MAX;
    return true;
  }
  if (byte == 0x0f && LIKELY(!decoder->has_rex2)) {
    byte = *decoder->at++;
    opcode->map = byte == 0x38 ? 2 : byte == 0x3a ? 3 : 1;
    decoder->opcode = opcode->map == 1 ? byte : *decoder->at++;
    return true;
  }
  /* The vector prefixes took over operands that lds, les, bound and pop cannot have. */
  if (UNLIKELY(byte == 0xc4 || byte == 0xc5 || byte == 0x62))
    return (decoder->dialect->mode != 64 && *decoder->at < 0xc0) ||
           x86_read_vector_prefix(decoder, opcode);
  if (UNLIKELY(byte == 0x8f) && (*decoder->at & 0x18) == 8)
    return x86_read_vector_prefix(decoder, opcode);
  return true;
}

static uint32_t vector_key(const struct decoder *decoder, unsigned map) {
  const struct vector_prefix *vector = &decoder->vector;
  /* Rounding takes the place of the length, and implies the longest. */
  bool rounds = vector->b && *decoder->at >= 0xc0 && map != X86_APX_MAP;
  return vector->w << X86_KEY_W | (rounds ? 2 : vector->length) << X86_KEY_LENGTH |
         (vector->last_byte & (X86_APX_ND | X86_APX_CONDITION)) << X86_KEY_CONDITION;
}

static ALWAYS_INLINE uint32_t make_key(const struct decoder *decoder, struct opcode opcode) {
  const struct x86_dialect *dialect = decoder->dialect;
  unsigned processor = dialect->mode == 64 ? X86_AMD64 + dialect->intel64 : X86_NOT_64;
  unsigned size = decoder->data_bits / 32U;
  if (decoder->rex & X86_REX_W)
    size = X86_64_BITS_OVER_16 - size;
  uint32_t key = *decoder->at | processor << X86_KEY_PROCESSOR | dialect->syntax << X86_KEY_SYNTAX |
                 (dialect->syntax | dialect->intel_mnemonics) << X86_KEY_INTEL_NAMES |
                 size << X86_KEY_SIZE | decoder->address_bits / 32U << X86_KEY_ADDRESS |
                 opcode.prefix << X86_KEY_PREFIX | (decoder->rex & X86_REX_B) << X86_KEY_REX_B |
                 (decoder->last[KIND_DATA] != 0) << X86_KEY_66 | decoder->waits << X86_KEY_WAIT;
  if (UNLIKELY(decoder->scheme != X86_LEGACY))
    key |= vector_key(decoder, opcode.map);
  else if (UNLIKELY(decoder->has_rex2))
    key |= 1U << X86_KEY_REX2 | (decoder->rex & X86_REX_W ? 1U : 0) << X86_KEY_W;
  return key;
}

static ALWAYS_INLINE unsigned find_form(const struct decoder *decoder, struct opcode opcode) {
  uint64_t key = make_key(decoder, opcode);
  uint32_t cell = x86_decoding_tree[x86_root(decoder->scheme, opcode.map, decoder->opcode)];
  while (tree_is_branch(cell)) {
    if (UNLIKELY(tree_field_shift(cell) >= X86_KEY_TRAILER))
      key |= (uint64_t)decoder->at[x86_modrm_length(decoder, decoder->at)] << X86_KEY_TRAILER;
    cell = tree_follow(x86_decoding_tree, cell, key);
  }
  unsigned index = tree_result(cell);
  if (UNLIKELY(decoder->has_rex2) && decoder->scheme == X86_LEGACY &&
      index >= X86_FIRST_REAL_FORM && !(x86_forms[index].prefix_rules & X86_TAKES_REX2))
    return X86_BAD_ALONE;
  return index;
}

void x86_reject(struct decoder *decoder, const uint8_t *end) {
  struct decoded_instruction *decoded = decoder->decoded;
  decoded->length = (unsigned)(end - decoder->start);
  decoded->flow = FLOW_NEXT;
  decoded->has_target = false;
  memset(&decoded->x86, 0, offsetof(struct x86_instruction, operands));
}

static ALWAYS_INLINE bool shows_suffix(const struct decoder *decoder, const struct x86_form *form) {
  unsigned text = form->text;
  if (decoder->dialect->syntax == X86_INTEL && !form->suffixes[X86_INTEL])
    return false;
  if (text & X86_SUFFIX_ALWAYS || (text & X86_SUFFIX_ON_REQUEST && decoder->dialect->always_suffix))
    return true;
  if (!(text & (X86_SUFFIX_IF_MEMORY | X86_SUFFIX_IF_PREFIXED)))
    return false;
  if (text & X86_SUFFIX_IF_MEMORY &&
      (!has_memory_modrm(decoder) ||
       (decoder->vector.b && (form->broadcast_size || form->scheme == X86_APX))))
    return false;
  /* Outside 64-bit mode, a choice between 32 and 64 bits is no choice. */
  if (!(text & X86_SUFFIX_IF_PREFIXED))
    return decoder->dialect->mode == 64 || form->size != 4 || form->layout & X86_DATA_SIZED;
  if (form->layout & X86_ADDRESS_SIZED)
    return decoder->last[KIND_ADDRESS];
  return form->layout & X86_WIDE || (form->layout & X86_DATA_SIZED && decoder->last[KIND_DATA]);
}

/* REX.W overrides 66, even where it has no effect itself. */
static bool is_sized_by_66(const struct decoder *decoder, const struct x86_form *form) {
  return form->layout & X86_DATA_SIZED && form->scheme == X86_LEGACY &&
         (form->size == 2 || !(decoder->rex & X86_REX_W));
}

static void use_form_prefixes(struct decoder *decoder, const struct x86_form *form) {
  static const uint8_t kinds[] = {
      [X86_66] = KIND_DATA, [X86_F3] = KIND_REPZ, [X86_F2] = KIND_REPNZ};
  if (form->scheme == X86_LEGACY && form->prefix)
    use_prefix(decoder, kinds[form->prefix]);
  if (form->quirks & X86_HIDES_MANDATORY && legacy_opcode_prefix(decoder))
    use_prefix(decoder, kinds[legacy_opcode_prefix(decoder)]);
  if (is_sized_by_66(decoder, form) ||
      (form->quirks & X86_HIDES_66 && decoder->opcode == form->opcode))
    use_prefix(decoder, KIND_DATA);
  if (form->quirks & X86_SHOWS_MANDATORY)
    decoder->used &= ~(1U << KIND_DATA | 1U << KIND_REPZ | 1U << KIND_REPNZ);
  if (form->layout & X86_MPX && decoder->dialect->mode == 64)
    decoder->used &= ~(1U << KIND_ADDRESS);
  /* Intel syntax has no suffix to show the size of a loop's counter. */
  if (form->layout & X86_ADDRESS_SIZED &&
      (decoder->dialect->syntax == X86_ATT || !form->suffixes[X86_ATT]))
    use_prefix(decoder, KIND_ADDRESS);
}

/* For the rows that stand for invalid bytes: makes the record say "(bad)" as GNU objdump does. */
static void apply_bad_form_quirks(struct decoder *decoder, const struct x86_form *form) {
  struct decoded_instruction *decoded = decoder->decoded;
  if (form->quirks & X86_HIDES_ALL) {
    x86_reject(decoder, decoder->after_opcode);
  } else if (form->quirks & X86_SKIPS_ONE_BYTE) {
    decoded->length = (unsigned)(decoder->after_prefixes + 1 - decoder->start);
    decoded->x86.operand_count = 0;
    decoded->has_target = false;
  } else if (form->quirks & X86_BAD_AFTER_TARGET) {
    if (decoder->dialect->syntax == X86_ATT) {
      decoded->x86.operands[0] = decoded->x86.operands[--decoded->x86.operand_count];
      decoded->text_after_target = ",(bad)";
    }
  } else if (decoded->has_target) {
    decoded->x86.operands[decoded->x86.operands[0].kind != X86_MEMORY].kind = X86_INVALID_ADDRESS;
    decoded->has_target = false;
  }
}

static ALWAYS_INLINE void decode_form(struct decoder *decoder, const struct x86_form *form) {
  struct decoded_instruction *decoded = decoder->decoded;
  if (form->layout & X86_HAS_MODRM)
    decoder->modrm = *decoder->at++;
  if (UNLIKELY(form->layout & X86_MPX) && decoder->dialect->mode == 64)
    decoder->address_bits = 64;
  x86_read_operands(decoder, form);
  decoder->at += (form->layout & (X86_HAS_TRAILER | X86_HAS_NIBBLES)) != 0;
  decoded->length = (unsigned)(decoder->at - decoder->start);
  if (decoded->has_target && decoded->flow == FLOW_NEXT)
    decoded->target += decoder->address + decoded->length;
  decoded->x86.shows_suffix = shows_suffix(decoder, form);

  if (form->layout & X86_WIDE || (decoded->x86.shows_suffix && form->quirks & X86_SUFFIX_HIDES_W))
    use_rex_bit(decoder, X86_REX_W);
  if (decoded->x86.prefix_count) {
    use_form_prefixes(decoder, form);
    x86_settle_prefixes(decoder, form);
  } else if (UNLIKELY(decoder->has_rex && decoder->rex != decoder->rex_used)) {
    add_shown_prefix(&decoded->x86, X86_PREFIX_REX + (decoder->rex & 15));
  }
  if (UNLIKELY(decoder->scheme != X86_LEGACY))
    x86_finish_vector_form(decoder, form);
  if (UNLIKELY(form->quirks &
               (X86_HIDES_ALL | X86_SKIPS_ONE_BYTE | X86_NO_RIP | X86_BAD_AFTER_TARGET)))
    apply_bad_form_quirks(decoder, form);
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
static void decode_first_byte(struct decoder *decoder, size_t size) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  x86_reject(decoder, decoder->start + 1);
  unsigned word = x86_prefix_word(decoder->dialect, decoder->start[0]);
  if (word == X86_PREFIX_REX2 && size == 1)
    word = 0;
  instruction->form = word ? X86_PREFIXES_ALONE : X86_DATA_BYTE;
  instruction->operands[0].value = decoder->start[0];
  if (word)
    add_shown_prefix(instruction, word);
}

/* An invalid operand ends the instruction early, although its text shows bytes that follow. */
static bool is_sound_vector_form(const struct decoder *decoder) {
  const struct x86_instruction *instruction = &decoder->decoded->x86;
  bool is_sound = decoder->scheme != X86_LEGACY && instruction->form >= X86_FIRST_REAL_FORM;
  for (unsigned i = 0; is_sound && i < instruction->operand_count; i++)
    is_sound = instruction->operands[i].kind != X86_INVALID &&
               instruction->operands[i].kind != X86_INVALID_ADDRESS;
  return is_sound;
}

void x86_decode_fully(const struct disassembler *disassembler, struct span code, uint64_t address,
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

  size_t bytes_read = max_u64((size_t)(decoder.at - decoder.start), decoder.least_size);
  if (UNLIKELY(bytes_read > min_u64(code.size, MOST_BYTES_READ)))
    decode_first_byte(&decoder, code.size);
  else if (UNLIKELY(decoded->length > X86_MAX_LENGTH))
    x86_reject(&decoder, decoder.start + X86_MAX_LENGTH);
  else
    decoded->x86.is_repeatable =
        bytes_read == decoded->length && !decoded->has_target && is_sound_vector_form(&decoder);
}
