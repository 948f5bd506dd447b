/* Decodes any bytes as RISC-V, of either width, and prints them. */
#include "opcodes/disassembler.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct disassembler disassembler;
  disassembler_open(&disassembler, size % 3 ? "riscv:rv64" : "riscv:rv32");
  if (size % 2)
    disassembler_set_option(&disassembler, string_of("no-aliases"));
  if (size % 5)
    disassembler_set_option(&disassembler, string_of("max"));

  struct decoded_instruction decoded;
  for (size_t at = 0; at < size; at += decoded.length) {
    disassembler_decode(&disassembler, (struct span){data + at, size - at}, at, &decoded);
    char text[INSTRUCTION_TEXT_ROOM];
    uint8_t styles[INSTRUCTION_TEXT_ROOM];
    char *end = disassembler_print(&disassembler, &decoded, text);
    disassembler_find_styles(&disassembler, string_between(text, end), styles);
  }
  return 0;
}
