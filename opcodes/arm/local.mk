libopcodes_a_SOURCES += \
  opcodes/arm/encoder.h \
  opcodes/arm/instruction.h
