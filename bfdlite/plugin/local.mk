libbfdlite_a_SOURCES += \
  bfdlite/plugin/gcc_symbols.h \
  bfdlite/plugin/interface.h \
  bfdlite/plugin/symbols.c \
  bfdlite/plugin/symbols.h
