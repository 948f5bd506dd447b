/* An entry is a string's offset, a type, a spare byte, a description and a value. */
#include "gas/debug/stabs.h"

#include "gas/debug/line_table.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/location.h"
#include "gas/options.h"

enum { ENTRY_SIZE = 12, DESCRIPTION_OFFSET = 6, VALUE_OFFSET = 8 };

enum { N_FUN = 0x24, N_SLINE = 0x44, N_SO = 0x64, N_LSYM = 0x80, N_SOL = 0x84 };

struct stab {
  struct string text;
  int64_t type, other, description;
  struct expression value;
};

struct stabs {
  struct VECTOR(struct section *) tables; /* The strings of each are its linked section. */

  /* For --gstabs. */
  struct file_line last_place;
  struct symbol *function; /* The start of the open .func, or null. */
  bool has_void_type;
};

static struct stabs *all_stabs(struct assembler *as) {
  if (!as->stabs)
    as->stabs = ARENA_NEW(&as->arena, struct stabs);
  return as->stabs;
}

/* Returns the offset of TEXT, and leaves TABLE as the current section. */
static uint64_t add_string(struct assembler *as, const struct section *table, struct string text) {
  subsection_enter(as, table->linked_section->subsections);
  uint64_t offset = text.length ? as->subsection->bytes.size : 0;
  if (text.length || as->subsection->bytes.size == 0)
    emit_string(as, text);
  subsection_enter(as, table->subsections);
  return offset;
}

static void start_table(struct assembler *as, struct section *table, const char *name) {
  table->entry_size = ENTRY_SIZE;
  table->linked_section = section_named(as, arena_printf(&as->arena, "%sstr", name), SHT_STRTAB, 0);
  section_raise_alignment(table, 4);
  struct stabs *stabs = all_stabs(as);
  VECTOR_PUSH(&stabs->tables, table);
  add_string(as, table, string_of(""));
  emit_uint(as, add_string(as, table, as->input.file_name), 4);
  emit_uint(as, 0, ENTRY_SIZE - 4);
}

static void add_entry(struct assembler *as, const char *table_name, const struct stab *stab) {
  struct subsection *home = as->subsection;
  struct section *table = section_named(as, table_name, SHT_PROGBITS, 0);
  if (!table->linked_section)
    start_table(as, table, table_name);
  emit_uint(as, add_string(as, table, stab->text), 4);
  emit_byte(as, (uint8_t)stab->type);
  emit_byte(as, (uint8_t)stab->other);
  emit_uint(as, (uint64_t)stab->description, 2);
  emit_expression(as, &stab->value, 4);
  subsection_enter(as, home);
}

enum entry_form { WITH_TABLE, WITH_STRING, WITH_VALUE, AT_THIS_PLACE };

/* ["TABLE",] ["STRING",] TYPE, OTHER, DESCRIPTION[, VALUE] */
static void directive_stab(struct assembler *as, int form) {
  struct string table = string_of(".stab");
  struct stab stab = {.value = symbol_expression(symbol_here(as), 0)};
  if ((form == WITH_TABLE && !(expect_string(as, &table) && expect(as, ','))) ||
      (form <= WITH_STRING && !(expect_string(as, &stab.text) && expect(as, ','))) ||
      !parse_constant(as, &stab.type) || !expect(as, ',') || !parse_constant(as, &stab.other) ||
      !expect(as, ',') || !parse_constant(as, &stab.description) ||
      (form != AT_THIS_PLACE && !(expect(as, ',') && parse_expression(as, &stab.value))))
    return;
  add_entry(as, table.data, &stab);
}

static void describe(struct assembler *as, int type, struct string text, uint32_t line,
                     struct expression value) {
  add_entry(as, ".stab", &(struct stab){text, type, 0, line, value});
}

/* The current place, which inside a function counts from its start. */
static struct expression place_in_function(struct assembler *as) {
  if (!as->stabs->function)
    return symbol_expression(symbol_here(as), 0);
  return binary_expression(EXPRESSION_SUBTRACT, symbol_here(as), as->stabs->function);
}

static void describe_main_file(struct assembler *as) {
  struct file_line *last = &all_stabs(as)->last_place;
  if (last->file.data)
    return;
  const struct expression start = symbol_expression(as->sections.text->symbol, 0);
  if (options.stabs == STABS_WITH_FOLDER) {
    const char *folder = with_prefix_mapped(as, compilation_folder(as));
    describe(as, N_SO, string_of(arena_printf(&as->arena, "%s/", folder)), 0, start);
  }
  last->file = as->input.file_name;
  describe(as, N_SO, last->file, 0, start);
}

/* Names the current file if that has changed, and returns the current line. */
static uint32_t describe_file(struct assembler *as) {
  describe_main_file(as);
  struct file_line place =
      location_file_line(as, location_outside_macros(as, statement_location(as)));
  if (!string_equal(as->stabs->last_place.file, place.file)) {
    describe(as, N_SOL, place.file, 0, symbol_expression(symbol_here(as), 0));
    as->stabs->last_place = (struct file_line){place.file, 0};
  }
  return place.line;
}

void stabs_mark_instruction(struct assembler *as) {
  uint32_t line = describe_file(as);
  if (line != as->stabs->last_place.line)
    describe(as, N_SLINE, string_of(""), line, place_in_function(as));
  as->stabs->last_place.line = line;
}

/* .func NAME[, LABEL] */
static void directive_function(struct assembler *as, int unused) {
  (void)unused;
  struct stabs *stabs = all_stabs(as);
  struct string name;
  if (!expect_name(as, &name))
    return;
  struct string label = name;
  if ((take(as, ',') && !expect_name(as, &label)) || options.stabs == STABS_NONE)
    return;
  uint32_t line = describe_file(as);
  if (!stabs->has_void_type)
    describe(as, N_LSYM, string_of("void:t1=1"), 0, constant_expression(0));
  stabs->has_void_type = true;
  stabs->function = symbol_named(as, label);
  describe(as, N_FUN, string_of(arena_printf(&as->arena, "%.*s:F1", STRING_ARGUMENTS(name))),
           line + 1, symbol_expression(stabs->function, 0));
}

static void directive_end_function(struct assembler *as, int unused) {
  (void)unused;
  if (all_stabs(as)->function)
    describe(as, N_FUN, string_of(""), 0, place_in_function(as));
  as->stabs->function = NULL;
}

void finish_stabs(struct assembler *as) {
  if (options.stabs != STABS_NONE)
    describe_main_file(as);
  bool big_endian = as->machine->encoding.big_endian;
  for (size_t i = 0; as->stabs && i < as->stabs->tables.count; i++) {
    const struct section *table = as->stabs->tables.items[i];
    const struct buffer *entries = &table->subsections->bytes;
    size_t strings_size = table->linked_section->subsections->bytes.size;
    store_uint(entries->data + DESCRIPTION_OFFSET, entries->size / ENTRY_SIZE - 1, 2, big_endian);
    store_uint(entries->data + VALUE_OFFSET, strings_size, 4, big_endian);
  }
}

const struct directive stabs_directives[] = {
    {".stabs", directive_stab, WITH_STRING},
    {".stabn", directive_stab, WITH_VALUE},
    {".stabd", directive_stab, AT_THIS_PLACE},
    {".xstabs", directive_stab, WITH_TABLE},
    {".func", directive_function, 0},
    {".endfunc", directive_end_function, 0},
    {0},
};
