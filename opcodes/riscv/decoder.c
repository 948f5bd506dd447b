/* From a word to an instruction record. */
#include "opcodes/riscv/disassembly.h"
#include "opcodes/riscv/rules.h"

static ALWAYS_INLINE uint32_t read_run(const struct riscv_operand *operand, unsigned run,
                                       uint32_t word) {
  return word >> operand->runs[run].position & ((1U << operand->runs[run].width) - 1);
}

static ALWAYS_INLINE bool decode_operand(const struct riscv_operand *operand, uint32_t word,
                                         int32_t *value) {
  uint32_t field = word >> operand->runs[0].position & operand->first_mask;
  for (unsigned run = 1; run < operand->run_count; run++) {
    if (!(operand->flags & RISCV_HAS_COPIES))
      field = field << operand->runs[run].width | read_run(operand, run, word);
    else if (read_run(operand, run, word) != field)
      return false;
  }
  uint32_t sign = operand->sign_bit;
  *value = (int32_t)((((field ^ sign) - sign) << operand->scale_bits) + operand->bias);
  return !riscv_excludes(operand, field);
}

static ALWAYS_INLINE bool decode_as(const struct riscv_form *form, uint32_t word,
                                    struct riscv_instruction *instruction) {
  for (unsigned i = 0; i < form->operand_count; i++)
    if (!decode_operand(riscv_operand_of(form, i), word, &instruction->values[i]))
      return false;
  if (UNLIKELY(form->flags & RISCV_RULES) &&
      !riscv_decode_by_rules(form, instruction->processor, instruction->values))
    return false;
  instruction->form = form;
  return true;
}

bool riscv_decode_as(const struct riscv_form *form, uint32_t word,
                     const struct riscv_processor *processor,
                     struct riscv_instruction *instruction) {
  instruction->processor = processor;
  instruction->word = word;
  return decode_as(form, word, instruction);
}

void riscv_decode(uint32_t word, const struct riscv_dialect *dialect,
                  struct riscv_instruction *instruction) {
  unsigned unwanted = dialect->avoids_aliases ? RISCV_IS_ALIAS : 0;
  instruction->word = word;
  instruction->form = NULL;
  instruction->processor = &dialect->processor;
  for (const uint16_t *at = &riscv_candidates[riscv_lists_by_key[riscv_key(word)]]; *at; at++) {
    const struct riscv_form *form = &riscv_forms[*at];
    if ((word & form->mask) == form->bits && !(form->flags & unwanted) &&
        dialect->processor.meets[form->requirement] && decode_as(form, word, instruction))
      return;
  }
}
