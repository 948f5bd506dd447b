/* x86-64 and AArch64, as their ABIs and Linux's signal frames have them. */
#include "binutils/addr2line/machine.h"

enum { X86_CALL = 0xe8, X86_CALL_SIZE = 5, X86_GROUP_5 = 0xff, X86_GROUP_5_CALL = 2 };

/* The size of an instruction with one byte of opcode, a ModRM byte, and what that asks for. */
static unsigned x86_operand_size(uint8_t modrm, uint8_t sib) {
  unsigned mod = modrm >> 6;
  bool has_sib = mod != 3 && (modrm & 7) == 4;
  bool is_absolute = mod == 0 && ((has_sib ? sib : modrm) & 7) == 5;
  return 2 + has_sib + (mod == 1 ? 1 : mod == 2 || is_absolute ? 4 : 0);
}

static bool x86_ends_with_call(const uint8_t *code) {
  for (unsigned size = 2; size <= LONGEST_CALL; size++) {
    const uint8_t *start = code + LONGEST_CALL - size;
    if (start[0] == X86_GROUP_5 && (start[1] >> 3 & 7) == X86_GROUP_5_CALL &&
        x86_operand_size(start[1], size > 2 ? start[2] : 0) == size)
      return true;
  }
  return code[LONGEST_CALL - X86_CALL_SIZE] == X86_CALL;
}

/* BL, or BLR and its forms that authenticate. */
static bool aarch64_ends_with_call(const uint8_t *code) {
  uint32_t instruction = load_le32(code + LONGEST_CALL - sizeof instruction);
  return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfefff000) == 0xd63f0000;
}

/* For rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8 to r15, and rip. */
static const uint8_t x86_status_words[] = {10, 12, 11, 5, 13, 14, 4, 19, 9,
                                           8,  7,  6,  3, 2,  1,  0, 16};
static const uint8_t x86_context_words[] = {13, 12, 14, 11, 9, 8, 10, 15, 0,
                                            1,  2,  3,  4,  5, 6, 7,  16};

/* For x0 to x30, sp and pc. */
static const uint8_t aarch64_words[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                        11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                        22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};

/* "mov $15, %rax; syscall", and "mov x8, #139; svc #0". */
static const uint8_t x86_signal_return[] = {0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05};
static const uint8_t aarch64_signal_return[] = {0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4};

static const struct machine machines[] = {
    {
        .number = EM_X86_64,
        .register_count = COUNT_OF(x86_status_words),
        .pc = 16,
        .sp = 7,
        .frame_pointer = 6,
        .link_register = NO_REGISTER,
        .frame_record_is_first = true,
        .status_words = x86_status_words,
        .context_words = x86_context_words,
        .context_offset = 40, /* uc_mcontext. */
        .signal_return_code = {x86_signal_return, sizeof x86_signal_return},
        .ends_with_call = x86_ends_with_call,
    },
    {
        .number = EM_AARCH64,
        .register_count = COUNT_OF(aarch64_words),
        .pc = 32,
        .sp = 31,
        .frame_pointer = 29,
        .link_register = 30,
        .status_words = aarch64_words,
        .context_words = aarch64_words,
        /* The siginfo, the fields before uc_mcontext, and its fault address come before x0. */
        .context_offset = 128 + 176 + 8,
        .signal_return_code = {aarch64_signal_return, sizeof aarch64_signal_return},
        .signature_bits = UINT64_MAX << 48,
        .signature_note = 0x406, /* NT_ARM_PAC_MASK. */
        .ends_with_call = aarch64_ends_with_call,
    },
};

const struct machine *machine_of(const struct elf_file *file) {
  for (size_t i = 0; file->encoding.is_64 && !file->encoding.big_endian && i < COUNT_OF(machines);
       i++)
    if (machines[i].number == file->header.machine)
      return &machines[i];
  return NULL;
}
