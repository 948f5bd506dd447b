tool_PROGRAMS += bin/dwp
bin_dwp_SOURCES = \
  binutils/dwp/gather.c \
  binutils/dwp/input.c \
  binutils/dwp/main.c \
  binutils/dwp/package.h \
  binutils/dwp/save.c \
  binutils/dwp/skeletons.c \
  binutils/dwp/skeletons.h \
  binutils/dwp/strings.c
