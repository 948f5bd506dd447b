/* x86-64, and x32, which is the same machine with 32-bit pointers. */
#include "bfdlite/target/machines.h"

static const struct relocation_type relocations[] = {
    RELOCATION(R_X86_64_NONE, 0, NONE, ANY),
    RELOCATION(R_X86_64_64, 8, ABSOLUTE, ANY),
    RELOCATION(R_X86_64_PC32, 4, PC_RELATIVE, SIGNED),
    RELOCATION(R_X86_64_GOT32, 4, GOT_SLOT, SIGNED),
    RELOCATION(R_X86_64_PLT32, 4, PLT, SIGNED),
    RELOCATION(R_X86_64_COPY, 0, DYNAMIC, ANY),
    RELOCATION(R_X86_64_GLOB_DAT, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_JUMP_SLOT, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_RELATIVE, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_GOTPCREL, 4, GOT_SLOT_PC, SIGNED),
    RELOCATION(R_X86_64_32, 4, ABSOLUTE, UNSIGNED),
    RELOCATION(R_X86_64_32S, 4, ABSOLUTE, SIGNED),
    RELOCATION(R_X86_64_16, 2, ABSOLUTE, EITHER),
    RELOCATION(R_X86_64_PC16, 2, PC_RELATIVE, EITHER),
    RELOCATION(R_X86_64_8, 1, ABSOLUTE, EITHER),
    RELOCATION(R_X86_64_PC8, 1, PC_RELATIVE, SIGNED),
    RELOCATION(R_X86_64_DTPMOD64, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_DTPOFF64, 8, TLS_OFFSET, ANY),
    RELOCATION(R_X86_64_TPOFF64, 8, TLS_LE, ANY),
    RELOCATION(R_X86_64_TLSGD, 4, TLS_GD, SIGNED),
    RELOCATION(R_X86_64_TLSLD, 4, TLS_LD, SIGNED),
    RELOCATION(R_X86_64_DTPOFF32, 4, TLS_OFFSET, SIGNED),
    RELOCATION(R_X86_64_GOTTPOFF, 4, TLS_IE, SIGNED),
    RELOCATION(R_X86_64_TPOFF32, 4, TLS_LE, SIGNED),
    RELOCATION(R_X86_64_PC64, 8, PC_RELATIVE, ANY),
    RELOCATION(R_X86_64_GOTOFF64, 8, GOT_OFFSET, ANY),
    RELOCATION(R_X86_64_GOTPC32, 4, GOT_BASE_PC, SIGNED),
    RELOCATION(R_X86_64_GOT64, 8, GOT_SLOT, ANY),
    RELOCATION(R_X86_64_GOTPCREL64, 8, GOT_SLOT_PC, ANY),
    RELOCATION(R_X86_64_GOTPC64, 8, GOT_BASE_PC, ANY),
    RELOCATION(R_X86_64_GOTPLT64, 8, GOT_SLOT, ANY),
    RELOCATION(R_X86_64_PLTOFF64, 8, PLT_OFFSET, ANY),
    RELOCATION(R_X86_64_SIZE32, 4, SIZE, UNSIGNED),
    RELOCATION(R_X86_64_SIZE64, 8, SIZE, ANY),
    RELOCATION(R_X86_64_GOTPC32_TLSDESC, 4, TLS_DESC, SIGNED),
    RELOCATION(R_X86_64_TLSDESC_CALL, 0, TLS_DESC_CALL, ANY),
    RELOCATION(R_X86_64_TLSDESC, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_IRELATIVE, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_RELATIVE64, 8, DYNAMIC, ANY),
    RELOCATION(R_X86_64_PC32_BND, 4, PC_RELATIVE, SIGNED),
    RELOCATION(R_X86_64_PLT32_BND, 4, PLT, SIGNED),
    RELOCATION(R_X86_64_GOTPCRELX, 4, GOT_SLOT_PC, SIGNED),
    RELOCATION(R_X86_64_REX_GOTPCRELX, 4, GOT_SLOT_PC, SIGNED),
    /* CODE_N says that the instruction starts N bytes before the field. */
    RELOCATION(R_X86_64_CODE_4_GOTPCRELX, 4, GOT_SLOT_PC, SIGNED),
    RELOCATION(R_X86_64_CODE_4_GOTTPOFF, 4, TLS_IE, SIGNED),
    RELOCATION(R_X86_64_CODE_4_GOTPC32_TLSDESC, 4, TLS_DESC, SIGNED),
    RELOCATION(R_X86_64_CODE_5_GOTPCRELX, 4, GOT_SLOT_PC, SIGNED),
    RELOCATION(R_X86_64_CODE_5_GOTTPOFF, 4, TLS_IE, SIGNED),
    RELOCATION(R_X86_64_CODE_5_GOTPC32_TLSDESC, 4, TLS_DESC, SIGNED),
    RELOCATION(R_X86_64_CODE_6_GOTPCRELX, 4, GOT_SLOT_PC, SIGNED),
    RELOCATION(R_X86_64_CODE_6_GOTTPOFF, 4, TLS_IE, SIGNED),
    RELOCATION(R_X86_64_CODE_6_GOTPC32_TLSDESC, 4, TLS_DESC, SIGNED),
    RELOCATION(R_X86_64_GNU_VTINHERIT, 0, MARKER, ANY),
    RELOCATION(R_X86_64_GNU_VTENTRY, 0, MARKER, ANY),
};

#define X86_64_TARGET(bits, architecture_name, triple_name)                                        \
  {                                                                                                \
    .format_name = "elf" #bits "-x86-64", .architecture = (architecture_name),                     \
    .triple = (triple_name), .machine = EM_X86_64, .encoding = {.is_64 = (bits) == 64},            \
    .uses_addends = true, .max_page_size = 0x1000, .relocations = relocations,                     \
    .relocation_count = COUNT_OF(relocations),                                                     \
    .dynamic = {.word = R_X86_64_##bits,                                                           \
                .relative = R_X86_64_RELATIVE,                                                     \
                .indirect = R_X86_64_IRELATIVE,                                                    \
                .copy = R_X86_64_COPY,                                                             \
                .got_slot = R_X86_64_GLOB_DAT,                                                     \
                .jump_slot = R_X86_64_JUMP_SLOT,                                                   \
                .tls_module = R_X86_64_DTPMOD64,                                                   \
                .tls_offset = R_X86_64_DTPOFF64,                                                   \
                .tls_thread_offset = R_X86_64_TPOFF64,                                             \
                .tls_descriptor = R_X86_64_TLSDESC},                                               \
    .large_common_section = SHN_X86_64_LARGE_COMMON,                                               \
    .large_section_flag = SHF_X86_64_LARGE_SECTION, .find_plt_entries = x86_64_find_plt_entries,   \
  }

const struct target x86_64_target = X86_64_TARGET(64, "i386:x86-64", "x86_64-linux-gnu");
const struct target x32_target = X86_64_TARGET(32, "i386:x64-32", "x86_64-linux-gnux32");
