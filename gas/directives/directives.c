/* Finding a directive by its name. */
#include "gas/directives/directives.h"

#include "gas/debug/call_frames.h"
#include "gas/debug/line_table.h"
#include "gas/debug/stabs.h"
#include "gas/lexer.h"
#include "gas/listing/listing.h"
#include "gas/messages.h"
#include "support/spelling.h"

enum { LONGEST_NAME = 32, EXPECTED_COUNT = 400 };

/* A later table's rows replace those of an earlier one. */
static void add_directives(struct assembler *as, const struct directive *table) {
  for (const struct directive *row = table; row && row->name; row++)
    name_map_insert(&as->directives, string_of(row->name))->pointer = (void *)row;
}

void directives_init(struct assembler *as) {
  static const struct directive *const generic[] = {
      conditional_directives, control_directives, data_directives,    section_directives,
      space_directives,       symbol_directives,  macro_directives,   call_frame_directives,
      line_directives,        stabs_directives,   listing_directives,
  };
  name_map_reserve(&as->directives, EXPECTED_COUNT);
  for (size_t i = 0; i < COUNT_OF(generic); i++)
    add_directives(as, generic[i]);
  for (const struct directive *const *table = as->format->directives; *table; table++)
    add_directives(as, *table);
  add_directives(as, as->target->directives);
}

const struct directive *find_directive(const struct assembler *as, struct string name) {
  const struct name_entry *entry = name_map_find(&as->directives, name);
  if (LIKELY(entry))
    return entry->pointer;
  char lowered[LONGEST_NAME];
  if (name.length > sizeof lowered)
    return NULL;
  for (size_t i = 0; i < name.length; i++)
    lowered[i] = lower_case(name.data[i]);
  entry = name_map_find(&as->directives, (struct string){lowered, name.length});
  return entry ? entry->pointer : NULL;
}

void reject_directive(struct assembler *as, struct string name) {
  struct spelling_search search = {.typed = name};
  for (size_t i = 0; i < as->directives.capacity; i++) {
    const struct name_entry *entry = &as->directives.slots[i];
    if (entry->name)
      spelling_consider(&search, (struct string){entry->name, entry->length});
  }
  if (search.best.length)
    error_in_statement(as, "unknown pseudo-op: `%.*s'; did you mean `%.*s'?",
                       STRING_ARGUMENTS(name), STRING_ARGUMENTS(search.best));
  else
    error_in_statement(as, "unknown pseudo-op: `%.*s'", STRING_ARGUMENTS(name));
}

void directive_ignore(struct assembler *as, int unused) {
  (void)unused;
  skip_statement(as);
}
