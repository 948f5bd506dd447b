#include "support/terminal.h"

#include "support/string.h"

#include <stdlib.h>
#include <unistd.h>

bool terminal_wants_colour(int descriptor) {
  const char *refusal = getenv("NO_COLOR");
  const char *kind = getenv("TERM");
  return !(refusal && *refusal) && kind && !same_text(kind, "dumb") && isatty(descriptor);
}
