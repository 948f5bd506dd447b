/* --section-headers and --section-details, and --lint's checks of the same table. */
#include "binutils/readelf/section_words.h"
#include "support/diagnostics.h"
#include "support/hex_word.h"

enum { NAME_WIDTH = 17, TYPE_WIDTH = 15 };

/* Only a 64-bit file needs two lines for a section, and then only in 80 columns. */
static bool takes_two_lines(const struct view *view) {
  return view->elf.encoding.is_64 && !options.wide;
}

static const char *column_titles(const struct view *view) {
  bool is_64 = view->elf.encoding.is_64;
  if (!options.section_details && takes_two_lines(view))
    return "  [Nr] Name              Type             Address           Offset\n"
           "       Size              EntSize          Flags  Link  Info  Align\n";
  if (!options.section_details)
    return is_64
               ? "  [Nr] Name              Type            Address          Off    Size   ES Flg Lk Inf Al\n"
               : "  [Nr] Name              Type            Addr     Off    Size   ES Flg Lk Inf Al\n";
  if (takes_two_lines(view))
    return "  [Nr] Name\n       Type              Address          Offset            Link\n"
           "       Size              EntSize          Info              Align\n       Flags\n";
  return is_64
             ? "  [Nr] Name\n       Type            Address          Off    Size   ES   Lk Inf Al\n       Flags\n"
             : "  [Nr] Name\n       Type            Addr     Off    Size   ES   Lk Inf Al\n       Flags\n";
}

static ALWAYS_INLINE void hex_column(struct writer *out, const char *gap, uint64_t value,
                                     unsigned digits) {
  write_text(out, gap);
  writer_commit(out, format_hex_column(writer_reserve(out, FORMAT_NUMBER_ROOM), value, digits));
}

static ALWAYS_INLINE void decimal_column(struct writer *out, const char *gap, uint64_t value,
                                         unsigned width) {
  write_text(out, gap);
  write_padded(out, value, 10, width, ' ');
}

static void write_one_line(struct writer *out, const struct view *view,
                           const struct elf_section *section) {
  struct label label;
  hex_column(out, " ", section->address, 2 * elf_word_size(view->elf.encoding));
  hex_column(out, " ", section->offset, 6);
  hex_column(out, " ", section->size, 6);
  hex_column(out, " ", section->entry_size, 2);
  write_char(out, ' ');
  if (!options.section_details)
    write_right(out, section_flag_letters(view, section->flags, &label), 3);
  decimal_column(out, " ", section->link, 2);
  decimal_column(out, " ", section->info, 3);
  decimal_column(out, " ", section->alignment, 2);
}

static void write_two_lines(struct writer *out, const struct view *view,
                            const struct elf_section *section) {
  struct label label;
  hex_column(out, "  ", section->address, 16);
  hex_column(out, "  ", section->offset, 8);
  hex_column(out, "\n       ", section->size, 16);
  hex_column(out, "  ", section->entry_size, 16);
  write_char(out, ' ');
  write_right(out, section_flag_letters(view, section->flags, &label), 3);
  decimal_column(out, "      ", section->link, 2);
  decimal_column(out, "   ", section->info, 3);
  decimal_column(out, "     ", section->alignment, 0);
}

static void write_two_detailed_lines(struct writer *out, const struct elf_section *section) {
  hex_column(out, "  ", section->address, 16);
  hex_column(out, "  ", section->offset, 16);
  decimal_column(out, "  ", section->link, 0);
  hex_column(out, "\n       ", section->size, 16);
  hex_column(out, " ", section->entry_size, 16);
  char info[FORMAT_NUMBER_ROOM];
  *format_decimal(info, section->info) = '\0';
  write_spaces(out, 2);
  write_left(out, info, 16);
  decimal_column(out, "  ", section->alignment, 0);
}

static bool read_compression(const struct view *view, const struct elf_section *section,
                             struct elf_compression_header *header) {
  struct span bytes;
  if (!(section->flags & SHF_COMPRESSED) || !elf_section_bytes(&view->elf, section, &bytes, NULL) ||
      bytes.size < elf_compression_header_size(view->elf.encoding))
    return false;
  *header = elf_decode_compression_header(view->elf.encoding, bytes.data);
  return true;
}

static const char *compression_name(uint32_t type, struct label *label) {
  if (type == ELFCOMPRESS_ZLIB || type == ELFCOMPRESS_ZSTD)
    return type == ELFCOMPRESS_ZLIB ? "ZLIB" : "ZSTD";
  return format_label(label, "[<unknown>: 0x%" PRIx32 "]", type);
}

static void write_details(struct writer *out, const struct view *view,
                          const struct elf_section *section) {
  unsigned digits = 2 * elf_word_size(view->elf.encoding);
  hex_column(out, "\n       [", section->flags, digits);
  write_text(out, "]: ");
  write_section_flag_words(out, NULL, view, section->flags);
  struct elf_compression_header header;
  struct label label;
  if (read_compression(view, section, &header)) {
    write_format(out, "\n       %s", compression_name(header.type, &label));
    hex_column(out, ", ", header.size, digits);
    decimal_column(out, ", ", header.alignment, 0);
  } else if (section->flags & SHF_COMPRESSED) {
    write_text(out, "\n       [<corrupt>]");
  }
}

static void write_section_text(const void *table, size_t index, struct writer *out) {
  const struct view *view = table;
  struct elf_section section = elf_section_at(&view->elf, (uint32_t)index);
  decimal_column(out, "  [", index, 2);
  write_text(out, "] ");
  if (options.section_details) {
    write_section_name(out, view, &section);
    write_text(out, "\n      ");
  } else {
    write_clipped_section_name(out, section_name(view, &section), -NAME_WIDTH);
  }

  struct label label;
  const char *type = section_type_name(view, section.type, &label);
  write_char(out, ' ');
  (options.wide ? write_left : write_exactly)(out, type, TYPE_WIDTH);

  if (!takes_two_lines(view))
    write_one_line(out, view, &section);
  else if (options.section_details)
    write_two_detailed_lines(out, &section);
  else
    write_two_lines(out, view, &section);
  if (options.section_details)
    write_details(out, view, &section);
  write_char(out, '\n');
}

static void write_section_json(const void *table, size_t index, struct json *json) {
  const struct view *view = table;
  struct elf_section section = elf_section_at(&view->elf, (uint32_t)index);
  struct label label;
  json_number(json, "index", index);
  json_text(json, "name", elf_section_name(&view->elf, &section));
  json_text(json, "type", section_type_name(view, section.type, &label));
  json_hex(json, "address", section.address);
  json_number(json, "offset", section.offset);
  json_number(json, "size", section.size);
  json_number(json, "entry_size", section.entry_size);
  json_begin_array(json, "flags");
  write_section_flag_words(NULL, json, view, section.flags);
  json_end_array(json);
  json_number(json, "link", section.link);
  json_number(json, "info", section.info);
  json_number(json, "alignment", section.alignment);
  struct elf_compression_header header;
  if (read_compression(view, &section, &header)) {
    json_begin_object(json, "compression");
    json_text(json, "type", compression_name(header.type, &label));
    json_number(json, "size", header.size);
    json_number(json, "alignment", header.alignment);
    json_end_object(json);
  }
}

static void write_heading(const struct view *view) {
  uint32_t count = view->elf.section_count;
  if (view->is_linked && !options.header)
    write_format(view->out, "In linked file '%s': ", view->name);
  if (!options.header)
    write_format(
        view->out, "There %s %" PRIu32 " section header%s, starting at offset %#" PRIx64 ":\n",
        count == 1 ? "is" : "are", count, count == 1 ? "" : "s", view->elf.header.sections_offset);
  if (view->is_linked)
    write_format(view->out, "\nSection Headers in linked file '%s':\n", view->name);
  else
    write_text(view->out, count == 1 ? "\nSection Header:\n" : "\nSection Headers:\n");
  write_text(view->out, column_titles(view));
}

void show_sections(const struct view *view) {
  uint32_t count = view->elf.section_count;
  bool has_titles = count && !view->json;
  if (!count && !view->elf.header.sections_offset)
    write_absence(view, "There are no sections");
  if (has_titles)
    write_heading(view);
  write_rows(view,
             &(struct rows){"sections", count, view, write_section_text, write_section_json, NULL});
  if (has_titles && !options.section_details)
    write_section_flag_key(view);
}

static const char *fault_of(const struct view *view, const struct elf_section *section) {
  if (section->type != SHT_NOBITS && !span_holds(view->elf.bytes, section->offset, section->size))
    return "reaches past the end of the file";
  if (section->link >= view->elf.section_count)
    return "links to a section that does not exist";
  if (section->flags & SHF_INFO_LINK && section->info >= view->elf.section_count)
    return "refers to a section that does not exist";
  if (section->alignment & (section->alignment - 1))
    return "has an alignment that is not a power of two";
  if (section->entry_size && !(section->flags & SHF_COMPRESSED) &&
      section->size % section->entry_size)
    return "does not hold a whole number of entries";
  return section->size ? NULL : "has a size of zero";
}

void check_sections(const struct view *view) {
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    const char *fault = fault_of(view, &section);
    if (fault)
      report_warning("%s: section '%s' %s", view->name, section_name(view, &section), fault);
  }
}
