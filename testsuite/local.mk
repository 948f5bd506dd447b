# `make check` runs every test. `make check ONLY=ld/symbols.exp` runs one file, and ONLY=ld a folder.

EXTRA_DIST += $(patsubst $(srcdir)/%,%,$(filter-out %/local.mk,$(wildcard $(srcdir)/testsuite/*/*)))
EXTRA_DIST += testsuite/packages testsuite/run
CLEANFILES += testsuite/binlite.log testsuite/binlite.sum

check_PROGRAMS += \
  testsuite/unit/bytes_test \
  testsuite/unit/containers_test \
  testsuite/unit/digest_test \
  testsuite/unit/parallel_test \
  testsuite/unit/text_test

check-local: all $(check_PROGRAMS)
	$(AM_V_at)BUILD_COMPILER='$(CC) $(CFLAGS)' $(srcdir)/testsuite/run $(ONLY)

FUZZ_SECONDS = 900

.PHONY: fuzz built-sources
fuzz:
	$(AM_V_at)$(srcdir)/testsuite/fuzz/run '$(or $(ONLY),.*)' $(FUZZ_SECONDS)

built-sources: config.h $(BUILT_SOURCES)
