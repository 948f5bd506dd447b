#include "opcodes/riscv/addresses.h"

#include "opcodes/riscv/form.h"

enum {
  OPCODE_MASK = 0x7f,
  FUNCTION_MASK = 0x707f,
  ADDI = 0x13,
  AUIPC = 0x17,
  ADDIW = 0x1b,
  JALR = 0x67,
  SHORT_FUNCTION_MASK = 0xe003,
  SHORT_ADDI = 0x0001,
  SHORT_ADDIW = 0x2001,
};

static void set_upper_part(struct address_parts *parts, unsigned number, uint64_t value) {
  parts->values[number] = value;
  parts->known |= 1U << number;
  parts->changed |= 1U << number;
}

/* As in GNU objdump, a lui or auipc counts for one later instruction. zero, gp and tp need none. */
static ALWAYS_INLINE void add_offset(const struct riscv_dialect *dialect,
                                     struct address_parts *parts, unsigned base, int32_t offset,
                                     struct decoded_instruction *decoded) {
  uint64_t start = 0;
  parts->changed |= 1U << base;
  if (parts->known >> base & 1)
    start = base == RISCV_ZERO ? 0 : parts->values[base];
  else if (base == RISCV_GP && dialect->has_global_pointer)
    start = dialect->global_pointer;
  else if (base != RISCV_ZERO && base != RISCV_TP)
    return;
  parts->known &= ~(1U << base);
  decoded->has_target = true;
  decoded->target = riscv_wrap_address(&dialect->processor, start + (uint64_t)offset);
}

static void follow_addition(const struct riscv_dialect *dialect, struct address_parts *parts,
                            int32_t addend, struct decoded_instruction *decoded) {
  uint32_t word = decoded->riscv.word;
  bool is_short = decoded->length == 2;
  uint32_t function = word & (is_short ? SHORT_FUNCTION_MASK : FUNCTION_MASK);
  unsigned base = word >> (is_short ? 7 : 15) & (RISCV_REGISTERS - 1);
  bool is_narrow = function == ADDIW || function == SHORT_ADDIW;
  if (base == RISCV_ZERO || (function != ADDI && function != SHORT_ADDI && !is_narrow))
    return;
  add_offset(dialect, parts, base, addend, decoded);
  if (is_narrow && decoded->has_target)
    decoded->target = (uint64_t)sign_extend(decoded->target, 32);
}

void riscv_follow_addresses(const struct disassembler *disassembler, struct address_parts *parts,
                            uint64_t address, struct decoded_instruction *decoded) {
  const struct riscv_instruction *instruction = &decoded->riscv;
  if (!instruction->form || !instruction->form->operand_count || decoded->has_target)
    return;
  unsigned last = instruction->form->operand_count - 1U;
  const struct riscv_operand *operand = riscv_operand_of(instruction->form, last);
  int32_t value = instruction->values[last];
  uint32_t opcode = instruction->word & OPCODE_MASK;
  if (operand->role == RISCV_ROLE_UPPER || operand->flags & RISCV_IS_UPPER) {
    uint64_t upper = (uint64_t)sign_extend((uint64_t)value << 12, 32);
    set_upper_part(parts, instruction->word >> 7 & (RISCV_REGISTERS - 1),
                   upper + (opcode == AUIPC ? address : 0));
  } else if (operand->type == RISCV_TYPE_NUMBER) {
    follow_addition(&disassembler->riscv, parts, value, decoded);
  } else if (operand->type == RISCV_TYPE_BASE &&
             riscv_operand_of(instruction->form, last - 1)->role != RISCV_ROLE_NONE) {
    add_offset(&disassembler->riscv, parts, (unsigned)value, instruction->values[last - 1],
               decoded);
  } else if (opcode == JALR) {
    add_offset(&disassembler->riscv, parts, (unsigned)value, 0, decoded);
  }
}
