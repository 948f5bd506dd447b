# What is installed beside the programs: man pages, completions and the manual.

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions

nobase_dist_doc_DATA = README.md $(wildcard $(srcdir)/docs/*)

# Each program writes its own, so a cross build has none.
if !CROSS_COMPILING
nodist_man1_MANS = $(DOCUMENTED:%=packaging/man/bl-%.1)
nodist_bashcompletion_DATA = $(DOCUMENTED:%=packaging/bash/bl-%)
nodist_zshcompletion_DATA = $(DOCUMENTED:%=packaging/zsh/_bl-%)
CLEANFILES += $(nodist_man1_MANS) $(nodist_bashcompletion_DATA) $(nodist_zshcompletion_DATA)
endif

DOCUMENTED = $(TOOLS)
WRITE_HELP = $(MKDIR_P) $(@D) && $< --help=$(notdir $(@D)) >$@.part && mv $@.part $@

packaging/man/bl-%.1: bin/%
	$(AM_V_GEN)$(WRITE_HELP)
packaging/bash/bl-%: bin/%
	$(AM_V_GEN)$(WRITE_HELP)
packaging/zsh/_bl-%: bin/%
	$(AM_V_GEN)$(WRITE_HELP)
