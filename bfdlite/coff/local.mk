libbfdlite_a_SOURCES += \
  bfdlite/coff/file.c \
  bfdlite/coff/file.h \
  bfdlite/coff/format.h \
  bfdlite/coff/import.c \
  bfdlite/coff/import.h \
  bfdlite/coff/machine.c \
  bfdlite/coff/machine.h
