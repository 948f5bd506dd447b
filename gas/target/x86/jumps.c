/* A jump's prefixes are fixed bytes, and the rest is a tail. The tail's `pattern` is the opcode of
   the short form, with the target's modifier above it. */
#include "gas/target/x86/jumps.h"

#include "gas/emit.h"
#include "gas/messages.h"
#include "gas/target/x86/architecture.h"
#include "gas/target/x86/relocations.h"
#include "opcodes/x86/feature_numbers.h"
#include "support/bits.h"

enum {
  SHORT_SIZE = 2,
  SHORT_JMP = 0xeb,
  LONG_JMP = 0xe9,
  ESCAPE = 0x0f,
  SHORT_TO_LONG_CONDITION = 0x10,
};

/* The bits of the tail's `variant`. */
enum {
  HAS_16_BIT_FIELD = 1 << 0,
  IS_64_BIT_CODE = 1 << 1,
  NEEDS_NO_LINKER = 1 << 2,
  LACKS_LONG_CONDITIONS = 1 << 3,
  SHOULD_STAY_SHORT = 1 << 4
};

static uint8_t short_opcode(const struct fragment *jump) { return (uint8_t)jump->pattern; }

static unsigned modifier_of(const struct fragment *jump) { return (unsigned)(jump->pattern >> 8); }

static unsigned long_field_size(const struct fragment *jump) {
  return jump->variant & HAS_16_BIT_FIELD ? 2 : 4;
}

static unsigned long_size(const struct fragment *jump) {
  unsigned conditional = jump->variant & LACKS_LONG_CONDITIONS ? SHORT_SIZE + 1 : 2;
  return (short_opcode(jump) == SHORT_JMP ? 1 : conditional) + long_field_size(jump);
}

void x86_emit_jump(struct assembler *as, const struct x86_encoding *encoding,
                   const struct x86_reference *target) {
  unsigned prefix_size = encoding->length - (unsigned)SHORT_SIZE;
  emit_bytes(as, encoding->bytes, prefix_size);
  struct fragment *jump = emit_tail(as, TAIL_BRANCH, value_of(as, &target->expression));
  jump->pattern = encoding->bytes[prefix_size] | target->modifier << 8;
  jump->variant = (encoding->long_jump_size == 2 ? HAS_16_BIT_FIELD : 0) |
                  (x86_mode(as) == 64 ? IS_64_BIT_CODE : 0);
  if (UNLIKELY(!x86_has_feature(as, X86_FEATURE_I386)) && short_opcode(jump) != SHORT_JMP)
    jump->variant |= LACKS_LONG_CONDITIONS |
                     (x86_settings(as)->processor.keeps_short_jumps ? SHOULD_STAY_SHORT : 0);
}

static bool may_be_redirected(const struct assembler *as, const struct fragment *jump) {
  const struct symbol *symbol = jump->operand.plus;
  if (symbol->type == STT_GNU_IFUNC || symbol->binding == STB_WEAK)
    return true;
  if (symbol->binding == STB_LOCAL || ELF64_ST_VISIBILITY(symbol->other) != STV_DEFAULT)
    return false;
  return modifier_of(jump) || x86_settings(as)->is_shared;
}

unsigned x86_start_jump(struct assembler *as, struct fragment *fragment, bool is_near) {
  fragment->is_final = !is_near || !fragment->operand.plus || may_be_redirected(as, fragment);
  if (fragment->is_final)
    return fragment->variant & SHOULD_STAY_SHORT ? SHORT_SIZE : long_size(fragment);
  fragment->variant |= NEEDS_NO_LINKER;
  return SHORT_SIZE;
}

unsigned x86_relax_jump(struct assembler *as, struct fragment *fragment, int64_t distance) {
  (void)as;
  fragment->is_final = !fits_signed(wrapping_subtract(distance, SHORT_SIZE), 8);
  return fragment->is_final ? long_size(fragment) : SHORT_SIZE;
}

static void leave_to_linker(struct assembler *as, struct fragment *jump, unsigned field_size) {
  uint32_t offset = jump->fixed_size + (uint32_t)jump->tail_size - field_size;
  struct fixup *fixup = add_fixup_at(as, jump, offset, field_size, jump->operand);
  fixup->location = jump->location;
  x86_make_branch_fixup(as, fixup, modifier_of(jump), jump->variant & IS_64_BIT_CODE);
}

void x86_write_jump(struct assembler *as, struct fragment *fragment, uint8_t *at) {
  uint8_t opcode = short_opcode(fragment);
  unsigned field_size = fragment->tail_size == SHORT_SIZE ? 1 : long_field_size(fragment);
  if (field_size == 1) {
    *at++ = opcode;
  } else if (opcode == SHORT_JMP) {
    *at++ = LONG_JMP;
  } else if (fragment->variant & LACKS_LONG_CONDITIONS) {
    /* Before the i386, the opposite condition has to skip a long jmp. */
    if (fragment->variant & SHOULD_STAY_SHORT)
      warn_at(as, fragment->location, "long jump required");
    *at++ = opcode ^ 1;
    *at++ = (uint8_t)(1 + field_size);
    *at++ = LONG_JMP;
  } else {
    *at++ = ESCAPE;
    *at++ = opcode + SHORT_TO_LONG_CONDITION;
  }
  if (!(fragment->variant & NEEDS_NO_LINKER)) {
    leave_to_linker(as, fragment, field_size);
    return;
  }
  uint64_t distance = label_address(fragment->operand.plus) + (uint64_t)fragment->operand.addend -
                      tail_address(fragment) - fragment->tail_size;
  if (!fits_field((int64_t)distance, field_size) ||
      (field_size == 4 && as->machine->encoding.is_64 && !fits_signed((int64_t)distance, 32)))
    error_at(as, fragment->location, "jump target out of range");
  store_uint(at, distance, field_size, false);
}
