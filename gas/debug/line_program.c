/* Encoding the rows as a line program. */
#include "bfdlite/dwarf/constants.h"
#include "gas/debug/line_table.h"
#include "gas/emit.h"
#include "gas/fixup.h"
#include "gas/messages.h"
#include "gas/options.h"

enum {
  LINE_BASE = -5,
  LINE_RANGE = 14,
  OPCODE_BASE = 13,
  OPCODE_BASE_OF_VERSION_2 = 10,
  /* What DW_LNS_const_add_pc adds. Both bases give the same. */
  CONSTANT_ADVANCE = (UINT8_MAX - OPCODE_BASE) / LINE_RANGE,
  LONGEST_FIXED_ADVANCE = 50000,
};

static uint8_t opcode_base(const struct assembler *as) {
  return as->lines->version == 2 ? OPCODE_BASE_OF_VERSION_2 : OPCODE_BASE;
}

static uint64_t row_address(const struct line_row *row) {
  return row->fragment->address + row->offset;
}

static struct symbol *row_label(struct assembler *as, const struct line_row *row) {
  return symbol_at(as, row->fragment, row->offset);
}

static void emit_extended(struct assembler *as, uint8_t opcode, unsigned operand_size) {
  const uint8_t bytes[] = {DW_LNS_extended_op, (uint8_t)(1 + operand_size), opcode};
  emit_bytes(as, bytes, sizeof bytes);
}

/* The row's label is left in the table, where the next row finds it. */
static void emit_address(struct assembler *as, const struct line_row *row) {
  emit_extended(as, DW_LNE_set_address, address_size(as));
  as->lines->last_label = row_label(as, row);
  emit_field(as, (struct value){.plus = as->lines->last_label}, address_size(as));
}

static void emit_with_uleb(struct assembler *as, uint8_t opcode, uint64_t operand) {
  emit_byte(as, opcode);
  emit_uleb(as, operand);
}

static void emit_line_advance(struct assembler *as, int64_t lines) {
  emit_byte(as, DW_LNS_advance_line);
  emit_sleb(as, lines);
}

/* Moves on and adds a row, in one special opcode if it can. */
static void emit_step(struct assembler *as, int64_t lines, uint64_t units) {
  bool is_far = lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE;
  if (is_far) {
    emit_line_advance(as, lines);
    lines = 0;
  }
  unsigned special = (unsigned)(lines - LINE_BASE + opcode_base(as));
  uint64_t reach = (UINT8_MAX - special) / LINE_RANGE;
  if (lines == 0 && units == 0) {
    emit_byte(as, DW_LNS_copy);
  } else if (units <= reach) {
    emit_byte(as, (uint8_t)(special + units * LINE_RANGE));
  } else if (units - CONSTANT_ADVANCE <= reach) {
    emit_byte(as, DW_LNS_const_add_pc);
    emit_byte(as, (uint8_t)(special + (units - CONSTANT_ADVANCE) * LINE_RANGE));
  } else {
    emit_with_uleb(as, DW_LNS_advance_pc, units);
    emit_byte(as, is_far ? DW_LNS_copy : (uint8_t)special);
  }
}

/* Where the linker may shrink code, a distance needs a field of a fixed size for it to set. */
static void emit_relaxable_advance(struct assembler *as, const struct line_row *from,
                                   const struct line_row *to) {
  if (row_address(to) - row_address(from) > LONGEST_FIXED_ADVANCE) {
    emit_address(as, to);
    return;
  }
  emit_byte(as, DW_LNS_fixed_advance_pc);
  struct symbol *start = as->lines->last_label;
  as->lines->last_label = row_label(as, to);
  emit_distance(as, start, as->lines->last_label, 2);
}

static void emit_changes(struct assembler *as, const struct line_row *last,
                         const struct line_row *row) {
  if (row->file != last->file)
    emit_with_uleb(as, DW_LNS_set_file, row->file);
  if (row->column != last->column)
    emit_with_uleb(as, DW_LNS_set_column, row->column);
  if (row->discriminator) {
    uint8_t number[LEB128_MAX_SIZE];
    unsigned size = store_uleb(number, row->discriminator);
    emit_extended(as, DW_LNE_set_discriminator, size);
    emit_bytes(as, number, size);
  }
  if (row->instruction_set != last->instruction_set)
    emit_with_uleb(as, DW_LNS_set_isa, row->instruction_set);
  if ((row->flags ^ last->flags) & LINE_IS_STATEMENT)
    emit_byte(as, DW_LNS_negate_stmt);
  if (row->flags & LINE_BASIC_BLOCK)
    emit_byte(as, DW_LNS_set_basic_block);
  if (row->flags & LINE_PROLOGUE_END)
    emit_byte(as, DW_LNS_set_prologue_end);
  if (row->flags & LINE_EPILOGUE_BEGIN)
    emit_byte(as, DW_LNS_set_epilogue_begin);
}

/* Setting the address resets the view. So does a move, if one is certain. */
static bool needs_address(const struct line_row *last, const struct line_row *row) {
  if (!last->fragment)
    return true;
  if (!(row->flags & LINE_RESETS_VIEW))
    return false;
  if (row->fragment == last->fragment)
    return row->offset == last->offset;
  return row->offset == 0 && last->offset >= last->fragment->fixed_size &&
         last->fragment->kind != TAIL_BRANCH;
}

static uint64_t units_between(const struct assembler *as, const struct line_row *from,
                              const struct line_row *to) {
  uint64_t distance = row_address(to) - row_address(from);
  unsigned unit = as->target->minimum_instruction_size;
  return unit == 1 ? distance : distance / unit;
}

static void emit_row(struct assembler *as, const struct line_row *last,
                     const struct line_row *row) {
  int64_t lines = (int32_t)(row->line - last->line);
  emit_changes(as, last, row);
  if (needs_address(last, row)) {
    emit_address(as, row);
    emit_step(as, lines, 0);
  } else if (row->fragment->section->is_relaxable) {
    emit_line_advance(as, lines);
    emit_relaxable_advance(as, last, row);
    emit_byte(as, DW_LNS_copy);
  } else {
    emit_step(as, lines, units_between(as, last, row));
  }
}

struct symbol *end_of_section(struct assembler *as, struct section *section) {
  if (section->unpadded_end)
    return section->unpadded_end;
  struct subsection *home = as->subsection;
  section_append_to(as, section);
  struct symbol *end = symbol_here(as);
  subsection_enter(as, home);
  return end;
}

static void emit_sequence(struct assembler *as, struct section *section) {
  const struct line_row *last =
      &(struct line_row){.file = 1, .line = 1, .flags = LINE_IS_STATEMENT};
  for (const struct subsection *part = section->subsections; part; part = part->next) {
    for (size_t i = 0; part->lines && i < part->lines->rows.count; i++) {
      emit_row(as, last, &part->lines->rows.items[i]);
      last = &part->lines->rows.items[i];
    }
  }
  const struct symbol *end_label = end_of_section(as, section);
  const struct line_row end = {.fragment = end_label->fragment,
                               .offset = (uint32_t)end_label->value};
  uint64_t units = units_between(as, last, &end);
  if (section->is_relaxable)
    emit_relaxable_advance(as, last, &end);
  else if (units == CONSTANT_ADVANCE)
    emit_byte(as, DW_LNS_const_add_pc);
  else if (units)
    emit_with_uleb(as, DW_LNS_advance_pc, units);
  emit_extended(as, DW_LNE_end_sequence, 0);
}

static void emit_header(struct assembler *as) {
  static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
  int version = as->lines->version;
  emit_uint(as, (uint64_t)version, 2);
  if (version >= 5) {
    emit_byte(as, (uint8_t)address_size(as));
    emit_byte(as, 0); /* No segments. */
  }
  size_t start = begin_length(as);
  emit_byte(as, (uint8_t)as->target->minimum_instruction_size);
  if (version >= 4)
    emit_byte(as, 1);  /* One operation in an instruction. */
  emit_byte(as, true); /* Rows are statements, to begin with. */
  emit_byte(as, (uint8_t)LINE_BASE);
  emit_byte(as, LINE_RANGE);
  emit_byte(as, opcode_base(as));
  emit_bytes(as, operand_counts, opcode_base(as) - 1U);
  emit_file_tables(as);
  end_length(as, start);
}

static void write_whole_program(struct assembler *as) {
  size_t start = begin_length(as);
  emit_header(as);
  for (size_t i = 0; i < as->lines->sections.count; i++)
    emit_sequence(as, as->lines->sections.items[i]);
  end_length(as, start);
}

/* For --gdwarf-sections: the sequence for each code section but .text has a section of its
   own, which the linker can drop with the code. The linker then has to work out the length. */
static void write_split_program(struct assembler *as) {
  struct section *lines = current_section(as);
  struct fixup *length = emit_field(as, (struct value){.addend = -4}, 4);
  emit_header(as);
  for (size_t i = 0; i < as->lines->sections.count; i++) {
    struct section *code = as->lines->sections.items[i];
    const char *name =
        arena_printf(&as->arena, ".debug_line%.*s", STRING_ARGUMENTS(code->identity.name));
    section_append_to(
        as, code == as->sections.text ? lines : section_named(as, name, SHT_PROGBITS, SHF_WRITE));
    emit_sequence(as, code);
  }
  length->value.plus = section_named(as, ".debug_line_end", SHT_PROGBITS, SHF_WRITE)->symbol;
  length->flags = FIXUP_PC_RELATIVE;
}

void write_line_table(struct assembler *as) {
  const struct line_table *table = as->lines;
  bool has_unit = section_has_contents(as, ".debug_info");
  if (section_has_contents(as, ".debug_line")) {
    if (table->sections.count && !table->describes_source)
      error_at(as, NO_LOCATION, "there is both a .loc and a .debug_line section");
    return;
  }
  if (table->sections.count == 0 && !has_unit)
    return;
  struct section *lines = section_named(as, ".debug_line", SHT_PROGBITS, 0);
  section_append_to(as, lines);
  if (options.splits_line_table)
    write_split_program(as);
  else
    write_whole_program(as);
  if (!has_unit)
    write_compilation_unit(as, lines);
}
