libbfdlite_a_SOURCES += \
  bfdlite/archive/archive.c bfdlite/archive/archive.h \
  bfdlite/archive/format.h
