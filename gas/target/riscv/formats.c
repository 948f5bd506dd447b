/* .insn, which builds an instruction that the table does not have, from its format and fields. */
#include "bfdlite/target/riscv.h"
#include "gas/debug/line_table.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "gas/target/riscv/instruction.h"

/* A role says that the field may take what an instruction's field of that role may. */
#define NUMBER(position, bits)                                                                     \
  {                                                                                                \
    .width = (bits), .run_count = 1, .runs = { {position, bits} }                                  \
  }
#define REGISTER(at)                                                                               \
  {                                                                                                \
    .type = RISCV_TYPE_X, .width = 5, .run_count = 1, .runs = { {at, 5} }                          \
  }
#define POPULAR(at)                                                                                \
  {                                                                                                \
    .type = RISCV_TYPE_X, .width = 3, .bias = 8, .run_count = 1, .runs = { {at, 3} }               \
  }
#define SPLIT(bits, high, high_width, low)                                                         \
  .width = (bits), .run_count = 2, .runs = {{high, high_width}, {low, (bits) - (high_width)}}

/* By the letter that stands for each in a format. */
static const struct riscv_operand fields['z' + 1] = {
    ['o'] = NUMBER(0, 7),
    ['3'] = NUMBER(12, 3),
    ['7'] = NUMBER(25, 7),
    ['2'] = NUMBER(25, 2),
    ['d'] = REGISTER(7),
    ['s'] = REGISTER(15),
    ['t'] = REGISTER(20),
    ['r'] = REGISTER(27),
    ['m'] = {.type = RISCV_TYPE_BASE, .width = 5, .run_count = 1, .runs = {{15, 5}}},
    ['i'] = {.role = RISCV_ROLE_LOW, .flags = RISCV_IS_SIGNED, SPLIT(12, 26, 6, 20)},
    ['q'] = {.role = RISCV_ROLE_STORE, .flags = RISCV_IS_SIGNED, SPLIT(12, 25, 7, 7)},
    ['u'] = {.role = RISCV_ROLE_UPPER, SPLIT(20, 22, 10, 12)},
    ['b'] = {.role = RISCV_ROLE_BRANCH},
    ['j'] = {.role = RISCV_ROLE_JUMP},
    /* In compressed instructions. */
    ['O'] = NUMBER(0, 2),
    ['F'] = NUMBER(13, 3),
    ['4'] = NUMBER(12, 4),
    ['6'] = NUMBER(10, 6),
    ['G'] = NUMBER(5, 2),
    ['V'] = REGISTER(2),
    ['S'] = POPULAR(7),
    ['T'] = POPULAR(2),
    ['M'] = {.type = RISCV_TYPE_BASE, .width = 3, .bias = 8, .run_count = 1, .runs = {{7, 3}}},
    ['I'] = {.flags = RISCV_IS_SIGNED, SPLIT(6, 12, 1, 2)},
    ['W'] = NUMBER(5, 8),
    ['P'] = NUMBER(7, 6),
    ['L'] = {SPLIT(5, 10, 3, 5)},
    ['B'] = {.role = RISCV_ROLE_SHORT_BRANCH},
    ['J'] = {.role = RISCV_ROLE_SHORT_JUMP},
};

static const struct {
  const char *name, *fields;
} formats[] = {
    {"r", "o37dst"}, {"r", "o32dstr"}, {"r4", "o32dstr"}, {"i", "o3dsi"},  {"i", "o3dim"},
    {"s", "o3tqm"},  {"b", "o3stb"},   {"sb", "o3stb"},   {"u", "odu"},    {"j", "odj"},
    {"uj", "odj"},   {"cr", "O4dV"},   {"ci", "OFdI"},    {"ciw", "OFTW"}, {"css", "OFVP"},
    {"cl", "OFTLM"}, {"cs", "OFTLM"},  {"ca", "O6GST"},   {"cb", "OFSB"},  {"cj", "OFJ"},
};

static const struct named_value opcodes[] = {
    {0x00, "C0"},       {0x01, "C1"},        {0x02, "C2"},       {0x03, "LOAD"},
    {0x07, "LOAD_FP"},  {0x0b, "CUSTOM_0"},  {0x0f, "MISC_MEM"}, {0x13, "OP_IMM"},
    {0x17, "AUIPC"},    {0x1b, "OP_IMM_32"}, {0x23, "STORE"},    {0x27, "STORE_FP"},
    {0x2b, "CUSTOM_1"}, {0x2f, "AMO"},       {0x33, "OP"},       {0x37, "LUI"},
    {0x3b, "OP_32"},    {0x43, "MADD"},      {0x47, "MSUB"},     {0x4b, "NMSUB"},
    {0x4f, "NMADD"},    {0x53, "OP_FP"},     {0x57, "OP_V"},     {0x5b, "CUSTOM_2"},
    {0x63, "BRANCH"},   {0x67, "JALR"},      {0x6f, "JAL"},      {0x73, "SYSTEM"},
    {0x77, "OP_VE"},    {0x7b, "CUSTOM_3"},
};

static bool parse_opcode(struct assembler *as, int64_t *opcode) {
  peek(as);
  struct string name = string_between(as->pos, end_of_name(as, as->pos));
  for (size_t i = 0; i < COUNT_OF(opcodes); i++) {
    if (string_is(name, opcodes[i].name)) {
      as->pos += name.length;
      *opcode = (int64_t)opcodes[i].value;
      return true;
    }
  }
  return parse_constant(as, opcode);
}

/* A field for a register takes one of any kind. */
static bool add_field(const struct riscv_operand *field, const struct riscv_argument *argument,
                      uint32_t *word) {
  bool is_register = argument->type >= RISCV_TYPE_X && argument->type <= RISCV_TYPE_V;
  if ((is_register ? RISCV_TYPE_X : argument->type) != field->type)
    return false;
  if (argument->roles)
    return argument->roles >> field->role & 1;
  uint64_t value = (uint64_t)argument->value - field->bias;
  *word |= (uint32_t)riscv_scatter(field, value);
  return field->role >= RISCV_ROLE_BRANCH ||
         (field->flags & RISCV_IS_SIGNED ? fits_signed(argument->value, field->width)
                                         : fits_unsigned(value, field->width));
}

static bool emit_in_format(struct assembler *as, const char *letters, int64_t opcode,
                           const struct riscv_arguments *arguments) {
  uint32_t word = 0;
  if (strlen(letters) != 1 + arguments->count ||
      !add_field(&fields[(int)*letters], &(struct riscv_argument){.value = opcode}, &word) ||
      riscv_instruction_size(word) != (*letters == 'o' ? RISCV_LONG_SIZE : RISCV_SHORT_SIZE))
    return false;
  for (unsigned i = 0; i < arguments->count; i++)
    if (!add_field(&fields[(int)letters[1 + i]], &arguments->items[i], &word))
      return false;
  for (unsigned i = 0; i < arguments->count; i++) {
    enum riscv_role role = fields[(int)letters[1 + i]].role;
    if (arguments->items[i].roles || role >= RISCV_ROLE_BRANCH) {
      riscv_emit_reference(as, word, role, arguments, i);
      return true;
    }
  }
  riscv_emit_word(as, word);
  return true;
}

static void read_fields(struct assembler *as, struct string format) {
  int64_t opcode;
  struct riscv_arguments arguments;
  if (!parse_opcode(as, &opcode) || !expect(as, ',') || !riscv_parse_arguments(as, &arguments))
    return;
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (string_is(format, formats[i].name) &&
        emit_in_format(as, formats[i].fields, opcode, &arguments))
      return;
  error_in_statement(as, "illegal operands for the format `%.*s'", STRING_ARGUMENTS(format));
}

static bool parse_bits(struct assembler *as, struct wide_number *bits) {
  struct expression number;
  if (!parse_expression(as, &number))
    return false;
  if (number.kind != EXPRESSION_WIDE && number.kind != EXPRESSION_CONSTANT) {
    int64_t value;
    if (!evaluate_constant(as, &number, &value))
      return REJECT(as, "expected a format or a constant");
    number = (struct expression){.kind = EXPRESSION_CONSTANT, .addend = value};
  }
  *bits = exact_number(as, &number);
  return true;
}

static uint8_t byte_at(const struct wide_number *bits, unsigned index) {
  return (uint8_t)(bits->words[index / 8] >> 8 * (index % 8));
}

/* The whole instruction as a number, which may follow its size. */
static void read_number(struct assembler *as) {
  struct wide_number bits;
  if (!parse_bits(as, &bits))
    return;
  bool has_size = take(as, ',');
  uint64_t stated_size = bits.words[0];
  if (has_size && !parse_bits(as, &bits))
    return;
  unsigned size = riscv_instruction_size((uint32_t)bits.words[0]);
  bool fits = !has_size || stated_size == size;
  for (unsigned i = size; i < sizeof bits.words; i++)
    fits = fits && !byte_at(&bits, i);
  if (!fits)
    error_in_statement(as, "value conflicts with instruction length");
  for (unsigned i = 0; fits && i < size; i++)
    emit_byte(as, byte_at(&bits, i));
}

void riscv_directive_insn(struct assembler *as, int unused) {
  (void)unused;
  if (as->wants_line_row)
    line_table_mark_instruction(as);
  riscv_begin_code(as);
  peek(as);
  struct string format = string_between(as->pos, end_of_name(as, as->pos));
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    if (string_is(format, formats[i].name)) {
      as->pos += format.length;
      read_fields(as, format);
      return;
    }
  }
  read_number(as);
}
