/* Makes a form out of what .insn states, and infers the rest from the operands. */
#include "opcodes/x86/encoder/request.h"

struct builder {
  const struct request *request;
  const struct x86_custom_form *custom;
  struct x86_form form;
  struct x86_operand_type types[X86_MAX_OPERANDS];

  /* The operands in the order of their bytes, and where each was written. */
  struct x86_instruction instruction;
  uint8_t positions[X86_MAX_OPERANDS];
  bool needs_full_displacement;
};

/* The positions of the operands of one kind. */
struct positions {
  unsigned count;
  uint8_t items[X86_MAX_OPERANDS];
};

static void add_operand(struct builder *builder, unsigned position, struct x86_operand_type type) {
  unsigned index = builder->form.operand_count++;
  builder->form.operands[index] = (uint8_t)index;
  builder->types[index] = type;
  builder->positions[index] = (uint8_t)position;
  builder->instruction.operands[index] = builder->request->instruction->operands[position];
  if (type.place == X86_IN_REG || type.place == X86_IN_RM || type.place == X86_IN_VSIB)
    builder->form.layout |= X86_HAS_MODRM;
  if (type.place == X86_IN_HIGH_NIBBLE)
    builder->form.layout |= X86_HAS_NIBBLES;
}

/* In AT&T's order, sources first. */
static struct positions find_operands(const struct request *request, enum x86_operand_kind kind) {
  const struct x86_instruction *instruction = request->instruction;
  struct positions found = {0};
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    bool is_reversed = request->syntax == X86_INTEL && kind != X86_IMMEDIATE;
    unsigned position = is_reversed ? instruction->operand_count - 1 - i : i;
    if (instruction->operands[position].kind == kind)
      found.items[found.count++] = (uint8_t)position;
  }
  return found;
}

/* Registers fill the last byte, ModRM.rm, vvvv and ModRM.reg in that order. Memory takes ModRM.rm,
   and an extension of the opcode ModRM.reg. */
static bool place_registers(struct builder *builder, bool has_memory) {
  const struct x86_custom_form *custom = builder->custom;
  struct positions registers = find_operands(builder->request, X86_REGISTER);
  bool has_vvvv = custom->scheme != X86_LEGACY;
  unsigned count = registers.count + has_memory + (custom->has_extension || custom->adds_register);
  if (count > (has_vvvv ? 4U : 2U) || (custom->adds_register && (has_memory || !registers.count)))
    return FAIL(builder->request->error, "the encoding has no place for these operands");
  if (count == 1 && !has_vvvv)
    return FAIL(builder->request->error, "one operand needs +r or an extension after the opcode");
  uint8_t places[X86_MAX_OPERANDS];
  unsigned place_count = 0;
  if (count == 4)
    places[place_count++] = X86_IN_HIGH_NIBBLE;
  if (!has_memory && count > 1)
    places[place_count++] = custom->adds_register ? X86_IN_OPCODE : X86_IN_RM;
  if (custom->has_new_destination && count == 3 && !custom->has_extension)
    places[place_count++] = X86_IN_REG;
  if (count != 2 && has_vvvv)
    places[place_count++] = X86_IN_VVVV;
  places[place_count] = X86_IN_REG;
  for (unsigned i = 0; i < registers.count; i++)
    add_operand(builder, registers.items[i], (struct x86_operand_type){.place = places[i]});
  return true;
}

/* The size of the last general register in AT&T's order, or else a memory operand's. */
static unsigned integer_size(const struct request *request) {
  static const uint8_t sizes[X86_REGISTER_CLASS_COUNT] = {
      [X86_GPR8] = 1, [X86_GPR8_HIGH] = 1, [X86_GPR16] = 2, [X86_GPR32] = 4, [X86_GPR64] = 8};
  const struct x86_operand *operands = request->instruction->operands;
  struct positions registers = find_operands(request, X86_REGISTER);
  for (unsigned i = registers.count; i-- > 0;)
    if (sizes[operands[registers.items[i]].reg.class])
      return sizes[operands[registers.items[i]].reg.class];
  struct positions memory = find_operands(request, X86_MEMORY);
  unsigned size = memory.count && !registers.count ? operands[memory.items[0]].size : 0;
  return size <= 8 && is_power_of_two(size) ? size : 0;
}

/* The length field that the widest vector needs, or X86_IGNORED if there is no vector. */
static unsigned inferred_length(const struct x86_instruction *instruction) {
  unsigned widest = 0;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    const struct x86_operand *operand = &instruction->operands[i];
    if (x86_is_vector_class(operand->reg.class))
      widest = (unsigned)max_u64(widest, 16U << (operand->reg.class - X86_XMM));
    if (operand->kind == X86_MEMORY)
      widest = (unsigned)max_u64(widest, operand->size);
  }
  return widest >= 16 ? lowest_set_bit(widest / 16) : X86_IGNORED;
}

static void set_sizes(struct builder *builder) {
  const struct x86_custom_form *custom = builder->custom;
  struct x86_form *form = &builder->form;
  unsigned size = form->size = (uint8_t)integer_size(builder->request);
  unsigned w = custom->w;
  if (w == X86_INFERRED)
    w = size && (builder->request->mode == 64 || form->scheme == X86_LEGACY) ? size == 8
                                                                             : X86_IGNORED;
  unsigned length = custom->vector_length;
  if (length == X86_INFERRED)
    length = inferred_length(builder->request->instruction);
  form->w = w == 1;
  form->vector_length = length == X86_IGNORED ? 0 : (uint8_t)length;
  form->vector |=
      (w == X86_IGNORED ? X86_IGNORES_W : 0) | (length == X86_IGNORED ? X86_IGNORES_LENGTH : 0);
  if (form->scheme == X86_LEGACY && (size == 2 || size == 4))
    form->layout |= X86_DATA_SIZED;
}

/* EVEX scales a displacement by the size of the memory operand, or of its broadcast element.
   Where that is unknown, only a displacement of full width is sure to be right. */
static void place_memory(struct builder *builder, unsigned position) {
  const struct x86_instruction *instruction = builder->request->instruction;
  const struct x86_operand *operand = &instruction->operands[position];
  struct x86_form *form = &builder->form;
  bool has_vector_index = x86_is_vector_class(operand->index.class);
  add_operand(builder, position,
              (struct x86_operand_type){.place = has_vector_index ? X86_IN_VSIB : X86_IN_RM});
  form->layout |= has_vector_index ? X86_HAS_VSIB : 0;
  if (form->scheme != X86_EVEX || form->map == X86_APX_MAP)
    return;
  unsigned size = builder->custom->memory_size ? builder->custom->memory_size : operand->size;
  if (!size && !has_vector_index && !(form->vector & X86_IGNORES_LENGTH))
    size = (16U << form->vector_length) / (instruction->broadcast ? instruction->broadcast : 1);
  form->broadcast_size = size ? (uint8_t)size : 1;
  form->displacement_shift = (uint8_t)lowest_set_bit(form->broadcast_size);
  builder->needs_full_displacement = !size && operand->value;
}

/* An immediate of no stated size has the least that holds it. */
static unsigned immediate_size(const struct builder *builder, const struct x86_operand *operand) {
  if (operand->symbolic)
    return builder->request->mode == 16 ? 2 : 4;
  unsigned size = 1;
  while (size < 8 && !fits_signed(operand->value, 8 * size) &&
         !fits_unsigned((uint64_t)operand->value, 8 * size))
    size *= 2;
  return size;
}

static bool place_immediates(struct builder *builder) {
  struct positions immediates = find_operands(builder->request, X86_IMMEDIATE);
  if (immediates.count >= X86_MAX_FIELDS)
    return FAIL(builder->request->error, "at most two immediates can be encoded");
  unsigned total = 0;
  for (unsigned i = 0; i < immediates.count; i++) {
    unsigned position = immediates.items[i];
    const struct x86_operand *operand = &builder->request->instruction->operands[position];
    struct x86_immediate_size stated = builder->custom->immediates[position];
    uint8_t size = stated.bytes ? stated.bytes : (uint8_t)immediate_size(builder, operand);
    bool is_extended =
        size == 4 &&
        (stated.bytes ? stated.is_signed : builder->request->mode == 64 && operand->symbolic);
    struct x86_operand_type type = {
        .place = X86_IN_IMMEDIATE, .size = size, .value = is_extended ? 8 : size};
    if (builder->form.layout & X86_HAS_NIBBLES) {
      if (operand->symbolic || !fits_unsigned((uint64_t)operand->value, 4))
        return FAIL(builder->request->error,
                    "beside a fourth register, an immediate has four bits");
      type.place = X86_IN_LOW_NIBBLE;
    }
    add_operand(builder, position, type);
    total += size;
  }
  return total <= 8 || FAIL(builder->request->error, "the immediates take more than 8 bytes");
}

static void set_opcode(struct builder *builder) {
  const struct x86_custom_form *custom = builder->custom;
  builder->form = (struct x86_form){
      .layout = custom->has_extension || custom->has_second_byte ? X86_HAS_MODRM : 0,
      .vector = (custom->has_new_destination || custom->zeroes_upper ? X86_SETS_ND : 0) |
                (custom->is_conditional ? X86_CONDITIONAL : 0),
      .text = X86_SAME_ORDER,
      .scheme = custom->scheme,
      .prefix = custom->prefix,
      .map = custom->map,
      .opcode = custom->opcode,
      .modrm = custom->has_second_byte ? custom->second_byte : (uint8_t)(custom->extension << 3),
      .condition = custom->condition,
  };
  if (custom->has_extension && !find_operands(builder->request, X86_MEMORY).count)
    builder->form.modrm |= 0xc0;
}

static bool check_scheme(const struct request *request, const struct x86_custom_form *custom) {
  unsigned schemes =
      custom->scheme == X86_EVEX ? 1 << X86_EVEX | 1 << X86_APX : 1U << custom->scheme;
  if (!(request->schemes & schemes) ||
      (custom->scheme != X86_EVEX && inferred_length(request->instruction) == 2) ||
      (request->needs_rex2 && custom->scheme == X86_LEGACY && custom->map > 1))
    return FAIL(request->error, "the encoding cannot hold these operands and prefixes");
  return true;
}

bool x86_emit_custom(const struct request *request, const struct x86_custom_form *custom) {
  struct builder builder = {request, custom, .instruction = *request->instruction};
  struct positions memory = find_operands(request, X86_MEMORY);
  if (memory.count > 1)
    return FAIL(request->error, "at most one memory operand can be encoded");
  set_opcode(&builder);
  set_sizes(&builder);
  if (memory.count)
    place_memory(&builder, memory.items[0]);
  if (!check_scheme(request, custom) || !place_registers(&builder, memory.count) ||
      !place_immediates(&builder))
    return false;

  struct request sorted = *request;
  sorted.instruction = &builder.instruction;
  sorted.types = builder.types;
  if (builder.needs_full_displacement)
    sorted.prefixes[X86_GROUP_DISPLACEMENT] = X86_PREFIX_DISP32;
  if (!x86_emit(&sorted, &builder.form))
    return false;
  struct x86_encoding *encoding = request->encoding;
  for (unsigned i = 0; i < encoding->field_count; i++)
    encoding->fields[i].operand = builder.positions[encoding->fields[i].operand];
  encoding->form = NULL;
  return true;
}
