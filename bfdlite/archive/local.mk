libbfdlite_a_SOURCES += \
  bfdlite/archive/archive.c \
  bfdlite/archive/archive.h \
  bfdlite/archive/definitions.c \
  bfdlite/archive/definitions.h \
  bfdlite/archive/describe.c \
  bfdlite/archive/describe.h \
  bfdlite/archive/format.h \
  bfdlite/archive/write.c \
  bfdlite/archive/write.h
