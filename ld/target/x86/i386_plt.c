/* The PLT of i386. Position-independent code has the GOT's address in %ebx when it calls. */
#include "ld/target/x86/x86.h"

enum { OPERATION_JUMP = X86_INDIRECT_JUMP << 3, OPERATION_PUSH = 6 << 3 };
enum { OPERAND_ABSOLUTE = 0x05, OPERAND_FROM_EBX = 0x83, ACCESS_SIZE = 6 };

static void write_access(const struct link *link, const struct plt_entry *entry, uint8_t *code,
                         unsigned operation, uint64_t address) {
  bool is_relative = is_position_independent(link);
  code[0] = X86_INDIRECT;
  code[1] = (uint8_t)(operation | (is_relative ? OPERAND_FROM_EBX : OPERAND_ABSOLUTE));
  store_le32(code + 2, (uint32_t)(address - (is_relative ? entry->got_address : 0)));
}

/* The loader is told where the entry's relocation is. */
static void write_lazy_call(const struct plt_entry *entry, uint8_t *code, unsigned offset) {
  memcpy(code + offset, CODE("\x68\0\0\0\0"    /* push $relocation */
                             "\xe9\0\0\0\0")); /* jmp header */
  store_le32(code + offset + 1, entry->index * (uint32_t)sizeof(Elf32_Rel));
  x86_store_distance(entry, code, offset + 6, entry->header_address);
}

static void write_header(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  write_access(link, entry, code, OPERATION_PUSH, entry->got_address + 4);
  write_access(link, entry, code + ACCESS_SIZE, OPERATION_JUMP, entry->got_address + 8);
}

static void write_entry(const struct link *link, const struct plt_entry *entry, uint8_t *code) {
  write_access(link, entry, code, OPERATION_JUMP, entry->slot_address);
  write_lazy_call(entry, code, ACCESS_SIZE);
}

static void write_mark(uint8_t *code) { memcpy(code, CODE("\xf3\x0f\x1e\xfb")); /* endbr32 */ }

static void write_lazy_entry(const struct link *link, const struct plt_entry *entry,
                             uint8_t *code) {
  (void)link;
  write_mark(code);
  write_lazy_call(entry, code, 4);
  x86_fill_code(code + 14, 2);
}

static void write_marked_entry(const struct link *link, const struct plt_entry *entry,
                               uint8_t *code) {
  write_mark(code);
  write_access(link, entry, code + 4, OPERATION_JUMP, entry->slot_address);
  x86_fill_code(code + 10, 6);
}

/* The frame is 8 bytes deep in the header, and 12 after its push. In an entry it is
   %esp + 4, and 4 more from the end of the push on: PUSH_END is a DW_OP_lit for that offset. */
#define FRAME_PROGRAM(push_end)                                                                    \
  CODE_SPAN("\x0e\x08\x46\x0e\x0c\x4a\x0f\x0b\x74\x04\x78\x00\x3f\x1a" push_end "\x2a\x32\x24\x22")

const struct plt_form *i386_choose_plt(const struct link *link) {
  static const struct plt_form plain = {
      .header_size = X86_PLT_ENTRY_SIZE,
      .entry_size = X86_PLT_ENTRY_SIZE,
      .write_header = write_header,
      .write_entry = write_entry,
      .lazy_offset = ACCESS_SIZE,
      .frame_program = FRAME_PROGRAM("\x3b"),
  };
  static const struct plt_form marked = {
      .header_size = X86_PLT_ENTRY_SIZE,
      .entry_size = X86_PLT_ENTRY_SIZE,
      .write_header = write_header,
      .write_entry = write_lazy_entry,
      .second_entry_size = X86_PLT_ENTRY_SIZE,
      .write_second_entry = write_marked_entry,
      .frame_program = FRAME_PROGRAM("\x39"),
  };
  return x86_marks_branch_targets(link) ? &marked : &plain;
}
