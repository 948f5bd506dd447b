#include "bfdlite/elf/crel.h"

#include "support/cursor.h"

/* The table starts with one number: its count, whether it has addends, and a shift for offsets. */
enum { HEADER_SHIFT_MASK = 3, HEADER_HAS_ADDENDS = 4, HEADER_COUNT_SHIFT = 3 };

/* An entry starts with a LEB128 number whose lowest bits say which other fields follow. Its other
   bits advance the offset. */
enum { NEW_SYMBOL = 1, NEW_TYPE = 2, NEW_ADDEND = 4, LEB_CONTINUES = 0x80, LEB_BITS = 7 };

/* With its flags, the first number can pass 64 bits, so its first byte is read apart. */
static void advance(struct cursor *cursor, uint64_t header, struct elf_relocation *relocation) {
  bool has_addends = header & HEADER_HAS_ADDENDS;
  unsigned flag_bits = has_addends ? 3 : 2;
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
