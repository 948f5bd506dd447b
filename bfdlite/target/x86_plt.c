/* The procedure linkage tables of x86-64 and i386. Every entry that stands for a function begins,
   after an optional branch mark and bounds prefix, with an indirect jump through its slot. */
#include "bfdlite/target/plt.h"
#include "support/cursor.h"

enum {
  SHORT_ENTRY_SIZE = 8, /* A jump and padding, without lazy binding or a branch mark. */
  LONG_ENTRY_SIZE = 16,
  BRANCH_MARK_SIZE = 4,
  BOUNDS_PREFIX = 0xf2,
  INDIRECT_OPCODE = 0xff,
  JUMP_BY_DISPLACEMENT = 0x25, /* jmp *address, or in 64-bit code jmp *offset(%rip). */
  JUMP_BY_EBX = 0xa3,          /* jmp *offset(%ebx), where %ebx holds the GOT's address. */
  PUSH_BY_DISPLACEMENT = 0x35,
  PUSH_BY_EBX = 0xb3,
};

static const char *const table_names[] = {".plt", ".plt.got", ".plt.sec", ".plt.bnd"};

/* endbr64 and endbr32 differ only in their last byte. */
static bool starts_with_branch_mark(struct span code) {
  return span_starts_with(code, "\xf3\x0f\x1e", BRANCH_MARK_SIZE - 1);
}

/* A lazy table starts with a header that pushes a word for the loader. */
static bool has_lazy_header(struct span code) {
  return code.size >= 2 && code.data[0] == INDIRECT_OPCODE &&
         (code.data[1] == PUSH_BY_DISPLACEMENT || code.data[1] == PUSH_BY_EBX);
}

struct plt_reader {
  bool is_rip_relative;
  uint64_t got_address;
};

static bool decode_slot(const struct plt_reader *reader, struct span entry, uint64_t address,
                        uint64_t *slot) {
  struct cursor code =
      cursor_at(entry, starts_with_branch_mark(entry) ? BRANCH_MARK_SIZE : 0, false);
  uint8_t opcode = cursor_u8(&code);
  if (opcode == BOUNDS_PREFIX)
    opcode = cursor_u8(&code);
  uint8_t form = cursor_u8(&code);
  uint32_t displacement = cursor_u32(&code);
  if (reader->is_rip_relative)
    *slot = address + (uint64_t)(code.pos - entry.data) + (uint64_t)(int32_t)displacement;
  else
    *slot = (uint32_t)(displacement + (form == JUMP_BY_EBX ? reader->got_address : 0));
  return !code.failed && opcode == INDIRECT_OPCODE &&
         (form == JUMP_BY_DISPLACEMENT || form == JUMP_BY_EBX);
}

static void find_entries(const struct elf_file *file, const struct plt_reader *reader,
                         struct plt_entries *entries) {
  for (size_t i = 0; i < COUNT_OF(table_names); i++) {
    uint32_t index = elf_find_section(file, table_names[i]);
    struct elf_section table = elf_section_at(file, index);
    struct span code;
    if (!index || !elf_section_bytes(file, &table, &code, NULL))
      continue;
    bool is_long = has_lazy_header(code) || starts_with_branch_mark(code);
    size_t size = is_long ? LONG_ENTRY_SIZE : SHORT_ENTRY_SIZE;
    struct plt_entry entry = {.section = index};
    for (struct span bytes; span_slice(code, entry.offset, size, &bytes); entry.offset += size)
      if (decode_slot(reader, bytes, table.address + entry.offset, &entry.slot))
        VECTOR_PUSH(entries, entry);
  }
}

void x86_64_find_plt_entries(const struct elf_file *file, struct plt_entries *entries) {
  find_entries(file, &(struct plt_reader){.is_rip_relative = true}, entries);
}

void i386_find_plt_entries(const struct elf_file *file, struct plt_entries *entries) {
  uint32_t got = elf_find_section(file, ".got.plt");
  if (!got)
    got = elf_find_section(file, ".got");
  find_entries(file, &(struct plt_reader){.got_address = elf_section_at(file, got).address},
               entries);
}
