libbfdlite_a_SOURCES += \
  bfdlite/image/image.c bfdlite/image/image.h \
  bfdlite/image/pieces.h \
  bfdlite/image/string_table.c bfdlite/image/string_table.h \
  bfdlite/image/write.h
