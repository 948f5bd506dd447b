libbfdlite_a_SOURCES += \
  bfdlite/object/coff_sections.c \
  bfdlite/object/coff_view.c \
  bfdlite/object/coff_view.h \
  bfdlite/object/elf_core.c \
  bfdlite/object/elf_plt.c \
  bfdlite/object/elf_relocations.c \
  bfdlite/object/elf_sections.c \
  bfdlite/object/elf_symbols.c \
  bfdlite/object/elf_view.c \
  bfdlite/object/elf_view.h \
  bfdlite/object/format.h \
  bfdlite/object/import_view.c \
  bfdlite/object/letter.c \
  bfdlite/object/object.c \
  bfdlite/object/object.h \
  bfdlite/object/raw_view.c
