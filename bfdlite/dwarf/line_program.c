/* Decoding line programs. */
#include "bfdlite/dwarf/line_program.h"

#include "support/bits.h"

enum { FIRST_VERSION = 2, LAST_VERSION = 5 };

/* The columns that are implied before DWARF 5. A folder has only the first. */
static const uint8_t implied_columns[] = {
    DW_LNCT_path,  DW_FORM_string, DW_LNCT_directory_index, DW_FORM_udata, DW_LNCT_timestamp,
    DW_FORM_udata, DW_LNCT_size,   DW_FORM_udata,
};

enum { IMPLIED_FOLDER_COLUMNS = 1, IMPLIED_FILE_COLUMNS = 4 };

struct dwarf_line_file dwarf_next_line_file(const struct dwarf_line_program *program,
                                            struct dwarf_line_table *table) {
  struct dwarf_line_file file = {0};
  struct cursor columns = table->columns;
  for (unsigned i = 0; i < table->column_count; i++) {
    uint64_t content = cursor_uleb(&columns);
    struct dwarf_value value =
        dwarf_read_value(&table->rows, cursor_uleb(&columns), program->encoding);
    if (content == DW_LNCT_path)
      file.path = value;
    else if (content == DW_LNCT_directory_index)
      file.folder = value.number;
    else if (content == DW_LNCT_timestamp)
      file.time = value.number;
    else if (content == DW_LNCT_size)
      file.size = value.number;
  }
  return file;
}

/* Before DWARF 5, a table ends with an empty name. */
static struct dwarf_line_table read_implied_table(const struct dwarf_line_program *program,
                                                  struct cursor *header, unsigned column_count) {
  struct span columns = {implied_columns, sizeof implied_columns};
  struct dwarf_line_table table = {cursor_over(columns, false), column_count, 0, *header};
  struct dwarf_line_table rest = table;
  for (; !cursor_at_end(&rest.rows) && *rest.rows.pos; table.count++)
    dwarf_next_line_file(program, &rest);
  *header = rest.rows;
  cursor_u8(header);
  return table;
}

static struct dwarf_line_table read_described_table(const struct dwarf_line_program *program,
                                                    struct cursor *header) {
  struct dwarf_line_table table = {.column_count = cursor_u8(header)};
  table.columns = *header;
  for (unsigned i = 0; i < 2U * table.column_count; i++)
    cursor_uleb(header);
  table.count = cursor_uleb(header);
  if (table.count > cursor_remaining(header))
    cursor_fail(header);
  table.rows = *header;
  struct dwarf_line_table rest = table;
  for (uint64_t i = 0; i < table.count && !rest.rows.failed; i++)
    dwarf_next_line_file(program, &rest);
  *header = rest.rows;
  return table;
}

static void read_header(struct dwarf_line_program *program, struct cursor *header) {
  program->instruction_size = cursor_u8(header);
  program->operations_per_instruction = program->encoding.version >= 4 ? cursor_u8(header) : 1;
  program->starts_as_statement = cursor_u8(header);
  program->line_base = (int8_t)cursor_u8(header);
  program->line_range = cursor_u8(header);
  program->opcode_base = cursor_u8(header);
  program->operand_counts = cursor_take(header, (uint64_t)program->opcode_base - 1);
  if (program->encoding.version >= 5) {
    program->folders = read_described_table(program, header);
    program->files = read_described_table(program, header);
  } else {
    program->folders = read_implied_table(program, header, IMPLIED_FOLDER_COLUMNS);
    program->files = read_implied_table(program, header, IMPLIED_FILE_COLUMNS);
  }
}

bool dwarf_read_line_program(struct dwarf_line_program *program, struct cursor *section,
                             struct error *error) {
  *program = (struct dwarf_line_program){.encoding.address_size = sizeof(uint64_t)};
  struct dwarf_encoding *encoding = &program->encoding;
  program->length = dwarf_read_length(section, &encoding->offset_size);
  struct cursor *code = &program->code;
  *code = cursor_split(section, program->length);
  encoding->version = cursor_u16(code);
  if (code->failed)
    return FAIL(error, "a line program is cut short");
  if (encoding->version < FIRST_VERSION || encoding->version > LAST_VERSION)
    return FAIL(error, "a line program has unknown version %u", encoding->version);
  if (encoding->version >= 5) {
    encoding->address_size = cursor_u8(code);
    program->segment_size = cursor_u8(code);
  }
  if (!dwarf_is_address_size(encoding->address_size))
    return FAIL(error, "a line program has addresses of %u bytes", encoding->address_size);
  program->header_length = cursor_uint(code, encoding->offset_size);
  struct cursor header = cursor_split(code, program->header_length);
  read_header(program, &header);
  if (header.failed || !program->line_range)
    return FAIL(error, "the header of a line program is damaged");
  program->line_range_inverse = (1U << 16) / program->line_range + 1;
  if (program->operations_per_instruction > 1)
    return FAIL(error, "a line program is for a VLIW machine, which is not supported");
  return true;
}

struct dwarf_line_file dwarf_read_defined_file(const struct dwarf_line_program *program,
                                               struct cursor operands) {
  struct dwarf_line_table row = program->files;
  row.rows = operands;
  return dwarf_next_line_file(program, &row);
}

/* Compilers do not define files in the code, and looking for the bytes that would start such an
   instruction takes far less time than running the program. */
static bool may_define_files(const struct dwarf_line_program *program) {
  const uint8_t *start = program->code.pos;
  const uint8_t *end = program->code.end;
  for (const uint8_t *at = start; (at = memchr(at, DW_LNS_extended_op, (size_t)(end - at))); at++) {
    struct cursor rest = {at + 1, end, false, false};
    if (cursor_uleb(&rest) > IMPLIED_FILE_COLUMNS && cursor_u8(&rest) == DW_LNE_define_file)
      return true;
  }
  return false;
}

struct dwarf_line_files dwarf_line_files(const struct dwarf_line_program *program) {
  struct dwarf_line_files files = {0};
  struct dwarf_line_table table = program->files;
  for (uint64_t i = 0; i < table.count; i++)
    VECTOR_PUSH(&files, dwarf_next_line_file(program, &table));
  if (program->encoding.version >= 5 || cursor_at_end(&program->code) || !may_define_files(program))
    return files;
  struct dwarf_line_state state = dwarf_initial_line_state();
  struct dwarf_line_step step = {0};
  for (struct cursor code = program->code; !cursor_at_end(&code);) {
    dwarf_run_line_instruction(program, &code, &state, &step);
    if (step.opcode == DW_LNS_extended_op && step.extended_opcode == DW_LNE_define_file)
      VECTOR_PUSH(&files, dwarf_read_defined_file(program, step.operands));
  }
  return files;
}
