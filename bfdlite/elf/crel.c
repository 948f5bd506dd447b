#include "bfdlite/elf/crel.h"

#include "support/bits.h"
#include "support/cursor.h"

/* The table starts with one number: its count, whether it has addends, and a shift for offsets. */
enum { HEADER_SHIFT_MASK = 3, HEADER_HAS_ADDENDS = 4, HEADER_COUNT_SHIFT = 3 };

/* An entry starts with a LEB128 number whose lowest bits say which other fields follow. Its other
   bits advance the offset. */
enum { NEW_SYMBOL = 1, NEW_TYPE = 2, NEW_ADDEND = 4, LEB_CONTINUES = 0x80, LEB_BITS = 7 };

static unsigned flag_bit_count(bool has_addends) { return has_addends ? 3 : 2; }

/* With its flags, the first number can pass 64 bits, so its first byte is read apart. */
static void advance(struct cursor *cursor, uint64_t header, struct elf_relocation *relocation) {
  bool has_addends = header & HEADER_HAS_ADDENDS;
  unsigned flag_bits = flag_bit_count(has_addends);
  uint8_t first = cursor_u8(cursor);
  uint64_t step = (uint64_t)(first & ~LEB_CONTINUES) >> flag_bits;
  if (first & LEB_CONTINUES)
    step |= cursor_uleb(cursor) << (LEB_BITS - flag_bits);
  relocation->offset += step << (header & HEADER_SHIFT_MASK);
  if (first & NEW_SYMBOL)
    relocation->symbol += (uint32_t)cursor_sleb(cursor);
  if (first & NEW_TYPE)
    relocation->type += (uint32_t)cursor_sleb(cursor);
  if (first & NEW_ADDEND && has_addends)
    relocation->addend = (int64_t)((uint64_t)relocation->addend + (uint64_t)cursor_sleb(cursor));
}

/* ELF32 packs the type into 8 bits and the symbol into 24. */
static bool fits_class(struct elf_encoding encoding, const struct elf_relocation *relocation) {
  return encoding.is_64 || (relocation->type <= UINT8_MAX && relocation->symbol >> 24 == 0);
}

bool elf_expand_crel(struct elf_encoding encoding, struct span bytes, struct arena *arena,
                     struct elf_relocation_table *table) {
  struct cursor cursor = cursor_over(bytes, encoding.big_endian);
  uint64_t header = bytes.size ? cursor_uleb(&cursor) : 0;
  uint64_t count = header >> HEADER_COUNT_SHIFT;
  *table = (struct elf_relocation_table){encoding, .has_addends = header & HEADER_HAS_ADDENDS};
  if (count > cursor_remaining(&cursor))
    return false;

  size_t entry_size = elf_relocation_entry_size(encoding, table->has_addends);
  uint8_t *entries = arena_allocate_array(arena, count, entry_size);
  struct elf_relocation relocation = {0};
  for (size_t i = 0; i < count; i++) {
    advance(&cursor, header, &relocation);
    if (!fits_class(encoding, &relocation))
      return false;
    elf_encode_relocation(encoding, &relocation, table->has_addends, entries + i * entry_size);
  }
  if (cursor.failed)
    return false;
  table->entries = entries;
  table->count = count;
  return true;
}

/* How many low bits are zero in every offset, as far as the header can say it. */
static unsigned common_shift(const struct elf_relocation_table *table) {
  uint64_t bits = 1 << HEADER_SHIFT_MASK;
  for (size_t i = 0; i < table->count; i++)
    bits |= elf_relocation_at(table, i).offset;
  return lowest_set_bit(bits);
}

static void append_entry(struct buffer *out, unsigned flag_bits, uint64_t step,
                         const struct elf_relocation *last, const struct elf_relocation *next) {
  unsigned flags = (next->symbol != last->symbol ? NEW_SYMBOL : 0) |
                   (next->type != last->type ? NEW_TYPE : 0) |
                   (next->addend != last->addend ? NEW_ADDEND : 0);
  uint64_t rest = step >> (LEB_BITS - flag_bits);
  buffer_append_uint(
      out, ((step << flag_bits | flags) & low_bits(LEB_BITS)) | (rest ? LEB_CONTINUES : 0), 1,
      false);
  if (rest)
    buffer_append_uleb(out, rest);
  if (flags & NEW_SYMBOL)
    buffer_append_sleb(out, (int32_t)(next->symbol - last->symbol));
  if (flags & NEW_TYPE)
    buffer_append_sleb(out, (int32_t)(next->type - last->type));
  if (flags & NEW_ADDEND)
    buffer_append_sleb(out, (int64_t)((uint64_t)next->addend - (uint64_t)last->addend));
}

void elf_pack_crel(const struct elf_relocation_table *table, struct buffer *out) {
  unsigned shift = common_shift(table);
  uint64_t offset_mask = low_bits(8 * elf_word_size(table->encoding));
  buffer_append_uleb(out, (uint64_t)table->count << HEADER_COUNT_SHIFT |
                              (table->has_addends ? HEADER_HAS_ADDENDS : 0) | shift);
  struct elf_relocation last = {0};
  for (size_t i = 0; i < table->count; i++) {
    struct elf_relocation next = elf_relocation_at(table, i);
    append_entry(out, flag_bit_count(table->has_addends),
                 ((next.offset - last.offset) & offset_mask) >> shift, &last, &next);
    last = next;
  }
}
