/* The buffered writer that all text goes through. It either collects text in memory or passes it
   on to a sink in large pieces. */
#ifndef BINLITE_SUPPORT_WRITER_H
#define BINLITE_SUPPORT_WRITER_H

#include "support/format.h"
#include "support/string.h"

#include <stdarg.h>

typedef void writer_sink(void *context, struct string text);

/* A zeroed writer collects in memory. */
struct writer {
  char *start, *pos, *end;
  writer_sink *sink;
  void *sink_context;
};

void writer_make_room(struct writer *writer, size_t size);

/* For a hot loop: reserve room for a whole line, fill it with format_ calls, and commit its end. */
static inline char *writer_reserve(struct writer *writer, size_t size) {
  if (UNLIKELY((size_t)(writer->end - writer->pos) <= size))
    writer_make_room(writer, size);
  return writer->pos;
}

static inline void writer_commit(struct writer *writer, char *end) { writer->pos = end; }

void write_large_bytes(struct writer *writer, const void *data, size_t size);

static inline void write_bytes(struct writer *writer, const void *data, size_t size) {
  if (LIKELY((size_t)(writer->end - writer->pos) > size))
    writer->pos = format_bytes(writer->pos, data, size);
  else
    write_large_bytes(writer, data, size);
}

static inline void write_char(struct writer *writer, char character) {
  char *to = writer_reserve(writer, 1);
  *to = character;
  writer->pos = to + 1;
}

static inline void write_text(struct writer *writer, const char *text) {
  write_bytes(writer, text, strlen(text));
}

static inline void write_string(struct writer *writer, struct string text) {
  if (text.length)
    write_bytes(writer, text.data, text.length);
}

static inline void write_spaces(struct writer *writer, size_t count) {
  writer->pos = format_repeated(writer_reserve(writer, count), ' ', count);
}

/* "%x". */
static inline void write_hex(struct writer *writer, uint64_t value) {
  writer->pos = format_hex(writer_reserve(writer, FORMAT_NUMBER_ROOM), value);
}

/* "%0*x", for a WIDTH up to 16. */
static inline void write_hex_zeros(struct writer *writer, uint64_t value, unsigned width) {
  writer->pos = format_hex_zeros(writer_reserve(writer, FORMAT_NUMBER_ROOM), value, width);
}

/* "%u". */
static inline void write_decimal(struct writer *writer, uint64_t value) {
  writer->pos = format_decimal(writer_reserve(writer, FORMAT_NUMBER_ROOM), value);
}

/* "%d". */
static inline void write_signed(struct writer *writer, int64_t value) {
  writer->pos = format_signed(writer_reserve(writer, FORMAT_NUMBER_ROOM), value);
}

/* See format_padded. */
void write_padded(struct writer *writer, uint64_t value, unsigned base, unsigned width, char fill);

void write_left(struct writer *writer, const char *text, size_t width);  /* "%-*s" */
void write_right(struct writer *writer, const char *text, size_t width); /* "%*s" */

/* For a name from a file: a control character is shown in caret form, such as ^[ for escape. */
void write_printable(struct writer *writer, struct string text);

/* How much of TEXT comes before its first control character. */
size_t printable_length(struct string text);

/* For headings and messages, not for loops over symbols, relocations or instructions. */
void write_format(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void write_vformat(struct writer *writer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* What has been written and not yet passed on. */
static inline struct string writer_text(const struct writer *writer) {
  return string_between(writer->start, writer->pos);
}

/* The same with a NUL after it. It is good until the next write. */
const char *writer_c_string(struct writer *writer);

static inline void writer_clear(struct writer *writer) { writer->pos = writer->start; }

/* Passes the text on to the sink, if there is one. */
void writer_flush(struct writer *writer);
void writer_release(struct writer *writer);

#endif
