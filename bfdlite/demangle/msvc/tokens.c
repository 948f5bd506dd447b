/* The smallest pieces: numbers, codes from a table, back references, and the joining of text. */
#include "bfdlite/demangle/msvc/parser.h"

const char *msvc_text_since(struct msvc_parser *parser, size_t mark) {
  emit_char(parser->attempt, '\0');
  return parser->attempt->start + mark;
}

const char *msvc_join(struct msvc_parser *parser, const char *const *parts) {
  size_t mark = emitted_length(parser->attempt);
  for (; *parts; parts++)
    emit(parser->attempt, *parts);
  return msvc_text_since(parser, mark);
}

/* The digits stand for 1 to 10. Any other value is hex in the letters A to P, ended by @. */
uint64_t msvc_unsigned(struct msvc_parser *parser) {
  if (is_digit(next_code(parser)))
    return take_between(parser, '0', '9') + 1;
  uint64_t value = 0;
  while (!accept_code(parser, "@"))
    value = value << 4 | take_between(parser, 'A', 'P');
  return value;
}

static const char *decimal(struct msvc_parser *parser, bool negative, uint64_t magnitude) {
  size_t mark = emitted_length(parser->attempt);
  emit(parser->attempt, negative ? "-" : "");
  emit_decimal(parser->attempt, magnitude);
  return msvc_text_since(parser, mark);
}

const char *msvc_number(struct msvc_parser *parser) {
  bool negative = accept_code(parser, "?");
  return decimal(parser, negative, msvc_unsigned(parser));
}

const char *msvc_offset(struct msvc_parser *parser) {
  bool negated = accept_code(parser, "?");
  uint32_t bits = (uint32_t)msvc_unsigned(parser);
  bool wrapped = bits > INT32_MAX;
  return decimal(parser, negated != wrapped, wrapped ? 0 - bits : bits);
}

const char *msvc_number_list(struct msvc_parser *parser, const char *first, unsigned count,
                             const char *(*number)(struct msvc_parser *)) {
  const char *list = first;
  for (; count; count--)
    list = list ? JOIN(parser, list, ", ", number(parser)) : number(parser);
  return list;
}

const char *msvc_look_up(struct msvc_parser *parser, const struct msvc_spelling *table) {
  while (table->code && !accept_code(parser, table->code))
    table++;
  return table->text;
}

const char *msvc_recall(struct msvc_parser *parser, const struct msvc_history *history) {
  unsigned index = take_between(parser, '0', '9');
  require(parser->attempt, index < history->count);
  return history->items[index];
}
