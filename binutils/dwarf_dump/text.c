/* Formatting for the dumps. */
#include "binutils/dwarf_dump/text.h"

#include <unistd.h>

enum { PATTERN_ROOM = 1024 };

static bool is_terminal;

struct conversion {
  bool has_prefix;
  char fill, letter;
  unsigned width;
};

static char *format_conversion(char *to, struct conversion conversion, uint64_t number) {
  char *start = to;
  if (conversion.letter == 'x' && conversion.fill == '0' && !conversion.has_prefix)
    return format_hex_zeros(to, number, conversion.width);
  if (conversion.letter == 'x')
    to = conversion.has_prefix ? format_c_hex(to, number) : format_hex(to, number);
  else
    to = conversion.letter == 'd' ? format_signed(to, (int64_t)number) : format_decimal(to, number);
  size_t length = (size_t)(to - start);
  if (length >= conversion.width)
    return to;
  memmove(start + conversion.width - length, start, length);
  return format_repeated(start, conversion.fill, conversion.width - length) + length;
}

void write_numbers(struct writer *out, const char *pattern, const uint64_t *numbers) {
  char *to = writer_reserve(out, PATTERN_ROOM);
  for (; *pattern; pattern++) {
    if (*pattern != '%') {
      *to++ = *pattern;
      continue;
    }
    struct conversion conversion = {.has_prefix = *++pattern == '#'};
    pattern += conversion.has_prefix;
    conversion.fill = *pattern == '0' ? '0' : ' ';
    for (; *pattern <= '9'; pattern++)
      conversion.width = *pattern == '*' ? *numbers++ : conversion.width * 10 + (*pattern - '0');
    conversion.letter = *pattern;
    to = format_conversion(to, conversion, *numbers++);
  }
  writer_commit(out, to);
}

void guard_terminal(void) { is_terminal = isatty(STDOUT_FILENO); }

void write_file_string(struct writer *out, struct string text) {
  if (is_terminal)
    write_printable(out, text);
  else
    write_string(out, text);
}

void write_block(struct writer *out, struct span block, char delimiter) {
  char *to = writer_reserve(out, PATTERN_ROOM);
  *to = delimiter;
  writer_commit(out, format_text(format_small_decimal(to + 1, block.size), " byte block: "));
  for (size_t i = 0; i < block.size; i++) {
    uint8_t byte = block.data[i];
    unsigned digits = byte < 0x10 ? 1 : 2;
    to = writer_reserve(out, FORMAT_NUMBER_ROOM);
    memcpy(to, &hex_pairs[2 * byte + 2 - digits], 2);
    writer_commit(out, format_text(to + digits, " "));
  }
}
