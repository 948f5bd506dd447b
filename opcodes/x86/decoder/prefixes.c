/* Reads the legacy prefixes, and decides which of them the text shows. */
#include "opcodes/x86/decoder/decoder.h"
#include "opcodes/x86/prefix.h"

enum { MOST_PREFIX_BYTES = X86_MAX_LENGTH - 1 };

const uint8_t x86_prefix_of_byte[256] = {
    [0x26] = X86_PREFIX_ES,       [0x2e] = X86_PREFIX_CS,     [0x36] = X86_PREFIX_SS,
    [0x3e] = X86_PREFIX_DS,       [0x64] = X86_PREFIX_FS,     [0x65] = X86_PREFIX_GS,
    [0x66] = X86_PREFIX_DATA16,   [0x67] = X86_PREFIX_ADDR16, [X86_FWAIT] = X86_PREFIX_WAIT,
    [0xf0] = X86_PREFIX_LOCK,     [0xf2] = X86_PREFIX_REPNZ,  [0xf3] = X86_PREFIX_REPZ,
    [X86_REX2] = X86_PREFIX_REX2,
};

static const uint8_t kinds[X86_PREFIX_REX] = {
    [X86_PREFIX_DATA16] = KIND_DATA,    [X86_PREFIX_DATA32] = KIND_DATA,
    [X86_PREFIX_ADDR16] = KIND_ADDRESS, [X86_PREFIX_ADDR32] = KIND_ADDRESS,
    [X86_PREFIX_REPZ] = KIND_REPZ,      [X86_PREFIX_REPNZ] = KIND_REPNZ,
    [X86_PREFIX_LOCK] = KIND_LOCK,      [X86_PREFIX_ADDR64] = KIND_ADDRESS,
};

static unsigned other_address_bits(const struct x86_dialect *dialect) {
  if (dialect->address_bits != 32)
    return 32;
  return dialect->mode == 64 ? 64 : 16;
}

unsigned x86_prefix_word(const struct x86_dialect *dialect, uint8_t byte) {
  if (dialect->mode == 64 && (byte & 0xf0) == X86_REX)
    return X86_PREFIX_REX + (byte & 0xf);
  unsigned word = x86_prefix_of_byte[byte];
  if (word == X86_PREFIX_REX2 && dialect->mode != 64)
    return 0;
  if (word == X86_PREFIX_DATA16 && dialect->data_bits == 16)
    return X86_PREFIX_DATA32;
  if (word == X86_PREFIX_ADDR16)
    return word + other_address_bits(dialect) / 32;
  return word;
}

static void add_prefix(struct decoder *decoder, unsigned word) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  instruction->prefixes[instruction->prefix_count++] = (uint8_t)word;
  if (word >= X86_PREFIX_REX) {
    decoder->has_rex = true;
    decoder->rex = X86_REX | (word - X86_PREFIX_REX);
    return;
  }
  decoder->last[kinds[word]] = instruction->prefix_count;
  if (kinds[word] == KIND_DATA)
    decoder->data_bits = decoder->dialect->data_bits == 16 ? 32 : 16;
  if (kinds[word] == KIND_ADDRESS)
    decoder->address_bits = other_address_bits(decoder->dialect);
  if (kinds[word] == KIND_SEGMENT) {
    decoder->segments |= 1U << word;
    if (decoder->dialect->mode != 64 || word >= X86_PREFIX_FS)
      decoder->segment = (uint8_t)word;
  }
}

static void read_rex2(struct decoder *decoder) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  instruction->rex2 = *decoder->at++;
  add_shown_prefix(instruction, X86_PREFIX_REX2);
  decoder->has_rex2 = true;
  decoder->rex = X86_REX | (instruction->rex2 & 15);
  decoder->high_rex = instruction->rex2 >> X86_REX2_HIGH_SHIFT & 7;
}

/* The prefixes so far make up a line of their own, and then fwait if there is one. */
static bool stand_alone(struct decoder *decoder, unsigned count, bool then_fwait) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  instruction->prefix_count = (uint8_t)count;
  if (then_fwait)
    instruction->prefixes[instruction->prefix_count++] = X86_PREFIX_WAIT;
  decoder->decoded->length = instruction->prefix_count;
  instruction->form = X86_PREFIXES_ALONE;
  return false;
}

bool x86_read_prefixes(struct decoder *decoder) {
  const struct x86_instruction *instruction = &decoder->decoded->x86;
  unsigned before_wait = 0;
  for (unsigned word; (word = x86_prefix_word(decoder->dialect, *decoder->at));) {
    /* REX counts only as the last prefix. */
    if (decoder->has_rex)
      return stand_alone(decoder, instruction->prefix_count, false);
    decoder->at++;
    if (word == X86_PREFIX_REX2) {
      read_rex2(decoder);
      break;
    }
    if (word == X86_PREFIX_WAIT) {
      decoder->waits = true;
      before_wait = instruction->prefix_count;
      if (decoder->at - decoder->start > 1)
        break;
    } else {
      add_prefix(decoder, word);
    }
    if (decoder->at - decoder->start == MOST_PREFIX_BYTES)
      return stand_alone(decoder, instruction->prefix_count, false);
  }
  bool is_x87 = (*decoder->at & 0xf8) == 0xd8;
  return !decoder->waits || is_x87 || stand_alone(decoder, before_wait, true);
}

static void rename_last(struct decoder *decoder, enum prefix_kind kind, enum x86_prefix word) {
  if (decoder->last[kind])
    decoder->decoded->x86.prefixes[decoder->last[kind] - 1] = word;
}

static void rename_repeats(struct decoder *decoder, const struct x86_form *form) {
  unsigned rules = form->prefix_rules;
  if (rules & X86_SHOWS_REP)
    rename_last(decoder, KIND_REPZ, X86_PREFIX_REP);
  if (rules & X86_TAKES_BND)
    rename_last(decoder, KIND_REPNZ, X86_PREFIX_BND);
  if (!(form->layout & X86_HAS_MODRM) ||
      (!has_memory_modrm(decoder) && decoder->decoded->x86.operands[0].kind != X86_INVALID))
    return;
  bool is_locked = rules & X86_ALWAYS_LOCKED || (rules & X86_LOCKABLE && decoder->last[KIND_LOCK]);
  if (is_locked)
    rename_last(decoder, KIND_REPNZ, X86_PREFIX_XACQUIRE);
  if (is_locked || (rules & X86_RELEASES && decoder->last[KIND_REPZ] > decoder->last[KIND_REPNZ]))
    rename_last(decoder, KIND_REPZ, X86_PREFIX_XRELEASE);
}

/* On branches, the cs and ds prefixes have other meanings. */
static void reread_segments(struct decoder *decoder, unsigned rules) {
  enum { CS = 1 << X86_PREFIX_CS, DS = 1 << X86_PREFIX_DS };
  struct x86_instruction *instruction = &decoder->decoded->x86;
  unsigned hints = decoder->segments & (CS | DS);
  if (rules & X86_TAKES_HINT && decoder->dialect->syntax == X86_ATT && is_power_of_two(hints)) {
    instruction->hint = hints == DS ? X86_PREFIX_TAKEN : X86_PREFIX_NOT_TAKEN;
    use_prefix(decoder, KIND_SEGMENT);
  }
  if (rules & X86_TAKES_NOTRACK && hints & DS &&
      (decoder->dialect->mode != 64 || !decoder->last[KIND_DATA])) {
    rename_last(decoder, KIND_SEGMENT, X86_PREFIX_NOTRACK);
    decoder->used &= ~(1U << KIND_SEGMENT);
    instruction->operands[0].segment.class = X86_NO_REGISTER;
  }
}

/* A lock prefix stands in for REX to reach cr8. */
static void extend_control_register(struct decoder *decoder) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    if (instruction->operands[i].reg.class == X86_CONTROL) {
      instruction->operands[i].reg.number += 8;
      use_prefix(decoder, KIND_LOCK);
    }
  }
}

/* REX and REX2 come last. REX2 is shown unless a register from r16 up, or the name, implies it. */
static bool hides_last_prefix(const struct decoder *decoder, const struct x86_form *form) {
  if (decoder->scheme != X86_LEGACY)
    return false;
  if (!decoder->has_rex2)
    return decoder->has_rex && decoder->rex == decoder->rex_used;
  return form->layout & X86_NEEDS_REX2 || (decoder->high_rex && decoder->rex == decoder->rex_used &&
                                           decoder->high_rex == decoder->high_rex_used);
}

void x86_settle_prefixes(struct decoder *decoder, const struct x86_form *form) {
  struct x86_instruction *instruction = &decoder->decoded->x86;
  if (decoder->last[KIND_REPZ] || decoder->last[KIND_REPNZ])
    rename_repeats(decoder, form);
  if (decoder->last[KIND_LOCK] && decoder->dialect->mode != 64)
    extend_control_register(decoder);
  if (decoder->segments)
    reread_segments(decoder, form->prefix_rules);

  if (hides_last_prefix(decoder, form))
    instruction->prefix_count--;
  unsigned dropped = 0;
  for (unsigned used = decoder->used; used; used &= used - 1)
    dropped |= 1U << decoder->last[lowest_set_bit(used)];
  unsigned kept = 0;
  for (unsigned i = 0; i < instruction->prefix_count; i++)
    if (!(dropped >> (i + 1) & 1))
      instruction->prefixes[kept++] = instruction->prefixes[i];
  instruction->prefix_count = (uint8_t)kept;
}
