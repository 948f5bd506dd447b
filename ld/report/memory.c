/* How full the memory regions are, and what fills one that has overflowed. */
#include "ld/layout/layout.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "support/sort.h"

#include <inttypes.h>

enum { LARGEST_LISTED = 10 };

static void print_size(struct writer *out, uint64_t size) {
  static const char *const units[] = {" B", "KB", "MB", "GB"};
  size_t unit = 0;
  for (; unit + 1 < COUNT_OF(units) && size % 1024 == 0; unit++)
    size /= 1024;
  write_format(out, unit ? "%10" PRIu64 " %s" : " %10" PRIu64 "%s", size, units[unit]);
}

void print_memory_usage(const struct link *link, struct writer *out) {
  write_text(out, "Memory region         Used Size  Region Size  %age Used\n");
  for (size_t i = 0; i < link->script.regions.count; i++) {
    const struct region *region = link->script.regions.items[i];
    uint64_t used = region->current - region->origin;
    write_format(out, "%16s: ", region->name);
    print_size(out, used);
    print_size(out, region->length);
    if (region->length)
      write_format(out, "    %6.2f%%", (double)used * 100 / (double)region->length);
    write_char(out, '\n');
  }
}

static bool takes_room_in(const struct output_section *output, const struct region *region) {
  return is_loaded(output) && (output->region == region ||
                               (output->load_region == region && output->type != SHT_NOBITS));
}

static const struct symbol *largest_symbol_in(const struct input_section *section) {
  const struct symbol *largest = NULL;
  for (uint32_t i = 1; i < section->file->symbol_count; i++) {
    const struct symbol *symbol = section->file->symbols[i];
    if (symbol->section == section && symbol->size > (largest ? largest->size : 0))
      largest = symbol;
  }
  return largest;
}

static int compare_sizes(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64((*(struct input_section *const *)b)->size,
                     (*(struct input_section *const *)a)->size);
}

void report_largest_contents(struct link *link, const struct region *region) {
  struct section_list sections = {0};
  for (size_t i = 0; i < link->outputs.count; i++) {
    const struct output_section *output = link->outputs.items[i];
    for (size_t j = 0; takes_room_in(output, region) && j < output->members.count; j++)
      if (output->members.items[j]->size)
        VECTOR_PUSH(&sections, output->members.items[j]);
  }
  sort_stable((void *)sections.items, sections.count, sizeof *sections.items, compare_sizes, NULL);
  struct writer text = {0};
  for (size_t i = 0; i < min_u64(sections.count, LARGEST_LISTED); i++) {
    const struct input_section *section = sections.items[i];
    const struct symbol *symbol = largest_symbol_in(section);
    write_format(&text, "\n%10" PRIu64 "  %s of %s", section->size, section->name,
                 input_name(link, section->file));
    if (symbol)
      write_format(&text, ", with `%s' (%" PRIu64 ")", shown_name(link, symbol), symbol->size);
  }
  if (sections.count)
    report_note("hint: the largest contents of `%s', in bytes:%s", region->name,
                writer_c_string(&text));
  writer_release(&text);
  VECTOR_RELEASE(&sections);
}
