/* A frame is read backwards, from its last bracket or parenthesis. */
#include "binutils/addr2line/log_frame.h"

enum { HEX_BASE = 16, MOST_HEX_DIGITS = 16 };

static bool take_suffix(struct string *text, const char *suffix) {
  size_t length = strlen(suffix);
  if (text->length < length || memcmp(text->data + text->length - length, suffix, length) != 0)
    return false;
  text->length -= length;
  return true;
}

/* Takes OPENING, hex digits and CLOSING from the end of TEXT, and returns the digits. If they are
   not all there, it takes nothing and returns none. */
static struct string take_hex(struct string *text, const char *opening, const char *closing) {
  struct string rest = *text;
  if (!take_suffix(&rest, closing))
    return (struct string){0};
  const char *end = rest.data + rest.length;
  while (rest.length && digit_value(rest.data[rest.length - 1]) < HEX_BASE)
    rest.length--;
  struct string digits = string_between(rest.data + rest.length, end);
  if (!digits.length || !take_suffix(&rest, opening))
    return (struct string){0};
  *text = rest;
  return digits;
}

static bool take_number(struct string *text, const char *opening, const char *closing,
                        uint64_t *number) {
  struct string digits = take_hex(text, opening, closing);
  *number = 0;
  for (size_t i = 0; i < digits.length; i++)
    *number = *number * HEX_BASE + digit_value(digits.data[i]);
  return digits.length && digits.length <= MOST_HEX_DIGITS;
}

static bool parse_glibc_frame(struct string text, struct log_frame *frame) {
  frame->is_from_glibc = true;
  take_suffix(&text, " ");
  frame->has_offset = take_number(&text, "+0x", ")", &frame->offset) || take_suffix(&text, "+0)");
  if (frame->has_offset) {
    const char *opening = memrchr(text.data, '(', text.length);
    if (!opening)
      return false;
    frame->symbol = string_between(opening + 1, text.data + text.length);
    text = string_between(text.data, opening);
  } else {
    take_suffix(&text, "()");
  }
  frame->before = text;
  return true;
}

/* TEXT ends with a bracket or a parenthesis. */
static bool parse_frame_at_end(struct string text, struct log_frame *frame) {
  *frame = (struct log_frame){0};
  if (take_number(&text, "[0x", "]", &frame->address))
    return parse_glibc_frame(text, frame);
  frame->build_id = take_hex(&text, " (BuildId: ", ")");
  frame->has_offset = take_number(&text, "+0x", ")", &frame->offset);
  frame->before = text;
  return frame->has_offset;
}

/* A logger may put something after the frame, such as a closing quote. */
bool parse_log_frame(struct string line, struct log_frame *frame) {
  if (!line.length || !memmem(line.data, line.length, "0x", strlen("0x")))
    return false;
  for (; line.length; line.length--) {
    char last = line.data[line.length - 1];
    if ((last == ']' || last == ')') && parse_frame_at_end(line, frame))
      return true;
  }
  return false;
}
