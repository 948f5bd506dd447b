#include "opcodes/x86/generator/registers.h"

#include "opcodes/generator/names.h"
#include "opcodes/generator/table.h"
#include "opcodes/x86/tables.h"

#include <inttypes.h>
#include <stdio.h>

/* The first registers of a family have the listed names. The others are made of the stem, the
   number and the ending. Where a class has two families, the disassembler shows the first. */
static const struct family {
  uint8_t class, first, count;
  const char *listed, *stem, *ending;
} families[] = {
    {X86_GPR8, 0, 32, "al cl dl bl spl bpl sil dil", "r", "b"},
    {X86_GPR8_HIGH, 4, 4, "ah ch dh bh", "", ""},
    {X86_GPR16, 0, 32, "ax cx dx bx sp bp si di", "r", "w"},
    {X86_GPR32, 0, 32, "eax ecx edx ebx esp ebp esi edi", "r", "d"},
    {X86_GPR64, 0, 32, "rax rcx rdx rbx rsp rbp rsi rdi", "r", ""},
    {X86_SEGMENT, 0, 6, "es cs ss ds fs gs", "", ""},
    {X86_CONTROL, 0, 16, "", "cr", ""},
    {X86_DEBUG, 0, 16, "", "db", ""},
    {X86_DEBUG, 0, 16, "", "dr", ""},
    {X86_TEST, 0, 8, "", "tr", ""},
    {X86_X87, 0, 8, "", "st(", ")"},
    {X86_X87, 0, 1, "st", "", ""},
    {X86_MMX, 0, 8, "", "mm", ""},
    {X86_XMM, 0, 32, "", "xmm", ""},
    {X86_YMM, 0, 32, "", "ymm", ""},
    {X86_ZMM, 0, 32, "", "zmm", ""},
    {X86_MASK, 0, 8, "", "k", ""},
    {X86_BOUND, 0, 4, "", "bnd", ""},
    {X86_TILE, 0, 8, "", "tmm", ""},
    {X86_EIP, 0, 1, "eip", "", ""},
    {X86_RIP, 0, 1, "rip", "", ""},
    {X86_EIZ, 0, 1, "eiz", "", ""},
    {X86_RIZ, 0, 1, "riz", "", ""},
};

static uint64_t slots[X86_REGISTER_SLOTS];
static uint16_t shown_names[X86_REGISTER_CLASS_COUNT][X86_REGISTERS_PER_CLASS];

static void define_family(const struct family *family) {
  struct string listed = string_of(family->listed);
  for (unsigned number = family->first; number < family->first + family->count; number++) {
    char numbered[POOLED_NAME_ROOM];
    snprintf(numbered, sizeof numbered, "%s%u%s", family->stem, number, family->ending);
    struct string name;
    if (!string_next_field(&listed, ' ', &name))
      name = string_of(numbered);

    uint64_t key = x86_register_key(name);
    slots[x86_register_slot(slots, key)] =
        key << X86_REGISTER_VALUE_BITS | (family->class * X86_REGISTERS_PER_CLASS + number);
    if (!shown_names[family->class][number])
      shown_names[family->class][number] = names_intern(name);
  }
}

void registers_define(void) {
  for (size_t i = 0; i < COUNT_OF(families); i++)
    define_family(&families[i]);
}

struct x86_register register_named(struct string name) {
  unsigned value = (uint16_t)slots[x86_register_slot(slots, x86_register_key(name))];
  if (!value)
    table_fail("unknown register \"%.*s\"", STRING_ARGUMENTS(name));
  return (struct x86_register){value / X86_REGISTERS_PER_CLASS, value % X86_REGISTERS_PER_CLASS};
}

static void print_name(enum x86_syntax syntax, unsigned class, unsigned number) {
  char name[POOLED_NAME_ROOM];
  struct string bare = names_text(shown_names[class][number]);
  if (class == X86_DEBUG && syntax == X86_INTEL)
    snprintf(name, sizeof name, "dr%u", number);
  else if (bare.length)
    snprintf(name, sizeof name, "%s%.*s", syntax == X86_ATT ? "%" : "", STRING_ARGUMENTS(bare));
  else if (class == X86_SEGMENT)
    snprintf(name, sizeof name, "%s?", syntax == X86_ATT ? "%" : "");
  else
    snprintf(name, sizeof name, "%s", class == X86_NO_REGISTER ? "" : "(bad)");
  printf("  [%u][%u][%u] = {\"%s\", %zu},\n", syntax, class, number, name, strlen(name));
}

void registers_print(void) {
  printf("const uint64_t x86_register_index[X86_REGISTER_SLOTS] = {\n");
  for (size_t i = 0; i < COUNT_OF(slots); i++)
    if (slots[i])
      printf("  [%zu] = %#" PRIx64 ",\n", i, slots[i]);
  printf("};\n\n");
  printf("const struct x86_register_name x86_register_names[2][%d][%d] = {\n",
         X86_REGISTER_CLASS_COUNT, X86_REGISTERS_PER_CLASS);
  for (unsigned syntax = X86_ATT; syntax <= X86_INTEL; syntax++)
    for (unsigned class = 0; class < X86_REGISTER_CLASS_COUNT; class ++)
      for (unsigned number = 0; number < X86_REGISTERS_PER_CLASS; number++)
        print_name(syntax, class, number);
  printf("};\n\n");
}
