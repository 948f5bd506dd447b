/* The dump of .eh_frame_hdr, the sorted table by which an unwinder finds a function's record. */
#include "bfdlite/dwarf/frames.h"
#include "binutils/dwarf_dump/dump.h"

struct pointer {
  uint64_t stored, address;
};

static void write_encoding(struct writer *out, const char *label, uint8_t encoding) {
  static const char *const formats[DW_EH_PE_FORMAT_MASK + 1] = {
      [DW_EH_PE_absptr] = "absptr", [DW_EH_PE_uleb128] = "uleb128", [DW_EH_PE_udata2] = "udata2",
      [DW_EH_PE_udata4] = "udata4", [DW_EH_PE_udata8] = "udata8",   [DW_EH_PE_sleb128] = "sleb128",
      [DW_EH_PE_sdata2] = "sdata2", [DW_EH_PE_sdata4] = "sdata4",   [DW_EH_PE_sdata8] = "sdata8",
  };
  static const char *const bases[] = {"absolute", "pcrel",   "textrel",
                                      "datarel",  "funcrel", "aligned"};
  const char *format = formats[encoding & DW_EH_PE_FORMAT_MASK];
  unsigned base = encoding / DW_EH_PE_pcrel;
  write_format(out, "  %-24s %#x ", label, encoding);
  if (encoding == DW_EH_PE_omit)
    write_text(out, "(omit)\n");
  else
    write_format(out, "(%s, %s)\n", format ? format : "<unknown format>",
                 base < COUNT_OF(bases) ? bases[base] : "<unknown application method>");
}

static struct pointer read_pointer(const struct dump_section *section, struct cursor *cursor,
                                   uint8_t encoding) {
  uint64_t start = section->loaded->header->address;
  uint64_t place = start + section_offset(section, cursor);
  uint64_t stored = dwarf_read_pointer(cursor, encoding & DW_EH_PE_FORMAT_MASK,
                                       section->file->dwarf->object.address_bits / 8, 0);
  unsigned base = encoding & DW_EH_PE_BASE_MASK;
  if (base == DW_EH_PE_pcrel)
    return (struct pointer){stored, place + stored};
  return (struct pointer){stored, base == DW_EH_PE_datarel ? start + stored : stored};
}

static void write_search_table(struct writer *out, const struct dump_section *section,
                               struct cursor *cursor, uint64_t count, uint8_t encoding,
                               uint64_t frames_address) {
  WRITE_NUMBERS(out, "  Entries in search table: %#x\n", count);
  for (uint64_t i = 0; i < count; i++) {
    struct pointer code = read_pointer(section, cursor, encoding);
    struct pointer record = read_pointer(section, cursor, encoding);
    if (cursor->failed)
      break;
    WRITE_NUMBERS(out, "  %#x (offset: %#x) -> %#x fde=[ %5x]\n", code.stored, code.address,
                  record.stored, record.address - frames_address);
  }
  write_char(out, '\n');
}

void dump_frame_index(struct writer *out, const struct dump_section *section) {
  struct cursor cursor = section_cursor(section, 0);
  uint8_t version = cursor_u8(&cursor);
  uint8_t pointer_encoding = cursor_u8(&cursor);
  uint8_t count_encoding = cursor_u8(&cursor);
  uint8_t table_encoding = cursor_u8(&cursor);
  write_heading(out, section);
  if (cursor.failed || version != 1 || pointer_encoding == DW_EH_PE_omit) {
    report_damage(section, "the header is damaged, or of an unknown version");
    return;
  }
  WRITE_NUMBERS(out, "  Version:                 %u\n", version);
  write_encoding(out, "Pointer Encoding Format:", pointer_encoding);
  write_encoding(out, "Count Encoding Format:", count_encoding);
  write_encoding(out, "Table Encoding Format:", table_encoding);
  struct pointer frames = read_pointer(section, &cursor, pointer_encoding);
  WRITE_NUMBERS(out, "  Start of frame section:  %#x", frames.stored);
  if (frames.address != frames.stored)
    WRITE_NUMBERS(out, " (offset: %#x)", frames.address);
  write_char(out, '\n');
  if (count_encoding != DW_EH_PE_omit && table_encoding != DW_EH_PE_omit) {
    uint64_t count = read_pointer(section, &cursor, count_encoding).stored;
    write_search_table(out, section, &cursor, count, table_encoding, frames.address);
  }
  if (cursor.failed)
    report_damage(section, "the table is cut short");
}
