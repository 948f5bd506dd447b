/* objdump -s: the bytes of sections, in hex and as text. */
#include "binutils/objdump/objdump.h"
#include "support/bits.h"

enum {
  LINE_BYTES = 16,
  GROUP_BYTES = 4,
  HEX_WIDTH = 2 * LINE_BYTES + LINE_BYTES / GROUP_BYTES,
  LINE_ROOM = FORMAT_NUMBER_ROOM + HEX_WIDTH + 2 * LINE_BYTES,
  FEWEST_ADDRESS_DIGITS = 4,
};

struct byte_lines {
  struct span bytes;
  uint64_t address;
  unsigned address_digits;
  size_t phase; /* Groups count from the start of the section, wherever the lines start. */
};

static char *format_line(char *to, struct span bytes, size_t phase) {
  char *text = format_repeated(to, ' ', HEX_WIDTH + 1);
  format_repeated(text, ' ', LINE_BYTES);
  for (size_t i = 0; i < bytes.size; i++) {
    format_hex_byte(to + 2 * i + (phase + i) / GROUP_BYTES, bytes.data[i]);
    text[i] = shown_as_text(bytes.data[i]);
  }
  return text + LINE_BYTES;
}

static void write_lines(const void *context, size_t first, size_t end, struct writer *out,
                        struct json *json) {
  (void)json;
  const struct byte_lines *lines = context;
  for (size_t offset = first * LINE_BYTES; offset < end * LINE_BYTES; offset += LINE_BYTES) {
    struct span bytes = span_from(lines->bytes, offset);
    bytes.size = min_u64(bytes.size, LINE_BYTES);
    char *to = format_text(writer_reserve(out, LINE_ROOM), " ");
    to = format_text(format_hex_digits(to, lines->address + offset, lines->address_digits), " ");
    writer_commit(out, format_text(format_line(to, bytes, lines->phase), "\n"));
  }
}

static void write_section(const struct view *view, const struct object_section *section,
                          uint64_t offset, struct span bytes) {
  write_text(view->out, "Contents of section ");
  write_name(view->out, &options.names, section->name);
  write_char(view->out, ':');
  if (options.file_offsets) {
    write_text(view->out, "  (Starting at file offset: 0x");
    write_hex(view->out, section->file_offset + offset);
    write_char(view->out, ')');
  }
  write_char(view->out, '\n');
  if (section->flags & OBJECT_SECTION_COMPRESSED && !(section->flags & OBJECT_SECTION_UNPACKED))
    write_text(view->out, " NOTE: This section is compressed, but its contents have NOT been "
                          "expanded for this dump.\n");
  struct byte_lines lines = {
      .bytes = bytes, .address = section->address + offset, .phase = offset % GROUP_BYTES};
  uint64_t ends = lines.address | (lines.address + bytes.size - 1);
  lines.address_digits = (unsigned)max_u64(
      hex_digit_count(ends & low_bits(view->object->address_bits)), FEWEST_ADDRESS_DIGITS);
  write_list(view, &lines, (bytes.size + LINE_BYTES - 1) / LINE_BYTES, write_lines);
}

static void show_section(const struct view *view, const struct object_section *section) {
  struct extent extent = chosen_extent(section);
  struct span bytes;
  struct error error;
  if (extent.start >= extent.stop)
    return;
  if (!object_section_bytes(view->object, section, &bytes, &error)) {
    report_problem(view, &error);
    return;
  }
  span_slice(bytes, extent.start, extent.stop - extent.start, &bytes);
  if (!view->json) {
    write_section(view, section, extent.start, bytes);
    return;
  }
  json_begin_object(view->json, NULL);
  json_text(view->json, "section", section->name);
  json_hex(view->json, "address", section->address + extent.start);
  json_number(view->json, "offset", section->file_offset + extent.start);
  json_bytes(view->json, "bytes", bytes);
  json_end_object(view->json);
}

void show_contents(const struct view *view) {
  if (view->json)
    json_begin_array(view->json, "dumps");
  for (uint32_t i = 0; i < view->object->section_count; i++) {
    const struct object_section *section = &view->object->sections[i];
    if (section_is_chosen(section) && section->flags & OBJECT_SECTION_CONTENTS)
      show_section(view, section);
  }
  if (view->json)
    json_end_array(view->json);
}
