#include "binutils/windres/code_page.h"

#include "support/named_value.h"
#include "support/utf8.h"

#include <iconv.h>
#include <stdio.h>

enum { JAPANESE = 932, SIMPLIFIED_CHINESE = 936, KOREAN = 949, TRADITIONAL_CHINESE = 950 };
enum direction { TO_UNITS, FROM_UNITS };

/* Any other is "CP" and its number. */
static const struct named_value names[] = {
    {CODE_PAGE_UTF8, "UTF-8"},
    {SIMPLIFIED_CHINESE, "GBK"},
    {TRADITIONAL_CHINESE, "BIG5"},
    {54936, "GB18030"},
    {20866, "KOI8-R"},
    {20127, "ASCII"},
    {28591, "ISO-8859-1"},
    {28592, "ISO-8859-2"},
    {28605, "ISO-8859-15"},
    {10000, "MACINTOSH"},
    {0},
};

bool is_lead_byte(uint8_t byte, unsigned code_page) {
  if (code_page == JAPANESE) /* Between its two ranges are katakana of one byte. */
    return (byte > 0x80 && byte < 0xa0) || byte >= 0xe0;
  return byte > 0x80 && (code_page == SIMPLIFIED_CHINESE || code_page == KOREAN ||
                         code_page == TRADITIONAL_CHINESE);
}

/* Opening a converter loads a library, so the last of each direction is kept. Null on failure. */
static iconv_t converter_for(unsigned code_page, enum direction direction) {
  static struct open_converter {
    unsigned code_page;
    iconv_t converter;
  } latest[FROM_UNITS + 1];
  struct open_converter *kept = &latest[direction];
  if (kept->code_page == code_page)
    return kept->converter;
  if (kept->converter)
    iconv_close(kept->converter);
  char numbered[sizeof "CP4294967295"];
  snprintf(numbered, sizeof numbered, "CP%u", code_page);
  const char *name = name_of_value(names, code_page) ? name_of_value(names, code_page) : numbered;
  iconv_t opened =
      direction == TO_UNITS ? iconv_open("UTF-16LE", name) : iconv_open(name, "UTF-16LE");
  *kept = (struct open_converter){code_page, (intptr_t)opened == -1 ? NULL : opened};
  return kept->converter;
}

/* Takes from TEXT all that can be converted. */
static void convert(struct buffer *out, struct string *text, iconv_t converter) {
  enum { MOST_GROWTH = 4 };
  size_t room = text->length * MOST_GROWTH;
  char *at = (char *)buffer_reserve(out, room);
  char *from = (char *)text->data;
  iconv(converter, &from, &text->length, &at, &room);
  iconv(converter, NULL, NULL, &at, &room); /* A letter may be waiting for an accent. */
  text->data = from;
  out->size = (size_t)((uint8_t *)at - out->data);
}

static void append_code_point(struct buffer *units, uint32_t code) {
  enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };
  if (code > UINT16_MAX) {
    code -= UINT16_MAX + 1;
    buffer_append_uint(units, HIGH_SURROGATE + (code >> SURROGATE_BITS), 2, false);
    code = LOW_SURROGATE + code % (1U << SURROGATE_BITS);
  }
  buffer_append_uint(units, code, 2, false);
}

/* Converts what needs no table, and returns the rest. */
static struct string append_plain(struct buffer *units, struct string text, unsigned code_page) {
  enum { FIRST_OF_LATIN_1 = 0xa0 };
  buffer_reserve(units, 2 * text.length);
  for (size_t length; text.length; text.data += length, text.length -= length) {
    uint32_t code = (uint8_t)text.data[0];
    length = code <= INT8_MAX || (code_page == CODE_PAGE_WESTERN && code >= FIRST_OF_LATIN_1);
    if (!length && code_page == CODE_PAGE_UTF8)
      length = utf8_decode(text, &code);
    if (!length)
      break;
    append_code_point(units, code);
  }
  return text;
}

bool append_from_code_page(struct buffer *units, struct string text, unsigned code_page) {
  text = append_plain(units, text, code_page);
  iconv_t converter =
      text.length && code_page != CODE_PAGE_UTF8 ? converter_for(code_page, TO_UNITS) : NULL;
  while (converter && text.length) {
    convert(units, &text, converter);
    if (!text.length || code_page != CODE_PAGE_WESTERN)
      break;
    /* Windows gives each of this page's five unused bytes the character with its number. */
    append_code_point(units, (uint8_t)*text.data++);
    text.length--;
  }
  return text.length == 0;
}

bool append_in_code_page(struct buffer *bytes, struct span units, unsigned code_page) {
  struct string text = {(const char *)units.data, units.size};
  iconv_t converter = converter_for(code_page, FROM_UNITS);
  if (converter)
    convert(bytes, &text, converter);
  return text.length == 0;
}
