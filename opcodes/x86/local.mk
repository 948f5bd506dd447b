libopcodes_a_SOURCES += \
  opcodes/x86/decoder/shortcut.c \
  opcodes/x86/decoder/decode.c \
  opcodes/x86/decoder/decoder.h \
  opcodes/x86/decoder/operands.c \
  opcodes/x86/decoder/prefixes.c \
  opcodes/x86/decoder/vector.c \
  opcodes/x86/disassembly.c \
  opcodes/x86/disassembly.h \
  opcodes/x86/encoder.h \
  opcodes/x86/encoder/address.c \
  opcodes/x86/encoder/check.c \
  opcodes/x86/encoder/choose.c \
  opcodes/x86/encoder/custom.c \
  opcodes/x86/encoder/emit.c \
  opcodes/x86/encoder/encode.c \
  opcodes/x86/encoder/request.h \
  opcodes/x86/form.h \
  opcodes/x86/instruction.h \
  opcodes/x86/names.c \
  opcodes/x86/prefix.c \
  opcodes/x86/prefix.h \
  opcodes/x86/printer.c \
  opcodes/x86/processor.c \
  opcodes/x86/processor.h \
  opcodes/x86/styles.c \
  opcodes/x86/tables.h

X86_GENERATOR_FILES = \
  opcodes/x86/generator/shortcut.c \
  opcodes/x86/generator/shortcut.h \
  opcodes/x86/generator/decoding.c \
  opcodes/x86/generator/decoding.h \
  opcodes/x86/generator/forms.c \
  opcodes/x86/generator/forms.h \
  opcodes/x86/generator/main.c \
  opcodes/x86/generator/operand.c \
  opcodes/x86/generator/operand.h \
  opcodes/x86/generator/registers.c \
  opcodes/x86/generator/registers.h \
  opcodes/x86/generator/requirements.c \
  opcodes/x86/generator/requirements.h \
  opcodes/x86/generator/row.c \
  opcodes/x86/generator/row.h \
  opcodes/x86/generator/words.c \
  opcodes/x86/generator/words.h

X86_TABLE = opcodes/x86/instructions.tbl

opcodes/x86/generate: $(OPCODE_GENERATOR_FILES) $(X86_GENERATOR_FILES) opcodes/x86/prefix.c \
  $(wildcard $(srcdir)/opcodes/*.h $(srcdir)/opcodes/x86/*.h $(srcdir)/support/*.h)
	$(AM_V_CCLD)$(COMPILE_FOR_BUILD)

opcodes/x86/tables.c: opcodes/x86/generate opcodes/x86/features.tbl $(X86_TABLE)
	$(AM_V_GEN)opcodes/x86/generate $(filter %.tbl,$^) >$@.new && mv $@.new $@

nodist_libopcodes_a_SOURCES += opcodes/x86/tables.c
CLEANFILES += opcodes/x86/generate opcodes/x86/tables.c
EXTRA_DIST += $(X86_GENERATOR_FILES) $(X86_TABLE)

check_PROGRAMS += testsuite/opcodes/x86_bytes testsuite/opcodes/x86_source
