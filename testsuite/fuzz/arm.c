/* Decodes any bytes as A32, Thumb or Helium code, follows its blocks, and prints it. */
#include "opcodes/disassembler.h"
#include "support/compiler.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const architectures[] = {"arm", "armv7e-m", "armv8.1-m.main"};
  struct disassembler disassembler;
  disassembler_open(&disassembler, architectures[size % COUNT_OF(architectures)]);
  if (size % 5 == 0)
    disassembler_set_option(&disassembler, string_of("coproc0=cde"));

  const struct instruction_set *set = disassembler.set;
  uint32_t state = set->find_state ? set->find_state(&disassembler, (struct span){data, size}) : 0;
  struct decoded_instruction decoded;
  for (size_t at = 0; at < size; at += decoded.length) {
    disassembler_decode(&disassembler, (struct span){data + at, size - at}, at, &decoded);
    state = disassembler_follow_blocks(&disassembler, state, &decoded);
    char text[INSTRUCTION_TEXT_ROOM];
    uint8_t styles[INSTRUCTION_TEXT_ROOM];
    char *end = disassembler_print(&disassembler, &decoded, text);
    disassembler_find_styles(&disassembler, string_between(text, end), styles);
  }
  return 0;
}
