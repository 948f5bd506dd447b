/* The values of numbers, character constants and strings, for #if and for the parser. */
#ifndef BINLITE_CC_PREPROCESS_LITERAL_H
#define BINLITE_CC_PREPROCESS_LITERAL_H

#include "cc/preprocess/token.h"
#include "support/buffer.h"

struct integer_literal {
  uint64_t value;
  bool is_decimal, is_unsigned;
  unsigned long_count;
};

/* What the prefix of a character constant or a string asks for. */
enum encoding { ENCODING_PLAIN, ENCODING_UTF8, ENCODING_UTF16, ENCODING_UTF32, ENCODING_WIDE };

bool is_floating_literal(const struct token *token);
struct integer_literal read_integer_literal(struct unit *unit, const struct token *token);

enum encoding literal_encoding(const struct token *token);

/* Appends the characters between TOKEN's quotes as little-endian units, with no terminator. */
void decode_literal(struct unit *unit, const struct token *token, enum encoding encoding,
                    struct buffer *units);

int64_t character_value(struct unit *unit, const struct token *token);

/* The contents of a plain string. */
const char *string_literal_text(struct unit *unit, const struct token *token);

/* Reads \uXXXX or \UXXXXXXXX and returns its end, or null if AT holds neither. */
const char *read_universal_character(const char *at, uint32_t *code);
void append_utf8(struct buffer *buffer, uint32_t code);

#endif
