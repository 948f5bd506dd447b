libbfdlite_a_SOURCES += \
  bfdlite/elf/attributes.c \
  bfdlite/elf/attributes.h \
  bfdlite/elf/compression.c \
  bfdlite/elf/compression.h \
  bfdlite/elf/constants.h \
  bfdlite/elf/crel.c \
  bfdlite/elf/crel.h \
  bfdlite/elf/dynamic.c \
  bfdlite/elf/dynamic.h \
  bfdlite/elf/file.c \
  bfdlite/elf/file.h \
  bfdlite/elf/lookup.c \
  bfdlite/elf/lookup.h \
  bfdlite/elf/missing_in_musl.h \
  bfdlite/elf/notes.c \
  bfdlite/elf/notes.h \
  bfdlite/elf/records.c \
  bfdlite/elf/records.h \
  bfdlite/elf/relr.c \
  bfdlite/elf/relr.h \
  bfdlite/elf/section_places.c \
  bfdlite/elf/section_places.h \
  bfdlite/elf/tables.c \
  bfdlite/elf/tables.h \
  bfdlite/elf/versions.c \
  bfdlite/elf/versions.h
