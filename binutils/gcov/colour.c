#include "binutils/gcov/colour.h"

#include "binutils/gcov/settings.h"

/* gcc's gcov also clears the rest of the row, which the guard on a terminal does not let through.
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
