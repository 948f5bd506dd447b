/* Decides which registers carry an argument or a result (System V ABI, 3.2.3). */
#include "cc/generate/internal.h"

enum { LARGEST_IN_REGISTERS = 16 };

const uint8_t argument_registers[INTEGER_ARGUMENT_REGISTERS] = {RDI, RSI, RDX, RCX, R8, R9};

static void merge_class(uint8_t *classes, uint64_t offset, enum eightbyte_class class) {
  uint8_t *merged = &classes[offset / 8];
  if (*merged == CLASS_NONE || *merged == class)
    *merged = (uint8_t) class;
  else if (*merged == CLASS_MEMORY || class == CLASS_MEMORY)
    *merged = CLASS_MEMORY;
  else
    *merged = *merged == CLASS_INTEGER || class == CLASS_INTEGER ? CLASS_INTEGER : CLASS_MEMORY;
}

static void classify_part(const struct generator *generator, const struct type *type,
                          uint64_t offset, uint8_t *classes);

/* For gcc, an array of length zero that lies inside an eightbyte counts there as its element. */
static void classify_empty_array(const struct generator *generator, const struct type *element,
                                 uint64_t offset, uint8_t *classes) {
  uint8_t own[2] = {CLASS_NONE, CLASS_NONE};
  if (offset % 8 + element->size <= LARGEST_IN_REGISTERS)
    classify_part(generator, element, offset % 8, own);
  else
    own[0] = CLASS_MEMORY;
  if (own[0] != CLASS_NONE)
    merge_class(classes, offset, own[1] == CLASS_MEMORY ? CLASS_MEMORY : own[0]);
}

static void classify_part(const struct generator *generator, const struct type *type,
                          uint64_t offset, uint8_t *classes) {
  if (!type->size && (!type->is_complete || offset % 8 == 0))
    return;
  if (type->kind == TYPE_ARRAY && !type->size) {
    classify_empty_array(generator, type->base, offset, classes);
  } else if (type->kind == TYPE_ARRAY) {
    for (uint64_t i = 0; i < type->count; i++)
      classify_part(generator, type->base, offset + i * type->base->size, classes);
  } else if (is_record(type)) {
    if (type->record->is_vector)
      fail_at(generator->unit, generator->location, "passing a vector type is not supported");
    for (const struct member *member = type->record->members; member; member = member->next) {
      uint64_t start = offset + (uint64_t)member->offset;
      if (member->bit_width) {
        merge_class(classes, start, CLASS_INTEGER);
        merge_class(classes, start + (member->bit_offset + member->bit_width - 1U) / 8,
                    CLASS_INTEGER);
      } else if (member->is_bit_field) {
        if (type->kind == TYPE_UNION)
          merge_class(classes, start, CLASS_INTEGER);
      } else {
        classify_part(generator, member->type, start, classes);
      }
    }
  } else {
    enum eightbyte_class class = offset % type->size ? CLASS_MEMORY
                                 : uses_sse(type)    ? CLASS_SSE
                                 : is_floating(type) ? CLASS_X87
                                                     : CLASS_INTEGER;
    merge_class(classes, offset, class);
    merge_class(classes, offset + type->size - 1, class);
  }
}

/* A union may have any number of members, so the answer is kept. */
static void classify_record(const struct generator *generator, const struct type *type,
                            uint8_t *classes) {
  struct record *record = type->record;
  if (!record->is_classified)
    classify_part(generator, type, 0, record->classes);
  record->is_classified = true;
  memcpy(classes, record->classes, sizeof record->classes);
}

static struct passing classify(const struct generator *generator, const struct type *type) {
  struct passing passing = {.registers = {NO_REGISTER, NO_REGISTER}};
  const uint8_t *classes = passing.classes;
  if (is_word(type))
    passing.classes[0] = CLASS_INTEGER;
  else if (type->size <= LARGEST_IN_REGISTERS && is_record(type))
    classify_record(generator, type, passing.classes);
  else if (type->size <= LARGEST_IN_REGISTERS && type->kind != TYPE_VOID)
    classify_part(generator, type, 0, passing.classes);
  passing.on_x87 = classes[0] == CLASS_X87 && classes[1] == CLASS_X87;
  passing.in_memory = type->size > LARGEST_IN_REGISTERS ||
                      (!passing.on_x87 && (classes[0] >= CLASS_X87 || classes[1] >= CLASS_X87));
  return passing;
}

struct passing pass_result(const struct generator *generator, const struct type *type) {
  struct passing passing = classify(generator, type);
  unsigned integers = 0;
  unsigned vectors = 0;
  for (unsigned i = 0; i < 2 && !passing.in_memory; i++) {
    if (passing.classes[i] == CLASS_INTEGER)
      passing.registers[i] = integers++ ? RDX : RAX;
    else if (passing.classes[i] == CLASS_SSE)
      passing.registers[i] = (uint8_t)(XMM0 + vectors++);
  }
  return passing;
}

uint64_t argument_alignment(const struct type *type) {
  for (type = type->unqualified; type->typedef_name;)
    type = type->aliased->unqualified;
  return is_record(type) ? type->alignment : type->size;
}

struct passing pass_argument(const struct generator *generator, const struct type *type,
                             struct argument_space *space) {
  struct passing passing = classify(generator, type);
  const uint8_t *classes = passing.classes;
  unsigned integers = (classes[0] == CLASS_INTEGER) + (classes[1] == CLASS_INTEGER);
  unsigned vectors = (classes[0] == CLASS_SSE) + (classes[1] == CLASS_SSE);
  passing.in_memory |= passing.on_x87 || space->integers + integers > INTEGER_ARGUMENT_REGISTERS ||
                       space->vectors + vectors > SSE_ARGUMENT_REGISTERS;
  if (passing.in_memory) {
    uint64_t alignment = argument_alignment(type);
    passing.stack_offset = (int64_t)align_up(space->stack, alignment);
    space->stack = (uint64_t)passing.stack_offset + align_up(type->size, 8);
    space->stack_alignment = max_u64(space->stack_alignment, alignment);
    if (space->stack > FRAME_SIZE_LIMIT)
      fail_at(generator->unit, generator->location, "the arguments pass the limit of 1 GiB");
    return passing;
  }
  for (unsigned i = 0; i < 2; i++) {
    if (classes[i] == CLASS_INTEGER)
      passing.registers[i] = argument_registers[space->integers++];
    else if (classes[i] == CLASS_SSE)
      passing.registers[i] = (uint8_t)(XMM0 + space->vectors++);
  }
  return passing;
}

/* SOURCE must not depend on the registers that are loaded, or on r11. */
void load_eightbytes(struct generator *generator, const struct passing *passing, uint64_t size,
                     struct operand source) {
  for (unsigned i = 0; i < 2; i++) {
    unsigned target = passing->registers[i];
    unsigned count = (unsigned)min_u64(size - 8 * i, 8);
    if (target < XMM0)
      load_bytes(generator, further(source, 8 * i), count, target);
    else if (target != NO_REGISTER)
      emit_binary(generator, count < 8 ? "movss" : "movsd", 0, further(source, 8 * i),
                  in_register(target));
  }
}

/* TARGET has room for whole eightbytes, as every structure in a frame does. */
void store_eightbytes(struct generator *generator, const struct passing *passing,
                      struct operand target) {
  for (unsigned i = 0; i < 2; i++)
    if (passing->registers[i] != NO_REGISTER)
      emit_binary(generator, passing->registers[i] < XMM0 ? "mov" : "movsd", 8,
                  in_register(passing->registers[i]), further(target, 8 * i));
}
