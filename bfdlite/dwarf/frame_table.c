/* The instructions of a call frame record, and what each does to the current row. */
#include "bfdlite/dwarf/frame_table.h"

enum { STATE_STACK_LIMIT = 1024, RULE_RESTORED = UINT8_MAX };

static const uint8_t rule_kinds[DW_CFA_restore + 1] = {
    [DW_CFA_offset] = DWARF_RULE_AT_OFFSET,
    [DW_CFA_offset_extended] = DWARF_RULE_AT_OFFSET,
    [DW_CFA_offset_extended_sf] = DWARF_RULE_AT_OFFSET,
    [DW_CFA_GNU_negative_offset_extended] = DWARF_RULE_AT_OFFSET,
    [DW_CFA_val_offset] = DWARF_RULE_IS_OFFSET,
    [DW_CFA_val_offset_sf] = DWARF_RULE_IS_OFFSET,
    [DW_CFA_undefined] = DWARF_RULE_UNDEFINED,
    [DW_CFA_same_value] = DWARF_RULE_SAME_VALUE,
    [DW_CFA_register] = DWARF_RULE_IN_REGISTER,
    [DW_CFA_expression] = DWARF_RULE_AT_EXPRESSION,
    [DW_CFA_val_expression] = DWARF_RULE_IS_EXPRESSION,
    [DW_CFA_restore] = RULE_RESTORED,
    [DW_CFA_restore_extended] = RULE_RESTORED,
};

/* Where the register's column is, or belongs. */
static size_t column_of(const struct dwarf_frame_table *table, uint64_t number) {
  size_t column = 0;
  while (column < table->column_count && table->registers[column] < number)
    column++;
  return column;
}

static bool add_columns(struct dwarf_frame_table *table, struct cursor code) {
  while (!cursor_at_end(&code)) {
    struct dwarf_frame_instruction instruction =
        dwarf_read_frame_instruction(&code, table->section, table->cie);
    size_t column = column_of(table, instruction.column);
    if (rule_kinds[instruction.opcode] == DWARF_RULE_NONE ||
        (column < table->column_count && table->registers[column] == instruction.column))
      continue;
    if (table->column_count == DWARF_COLUMN_LIMIT)
      return false;
    uint64_t *place = &table->registers[column];
    memmove(place + 1, place, (table->column_count++ - column) * sizeof *place);
    *place = instruction.column;
  }
  return true;
}

static struct dwarf_frame_rule rule_of(const struct dwarf_frame_table *table,
                                       enum dwarf_rule_kind kind,
                                       const struct dwarf_frame_instruction *instruction) {
  struct span expression = instruction->expression;
  return (struct dwarf_frame_rule){kind, (uint32_t)expression.size,
                                   expression.data ? expression.data - table->section->bytes.data
                                                   : instruction->operand};
}

static void define_cfa(struct dwarf_frame_table *table,
                       const struct dwarf_frame_instruction *instruction) {
  struct dwarf_frame_row *row = &table->row;
  uint8_t opcode = instruction->opcode;
  bool sets_both = opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf;
  if (sets_both || opcode == DW_CFA_def_cfa_register) {
    row->cfa_register = instruction->column;
    row->cfa_expression.kind = DWARF_RULE_NONE;
  }
  if (sets_both || opcode == DW_CFA_def_cfa_offset || opcode == DW_CFA_def_cfa_offset_sf)
    row->cfa_offset = instruction->operand;
  if (opcode == DW_CFA_def_cfa_expression)
    row->cfa_expression = rule_of(table, DWARF_RULE_IS_EXPRESSION, instruction);
}

/* Runs an instruction that stays at its address. */
static bool change_row(struct dwarf_frame_table *table,
                       const struct dwarf_frame_instruction *instruction) {
  uint8_t kind = rule_kinds[instruction->opcode];
  if (kind != DWARF_RULE_NONE) {
    size_t column = column_of(table, instruction->column);
    table->row.rules[column] = kind == RULE_RESTORED ? table->initial_row.rules[column]
                                                     : rule_of(table, kind, instruction);
  } else if (instruction->opcode == DW_CFA_remember_state) {
    if (table->remembered.count == STATE_STACK_LIMIT)
      return false;
    VECTOR_PUSH(&table->remembered, table->row);
  } else if (instruction->opcode == DW_CFA_restore_state) {
    if (!table->remembered.count)
      return false;
    table->row = table->remembered.items[--table->remembered.count];
  } else {
    define_cfa(table, instruction);
  }
  return true;
}

/* Code that has nothing but padding makes no row. */
bool dwarf_next_frame_row(struct dwarf_frame_table *table) {
  table->address = table->next_address;
  while (!table->is_damaged && !cursor_at_end(&table->code)) {
    struct dwarf_frame_instruction instruction =
        dwarf_read_frame_instruction(&table->code, table->section, table->cie);
    bool advances = dwarf_frame_instruction_advances(instruction.opcode);
    table->has_last_row |= instruction.opcode != DW_CFA_nop;
    if (advances || instruction.opcode == DW_CFA_set_loc) {
      table->next_address = (uint64_t)instruction.operand + (advances ? table->address : 0);
      return true;
    }
    table->is_damaged = !change_row(table, &instruction);
  }
  bool has_row = table->has_last_row && !table->is_damaged;
  table->has_last_row = false;
  table->next_address = UINT64_MAX;
  return has_row;
}

/* Only the columns in use are cleared and copied, since they are few. */
void dwarf_start_frame_table(struct dwarf_frame_table *table,
                             const struct dwarf_frame_section *section,
                             const struct dwarf_frame_record *record) {
  memset(table, 0, offsetof(struct dwarf_frame_table, registers));
  table->section = section;
  table->cie = &record->cie;
  table->is_damaged =
      !add_columns(table, record->cie.instructions) || !add_columns(table, record->instructions);
  size_t row_size = offsetof(struct dwarf_frame_row, rules) +
                    table->column_count * sizeof(struct dwarf_frame_rule);
  memset(&table->row, 0, row_size);
  memset(&table->initial_row, 0, row_size);
  if (!record->is_cie) {
    table->code = record->cie.instructions;
    while (dwarf_next_frame_row(table))
      continue;
    table->is_damaged |= table->code.failed;
  }
  memcpy(&table->initial_row, &table->row, row_size);
  table->code = record->instructions;
  table->next_address = record->start;
}

bool dwarf_finish_frame_table(struct dwarf_frame_table *table) {
  VECTOR_RELEASE(&table->remembered);
  return !table->is_damaged && !table->code.failed;
}
