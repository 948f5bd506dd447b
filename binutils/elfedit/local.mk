tool_PROGRAMS += bin/elfedit
bin_elfedit_SOURCES = \
  binutils/elfedit/elfedit.h \
  binutils/elfedit/files.c \
  binutils/elfedit/header.c \
  binutils/elfedit/layout.c \
  binutils/elfedit/layout.h \
  binutils/elfedit/linked_file.h \
  binutils/elfedit/loader.c \
  binutils/elfedit/main.c \
  binutils/elfedit/move.c \
  binutils/elfedit/print.c \
  binutils/elfedit/relro.c \
  binutils/elfedit/request.h \
  binutils/elfedit/run_path.c \
  binutils/elfedit/strings.c \
  binutils/elfedit/versions.c
