/* Which sections, and which addresses in them, the command line asks for. */
#include "binutils/objdump/objdump.h"
#include "support/bits.h"
#include "support/diagnostics.h"

#include <stdatomic.h>

static atomic_bool found_a_section;

bool section_is_chosen(const struct object_section *section) {
  for (size_t i = 0; i < options.sections.count; i++) {
    if (same_text(options.sections.items[i], section->name)) {
      atomic_store(&found_a_section, true);
      return true;
    }
  }
  return !options.sections.count;
}

void report_missing_sections(void) {
  for (size_t i = 0; i < options.sections.count && !atomic_load(&found_a_section); i++)
    report_error("section '%s' mentioned in a -j option, but not found in any input file",
                 options.sections.items[i]);
}

static uint64_t offset_within(const struct object_section *section, uint64_t address) {
  return address < section->address ? 0 : min_u64(address - section->address, section->size);
}

struct extent chosen_extent(const struct object_section *section) {
  return (struct extent){offset_within(section, options.start),
                         options.has_stop ? offset_within(section, options.stop) : section->size};
}
