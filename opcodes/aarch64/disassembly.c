/* AArch64 behind the interface that all instruction sets share. */
#include "opcodes/aarch64/disassembly.h"

#include "opcodes/aarch64/usage.h"
#include "support/bits.h"
#include "support/format.h"

enum { PAGE_SIZE_BYTES = 4096 };

static const char options_help[] = "  no-aliases  Print each instruction under its own name\n"
                                   "  aliases     Print the preferred aliases (the default)\n"
                                   "  no-notes    Print no notes (the default)\n"
                                   "  notes       Note where an instruction breaks a rule of use\n";

static const struct instruction_set noting_instruction_set;

static bool set_option(struct disassembler *disassembler, struct string option) {
  if (string_is(option, "aliases") || string_is(option, "no-aliases"))
    disassembler->aarch64.avoids_aliases = string_is(option, "no-aliases");
  else if (string_is(option, "notes"))
    disassembler->set = &noting_instruction_set;
  else if (string_is(option, "no-notes"))
    disassembler->set = &aarch64_instruction_set;
  else
    return false;
  return true;
}

static const uint8_t flows[AARCH64_ROLE_COUNT] = {
    [AARCH64_ROLE_CALL] = FLOW_CALL,
    [AARCH64_ROLE_JUMP] = FLOW_JUMP,
    [AARCH64_ROLE_BRANCH] = FLOW_CONDITIONAL_JUMP,
    [AARCH64_ROLE_TEST_BRANCH] = FLOW_CONDITIONAL_JUMP,
    [AARCH64_ROLE_NEAR_BRANCH] = FLOW_CONDITIONAL_JUMP,
};

static void decode(const struct disassembler *disassembler, struct span code, uint64_t address,
                   struct decoded_instruction *decoded) {
  struct aarch64_instruction *instruction = &decoded->aarch64;
  decoded->flow = FLOW_NEXT;
  decoded->has_target = false;
  if (UNLIKELY(code.size < AARCH64_INSTRUCTION_SIZE)) {
    decoded->length = code.size > 1 ? 2 : 1;
    instruction->word = (uint32_t)load_uint(code.data, decoded->length, false);
    return;
  }
  decoded->length = AARCH64_INSTRUCTION_SIZE;
  aarch64_decode(load_le32(code.data), disassembler->aarch64, instruction);
  if (!instruction->argument_count)
    return;
  unsigned last = instruction->argument_count - 1;
  enum aarch64_role role = aarch64_operand_of(instruction->form, last)->role;
  if (role < AARCH64_ROLE_CALL)
    return;
  if (role == AARCH64_ROLE_PAGE)
    address = align_down(address, PAGE_SIZE_BYTES);
  decoded->flow = flows[role];
  decoded->has_target = true;
  decoded->displacement = (uint64_t)instruction->arguments[last].value;
  decoded->target = address + decoded->displacement;
  decoded->text_after_target = aarch64_branch_comment(instruction->word);
}

static char *print(const struct disassembler *disassembler,
                   const struct decoded_instruction *decoded, char *to) {
  (void)disassembler;
  if (UNLIKELY(decoded->length < AARCH64_INSTRUCTION_SIZE))
    return format_data_directive(to, decoded->aarch64.word, decoded->length);
  return aarch64_print(&decoded->aarch64, to);
}

/* AArch64 builds no addresses in PARTS, so their first slot carries the previous instruction. */
static void follow_sequences(const struct disassembler *disassembler, struct address_parts *parts,
                             uint64_t address, struct decoded_instruction *decoded) {
  (void)address;
  struct aarch64_instruction *instruction = &decoded->aarch64;
  if (decoded->length < AARCH64_INSTRUCTION_SIZE || !instruction->form)
    return;
  struct aarch64_instruction previous = {0};
  if (parts->known)
    aarch64_decode((uint32_t)parts->values[0], disassembler->aarch64, &previous);
  parts->known = parts->changed = 1;
  parts->values[0] = instruction->word;
  instruction->note = aarch64_check_usage(previous.form ? &previous : NULL, instruction);
  if (decoded->has_target && instruction->note.breach == AARCH64_EXPECTED_SVE)
    decoded->text_after_target = "  // note: " AARCH64_EXPECTED_SVE_TEXT;
}

static char *print_with_note(const struct disassembler *disassembler,
                             const struct decoded_instruction *decoded, char *to) {
  const struct aarch64_instruction *instruction = &decoded->aarch64;
  to = print(disassembler, decoded, to);
  if (decoded->length < AARCH64_INSTRUCTION_SIZE || !instruction->form || decoded->has_target ||
      !instruction->note.breach)
    return to;
  return aarch64_format_note(format_text(to, "  // note: "), instruction->note);
}

static bool is_register(struct string word) {
  return string_is(word, "sp") || string_is(word, "wsp") || string_is(word, "xzr") ||
         string_is(word, "wzr") || string_starts_with(word, "za") ||
         string_starts_with(word, "zt") || string_starts_with(word, "pn") ||
         memchr(word.data, '_', word.length) || (word.length > 1 && digit_value(word.data[1]) < 10);
}

static enum text_style style_of_word(struct string word, bool is_in_address) {
  if (word.data[0] == '#')
    return is_in_address ? STYLE_ADDRESS_OFFSET : STYLE_IMMEDIATE;
  if (digit_value(word.data[0]) < 10)
    return STYLE_IMMEDIATE;
  return is_register(word) ? STYLE_REGISTER : STYLE_SUB_MNEMONIC;
}

static bool is_punctuation(struct string text, size_t at, size_t word_start) {
  bool is_minus_sign = text.data[at] == '-' && text.data[word_start] == '#';
  return strchr(" \t,[]{}!-:", text.data[at]) && !is_minus_sign;
}

static void find_styles(const struct disassembler *disassembler, struct string text,
                        uint8_t *styles) {
  (void)disassembler;
  memset(styles, STYLE_TEXT, text.length);
  bool is_in_address = false;
  for (size_t at = 0, end; at < text.length; at = end + 1) {
    if (text.data[at] == '/' || text.data[at] == ';') {
      memset(styles + at, STYLE_COMMENT, text.length - at);
      return;
    }
    for (end = at; end < text.length && !is_punctuation(text, end, at);)
      end++;
    struct string word = {text.data + at, end - at};
    if (at == 0)
      memset(styles, text.data[0] == '.' ? STYLE_DIRECTIVE : STYLE_MNEMONIC, word.length);
    else if (word.length)
      memset(styles + at, style_of_word(word, is_in_address), word.length);
    else if (text.data[at] == '[' || text.data[at] == ']')
      is_in_address = text.data[at] == '[';
  }
}

static bool is_repeatable(const struct decoded_instruction *decoded) {
  return !decoded->has_target && decoded->length == AARCH64_INSTRUCTION_SIZE;
}

#define SHARED_MEMBERS                                                                             \
  .bytes_per_line = AARCH64_INSTRUCTION_SIZE, .bytes_per_group = AARCH64_INSTRUCTION_SIZE,         \
  .has_fixed_length = true, .targets_follow_relocations = true, .options_help = options_help,      \
  .set_option = set_option, .decode = decode, .find_styles = find_styles

const struct instruction_set aarch64_instruction_set = {SHARED_MEMBERS, .print = print,
                                                        .is_repeatable = is_repeatable};

/* Notes have a table of their own, since following the instructions costs a pass over the code. */
static const struct instruction_set noting_instruction_set = {
    SHARED_MEMBERS, .print = print_with_note, .follow_addresses = follow_sequences};
