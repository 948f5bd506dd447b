libbfdlite_a_SOURCES += \
  bfdlite/dwarf/attributes.def \
  bfdlite/dwarf/constants.h \
  bfdlite/dwarf/forms.def \
  bfdlite/dwarf/operations.def \
  bfdlite/dwarf/source_map.h \
  bfdlite/dwarf/tags.def
