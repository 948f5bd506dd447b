/* Recognising and rewriting the instructions that x86-64 and i386 have in common. */
#include "ld/target/x86/x86.h"

bool x86_to_immediate(uint8_t code[2]) {
  uint8_t opcode = code[0];
  bool is_arithmetic = (opcode & 0xc7) == X86_ADD; /* The other bits select the operation. */
  if (!is_arithmetic && opcode != X86_LOAD && opcode != X86_TEST)
    return false;
  code[0] = is_arithmetic        ? X86_ARITHMETIC_IMMEDIATE
            : opcode == X86_LOAD ? X86_MOVE_IMMEDIATE
                                 : X86_TEST_IMMEDIATE;
  code[1] = (uint8_t)(X86_REGISTER_DIRECT | (is_arithmetic ? opcode & 0x38 : 0) |
                      modrm_register(code[1]));
  return true;
}

/* The direct forms are a byte shorter, so a call gets a prefix and a jump a nop after it. */
bool x86_to_direct_branch(const struct link *link, struct site *site, uint32_t type,
                          int64_t addend) {
  const uint8_t *code = code_at(site, -2, 2);
  if (!code || code[0] != X86_INDIRECT)
    return false;
  char padding = (char)x86_settings.call_padding;
  if (modrm_register(code[1]) == X86_INDIRECT_CALL && x86_settings.pads_after_call) {
    patch_site(site, -2, (char[]){'\xe8', 0, 0, 0, 0, padding}, 2 + X86_FIELD_SIZE);
    site->offset--;
  } else if (modrm_register(code[1]) == X86_INDIRECT_CALL) {
    patch_site(site, -2, (char[]){padding, '\xe8'}, 2);
  } else if (modrm_register(code[1]) == X86_INDIRECT_JUMP) {
    patch_site(site, -2, CODE("\xe9\0\0\0\0\x90"));
    site->offset--;
  } else {
    return false;
  }
  retype_site(link, site, type);
  site->addend = addend;
  return true;
}

bool x86_is_followed_by_call(const struct site *site, unsigned size) {
  return site->index + 1 < site->section->relocation_count &&
         relocation_of(site->section, site->index + 1).offset - site->offset < size;
}

bool x86_is_branch(const struct site *site) {
  const uint8_t *opcode = code_at(site, -1, 1);
  if (!opcode || !(site->section->flags & SHF_EXECINSTR))
    return false;
  bool is_conditional = (*opcode & 0xf0) == 0x80 && code_is(site, -2, CODE("\x0f"));
  return *opcode == 0xe8 || *opcode == 0xe9 || is_conditional;
}

void x86_drop_descriptor_call(struct link *link, struct site *site, uint32_t none) {
  if (code_is(site, 0, CODE("\xff\x10"))) /* call *(%rax), or *(%eax) */
    patch_site(site, 0, CODE("\x66\x90"));
  else
    report_site(link, site, "is not on the call instruction that the ABI requires");
  retype_site(link, site, none);
}

void x86_store_distance(const struct plt_entry *entry, uint8_t *code, unsigned offset,
                        uint64_t destination) {
  store_le32(code + offset, (uint32_t)(destination - entry->address - offset - X86_FIELD_SIZE));
}

/* The TLS block ends where the thread pointer points. */
uint64_t x86_thread_pointer(const struct elf_segment *tls) {
  return align_up(tls->address + tls->memory_size, tls->alignment);
}

/* Code may run through a gap, as it does between the parts of .init. */
void x86_fill_code(uint8_t *gap, size_t size) {
  static const char nops[][11] = {
      "\x90",
      "\x66\x90",
      "\x0f\x1f\x00",
      "\x0f\x1f\x40\x00",
      "\x0f\x1f\x44\x00\x00",
      "\x66\x0f\x1f\x44\x00\x00",
      "\x0f\x1f\x80\x00\x00\x00\x00",
      "\x0f\x1f\x84\x00\x00\x00\x00\x00",
      "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
      "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
  };
  for (size_t at = 0; at < size; at += COUNT_OF(nops)) {
    size_t length = min_u64(size - at, COUNT_OF(nops));
    memcpy(gap + at, nops[length - 1], length);
  }
}
