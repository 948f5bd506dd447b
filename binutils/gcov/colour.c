#include "binutils/gcov/colour.h"

#include "binutils/gcov/settings.h"

/* gcc's gcov also sends "erase to end of line", which our guard on a terminal would show as text.
 */
void write_colour(struct writer *out, const char *colour) {
  write_text(out, "\033[");
  write_text(out, colour);
  write_text(out, settings.colours_terminal ? "m" : "m\033[K");
}

void write_uncoloured(struct writer *out, struct string text) {
  if (settings.colours_terminal && text.length && memchr(text.data, '\033', text.length))
    write_printable(out, text);
  else
    write_string(out, text);
}
