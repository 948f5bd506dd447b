/* Collecting the rows of the line table, and numbering their views. */
#include "gas/debug/line_table.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/location.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "gas/options.h"

void line_table_init(struct assembler *as) {
  as->lines = ARENA_NEW(&as->arena, struct line_table);
  as->lines->version = options.dwarf_version;
  as->lines->next_row.flags = LINE_IS_STATEMENT;
  as->wants_line_row = as->lines->describes_source = options.describes_source;
}

static struct line_sequence *start_sequence(struct assembler *as) {
  struct section *section = current_section(as);
  if (!section->has_line_rows)
    VECTOR_PUSH(&as->lines->sections, section);
  section->has_line_rows = true;
  return as->subsection->lines = ARENA_NEW(&as->arena, struct line_sequence);
}

/* Whether there is certainly something between the row's place and the current one. */
static bool has_moved_from(const struct assembler *as, const struct line_row *row) {
  uint32_t offset = row->offset;
  for (const struct fragment *fragment = row->fragment; fragment != as->fragment;
       fragment = fragment->next, offset = 0)
    if (fragment->fixed_size > offset || fragment->kind == TAIL_BRANCH)
      return true;
  return offset_in_fragment(as) > offset;
}

static void advance_view(struct assembler *as, struct line_sequence *sequence, bool resets) {
  struct expression *view = &sequence->view;
  if (resets || sequence->rows.count == 0 || has_moved_from(as, &VECTOR_LAST(&sequence->rows))) {
    *view = constant_expression(0);
    return;
  }
  view->addend++;
  const struct line_row *last = &VECTOR_LAST(&sequence->rows);
  if (last->fragment == as->fragment)
    return;
  /* Only padding lies between, so layout decides: a true comparison is all ones. */
  const struct expression is_same_place = binary_expression(
      EXPRESSION_EQUAL, symbol_at(as, last->fragment, last->offset), symbol_here(as));
  combine(as, EXPRESSION_AND, view, &is_same_place);
  *view = symbol_expression(symbol_for_expression(as, view), 0);
}

/* Returns the new row's view, or null if this section gets no rows. */
static const struct expression *add_row(struct assembler *as) {
  struct line_table *table = as->lines;
  struct line_row row = table->next_row;
  table->next_row.flags &= LINE_IS_STATEMENT;
  table->next_row.discriminator = 0;
  table->next_row_is_pending = false;
  as->wants_line_row = table->describes_source;
  const struct section *section = current_section(as);
  if (!(section->flags & SHF_EXECINSTR) || section->type == SHT_NOBITS || row.line == 0)
    return NULL;
  struct line_sequence *sequence =
      as->subsection->lines ? as->subsection->lines : start_sequence(as);
  advance_view(as, sequence, row.flags & LINE_RESETS_VIEW);
  row.fragment = as->fragment;
  row.offset = offset_in_fragment(as);
  VECTOR_PUSH(&sequence->rows, row);
  return &sequence->view;
}

void line_table_mark_instruction(struct assembler *as) {
  struct line_table *table = as->lines;
  if (table->describes_source) {
    struct file_line place =
        location_file_line(as, location_outside_macros(as, statement_location(as)));
    uint32_t file = source_file_number(as, place.file);
    if (file == table->next_row.file && place.line == table->next_row.line)
      return;
    table->next_row.file = file;
    table->next_row.line = place.line;
  }
  add_row(as);
}

void line_table_mark_label(struct assembler *as) {
  as->lines->next_row.flags |= LINE_BASIC_BLOCK;
  add_row(as);
}

static NEVER_INLINE bool parse_any_field(struct assembler *as, uint32_t *field) {
  int64_t value;
  if (!parse_constant(as, &value))
    return false;
  *field = (uint32_t)value;
  return (uint64_t)value <= UINT32_MAX || REJECT(as, "the number is out of range");
}

static ALWAYS_INLINE bool parse_field(struct assembler *as, uint32_t *field) {
  return (peek(as) && take_lone_number(as, field)) || parse_any_field(as, field);
}

/* `view NAME` defines NAME as the view, `view 0` asserts, and `view -0` resets. */
static bool parse_view(struct assembler *as, struct symbol **name) {
  char first = peek(as);
  struct string text;
  if (first != '-' && !is_digit(first)) {
    if (!expect_name(as, &text))
      return false;
    *name = symbol_in_source(as, text);
    return (*name)->kind == SYMBOL_UNDEFINED || (*name = symbol_to_define(as, text));
  }
  if (first == '-')
    as->lines->next_row.flags |= LINE_RESETS_VIEW;
  int64_t value;
  return parse_constant(as, &value) &&
         (value == 0 || REJECT(as, "numeric view can only be asserted to zero"));
}

/* Any option but `view`. */
static bool parse_option(struct assembler *as, struct string word, struct line_row *row) {
  uint32_t value = 0;
  if (string_is(word, "is_stmt")) {
    parse_field(as, &value);
    row->flags = (row->flags & ~LINE_IS_STATEMENT) | (value ? LINE_IS_STATEMENT : 0);
    return value <= 1 || REJECT(as, "is_stmt value not 0 or 1");
  }
  if (string_is(word, "discriminator"))
    return parse_field(as, &row->discriminator);
  if (string_is(word, "isa") && parse_field(as, &value))
    row->instruction_set = (uint16_t)value;
  else if (string_is(word, "prologue_end"))
    row->flags |= LINE_PROLOGUE_END;
  else if (string_is(word, "epilogue_begin"))
    row->flags |= LINE_EPILOGUE_BEGIN;
  else if (string_is(word, "basic_block"))
    row->flags |= LINE_BASIC_BLOCK;
  else
    error_at_text(as, word.data, "unknown .loc sub-directive `%.*s'", STRING_ARGUMENTS(word));
  /* These are opcodes that DWARF 2 lacks. */
  if (row->instruction_set || (row->flags & (LINE_PROLOGUE_END | LINE_EPILOGUE_BEGIN)))
    as->lines->version += as->lines->version == 2;
  return !as->statement_failed;
}

static bool is_assigned_file(const struct line_table *table, uint32_t file) {
  return !table->describes_source && file < table->files.count && table->files.items[file].name;
}

/* The row is for the next instruction, unless it has a view. VIEW_NAME may be null. */
static ALWAYS_INLINE void finish_loc(struct assembler *as, bool has_view,
                                     struct symbol *view_name) {
  as->wants_line_row = as->lines->next_row_is_pending = true;
  const struct expression *view = has_view ? add_row(as) : NULL;
  if (view && !view_name && view->kind == EXPRESSION_CONSTANT && view->addend)
    error_in_statement(as, "view number mismatch");
  if (view_name)
    symbol_assign(as, view_name, view ? view : &(struct expression){.kind = EXPRESSION_CONSTANT});
}

/* .loc FILE LINE [COLUMN] [OPTION]... */
void directive_loc(struct assembler *as, int unused) {
  (void)unused;
  struct line_table *table = as->lines;
  struct line_row *row = &table->next_row;
  if (table->next_row_is_pending)
    add_row(as);
  uint32_t file;
  if (!parse_field(as, &file))
    return;
  if (!is_assigned_file(table, file)) {
    error_in_statement(as, "unassigned file number %u", file);
    return;
  }
  row->file = file;
  if (!parse_field(as, &row->line) || (is_digit(peek(as)) && !parse_field(as, &row->column)))
    return;
  bool has_view = false;
  struct symbol *view_name = NULL;
  for (struct string word; (word = take_word(as)).length;) {
    bool is_view = string_is(word, "view");
    has_view |= is_view;
    if (!(is_view ? parse_view(as, &view_name) : parse_option(as, word, row)))
      return;
  }
  finish_loc(as, has_view, view_name);
}

bool line_table_add_loc(struct assembler *as, const struct plain_loc *loc,
                        const struct symbol_key *view) {
  struct line_table *table = as->lines;
  if (!is_assigned_file(table, loc->file))
    return false;
  struct symbol *view_name = view ? symbol_with_key(as, view) : NULL;
  if (view_name && view_name->kind != SYMBOL_UNDEFINED)
    return false;
  if (table->next_row_is_pending)
    add_row(as);
  struct line_row *row = &table->next_row;
  row->file = loc->file;
  row->line = loc->line;
  row->column = loc->column;
  row->discriminator = loc->discriminator;
  row->flags = (row->flags & ~loc->changed_flags) | loc->flags;
  finish_loc(as, view != NULL, view_name);
  return true;
}

static void directive_mark_labels(struct assembler *as, int unused) {
  (void)unused;
  int64_t is_wanted;
  if (parse_constant(as, &is_wanted))
    as->marks_labels = is_wanted;
}

const struct directive line_directives[] = {
    {".file", directive_file, 0},
    {".loc", directive_loc, 0},
    {".loc_mark_labels", directive_mark_labels, 0},
    {0},
};
