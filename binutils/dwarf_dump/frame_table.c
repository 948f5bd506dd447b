/* Running a call frame record: a row for each address, and a column for each saved register. */
#include "binutils/dwarf_dump/frames.h"

enum { COLUMN_LIMIT = 128, STATE_STACK_LIMIT = 1024, FRAME_WIDTH = 8, RULE_WIDTH = 5 };

enum rule_kind {
  NOT_A_RULE,
  UNDEFINED,
  SAME_VALUE,
  AT_OFFSET,
  IS_OFFSET,
  IN_REGISTER,
  AT_EXPRESSION,
  IS_EXPRESSION,
  RESTORED,
};

static const uint8_t rule_kinds[DW_CFA_restore + 1] = {
    [DW_CFA_offset] = AT_OFFSET,
    [DW_CFA_offset_extended] = AT_OFFSET,
    [DW_CFA_offset_extended_sf] = AT_OFFSET,
    [DW_CFA_GNU_negative_offset_extended] = AT_OFFSET,
    [DW_CFA_val_offset] = IS_OFFSET,
    [DW_CFA_val_offset_sf] = IS_OFFSET,
    [DW_CFA_undefined] = UNDEFINED,
    [DW_CFA_same_value] = SAME_VALUE,
    [DW_CFA_register] = IN_REGISTER,
    [DW_CFA_expression] = AT_EXPRESSION,
    [DW_CFA_val_expression] = IS_EXPRESSION,
    [DW_CFA_restore] = RESTORED,
    [DW_CFA_restore_extended] = RESTORED,
};

struct rule {
  enum rule_kind kind;
  int64_t operand;
};

struct row {
  uint64_t frame_register;
  int64_t frame_offset;
  bool frame_is_expression;
  struct rule rules[COLUMN_LIMIT];
};

struct table {
  const struct frame_printer *printer;
  size_t column_count;
  uint64_t address;
  bool has_heading;
  struct row_stack VECTOR(struct row) remembered;
  uint64_t registers[COLUMN_LIMIT]; /* Of the columns, rising. */
  struct row row, initial_row;
};

static struct dwarf_frame_instruction next_instruction(const struct table *table,
                                                       struct cursor *code) {
  return dwarf_read_frame_instruction(code, table->printer->section, &table->printer->record.cie);
}

/* Where the register's column is, or belongs. */
static size_t column_of(const struct table *table, uint64_t number) {
  size_t column = 0;
  while (column < table->column_count && table->registers[column] < number)
    column++;
  return column;
}

static bool add_columns(struct table *table, struct cursor code) {
  while (!cursor_at_end(&code)) {
    struct dwarf_frame_instruction instruction = next_instruction(table, &code);
    size_t column = column_of(table, instruction.column);
    if (rule_kinds[instruction.opcode] == NOT_A_RULE ||
        (column < table->column_count && table->registers[column] == instruction.column))
      continue;
    if (table->column_count == COLUMN_LIMIT)
      return false;
    uint64_t *place = &table->registers[column];
    memmove(place + 1, place, (table->column_count++ - column) * sizeof *place);
    *place = instruction.column;
  }
  return true;
}

/* Commits the text from START to END, padded to WIDTH and followed by a space. */
static void commit_cell(struct writer *out, const char *start, char *end, ptrdiff_t width) {
  memset(end, ' ', FRAME_WIDTH + 1);
  writer_commit(out, end + (end - start < width ? width - (end - start) : 0) + 1);
}

static void write_table_heading(const struct table *table) {
  const struct frame_printer *printer = table->printer;
  write_left(printer->out, "   LOC", printer->section->address_size * (size_t)2);
  write_text(printer->out, " CFA      ");
  for (size_t i = 0; i < table->column_count; i++) {
    char *start = writer_reserve(printer->out, REGISTER_ROOM);
    char *end = table->registers[i] == printer->record.cie.return_column
                    ? format_text(start, "ra")
                    : format_register_name(start, &printer->file->registers, table->registers[i]);
    commit_cell(printer->out, start, end, RULE_WIDTH);
  }
  write_char(printer->out, '\n');
}

static char *format_rule(char *to, const struct register_names *names, struct rule rule) {
  switch (rule.kind) {
  case SAME_VALUE:
    return format_text(to, "s");
  case AT_OFFSET:
    return format_frame_offset(format_text(to, "c"), rule.operand);
  case IS_OFFSET:
    return format_frame_offset(format_text(to, "v"), rule.operand);
  case IN_REGISTER:
    return format_register(to, names, (uint64_t)rule.operand);
  case AT_EXPRESSION:
    return format_text(to, "exp");
  case IS_EXPRESSION:
    return format_text(to, "vexp");
  default:
    return format_text(to, "u");
  }
}

static void write_row(struct table *table) {
  struct writer *out = table->printer->out;
  const struct register_names *names = &table->printer->file->registers;
  const struct row *row = &table->row;
  if (!table->has_heading)
    write_table_heading(table);
  table->has_heading = true;
  write_address(out, table->address, table->printer->section->address_size);
  char *start = writer_reserve(out, REGISTER_ROOM);
  char *end = row->frame_is_expression
                  ? format_text(start, "exp")
                  : format_frame_offset(format_register_name(start, names, row->frame_register),
                                        row->frame_offset);
  commit_cell(out, start, end, FRAME_WIDTH);
  for (size_t i = 0; i < table->column_count; i++) {
    start = writer_reserve(out, REGISTER_ROOM);
    commit_cell(out, start, format_rule(start, names, row->rules[i]), RULE_WIDTH);
  }
  write_char(out, '\n');
}

static void define_frame(struct row *row, const struct dwarf_frame_instruction *instruction) {
  uint8_t opcode = instruction->opcode;
  bool sets_both = opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf;
  if (sets_both || opcode == DW_CFA_def_cfa_register) {
    row->frame_register = instruction->column;
    row->frame_is_expression = false;
  }
  if (sets_both || opcode == DW_CFA_def_cfa_offset || opcode == DW_CFA_def_cfa_offset_sf)
    row->frame_offset = instruction->operand;
  row->frame_is_expression |= opcode == DW_CFA_def_cfa_expression;
}

/* Runs an instruction that stays at its address. */
static bool change_row(struct table *table, const struct dwarf_frame_instruction *instruction) {
  enum rule_kind kind = rule_kinds[instruction->opcode];
  if (kind != NOT_A_RULE) {
    size_t column = column_of(table, instruction->column);
    struct rule rule = {kind, instruction->operand};
    table->row.rules[column] = kind == RESTORED ? table->initial_row.rules[column] : rule;
  } else if (instruction->opcode == DW_CFA_remember_state) {
    if (table->remembered.count == STATE_STACK_LIMIT)
      return false;
    VECTOR_PUSH(&table->remembered, table->row);
  } else if (instruction->opcode == DW_CFA_restore_state) {
    if (!table->remembered.count)
      return false;
    table->row = table->remembered.items[--table->remembered.count];
  } else {
    define_frame(&table->row, instruction);
  }
  return true;
}

static bool run(struct table *table, struct cursor code, bool writes_rows) {
  bool has_row = false;
  while (!cursor_at_end(&code)) {
    struct dwarf_frame_instruction instruction = next_instruction(table, &code);
    bool advances = frame_instruction_advances(instruction.opcode);
    has_row |= instruction.opcode != DW_CFA_nop;
    if (!advances && instruction.opcode != DW_CFA_set_loc) {
      if (!change_row(table, &instruction))
        return false;
    } else if (writes_rows) {
      write_row(table);
      table->address = (uint64_t)instruction.operand + (advances ? table->address : 0);
    }
  }
  if (has_row && writes_rows)
    write_row(table);
  return !code.failed;
}

bool write_frame_table(const struct frame_printer *printer) {
  const struct dwarf_frame_record *record = &printer->record;
  /* Only the columns in use are cleared and copied, since they are few. */
  struct table table;
  memset(&table, 0, offsetof(struct table, registers));
  table.printer = printer;
  table.address = record->start;
  bool sound =
      add_columns(&table, record->cie.instructions) && add_columns(&table, record->instructions);
  size_t row_size = offsetof(struct row, rules) + table.column_count * sizeof(struct rule);
  memset(&table.row, 0, row_size);
  memset(&table.initial_row, 0, row_size);
  sound = sound && (record->is_cie || run(&table, record->cie.instructions, false));
  memcpy(&table.initial_row, &table.row, row_size);
  sound = sound && run(&table, record->instructions, true);
  VECTOR_RELEASE(&table.remembered);
  return sound;
}
