/* Fills the fields of every form in the AArch64 table with seeded bits, and writes each as source.
   Fails unless the encoder takes each back, to a word that reads the same.
   usage: aarch64_forms SEED */
#include "opcodes/aarch64/disassembly.h"
#include "opcodes/aarch64/encoder.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { SAMPLES = 2, MOST_TRIES = 1 << 20 };

static uint64_t seed;
static struct aarch64_processor processor;

/* Any name is printed beside a pair of registers, but only some have such a form. */
static bool has_only_pair_words(const struct aarch64_instruction *instruction) {
  for (unsigned i = 0; i < instruction->argument_count; i++) {
    unsigned keyword = instruction->arguments[i].number;
    if (aarch64_operand_of(instruction->form, i)->flags & AARCH64_NEEDS_PAIR_KEYWORD && keyword &&
        !(aarch64_keywords[keyword].flags & AARCH64_KEYWORD_TAKES_PAIR))
      return false;
  }
  return true;
}

/* Not every filling is valid. Those with many equal bits suit the forms that turn most down. */
static bool make_sample(const struct aarch64_form *form, struct aarch64_instruction *instruction) {
  for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
    uint32_t noise = (uint32_t)next_random(&seed);
    if (tries % 2)
      noise &= (uint32_t)next_random(&seed);
    if (aarch64_decode_as(form, form->bits | (noise & ~form->mask), instruction) &&
        has_only_pair_words(instruction))
      return true;
  }
  return false;
}

static void print(const struct aarch64_instruction *instruction, char *text) {
  char *end = aarch64_print(instruction, text);
  unsigned last = instruction->argument_count - 1;
  bool has_label = instruction->argument_count &&
                   aarch64_operand_of(instruction->form, last)->style == AARCH64_STYLE_LABEL;
  *end = '\0';
  if (has_label)
    sprintf(end, ".%+lld", (long long)instruction->arguments[last].value);
}

static bool read_the_same(uint32_t one, uint32_t other) {
  const uint32_t words[] = {one, other};
  char texts[COUNT_OF(words)][INSTRUCTION_TEXT_ROOM];
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    struct aarch64_instruction instruction;
    aarch64_decode(words[i], (struct aarch64_dialect){0}, &instruction);
    if (!instruction.form)
      return false;
    print(&instruction, texts[i]);
  }
  return same_text(texts[0], texts[1]);
}

/* A form that is never printed is another spelling, for which the encoder may prefer another word.
   So may it for an alias that the decoder would not have chosen. */
static bool survives_encoding(struct aarch64_instruction instruction) {
  const struct aarch64_form *form = instruction.form;
  uint32_t word = instruction.word;
  struct aarch64_instruction decoded;
  struct aarch64_refusal refusal;
  aarch64_decode(word, (struct aarch64_dialect){0}, &decoded);
  const struct aarch64_mnemonic *mnemonic =
      aarch64_find_mnemonic(pooled_name(aarch64_name_pool, form->name));
  return aarch64_encode(mnemonic, &processor, &instruction, &refusal) &&
         (instruction.word == word ||
          read_the_same(decoded.form == form ? word : instruction.word, instruction.word));
}

int main(int argc, char **argv) {
  int status = EXIT_SUCCESS;
  seed = argc > 1 ? strtoull(argv[1], NULL, 0) : 0;
  memset(&processor.features, UINT8_MAX, sizeof processor.features);
  for (unsigned i = SAMPLES; i < aarch64_form_count * SAMPLES; i++) {
    const struct aarch64_form *form = &aarch64_forms[i / SAMPLES];
    struct aarch64_instruction instruction;
    char text[INSTRUCTION_TEXT_ROOM] = "no valid word";
    bool is_made = make_sample(form, &instruction);
    if (is_made)
      print(&instruction, text);
    if (is_made && survives_encoding(instruction)) {
      puts(text);
    } else {
      fprintf(stderr, "form %#x: %s\n", form->bits, text);
      status = EXIT_FAILURE;
    }
  }
  return status;
}
