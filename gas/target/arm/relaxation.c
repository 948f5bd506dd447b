/* Alignment makes this a search with more than one answer: a branch that grows may take padding
   away from another. These steps give the widths that GNU as gives. All start narrow, and one that
   has grown may shrink again until it is out of reach in a sweep that has not moved it on. */
#include "gas/target/arm/relaxation.h"

#include "gas/target/arm/relocations.h"
#include "support/bits.h"

enum { NARROW = 2, WIDE = 4, LONGEST_NARROW_REACH = 2048 + 4 };

/* A fragment's `variant` is the label's enum arm_field, or this. Its `pattern` finds its forms. */
enum { MUST_BE_WIDE = UINT8_MAX };

void arm_emit_relaxable(struct assembler *as, const struct arm_encoding *encoding,
                        unsigned position, struct value label) {
  struct arm_state *state = arm_state(as);
  struct fragment *fragment = emit_tail(as, TAIL_BRANCH, label);
  fragment->pattern = state->relaxables.count;
  fragment->variant = (uint8_t)arm_field_of(&encoding->code, position);
  VECTOR_PUSH(&state->relaxables, (struct arm_relaxable){encoding->code, encoding->wide, position});
}

unsigned arm_start_branch(struct assembler *as, struct fragment *fragment, bool is_near) {
  (void)as;
  if (!is_near)
    fragment->variant = MUST_BE_WIDE;
  return NARROW;
}

/* Whether the wide form is needed at any distance: for a relocation, or for a mode bit. */
static bool needs_wide_form(const struct symbol *label, enum arm_field field) {
  if (label->binding == STB_WEAK)
    return true;
  if (field == ARM_FIELD_LITERAL || field == ARM_FIELD_ADR)
    return has_mode_bit(label);
  bool is_preemptible =
      label->binding != STB_LOCAL && ELF64_ST_VISIBILITY(label->other) == STV_DEFAULT;
  return is_preemptible || label->type == STT_GNU_IFUNC || arm_changes_mode(label, true);
}

/* How far GOAL will move, if FRAGMENT before it has moved by STRETCH. Each alignment on the way is
   taken to pass on only whole multiples of itself. */
static int64_t expected_stretch(const struct fragment *fragment, const struct fragment *goal,
                                int64_t stretch) {
  if (goal->run == fragment->run)
    return stretch;
  /* A goal that is out of reach anyway is not worth the walk. */
  const uint64_t horizon = fragment->address - (uint64_t)stretch + 2 * LONGEST_NARROW_REACH;
  for (fragment = fragment->next; stretch && fragment != goal && fragment->address < horizon;
       fragment = fragment->next)
    if (fragment->kind == TAIL_ALIGN)
      stretch -= stretch % ((int64_t)1 << fragment->power);
  return stretch;
}

/* Sweeps ask this again and again, so it does without the encoder. */
static bool is_in_narrow_reach(enum arm_field field, uint64_t pc, uint64_t address) {
  if (field == ARM_FIELD_LITERAL || field == ARM_FIELD_ADR)
    return address % 4 == 0 && address - align_down(pc, 4) <= UINT8_MAX * 4;
  return fits_signed((int64_t)(address - pc), field == ARM_FIELD_JUMP ? 12 : 9);
}

static bool fits_narrow(const struct fragment *fragment, int64_t stretch) {
  if (fragment->variant == MUST_BE_WIDE)
    return false;
  const struct symbol *label = fragment->operand.plus;
  uint64_t address = label_address(label) + (uint64_t)fragment->operand.addend;
  if (stretch && label->fragment->ordinal > fragment->ordinal)
    address += (uint64_t)expected_stretch(fragment, label->fragment, stretch);
  return !needs_wide_form(label, fragment->variant) &&
         is_in_narrow_reach(fragment->variant, tail_address(fragment) + 4, address);
}

unsigned arm_measure_branch(struct assembler *as, struct fragment *fragment, int64_t stretch) {
  (void)as;
  if (fits_narrow(fragment, stretch))
    return NARROW;
  fragment->is_final = stretch <= 0 || fragment->variant == MUST_BE_WIDE;
  return WIDE;
}

void arm_write_branch(struct assembler *as, struct fragment *fragment, uint8_t *at) {
  const struct arm_relaxable *forms = &arm_state(as)->relaxables.items[fragment->pattern];
  const struct arm_code *code = fragment->tail_size == NARROW ? &forms->narrow : &forms->wide;
  const struct arm_site site = {.fragment = fragment,
                                .offset = fragment->fixed_size,
                                .location = fragment->location,
                                .is_thumb = true,
                                .adds_mode_bit = true};
  store_uint(at, arm_in_stored_order(as, code->word, code->size, true), code->size,
             as->machine->encoding.big_endian);
  arm_add_fixup(as, &site, code, forms->position,
                &(struct arm_reference){.value = fragment->operand});
}
