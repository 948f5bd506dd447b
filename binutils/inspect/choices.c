/* What the command lines of nm, size and objdump have in common. */
#include "binutils/inspect/choices.h"

#include "bfdlite/object/object.h"
#include "support/program.h"

#include <ctype.h>

int keyword_by_initial(const struct option_row *row, const char *argument,
                       const struct option_keyword *keywords) {
  for (const struct option_keyword *keyword = keywords; keyword->word; keyword++)
    if (keyword->word[0] == tolower((unsigned char)argument[0]))
      return keyword->value;
  return option_keyword(row, argument, keywords);
}

void write_supported_formats(struct writer *out) {
  write_format(out, "%s: supported targets:", program_name());
  for (size_t i = 0; object_format_name_at(i); i++)
    write_format(out, " %s", object_format_name_at(i));
  write_char(out, '\n');
}
