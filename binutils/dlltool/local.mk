tool_PROGRAMS += bin/dlltool
bin_dlltool_SOURCES = \
  binutils/dlltool/dlltool.h \
  binutils/dlltool/export_object.c \
  binutils/dlltool/identify.c \
  binutils/dlltool/main.c \
  binutils/dlltool/objects.c
