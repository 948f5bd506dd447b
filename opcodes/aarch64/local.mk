libopcodes_a_SOURCES += \
  opcodes/aarch64/decoder.c \
  opcodes/aarch64/disassembly.c \
  opcodes/aarch64/disassembly.h \
  opcodes/aarch64/encoder.c \
  opcodes/aarch64/encoder.h \
  opcodes/aarch64/form.h \
  opcodes/aarch64/immediates.c \
  opcodes/aarch64/immediates.h \
  opcodes/aarch64/instruction.h \
  opcodes/aarch64/printer.c \
  opcodes/aarch64/spellings.c \
  opcodes/aarch64/usage.c \
  opcodes/aarch64/usage.h

AARCH64_GENERATOR_FILES = \
  opcodes/aarch64/generator/forms.c \
  opcodes/aarch64/generator/forms.h \
  opcodes/aarch64/generator/main.c \
  opcodes/aarch64/generator/operand.c \
  opcodes/aarch64/generator/operand.h \
  opcodes/aarch64/generator/pattern.c \
  opcodes/aarch64/generator/pattern.h \
  opcodes/aarch64/generator/keywords.c \
  opcodes/aarch64/generator/keywords.h

# In the order in which they are read.
AARCH64_TABLE_FILES = \
  opcodes/aarch64/table/system_registers.tbl \
  opcodes/aarch64/table/maintenance.tbl \
  opcodes/aarch64/table/base.tbl \
  opcodes/aarch64/table/system.tbl \
  opcodes/aarch64/table/memory.tbl \
  opcodes/aarch64/table/float.tbl \
  opcodes/aarch64/table/simd.tbl \
  opcodes/aarch64/table/sve.tbl \
  opcodes/aarch64/table/sve2.tbl \
  opcodes/aarch64/table/sve_memory.tbl \
  opcodes/aarch64/table/sve2p1.tbl \
  opcodes/aarch64/table/sme.tbl \
  opcodes/aarch64/table/sme2.tbl

opcodes/aarch64/generate: $(OPCODE_GENERATOR_FILES) $(AARCH64_GENERATOR_FILES) \
  opcodes/aarch64/spellings.c \
  $(wildcard $(srcdir)/opcodes/*.h $(srcdir)/opcodes/aarch64/*.h $(srcdir)/support/*.h)
	$(AM_V_CCLD)$(COMPILE_FOR_BUILD)

opcodes/aarch64/tables.c: opcodes/aarch64/generate opcodes/aarch64/features.tbl \
  $(AARCH64_TABLE_FILES)
	$(AM_V_GEN)opcodes/aarch64/generate $(filter %.tbl,$^) >$@.new && mv $@.new $@

nodist_libopcodes_a_SOURCES += opcodes/aarch64/tables.c
CLEANFILES += opcodes/aarch64/generate opcodes/aarch64/tables.c
EXTRA_DIST += $(AARCH64_GENERATOR_FILES) $(AARCH64_TABLE_FILES)

check_PROGRAMS += testsuite/opcodes/aarch64_forms
