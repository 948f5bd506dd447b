/* The address where the program starts. */
#include "ld/output/output.h"
#include "ld/relocate/address.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

#include <inttypes.h>

void choose_entry(struct link *link) {
  const char *name = entry_name(link);
  if (!name && !is_executable(link))
    return;
  const struct symbol *symbol = find_named_symbol(link, name ? name : "start");
  if (symbol && symbol->state == SYMBOL_DEFINED) {
    link->addresses.entry = pointer_to(link, symbol, 0);
  } else if (!name || !parse_number(name, 0, &link->addresses.entry)) {
    const struct output_section *text = find_output_section(link, ".text");
    link->addresses.entry = text && text->is_present && is_executable(link) ? text->address : 0;
    if ((name && is_executable(link) && !link->raw_format) || link->settings->entry)
      link_warning(link, "cannot find entry symbol %s; defaulting to %0*" PRIx64, name,
                   (int)link->word_size * 2, link->addresses.entry);
  }
}
