# The dumps that readelf and objdump share.
DWARF_DUMP_FILES = \
  binutils/dwarf_dump/abbreviations.c \
  binutils/dwarf_dump/addresses.c \
  binutils/dwarf_dump/dump.h \
  binutils/dwarf_dump/dwarf_dump.c \
  binutils/dwarf_dump/dwarf_dump.h \
  binutils/dwarf_dump/files.c \
  binutils/dwarf_dump/names.c \
  binutils/dwarf_dump/names.h \
  binutils/dwarf_dump/options.c \
  binutils/dwarf_dump/options.h \
  binutils/dwarf_dump/strings.c \
  binutils/dwarf_dump/text.c \
  binutils/dwarf_dump/text.h
