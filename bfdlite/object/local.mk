libbfdlite_a_SOURCES += \
  bfdlite/object/object.h \
  bfdlite/plugin/interface.h \
  bfdlite/plugin/symbols.h
