#include "binutils/windres/print.h"

#include "binutils/windres/script.h"
#include "support/bits.h"

void print_line(struct printer *printer, const char *words) {
  write_char(&printer->out, '\n');
  write_spaces(&printer->out, 2 * (size_t)printer->depth);
  write_text(&printer->out, words);
}

void print_begin(struct printer *printer) {
  print_line(printer, "BEGIN");
  if (++printer->depth >= NESTING_LIMIT)
    cursor_fail(&printer->data);
}

void print_end(struct printer *printer) {
  printer->depth--;
  print_line(printer, "END");
}

/* A `?' is escaped after another, lest the preprocessor see a trigraph. */
static void print_character(struct writer *out, unsigned code, unsigned previous, bool is_wide) {
  static const char controls[] = "\n\r\t\\";
  static const char letters[] = "nrt\\";
  const char *control = code && code <= INT8_MAX ? strchr(controls, (int)code) : NULL;
  if (control) {
    write_char(out, '\\');
    write_char(out, letters[control - controls]);
  } else if (code == '"') {
    write_text(out, "\"\"");
  } else if (code >= ' ' && code <= '~' && !(code == '?' && previous == '?')) {
    write_char(out, (char)code);
  } else {
    write_text(out, "\\x");
    write_hex_zeros(out, code, is_wide ? 4 : 2);
  }
}

void print_text(struct printer *printer, struct span units) {
  bool is_wide = false;
  for (size_t at = 0; at < units.size; at += sizeof(uint16_t))
    is_wide |= load_le16(units.data + at) > INT8_MAX;
  write_text(&printer->out, is_wide ? "L\"" : "\"");
  unsigned previous = 0;
  for (size_t at = 0; at < units.size; at += sizeof(uint16_t)) {
    print_character(&printer->out, load_le16(units.data + at), previous, is_wide);
    previous = load_le16(units.data + at);
  }
  write_char(&printer->out, '"');
}

void print_id(struct printer *printer, struct resource_id id) {
  if (id.name.data)
    print_text(printer, id.name);
  else
    write_decimal(&printer->out, id.number);
}

void print_decimal(struct printer *printer, int64_t value) {
  write_text(&printer->out, ", ");
  write_signed(&printer->out, value);
}

void print_hex(struct printer *printer, uint32_t value) {
  write_text(&printer->out, ", 0x");
  write_hex(&printer->out, value);
}

void print_flags(struct printer *printer, unsigned flags, const struct named_value *table) {
  for (; table->name; table++) {
    if (!(flags & table->value))
      continue;
    write_text(&printer->out, ", ");
    write_text(&printer->out, table->name);
    flags &= ~table->value;
  }
  if (flags)
    cursor_fail(&printer->data);
}

void print_attributes(struct printer *printer) {
  const struct resource *resource = printer->resource;
  if (resource->memory_flags & PRELOAD)
    write_text(&printer->out, " PRELOAD");
  if (resource->version)
    write_format(&printer->out, " VERSION %u", (unsigned)resource->version);
  if (resource->characteristics)
    write_format(&printer->out, " CHARACTERISTICS %u", (unsigned)resource->characteristics);
}

void print_heading(struct printer *printer, const char *keyword) {
  print_id(printer, printer->resource->name);
  write_char(&printer->out, ' ');
  if (keyword)
    write_text(&printer->out, keyword);
  else
    print_id(printer, printer->resource->type);
  print_attributes(printer);
}

void skip_padding(const struct printer *printer, struct cursor *cursor) {
  size_t offset = (size_t)(cursor->pos - printer->resource->data.data);
  cursor_take(cursor, min_u64(align_up(offset, 4) - offset, cursor_remaining(cursor)));
}

static bool is_text(struct span data) {
  enum { MOSTLY = 8 };
  size_t odd = 0;
  for (size_t i = 0; i < data.size; i++)
    odd += (data.data[i] < ' ' || data.data[i] > '~') && data.data[i] != '\n' &&
           data.data[i] != '\r' && data.data[i] != '\t';
  return odd <= data.size / MOSTLY;
}

/* These two print one line, and return how many bytes that has taken. */
static size_t print_byte_string(struct writer *out, struct span data) {
  enum { LONGEST = 100 };
  size_t count = 0;
  write_char(out, '"');
  for (unsigned previous = 0; count < min_u64(data.size, LONGEST) && previous != '\n'; count++) {
    print_character(out, data.data[count], previous, false);
    previous = data.data[count];
  }
  write_char(out, '"');
  return count;
}

static size_t print_longs(struct writer *out, struct span data) {
  enum { LONGEST = 32 };
  size_t count = 0;
  for (; count + sizeof(uint32_t) <= min_u64(data.size, LONGEST); count += sizeof(uint32_t)) {
    write_text(out, count ? ", 0x" : "0x");
    write_hex_zeros(out, load_le32(data.data + count), 8);
    write_char(out, 'L');
  }
  return count;
}

void print_raw_data(struct printer *printer, struct span data) {
  bool as_text = is_text(data);
  print_begin(printer);
  while (data.size) {
    print_line(printer, "");
    bool as_string = as_text || data.size < sizeof(uint32_t);
    data = span_from(data, (as_string ? print_byte_string : print_longs)(&printer->out, data));
    if (data.size)
      write_char(&printer->out, ',');
  }
  print_end(printer);
}

static bool print_in_full(struct printer *printer) {
  static void (*const printers[])(struct printer * printer) = {
      [RT_MENU] = print_menu,           [RT_DIALOG] = print_dialog,
      [RT_STRING] = print_string_table, [RT_ACCELERATOR] = print_accelerators,
      [RT_VERSION] = print_version,
  };
  struct resource_id type = printer->resource->type;
  if (type.name.data || type.number >= COUNT_OF(printers) || !printers[type.number] ||
      printer->resource->data.size == 0)
    return false;
  printer->data = cursor_over(printer->resource->data, false);
  printers[type.number](printer);
  /* Other compilers leave zeros after a template. */
  while (!cursor_at_end(&printer->data) && *printer->data.pos == 0)
    printer->data.pos++;
  return !printer->data.failed && cursor_at_end(&printer->data);
}

static void print_as_raw(struct printer *printer) {
  const struct resource *resource = printer->resource;
  writer_clear(&printer->out);
  print_heading(printer, resource_id_is(resource->type, RT_RCDATA) ? "RCDATA" : NULL);
  print_raw_data(printer, resource->data);
}

void print_script(struct writer *out, const struct resource_list *list) {
  enum { SUBLANGUAGE_UNIT = 1 << 10 };
  struct printer printer = {0};
  for (size_t i = 0; i < list->count; i++) {
    const struct resource *resource = printer.resource = &list->items[i];
    if (i)
      write_char(out, '\n');
    if (i == 0 || resource->language != resource[-1].language)
      write_format(out, "LANGUAGE %d, %d\n\n", resource->language % SUBLANGUAGE_UNIT,
                   resource->language / SUBLANGUAGE_UNIT);
    if (!print_in_full(&printer))
      print_as_raw(&printer);
    write_string(out, writer_text(&printer.out));
    write_char(out, '\n');
    writer_clear(&printer.out);
  }
  writer_release(&printer.out);
}
