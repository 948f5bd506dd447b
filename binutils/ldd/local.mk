tool_PROGRAMS += bin/ldd
bin_ldd_SOURCES = \
  binutils/ldd/cache.c \
  binutils/ldd/cache.h \
  binutils/ldd/findings.c \
  binutils/ldd/findings.h \
  binutils/ldd/json.c \
  binutils/ldd/listing.h \
  binutils/ldd/load.c \
  binutils/ldd/main.c \
  binutils/ldd/module.c \
  binutils/ldd/platform.c \
  binutils/ldd/platform.h \
  binutils/ldd/process.h \
  binutils/ldd/rules.c \
  binutils/ldd/rules.h \
  binutils/ldd/search.c \
  binutils/ldd/sysroot.c \
  binutils/ldd/sysroot.h \
  binutils/ldd/text.c
