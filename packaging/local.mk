# What is installed beside the programs: man pages, completions, the manual, the specs for MinGW's
# gcc, and the headers and pkg-config files of the libraries.

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions

nobase_dist_doc_DATA = README.md CHANGELOG.md $(wildcard $(srcdir)/docs/*)

dist_tool_DATA = packaging/complete.bash packaging/complete.zsh packaging/mingw.specs

# man looks in share/man below each folder on PATH. So `man ld` and `man arm-none-eabi-as` show
# binlite's pages just when those names run binlite's programs.
toolmandir = $(tooldir)/share/man/man1

# Each program writes its own, so a cross build has none.
if !CROSS_COMPILING
nodist_man1_MANS = $(DOCUMENTED:%=packaging/man/bl-%.1)
nodist_bashcompletion_DATA = $(DOCUMENTED:%=packaging/bash/bl-%)
nodist_zshcompletion_DATA = $(DOCUMENTED:%=packaging/zsh/_bl-%)
nodist_toolman_DATA = $(ASSEMBLER_PAGES)
CLEANFILES += $(nodist_man1_MANS) $(nodist_bashcompletion_DATA) $(nodist_zshcompletion_DATA)
CLEANFILES += $(ASSEMBLER_PAGES)
MAN_LINKS = $(subst =,.1=$(man1dir_from_toolmandir)/bl-,$(SHARED_PAGES:=.1))
endif

DOCUMENTED = $(TOOLS) $(COMPILER_TOOLS) cpp

# The options of as depend on its triple. Every other name shares its program's page, as NAME=PROGRAM.
ASSEMBLER_PAGES = $(TRIPLES:%=packaging/man/%-as.1)
SHARED_PAGES = $(foreach tool,$(TOOLS),$(tool)=$(tool)) $(filter-out %=as,$(ALL_TOOL_LINKS))
man1dir_from_toolmandir = $(call relative_path,$(toolmandir),$(mandir)/man1)

# Nothing is freed at exit, which a build with AddressSanitizer would take for a failure.
WRITE_HELP = $(MKDIR_P) $(@D) && \
  ASAN_OPTIONS=detect_leaks=0 $< --help=$(notdir $(@D)) >$@.part && mv $@.part $@

packaging/man/bl-%.1: bin/%
	$(AM_V_GEN)$(WRITE_HELP)
$(ASSEMBLER_PAGES): packaging/man/%.1: bin/% bin/as
	$(AM_V_GEN)$(WRITE_HELP)
packaging/bash/bl-%: bin/%
	$(AM_V_GEN)$(WRITE_HELP)
packaging/zsh/_bl-%: bin/%
	$(AM_V_GEN)$(WRITE_HELP)

$(TRIPLES:%=bin/%-as): | bin/.links

.PHONY: install-man-links uninstall-man-links
install-man-links:
	$(MKDIR_P) "$(DESTDIR)$(toolmandir)"
	$(AM_V_at)$(call link_all,$(DESTDIR)$(toolmandir),$(MAN_LINKS))

uninstall-man-links:
	$(AM_V_at)rm -f $(call link_names,$(DESTDIR)$(toolmandir),$(MAN_LINKS))

nobase_pkginclude_HEADERS = \
  bfdlite/archive/archive.h \
  bfdlite/demangle/demangle.h \
  bfdlite/dwarf/source_map.h \
  bfdlite/elf/compression.h \
  bfdlite/elf/constants.h \
  bfdlite/elf/missing_in_musl.h \
  bfdlite/elf/dynamic.h \
  bfdlite/elf/file.h \
  bfdlite/elf/lookup.h \
  bfdlite/elf/notes.h \
  bfdlite/elf/records.h \
  bfdlite/elf/tables.h \
  bfdlite/elf/versions.h \
  bfdlite/object/object.h \
  bfdlite/target/target.h \
  opcodes/disassembler.h \
  opcodes/feature_set.h \
  $(wildcard $(srcdir)/opcodes/*/instruction.h) \
  support/arena.h \
  support/buffer.h \
  support/byte_order.h \
  support/compiler.h \
  support/cursor.h \
  support/error.h \
  support/format.h \
  support/input_file.h \
  support/named_value.h \
  support/span.h \
  support/string.h \
  support/vector.h \
  support/writer.h

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = packaging/binlite-bfdlite.pc packaging/binlite-opcodes.pc
CLEANFILES += $(nodist_pkgconfig_DATA)
EXTRA_DIST += packaging/check packaging/library.pc.in
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/rules debian/source/format

packaging/binlite-%.pc: packaging/library.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|%LIBRARY%|$*|' -e 's|%VERSION%|$(VERSION)|' \
	  -e 's|%LIBDIR%|$(call relative_path,$(pkgconfigdir),$(pkglibdir))|' \
	  -e 's|%INCLUDEDIR%|$(call relative_path,$(pkgconfigdir),$(pkgincludedir))|' $< >$@

.PHONY: packagecheck
packagecheck: all dist
	$(AM_V_at)$(srcdir)/packaging/check $(distdir)
