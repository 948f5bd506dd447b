#include "support/terminal.h"

#include "support/descriptor.h"
#include "support/format.h"

#include <stdlib.h>
#include <unistd.h>

enum {
  ESCAPE = 0x1b,
  DELETE = 0x7f,
  CARET_BIT = 0x40,
  /* In UTF-8, the controls U+0080 to U+009F are this byte and then their own number. */
  C1_LEAD = 0xc2,
  C1_FIRST = 0x80,
  C1_END = 0xa0,
  PIECE_SIZE = 4096,
};

bool terminal_wants_colour(int descriptor) {
  const char *refusal = getenv("NO_COLOR");
  const char *kind = getenv("TERM");
  return !(refusal && *refusal) && kind && !same_text(kind, "dumb") && isatty(descriptor);
}

static char *format_visibly(char *to, uint8_t byte) {
  bool is_layout = byte == '\n' || byte == '\t' || byte == '\f';
  if ((byte < ' ' && !is_layout) || byte == DELETE) {
    *to++ = '^';
    byte ^= CARET_BIT;
  }
  *to++ = (char)byte;
  return to;
}

static char *release_held(char *to, struct terminal_guard *guard, bool is_colour) {
  for (size_t i = 0; i < guard->held_length; i++)
    to = is_colour ? format_bytes(to, &guard->held[i], 1)
                   : format_visibly(to, (uint8_t)guard->held[i]);
  guard->held_length = 0;
  return to;
}

static bool continues_colour(const struct terminal_guard *guard, uint8_t byte) {
  if (guard->held[0] != ESCAPE || guard->held_length == sizeof guard->held)
    return false;
  return guard->held_length == 1 ? byte == '['
                                 : byte == 'm' || byte == ';' || digit_value((char)byte) < 10;
}

static char *format_guarded(char *to, struct terminal_guard *guard, uint8_t byte) {
  if (guard->held_length && continues_colour(guard, byte)) {
    guard->held[guard->held_length++] = (char)byte;
    return byte == 'm' ? release_held(to, guard, true) : to;
  }
  if (guard->held_length && (uint8_t)guard->held[0] == C1_LEAD && byte >= C1_FIRST &&
      byte < C1_END) {
    guard->held_length = 0;
    return format_repeated(format_text(to, "M-^"), (char)((byte - C1_FIRST) ^ CARET_BIT), 1);
  }
  to = release_held(to, guard, false);
  if (byte != C1_LEAD && !(byte == ESCAPE && guard->allows_colour))
    return format_visibly(to, byte);
  guard->held[guard->held_length++] = (char)byte;
  return to;
}

/* The text is built on the stack, since it may be the message "out of memory". */
bool write_guarded(int descriptor, struct terminal_guard *guard, struct string text) {
  if (guard->state == GUARD_UNDECIDED)
    guard->state = isatty(descriptor) ? GUARD_ON : GUARD_OFF;
  if (guard->state == GUARD_OFF)
    return write_fully(descriptor, text.data, text.length);
  char piece[PIECE_SIZE + 2 * sizeof guard->held];
  for (size_t at = 0; at < text.length;) {
    char *to = piece;
    while (at < text.length && to < piece + PIECE_SIZE) {
      uint8_t byte = (uint8_t)text.data[at++];
      if (LIKELY(byte >= ' ' && byte < DELETE && !guard->held_length))
        *to++ = (char)byte;
      else
        to = format_guarded(to, guard, byte);
    }
    if (!write_fully(descriptor, piece, (size_t)(to - piece)))
      return false;
  }
  return true;
}
