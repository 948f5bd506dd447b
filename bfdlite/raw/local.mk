libbfdlite_a_SOURCES += \
  bfdlite/raw/raw.h \
  bfdlite/raw/read.c \
  bfdlite/raw/records.h \
  bfdlite/raw/write.c
