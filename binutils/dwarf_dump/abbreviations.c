/* The dump of .debug_abbrev, in the order in which it is stored. */
#include "binutils/dwarf_dump/dump.h"
#include "binutils/dwarf_dump/names.h"

enum { ATTRIBUTE_WIDTH = 18 };

static void write_attributes(struct writer *out, struct cursor *table) {
  for (;;) {
    uint64_t name = cursor_uleb(table);
    uint64_t form = cursor_uleb(table);
    if (table->failed)
      return;
    write_text(out, "    ");
    write_attribute_name(out, name, ATTRIBUTE_WIDTH);
    write_char(out, ' ');
    write_form_name(out, form);
    if (form == DW_FORM_implicit_const)
      WRITE_NUMBERS(out, ": %d", cursor_sleb(table));
    write_char(out, '\n');
    if (!name && !form)
      return;
  }
}

static void write_table(struct writer *out, struct cursor *table, uint64_t offset) {
  for (bool is_first = true; !cursor_at_end(table); is_first = false) {
    uint64_t code = cursor_uleb(table);
    if (!code)
      return;
    if (is_first)
      WRITE_NUMBERS(out, "  Number TAG (%#x)\n", offset);
    WRITE_NUMBERS(out, "   %d      ", code);
    write_tag_name(out, cursor_uleb(table), 0);
    write_text(out, cursor_u8(table) ? "    [has children]\n" : "    [no children]\n");
    write_attributes(out, table);
  }
}

void dump_abbreviations(struct writer *out, const struct dump_section *section) {
  write_heading(out, section);
  struct cursor cursor = section_cursor(section, 0);
  while (!cursor_at_end(&cursor))
    write_table(out, &cursor, section_offset(section, &cursor));
  if (cursor.failed)
    report_damage(section, "the last table is cut short");
  write_char(out, '\n');
}
