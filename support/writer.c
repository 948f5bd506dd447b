#include "support/writer.h"

#include "support/bits.h"
#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* A batch fills a pipe, and stays in the cache while the kernel copies it. */
enum { FIRST_CAPACITY = 256, BATCH_SIZE = 64 << 10, TYPICAL_LINE = 200 };

void writer_make_room(struct writer *writer, size_t size) {
  writer_flush(writer);
  size_t used = (size_t)(writer->pos - writer->start);
  size_t capacity = (size_t)(writer->end - writer->start);
  if (capacity - used > size)
    return;
  if (size > PTRDIFF_MAX)
    out_of_memory();
  capacity =
      max_u64(used + size + 1, max_u64(capacity * 2, writer->sink ? BATCH_SIZE : FIRST_CAPACITY));
  writer->start = reallocate(writer->start, capacity, 1);
  writer->pos = writer->start + used;
  writer->end = writer->start + capacity;
}

void write_large_bytes(struct writer *writer, const void *data, size_t size) {
  if (writer->sink && size >= BATCH_SIZE / 2) {
    writer_flush(writer);
    writer->sink(writer->sink_context, (struct string){data, size});
  } else if (size) {
    writer->pos = format_bytes(writer_reserve(writer, size), data, size);
  }
}

void write_padded(struct writer *writer, uint64_t value, unsigned base, unsigned width, char fill) {
  char *to = writer_reserve(writer, (size_t)width + FORMAT_NUMBER_ROOM);
  writer->pos = format_padded(to, value, base, width, fill);
}

void write_left(struct writer *writer, const char *text, size_t width) {
  size_t length = strlen(text);
  write_bytes(writer, text, length);
  if (length < width)
    write_spaces(writer, width - length);
}

void write_right(struct writer *writer, const char *text, size_t width) {
  size_t length = strlen(text);
  if (length < width)
    write_spaces(writer, width - length);
  write_bytes(writer, text, length);
}

static bool is_control(uint8_t character) { return character < ' ' || character == 0x7f; }

/* Tests eight bytes at once: subtracting sets the top bit of each byte that was too small. */
static bool word_has_control(uint64_t word) {
  const uint64_t ones = UINT64_MAX / 0xff;
  uint64_t deletes_as_zeros = word ^ ones * 0x7f;
  return ((word - ones * ' ') | (deletes_as_zeros - ones)) & ~word & ones * 0x80;
}

size_t printable_length(struct string text) {
  const uint8_t *bytes = (const uint8_t *)text.data;
  size_t length = 0;
  while (length + 8 <= text.length && !word_has_control(load_le64(bytes + length)))
    length += 8;
  while (length < text.length && !is_control(bytes[length]))
    length++;
  return length;
}

void write_printable(struct writer *writer, struct string text) {
  while (text.length) {
    size_t plain = printable_length(text);
    write_bytes(writer, text.data, plain);
    if (plain == text.length)
      return;
    write_char(writer, '^');
    write_char(writer, (char)(text.data[plain] ^ 0x40));
    text = string_between(text.data + plain + 1, text.data + text.length);
  }
}

void write_format(struct writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_vformat(writer, format, arguments);
  va_end(arguments);
}

void write_vformat(struct writer *writer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  char *to = writer_reserve(writer, TYPICAL_LINE);
  size_t room = (size_t)(writer->end - to);
  int length = vsnprintf(to, room, format, arguments);
  if (length < 0)
    out_of_memory();
  if ((size_t)length >= room)
    vsnprintf(writer_reserve(writer, (size_t)length), (size_t)length + 1, format, again);
  writer->pos += length;
  va_end(again);
}

const char *writer_c_string(struct writer *writer) {
  *writer_reserve(writer, 0) = '\0';
  return writer->start;
}

void writer_flush(struct writer *writer) {
  struct string text = writer_text(writer);
  if (!writer->sink || text.length == 0)
    return;
  /* Cleared first, because a sink that fails reports it, and reporting flushes. */
  writer_clear(writer);
  writer->sink(writer->sink_context, text);
}

void writer_release(struct writer *writer) {
  free(writer->start);
  writer->start = writer->pos = writer->end = NULL;
}
