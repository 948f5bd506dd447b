#include "opcodes/x86/disassembly.h"

#include "support/compiler.h"

static const char options_help[] =
    "  x86-64      Disassemble in 64-bit mode\n"
    "  i386        Disassemble in 32-bit mode\n"
    "  i8086       Disassemble in 16-bit mode\n"
    "  att         Use AT&T syntax\n"
    "  intel       Use Intel syntax\n"
    "  att-mnemonic, intel-mnemonic\n"
    "              In AT&T syntax, use that vendor's names for x87 subtraction and division\n"
    "  addr64, addr32, addr16\n"
    "              Assume addresses of that size\n"
    "  data32, data16\n"
    "              Assume operands of that size\n"
    "  suffix      Always show the size suffix\n"
    "  amd64       Read 64-bit branches as AMD processors do\n"
    "  intel64     Read 64-bit branches as Intel processors do\n";

enum setting { MODE, SYNTAX, MNEMONICS, ADDRESS_BITS, DATA_BITS, SUFFIX, INTEL64 };

static const struct {
  char name[16];
  uint8_t setting, value;
} options[] = {
    {"x86-64", MODE, 64},
    {"i386", MODE, 32},
    {"i8086", MODE, 16},
    {"att", SYNTAX, X86_ATT},
    {"intel", SYNTAX, X86_INTEL},
    {"att-mnemonic", MNEMONICS, X86_ATT},
    {"intel-mnemonic", MNEMONICS, X86_INTEL},
    {"addr64", ADDRESS_BITS, 64},
    {"addr32", ADDRESS_BITS, 32},
    {"addr16", ADDRESS_BITS, 16},
    {"data32", DATA_BITS, 32},
    {"data16", DATA_BITS, 16},
    {"suffix", SUFFIX, true},
    {"amd64", INTEL64, false},
    {"intel64", INTEL64, true},
};

static void apply(struct x86_dialect *dialect, enum setting setting, uint8_t value) {
  switch (setting) {
  case MODE:
    dialect->mode = dialect->address_bits = value;
    dialect->data_bits = value == 16 ? 16 : 32;
    break;
  case MNEMONICS:
    dialect->intel_mnemonics = value == X86_INTEL;
    if (value == X86_ATT)
      dialect->syntax = X86_ATT;
    break;
  case SYNTAX:
    dialect->syntax = value;
    break;
  case ADDRESS_BITS:
    if (value != (dialect->mode == 64 ? 16 : 64))
      dialect->address_bits = value;
    break;
  case DATA_BITS:
    dialect->data_bits = value;
    break;
  case SUFFIX:
    dialect->always_suffix = value;
    break;
  case INTEL64:
    dialect->intel64 = value;
    break;
  }
}

static bool set_option(struct disassembler *disassembler, struct string option) {
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    if (string_is(option, options[i].name)) {
      apply(&disassembler->x86, options[i].setting, options[i].value);
      return true;
    }
  }
  return false;
}

static bool is_repeatable(const struct decoded_instruction *decoded) {
  return decoded->x86.is_repeatable;
}

const struct instruction_set x86_instruction_set = {
    .bytes_per_line = 7,
    .bytes_per_group = 1,
    .length_bits = 0xffffff, /* REX, the opcode and ModRM. */
    .options_help = options_help,
    .set_option = set_option,
    .decode = x86_decode,
    .print = x86_print,
    .find_styles = x86_find_styles,
    .is_repeatable = is_repeatable,
};
