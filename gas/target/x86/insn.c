/* .insn [PREFIX...] [ENCODING] OPCODE[+r | /EXTENSION] [{scc=N,dfv=...}] [, OPERAND...] */
#include "gas/emit.h"
#include "gas/messages.h"
#include "gas/target/x86/instruction.h"
#include "opcodes/x86/form.h"

static bool parse_prefixes(struct assembler *as, struct x86_instruction *instruction) {
  for (;;) {
    struct string name = x86_take_leading_word(as);
    struct x86_word word;
    if (!x86_find_word(name, X86_ATT, &word) || !word.prefix) {
      as->pos = name.data;
      return true;
    }
    if (!x86_add_prefix(as, instruction, word.prefix))
      return false;
  }
}

/* The parts of an encoding. */
enum part { LENGTH, PREFIX, MAP, W, NEW_DESTINATION, ZERO_UPPER };

static const struct {
  const char *name;
  uint8_t part, value;
} part_names[] = {
    {"lig", LENGTH, X86_IGNORED},
    {"128", LENGTH, 0},
    {"256", LENGTH, 1},
    {"512", LENGTH, 2},
    {"l0", LENGTH, 0},
    {"l1", LENGTH, 1},
    {"l2", LENGTH, 2},
    {"l3", LENGTH, 3},
    {"np", PREFIX, X86_NO_PREFIX},
    {"66", PREFIX, X86_66},
    {"f3", PREFIX, X86_F3},
    {"f2", PREFIX, X86_F2},
    {"0f", MAP, 1},
    {"0f38", MAP, 2},
    {"0f3a", MAP, 3},
    {"wig", W, X86_IGNORED},
    {"w0", W, 0},
    {"w1", W, 1},
    {"nd", NEW_DESTINATION, true},
    {"zu", ZERO_UPPER, true},
};

/* DIGITS as a number in BASE, or else a number that is too big for any field. */
static unsigned small_number(struct string digits, unsigned base) {
  unsigned value = 0;
  for (size_t i = 0; i < digits.length && value <= UINT8_MAX; i++)
    value = digit_value(digits.data[i]) < base ? value * base + digit_value(digits.data[i])
                                               : UINT16_MAX;
  return digits.length ? value : UINT16_MAX;
}

static struct string after(struct string text, size_t count) {
  return (struct string){text.data + count, text.length - count};
}

static bool apply_part(struct x86_custom_form *form, struct string name) {
  if (name.length && lower_case(name.data[0]) == 'm') {
    unsigned map = small_number(after(name, 1), 10);
    form->map = (uint8_t)map;
    return map < (form->scheme == X86_EVEX ? 8U : 32U);
  }
  for (size_t i = 0; i < COUNT_OF(part_names); i++) {
    if (!is_word(name, part_names[i].name))
      continue;
    uint8_t *const fields[] = {&form->vector_length, &form->prefix, &form->map, &form->w};
    enum part part = part_names[i].part;
    form->has_new_destination |= part == NEW_DESTINATION;
    form->zeroes_upper |= part == ZERO_UPPER;
    if (part <= W)
      *fields[part] = part_names[i].value;
    return form->scheme == X86_EVEX ||
           (part <= W && form->vector_length != 2 && form->vector_length != 3);
  }
  return false;
}

/* encoding = ("VEX" | "EVEX" | "XOP" map) {"." part} */
static bool parse_encoding(struct assembler *as, struct x86_custom_form *form) {
  struct string word = take_word(as), rest = word, name = word;
  string_next_field(&rest, '.', &name);
  unsigned xop_map = name.length > 3 && is_word((struct string){name.data, 3}, "xop")
                         ? small_number(after(name, 3), 16)
                         : 0;
  if (xop_map >= 8 && xop_map < 32) {
    form->scheme = X86_XOP;
    form->map = (uint8_t)xop_map;
  } else if (is_word(name, "vex") || is_word(name, "evex")) {
    form->scheme = is_word(name, "vex") ? X86_VEX : X86_EVEX;
  } else {
    as->pos = word.data;
    return true;
  }
  while (string_next_field(&rest, '.', &name)) {
    if (!apply_part(form, name)) {
      error_at_text(as, name.data, "`%.*s' is no part of this encoding", STRING_ARGUMENTS(name));
      return false;
    }
  }
  return true;
}

/* The opcode's leading bytes may be a prefix and an escape to a map. */
static bool split_opcode(struct assembler *as, struct x86_custom_form *form, uint64_t opcode) {
  static const uint8_t prefixes[] = {[X86_66] = 0x66, [X86_F3] = 0xf3, [X86_F2] = 0xf2};
  unsigned count = (bit_width(opcode | 1) + 7) / 8;
  for (uint8_t prefix = X86_66; prefix <= X86_F2 && count > 1 && !form->prefix; prefix++) {
    if ((uint8_t)(opcode >> 8 * (count - 1)) == prefixes[prefix]) {
      form->prefix = prefix;
      count--;
    }
  }
  if (form->map == X86_INFERRED) {
    form->map = count > 1 && (uint8_t)(opcode >> 8 * (count - 1)) == 0x0f;
    count -= form->map;
    uint8_t next = (uint8_t)(opcode >> 8 * (count - 1));
    if (form->map && count > 1 && (next == 0x38 || next == 0x3a)) {
      form->map = next == 0x38 ? 2 : 3;
      count--;
    }
  }
  if (count > 2)
    return REJECT(as, "after its prefix and escape, an opcode has at most two bytes");
  form->has_second_byte = count == 2;
  form->opcode = (uint8_t)(opcode >> 8 * (count - 1));
  form->second_byte = (uint8_t)opcode;
  return true;
}

/* Whether "+r" or "/" is next, which end the opcode and are no operators there. */
static bool at_opcode_suffix(struct assembler *as) {
  const char *start = as->pos;
  bool is_suffix = take(as, '/') || (take(as, '+') && take_keyword(as, "r"));
  as->pos = start;
  return is_suffix;
}

/* Reads all that is joined by operators which bind tighter than FLOOR. */
static bool parse_opcode_value(struct assembler *as, unsigned floor, struct expression *value) {
  if (!parse_operand(as, value))
    return false;
  for (struct binary_operator next;
       !at_opcode_suffix(as) && (next = peek_operator(as)).precedence > floor;) {
    as->pos += next.length;
    struct expression right;
    if (!parse_opcode_value(as, next.precedence, &right) || !combine(as, next.kind, value, &right))
      return false;
  }
  return true;
}

static bool parse_opcode(struct assembler *as, struct x86_custom_form *form) {
  struct expression opcode;
  if (!parse_opcode_value(as, 0, &opcode))
    return false;
  if (opcode.kind != EXPRESSION_CONSTANT)
    return REJECT(as, "the opcode must be a constant");
  form->adds_register = take(as, '+') && take_keyword(as, "r");
  form->has_extension = !form->adds_register && take(as, '/');
  if (form->has_extension) {
    unsigned extension = small_number(take_word(as), 10);
    if (extension > 7)
      return REJECT(as, "an opcode's extension is a number from 0 to 7");
    form->extension = (uint8_t)extension;
  }
  return split_opcode(as, form, (uint64_t)opcode.addend);
}

/* condition = "{" "scc" "=" number ["," default-flags] "}" */
static bool parse_condition(struct assembler *as, struct x86_custom_form *form,
                            struct x86_instruction *instruction) {
  int64_t condition;
  if (!take_keyword(as, "scc") || form->scheme != X86_EVEX)
    return REJECT(as, "expected scc=, after an EVEX opcode");
  if (!expect(as, '=') || !parse_constant(as, &condition))
    return false;
  if (!fits_unsigned((uint64_t)condition, 4))
    return REJECT(as, "scc is a number from 0 to 15");
  form->is_conditional = true;
  form->condition = (uint8_t)condition;
  return (!take(as, ',') || x86_parse_default_flags(as, instruction)) && expect(as, '}');
}

/* size = ":" ("s" bits | "u" bits | "d" bytes), from after the colon. */
static bool parse_size(struct assembler *as, struct x86_custom_form *form,
                       const struct x86_instruction *instruction) {
  struct string word = take_word(as);
  char letter = word.length ? lower_case(word.data[0]) : '\0';
  unsigned number = word.length ? small_number(after(word, 1), 10) : 0;
  if (letter == 'd' && is_power_of_two(number) && number <= 64) {
    form->memory_size = (uint8_t)number;
    return true;
  }
  if ((letter != 's' && letter != 'u') || !number || number > (x86_mode(as) == 64 ? 64U : 32U) ||
      !instruction->operand_count)
    return REJECT(as, "expected the size of an immediate, as in {:s8}, or of memory, as in {:d4}");
  struct x86_immediate_size *size = &form->immediates[instruction->operand_count - 1];
  size->is_signed = letter == 's';
  for (size->bytes = 1; 8U * size->bytes < number;)
    size->bytes *= 2;
  return true;
}

static bool parse_operand_and_braces(struct assembler *as, struct x86_custom_form *form,
                                     struct x86_statement *statement) {
  bool is_intel = x86_settings(as)->encoder.dialect.syntax == X86_INTEL;
  if (peek(as) != '{' &&
      !(is_intel ? x86_parse_intel_operand(as, statement) : x86_parse_att_operand(as, statement)))
    return false;
  while (take(as, '{'))
    if ((peek(as) != ':' && !x86_parse_decoration(as, &statement->instruction)) ||
        (take(as, ':') && !parse_size(as, form, &statement->instruction)) || !expect(as, '}'))
      return false;
  return true;
}

void x86_directive_insn(struct assembler *as, int unused) {
  (void)unused;
  struct x86_statement statement = {0};
  struct x86_instruction *instruction = &statement.instruction;
  struct x86_custom_form form = {
      .map = X86_INFERRED, .w = X86_INFERRED, .vector_length = X86_INFERRED};
  if (!parse_prefixes(as, instruction) || !parse_encoding(as, &form) || !parse_opcode(as, &form))
    return;
  if (take(as, '{') && !parse_condition(as, &form, instruction))
    return;
  while (take(as, ','))
    if (!parse_operand_and_braces(as, &form, &statement))
      return;

  struct x86_encoding encoding;
  struct error error;
  if (x86_encode_custom(&x86_settings(as)->encoder, instruction, &form, &encoding, &error))
    x86_emit_encoding(as, &statement, &encoding);
  else
    error_in_statement(as, "%s", error.message);
}
