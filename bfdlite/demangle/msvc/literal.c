/* The names of string literals, which hold the literal's size, a checksum and its first bytes. */
#include "bfdlite/demangle/msvc/parser.h"

#include "support/bits.h"
#include "support/byte_order.h"

/* Compilers keep 32 bytes or 32 wide characters, but some have kept more. */
enum { USUAL_BYTES = 32, MOST_BYTES = 128 };

struct literal {
  uint8_t bytes[MOST_BYTES];
  size_t kept;
  uint64_t size;
};

static uint8_t literal_byte(struct msvc_parser *parser) {
  static const char punctuation[] = ",/\\:. \n\t'-";
  if (!accept_code(parser, "?"))
    return (uint8_t)take_code(parser);
  if (accept_code(parser, "$")) {
    unsigned high = take_between(parser, 'A', 'P');
    return (uint8_t)(high << 4 | take_between(parser, 'A', 'P'));
  }
  char code = take_code(parser);
  require(parser->attempt, digit_value(code) < 36);
  return (uint8_t)(is_digit(code) ? punctuation[code - '0'] : code | 0x80);
}

/* Only wchar_t is marked. The width of char16_t and char32_t is guessed from their zero bytes:
   those of the terminator if it was kept, and else their share of the whole. */
static unsigned guess_width(const struct literal *literal) {
  size_t zeros = 0;
  size_t final_zeros = 0;
  for (size_t i = 0; i < literal->kept; i++) {
    zeros += !literal->bytes[i];
    final_zeros = literal->bytes[i] ? 0 : final_zeros + 1;
  }
  bool is_short = literal->size < USUAL_BYTES;
  if (literal->size % 4 == 0 && (is_short ? final_zeros >= 4 : zeros >= 2 * literal->kept / 3))
    return 4;
  if (literal->size % 2 == 0 && (is_short ? final_zeros >= 2 : zeros >= literal->kept / 3))
    return 2;
  return 1;
}

static void emit_escaped(struct attempt *attempt, uint64_t character) {
  static const char escapes[] = {
      ['\0'] = '0', ['\a'] = 'a', ['\b'] = 'b', ['\t'] = 't',  ['\n'] = 'n',  ['\v'] = 'v',
      ['\f'] = 'f', ['\r'] = 'r', ['"'] = '"',  ['\''] = '\'', ['\\'] = '\\',
  };
  if (character < sizeof escapes && escapes[character]) {
    emit_char(attempt, '\\');
    emit_char(attempt, escapes[character]);
  } else if (character >= ' ' && character <= '~') {
    emit_char(attempt, (char)character);
  } else {
    emit(attempt, "\\x");
    for (unsigned shift = (bit_width(character) + 7) / 8 * 8; shift; shift -= 4)
      emit_char(attempt, "0123456789ABCDEF"[character >> (shift - 4) & 15]);
  }
}

const char *msvc_string_literal(struct msvc_parser *parser) {
  static const char *const openings[] = {[1] = "\"", [2] = "u\"", [4] = "U\""};
  bool is_wide = take_between(parser, '0', '1');
  struct literal literal = {.size = msvc_unsigned(parser)};
  msvc_unsigned(parser); /* The checksum. */
  while (!accept_code(parser, "@")) {
    require(parser->attempt, literal.kept < MOST_BYTES);
    literal.bytes[literal.kept++] = literal_byte(parser);
  }

  unsigned width = is_wide ? 2 : guess_width(&literal);
  bool is_whole = literal.size <= literal.kept;
  size_t terminator = is_whole ? width : 0;
  size_t mark = emitted_length(parser->attempt);
  emit(parser->attempt, is_wide ? "L\"" : openings[width]);
  for (size_t at = 0; at + width + terminator <= literal.kept; at += width)
    emit_escaped(parser->attempt, load_uint(literal.bytes + at, width, is_wide));
  emit(parser->attempt, is_whole ? "\"" : "\"...");
  return msvc_text_since(parser, mark);
}
