/* A tail keeps the instruction as written in `pattern`, its role in `variant`, and in
   `pattern_size` how often it has shrunk. */
#include "gas/target/riscv/branches.h"

#include "bfdlite/target/riscv.h"
#include "gas/target/riscv/relocations.h"
#include "gas/target/riscv/riscv.h"

enum { JAL = 0x6f, BEQ = 0x63 };
enum { OPPOSITE = 1 << 12, SHORT_OPPOSITE = 1 << 13, SHORT_DOES_NOT_LINK = 1 << 15 };
enum { FIRST_SHORT_REGISTER = 8, SHRINK_LIMIT = 8 };

void riscv_emit_branch(struct assembler *as, uint32_t word, enum riscv_role role,
                       struct value goal) {
  struct fragment *tail = emit_tail(as, TAIL_BRANCH, goal);
  tail->pattern = word;
  tail->variant = (uint8_t)role;
}

static bool is_jump(const struct fragment *fragment) {
  return fragment->variant >= RISCV_ROLE_JUMP;
}

static bool is_compressed(const struct fragment *fragment) {
  return fragment->variant == RISCV_ROLE_SHORT_BRANCH || fragment->variant == RISCV_ROLE_SHORT_JUMP;
}

static unsigned size_for(const struct fragment *fragment, int64_t distance) {
  if (is_compressed(fragment) && fits_signed(distance, is_jump(fragment) ? 12 : 9))
    return RISCV_SHORT_SIZE;
  if (is_jump(fragment) || fits_signed(distance, 13))
    return RISCV_LONG_SIZE;
  return RISCV_LONG_SIZE + (is_compressed(fragment) ? RISCV_SHORT_SIZE : RISCV_LONG_SIZE);
}

/* Where a branch would just reach in either of two forms, the result depends on the order of the
   guesses. These use each label's last known address, which gives the same code as GNU as does. */
static int64_t guessed_distance(const struct fragment *fragment) {
  return (int64_t)(label_address(fragment->operand.plus) + (uint64_t)fragment->operand.addend -
                   tail_address(fragment));
}

unsigned riscv_start_branch(struct assembler *as, struct fragment *fragment, bool is_near) {
  (void)as;
  const struct symbol *goal = fragment->operand.plus;
  fragment->is_final = !is_near || goal->binding == STB_WEAK;
  if (fragment->is_final)
    return is_jump(fragment) ? RISCV_LONG_SIZE : 2 * RISCV_LONG_SIZE;
  return size_for(fragment, goal->kind == SYMBOL_LABEL ? guessed_distance(fragment) : 0);
}

unsigned riscv_relax_branch(struct assembler *as, struct fragment *fragment, int64_t distance) {
  (void)as;
  unsigned size = size_for(fragment, distance);
  if (size >= fragment->tail_size)
    return size;
  if (fragment->pattern_size == SHRINK_LIMIT)
    return (unsigned)fragment->tail_size;
  fragment->pattern_size++;
  return size;
}

static uint32_t long_form(const struct fragment *fragment) {
  uint32_t word = (uint32_t)fragment->pattern;
  if (!is_compressed(fragment))
    return word;
  if (is_jump(fragment))
    return JAL | (word & SHORT_DOES_NOT_LINK ? RISCV_ZERO : RISCV_RA) << RISCV_TARGET_SHIFT;
  uint32_t tested = FIRST_SHORT_REGISTER + (word >> RISCV_TARGET_SHIFT & 7);
  return BEQ | (word & SHORT_OPPOSITE ? OPPOSITE : 0) | tested << RISCV_BASE_SHIFT;
}

void riscv_write_branch(struct assembler *as, struct fragment *fragment, uint8_t *at) {
  unsigned size = (unsigned)fragment->tail_size;
  unsigned lead = size > RISCV_LONG_SIZE ? size - RISCV_LONG_SIZE : 0;
  uint32_t type = is_jump(fragment) || lead ? R_RISCV_JAL : R_RISCV_BRANCH;
  if (lead == RISCV_SHORT_SIZE) {
    store_le16(at, (uint16_t)(fragment->pattern ^ SHORT_OPPOSITE));
    riscv_relocate(RISCV_FIELD_SHORT_BRANCH, at, size);
  } else if (lead) {
    store_le32(at, long_form(fragment) ^ OPPOSITE);
    riscv_relocate(RISCV_FIELD_BRANCH, at, size);
  }
  if (size == RISCV_SHORT_SIZE) {
    store_le16(at, (uint16_t)fragment->pattern);
    type = is_jump(fragment) ? R_RISCV_RVC_JUMP : R_RISCV_RVC_BRANCH;
  } else {
    store_le32(at + lead, lead ? JAL : long_form(fragment));
  }
  if (!fragment->operand.minus &&
      riscv_is_fixed_distance(as, fragment->section, fragment->operand.plus)) {
    enum riscv_field field = as->machine->relocations[type].field;
    int64_t distance = wrapping_add(guessed_distance(fragment), -(int64_t)lead);
    if (riscv_field_holds(field, distance)) {
      riscv_relocate(field, at + lead, distance);
      return;
    }
  }
  struct fixup *fixup =
      add_fixup_at(as, fragment, fragment->fixed_size + lead, size - lead, fragment->operand);
  fixup->type = (uint16_t)type;
  fixup->flags = FIXUP_BRANCH;
  fixup->location = fragment->location;
}
