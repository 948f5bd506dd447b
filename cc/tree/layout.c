/* Where the members of a structure or union go (System V ABI, 3.1.2), with GNU's packing. */
#include "cc/tree/type.h"

#include "support/bits.h"

static uint64_t member_alignment(const struct member *member, uint32_t cap) {
  uint64_t alignment = max_u64(member->is_packed ? 1 : member->type->alignment, member->alignment);
  return cap ? min_u64(alignment, cap) : alignment;
}

/* The first bit at or after NEXT_BIT where MEMBER may start. */
static uint64_t starting_bit(const struct member *member, uint64_t next_bit, uint32_t cap) {
  uint64_t unit = (uint64_t)member->type->alignment * 8;
  if (!member->is_bit_field)
    return align_up(next_bit, member_alignment(member, cap) * 8);
  if (!member->bit_width)
    return align_up(next_bit, unit);
  next_bit = align_up(next_bit, min_u64(member->alignment, cap ? cap : UINT32_MAX) * 8);
  bool straddles = next_bit % unit + member->bit_width > member->type->size * 8;
  return straddles && !member->is_packed && !cap ? align_up(next_bit, unit) : next_bit;
}

static bool holds_const(const struct type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  return type->qualifiers & QUALIFIER_CONST || (is_record(type) && type->record->has_const_member);
}

void lay_out_record(struct type *type, uint32_t least_alignment, uint32_t member_alignment_cap) {
  uint64_t alignment = max_u64(least_alignment, 1);
  uint64_t end_bit = 0;
  for (struct member *member = type->record->members; member; member = member->next) {
    uint64_t start =
        type->kind == TYPE_UNION ? 0 : starting_bit(member, end_bit, member_alignment_cap);
    member->offset = (int64_t)(start / 8);
    member->bit_offset = start % 8;
    end_bit = max_u64(end_bit,
                      start + (member->is_bit_field ? member->bit_width : member->type->size * 8));
    member->alignment = (uint32_t)member_alignment(member, member_alignment_cap);
    if (member->name || !member->is_bit_field)
      alignment = max_u64(alignment, member->alignment);
    type->record->has_const_member |= holds_const(member->type);
    type->depth = (uint32_t)max_u64(type->depth, member->type->depth + 1);
  }
  type->alignment = (uint32_t)alignment;
  type->size = align_up(end_bit, alignment * 8) / 8;
  complete_record(type);
}
