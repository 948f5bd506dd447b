tool_PROGRAMS += bin/nm
bin_nm_SOURCES = \
  $(DEMANGLING_FILES) \
  $(INSPECT_FILES) \
  binutils/nm/diff.c \
  binutils/nm/diff.h \
  binutils/nm/diff_report.c \
  binutils/nm/json.c \
  binutils/nm/lines.c \
  binutils/nm/main.c \
  binutils/nm/nm.h \
  binutils/nm/options.c \
  binutils/nm/print.c \
  binutils/nm/sort.c
