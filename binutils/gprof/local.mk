tool_PROGRAMS += bin/gprof
bin_gprof_SOURCES = \
  binutils/gprof/columns.c \
  binutils/gprof/cycles.c \
  binutils/gprof/flat.c \
  binutils/gprof/folded.c \
  binutils/gprof/functions.c \
  binutils/gprof/gmon.c \
  binutils/gprof/gmon.h \
  binutils/gprof/graph.c \
  binutils/gprof/json.c \
  binutils/gprof/main.c \
  binutils/gprof/order.c \
  binutils/gprof/profile.h \
  binutils/gprof/propagate.c \
  binutils/gprof/reports.h \
  binutils/gprof/selection.c \
  binutils/gprof/selection.h \
  binutils/gprof/tally.c
