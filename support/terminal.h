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

/* Watches one descriptor. A zeroed guard turns itself on if that is a terminal. */
struct terminal_guard {
  enum { GUARD_UNDECIDED, GUARD_ON, GUARD_OFF } state;
  bool allows_colour; /* Lets "ESC [ ... m" through, for a program that colours its own text. */
  /* The start of a sequence that the next piece of text may end. */
  uint8_t held_length;
  char held[30];
};

/* Like write_fully. If the guard is on, control characters are made visible: ^[ for escape, and
   M-^[ for U+009B, which terminals also obey. Tabs, line breaks and form feeds stay. */
bool write_guarded(int descriptor, struct terminal_guard *guard, struct string text);

#endif
