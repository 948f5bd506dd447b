EDIT_FILES = \
  binutils/edit/build_notes.c \
  binutils/edit/change_sections.c \
  binutils/edit/coff_conversion.c \
  binutils/edit/coff_files.c \
  binutils/edit/coff_symbols.c \
  binutils/edit/compression.c \
  binutils/edit/conversion.c \
  binutils/edit/dumps.c \
  binutils/edit/dumps.h \
  binutils/edit/edit.c \
  binutils/edit/edit.h \
  binutils/edit/files.c \
  binutils/edit/files.h \
  binutils/edit/formats.c \
  binutils/edit/memory_image.c \
  binutils/edit/name_set.c \
  binutils/edit/name_set.h \
  binutils/edit/options.h \
  binutils/edit/select_sections.c \
  binutils/edit/settings.h \
  binutils/edit/shared_options.c \
  binutils/edit/symbols.c

tool_PROGRAMS += bin/objcopy bin/strip
bin_objcopy_SOURCES = $(EDIT_FILES) \
  binutils/edit/objcopy.c \
  binutils/edit/objcopy_arguments.c \
  binutils/edit/pe_options.c
bin_strip_SOURCES = $(EDIT_FILES) binutils/edit/strip.c
