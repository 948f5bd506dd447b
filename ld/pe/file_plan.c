/* Where each section of a Windows image lies, in memory and in the file. */
#include "bfdlite/coff/encode.h"
#include "bfdlite/elf/compression.h"
#include "ld/layout/state.h"
#include "ld/output/output.h"
#include "ld/output/render.h"
#include "ld/pe/pe.h"
#include "ld/report/messages.h"
#include "ld/sections/sections.h"
#include "support/memory.h"

#include <inttypes.h>

enum { PAGE_BYTES = 0x1000 };

static int compare_names(const void *a, const void *b, void *context) {
  (void)context;
  return strcmp((*(struct input_section *const *)a)->name,
                (*(struct input_section *const *)b)->name);
}

static void sort_orphans(struct output_section *output) {
  const struct statement *last = output->body.last;
  if (!last || last->kind != STATEMENT_RULE || last->rule->files.text)
    return;
  struct section_list *sections = &last->rule->sections;
  sort_stable((void *)sections->items, sections->count, sizeof *sections->items, compare_names,
              NULL);
}

/* Scripts for Windows say NOLOAD of debug sections, which keep their contents all the same. */
void adjust_pe_outputs(struct link *link) {
  for (size_t i = 0; i < link->script.outputs.count; i++) {
    struct output_section *output = link->script.outputs.items[i];
    output->alignment = max_u64(output->alignment, link->pe->header.section_alignment);
    output->description.is_noload &= (output->traits & TRAIT_ALLOCATED) != 0;
    sort_orphans(output);
  }
  order_import_tables(link);
}

uint64_t pe_headers_room(const struct link *link) {
  const struct output_list *outputs = &link->layout->order;
  uint64_t size = pe_headers_size(link->machine, pe_usual_dos_program());
  for (size_t i = 0; i < outputs->count; i++)
    size += outputs->items[i]->is_present ? COFF_SECTION_SIZE : 0;
  return align_up(size, link->pe->header.file_alignment);
}

/* Every section of an image has an address. Those that the script gives none follow the others. */
void place_unloaded_sections(struct link *link, bool is_final) {
  struct pe_header *header = &link->pe->header;
  follow_assigned_base(link);
  uint64_t end = header->image_base + pe_headers_room(link);
  for (size_t i = 0; i < link->outputs.count; i++)
    if (is_loaded(link->outputs.items[i]) && link->outputs.items[i]->size)
      end = max_u64(end, link->outputs.items[i]->address + link->outputs.items[i]->size);
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!is_loaded(output)) {
      output->address = output->load_address = align_up(end, header->section_alignment);
      end = output->address + output->size;
    }
  }
  uint64_t size = align_up(end, header->section_alignment) - header->image_base;
  if (size > UINT32_MAX && is_final && !link->raw_format)
    fatal("the image would reach %#" PRIx64 " bytes past its base, where PE has a limit of 4 GiB",
          size);
  header->image_size = (uint32_t)size;
}

static int compare_addresses(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64((*(struct output_section *const *)a)->address,
                     (*(struct output_section *const *)b)->address);
}

/* Windows refuses an image with an empty section. */
static void list_sections(struct link *link) {
  struct output_list *sections = &link->pe->sections;
  for (size_t i = 0; i < link->outputs.count; i++)
    if (link->outputs.items[i]->size)
      VECTOR_PUSH(sections, link->outputs.items[i]);
  if (sections->count > COFF_MOST_SMALL_SECTIONS)
    fatal("there are more sections than PE's limit of %d", COFF_MOST_SMALL_SECTIONS);
  sort_stable((void *)sections->items, sections->count, sizeof *sections->items, compare_addresses,
              NULL);
  for (size_t i = 0; i < sections->count; i++)
    sections->items[i]->index = (uint32_t)i + 1;
}

static void check_addresses(struct link *link) {
  const struct pe_header *header = &link->pe->header;
  for (size_t i = 0; i < link->pe->sections.count; i++) {
    const struct output_section *output = link->pe->sections.items[i];
    if (output->address < header->image_base + header->headers_size)
      report_error("section %s at %#" PRIx64
                   " is below the end of the headers; the image base is %#" PRIx64,
                   output->name, output->address, header->image_base);
    else if (output->address % header->section_alignment)
      link_warning(link,
                   "section %s at %#" PRIx64 " is not aligned to %#" PRIx32
                   ", so Windows will not load the image",
                   output->name, output->address, header->section_alignment);
  }
  exit_if_errors(link);
}

static bool is_in_order(const uint8_t *entries, size_t count) {
  for (size_t i = 1; i < count; i++)
    if (load_le32(entries + i * FUNCTION_ENTRY_SIZE) <
        load_le32(entries + (i - 1) * FUNCTION_ENTRY_SIZE))
      return false;
  return true;
}

/* The unwinder does a binary search of .pdata. */
static void sort_function_table(struct link *link) {
  struct output_section *output = find_output_section(link, ".pdata");
  if (!output || !output->index || output->type == SHT_NOBITS)
    return;
  size_t count = output->size / FUNCTION_ENTRY_SIZE;
  uint8_t *unsorted = render_output(link, output);
  if (is_in_order(unsorted, count)) {
    replace_contents(link, output, (struct span){unsorted, output->size});
    return;
  }
  uint8_t *sorted = arena_copy(link_arena(link), unsorted, output->size);
  struct sort_key *keys = allocate_zeroed(count, sizeof *keys);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){load_le32(unsorted + i * FUNCTION_ENTRY_SIZE), i};
  sort_keys(keys, count);
  for (size_t i = 0; i < count; i++)
    memcpy(sorted + i * FUNCTION_ENTRY_SIZE, unsorted + keys[i].item * FUNCTION_ENTRY_SIZE,
           FUNCTION_ENTRY_SIZE);
  release_pages(unsorted, output->size);
  replace_contents(link, output, (struct span){sorted, output->size});
  free(keys);
}

/* If sections are aligned to less than a page, the loader maps the file as it is. */
static void assign_file_offsets(struct link *link) {
  const struct pe_header *header = &link->pe->header;
  bool is_flat = header->section_alignment < PAGE_BYTES;
  uint64_t end = header->headers_size;
  for (size_t i = 0; i < link->pe->sections.count; i++) {
    struct output_section *output = link->pe->sections.items[i];
    if (output->type == SHT_NOBITS && !is_flat)
      continue;
    output->has_file_offset = true;
    output->file_offset = max_u64(end, is_flat ? relative_address(link, output->address) : 0);
    end = align_up(output->file_offset + output->size, header->file_alignment);
  }
  link->file.size = end;
}

static void write_headers(struct link *link, const struct input_section *section, uint8_t *out) {
  memcpy(out, link->pe->headers.data, section->size);
}

void plan_pe_file(struct link *link) {
  struct pe_link *pe = link->pe;
  if (pe_settings.def_output)
    write_def_output(link);
  if (link->raw_format)
    return;
  pe->header.headers_size = (uint32_t)pe_headers_room(link);
  list_sections(link);
  check_addresses(link);
  sort_function_table(link);
  compress_debug_sections(link);
  place_unloaded_sections(link, true);
  assign_file_offsets(link);

  struct buffer strings = {0};
  uint64_t symbols_offset = link->file.size;
  encode_section_table(link, &strings);
  uint32_t symbol_count = plan_coff_symbols(link, &strings);
  if (link->file.size > UINT32_MAX)
    fatal("the output would be larger than PE's limit of 4 GiB");
  encode_image_headers(link, link->file.size > symbols_offset ? (uint32_t)symbols_offset : 0,
                       symbol_count);
  add_file_part(link, write_headers, 0, pe->headers.size);
}
