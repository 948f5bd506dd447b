libopcodes_a_SOURCES += \
  opcodes/riscv/addresses.c \
  opcodes/riscv/addresses.h \
  opcodes/riscv/decoder.c \
  opcodes/riscv/disassembly.c \
  opcodes/riscv/disassembly.h \
  opcodes/riscv/encoder.c \
  opcodes/riscv/encoder.h \
  opcodes/riscv/form.h \
  opcodes/riscv/instruction.h \
  opcodes/riscv/isa.c \
  opcodes/riscv/isa.h \
  opcodes/riscv/printer.c \
  opcodes/riscv/rules.c \
  opcodes/riscv/rules.h

RISCV_GENERATOR_FILES = \
  opcodes/riscv/generator/forms.c \
  opcodes/riscv/generator/forms.h \
  opcodes/riscv/generator/main.c \
  opcodes/riscv/generator/operands.c \
  opcodes/riscv/generator/operands.h

# In the order in which they are read.
RISCV_TABLE_FILES = \
  opcodes/riscv/table/operands.tbl \
  opcodes/riscv/table/keywords.tbl \
  opcodes/riscv/table/compressed.tbl \
  opcodes/riscv/table/base.tbl \
  opcodes/riscv/table/float.tbl \
  opcodes/riscv/table/bits.tbl \
  opcodes/riscv/table/vector.tbl \
  opcodes/riscv/table/vendors.tbl \
  opcodes/riscv/table/thead_vector.tbl

opcodes/riscv/generate: $(OPCODE_GENERATOR_FILES) $(RISCV_GENERATOR_FILES) \
  opcodes/riscv/feature_numbers.h \
  $(wildcard $(srcdir)/opcodes/*.h $(srcdir)/opcodes/riscv/*.h $(srcdir)/support/*.h)
	$(AM_V_CCLD)$(COMPILE_FOR_BUILD)

opcodes/riscv/tables.c: opcodes/riscv/generate opcodes/riscv/features.tbl $(RISCV_TABLE_FILES)
	$(AM_V_GEN)opcodes/riscv/generate $(filter %.tbl,$^) >$@.new && mv $@.new $@

nodist_libopcodes_a_SOURCES += opcodes/riscv/tables.c
CLEANFILES += opcodes/riscv/generate opcodes/riscv/tables.c
EXTRA_DIST += $(RISCV_GENERATOR_FILES) $(RISCV_TABLE_FILES)

check_PROGRAMS += testsuite/opcodes/riscv_forms
