#include "binutils/inspect/sframe.h"

#include "bfdlite/dwarf/relocate.h"
#include "bfdlite/sframe/sframe.h"

enum { COLUMN_WIDTH = 10, LAST_COLUMN_WIDTH = 13, LINE_ROOM = 160 };

static void write_header(struct writer *out, const struct sframe_table *table) {
  static const char *const flag_names[] = {"SFRAME_F_FDE_SORTED", "SFRAME_F_FRAME_POINTER",
                                           "SFRAME_F_FDE_FUNC_START_PCREL"};
  const struct sframe_header *header = &table->header;
  write_format(out, "  Header :\n\n    Version: SFRAME_VERSION_%u\n    Flags: ", header->version);
  const char *separator = "";
  for (unsigned bit = 0; bit < 8; bit++) {
    if (!(header->flags & 1U << bit))
      continue;
    if (bit < COUNT_OF(flag_names))
      write_format(out, "%s%s", separator, flag_names[bit]);
    else
      write_format(out, "%s%u", separator, 1U << bit);
    separator = ",\n           ";
  }
  write_text(out, header->flags ? "\n" : "NONE\n");
  if (header->fixed_frame_offset)
    write_format(out, "    CFA fixed FP offset: %d\n", header->fixed_frame_offset);
  if (header->fixed_return_offset)
    write_format(out, "    CFA fixed RA offset: %d\n", header->fixed_return_offset);
  write_format(out, "    Num FDEs: %u\n    Num FREs: %u\n\n  Function Index :\n",
               table->function_count, table->row_count);
}

static char *format_base(char *to, const struct sframe_abi *abi, struct sframe_rule rule) {
  if (!rule.from_register)
    return format_text(to, "c");
  if (rule.base_register == abi->stack_pointer || rule.base_register == abi->frame_pointer)
    return format_text(to, rule.base_register == abi->stack_pointer ? "sp" : "fp");
  return format_decimal(format_text(to, "r"), rule.base_register);
}

/* "c-16" is in memory below the CFA, "fp+8" is a sum, and "(fp+8)" is in memory there. */
static char *format_rule(char *to, const struct sframe_abi *abi, struct sframe_rule rule,
                         const char *if_absent) {
  if (!sframe_has_rule(rule))
    return format_text(to, if_absent);
  bool has_brackets = rule.from_register && rule.is_in_memory;
  to = format_base(format_text(to, has_brackets ? "(" : ""), abi, rule);
  to = format_signed(format_text(to, rule.offset < 0 ? "" : "+"), rule.offset);
  return format_text(to, has_brackets ? ")" : "");
}

static char *pad(char *to, const char *column, size_t width) {
  while (to < column + width)
    *to++ = ' ';
  return to;
}

static void write_row(struct writer *out, const struct sframe_header *header,
                      const struct sframe_function *function, const struct sframe_row *row) {
  const struct sframe_abi *abi = header->abi;
  uint64_t address = row->start + (function->repeats ? 0 : function->start);
  char *to = format_text(writer_reserve(out, LINE_ROOM), "    ");
  to = format_text(format_hex_digits(to, address, 16), "  ");
  if (row->is_outermost) {
    writer_commit(out, format_text(to, "RA undefined\n"));
    return;
  }
  to = pad(format_rule(to, abi, row->cfa, "u"), to, COLUMN_WIDTH);
  to = pad(format_rule(to, abi, row->frame_pointer, "u"), to, COLUMN_WIDTH);
  /* "U" is a word that only holds the return address's place before the frame pointer's rule. */
  bool is_held = sframe_has_rule(row->frame_pointer) &&
                 (function->is_flexible || !header->fixed_return_offset);
  char *column = to;
  to = format_rule(to, abi, row->return_address,
                   is_held                       ? "U"
                   : header->fixed_return_offset ? "f"
                                                 : "u");
  to = format_text(to, row->return_address_is_signed ? "[s]" : "   ");
  writer_commit(out, format_text(pad(to, column, LAST_COLUMN_WIDTH), "\n"));
}

static void write_function(struct writer *out, const struct sframe_header *header, uint32_t index,
                           const struct sframe_function *function) {
  char *to = format_text(writer_reserve(out, LINE_ROOM), "\n    func idx [");
  to = format_hex(format_text(format_decimal(to, index), "]: pc = 0x"), function->start);
  writer_commit(
      out, format_text(format_decimal(format_text(to, ", size = "), function->size), " bytes"));
  if (function->is_signal_frame || function->is_flexible)
    write_format(out, ", attr = \"%s%s\"", function->is_signal_frame ? "S" : "",
                 function->is_flexible ? "F" : "");
  if (function->uses_b_key && header->abi->signs_return_addresses)
    write_text(out, ", pauth = B key");
  write_text(out, function->repeats ? "\n    STARTPC[m]" : "\n    STARTPC   ");
  write_text(out, "      CFA       FP        RA           \n");
  struct cursor rows = cursor_over(function->rows, header->abi->big_endian);
  while (!cursor_at_end(&rows)) {
    struct sframe_row row = sframe_read_row(&rows, header, function);
    write_row(out, header, function, &row);
  }
}

static bool write_table(struct writer *out, struct sframe_table *table, bool is_in_object,
                        struct error *error) {
  write_header(out, table);
  /* In an object, each start comes from a pc-relative relocation, whatever the version. */
  if (is_in_object)
    table->header.flags |= SFRAME_PC_RELATIVE;
  for (uint32_t i = 0; i < table->function_count; i++) {
    struct sframe_function function;
    if (!sframe_function_at(table, i, &function, error))
      return false;
    write_function(out, &table->header, i, &function);
  }
  return true;
}

static bool relocate(const struct elf_file *file, uint32_t index, struct buffer *contents,
                     struct error *error) {
  const struct section_copy copy = {.bytes = contents->data, .size = contents->size};
  for (uint32_t table = 1; table < file->section_count; table++) {
    struct elf_section section = elf_section_at(file, table);
    if (section.type == SHT_RELA && section.info == index &&
        !elf_relocate_copy(file, table, &copy, error))
      return false;
  }
  return true;
}

bool write_sframe_section(struct writer *out, const struct elf_file *file, uint32_t index,
                          const char *name, struct error *error) {
  struct elf_section section = elf_section_at(file, index);
  struct span bytes;
  if (!elf_section_bytes(file, &section, &bytes, error))
    return false;
  bool is_in_object = file->header.type == ET_REL;
  struct buffer contents = {0};
  buffer_append(&contents, bytes.data, bytes.size);
  struct sframe_table table;
  bool is_whole =
      sframe_open(&table, bytes.size ? buffer_span(&contents) : bytes, section.address, error) &&
      (!is_in_object || relocate(file, index, &contents, error));
  if (is_whole) {
    write_text(out, "Contents of the SFrame section ");
    write_printable(out, string_of(name));
    write_text(out, ":\n");
    is_whole = write_table(out, &table, is_in_object, error);
  }
  buffer_release(&contents);
  return is_whole;
}
