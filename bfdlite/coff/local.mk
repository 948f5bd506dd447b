libbfdlite_a_SOURCES += \
  bfdlite/coff/def.h \
  bfdlite/coff/encode.h \
  bfdlite/coff/export_table.h \
  bfdlite/coff/file.c \
  bfdlite/coff/file.h \
  bfdlite/coff/format.h \
  bfdlite/coff/import.c \
  bfdlite/coff/import.h \
  bfdlite/coff/import_library.h
