tool_PROGRAMS += bin/addr2line
bin_addr2line_SOURCES = \
  binutils/addr2line/addr2line.h \
  binutils/addr2line/batch.c \
  binutils/addr2line/core/core.c \
  binutils/addr2line/core/modules.c \
  binutils/addr2line/core/process.c \
  binutils/addr2line/core/process.h \
  binutils/addr2line/core/report.c \
  binutils/addr2line/core/unwind.c \
  binutils/addr2line/filter.c \
  binutils/addr2line/log_frame.c \
  binutils/addr2line/log_frame.h \
  binutils/addr2line/machine.c \
  binutils/addr2line/machine.h \
  binutils/addr2line/main.c \
  binutils/addr2line/module_file.c \
  binutils/addr2line/module_file.h \
  binutils/addr2line/print.c \
  binutils/addr2line/question.c \
  binutils/addr2line/subject.c \
  $(DEMANGLING_FILES)
