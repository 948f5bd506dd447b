/* RISC-V behind the interface that all instruction sets share. */
#include "opcodes/riscv/disassembly.h"

#include "opcodes/riscv/addresses.h"
#include "opcodes/riscv/encoder.h"
#include "support/format.h"

enum { TAG_ARCH = 5, TAG_PRIV_SPEC_MINOR = 10, BASES = RISCV_RV32 | RISCV_RV64 };

static const char options_help[] =
    "  numeric         Print registers by number\n"
    "  no-aliases      Print each instruction under its own name\n"
    "  priv-spec=SPEC  Name control registers as 1.9.1, 1.10, 1.11 or 1.12 does\n"
    "  arch=ISA        Decode these extensions, such as rv64gcv, and not those that the file names\n";

static uint64_t features_of(struct string name) {
  struct riscv_isa isa;
  return riscv_isa_parse(&isa, name, RISCV_EDITION_20191213, NULL) ? riscv_isa_features(&isa) : 0;
}

static bool set_option(struct disassembler *disassembler, struct string option) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  struct string name;
  string_next_field(&option, '=', &name);
  if (string_is(name, "numeric"))
    dialect->is_numeric = true;
  else if (string_is(name, "no-aliases"))
    dialect->avoids_aliases = true;
  else if (string_is(name, "priv-spec") && riscv_privileges_named(option))
    dialect->privileges = riscv_privileges_named(option);
  else if (string_is(name, "arch") && features_of(option))
    dialect->features = features_of(option);
  else
    return false;
  return true;
}

static void note_attribute(struct disassembler *disassembler, uint64_t tag, uint64_t number,
                           const char *text) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  uint64_t features = tag == TAG_ARCH ? features_of(string_of(text)) : 0;
  if (features)
    dialect->features = (dialect->features & BASES) | (features & ~(uint64_t)BASES);
  if (tag == TAG_PRIV_SPEC_MINOR && number >= RISCV_OLDEST_PRIVILEGES &&
      number <= RISCV_LATEST_PRIVILEGES)
    dialect->privileges = (uint8_t)number;
}

/* What any part of the file uses is decoded in all of it. */
static void note_symbol(struct disassembler *disassembler, const char *name, uint64_t address) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  if (name[0] == '$' && starts_with(name, "$xrv") &&
      !(dialect->last_mapping && same_text(name, dialect->last_mapping))) {
    dialect->features |= features_of(string_of(name + strlen("$x"))) & ~(uint64_t)BASES;
    dialect->last_mapping = name;
  } else if (name[0] == '_' && same_text(name, "__global_pointer$")) {
    dialect->global_pointer = address;
    dialect->has_global_pointer = true;
  }
}

static enum control_flow flow_of(const struct riscv_instruction *instruction,
                                 enum riscv_role role) {
  if (role < RISCV_ROLE_JUMP)
    return FLOW_CONDITIONAL_JUMP;
  bool links = role == RISCV_ROLE_JUMP ? instruction->word & 0xf80 : !(instruction->word & 0x8000);
  return links ? FLOW_CALL : FLOW_JUMP;
}

static void decode(const struct disassembler *disassembler, struct span code, uint64_t address,
                   struct decoded_instruction *decoded) {
  struct riscv_instruction *instruction = &decoded->riscv;
  unsigned size = code.size > 1 ? riscv_instruction_size(load_le16(code.data)) : 1;
  decoded->flow = FLOW_NEXT;
  decoded->has_target = false;
  decoded->text_after_target = NULL;
  decoded->length = size <= code.size ? size : 2;
  instruction->bytes = code.data;
  instruction->form = NULL;
  if (UNLIKELY(size > code.size || (size != 2 && size != 4)))
    return;
  riscv_decode(size == 2 ? load_le16(code.data) : load_le32(code.data), &disassembler->riscv,
               instruction);
  if (UNLIKELY(!instruction->form || !instruction->form->operand_count))
    return;
  unsigned last = instruction->form->operand_count - 1U;
  enum riscv_role role = riscv_operand_of(instruction->form, last)->role;
  if (role < RISCV_ROLE_BRANCH)
    return;
  decoded->flow = flow_of(instruction, role);
  decoded->has_target = true;
  decoded->target = address + (uint64_t)instruction->values[last];
}

static char *print_bytes(char *to, const uint8_t *bytes, unsigned size) {
  if (size == 2 || size == 4 || size == 8) {
    to = format_text(format_decimal(format_text(to, "."), size), "byte\t0x");
    return format_hex(to, load_uint(bytes, size, false));
  }
  to = format_text(to, ".byte\t");
  for (unsigned i = 0; i < size; i++)
    to = format_hex_byte(format_text(to, i ? ", 0x" : "0x"), bytes[i]);
  return to;
}

static char *print(const struct disassembler *disassembler,
                   const struct decoded_instruction *decoded, char *to) {
  if (UNLIKELY(!decoded->riscv.form))
    return print_bytes(to, decoded->riscv.bytes, decoded->length);
  to = riscv_print(&decoded->riscv, &disassembler->riscv, to);
  return decoded->has_target && decoded->flow == FLOW_NEXT ? format_text(to, " # ") : to;
}

static enum text_style style_of_word(struct string word, char follower) {
  const struct riscv_word *known = riscv_find_word(word);
  if (known && (known->type == RISCV_TYPE_ROUNDING || known->type == RISCV_TYPE_FENCE ||
                known->type == RISCV_TYPE_VTYPE))
    return STYLE_TEXT;
  if (known)
    return STYLE_REGISTER;
  return follower == '(' ? STYLE_ADDRESS_OFFSET : STYLE_IMMEDIATE;
}

static void find_styles(const struct disassembler *disassembler, struct string text,
                        uint8_t *styles) {
  (void)disassembler;
  memset(styles, STYLE_TEXT, text.length);
  for (size_t at = 0, end; at < text.length; at = end + 1) {
    if (text.data[at] == '#') {
      memset(styles + at - 1, STYLE_COMMENT, text.length - at + 1);
      return;
    }
    for (end = at; end < text.length && !strchr(" \t,()", text.data[end]);)
      end++;
    struct string word = {text.data + at, end - at};
    if (at == 0)
      memset(styles, text.data[0] == '.' ? STYLE_DIRECTIVE : STYLE_MNEMONIC, word.length);
    else if (word.length)
      memset(styles + at, style_of_word(word, end < text.length ? text.data[end] : '\0'),
             word.length);
  }
}

const struct instruction_set riscv_instruction_set = {
    .bytes_per_line = 8,
    .bytes_per_group = 4,
    .has_halfwords = true,
    .options_help = options_help,
    .set_option = set_option,
    .note_attribute = note_attribute,
    .note_symbol = note_symbol,
    .decode = decode,
    .follow_addresses = riscv_follow_addresses,
    .print = print,
    .find_styles = find_styles,
};
