#include "opcodes/x86/generator/operand.h"

#include "opcodes/generator/table.h"
#include "opcodes/x86/generator/registers.h"
#include "support/bits.h"

#include <stdio.h>
#include <stdlib.h>

enum { REGISTER = 1, MEMORY = 2 };
enum { ROW_SIZE = UINT8_MAX, ROW_SIZE_UP_TO_4 = ROW_SIZE - 1 };

/* The places that take a class. */
static const struct place {
  const char *name;
  uint8_t place, kinds, number;
} places[] = {
    {"r", X86_IN_REG, REGISTER, 0},
    {"rm", X86_IN_RM, REGISTER | MEMORY, 0},
    {"u", X86_IN_RM, REGISTER, 0},
    {"m", X86_IN_RM, MEMORY, 0},
    {"v", X86_IN_VVVV, REGISTER, 0},
    {"o", X86_IN_OPCODE, REGISTER, 0},
    {"acc", X86_IN_FIXED_REGISTER, REGISTER, 0},
    {"is4", X86_IN_HIGH_NIBBLE, REGISTER, 0},
    {"twice", X86_IN_REG_AND_RM, REGISTER, 0},
    {"vsib", X86_IN_VSIB, MEMORY, 0},
    {"sib", X86_IN_SIB, MEMORY, 0},
    {"moffs", X86_IN_OFFSET, MEMORY, 0},
    {"[bx]", X86_IN_STRING, MEMORY, BX},
    {"[cx]", X86_IN_IMPLIED_ADDRESS, MEMORY, CX},
    {"[si]", X86_IN_STRING, MEMORY, SI},
    {"[di]", X86_IN_STRING, MEMORY, DI},
};

static const struct class {
  const char *name;
  uint8_t class, size;
  uint32_t also_accepts;
} classes[] = {
    {"b", X86_GPR8, .size = 1, .also_accepts = 1 << X86_GPR8_HIGH},
    {"w", X86_GPR16, .size = 2},
    {"l", X86_GPR32, .size = 4},
    {"d", X86_GPR32, .size = 4, .also_accepts = 1 << X86_GPR64},
    {"q", X86_GPR64, .size = 8},
    {"x", X86_XMM, .size = 16},
    {"y", X86_YMM, .size = 32},
    {"z", X86_ZMM, .size = 64},
    {"mm", X86_MMX, .size = 8},
    {"k", X86_MASK, .size = 0},
    {"t", X86_TILE, .size = 0},
    {"st", X86_X87, .size = 0},
    {"bnd", X86_BOUND, .size = 0},
    {"seg", X86_SEGMENT, .size = 0},
    {"cr", X86_CONTROL, .size = 0},
    {"dr", X86_DEBUG, .size = 0},
    {"tr", X86_TEST, .size = 0},
    {"-", X86_NO_REGISTER, .size = 0},
};

/* The operands that take no class. */
static const struct {
  const char *name;
  struct x86_operand_type type;
} plain_operands[] = {
    {"ib", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = 1, .value = 1}},
    {"iw", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = 2, .value = 2}},
    {"il", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = 4, .value = 4}},
    {"iu", {X86_ACCEPTS_IMMEDIATE, X86_IN_UNSIGNED_IMMEDIATE, .size = 4, .value = 4}},
    {"iq", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = 8, .value = 8}},
    {"i", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = ROW_SIZE_UP_TO_4, .value = ROW_SIZE}},
    {"sb", {X86_ACCEPTS_IMMEDIATE, X86_IN_IMMEDIATE, .size = 1, .value = ROW_SIZE}},
    {"i4", {X86_ACCEPTS_IMMEDIATE, X86_IN_LOW_NIBBLE, .size = 1, .value = 1}},
    {"1", {X86_ACCEPTS_IMMEDIATE, X86_IN_CONSTANT, .value = 1}},
    {"3", {X86_ACCEPTS_IMMEDIATE, X86_IN_CONSTANT, .value = 3}},
    {"rel8", {X86_ACCEPTS_MEMORY, X86_IN_RELATIVE, .size = 1}},
    {"rel", {X86_ACCEPTS_MEMORY, X86_IN_RELATIVE, .size = ROW_SIZE_UP_TO_4}},
    {"count", {1 << X86_GPR8, X86_IN_FIXED_REGISTER, .class = X86_GPR8, .value = CX}},
    {"bad", {0, X86_NOWHERE, .size = 0}},
    {"port", {X86_ACCEPTS_MEMORY | 1 << X86_GPR16, X86_IN_PORT, .class = X86_GPR16, .value = 2}},
};

static struct x86_operand_type types[UINT8_MAX + 1];
static size_t type_count;

static const struct class *find_class(struct string name) {
  for (size_t i = 0; i < COUNT_OF(classes); i++)
    if (string_is(name, classes[i].name))
      return &classes[i];
  table_fail("unknown class or size \"%.*s\"", STRING_ARGUMENTS(name));
}

static const struct class *class_of_size(char size) {
  return find_class((struct string){size == 'd' ? "l" : &size, 1});
}

unsigned size_in_bytes(char size) { return class_of_size(size)->size; }

static struct class parse_class(struct string name, char size) {
  static const char *const fractions[] = {"", "half", "quarter", "eighth"};
  for (unsigned shift = 0; shift < COUNT_OF(fractions); shift++) {
    if (!string_is(name, fractions[shift]))
      continue;
    struct class class = *class_of_size(size);
    class.size >>= shift;
    if (shift > 0)
      class.class = class.size > 16 ? X86_YMM : X86_XMM;
    return class;
  }
  return *find_class(name);
}

static uint8_t parse_memory_size(struct string text, char size) {
  if (string_is(text, "far"))
    return size_in_bytes(size) + 2;
  if (string_is(text, "pair"))
    return size_in_bytes(size) * 2;
  if (digit_value(text.data[0]) >= 10)
    table_fail("unknown memory size \"%.*s\"", STRING_ARGUMENTS(text));
  return (uint8_t)strtoul(text.data, NULL, 10);
}

static const struct place *find_place(struct string name) {
  for (size_t i = 0; i < COUNT_OF(places); i++)
    if (string_is(name, places[i].name))
      return &places[i];
  table_fail("unknown operand \"%.*s\"", STRING_ARGUMENTS(name));
}

/* PLACE[:CLASS][/BYTES] */
static struct parsed_operand parse_placed(struct string text, char size) {
  struct string class_name, place_name;
  string_next_field(&text, '/', &class_name);
  string_next_field(&class_name, ':', &place_name);
  const struct place *place = find_place(place_name);
  struct class class = parse_class(class_name, size);

  struct x86_operand_type type = {.place = place->place, .value = place->number};
  if (place->kinds & REGISTER || place->place == X86_IN_VSIB)
    type.class = class.class;
  if (place->kinds & REGISTER) {
    if (class.class == X86_NO_REGISTER)
      table_fail("a register needs a class, or a size from its row");
    type.accepts = 1U << class.class | class.also_accepts;
  }
  if (place->kinds & MEMORY) {
    type.accepts |= X86_ACCEPTS_MEMORY;
    type.size = text.length ? parse_memory_size(text, size) : class.size;
  }
  bool shows_size = place->kinds & REGISTER || type.size;
  return (struct parsed_operand){type, .has_row_size = class_name.length == 0 && shows_size};
}

static uint8_t resolve_size(uint8_t stated, char size) {
  if (stated == ROW_SIZE_UP_TO_4)
    return (uint8_t)min_u64(size_in_bytes(size), 4);
  return stated == ROW_SIZE ? size_in_bytes(size) : stated;
}

struct parsed_operand operand_parse(struct string text, char size) {
  if (text.data[0] == '%') {
    struct x86_register reg = register_named((struct string){text.data + 1, text.length - 1});
    return (struct parsed_operand){
        .type = {1U << reg.class, X86_IN_FIXED_REGISTER, .class = reg.class, .value = reg.number}};
  }
  for (size_t i = 0; i < COUNT_OF(plain_operands); i++) {
    if (string_is(text, plain_operands[i].name)) {
      struct x86_operand_type type = plain_operands[i].type;
      type.size = resolve_size(type.size, size);
      type.value = resolve_size(type.value, size);
      return (struct parsed_operand){.type = type};
    }
  }
  return parse_placed(text, size);
}

uint8_t operand_type_intern(struct x86_operand_type type) {
  for (size_t i = 0; i < type_count; i++)
    if (memcmp(&types[i], &type, sizeof type) == 0)
      return (uint8_t)i;
  table_check_room(type_count + 1, COUNT_OF(types), "types of operand");
  types[type_count] = type;
  return (uint8_t)type_count++;
}

const struct x86_operand_type *operand_type_at(unsigned index) { return &types[index]; }

void operand_types_print(void) {
  printf("const struct x86_operand_type x86_operand_types[] = {\n");
  for (const struct x86_operand_type *type = types; type < types + type_count; type++)
    printf("  {%#x,%u,%u,%u,%u},\n", (unsigned)type->accepts, type->place, type->class, type->size,
           type->value);
  printf("};\n\n");
}
