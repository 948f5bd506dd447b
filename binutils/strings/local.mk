tool_PROGRAMS += bin/strings
bin_strings_SOURCES = \
  binutils/inspect/choices.c \
  binutils/strings/characters.c \
  binutils/strings/characters.h \
  binutils/strings/main.c \
  binutils/strings/scan.c \
  binutils/strings/scan.h
