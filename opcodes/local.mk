libopcodes_a_SOURCES += \
  opcodes/byte_mask.h \
  opcodes/decision_tree.h \
  opcodes/disassembler.c \
  opcodes/disassembler.h \
  opcodes/feature_set.c \
  opcodes/feature_set.h \
  opcodes/name_index.c \
  opcodes/name_index.h

# What the generators of all instruction sets share.
OPCODE_GENERATOR_FILES = \
  opcodes/feature_set.c \
  opcodes/generator/features.c \
  opcodes/generator/features.h \
  opcodes/generator/names.c \
  opcodes/generator/names.h \
  opcodes/generator/table.c \
  opcodes/generator/table.h \
  opcodes/generator/tree.c \
  opcodes/generator/tree.h \
  support/string.c

opcodes/enumerate_features: opcodes/generator/enumerate_features.c $(OPCODE_GENERATOR_FILES) \
  $(wildcard $(srcdir)/opcodes/*.h $(srcdir)/support/*.h)
	$(AM_V_CCLD)$(COMPILE_FOR_BUILD)

opcodes/%/feature_numbers.h: opcodes/%/features.tbl opcodes/enumerate_features
	$(AM_V_GEN)$(MKDIR_P) $(@D) && opcodes/enumerate_features $* $< >$@.new && mv $@.new $@

# Each machine that has a features.tbl gets a header, which must exist before its users compile.
FEATURE_TABLES = $(wildcard $(srcdir)/opcodes/*/features.tbl)
FEATURE_ENUMS = $(FEATURE_TABLES:$(srcdir)/%/features.tbl=%/feature_numbers.h)
$(libopcodes_a_OBJECTS) $(bin_as_OBJECTS) $(bin_ld_OBJECTS): | $(FEATURE_ENUMS)

BUILT_SOURCES += $(FEATURE_ENUMS)
CLEANFILES += opcodes/enumerate_features $(FEATURE_ENUMS)
EXTRA_DIST += $(OPCODE_GENERATOR_FILES) opcodes/generator/enumerate_features.c $(FEATURE_TABLES)
