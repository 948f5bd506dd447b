/* ELF's numbers: the C library's <elf.h>, and the ones that it may be too old to have. */
#ifndef BINLITE_BFDLITE_ELF_CONSTANTS_H
#define BINLITE_BFDLITE_ELF_CONSTANTS_H

#include "bfdlite/elf/missing_in_musl.h"

#include <elf.h>

#ifndef SHT_RELR
#define SHT_RELR 19
#define DT_RELRSZ 35
#define DT_RELR 36
#define DT_RELRENT 37
#endif

#ifndef SHF_GNU_RETAIN
#define SHF_GNU_RETAIN (1U << 21)
#endif

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

#ifndef PT_GNU_SFRAME
#define PT_GNU_SFRAME 0x6474e554
#endif

#ifndef SHT_GNU_SFRAME
#define SHT_GNU_SFRAME 0x6ffffff4
#endif

#ifndef SHT_GNU_OBJECT_ONLY
#define SHT_GNU_OBJECT_ONLY 0x6ffffff9
#endif

#ifndef DT_GNU_FLAGS_1
#define DT_GNU_FLAGS_1 0x6ffffdf4
#endif

#ifndef DT_USED
#define DT_USED 0x7ffffffe
#endif

#ifndef EM_IAMCU
#define EM_IAMCU 6
#endif

#ifndef GNU_PROPERTY_X86_FEATURE_1_AND
#define GNU_PROPERTY_X86_FEATURE_1_AND 0xc0000002
#endif

#ifndef SHT_CREL
#define SHT_CREL 0x40000014
#endif

#define SHT_LLVM_ADDRESS_SIGNIFICANCE 0x6fff4c03

#ifndef NT_FDO_DLOPEN_METADATA
#define NT_FDO_DLOPEN_METADATA 0x407c0c0a
#endif

#define EM_L1OM 180
#define EM_K1OM 181

#define SHF_X86_64_LARGE_SECTION 0x10000000U
#define SHN_X86_64_LARGE_COMMON 0xff02
#define R_X86_64_PC32_BND 39
#define R_X86_64_PLT32_BND 40
#define R_X86_64_CODE_4_GOTPCRELX 43
#define R_X86_64_CODE_4_GOTTPOFF 44
#define R_X86_64_CODE_4_GOTPC32_TLSDESC 45
#define R_X86_64_CODE_5_GOTPCRELX 46
#define R_X86_64_CODE_5_GOTTPOFF 47
#define R_X86_64_CODE_5_GOTPC32_TLSDESC 48
#define R_X86_64_CODE_6_GOTPCRELX 49
#define R_X86_64_CODE_6_GOTTPOFF 50
#define R_X86_64_CODE_6_GOTPC32_TLSDESC 51
#define R_X86_64_GNU_VTINHERIT 250
#define R_X86_64_GNU_VTENTRY 251

#define R_AARCH64_NULL 256
#ifndef R_AARCH64_TLS_DTPMOD64
#define R_AARCH64_TLS_DTPMOD64 1028
#define R_AARCH64_TLS_DTPREL64 1029
#define R_AARCH64_TLS_TPREL64 1030
#endif

#ifndef SHT_RISCV_ATTRIBUTES
#define SHT_RISCV_ATTRIBUTES (SHT_LOPROC + 3)
#define PT_RISCV_ATTRIBUTES (PT_LOPROC + 3)
#define DT_RISCV_VARIANT_CC (DT_LOPROC + 1)
#define STO_RISCV_VARIANT_CC 0x80
#endif
#ifndef R_RISCV_IRELATIVE
#define R_RISCV_IRELATIVE 58
#endif
#ifndef EF_RISCV_RVC
#define EF_RISCV_RVC 0x1
#define EF_RISCV_FLOAT_ABI 0x6
#endif
#ifndef EF_RISCV_RVE
#define EF_RISCV_RVE 0x8
#define EF_RISCV_TSO 0x10
#endif

#define R_386_JUMP_SLOT R_386_JMP_SLOT
#define R_386_GNU_VTINHERIT 250
#define R_386_GNU_VTENTRY 251

#endif
