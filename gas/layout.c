/* Relaxation. Every tail starts at its smallest, and sweeps over a section grow the tails until
   nothing changes. A tail may depend on distances in other sections, so rounds over all sections
   repeat in turn until those are still too. */
#include "gas/layout.h"

#include "gas/emit.h"
#include "gas/fixup.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "support/bits.h"

enum {
  /* Real code is still after a few sweeps. Beyond this many, it has a chain of branches. */
  PLAIN_SWEEPS = 24,
  SWEEP_LIMIT = 1000,
  ROUND_LIMIT = 1000,
};

#define TAIL_SIZE_LIMIT (UINT64_C(1) << 56)

/* Sweeps go over an array of these. Following the links between fragments, and from each branch to
   its label, would wait for memory at every step. */
struct piece {
  struct fragment *fragment;
  const struct fragment *goal; /* Of a branch that may still grow, or null. */
  int64_t offset_in_goal;
};

struct piece_array VECTOR(struct piece);

static bool is_leb(const struct fragment *fragment) {
  return fragment->kind == TAIL_ULEB || fragment->kind == TAIL_SLEB;
}

/* The constant that a tail's operand comes to with the present addresses. */
static bool operand_constant(struct assembler *as, const struct fragment *fragment,
                             int64_t *number) {
  struct value value = fragment->operand;
  *number = 0;
  if (value.plus && value.minus && symbol_distance(as, value.minus, value.plus, number)) {
    *number = wrapping_add(*number, value.addend);
    return true;
  }
  if ((value.plus || value.minus) && !evaluate_value(as, &value))
    return false;
  *number = value.addend;
  if (fragment->kind == TAIL_ORG && !value.minus && is_label_in(value.plus, fragment->section)) {
    *number = wrapping_add(*number, (int64_t)label_address(value.plus));
    fragment->section->is_measured = true;
    return true;
  }
  as->expressions.problem = "it is not a constant";
  return !value.plus && !value.minus;
}

static uint64_t alignment_size(const struct fragment *fragment) {
  uint64_t address = tail_address(fragment);
  uint64_t size = align_up(address, UINT64_C(1) << fragment->power) - address;
  uint64_t limit = (uint64_t)fragment->operand.addend;
  return limit && size > limit ? 0 : size;
}

static uint64_t guard_size(const struct fragment *fragment) {
  const struct symbol *label = fragment->operand.plus;
  const struct fragment *guarded = label ? label->fragment : fragment->next;
  uint64_t start = tail_address(fragment) + (uint64_t)fragment->operand.addend;
  uint64_t size = (0 - start) & low_bits(fragment->power);
  if (size > guarded->fixed_size + guarded->tail_size)
    return 0;
  return label ? min_u64(size, fragment->variant) : size;
}

static unsigned leb_size(int64_t number, bool is_signed) {
  uint64_t magnitude = is_signed && number < 0 ? ~(uint64_t)number : (uint64_t)number;
  return (bit_width(magnitude | !is_signed) + is_signed + 6) / 7;
}

/* The size that a tail asks for. It may be negative, or out of reach, until addresses settle. */
static int64_t wanted_size(const struct fragment *fragment, int64_t number) {
  switch (fragment->kind) {
  case TAIL_ORG:
    return wrapping_subtract(number, (int64_t)tail_address(fragment));
  case TAIL_ULEB:
  case TAIL_SLEB:
    return leb_size(number, fragment->kind == TAIL_SLEB);
  case TAIL_FILL:
    return number < 0 ? -1 : (int64_t)min_u64(number, TAIL_SIZE_LIMIT) * fragment->pattern_size;
  default:
    return number;
  }
}

static bool is_alignment(const struct fragment *fragment) {
  return fragment->kind == TAIL_ALIGN || fragment->kind == TAIL_GUARD;
}

static uint64_t computed_size(struct assembler *as, struct fragment *fragment, bool may_shrink) {
  int64_t number;
  bool is_known = operand_constant(as, fragment, &number);
  int64_t size = wanted_size(fragment, number);
  fragment->is_faulty = !is_known || (uint64_t)size >= TAIL_SIZE_LIMIT;
  if (fragment->is_faulty) {
    fragment->section->has_faulty_tail = true;
    return is_leb(fragment);
  }
  if (!is_leb(fragment))
    return (uint64_t)size;
  fragment->pattern = (uint64_t)number;
  /* A number that measures across itself could swing between two sizes for ever. */
  return may_shrink ? (uint64_t)size : max_u64(size, fragment->tail_size);
}

/* STRETCH is how far this sweep has moved the branch. It has yet to move those that follow. */
static ALWAYS_INLINE uint64_t branch_size(struct assembler *as, const struct piece *piece,
                                          int64_t stretch) {
  struct fragment *fragment = piece->fragment;
  if (UNLIKELY(as->target->measure_branch))
    return as->target->measure_branch(as, fragment, stretch);
  const struct fragment *goal = piece->goal;
  int64_t distance =
      wrapping_add((int64_t)(goal->address - tail_address(fragment)), piece->offset_in_goal);
  if (!as->target->uses_last_addresses && stretch && goal->ordinal > fragment->ordinal) {
    if (stretch < 0 || goal->run == fragment->run)
      distance = wrapping_add(distance, stretch);
    else if (distance < 0)
      return fragment->tail_size;
  }
  return as->target->relax_branch(as, fragment, distance);
}

static uint64_t start_branch(struct assembler *as, struct fragment *fragment) {
  const struct symbol *named = fragment->operand.plus;
  struct value value = fragment->operand;
  bool is_near = false;
  fragment->section->has_branches = true;
  if (named && named->kind == SYMBOL_LABEL && !value.minus) {
    is_near = named->fragment->section == fragment->section;
  } else if (evaluate_value(as, &value) && !value.minus &&
             is_label_in(value.plus, fragment->section)) {
    is_near = true;
  }
  unsigned size = as->target->start_branch(as, fragment, is_near);
  if (!is_near)
    fragment->is_final |= !as->target->measure_branch;
  else if (!fragment->is_final)
    fragment->operand = value;
  return size;
}

static uint64_t first_size(struct assembler *as, struct fragment *fragment) {
  if (fragment->kind == TAIL_NONE || fragment->kind == TAIL_GUARD)
    return 0;
  if (fragment->kind == TAIL_ALIGN)
    return alignment_size(fragment);
  if (fragment->kind == TAIL_BRANCH)
    return start_branch(as, fragment);
  if (fragment->operand.plus || fragment->operand.minus || fragment->kind == TAIL_ORG)
    return is_leb(fragment);
  return computed_size(as, fragment, true);
}

/* Joins the subsections into one chain of fragments, and gives them their first addresses. */
static void start_section(struct assembler *as, struct section *section) {
  uint64_t address = 0;
  uint32_t ordinal = 0;
  uint32_t run = 0;
  for (struct subsection *part = section->subsections; part; part = part->next) {
    if (part->bytes.size > UINT32_MAX)
      error_at(as, section->location, "the section is larger than the limit of 4 GiB");
    part->last->fixed_size = (uint32_t)part->bytes.size - part->last->start;
    for (struct fragment *fragment = part->first; fragment; fragment = fragment->next) {
      fragment->address = address;
      fragment->ordinal = ordinal++;
      fragment->run = run;
      fragment->tail_size = first_size(as, fragment);
      address = tail_address(fragment) + fragment->tail_size;
      run += is_alignment(fragment) || fragment->kind == TAIL_ORG;
    }
    part->last->next = part->next ? part->next->first : NULL;
  }
}

static ALWAYS_INLINE uint64_t next_size(struct assembler *as, const struct piece *piece,
                                        int64_t stretch, bool may_shrink) {
  struct fragment *fragment = piece->fragment;
  switch (fragment->kind) {
  case TAIL_NONE:
    return 0;
  case TAIL_ALIGN:
    return alignment_size(fragment);
  case TAIL_GUARD:
    return guard_size(fragment);
  case TAIL_BRANCH:
    return fragment->is_final ? fragment->tail_size : branch_size(as, piece, stretch);
  default:
    return computed_size(as, fragment, may_shrink);
  }
}

static void list_pieces(const struct section *section, struct piece_array *pieces) {
  for (struct fragment *fragment = section->subsections->first; fragment;
       fragment = fragment->next) {
    const struct symbol *label = fragment->operand.plus;
    bool may_grow =
        fragment->kind == TAIL_BRANCH && !fragment->is_final && is_label_in(label, section);
    VECTOR_PUSH(pieces, (struct piece){
                            fragment, may_grow ? label->fragment : NULL,
                            may_grow ? wrapping_add(label->value, fragment->operand.addend) : 0});
  }
}

/* Returns the last fragment whose size changed, or null. */
static const struct fragment *sweep(struct assembler *as, const struct piece_array *pieces,
                                    bool may_shrink) {
  const struct fragment *changed = NULL;
  uint64_t address = 0;
  for (size_t i = 0; i < pieces->count; i++) {
    struct fragment *fragment = pieces->items[i].fragment;
    int64_t stretch = (int64_t)(address - fragment->address);
    fragment->address = address;
    uint64_t size = next_size(as, &pieces->items[i], stretch, may_shrink);
    if (size != fragment->tail_size)
      changed = fragment;
    fragment->tail_size = size;
    address = tail_address(fragment) + size;
  }
  if (changed && changed->section->is_measured)
    forget_evaluations(as);
  return changed;
}

/* When each forward branch is pushed out of reach by the next one, a plain sweep grows only one of
   them. This goes from the end to the start, and grows them all. It moves fragments down to make
   room; the next plain sweep puts them back. */
static void sweep_backwards(struct assembler *as, const struct piece_array *pieces) {
  uint64_t growth = 0;
  for (size_t i = pieces->count; i-- > 0;) {
    struct fragment *fragment = pieces->items[i].fragment;
    const struct fragment *goal = pieces->items[i].goal;
    fragment->address -= growth;
    if (!goal || fragment->is_final || goal->ordinal <= fragment->ordinal ||
        goal->run != fragment->run)
      continue;
    uint64_t added = branch_size(as, &pieces->items[i], 0) - fragment->tail_size;
    fragment->tail_size += added;
    fragment->address -= added;
    growth += added;
  }
  for (size_t i = 0; i < pieces->count; i++)
    pieces->items[i].fragment->address += growth;
  forget_evaluations(as);
}

/* Returns false if the sizes never settle. CHANGED is set if another section may be affected. */
static bool relax_section(struct assembler *as, struct section *section, unsigned round,
                          bool *changed) {
  if (!section->has_branches && !section->has_computed_tail)
    return true;
  struct piece_array pieces = {0};
  list_pieces(section, &pieces);
  bool was_measured = section->is_measured;
  const struct fragment *last;
  for (unsigned count = 0; (last = sweep(as, &pieces, count + round < PLAIN_SWEEPS)); count++) {
    /* One sweep is exact if nothing has looked at the addresses that it moved. */
    if (!section->is_measured && !section->has_branches) {
      last = NULL;
      break;
    }
    *changed |= was_measured;
    if (count == SWEEP_LIMIT || round == ROUND_LIMIT)
      break;
    if (count >= PLAIN_SWEEPS)
      sweep_backwards(as, &pieces);
  }
  VECTOR_RELEASE(&pieces);
  if (last)
    error_at(as, last->location, "this size is still changing at the limit of %d attempts",
             SWEEP_LIMIT);
  return !last;
}

static void report_faulty_tail(struct assembler *as, const struct fragment *fragment) {
  int64_t number;
  if (!operand_constant(as, fragment, &number))
    error_at(as, fragment->location, "can't resolve the expression: %s", as->expressions.problem);
  else if (wanted_size(fragment, number) >= 0)
    error_at(as, fragment->location, "the size is larger than the limit of 2^56 bytes");
  else if (fragment->kind == TAIL_ORG)
    error_at(as, fragment->location, "attempt to move .org backwards");
  else
    warn_at(as, fragment->location, ".space, .nops or .fill with negative value, ignored");
}

static void report_faulty_tails(struct assembler *as, const struct section *section) {
  for (const struct fragment *fragment = section->subsections->first; fragment;
       fragment = fragment->next)
    if (!is_alignment(fragment) && fragment->kind != TAIL_BRANCH && fragment->is_faulty)
      report_faulty_tail(as, fragment);
}

/* A section of entries ends on a whole one, and on some machines code ends aligned. */
static void pad_section_end(struct assembler *as, struct section *section) {
  uint64_t boundary = section->flags & SHF_MERGE ? section->entry_size & -section->entry_size : 1;
  if ((section->flags & SHF_EXECINSTR) && as->target->code_section_boundary && !options.no_padding)
    boundary = min_u64(section->alignment, as->target->code_section_boundary);
  if (boundary <= 1)
    return;
  uint64_t alignment = section->alignment;
  section_append_to(as, section);
  section->unpadded_end = symbol_here(as);
  emit_alignment(as, (struct alignment){.power = lowest_set_bit(boundary)});
  section->alignment = alignment;
}

void lay_out_sections(struct assembler *as) {
  struct section **sections = as->sections.all.items;
  size_t count = as->sections.all.count;
  for (size_t i = 0; i < count; i++)
    pad_section_end(as, sections[i]);
  as->has_addresses = true;
  forget_evaluations(as);
  for (size_t i = 0; i < count; i++)
    start_section(as, sections[i]);
  forget_evaluations(as);

  /* The sections that depend on no other come first, so that one round is usually enough. */
  bool changed = true;
  for (size_t i = 0; i < count; i++)
    if (!sections[i]->has_computed_tail && !relax_section(as, sections[i], 0, &changed))
      return;
  for (unsigned round = 0; changed; round++) {
    changed = false;
    for (size_t i = 0; i < count; i++)
      if (sections[i]->has_computed_tail && !relax_section(as, sections[i], round, &changed))
        return;
  }
  for (size_t i = 0; i < count; i++)
    if (sections[i]->has_faulty_tail)
      report_faulty_tails(as, sections[i]);
}
