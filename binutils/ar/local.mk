LIBRARY_FILES = \
  binutils/ar/library.c binutils/ar/library.h \
  binutils/ar/paths.c binutils/ar/paths.h \
  binutils/ar/save.c \
  binutils/ar/search.c \
  binutils/ar/settings.h

tool_PROGRAMS += bin/ar bin/ranlib
bin_ar_SOURCES = $(LIBRARY_FILES) \
  binutils/ar/ar.c \
  binutils/ar/change_members.c \
  binutils/ar/extract.c \
  binutils/ar/mri.c \
  binutils/ar/operations.h \
  binutils/ar/read_members.c
bin_ranlib_SOURCES = $(LIBRARY_FILES) binutils/ar/ranlib.c
