/* Decoding call frame information. */
#include "bfdlite/dwarf/frames.h"

#include "support/bits.h"

uint64_t dwarf_read_pointer(struct cursor *cursor, uint8_t encoding, unsigned address_size,
                            uint64_t place) {
  unsigned format = encoding & DW_EH_PE_FORMAT_MASK & ~DW_EH_PE_signed;
  bool is_signed = encoding & DW_EH_PE_signed;
  uint64_t value;
  if (format == DW_EH_PE_uleb128) {
    value = is_signed ? (uint64_t)cursor_sleb(cursor) : cursor_uleb(cursor);
  } else {
    bool has_size = format >= DW_EH_PE_udata2 && format <= DW_EH_PE_udata8;
    unsigned size = has_size ? 1U << (format - 1) : address_size;
    value = cursor_uint(cursor, size);
    value = is_signed ? (uint64_t)sign_extend(value, 8 * size) : value;
  }
  return (encoding & DW_EH_PE_BASE_MASK) == DW_EH_PE_pcrel ? place + value : value;
}

static uint64_t read_code_address(struct cursor *cursor, const struct dwarf_frame_section *section,
                                  const struct dwarf_cie *cie) {
  uint64_t place = section->address + (uint64_t)(cursor->pos - section->bytes.data);
  return dwarf_read_pointer(cursor, cie->pointer_encoding, cie->address_size, place);
}

/* Each letter of the augmentation has its data in turn. That of R is the encoding. */
static uint8_t find_pointer_encoding(const struct dwarf_cie *cie) {
  struct cursor data = cursor_over(cie->augmentation_data, false);
  for (const char *letter = cie->augmentation; *letter && !cursor_at_end(&data); letter++) {
    if (*letter == 'R')
      return cursor_u8(&data);
    if (*letter == 'L')
      cursor_u8(&data);
    if (*letter == 'P')
      dwarf_read_pointer(&data, cursor_u8(&data), cie->address_size, 0);
  }
  return DW_EH_PE_absptr;
}

static struct span read_augmentation_data(struct cursor *body, const struct dwarf_cie *cie) {
  return cursor_span(body, cie->augmentation[0] == 'z' ? cursor_uleb(body) : 0);
}

static bool read_cie(struct dwarf_cie *cie, const struct dwarf_frame_section *section,
                     uint64_t offset, struct cursor body) {
  *cie = (struct dwarf_cie){.offset = offset, .address_size = section->address_size};
  cie->version = cursor_u8(&body);
  cie->augmentation = cursor_string(&body);
  if (strcmp(cie->augmentation, "eh") == 0)
    cursor_take(&body, section->address_size);
  if (cie->version >= 4) {
    cie->address_size = cursor_u8(&body);
    cie->segment_size = cursor_u8(&body);
  }
  if (!dwarf_is_address_size(cie->address_size))
    return false;
  cie->code_factor = cursor_uleb(&body);
  cie->data_factor = cursor_sleb(&body);
  cie->return_column = cie->version == 1 ? cursor_u8(&body) : cursor_uleb(&body);
  cie->augmentation_data = read_augmentation_data(&body, cie);
  cie->pointer_encoding = find_pointer_encoding(cie);
  cie->instructions = body;
  return !body.failed;
}

struct record_header {
  uint64_t id, cie_offset;
  bool is_cie;
  struct cursor body;
};

static struct record_header read_header(const struct dwarf_frame_section *section,
                                        uint64_t offset) {
  struct cursor cursor = cursor_at(section->bytes, offset, section->big_endian);
  uint8_t offset_size;
  struct cursor body = cursor_split(&cursor, dwarf_read_length(&cursor, &offset_size));
  uint64_t id_offset = (uint64_t)(body.pos - section->bytes.data);
  uint64_t id = cursor_uint(&body, offset_size);
  if (!section->is_for_exceptions)
    return (struct record_header){id, id, id == low_bits(8 * offset_size), body};
  return (struct record_header){id, id_offset - (uint64_t)sign_extend(id, 8 * offset_size), !id,
                                body};
}

bool dwarf_read_frame_record(struct dwarf_frame_record *record,
                             const struct dwarf_frame_section *section, uint64_t offset) {
  struct record_header header = read_header(section, offset);
  struct record_header owner = header.is_cie ? header : read_header(section, header.cie_offset);
  struct dwarf_cie *cie = &record->cie;
  *record = (struct dwarf_frame_record){.id = header.id, .is_cie = header.is_cie};
  if (!owner.is_cie ||
      !read_cie(cie, section, header.is_cie ? offset : header.cie_offset, owner.body))
    return false;
  if (header.is_cie) {
    record->augmentation_data = cie->augmentation_data;
    record->instructions = cie->instructions;
    return true;
  }
  struct cursor *body = &header.body;
  cursor_take(body, cie->segment_size);
  record->start = read_code_address(body, section, cie);
  record->size = dwarf_read_pointer(body, cie->pointer_encoding, cie->address_size, 0);
  record->augmentation_data = read_augmentation_data(body, cie);
  record->instructions = *body;
  return !body->failed;
}

enum operand {
  UNKNOWN_OPCODE,
  NO_OPERAND,
  ADDRESS,
  DISTANCE,
  EXPRESSION,
  NUMBER,
  FACTORED,
  FACTORED_SIGNED,
  FACTORED_NEGATED,
};

static const struct instruction_form {
  enum operand operand;
  bool has_column;
  uint8_t size; /* Of a distance. */
} instruction_forms[DW_CFA_OPERAND_MASK + 1] = {
    [DW_CFA_nop] = {.operand = NO_OPERAND},
    [DW_CFA_set_loc] = {.operand = ADDRESS},
    [DW_CFA_advance_loc1] = {DISTANCE, .size = 1},
    [DW_CFA_advance_loc2] = {DISTANCE, .size = 2},
    [DW_CFA_advance_loc4] = {DISTANCE, .size = 4},
    [DW_CFA_offset_extended] = {FACTORED, .has_column = true},
    [DW_CFA_restore_extended] = {NO_OPERAND, .has_column = true},
    [DW_CFA_undefined] = {NO_OPERAND, .has_column = true},
    [DW_CFA_same_value] = {NO_OPERAND, .has_column = true},
    [DW_CFA_register] = {NUMBER, .has_column = true},
    [DW_CFA_remember_state] = {.operand = NO_OPERAND},
    [DW_CFA_restore_state] = {.operand = NO_OPERAND},
    [DW_CFA_def_cfa] = {NUMBER, .has_column = true},
    [DW_CFA_def_cfa_register] = {NO_OPERAND, .has_column = true},
    [DW_CFA_def_cfa_offset] = {.operand = NUMBER},
    [DW_CFA_def_cfa_expression] = {.operand = EXPRESSION},
    [DW_CFA_expression] = {EXPRESSION, .has_column = true},
    [DW_CFA_offset_extended_sf] = {FACTORED_SIGNED, .has_column = true},
    [DW_CFA_def_cfa_sf] = {FACTORED_SIGNED, .has_column = true},
    [DW_CFA_def_cfa_offset_sf] = {.operand = FACTORED_SIGNED},
    [DW_CFA_val_offset] = {FACTORED, .has_column = true},
    [DW_CFA_val_offset_sf] = {FACTORED_SIGNED, .has_column = true},
    [DW_CFA_val_expression] = {EXPRESSION, .has_column = true},
    [DW_CFA_MIPS_advance_loc8] = {DISTANCE, .size = 8},
    [DW_CFA_AARCH64_negate_ra_state_with_pc] = {.operand = NO_OPERAND},
    [DW_CFA_GNU_window_save] = {.operand = NO_OPERAND},
    [DW_CFA_GNU_args_size] = {.operand = NUMBER},
    [DW_CFA_GNU_negative_offset_extended] = {FACTORED_NEGATED, .has_column = true},
};

static uint64_t read_operand(struct cursor *code, const struct instruction_form *form,
                             const struct dwarf_frame_section *section,
                             const struct dwarf_cie *cie) {
  uint64_t factor = (uint64_t)cie->data_factor;
  switch (form->operand) {
  case ADDRESS:
    return read_code_address(code, section, cie);
  case DISTANCE:
    return cursor_uint(code, form->size) * cie->code_factor;
  case NUMBER:
    return cursor_uleb(code);
  case FACTORED:
    return cursor_uleb(code) * factor;
  case FACTORED_SIGNED:
    return (uint64_t)cursor_sleb(code) * factor;
  case FACTORED_NEGATED:
    return 0 - cursor_uleb(code) * factor;
  case UNKNOWN_OPCODE:
    cursor_fail(code);
    return 0;
  default:
    return 0;
  }
}

struct dwarf_frame_instruction
dwarf_read_frame_instruction(struct cursor *code, const struct dwarf_frame_section *section,
                             const struct dwarf_cie *cie) {
  uint8_t byte = cursor_u8(code);
  uint8_t low = byte & DW_CFA_OPERAND_MASK;
  struct dwarf_frame_instruction instruction = {.opcode = byte == low ? byte : byte - low};
  if (instruction.opcode == DW_CFA_advance_loc) {
    instruction.operand = (int64_t)(low * cie->code_factor);
  } else if (byte != low) {
    instruction.column = low;
    if (instruction.opcode == DW_CFA_offset)
      instruction.operand = (int64_t)(cursor_uleb(code) * (uint64_t)cie->data_factor);
  } else {
    const struct instruction_form *form = &instruction_forms[byte];
    instruction.column = form->has_column ? cursor_uleb(code) : 0;
    instruction.operand = (int64_t)read_operand(code, form, section, cie);
    if (form->operand == EXPRESSION)
      instruction.expression = cursor_span(code, cursor_uleb(code));
  }
  return instruction;
}
