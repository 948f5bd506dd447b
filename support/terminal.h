/* Colour on a terminal. */
#ifndef BINLITE_SUPPORT_TERMINAL_H
#define BINLITE_SUPPORT_TERMINAL_H

#include <stdbool.h>

#define TERMINAL_PLAIN "\033[m"
#define TERMINAL_BOLD "\033[1m"
#define TERMINAL_RED "\033[1;31m"
#define TERMINAL_MAGENTA "\033[1;35m"
#define TERMINAL_CYAN "\033[1;36m"

/* Whether DESCRIPTOR is a terminal that shows colour, and the user has not set NO_COLOR. */
bool terminal_wants_colour(int descriptor);

#endif
