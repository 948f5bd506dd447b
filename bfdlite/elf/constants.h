/* ELF's numbers: the C library's <elf.h>, and the ones that it may be too old to have. */
#ifndef BINLITE_BFDLITE_ELF_CONSTANTS_H
#define BINLITE_BFDLITE_ELF_CONSTANTS_H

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

#define SHF_X86_64_LARGE_SECTION 0x10000000U
#define SHN_X86_64_LARGE_COMMON 0xff02

#endif
