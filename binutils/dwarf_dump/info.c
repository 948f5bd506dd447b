/* The dump of .debug_info and .debug_types: each unit's header, then its entries. */
#include "binutils/dwarf_dump/attributes.h"

#include "bfdlite/dwarf/split.h"
#include "binutils/dwarf_dump/names.h"

#include <inttypes.h>

enum { LABEL_SIZE = 48, LABEL_COUNT = 0x92, NAME_WIDTH = 18, LINE_ROOM = 256 };
enum { PIECE_SIZE = 16 << 10 };

/* The fixed text of a line, padded so that it can be copied at one size whatever its length. */
struct label {
  char text[LABEL_SIZE];
  uint8_t length;
  bool has_remark;
  uint64_t plain_forms; /* A bit for each form whose line is this text and a number alone. */
};

/* A number below 256 in decimal, as most levels, codes and values are. */
struct numeral {
  char text[3];
  uint8_t length;
};

/* Labels are made ahead for the standard's attributes and tags, which nearly all lines have. */
struct info_dump {
  const struct dump_section *section;
  struct unit_list units;
  struct unit_piece_list pieces;
  struct label attributes[LABEL_COUNT], tags[LABEL_COUNT];
  struct numeral numerals[UINT8_MAX + 1];
};

static void write_attribute_label(struct writer *out, unsigned attribute) {
  write_text(out, ">   ");
  write_attribute_name(out, attribute, NAME_WIDTH);
  write_char(out, ':');
}

static void write_tag_label(struct writer *out, unsigned tag) {
  write_text(out, " (");
  write_tag_name(out, tag, 0);
  write_text(out, ")\n");
}

static void keep_label(struct label *label, struct writer *scratch) {
  struct string text = writer_text(scratch);
  memcpy(label->text, text.data, text.length);
  label->length = (uint8_t)text.length;
  writer_clear(scratch);
}

#define FORM_BIT(form) (UINT64_C(1) << DW_FORM_##form)

/* The forms that format_number takes, that have a fixed size, and that get no remark. */
static uint64_t plain_forms_of(unsigned attribute) {
  const uint64_t constants = FORM_BIT(data1) | FORM_BIT(data2) | FORM_BIT(implicit_const);
  const uint64_t references = FORM_BIT(ref1) | FORM_BIT(ref2) | FORM_BIT(ref4);
  if (attribute == DW_AT_type) /* Only a wide dump names the type. */
    return references;
  if (attribute == DW_AT_data_member_location || attribute == DW_AT_byte_size ||
      attribute == DW_AT_upper_bound)
    return constants;
  if (has_remark(attribute))
    return 0;
  return constants | references | FORM_BIT(flag) | FORM_BIT(flag_present) | FORM_BIT(addr) |
         FORM_BIT(data4) | FORM_BIT(data8) | FORM_BIT(sec_offset);
}

static void make_numerals(struct info_dump *dump) {
  char text[FORMAT_NUMBER_ROOM] = "";
  for (unsigned i = 0; i < COUNT_OF(dump->numerals); i++) {
    dump->numerals[i].length = (uint8_t)(format_decimal(text, i) - text);
    memcpy(dump->numerals[i].text, text, sizeof dump->numerals[i].text);
  }
}

static void make_labels(struct info_dump *dump) {
  struct writer scratch = {0};
  for (unsigned i = 0; i < LABEL_COUNT; i++) {
    write_attribute_label(&scratch, i);
    keep_label(&dump->attributes[i], &scratch);
    dump->attributes[i].has_remark = has_remark(i);
    dump->attributes[i].plain_forms = dump->section->is_wide ? 0 : plain_forms_of(i);
    write_tag_label(&scratch, i);
    keep_label(&dump->tags[i], &scratch);
  }
  writer_release(&scratch);
}

static ALWAYS_INLINE char *format_label(char *to, const struct label *label) {
  memcpy(to, label->text, LABEL_SIZE);
  return to + label->length;
}

static void write_form(const struct unit_printer *printer, uint32_t declared, uint32_t actual) {
  if (printer->section->is_wide)
    write_short_form_name(printer->out, declared, ' ');
  if (declared != DW_FORM_indirect)
    return;
  write_char(printer->out, ' ');
  write_form_name(printer->out, actual);
  if (printer->section->is_wide)
    write_short_form_name(printer->out, actual, ' ');
}

static ALWAYS_INLINE char *format_attribute_place(char *to, struct unit_printer *printer,
                                                  uint64_t offset) {
  return format_counted_hex(format_text(to, "    <"), &printer->offsets, offset, 0);
}

/* Reads an attribute and writes its line. Fails if the value is damaged. */
static NEVER_INLINE bool write_attribute(const struct info_dump *dump, struct unit_printer *printer,
                                         const struct dwarf_attribute *attribute,
                                         struct cursor *cursor) {
  struct writer *out = printer->out;
  uint64_t offset = section_offset(dump->section, cursor);
  struct dwarf_value value = dwarf_read_attribute(cursor, attribute, printer->unit->encoding);
  if (cursor->failed)
    return false;
  char *to = format_attribute_place(writer_reserve(out, LINE_ROOM), printer, offset);
  bool has_label = attribute->name < LABEL_COUNT;
  writer_commit(out, has_label ? format_label(to, &dump->attributes[attribute->name]) : to);
  if (!has_label)
    write_attribute_label(out, attribute->name);
  if (dump->section->is_wide || attribute->form == DW_FORM_indirect)
    write_form(printer, attribute->form, value.form);
  if (!value.data || !remark_replaces_value(attribute->name, &value))
    write_value(printer, &value, ' ');
  if (!has_label || dump->attributes[attribute->name].has_remark)
    write_remark(printer, attribute->name, &value);
  write_char(out, '\n');
  return true;
}

static ALWAYS_INLINE bool is_plain(const struct info_dump *dump,
                                   const struct dwarf_attribute *attribute) {
  return attribute->name < LABEL_COUNT && attribute->form < 64 &&
         dump->attributes[attribute->name].plain_forms >> attribute->form & 1;
}

static ALWAYS_INLINE char *format_count(char *to, const struct info_dump *dump, uint64_t value) {
  if (UNLIKELY(value > UINT8_MAX))
    return format_decimal(to, value);
  memcpy(to, &dump->numerals[value], sizeof *dump->numerals);
  return to + dump->numerals[value].length;
}

/* The line of an attribute that is_plain, whose value is at BYTES. Most lines are of this kind. */
static ALWAYS_INLINE char *format_plain_attribute(char *to, const struct info_dump *dump,
                                                  struct unit_printer *printer,
                                                  const struct dwarf_attribute *attribute,
                                                  const uint8_t *bytes) {
  to = format_attribute_place(to, printer, (uint64_t)(bytes - printer->unit->section.data));
  to = format_text(format_label(to, &dump->attributes[attribute->name]), " ");
  if (attribute->form == DW_FORM_data1)
    return format_text(format_count(to, dump, *bytes), "\n");
  uint64_t number = load_uint(bytes, attribute->size, printer->unit->entries.big_endian) |
                    (uint64_t)attribute->constant;
  if (attribute->name == DW_AT_type)
    printer->latest_type = (struct dwarf_value){attribute->form, number, NULL};
  return format_text(format_number(to, attribute->form, number, printer->unit->offset), "\n");
}

static ALWAYS_INLINE char *format_entry_place(const struct info_dump *dump,
                                              struct unit_printer *printer, int64_t level,
                                              uint64_t offset) {
  char *to = format_text(writer_reserve(printer->out, LINE_ROOM), " <");
  to = level < 0 ? format_signed(to, level) : format_count(to, dump, (uint64_t)level);
  return format_text(format_counted_hex(format_text(to, "><"), &printer->offsets, offset, 0),
                     ">: ");
}

static void write_entry(const struct info_dump *dump, struct unit_printer *printer, char *to,
                        struct cursor *cursor, const struct dwarf_abbreviation *entry) {
  struct writer *out = printer->out;
  to = format_count(format_text(to, "Abbrev Number: "), dump, entry->code);
  bool has_label = entry->tag < LABEL_COUNT;
  writer_commit(out, has_label ? format_label(to, &dump->tags[entry->tag]) : to);
  if (!has_label)
    write_tag_label(out, entry->tag);
  const struct dwarf_attribute *attribute = entry->attributes;
  for (uint32_t left = entry->attribute_count; left; left--, attribute++) {
    if (is_plain(dump, attribute) && attribute->size <= cursor_remaining(cursor)) {
      const uint8_t *bytes = cursor->pos;
      cursor->pos += attribute->size;
      writer_commit(out, format_plain_attribute(writer_reserve(out, LINE_ROOM), dump, printer,
                                                attribute, bytes));
    } else if (!write_attribute(dump, printer, attribute, cursor)) {
      return;
    }
  }
}

static bool is_shallow(int64_t level) { return level < 0 || (uint64_t)level < dump_options.depth; }

/* --dwarf-start and --dwarf-depth choose among the entries. Returns false once the last sibling of
   the entry to start at has been shown. */
static bool write_entries(const struct info_dump *dump, struct unit_printer *printer,
                          struct cursor cursor, int64_t level) {
  struct writer *out = printer->out;
  int64_t start_level = INT64_MIN;
  int64_t shown_level = 0; /* Of the entry before, if there is a line for it. */
  while (!cursor_at_end(&cursor) && level >= start_level) {
    uint64_t offset = section_offset(dump->section, &cursor);
    uint64_t code = cursor_uleb(&cursor);
    bool has_started = offset >= dump_options.start;
    if (!code) {
      if (has_started && is_shallow(level) && (level || !cursor_at_end(&cursor)))
        writer_commit(out, format_text(format_entry_place(dump, printer, level, offset),
                                       "Abbrev Number: 0\n"));
      level--;
      continue;
    }
    const struct dwarf_abbreviation *entry =
        dwarf_find_abbreviation(printer->unit->abbreviations, code);
    if (!entry) {
      cursor_fail(&cursor);
      break;
    }
    if (dump_options.start && offset == dump_options.start)
      start_level = level;
    frame_scope_enter(&printer->frames, level);
    if (has_started && is_shallow(level)) {
      write_entry(dump, printer, format_entry_place(dump, printer, level, offset), &cursor, entry);
    } else {
      if (has_started && is_shallow(shown_level))
        writer_commit(out, format_text(format_entry_place(dump, printer, level, offset), "...\n"));
      dwarf_skip_attributes(&cursor, entry, printer->unit->encoding);
    }
    shown_level = has_started ? level : shown_level;
    level += entry->has_children;
  }
  if (cursor.failed)
    report_damage(dump->section, "the unit at offset %#" PRIx64 " has a damaged entry",
                  printer->unit->offset);
  return level >= start_level;
}

static void write_contributions(struct writer *out, const struct dwarf_unit *unit) {
  static const struct {
    enum dwarf_section_kind kind;
    const char *pattern;
  } lines[] = {
      {DWARF_ABBREV, "    .debug_abbrev.dwo:       %#x  %#x\n"},
      {DWARF_LINE, "    .debug_line.dwo:         %#x  %#x\n"},
      {DWARF_LOC, "    .debug_loc.dwo:          %#x  %#x\n"},
      {DWARF_STR_OFFSETS, "    .debug_str_offsets.dwo:  %#x  %#x\n"},
  };
  const struct dwarf_contribution *parts = unit->contributions;
  write_text(out, "   Section contributions:\n");
  for (size_t i = 0; i < COUNT_OF(lines); i++)
    WRITE_NUMBERS(out, lines[i].pattern, parts[lines[i].kind].offset, parts[lines[i].kind].size);
}

static void write_unit_header(struct writer *out, const struct dwarf_unit *unit) {
  static const char *const types[] = {
      "???", "compile", "type", "partial", "skeleton", "split_compile", "split_type",
  };
  WRITE_NUMBERS(out,
                "  Compilation Unit @ offset %#x:\n"
                "   Length:        %#x (%u-bit)\n"
                "   Version:       %u\n",
                unit->offset, unit->length, 8 * unit->encoding.offset_size, unit->encoding.version);
  if (unit->encoding.version >= 5)
    write_format(out, "   Unit Type:     DW_UT_%s (%x)\n",
                 types[unit->type < COUNT_OF(types) ? unit->type : 0], unit->type);
  WRITE_NUMBERS(out, "   Abbrev Offset: %#x\n   Pointer Size:  %u\n", unit->abbreviation_offset,
                unit->encoding.address_size);
  if (unit->type == DW_UT_type || unit->type == DW_UT_split_type)
    WRITE_NUMBERS(out, "   Signature:     %#x\n   Type Offset:   %#x\n", unit->signature,
                  unit->type_offset);
  if (unit->type == DW_UT_skeleton || unit->type == DW_UT_split_compile)
    WRITE_NUMBERS(out, "   DWO ID:        %#x\n", unit->signature);
  if (unit->contributions)
    write_contributions(out, unit);
}

static bool write_piece(struct writer *out, const struct info_dump *dump, struct unit_piece piece) {
  const struct dwarf_unit *unit = piece.unit;
  struct unit_printer printer = {
      .out = out,
      .section = dump->section,
      .units = &dump->units,
      .unit = unit,
      .expressions = {dump->section->file, unit->encoding, unit->offset, false},
  };
  bool is_first = piece.entries.pos == unit->entries.pos;
  if (is_first && !dump_options.start)
    write_unit_header(out, unit);
  return write_entries(dump, &printer, piece.entries, is_first ? 0 : 1);
}

static void write_piece_at(void *context, size_t index, struct writer *out) {
  const struct info_dump *dump = context;
  write_piece(out, dump, dump->pieces.items[index]);
}

static void write_from_start(struct writer *out, const struct info_dump *dump) {
  for (size_t i = 0; i < dump->units.count; i++) {
    const struct dwarf_unit *unit = &dump->units.items[i];
    if (unit->end > dump_options.start &&
        !write_piece(out, dump, (struct unit_piece){unit, unit->entries}))
      return;
  }
  write_char(out, '\n');
}

void dump_units(struct writer *out, const struct dump_section *section) {
  struct info_dump dump = {section, .units = read_units(section->file, section->loaded)};
  make_labels(&dump);
  make_numerals(&dump);
  if (dump_options.start) {
    write_from_start(out, &dump);
  } else {
    /* With --dwarf-depth, a line depends on whether the entry before it was shown. */
    dump.pieces =
        cut_units(&dump.units, dump_options.depth == UINT64_MAX ? PIECE_SIZE : UINT64_MAX);
    write_heading(out, section);
    write_pieces(out, dump.pieces.count, section->bytes.size, write_piece_at, &dump);
    write_char(out, '\n');
  }
  VECTOR_RELEASE(&dump.pieces);
  VECTOR_RELEASE(&dump.units);
}
