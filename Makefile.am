# One make builds everything. Each folder lists its own files in a local.mk, which adds to the
# variables that start out empty here.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes

pkglib_LIBRARIES = libbfdlite.a libopcodes.a libsupport.a
libbfdlite_a_SOURCES =
libopcodes_a_SOURCES =
nodist_libopcodes_a_SOURCES =
libsupport_a_SOURCES =
LDADD = libbfdlite.a libopcodes.a libsupport.a

# The programs are built in bin/. They install under their plain names in a folder of their own,
# and as bl-NAME in $(bindir), so that they shadow nothing.
tooldir = $(libexecdir)/binlite
tool_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
EXTRA_PROGRAMS =

# Programs whose plain names would displace parts of the user's compiler when that folder is put on
# PATH. They are installed there as bl-NAME.
COMPILER_TOOLS = cc gcov

# Other names for a program, as LINK=PROGRAM.
TOOL_LINKS =

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README LICENSE build.sh scripts

# Builds a generator from the C files among its prerequisites.
COMPILE_FOR_BUILD = $(MKDIR_P) $(@D) && \
  $(CC_FOR_BUILD) $(AM_CPPFLAGS) $(AM_CFLAGS) -O1 -o $@ $(filter %.c,$^)

include support/local.mk
include support/compress/local.mk
include support/digest/local.mk
include bfdlite/elf/local.mk
include bfdlite/coff/local.mk
include bfdlite/target/local.mk
include bfdlite/archive/local.mk
include bfdlite/object/local.mk
include bfdlite/plugin/local.mk
include bfdlite/image/local.mk
include bfdlite/raw/local.mk
include bfdlite/dwarf/local.mk
include bfdlite/sframe/local.mk
include bfdlite/demangle/local.mk
include opcodes/local.mk
include opcodes/x86/local.mk
include opcodes/aarch64/local.mk
include opcodes/arm/local.mk
include opcodes/riscv/local.mk
include binutils/addr2line/local.mk
include binutils/ar/local.mk
include binutils/cxxfilt/local.mk
include binutils/demangling/local.mk
include binutils/dlltool/local.mk
include binutils/dwarf_dump/local.mk
include binutils/dwp/local.mk
include binutils/edit/local.mk
include binutils/elfedit/local.mk
include binutils/gcov/local.mk
include binutils/gprof/local.mk
include binutils/inspect/local.mk
include binutils/ldd/local.mk
include binutils/nm/local.mk
include binutils/objdump/local.mk
include binutils/readelf/local.mk
include binutils/size/local.mk
include binutils/strings/local.mk
include binutils/windres/local.mk
include gas/local.mk
include ld/local.mk
include cc/local.mk
include packaging/local.mk
include bench/local.mk
include testsuite/local.mk

TRIPLES = x86_64-linux-gnu i686-linux-gnu aarch64-linux-gnu riscv64-linux-gnu \
  aarch64-none-elf riscv64-unknown-elf riscv32-unknown-elf x86_64-w64-mingw32 \
  arm-linux-gnueabihf arm-none-eabi
TOOLS = $(notdir $(tool_PROGRAMS))
ALL_TOOL_LINKS = $(TOOL_LINKS) $(foreach triple,$(TRIPLES), \
  $(foreach tool,$(TOOLS),$(triple)-$(tool)=$(tool)) $(addprefix $(triple)-,$(TOOL_LINKS)))

# $(call link_all,FOLDER,LINK=TARGET...) makes links, and link_names gives their paths.
link_all = for link in $(2); do rm -f "$(1)/$${link%=*}" && $(LN_S) "$${link\#*=}" "$(1)/$${link%=*}" || exit; done
link_names = $(foreach link,$(2),"$(1)/$(firstword $(subst =, ,$(link)))")

all-local: bin/.links
bin/.links: Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && $(call link_all,bin,$(ALL_TOOL_LINKS)) && touch $@

clean-local:
	rm -rf bin bootstrap demo package testsuite/scratch testsuite/watched

# $(call relative_path,FROM,TO). Installed links and paths are relative, so that the tree can be moved.
relative_path = $(shell realpath -m -s --relative-to="$(1)" "$(2)")

tooldir_from_bindir = $(call relative_path,$(bindir),$(tooldir))
PREFIXED_LINKS = $(foreach tool,$(TOOLS),bl-$(tool)=$(tooldir_from_bindir)/$(tool)) \
  $(foreach tool,$(COMPILER_TOOLS),bl-$(tool)=$(tooldir_from_bindir)/bl-$(tool)) \
  bl-cpp=$(tooldir_from_bindir)/bl-cc

install-exec-local: $(COMPILER_TOOLS:%=bin/%)
	$(MKDIR_P) "$(DESTDIR)$(tooldir)"
	for tool in $(COMPILER_TOOLS); do \
	  $(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) bin/$$tool "$(DESTDIR)$(tooldir)/bl-$$tool" || exit; done

uninstall-local:
	rm -f $(COMPILER_TOOLS:%="$(DESTDIR)$(tooldir)/bl-%")

install-data-hook: install-man-links
	$(MKDIR_P) "$(DESTDIR)$(bindir)"
	$(AM_V_at)$(call link_all,$(DESTDIR)$(tooldir),$(ALL_TOOL_LINKS))
	$(AM_V_at)$(call link_all,$(DESTDIR)$(bindir),$(PREFIXED_LINKS))

# Automake leaves empty folders behind. These are binlite's alone.
OWN_FOLDERS = "$(tooldir)" "$(pkglibdir)" "$(pkgincludedir)" "$(docdir)"

uninstall-hook: uninstall-man-links
	$(AM_V_at)rm -f $(call link_names,$(DESTDIR)$(tooldir),$(ALL_TOOL_LINKS))
	$(AM_V_at)rm -f $(call link_names,$(DESTDIR)$(bindir),$(PREFIXED_LINKS))
	$(AM_V_at)for folder in $(OWN_FOLDERS); do \
	  [ ! -d "$(DESTDIR)$$folder" ] || find "$(DESTDIR)$$folder" -type d -empty -delete || exit; done

.PHONY: bootstrap demo
bootstrap: all
	$(AM_V_at)$(srcdir)/scripts/bootstrap

demo: all
	$(AM_V_at)$(srcdir)/scripts/demo
