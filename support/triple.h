/* The target triple that a program's name may start with, as in "riscv64-unknown-elf-as". */
#ifndef BINLITE_SUPPORT_TRIPLE_H
#define BINLITE_SUPPORT_TRIPLE_H

#include "support/string.h"

#define WINDOWS_TRIPLE "x86_64-w64-mingw32"
#define WINDOWS_32_BIT_TRIPLE "i686-w64-mingw32"

enum triple_system { SYSTEM_LINUX, SYSTEM_BARE_METAL, SYSTEM_WINDOWS, SYSTEM_OTHER };

struct triple {
  struct string name; /* Empty if the program's name has none, as "as" and "bl-as" do not. */
  /* The usual triple of the same machine, such as "riscv64-linux-gnu", or null if there is none. */
  const char *machine;
  enum triple_system system;
};

/* A name without a triple is for x86-64 Linux. */
struct triple triple_of_program(const char *program_name);

/* Whether as and ld make files for it. */
static inline bool triple_is_target(const struct triple *triple) {
  if (triple->machine && triple->system == SYSTEM_WINDOWS)
    return same_text(triple->machine, WINDOWS_TRIPLE);
  return triple->machine && (triple->system == SYSTEM_LINUX || triple->system == SYSTEM_BARE_METAL);
}

#endif
