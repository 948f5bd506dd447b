/* Decodes any bytes in the dialect that the first one chooses, prints them, and gives each record
   to the encoder as though it had been parsed. */
#include "opcodes/disassembler.h"
#include "opcodes/x86/encoder.h"
#include "opcodes/x86/form.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const options[] = {"i386",    "i8086",  "intel",  "suffix",
                                        "intel64", "addr16", "addr32", "data16"};
  struct disassembler disassembler;
  disassembler_open(&disassembler, "i386:x86-64");
  for (size_t i = 0; size && i < COUNT_OF(options); i++)
    if (data[0] >> i & 1)
      disassembler_set_option(&disassembler, string_of(options[i]));

  struct decoded_instruction decoded;
  for (size_t at = 1; at < size; at += decoded.length) {
    disassembler_decode(&disassembler, (struct span){data + at, size - at}, at, &decoded);
    if (decoded.length == 0 || decoded.length > min_u64(size - at, X86_MAX_LENGTH))
      abort();
    char text[INSTRUCTION_TEXT_ROOM];
    uint8_t styles[INSTRUCTION_TEXT_ROOM];
    char *end = disassembler_print(&disassembler, &decoded, text);
    disassembler_find_styles(&disassembler, string_between(text, end), styles);

    struct x86_instruction *instruction = &decoded.x86;
    if (instruction->form >= x86_form_count)
      continue;
    struct x86_encoder_options encoder = {.dialect = disassembler.x86};
    encoder.dialect.syntax = X86_INTEL;
    struct x86_word word;
    struct x86_encoding encoding;
    struct string name = pooled_name(x86_name_pool, x86_forms[instruction->form].names[X86_INTEL]);
    x86_find_word(name, X86_INTEL, &word);
    instruction->mnemonic = word.mnemonic;
    if (x86_encode(&encoder, instruction, &encoding, NULL) && encoding.length > X86_ENCODING_ROOM)
      abort();
  }
  return 0;
}
