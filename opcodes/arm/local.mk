libopcodes_a_SOURCES += \
  opcodes/arm/decoder.c \
  opcodes/arm/decoder.h \
  opcodes/arm/disassembly.c \
  opcodes/arm/disassembly.h \
  opcodes/arm/encoder.c \
  opcodes/arm/encoder.h \
  opcodes/arm/form.h \
  opcodes/arm/immediates.c \
  opcodes/arm/immediates.h \
  opcodes/arm/instruction.h \
  opcodes/arm/mnemonic.c \
  opcodes/arm/packer.c \
  opcodes/arm/packer.h \
  opcodes/arm/printer.c \
  opcodes/arm/refusal.c \
  opcodes/arm/rules.c \
  opcodes/arm/types.c

ARM_GENERATOR_FILES = \
  opcodes/arm/generator/forms.c \
  opcodes/arm/generator/forms.h \
  opcodes/arm/generator/main.c \
  opcodes/arm/generator/operand.c \
  opcodes/arm/generator/operand.h \
  opcodes/arm/generator/pattern.c \
  opcodes/arm/generator/pattern.h

# In the order in which they are read.
ARM_TABLE_FILES = \
  opcodes/arm/table/a32.tbl \
  opcodes/arm/table/t16.tbl \
  opcodes/arm/table/t32.tbl \
  opcodes/arm/table/vfp.tbl \
  opcodes/arm/table/neon.tbl \
  opcodes/arm/table/helium.tbl \
  opcodes/arm/table/custom.tbl \
  opcodes/arm/table/reserved.tbl \
  opcodes/arm/table/coprocessor.tbl

opcodes/arm/generate: $(OPCODE_GENERATOR_FILES) $(ARM_GENERATOR_FILES) opcodes/arm/types.c \
  $(wildcard $(srcdir)/opcodes/*.h $(srcdir)/opcodes/arm/*.h $(srcdir)/support/*.h)
	$(AM_V_CCLD)$(COMPILE_FOR_BUILD)

opcodes/arm/tables.c: opcodes/arm/generate opcodes/arm/features.tbl $(ARM_TABLE_FILES)
	$(AM_V_GEN)opcodes/arm/generate $(filter %.tbl,$^) >$@.new && mv $@.new $@

nodist_libopcodes_a_SOURCES += opcodes/arm/tables.c
CLEANFILES += opcodes/arm/generate opcodes/arm/tables.c
EXTRA_DIST += $(ARM_GENERATOR_FILES) $(ARM_TABLE_FILES)

check_PROGRAMS += testsuite/opcodes/arm_forms
