/* RISC-V behind the interface that all instruction sets share. */
#include "opcodes/riscv/disassembly.h"

#include "opcodes/riscv/addresses.h"
#include "opcodes/riscv/encoder.h"
#include "support/format.h"

enum { TAG_ARCH = 5, TAG_PRIV_SPEC_MINOR = 10 };

static const char options_help[] =
    "  max             Decode every extension, whatever the file names\n"
    "  numeric         Print registers by number\n"
    "  no-aliases      Print each instruction under its own name\n"
    "  priv-spec=SPEC  Name control registers as 1.10, 1.11, 1.12 or 1.13 does\n"
    "  arch=ISA        Decode these extensions, such as rv64gcv, and not those that the file names\n";

static bool set_processor(struct riscv_dialect *dialect, struct string isa_name) {
  struct riscv_isa isa;
  if (!riscv_isa_parse(&isa, isa_name, RISCV_ISA_SPEC_20191213, NULL))
    return false;
  struct feature_set features = riscv_isa_features(&isa);
  riscv_processor_init(&dialect->processor, &features);
  return true;
}

/* Where two extensions have the same encoding, the order of the table decides. */
static void allow_every_extension(struct riscv_processor *processor) {
  struct feature_set features = processor->features;
  bool floats_in_x = processor->floats_in_x;
  for (unsigned feature = 0; feature < RISCV_FEATURE_COUNT; feature++)
    if (riscv_feature_facts[feature].kind == RISCV_KIND_EXTENSION)
      feature_set_add(&features, feature);
  riscv_processor_init(processor, &features);
  processor->floats_in_x = floats_in_x;
}

static bool set_option(struct disassembler *disassembler, struct string option) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  struct string name;
  if (!string_next_field(&option, '=', &name))
    return false;
  if (string_is(name, "numeric")) {
    dialect->is_numeric = true;
  } else if (string_is(name, "no-aliases")) {
    dialect->avoids_aliases = true;
  } else if (string_is(name, "priv-spec") && riscv_priv_spec_named(option)) {
    dialect->priv_spec = riscv_priv_spec_named(option);
  } else if (string_is(name, "max")) {
    allow_every_extension(&dialect->processor);
    dialect->ignores_mapping = true;
  } else if (string_is(name, "arch") && set_processor(dialect, option)) {
    dialect->ignores_mapping = true;
  } else {
    return string_is(name, "default-arch") && set_processor(dialect, option);
  }
  return true;
}

static void note_attribute(struct disassembler *disassembler, uint64_t tag, uint64_t number,
                           const char *text) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  if (tag == TAG_ARCH && starts_with(text, dialect->processor.is_32 ? "rv32" : "rv64"))
    set_processor(dialect, string_of(text));
  if (tag == TAG_PRIV_SPEC_MINOR && number >= RISCV_OLDEST_PRIV_SPEC &&
      number <= RISCV_LATEST_PRIV_SPEC)
    dialect->priv_spec = (uint8_t)number;
}

static void note_symbol(struct disassembler *disassembler, const char *name, uint64_t address) {
  if (name[0] == '_' && same_text(name, "__global_pointer$")) {
    disassembler->riscv.global_pointer = address;
    disassembler->riscv.has_global_pointer = true;
  }
}

/* "$x" may go on with an ISA string. Alone, it stands for that of the file. */
static bool enter_mode(struct disassembler *disassembler, const char *mapping_symbol) {
  struct riscv_dialect *dialect = &disassembler->riscv;
  struct feature_set before = dialect->processor.features;
  return !dialect->ignores_mapping &&
         set_processor(dialect, string_of(mapping_symbol + strlen("$x"))) &&
         !feature_set_equal(&before, &dialect->processor.features);
}

/* A jump is a call if it is jal with an rd other than zero, or c.jal. */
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
  decoded->target =
      riscv_wrap_address(instruction->processor, address + (uint64_t)instruction->values[last]);
}

/* Bytes that are no instruction are shown as .insn. Leading halfwords of zeros are left out. */
static char *print_bytes(char *to, const uint8_t *bytes, unsigned size) {
  if (size == 1)
    return format_data_directive(to, bytes[0], size);
  to = format_text(format_decimal(format_text(to, ".insn\t"), size), ", 0x");
  while (size > 2 && !load_le16(bytes + size - 2))
    size -= 2;
  while (size)
    to = format_hex_byte(to, bytes[--size]);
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
  const struct riscv_keyword *known = riscv_find_keyword(word);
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
    for (end = at; end < text.length && !strchr(" \t,(){}", text.data[end]);)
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
    .enter_mode = enter_mode,
    .decode = decode,
    .follow_addresses = riscv_follow_addresses,
    .print = print,
    .find_styles = find_styles,
};
