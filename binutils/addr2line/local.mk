tool_PROGRAMS += bin/addr2line
bin_addr2line_SOURCES = \
  binutils/addr2line/addr2line.h \
  binutils/addr2line/batch.c \
  binutils/addr2line/main.c \
  binutils/addr2line/print.c \
  binutils/addr2line/question.c
bin_addr2line_SOURCES += $(DEMANGLING_FILES)
