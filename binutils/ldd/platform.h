/* What glibc's loader has built in on each machine. */
#ifndef BINLITE_BINUTILS_LDD_PLATFORM_H
#define BINLITE_BINUTILS_LDD_PLATFORM_H

#include "bfdlite/elf/file.h"
#include "support/vector.h"

struct platform {
  uint16_t machine;
  bool is_64;
  const char *name;        /* As the kernel gives it. */
  const char *multiarch;   /* The folder under /lib. */
  const char *interpreter; /* For a library, which names none. */
  const char *kernel_library;
  uint32_t cache_flags; /* Marks this machine's entries in ld.so.cache. */
};

/* A machine that is not known gets a platform with empty names. Never null. */
const struct platform *platform_of(const struct elf_file *file);

enum hardware_kind {
  HARDWARE_LEVEL,      /* A folder under glibc-hwcaps/. */
  HARDWARE_CAPABILITY, /* A folder that glibc searched until 2.37. */
  HARDWARE_PLATFORM,   /* A name that replaces the platform's own. */
};

/* Appends the names of that KIND which suit this computer's processor, the best first. */
void add_hardware_names(struct string_list *names, const struct platform *platform,
                        enum hardware_kind kind);

#endif
