tool_PROGRAMS += bin/elfedit
bin_elfedit_SOURCES = \
  binutils/elfedit/elfedit.c \
  binutils/elfedit/patch.c \
  binutils/elfedit/patch.h
