libopcodes_a_SOURCES += \
  opcodes/disassembler.h \
  opcodes/x86/encoder.h opcodes/x86/instruction.h
