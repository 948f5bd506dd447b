#include "opcodes/arm/disassembly.h"

#include "opcodes/arm/decoder.h"
#include "support/bits.h"
#include "support/format.h"

enum { HALFWORD = 2, WORD = 4, CUSTOM_COPROCESSORS = 8 };

enum { TAG_CPU_ARCH = 6, TAG_CPU_ARCH_PROFILE = 7, CPU_ARCH_V8_1_M = 21 };

/* cdp, mcr and mrc for the coprocessors 0 to 7. */
#define CHIP_COPROCESSOR_MASK 0xff000800
#define CHIP_COPROCESSOR 0xee000000

static const char options_help[] =
    "  force-thumb     Decode everything as Thumb code\n"
    "  no-force-thumb  Let the symbols tell Thumb code from A32 code (the default)\n"
    "  helium          Decode for Armv8.1-M, as in files whose attributes name it\n"
    "  no-helium       Show Helium's encodings as those of coprocessors\n"
    "  coprocN=cde     Show coprocessor N as custom instructions; coprocN=generic undoes that\n"
    "  reg-names-SET   Name the registers as in gcc (the default), std, raw, apcs, atpcs or\n"
    "                  special-atpcs\n";

static const struct instruction_set thumb_instruction_set;

static void choose_set(struct disassembler *disassembler, bool is_thumb) {
  disassembler->set =
      is_thumb || disassembler->arm.forces_thumb ? &thumb_instruction_set : &arm_instruction_set;
}

static bool choose_coprocessor(struct arm_dialect *dialect, struct string option) {
  size_t place = strlen("coproc");
  unsigned number = option.length > place ? digit_value(option.data[place]) : CUSTOM_COPROCESSORS;
  if (number >= CUSTOM_COPROCESSORS)
    return false;
  struct string use = {option.data + place + 1, option.length - place - 1};
  if (string_is(use, "=cde") || string_is(use, "=CDE"))
    dialect->custom_coprocessors |= 1U << number;
  else if (string_is(use, "=generic"))
    dialect->custom_coprocessors &= ~(1U << number);
  else
    return false;
  return true;
}

static bool set_option(struct disassembler *disassembler, struct string option) {
  struct arm_dialect *dialect = &disassembler->arm;
  size_t prefix = strlen("reg-names-");
  if (string_starts_with(option, "reg-names-"))
    return arm_choose_register_names(dialect,
                                     (struct string){option.data + prefix, option.length - prefix});
  if (string_starts_with(option, "coproc"))
    return choose_coprocessor(dialect, option);
  if (string_is(option, "force-thumb") || string_is(option, "no-force-thumb"))
    dialect->forces_thumb = string_is(option, "force-thumb");
  else if (string_is(option, "helium") || string_is(option, "no-helium"))
    dialect->has_helium = string_is(option, "helium");
  else
    return false;
  choose_set(disassembler, false);
  return true;
}

static void note_attribute(struct disassembler *disassembler, uint64_t tag, uint64_t number,
                           const char *text) {
  (void)text;
  if (tag == TAG_CPU_ARCH && number == CPU_ARCH_V8_1_M)
    disassembler->arm.has_helium = true;
  if (tag == TAG_CPU_ARCH_PROFILE && number == 'M')
    disassembler->arm.has_only_thumb = true;
}

static bool enter_mode(struct disassembler *disassembler, const char *mapping_symbol) {
  choose_set(disassembler, starts_with(mapping_symbol, "$t"));
  return true;
}

static void enter_unmapped_code(struct disassembler *disassembler, bool has_mode_bit) {
  choose_set(disassembler, has_mode_bit || disassembler->arm.has_only_thumb);
}

static const uint8_t flows[ARM_FIELD_BFCSEL_ELSE + 1] = {
    [ARM_FIELD_JUMP] = FLOW_JUMP,
    [ARM_FIELD_BRANCH] = FLOW_CONDITIONAL_JUMP,
    [ARM_FIELD_CALL] = FLOW_CALL,
    [ARM_FIELD_CALL_EXCHANGE] = FLOW_CALL,
    [ARM_FIELD_CBZ] = FLOW_CONDITIONAL_JUMP,
    [ARM_FIELD_LOOP] = FLOW_CONDITIONAL_JUMP,
};

static void find_target(uint64_t address, struct decoded_instruction *decoded) {
  struct arm_decoded *arm = &decoded->arm;
  const struct arm_operand *operand = arm->target;
  decoded->has_target = operand;
  decoded->flow = FLOW_NEXT;
  if (!operand)
    return;
  decoded->flow = flows[operand->field];
  if (decoded->flow == FLOW_JUMP && arm->condition < ARM_AL)
    decoded->flow = FLOW_CONDITIONAL_JUMP;
  decoded->target = (uint32_t)(arm_pc_for(arm->form, operand, address) + (uint64_t)arm->distance);
  decoded->displacement = arm_pc_for(arm->form, operand, 0) + (uint64_t)arm->distance;
  decoded->text_after_target = arm_text_after_target(arm);
}

static void decode_cut_short(const struct disassembler *disassembler, struct span code,
                             struct decoded_instruction *decoded) {
  decoded->length = code.size < HALFWORD ? 1 : HALFWORD;
  decoded->flow = FLOW_NEXT;
  decoded->has_target = false;
  decoded->arm = (struct arm_decoded){
      .word = (uint32_t)load_uint(code.data, decoded->length, disassembler->is_big_endian),
      .is_cut_short = true};
}

static void decode_a32(const struct disassembler *disassembler, struct span code, uint64_t address,
                       struct decoded_instruction *decoded) {
  if (UNLIKELY(code.size < WORD)) {
    decode_cut_short(disassembler, code, decoded);
    return;
  }
  decoded->length = WORD;
  arm_decode(ARM_ROOT_A32, (uint32_t)load_uint(code.data, WORD, disassembler->is_big_endian),
             &decoded->arm);
  find_target(address, decoded);
}

static unsigned halfword_at(const struct disassembler *disassembler, const uint8_t *bytes) {
  return (unsigned)load_uint(bytes, HALFWORD, disassembler->is_big_endian);
}

static void decode_wide(struct arm_dialect dialect, uint32_t word, struct arm_decoded *decoded) {
  unsigned coprocessor = word >> 8 & 0xf;
  if (UNLIKELY(dialect.custom_coprocessors >> coprocessor & 1)) {
    arm_decode(ARM_ROOT_CUSTOM, word, decoded);
    if (decoded->form)
      return;
  }
  /* Only Helium's root lacks the FPA and MaverickCrunch, whose numbers a Cortex-M gives to the
     chip's own coprocessors. */
  bool is_chips_own = dialect.has_only_thumb && (word & CHIP_COPROCESSOR_MASK) == CHIP_COPROCESSOR;
  arm_decode(dialect.has_helium || is_chips_own ? ARM_ROOT_HELIUM : ARM_ROOT_T32, word, decoded);
}

static void decode_thumb(const struct disassembler *disassembler, struct span code,
                         uint64_t address, struct decoded_instruction *decoded) {
  uint32_t word = code.size < HALFWORD ? 0 : halfword_at(disassembler, code.data);
  decoded->length = arm_starts_wide_instruction(word) ? WORD : HALFWORD;
  if (UNLIKELY(code.size < decoded->length)) {
    decode_cut_short(disassembler, code, decoded);
    return;
  }
  if (decoded->length == HALFWORD)
    arm_decode(ARM_ROOT_T16, word, &decoded->arm);
  else
    decode_wide(disassembler->arm, word << 16 | halfword_at(disassembler, code.data + HALFWORD),
                &decoded->arm);
  find_target(address, decoded);
}

static bool is_repeatable(const struct decoded_instruction *decoded) {
  return !decoded->has_target && !decoded->arm.is_cut_short;
}

static bool is_cut_short(const struct decoded_instruction *decoded) {
  return decoded->arm.is_cut_short;
}

static uint32_t follow_blocks(uint32_t state, struct decoded_instruction *decoded) {
  uint32_t next = arm_follow_blocks(state, &decoded->arm);
  if (state && decoded->has_target)
    decoded->text_after_target = arm_text_after_target(&decoded->arm);
  return next;
}

/* An IT or VPT block has at most four instructions, so it opened in the last twenty bytes. A
   halfword that cannot start a wide instruction ends one, which tells where to start decoding. */
static uint32_t find_state(const struct disassembler *disassembler, struct span before) {
  enum { BLOCK_REACH = 5 * WORD, LONGEST_SEARCH = 256 };
  size_t whole = align_down(before.size, HALFWORD), back = min_u64(whole, BLOCK_REACH);
  const uint8_t *end = before.data + before.size;
  while (back < min_u64(whole, LONGEST_SEARCH) &&
         arm_starts_wide_instruction(halfword_at(disassembler, end - back - HALFWORD)))
    back += HALFWORD;
  uint32_t state = 0;
  for (struct decoded_instruction decoded; back; back -= decoded.length) {
    decode_thumb(disassembler, (struct span){end - back, back}, 0, &decoded);
    state = arm_follow_blocks(state, &decoded.arm);
  }
  return state;
}

static char *print(const struct disassembler *disassembler,
                   const struct decoded_instruction *decoded, char *to) {
  if (UNLIKELY(decoded->arm.is_cut_short))
    return format_data_directive(to, decoded->arm.word, decoded->length);
  return arm_print(&decoded->arm, disassembler->arm, to);
}

static bool is_keyword(struct string word) {
  static const char keywords[] =
      " lsl lsr asr ror rrx uxtw sy st ish ishst ishld un unst osh oshst oshld nshld ld be le "
      "eq ne cs cc mi pl vs vc hi ls ge lt gt al ";
  for (const char *at = keywords; at[1]; at = strchr(at + 1, ' '))
    if (!strncmp(at + 1, word.data, word.length) && at[1 + word.length] == ' ')
      return true;
  return false;
}

static enum text_style style_of_word(struct string word) {
  if (word.data[0] == '#' || digit_value(word.data[0]) < 10)
    return STYLE_IMMEDIATE;
  return is_keyword(word) ? STYLE_SUB_MNEMONIC : STYLE_REGISTER;
}

static void find_styles(const struct disassembler *disassembler, struct string text,
                        uint8_t *styles) {
  (void)disassembler;
  memset(styles, STYLE_TEXT, text.length);
  for (size_t at = 0, end; at < text.length; at = end + 1) {
    if (text.data[at] == '@') {
      memset(styles + at, STYLE_COMMENT, text.length - at);
      return;
    }
    const char *separators = text.data[at] == '#' ? " \t,]" : " \t,[]{}!^:-";
    for (end = at; end < text.length && !strchr(at ? separators : "\t", text.data[end]);)
      end++;
    struct string word = {text.data + at, end - at};
    if (at == 0)
      memset(styles, text.data[0] == '.' ? STYLE_DIRECTIVE : STYLE_MNEMONIC, word.length);
    else if (word.length)
      memset(styles + at, style_of_word(word), word.length);
  }
}

#define SHARED_MEMBERS                                                                             \
  .bytes_per_line = WORD, .has_either_byte_order = true, .targets_follow_relocations = true,       \
  .options_help = options_help, .set_option = set_option, .print = print,                          \
  .find_styles = find_styles, .note_attribute = note_attribute, .enter_mode = enter_mode,          \
  .enter_unmapped_code = enter_unmapped_code, .is_cut_short = is_cut_short,                        \
  .is_repeatable = is_repeatable

const struct instruction_set arm_instruction_set = {SHARED_MEMBERS, .bytes_per_group = WORD,
                                                    .decode = decode_a32};

static const struct instruction_set thumb_instruction_set = {
    SHARED_MEMBERS,        .bytes_per_group = HALFWORD,    .decode = decode_thumb,
    .length_bits = 0xf800, .follow_blocks = follow_blocks, .find_state = find_state};
