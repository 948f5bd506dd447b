tool_PROGRAMS += bin/windres
bin_windres_SOURCES = \
  binutils/windres/accelerators.c \
  binutils/windres/code_page.c \
  binutils/windres/code_page.h \
  binutils/windres/dialog.c \
  binutils/windres/lexer.c \
  binutils/windres/lexer.h \
  binutils/windres/literal.c \
  binutils/windres/main.c \
  binutils/windres/menu.c \
  binutils/windres/operands.c \
  binutils/windres/options.c \
  binutils/windres/options.h \
  binutils/windres/pictures.c \
  binutils/windres/preprocess.c \
  binutils/windres/print.c \
  binutils/windres/print.h \
  binutils/windres/script.c \
  binutils/windres/script.h \
  binutils/windres/search.c \
  binutils/windres/search.h \
  binutils/windres/source.c \
  binutils/windres/source.h \
  binutils/windres/strings.c \
  binutils/windres/version.c
