/* Fills the fields of every form in the RISC-V table that ISA has with seeded bits, and writes each
   as source. Fails unless the encoder takes each back to the same word.
   usage: riscv_forms ISA SEED */
#include "opcodes/disassembler.h"
#include "opcodes/riscv/disassembly.h"
#include "opcodes/riscv/encoder.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { SAMPLES = 3, MOST_TRIES = 1 << 16 };

static uint64_t seed;
static struct riscv_dialect dialect = {.priv_spec = RISCV_LATEST_PRIV_SPEC};

static bool is_address(const struct riscv_form *form, unsigned index) {
  return riscv_operand_of(form, index)->role >= RISCV_ROLE_TLS_MARKER;
}

static bool encodes_again(const struct riscv_instruction *instruction) {
  const struct riscv_form *form = instruction->form;
  struct riscv_argument arguments[RISCV_MAX_OPERANDS];
  uint32_t address_bits = 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct riscv_operand *operand = riscv_operand_of(form, i);
    arguments[i] = (struct riscv_argument){instruction->values[i],
                                           (uint8_t)riscv_type_of(operand, &dialect.processor),
                                           is_address(form, i) ? 1 << operand->role : 0};
    address_bits |= is_address(form, i) ? (uint32_t)riscv_scatter(operand, UINT32_MAX) : 0;
  }
  uint64_t bits;
  return riscv_encode_as(form, arguments, form->operand_count, &dialect.processor, &bits) &&
         (uint32_t)bits == (instruction->word & ~address_bits);
}

/* Not every filling is valid. Those with many equal bits suit the forms that turn most down. */
static bool make_sample(const struct riscv_form *form, struct riscv_instruction *instruction) {
  for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
    uint32_t noise = (uint32_t)next_random(&seed);
    if (tries % 2)
      noise &= (uint32_t)next_random(&seed);
    uint32_t word = form->bits | (noise & ~form->mask);
    if (riscv_instruction_size(word) == 2)
      word &= UINT16_MAX;
    if (riscv_decode_as(form, word, &dialect.processor, instruction) && encodes_again(instruction))
      return true;
  }
  return false;
}

static void print(const struct riscv_instruction *instruction) {
  const struct riscv_form *form = instruction->form;
  char text[INSTRUCTION_TEXT_ROOM];
  *riscv_print(instruction, &dialect, text) = '\0';
  bool has_label = form->operand_count &&
                   riscv_operand_of(form, form->operand_count - 1U)->role >= RISCV_ROLE_BRANCH;
  printf("%s%s\n", text, has_label ? ".+8" : "");
}

static bool can_be_printed(const struct riscv_form *form) {
  return !form->expansion &&
         !(form->operand_count &&
           riscv_operand_of(form, form->operand_count - 1U)->role == RISCV_ROLE_TLS_MARKER);
}

int main(int argc, char **argv) {
  static struct riscv_isa isa;
  if (argc != 3 || !riscv_isa_parse(&isa, string_of(argv[1]), RISCV_ISA_SPEC_20191213, NULL))
    return EXIT_FAILURE;
  struct feature_set features = riscv_isa_features(&isa);
  riscv_processor_init(&dialect.processor, &features);
  seed = strtoull(argv[2], NULL, 0);
  int status = EXIT_SUCCESS;
  for (unsigned i = SAMPLES; i < riscv_form_count * SAMPLES; i++) {
    const struct riscv_form *form = &riscv_forms[i / SAMPLES];
    struct riscv_instruction instruction;
    if (!dialect.processor.meets[form->requirement] || !can_be_printed(form))
      continue;
    if (make_sample(form, &instruction)) {
      print(&instruction);
    } else {
      fprintf(stderr, "form %#x does not survive encoding\n", form->bits);
      status = EXIT_FAILURE;
    }
  }
  return status;
}
