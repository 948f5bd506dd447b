INSPECT_FILES = \
  binutils/inspect/choices.c \
  binutils/inspect/choices.h \
  binutils/inspect/debug_file.c \
  binutils/inspect/debug_file.h \
  binutils/inspect/names.c \
  binutils/inspect/names.h \
  binutils/inspect/records.c \
  binutils/inspect/records.h \
  binutils/inspect/walk.c \
  binutils/inspect/walk.h

SFRAME_DUMP_FILES = \
  binutils/inspect/sframe.c \
  binutils/inspect/sframe.h
