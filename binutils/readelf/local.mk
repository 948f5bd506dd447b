tool_PROGRAMS += bin/readelf
bin_readelf_SOURCES = \
  binutils/readelf/archive_index.c \
  binutils/readelf/arm_attributes.c \
  binutils/readelf/attributes.c \
  binutils/readelf/build_notes.c \
  binutils/readelf/contents.c \
  binutils/readelf/dynamic.c \
  binutils/readelf/foreign_relocations.c \
  binutils/readelf/groups.c \
  binutils/readelf/hash_tables.c \
  binutils/readelf/header.c \
  binutils/readelf/lto_symbols.c \
  binutils/readelf/machine.c \
  binutils/readelf/machine.h \
  binutils/readelf/machine_names.c \
  binutils/readelf/main.c \
  binutils/readelf/note_properties.c \
  binutils/readelf/note_types.c \
  binutils/readelf/notes.c \
  binutils/readelf/notes.h \
  binutils/readelf/options.c \
  binutils/readelf/readelf.h \
  binutils/readelf/relocations.c \
  binutils/readelf/section_words.c \
  binutils/readelf/section_words.h \
  binutils/readelf/sections.c \
  binutils/readelf/segments.c \
  binutils/readelf/symbol_list.c \
  binutils/readelf/symbol_list.h \
  binutils/readelf/symbols.c \
  binutils/readelf/text.c \
  binutils/readelf/text.h \
  binutils/readelf/versions.c \
  $(DEMANGLING_FILES) \
  $(DWARF_DUMP_FILES) \
  $(INSPECT_FILES) \
  $(SFRAME_DUMP_FILES)
