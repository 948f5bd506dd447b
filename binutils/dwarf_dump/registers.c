/* Register numbers, from each machine's ABI. */
#include "binutils/dwarf_dump/registers.h"

#include "support/format.h"

/* Registers from NUMBER up: NAMES, which spaces separate, or if there is a COUNT, that many which
   are called NAMES and a number from FIRST_SUFFIX up. Each list ends with {0}. */
struct register_run {
  uint8_t number;
  const char *names;
  uint8_t count, first_suffix;
};

static const struct register_run x86_64_registers[] = {
    {0, .names = "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip"},
    {17, "xmm", .count = 16},
    {33, "st", .count = 8},
    {41, "mm", .count = 8},
    {49, .names = "rflags es cs ss ds fs gs"},
    {58, .names = "fs.base gs.base"},
    {62, .names = "tr ldtr mxcsr fcw fsw"},
    {67, "xmm", .count = 16, .first_suffix = 16},
    {118, "k", .count = 8},
    {126, "bnd", .count = 4},
    {130, "r", .count = 16, .first_suffix = 16},
    {0},
};

static const struct register_run i386_registers[] = {
    {0, .names = "eax ecx edx ebx esp ebp esi edi eip eflags"},
    {11, "st", .count = 8},
    {21, "xmm", .count = 8},
    {29, "mm", .count = 8},
    {37, .names = "fcw fsw mxcsr es cs ss ds fs gs"},
    {48, .names = "tr ldtr"},
    {93, "k", .count = 8},
    {0},
};

static const struct register_run aarch64_registers[] = {
    {0, "x", .count = 31},  {31, .names = "sp"},    {33, .names = "elr"},   {46, .names = "vg ffr"},
    {48, "p", .count = 16}, {64, "v", .count = 32}, {96, "z", .count = 32}, {0},
};

static const struct register_run riscv_registers[] = {
    {0, .names = "zero ra sp gp tp t0 t1 t2 s0 s1"},
    {10, "a", .count = 8},
    {18, "s", .count = 10, .first_suffix = 2},
    {28, "t", .count = 4, .first_suffix = 3},
    {32, "ft", .count = 8},
    {40, "fs", .count = 2},
    {42, "fa", .count = 8},
    {50, "fs", .count = 10, .first_suffix = 2},
    {60, "ft", .count = 4, .first_suffix = 8},
    {96, "v", .count = 32},
    {0},
};

static const struct register_run s390_registers[] = {
    {16, .names = "f0 f2 f4 f6 f1 f3 f5 f7 f8 f10 f12 f14 f9 f11 f13 f15"},
    {32, "cr", .count = 16},
    {48, "a", .count = 16},
    {64, .names = "pswm pswa"},
    {68, .names = "v16 v18 v20 v22 v17 v19 v21 v23 v24 v26 v28 v30 v25 v27 v29 v31"},
    {0},
};

static const struct {
  uint16_t machine;
  bool signs_return_address;
  const struct register_run *runs;
} machines[] = {
    {EM_X86_64, false, x86_64_registers},  {EM_386, false, i386_registers},
    {EM_AARCH64, true, aarch64_registers}, {EM_RISCV, false, riscv_registers},
    {EM_S390, false, s390_registers},
};

static void name_run(struct register_names *names, const struct register_run *run) {
  for (unsigned i = 0; i < run->count; i++) {
    char name[REGISTER_ROOM];
    char *end = format_decimal(format_text(name, run->names), run->first_suffix + i);
    memcpy(names->by_number[run->number + i], name, (size_t)(end - name));
  }
  struct string rest = string_of(run->count ? "" : run->names);
  unsigned number = run->number;
  for (struct string name; string_next_field(&rest, ' ', &name);)
    memcpy(names->by_number[number++], name.data, name.length);
}

void name_registers(struct register_names *names, const struct object *object) {
  *names = (struct register_names){0};
  uint16_t machine = object->elf ? object->elf->header.machine : object->target->machine;
  for (size_t i = 0; i < COUNT_OF(machines); i++) {
    if (machines[i].machine != machine)
      continue;
    names->signs_return_address = machines[i].signs_return_address;
    for (const struct register_run *run = machines[i].runs; run->names; run++)
      name_run(names, run);
  }
}

static bool has_name(const struct register_names *names, uint64_t number) {
  return number < NAMED_REGISTER_LIMIT && names->by_number[number][0];
}

static char *format_register_number(char *to, uint64_t number) {
  return format_decimal(format_text(to, "r"), number);
}

char *format_register_name(char *to, const struct register_names *names, uint64_t number) {
  return has_name(names, number) ? format_text(to, names->by_number[number])
                                 : format_register_number(to, number);
}

char *format_register(char *to, const struct register_names *names, uint64_t number) {
  to = format_register_number(to, number);
  if (!has_name(names, number))
    return to;
  return format_text(format_text(format_text(to, " ("), names->by_number[number]), ")");
}
