/* The names of the types of note. A number's meaning depends on the owner and the kind of file. */
#include "binutils/readelf/notes.h"

static const struct named_value gnu_types[] = {
    {NT_GNU_ABI_TAG, "NT_GNU_ABI_TAG (ABI version tag)"},
    {NT_GNU_HWCAP, "NT_GNU_HWCAP (DSO-supplied software HWCAP info)"},
    {NT_GNU_BUILD_ID, "NT_GNU_BUILD_ID (unique build ID bitstring)"},
    {NT_GNU_GOLD_VERSION, "NT_GNU_GOLD_VERSION (gold version)"},
    {NT_GNU_PROPERTY_TYPE_0, "NT_GNU_PROPERTY_TYPE_0"},
    {0},
};

static const struct named_value systemtap_types[] = {
    {3, "NT_STAPSDT (SystemTap probe descriptors)"},
    {0},
};

static const struct named_value general_types[] = {
    {NT_VERSION, "NT_VERSION (version)"},
    {2, "NT_ARCH (architecture)"},
    {4, "GO BUILDID"},
    {0x100, "OPEN"},
    {0x101, "func"},
    {NT_FDO_PACKAGING_METADATA, "FDO_PACKAGING_METADATA"},
    {NT_FDO_DLOPEN_METADATA, "FDO_DLOPEN_METADATA"},
    {0},
};

static const struct named_value core_types[] = {
    {0x1, "NT_PRSTATUS (prstatus structure)"},
    {0x2, "NT_FPREGSET (floating point registers)"},
    {0x3, "NT_PRPSINFO (prpsinfo structure)"},
    {0x4, "NT_TASKSTRUCT (task structure)"},
    {0x6, "NT_AUXV (auxiliary vector)"},
    {0xa, "NT_PSTATUS (pstatus structure)"},
    {0xc, "NT_FPREGS (floating point registers)"},
    {0xd, "NT_PSINFO (psinfo structure)"},
    {0x10, "NT_LWPSTATUS (lwpstatus_t structure)"},
    {0x11, "NT_LWPSINFO (lwpsinfo_t structure)"},
    {0x12, "NT_WIN32PSTATUS (win32_pstatus structure)"},
    {0x100, "NT_PPC_VMX (ppc Altivec registers)"},
    {0x102, "NT_PPC_VSX (ppc VSX registers)"},
    {0x103, "NT_PPC_TAR (ppc TAR register)"},
    {0x104, "NT_PPC_PPR (ppc PPR register)"},
    {0x105, "NT_PPC_DSCR (ppc DSCR register)"},
    {0x106, "NT_PPC_EBB (ppc EBB registers)"},
    {0x107, "NT_PPC_PMU (ppc PMU registers)"},
    {0x108, "NT_PPC_TM_CGPR (ppc checkpointed GPR registers)"},
    {0x109, "NT_PPC_TM_CFPR (ppc checkpointed floating point registers)"},
    {0x10a, "NT_PPC_TM_CVMX (ppc checkpointed Altivec registers)"},
    {0x10b, "NT_PPC_TM_CVSX (ppc checkpointed VSX registers)"},
    {0x10c, "NT_PPC_TM_SPR (ppc TM special purpose registers)"},
    {0x10d, "NT_PPC_TM_CTAR (ppc checkpointed TAR register)"},
    {0x10e, "NT_PPC_TM_CPPR (ppc checkpointed PPR register)"},
    {0x10f, "NT_PPC_TM_CDSCR (ppc checkpointed DSCR register)"},
    {0x200, "NT_386_TLS (x86 TLS information)"},
    {0x201, "NT_386_IOPERM (x86 I/O permissions)"},
    {0x202, "NT_X86_XSTATE (x86 XSAVE extended state)"},
    {0x203, "NT_X86_CET (x86 CET state)"},
    {0x204, "NT_X86_SHSTK (x86 SHSTK state)"},
    {0x205, "NT_X86_XSAVE_LAYOUT (x86 XSAVE Layout description)"},
    {0x300, "NT_S390_HIGH_GPRS (s390 upper register halves)"},
    {0x301, "NT_S390_TIMER (s390 timer register)"},
    {0x302, "NT_S390_TODCMP (s390 TOD comparator register)"},
    {0x303, "NT_S390_TODPREG (s390 TOD programmable register)"},
    {0x304, "NT_S390_CTRS (s390 control registers)"},
    {0x305, "NT_S390_PREFIX (s390 prefix register)"},
    {0x306, "NT_S390_LAST_BREAK (s390 last breaking event address)"},
    {0x307, "NT_S390_SYSTEM_CALL (s390 system call restart data)"},
    {0x308, "NT_S390_TDB (s390 transaction diagnostic block)"},
    {0x309, "NT_S390_VXRS_LOW (s390 vector registers 0-15 upper half)"},
    {0x30a, "NT_S390_VXRS_HIGH (s390 vector registers 16-31)"},
    {0x30b, "NT_S390_GS_CB (s390 guarded-storage registers)"},
    {0x30c, "NT_S390_GS_BC (s390 guarded-storage broadcast control)"},
    {0x400, "NT_ARM_VFP (arm VFP registers)"},
    {0x401, "NT_ARM_TLS (AArch TLS registers)"},
    {0x402, "NT_ARM_HW_BREAK (AArch hardware breakpoint registers)"},
    {0x403, "NT_ARM_HW_WATCH (AArch hardware watchpoint registers)"},
    {0x404, "NT_ARM_SYSTEM_CALL (AArch system call number)"},
    {0x405, "NT_ARM_SVE (AArch SVE registers)"},
    {0x406, "NT_ARM_PAC_MASK (AArch pointer authentication code masks)"},
    {0x407, "NT_ARM_PACA_KEYS (ARM pointer authentication address keys)"},
    {0x408, "NT_ARM_PACG_KEYS (ARM pointer authentication generic keys)"},
    {0x409, "NT_ARM_TAGGED_ADDR_CTRL (AArch tagged address control)"},
    {0x40a, "NT_ARM_PAC_ENABLED_KEYS (AArch64 pointer authentication enabled keys)"},
    {0x40b, "NT_ARM_SSVE (AArch64 streaming SVE registers)"},
    {0x40c, "NT_ARM_ZA (AArch64 SME ZA register)"},
    {0x40d, "NT_ARM_ZT (AArch64 SME2 ZT registers)"},
    {0x40e, "NT_ARM_FPMR (AArch64 Floating Point Mode Register)"},
    {0x600, "NT_ARC_V2 (ARC HS accumulator/extra registers)"},
    {0x900, "NT_RISCV_CSR (RISC-V control and status registers)"},
    {0x46494c45, "NT_FILE (mapped files)"},
    {0x46e62b7f, "NT_PRXFPREG (user_xfpregs structure)"},
    {0x53494749, "NT_SIGINFO (siginfo_t data)"},
    {0xff000000, "NT_GDB_TDESC (GDB XML target description)"},
    {0},
};

static const struct named_value *types_for(const struct view *view, struct string owner) {
  if (string_starts_with(owner, "GNU"))
    return gnu_types;
  if (string_starts_with(owner, "stapsdt"))
    return systemtap_types;
  return view->elf.header.type == ET_CORE ? core_types : general_types;
}

const char *note_type_name(const struct view *view, const struct elf_note *note,
                           struct label *label) {
  const char *name = name_of_value(types_for(view, note->owner), note->type);
  return name ? name : format_label(label, "Unknown note type: (0x%08" PRIx32 ")", note->type);
}
