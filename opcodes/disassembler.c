#include "opcodes/disassembler.h"

#include "opcodes/aarch64/disassembly.h"
#include "opcodes/arm/disassembly.h"
#include "opcodes/riscv/disassembly.h"
#include "opcodes/x86/disassembly.h"
#include "support/format.h"

/* An architecture is an instruction set with some options applied. */
static const struct {
  char name[24];
  const struct instruction_set *set;
  char options[40];
} architectures[] = {
    {"aarch64", &aarch64_instruction_set, ""},
    {"aarch64:ilp32", &aarch64_instruction_set, ""},
    {"arm", &arm_instruction_set, ""},
    {"armv4", &arm_instruction_set, ""},
    {"armv4t", &arm_instruction_set, ""},
    {"armv5", &arm_instruction_set, ""},
    {"armv5t", &arm_instruction_set, ""},
    {"armv5te", &arm_instruction_set, ""},
    {"armv5tej", &arm_instruction_set, ""},
    {"armv6", &arm_instruction_set, ""},
    {"armv6k", &arm_instruction_set, ""},
    {"armv6kz", &arm_instruction_set, ""},
    {"armv6t2", &arm_instruction_set, ""},
    {"armv7", &arm_instruction_set, ""},
    {"armv8-a", &arm_instruction_set, ""},
    {"armv8-r", &arm_instruction_set, ""},
    {"armv9-a", &arm_instruction_set, ""},
    {"arm_any", &arm_instruction_set, ""},
    {"armv6-m", &arm_instruction_set, "force-thumb"},
    {"armv6s-m", &arm_instruction_set, "force-thumb"},
    {"armv7e-m", &arm_instruction_set, "force-thumb"},
    {"armv8-m.base", &arm_instruction_set, "force-thumb"},
    {"armv8-m.main", &arm_instruction_set, "force-thumb"},
    {"armv8.1-m.main", &arm_instruction_set, "force-thumb,helium"},
    {"i386", &x86_instruction_set, "i386"},
    {"i386:x86-64", &x86_instruction_set, "x86-64"},
    {"i386:x64-32", &x86_instruction_set, "x86-64"},
    {"i8086", &x86_instruction_set, "i8086"},
    {"i386:intel", &x86_instruction_set, "i386,intel"},
    {"i386:x86-64:intel", &x86_instruction_set, "x86-64,intel"},
    {"i386:x64-32:intel", &x86_instruction_set, "x86-64,intel"},
    {"riscv", &riscv_instruction_set, "default-arch=rv64gc,priv-spec=1.13"},
    {"riscv:rv64", &riscv_instruction_set, "default-arch=rv64gc,priv-spec=1.13"},
    {"riscv:rv32", &riscv_instruction_set, "default-arch=rv32gc,priv-spec=1.13"},
};

bool disassembler_open(struct disassembler *disassembler, const char *architecture) {
  for (size_t i = 0; i < COUNT_OF(architectures); i++) {
    if (*architecture != *architectures[i].name || !same_text(architecture, architectures[i].name))
      continue;
    *disassembler = (struct disassembler){.set = architectures[i].set};
    struct string rest = string_of(architectures[i].options);
    for (struct string option; string_next_field(&rest, ',', &option);)
      disassembler_set_option(disassembler, option);
    return true;
  }
  return false;
}

const char *disassembler_architecture(size_t index) {
  return index < COUNT_OF(architectures) ? architectures[index].name : NULL;
}

char *format_data_directive(char *to, uint64_t value, unsigned size) {
  to = format_text(to, size == 1 ? ".byte\t0x" : size == 2 ? ".short\t0x" : ".word\t0x");
  return format_hex_digits(to, value, 2 * size);
}
