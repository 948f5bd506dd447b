#include "bfdlite/elf/relr.h"

#include "support/bits.h"

struct elf_relr_reader elf_relr_open(struct elf_encoding encoding, struct span bytes) {
  return (struct elf_relr_reader){.entries = cursor_over(bytes, encoding.big_endian),
                                  .word_size = elf_word_size(encoding)};
}

bool elf_relr_next_entry(struct elf_relr_reader *reader) {
  uint64_t size = reader->word_size;
  reader->entry = cursor_uint(&reader->entries, reader->word_size);
  bool is_bitmap = reader->entry & 1;
  reader->base = is_bitmap ? reader->frontier : reader->entry;
  reader->pending = is_bitmap ? reader->entry >> 1 : 1;
  reader->frontier = reader->base + size * (is_bitmap ? 8 * size - 1 : 1);
  return !reader->entries.failed;
}

bool elf_relr_next_address(struct elf_relr_reader *reader, uint64_t *address) {
  if (!reader->pending)
    return false;
  *address = reader->base + (uint64_t)reader->word_size * lowest_set_bit(reader->pending);
  reader->pending &= reader->pending - 1;
  return true;
}

size_t elf_relr_count(struct elf_encoding encoding, struct span bytes) {
  size_t count = 0;
  for (struct elf_relr_reader reader = elf_relr_open(encoding, bytes);
       elf_relr_next_entry(&reader);)
    for (uint64_t address; elf_relr_next_address(&reader, &address);)
      count++;
  return count;
}
