/* Writing to a terminal: colour, and the guard that keeps text from a file from driving it. */
#ifndef BINLITE_SUPPORT_TERMINAL_H
#define BINLITE_SUPPORT_TERMINAL_H

#include "support/string.h"

#define TERMINAL_PLAIN "\033[m"
#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_RED "\033[1;31m"
#define TERMINAL_MAGENTA "\033[1;35m"
#define TERMINAL_CYAN "\033[1;36m"

/* Whether DESCRIPTOR is a terminal that shows colour, and the user has not set NO_COLOR. */
bool terminal_wants_colour(int descriptor);

/* Remembers a sequence that one piece of text began and the next may end. Start it zeroed. */
struct terminal_guard {
  bool allows_colour; /* Lets "ESC [ ... m" through, for a program that colours its own text. */
  uint8_t held_length;
  char held[30];
};

/* Writes TEXT with its control characters made visible: ^[ for escape, and M-^[ for U+009B, which
   terminals also obey. Tabs, line breaks and form feeds stay. On failure, errno says why. */
bool terminal_write(int descriptor, struct terminal_guard *guard, struct string text);

#endif
