/* The segments: those that PHDRS lists, or else the ones that GNU ld would make. */
#include "ld/elf/output.h"
#include "ld/layout/state.h"
#include "ld/report/messages.h"
#include "support/sort.h"

enum { STACK_ALIGNMENT = 16 };

uint64_t headers_size(const struct link *link) {
  return elf_header_size(link->encoding) +
         link->layout->segment_room * elf_segment_entry_size(link->encoding);
}

struct segment *add_segment(struct link *link, uint32_t type, uint32_t flags,
                            struct output_section *output) {
  VECTOR_PUSH(&link->segments, (struct segment){.header = {.type = type, .flags = flags}});
  struct segment *segment = &VECTOR_LAST(&link->segments);
  if (output)
    VECTOR_PUSH(&segment->sections, output);
  return segment;
}

static uint32_t permissions_of(const struct output_section *output) {
  return PF_R | (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

static bool is_paged(const struct link *link) { return link->settings->paging == PAGING_NORMAL; }

static bool is_plain_zeros(const struct output_section *output) {
  return output->type == SHT_NOBITS && !(output->flags & SHF_TLS);
}

/* At one address, empty sections come first, and zeros last. */
static int rank_at_address(const struct output_section *output) {
  return !occupied_size(output) ? 0 : is_plain_zeros(output) ? 2 : 1;
}

static int compare_load_addresses(const void *a, const void *b, void *context) {
  (void)context;
  const struct output_section *left = *(struct output_section *const *)a;
  const struct output_section *right = *(struct output_section *const *)b;
  int order = compare_u64(left->load_address, right->load_address);
  order = order ? order : compare_u64(left->address, right->address);
  return order ? order : rank_at_address(left) - rank_at_address(right);
}

static void sort_by_load_address(struct output_list *outputs) {
  sort_stable((void *)outputs->items, outputs->count, sizeof *outputs->items,
              compare_load_addresses, NULL);
}

static bool can_join(const struct link *link, const struct segment *segment,
                     const struct output_section *output) {
  const struct output_section *last = VECTOR_LAST(&segment->sections);
  uint64_t page = link->max_page_size;
  uint64_t end = last->load_address + occupied_size(last);
  if (last->load_address - last->address != output->load_address - output->address ||
      output->load_address < end || output->region != last->region)
    return false;
  if (is_paged(link) && align_down(end - 1, page) == align_down(output->load_address, page))
    return true;
  if (align_up(end, page) < align_down(output->load_address, page) ||
      (is_plain_zeros(last) && !is_plain_zeros(output)))
    return false;
  uint32_t differences = segment->header.flags ^ permissions_of(output);
  return !is_paged(link) || !((separates_code(link) && differences & PF_X) ||
                              (differences & PF_W && output->flags & SHF_WRITE));
}

/* The headers are loaded if there is room for them in the first section's page, or if the script
   has asked for their size. */
static bool loads_headers(const struct link *link, const struct output_section *first) {
  uint64_t size = headers_size(link);
  if (!is_paged(link) || first->load_address < size || first->address < size)
    return false;
  return link->script.uses_header_size ||
         first->load_address % link->max_page_size >= size % link->max_page_size;
}

/* Code that must have its pages to itself leaves the headers a segment of their own. */
static struct segment *add_first_load(struct link *link, struct output_section *output) {
  bool has_headers = loads_headers(link, output);
  uint64_t page = link->max_page_size;
  uint64_t start = align_down(output->address - headers_size(link), page);
  uint64_t load_start = align_down(output->load_address - headers_size(link), page);
  bool shares_page = align_down(load_start + headers_size(link) - 1, page) ==
                     align_down(output->load_address, page);
  bool is_apart = has_headers && !link->settings->joins_constants && separates_code(link) &&
                  output->traits & TRAIT_CODE && (load_start || !shares_page);
  struct segment *segment = add_segment(link, PT_LOAD, PF_R, is_apart ? NULL : output);
  segment->has_file_header = segment->has_program_headers = has_headers;
  if (!is_apart)
    return segment;
  segment->header.address = start;
  segment->header.load_address = shares_page ? load_start - page : load_start;
  return add_segment(link, PT_LOAD, 0, output);
}

static void add_loads(struct link *link, const struct output_list *sorted) {
  struct segment *segment = NULL;
  for (size_t i = 0; i < sorted->count; i++) {
    struct output_section *output = sorted->items[i];
    if (is_thread_zeros(output))
      continue;
    if (segment && can_join(link, segment, output))
      VECTOR_PUSH(&segment->sections, output);
    else
      segment = segment ? add_segment(link, PT_LOAD, 0, output) : add_first_load(link, output);
    segment->header.flags |= permissions_of(output);
  }
}

/* Notes that follow each other with the same alignment share a segment. */
static void add_notes(struct link *link, const struct output_list *sorted) {
  const struct output_section *last = NULL;
  for (size_t i = 0; i < sorted->count; i++) {
    struct output_section *output = sorted->items[i];
    if (output->type != SHT_NOTE)
      continue;
    if (last && last->alignment == output->alignment &&
        align_up(last->load_address + last->size, last->alignment) == output->load_address)
      VECTOR_PUSH(&VECTOR_LAST(&link->segments).sections, output);
    else
      add_segment(link, PT_NOTE, PF_R, output);
    last = output;
  }
}

static bool is_thread_local(const struct output_section *output) {
  return is_loaded(output) && output->flags & SHF_TLS;
}

static void list_thread_sections(const struct link *link, struct segment *segment) {
  for (size_t i = 0; i < link->outputs.count; i++)
    if (is_thread_local(link->outputs.items[i]))
      VECTOR_PUSH(&segment->sections, link->outputs.items[i]);
}

static void add_tls(struct link *link, bool is_final) {
  struct segment *segment = NULL;
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!is_thread_local(output))
      continue;
    if (segment && is_final && !is_thread_local(link->outputs.items[i - 1]))
      report_error("TLS sections are not adjacent: `%s' lies between `%s' and `%s'",
                   link->outputs.items[i - 1]->name, VECTOR_LAST(&segment->sections)->name,
                   output->name);
    segment = segment ? segment : add_segment(link, PT_TLS, PF_R, NULL);
    VECTOR_PUSH(&segment->sections, output);
  }
}

/* The protected part has to start a loaded segment. */
static void add_relro(struct link *link) {
  for (size_t i = 0; i < link->segments.count; i++) {
    const struct segment *load = &link->segments.items[i];
    struct output_section *output =
        load->header.type == PT_LOAD && load->sections.count ? load->sections.items[0] : NULL;
    if (output && output->address >= link->addresses.relro_start &&
        output->address < link->addresses.relro_end) {
      add_segment(link, PT_GNU_RELRO, PF_R, output);
      return;
    }
  }
}

static void add_for_table(struct link *link, uint32_t type, const struct input_section *table) {
  if (section_is_used(table) && is_loaded(table->output))
    add_segment(link, type, permissions_of(table->output) & ~(uint32_t)PF_X, table->output);
}

static void make_default_segments(struct link *link, bool is_final) {
  struct output_list sorted = {0};
  for (size_t i = 0; i < link->outputs.count; i++)
    if (is_loaded(link->outputs.items[i]))
      VECTOR_PUSH(&sorted, link->outputs.items[i]);
  sort_by_load_address(&sorted);
  struct output_section *interpreter = find_output_section(link, ".interp");
  if (interpreter && interpreter->is_present && is_loaded(interpreter)) {
    if (loads_headers(link, sorted.items[0]))
      add_segment(link, PT_PHDR, PF_R, NULL)->has_program_headers = true;
    add_segment(link, PT_INTERP, PF_R, interpreter);
  }
  add_loads(link, &sorted);
  add_for_table(link, PT_DYNAMIC, link->synthetic.dynamic);
  add_notes(link, &sorted);
  add_tls(link, is_final);
  if (section_is_used(link->synthetic.properties) &&
      same_text(link->synthetic.properties->output->name, link->synthetic.properties->name))
    add_for_table(link, PT_GNU_PROPERTY, link->synthetic.properties);
  add_for_table(link, PT_GNU_EH_FRAME, link->synthetic.frame_index);
  add_for_table(link, PT_GNU_SFRAME, link->synthetic.sframe);
  if (link->has_stack_segment)
    add_segment(link, PT_GNU_STACK, PF_R | PF_W | (link->has_executable_stack ? PF_X : 0), NULL);
  add_relro(link);
  if (link->target->add_segments)
    link->target->add_segments(link);
  VECTOR_RELEASE(&sorted);
}

static void assign_to_named(struct link *link, struct output_section *output, const char *name,
                            bool is_final) {
  const struct name_entry *entry = name_map_find(&link->script.segments_by_name, string_of(name));
  struct segment *segment = entry ? &link->segments.items[entry->number] : NULL;
  if (!segment && is_final && !same_text(name, "NONE"))
    report_error("section `%s' assigned to non-existent phdr `%s'", output->name, name);
  if (segment && (output->description.segment_names.count || segment->header.type != PT_INTERP)) {
    VECTOR_PUSH(&segment->sections, output);
    segment->header.flags |= permissions_of(output);
  }
}

/* The sections before the first that names a segment are in that one's. */
static const struct string_list *first_segment_names(const struct link *link) {
  for (size_t i = 0; i < link->layout->order.count; i++) {
    const struct string_list *names = &link->layout->order.items[i]->description.segment_names;
    if (names->count && !same_text(names->items[0], "NONE"))
      return names;
  }
  return NULL;
}

/* A section that names no segment is in those of the section before it, unless it is NOLOAD. */
static void make_listed_segments(struct link *link, bool is_final) {
  const struct segment_description_list *listed = &link->script.segments;
  for (size_t i = 0; i < listed->count; i++) {
    struct segment *segment = add_segment(link, listed->items[i].type, 0, NULL);
    segment->description = &listed->items[i];
    segment->has_file_header = listed->items[i].has_file_header;
    segment->has_program_headers = listed->items[i].has_program_headers;
    segment->header.flags = segment->has_program_headers ? PF_R : 0;
  }
  const struct string_list *names = first_segment_names(link);
  for (size_t i = 0; i < link->layout->order.count; i++) {
    struct output_section *output = link->layout->order.items[i];
    if (output->description.segment_names.count)
      names = &output->description.segment_names;
    if (!output->is_present || !is_loaded(output) ||
        (output->description.is_noload && !output->description.segment_names.count))
      continue;
    if (!names && listed->count && is_final)
      fatal("no sections assigned to phdrs: name a segment after `%s'", output->name);
    for (size_t j = 0; names && j < names->count; j++)
      assign_to_named(link, output, names->items[j], is_final);
  }
  for (size_t i = 0; i < link->segments.count; i++)
    sort_by_load_address(&link->segments.items[i].sections);
}

/* File offsets come later. */
static void measure(struct link *link, struct segment *segment) {
  struct elf_segment *header = &segment->header;
  header->alignment = segment->sections.count ? 1 : link->word_size;
  for (size_t i = 0; i < segment->sections.count; i++) {
    const struct output_section *output = segment->sections.items[i];
    if (!i) {
      header->address = output->address;
      header->load_address = output->load_address;
    }
    if (is_thread_zeros(output) && header->type != PT_TLS)
      continue;
    uint64_t end = offset_in_segment(segment, output) + output->size;
    header->memory_size = max_u64(header->memory_size, end);
    if (output->type != SHT_NOBITS)
      header->file_size = max_u64(header->file_size, end);
    header->alignment = max_u64(header->alignment, output->alignment);
  }
  if (header->type == PT_LOAD && is_paged(link))
    header->alignment = max_u64(header->alignment, link->max_page_size);
  if (segment->sections.count && !is_loaded(segment->sections.items[0]))
    header->memory_size = 0;
  if (header->type == PT_GNU_STACK) {
    header->alignment = STACK_ALIGNMENT;
    header->memory_size = link->settings->stack_size;
  } else if (header->type == PT_GNU_RELRO && link->addresses.relro_end > header->address) {
    header->alignment = 1;
    header->memory_size = header->file_size = link->addresses.relro_end - header->address;
  }
}

/* Offsets in the TLS block count from its first section, even if PHDRS gives it no segment. */
static void locate_tls_block(struct link *link) {
  struct segment block = {.header.type = PT_TLS};
  list_thread_sections(link, &block);
  measure(link, &block);
  link->addresses.tls_address = block.header.address;
  link->addresses.thread_pointer = link->target->thread_pointer(&block.header);
  VECTOR_RELEASE(&block.sections);
}

/* The file is mapped from its very start, so the segment reaches back to a page's start. */
static void take_in_headers(const struct link *link, struct segment *segment, bool is_final) {
  struct elf_segment *header = &segment->header;
  uint64_t size = headers_size(link);
  if (segment->sections.count && header->address < size) {
    if (is_final)
      report_error("not enough room for program headers, try linking with -N");
    return;
  }
  uint64_t page = is_paged(link) ? header->alignment : 1;
  uint64_t lead =
      segment->sections.count ? header->address - align_down(header->address - size, page) : 0;
  header->address -= lead;
  header->load_address -= lead;
  header->file_size = max_u64(header->file_size ? header->file_size + lead : 0, size);
  header->memory_size = max_u64(header->memory_size + lead, size);
}

/* The unwinder cannot do without this one, so it is added even to those that PHDRS lists. */
static void add_unwind_index(struct link *link) {
  uint32_t type = link->target->unwind_index_segment;
  for (size_t i = 0; i < link->segments.count; i++)
    if (link->segments.items[i].header.type == type)
      return;
  for (size_t i = 0; type && i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (output->type == link->target->unwind_index_type && is_loaded(output)) {
      add_segment(link, type, PF_R, output);
      return;
    }
  }
}

void make_segments(struct link *link, bool is_final) {
  for (size_t i = 0; i < link->segments.count; i++)
    VECTOR_RELEASE(&link->segments.items[i].sections);
  link->segments.count = 0;
  if (is_relocatable(link))
    return;
  locate_tls_block(link);
  if (link->script.has_segments)
    make_listed_segments(link, is_final);
  else
    make_default_segments(link, is_final);
  add_unwind_index(link);
  for (size_t i = 0; i < link->segments.count; i++) {
    struct segment *segment = &link->segments.items[i];
    measure(link, segment);
    if (segment->header.type == PT_LOAD &&
        (segment->has_file_header || segment->has_program_headers))
      take_in_headers(link, segment, is_final);
    const struct segment_description *description = segment->description;
    if (description && description->flags)
      segment->header.flags = (uint32_t)evaluate_number(link, description->flags);
    if (description && description->load_address)
      segment->header.load_address = evaluate_number(link, description->load_address);
  }
}
