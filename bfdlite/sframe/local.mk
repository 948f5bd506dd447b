libbfdlite_a_SOURCES += \
  bfdlite/sframe/rows.c \
  bfdlite/sframe/sframe.h \
  bfdlite/sframe/table.c
