libbfdlite_a_SOURCES += \
  bfdlite/coff/def.c \
  bfdlite/coff/def.h \
  bfdlite/coff/def_parse.c \
  bfdlite/coff/encode.c \
  bfdlite/coff/encode.h \
  bfdlite/coff/export_table.c \
  bfdlite/coff/export_table.h \
  bfdlite/coff/file.c \
  bfdlite/coff/file.h \
  bfdlite/coff/format.h \
  bfdlite/coff/header_options.c \
  bfdlite/coff/header_options.h \
  bfdlite/coff/import.c \
  bfdlite/coff/import.h \
  bfdlite/coff/import_library.c \
  bfdlite/coff/import_library.h \
  bfdlite/coff/resource.c \
  bfdlite/coff/resource.h \
  bfdlite/coff/resource_tree.c
