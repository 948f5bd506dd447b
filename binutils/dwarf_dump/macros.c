/* The dumps of .debug_macro and of its forerunner, .debug_macinfo. */
#include "bfdlite/dwarf/macros.h"
#include "bfdlite/dwarf/line_program.h"
#include "binutils/dwarf_dump/units.h"

struct macro_printer {
  struct writer *out;
  const struct dump_section *section;
  struct cursor cursor;
  struct dwarf_unit unit;       /* A stand-in for the list's unit, to look its strings up. */
  struct name_map string_bases; /* From the offset of a unit's line program to its strings' base. */
  /* Of the list's line program. The dump names files only before DWARF 5. */
  struct dwarf_line_files files;
  struct string_list folders;
};

static struct string key_of(const uint64_t *number) {
  return (struct string){(const char *)number, sizeof *number};
}

static void write_definition(struct macro_printer *printer, const char *label, uint32_t form) {
  uint64_t line = cursor_uleb(&printer->cursor);
  struct dwarf_value value = dwarf_read_value(&printer->cursor, form, printer->unit.encoding);
  write_text(printer->out, label);
  if (form == DW_FORM_strx && printer->section->is_wide)
    WRITE_NUMBERS(printer->out, " (with offset %#x)", value.number);
  WRITE_NUMBERS(printer->out, " lineno : %u macro : ", line);
  const char *text = dwarf_string(&printer->unit, value);
  write_file_text(printer->out, text ? text : "<offset is too big>");
  write_char(printer->out, '\n');
}

static void write_file_start(struct macro_printer *printer) {
  uint64_t line = cursor_uleb(&printer->cursor);
  uint64_t number = cursor_uleb(&printer->cursor);
  WRITE_NUMBERS(printer->out, "start_file - lineno: %u filenum: %u", line, number);
  if (number - 1 < printer->files.count && printer->files.items[number - 1].path.data) {
    const struct dwarf_line_file *file = &printer->files.items[number - 1];
    write_text(printer->out, " filename: ");
    if (file->folder - 1 < printer->folders.count) {
      write_file_text(printer->out, printer->folders.items[file->folder - 1]);
      write_char(printer->out, '/');
    }
    write_file_text(printer->out, (const char *)file->path.data);
  }
  write_char(printer->out, '\n');
}

static void write_entry(struct macro_printer *printer, uint8_t opcode) {
  /* With a form, the entry defines or removes a macro. Otherwise the text is a pattern. */
  static const struct {
    const char *text;
    uint32_t form;
  } entries[] = {
      [DW_MACRO_define] = {"define -", DW_FORM_string},
      [DW_MACRO_undef] = {"undef -", DW_FORM_string},
      [DW_MACRO_define_strp] = {"define_strp -", DW_FORM_strp},
      [DW_MACRO_undef_strp] = {"undef_strp -", DW_FORM_strp},
      [DW_MACRO_define_strx] = {"define_strx", DW_FORM_strx},
      [DW_MACRO_undef_strx] = {"undef_strx", DW_FORM_strx},
      [DW_MACRO_import] = {"import - offset : %#x\n", 0},
      [DW_MACRO_import_sup] = {"import_sup - offset : %#x\n", 0},
      [DW_MACRO_define_sup] = {"define_sup - lineno : %u macro offset : %#x\n", 0},
      [DW_MACRO_undef_sup] = {"undef_sup - lineno : %u macro offset : %#x\n", 0},
  };
  struct cursor *cursor = &printer->cursor;
  unsigned offset_size = printer->unit.encoding.offset_size;
  if (opcode == DW_MACRO_start_file) {
    write_file_start(printer);
  } else if (opcode == DW_MACRO_end_file) {
    write_text(printer->out, "end_file\n");
  } else if (opcode >= COUNT_OF(entries)) {
    WRITE_NUMBERS(printer->out, "%02x\n", opcode);
    cursor_fail(cursor);
  } else if (entries[opcode].form) {
    write_definition(printer, entries[opcode].text, entries[opcode].form);
  } else if (opcode == DW_MACRO_import || opcode == DW_MACRO_import_sup) {
    WRITE_NUMBERS(printer->out, entries[opcode].text, cursor_uint(cursor, offset_size));
  } else {
    uint64_t line = cursor_uleb(cursor);
    WRITE_NUMBERS(printer->out, entries[opcode].text, line, cursor_uint(cursor, offset_size));
  }
}

static void read_file_names(struct macro_printer *printer, uint64_t line_offset) {
  struct cursor section =
      dwarf_cursor_at(printer->section->file->dwarf, printer->unit.tables->lines, line_offset);
  struct dwarf_line_program lines;
  if (!dwarf_read_line_program(&lines, &section, NULL) || lines.encoding.version >= 5)
    return;
  printer->files = dwarf_line_files(&lines);
  for (uint64_t i = 0; i < lines.folders.count; i++)
    VECTOR_PUSH(&printer->folders,
                (const char *)dwarf_next_line_file(&lines, &lines.folders).path.data);
}

static void forget_file_names(struct macro_printer *printer) {
  VECTOR_RELEASE(&printer->files);
  VECTOR_RELEASE(&printer->folders);
}

/* A list's string indexes count from the base of the unit that has the same line program. */
static void find_string_base(struct macro_printer *printer, uint64_t line_offset) {
  const struct name_entry *base = name_map_find(&printer->string_bases, key_of(&line_offset));
  if (base)
    printer->unit.string_offsets_base = base->number;
}

static void write_list_header(struct macro_printer *printer) {
  struct cursor *cursor = &printer->cursor;
  struct dwarf_encoding *encoding = &printer->unit.encoding;
  uint64_t offset = section_offset(printer->section, cursor);
  struct dwarf_macro_header header = dwarf_read_macro_header(cursor);
  encoding->version = header.version;
  encoding->offset_size = header.offset_size;
  WRITE_NUMBERS(printer->out,
                "  Offset:                      %#x\n"
                "  Version:                     %u\n"
                "  Offset size:                 %u\n",
                offset, encoding->version, encoding->offset_size);
  forget_file_names(printer);
  if (header.has_line_offset) {
    WRITE_NUMBERS(printer->out, "  Offset into .debug_line:     %#x\n", header.line_offset);
    read_file_names(printer, header.line_offset);
    find_string_base(printer, header.line_offset);
  }
  write_char(printer->out, '\n');
}

static struct macro_printer start_dump(struct writer *out, const struct dump_section *section) {
  struct cursor cursor = section_cursor(section, 0);
  write_heading(out, section);
  return (struct macro_printer){
      out, section, cursor,
      .unit = {.entries = cursor, .tables = tables_of(section->file, section->is_split)}};
}

void dump_macros(struct writer *out, const struct dump_section *section) {
  struct macro_printer printer = start_dump(out, section);
  struct unit_list units = {0};
  if (printer.unit.tables->string_offsets.size)
    units = read_code_units(section->file, section->is_split);
  if (units.count)
    printer.unit.string_offsets_base = units.items[0].string_offsets_base;
  for (size_t i = 0; i < units.count; i++)
    name_map_insert(&printer.string_bases, key_of(&units.items[i].line_offset.number))->number =
        units.items[i].string_offsets_base;
  while (!cursor_at_end(&printer.cursor)) {
    write_list_header(&printer);
    for (uint8_t opcode; (opcode = cursor_u8(&printer.cursor));) {
      write_text(out, " DW_MACRO_");
      write_entry(&printer, opcode);
    }
    write_char(out, '\n');
  }
  if (printer.cursor.failed)
    report_damage(section, "the last list shown is damaged");
  forget_file_names(&printer);
  name_map_release(&printer.string_bases);
  VECTOR_RELEASE(&units);
}

void dump_macro_info(struct writer *out, const struct dump_section *section) {
  struct macro_printer printer = start_dump(out, section);
  while (!cursor_at_end(&printer.cursor)) {
    uint8_t opcode = cursor_u8(&printer.cursor);
    if (opcode == DW_MACRO_vendor_ext) {
      WRITE_NUMBERS(
          out, " DW_MACINFO_vendor_ext - constant : %u string : ", cursor_uleb(&printer.cursor));
      write_file_text(out, cursor_string(&printer.cursor));
      write_char(out, '\n');
    } else if (opcode > DW_MACRO_end_file) {
      cursor_fail(&printer.cursor);
    } else if (opcode) {
      write_text(out, " DW_MACINFO_");
      write_entry(&printer, opcode);
    }
  }
  if (printer.cursor.failed)
    report_damage(section, "the last list shown is damaged");
}
