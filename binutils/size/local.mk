tool_PROGRAMS += bin/size
bin_size_SOURCES = \
  $(DEMANGLING_FILES) \
  $(INSPECT_FILES) \
  binutils/size/breakdown/breakdown.c \
  binutils/size/breakdown/dwarf_claims.c \
  binutils/size/breakdown/elf_claims.c \
  binutils/size/breakdown/json.c \
  binutils/size/breakdown/ledger.c \
  binutils/size/breakdown/ledger.h \
  binutils/size/breakdown/owners.c \
  binutils/size/breakdown/regions.c \
  binutils/size/breakdown/report.h \
  binutils/size/breakdown/table.c \
  binutils/size/breakdown/tree.c \
  binutils/size/breakdown/tree.h \
  binutils/size/main.c \
  binutils/size/options.c \
  binutils/size/size.h \
  binutils/size/summary.c

# The treemap's page is compiled in, as a string for each line.
EXTRA_DIST += binutils/size/breakdown/treemap.html
BUILT_SOURCES += binutils/size/breakdown/treemap.inc
CLEANFILES += binutils/size/breakdown/treemap.inc
binutils/size/breakdown/json.$(OBJEXT): binutils/size/breakdown/treemap.inc
binutils/size/breakdown/treemap.inc: binutils/size/breakdown/treemap.html
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's/[\\"?]/\\&/g; s/.*/"&",/' $< >$@.part && mv $@.part $@
