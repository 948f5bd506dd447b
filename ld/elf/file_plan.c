/* The order of the section table, and where each section lies in the file. */
#include "ld/debug/indexes.h"
#include "ld/elf/output.h"
#include "ld/elf/synthetic.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/relocate/relocate.h"

static void place_load(struct segment *segment, uint64_t *end) {
  struct elf_segment *header = &segment->header;
  bool has_headers = segment->has_file_header || segment->has_program_headers;
  header->offset = has_headers ? 0 : *end + ((header->address - *end) & (header->alignment - 1));
  for (size_t i = 0; i < segment->sections.count; i++) {
    struct output_section *output = segment->sections.items[i];
    uint64_t offset = offset_in_segment(segment, output);
    if (output->has_file_offset)
      continue;
    output->has_file_offset = true;
    output->file_offset =
        header->offset +
        (output->type == SHT_NOBITS && i ? min_u64(offset, header->file_size) : offset);
  }
  if (header->file_size)
    *end = max_u64(*end, header->offset + header->file_size);
}

static void place_table_segment(struct link *link, struct elf_segment *header) {
  header->offset = elf_header_size(link->encoding);
  header->file_size = header->memory_size =
      link->segments.count * elf_segment_entry_size(link->encoding);
  for (size_t i = 0; i < link->segments.count; i++) {
    const struct segment *load = &link->segments.items[i];
    if (load->header.type == PT_LOAD && load->has_program_headers) {
      header->address = load->header.address + header->offset;
      header->load_address = load->header.load_address + header->offset;
    }
  }
}

/* .tbss is in no loaded segment, but has the offset that its address would have there. */
static void place_thread_zeros(const struct link *link, struct output_section *output) {
  for (size_t i = 0; i < link->segments.count && !output->has_file_offset; i++) {
    const struct elf_segment *load = &link->segments.items[i].header;
    if (load->type == PT_LOAD && output->address - load->address <= load->memory_size) {
      output->file_offset = load->offset + (output->address - load->address);
      output->has_file_offset = true;
    }
  }
}

static void assign_file_offsets(struct link *link) {
  uint64_t end = headers_size(link);
  for (size_t i = 0; i < link->segments.count; i++)
    if (link->segments.items[i].header.type == PT_LOAD)
      place_load(&link->segments.items[i], &end);
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (output->size != occupied_size(output))
      place_thread_zeros(link, output);
    if (output->has_file_offset)
      continue;
    output->file_offset = align_up(end, output->alignment);
    if (output->type != SHT_NOBITS)
      end = output->file_offset + output->size;
    if (end > FILE_SIZE_LIMIT || output->size > UINT64_MAX / 2)
      break;
  }
  if (end > FILE_SIZE_LIMIT)
    fatal("the output would be larger than the limit of %d GiB", (int)(FILE_SIZE_LIMIT >> 30));
  for (size_t i = 0; i < link->segments.count; i++) {
    struct segment *segment = &link->segments.items[i];
    if (segment->header.type == PT_PHDR)
      place_table_segment(link, &segment->header);
    else if (segment->header.type != PT_LOAD && segment->sections.count)
      segment->header.offset = segment->sections.items[0]->file_offset;
  }
  link->file.section_table_offset = link->file.size = end;
  if (link->settings->omits_section_table)
    return;
  link->file.section_table_offset = align_up(end, link->word_size);
  link->file.size = link->file.section_table_offset +
                    (link->outputs.count + 1) * elf_section_entry_size(link->encoding);
}

/* Groups come before their members, and each table of relocations after its section. */
static void order_outputs(struct link *link) {
  struct output_list ordered = {0};
  for (size_t i = 0; i < link->outputs.count; i++)
    if (link->outputs.items[i]->type == SHT_GROUP)
      VECTOR_PUSH(&ordered, link->outputs.items[i]);
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    bool is_unreachable =
        link->settings->omits_section_table && !is_loaded(output) && output->type == SHT_PROGBITS;
    if (output->type == SHT_GROUP || is_unreachable)
      continue;
    VECTOR_PUSH(&ordered, output);
    if (keeps_relocations(link) && keep_relocations_of(link, output))
      VECTOR_PUSH(&ordered, output->relocations);
  }
  VECTOR_RELEASE(&link->outputs);
  link->outputs = ordered;
}

void place_outputs(struct link *link) {
  if (!link->settings->omits_section_table)
    plan_section_names(link);
  assign_file_offsets(link);
  add_file_part(link, write_file_header, 0, headers_size(link));
  add_file_part(link, write_section_table, link->file.section_table_offset,
                link->file.size - link->file.section_table_offset);
}

void plan_file(struct link *link) {
  if (link->encoding.big_endian &&
      (link->settings->merges_debug_names || link->settings->gdb_index))
    fatal("--gdb-index and --debug-names are not supported for big-endian output");
  if (link->settings->merges_debug_names)
    merge_debug_names(link);
  if (link->settings->gdb_index)
    add_gdb_index(link);
  order_outputs(link);
  size_t shared_count = link->debug_file.path ? put_debug_sections_last(link) : 0;
  for (size_t i = 0; i < link->outputs.count; i++)
    link->outputs.items[i]->index = (uint32_t)i + 1;
  plan_groups(link);
  plan_symbol_table(link);
  compress_debug_sections(link);
  if (link->debug_file.path)
    plan_debug_file(link, shared_count);
  place_outputs(link);
}
