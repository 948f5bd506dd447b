/* Call frame information, in .eh_frame and .debug_frame: its records and their instructions. */
#ifndef BINLITE_BFDLITE_DWARF_FRAMES_H
#define BINLITE_BFDLITE_DWARF_FRAMES_H

#include "bfdlite/dwarf/value.h"

struct dwarf_frame_section {
  struct span bytes;
  uint64_t address;
  uint8_t address_size;
  bool big_endian;
  bool is_for_exceptions; /* It is .eh_frame. */
};

/* What the records of many functions share. */
struct dwarf_cie {
  uint64_t offset;
  uint8_t version, address_size, segment_size, pointer_encoding;
  const char *augmentation;
  struct span augmentation_data;
  uint64_t code_factor, return_column;
  int64_t data_factor;
  struct cursor instructions;
};

/* A CIE, or an FDE with its CIE. */
struct dwarf_frame_record {
  uint64_t id;
  bool is_cie;
  struct dwarf_cie cie;
  uint64_t start, size; /* Of an FDE's code. */
  struct span augmentation_data;
  struct cursor instructions;
};

bool dwarf_read_frame_record(struct dwarf_frame_record *record,
                             const struct dwarf_frame_section *section, uint64_t offset);

/* Reads a pointer in one of the DW_EH_PE encodings. PLACE is the address at which it is stored. */
uint64_t dwarf_read_pointer(struct cursor *cursor, uint8_t encoding, unsigned address_size,
                            uint64_t place);

struct dwarf_frame_instruction {
  uint8_t opcode;  /* Without the operand that some hold in their low bits. */
  uint64_t column; /* The register that it is about. */
  int64_t operand; /* An offset or a distance in bytes, an address, or a second register. */
  struct span expression;
};

static inline bool dwarf_frame_instruction_advances(uint8_t opcode) {
  return opcode == DW_CFA_advance_loc || opcode == DW_CFA_MIPS_advance_loc8 ||
         (opcode >= DW_CFA_advance_loc1 && opcode <= DW_CFA_advance_loc4);
}

/* An opcode that is not known fails the cursor. */
struct dwarf_frame_instruction
dwarf_read_frame_instruction(struct cursor *code, const struct dwarf_frame_section *section,
                             const struct dwarf_cie *cie);

#endif
