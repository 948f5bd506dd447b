/* What glibc's loader has built in on each machine. */
#ifndef BINLITE_BINUTILS_LDD_PLATFORM_H
#define BINLITE_BINUTILS_LDD_PLATFORM_H

#include "bfdlite/elf/file.h"
#include "support/vector.h"

struct platform {
  uint16_t machine;
  bool is_64;
  const char *name;        /* What $PLATFORM stands for. */
  const char *multiarch;   /* The folder under /lib. */
  const char *interpreter; /* For a library, which names none. */
  const char *kernel_library;
  uint32_t cache_flags; /* Marks this machine's entries in ld.so.cache. */
};

/* A machine that is not known gets a platform with empty names. Never null. */
const struct platform *platform_of(const struct elf_file *file);

/* The folders under glibc-hwcaps/ that suit this computer's processor, the best first. */
struct string_list supported_hardware_levels(const struct platform *platform);

#endif
