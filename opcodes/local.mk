libopcodes_a_SOURCES += \
  opcodes/decision_tree.h \
  opcodes/disassembler.c \
  opcodes/disassembler.h \
  opcodes/name_index.c \
  opcodes/name_index.h

# What the generators of all instruction sets share.
OPCODE_GENERATOR_FILES = \
  opcodes/generator/names.c \
  opcodes/generator/names.h \
  opcodes/generator/table.c \
  opcodes/generator/table.h \
  opcodes/generator/tree.c \
  opcodes/generator/tree.h \
  support/string.c

EXTRA_DIST += $(OPCODE_GENERATOR_FILES)
