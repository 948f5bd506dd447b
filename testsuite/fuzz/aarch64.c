/* Decodes any words and prints them. What has been decoded must be encoded again. */
#include "opcodes/aarch64/encoder.h"
#include "opcodes/disassembler.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct disassembler disassembler;
  disassembler_open(&disassembler, "aarch64");
  if (size % 2)
    disassembler_set_option(&disassembler, string_of("no-aliases"));
  struct aarch64_processor processor = {0};
  memset(&processor.features, UINT8_MAX, sizeof processor.features);

  struct decoded_instruction decoded;
  for (size_t at = 0; at < size; at += decoded.length) {
    disassembler_decode(&disassembler, (struct span){data + at, size - at}, at, &decoded);
    char text[INSTRUCTION_TEXT_ROOM];
    uint8_t styles[INSTRUCTION_TEXT_ROOM];
    char *end = disassembler_print(&disassembler, &decoded, text);
    disassembler_find_styles(&disassembler, string_between(text, end), styles);

    struct aarch64_instruction *instruction = &decoded.aarch64;
    if (decoded.length < AARCH64_INSTRUCTION_SIZE || !instruction->form)
      continue;
    struct string name = pooled_name(aarch64_name_pool, instruction->form->name);
    struct aarch64_refusal refusal;
    /* Any name is printed beside a pair of registers, but only some have such a form. */
    if (!aarch64_encode(aarch64_find_mnemonic(name), &processor, instruction, &refusal) &&
        !(aarch64_operand_of(refusal.form, refusal.position)->flags & AARCH64_NEEDS_PAIR_KEYWORD))
      abort();
  }
  return 0;
}
