libbfdlite_a_SOURCES += \
  bfdlite/image/image.c \
  bfdlite/image/image.h \
  bfdlite/image/load.c \
  bfdlite/image/load.h \
  bfdlite/image/pe.c \
  bfdlite/image/pe.h \
  bfdlite/image/pieces.h \
  bfdlite/image/plan.h \
  bfdlite/image/segments.c \
  bfdlite/image/string_table.c \
  bfdlite/image/string_table.h \
  bfdlite/image/write.c \
  bfdlite/image/write.h \
  bfdlite/image/write_layout.c \
  bfdlite/image/write_symbols.c
