noinst_PROGRAMS += bin/gcov
bin_gcov_SOURCES = \
  binutils/gcov/colour.c \
  binutils/gcov/colour.h \
  binutils/gcov/counts.c \
  binutils/gcov/file_names.c \
  binutils/gcov/file_names.h \
  binutils/gcov/filter.c \
  binutils/gcov/filter.h \
  binutils/gcov/flow.c \
  binutils/gcov/flow.h \
  binutils/gcov/json.c \
  binutils/gcov/json.h \
  binutils/gcov/line_count.c \
  binutils/gcov/line_count.h \
  binutils/gcov/lines.c \
  binutils/gcov/listing.c \
  binutils/gcov/listing.h \
  binutils/gcov/main.c \
  binutils/gcov/notes.c \
  binutils/gcov/order.c \
  binutils/gcov/order.h \
  binutils/gcov/path_listing.c \
  binutils/gcov/paths.c \
  binutils/gcov/paths.h \
  binutils/gcov/records.c \
  binutils/gcov/records.h \
  binutils/gcov/reports.c \
  binutils/gcov/reports.h \
  binutils/gcov/settings.h \
  binutils/gcov/source.c \
  binutils/gcov/source.h \
  binutils/gcov/summary.c \
  binutils/gcov/summary.h \
  binutils/gcov/text.c \
  binutils/gcov/text.h \
  binutils/gcov/unit.c \
  binutils/gcov/unit.h
