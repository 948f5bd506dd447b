libbfdlite_a_SOURCES += \
  bfdlite/image/coff/load.c \
  bfdlite/image/coff/load.h \
  bfdlite/image/coff/sections.c \
  bfdlite/image/coff/sections.h \
  bfdlite/image/coff/tables.c \
  bfdlite/image/coff/tables.h \
  bfdlite/image/coff/write.c \
  bfdlite/image/coff/write.h \
  bfdlite/image/elf/load.c \
  bfdlite/image/elf/load.h \
  bfdlite/image/elf/plan.h \
  bfdlite/image/elf/segments.c \
  bfdlite/image/elf/write.c \
  bfdlite/image/elf/write.h \
  bfdlite/image/elf/write_layout.c \
  bfdlite/image/elf/write_symbols.c \
  bfdlite/image/image.c \
  bfdlite/image/image.h \
  bfdlite/image/pe.c \
  bfdlite/image/pe.h \
  bfdlite/image/pieces.h \
  bfdlite/image/string_table.c \
  bfdlite/image/string_table.h \
  bfdlite/image/write.c \
  bfdlite/image/write.h
