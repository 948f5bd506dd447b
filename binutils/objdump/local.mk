tool_PROGRAMS += bin/objdump
bin_objdump_SOURCES = \
  $(DEMANGLING_FILES) \
  $(DWARF_DUMP_FILES) \
  $(INSPECT_FILES) \
  binutils/objdump/choice.c \
  binutils/objdump/contents.c \
  binutils/objdump/disassembly/colour.c \
  binutils/objdump/disassembly/colour.h \
  binutils/objdump/disassembly/disassembly.c \
  binutils/objdump/disassembly/disassembly.h \
  binutils/objdump/disassembly/json.c \
  binutils/objdump/disassembly/jumps.c \
  binutils/objdump/disassembly/jumps.h \
  binutils/objdump/disassembly/labels.c \
  binutils/objdump/disassembly/labels.h \
  binutils/objdump/disassembly/places.c \
  binutils/objdump/disassembly/places.h \
  binutils/objdump/disassembly/plan.c \
  binutils/objdump/disassembly/source.c \
  binutils/objdump/disassembly/source.h \
  binutils/objdump/disassembly/source_files.c \
  binutils/objdump/disassembly/source_files.h \
  binutils/objdump/disassembly/text.c \
  binutils/objdump/elf_headers.c \
  binutils/objdump/headers.c \
  binutils/objdump/lists.c \
  binutils/objdump/main.c \
  binutils/objdump/objdump.h \
  binutils/objdump/options.c \
  binutils/objdump/relocations.c \
  binutils/objdump/stabs.c \
  binutils/objdump/symbols.c
