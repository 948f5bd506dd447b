/* --separate-debug-file. The debug file has the output's debug sections and symbol table, and empty
   stand-ins for the rest, so that a section has the same number in both files. */
#include "ld/elf/output.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/sections/sections.h"

enum { CRC_SIZE = 4 };

static bool is_for_debuggers(const struct output_section *output) {
  return !is_loaded(output) &&
         (is_debug_name(output->name) || same_text(output->name, ".gdb_index"));
}

size_t put_debug_sections_last(struct link *link) {
  struct output_list debug = {0};
  size_t kept = 0;
  for (size_t i = 0; i < link->outputs.count; i++)
    if (is_for_debuggers(link->outputs.items[i]))
      VECTOR_PUSH(&debug, link->outputs.items[i]);
    else
      link->outputs.items[kept++] = link->outputs.items[i];
  for (size_t i = 0; i < debug.count; i++)
    link->outputs.items[kept + i] = debug.items[i];
  VECTOR_RELEASE(&debug);
  return kept;
}

/* Notes stay, since debuggers match the two files by their build IDs. */
static struct output_section *stand_in_for(struct link *link, const struct output_section *output) {
  struct output_section *copy = arena_copy(link_arena(link), output, sizeof *output);
  if (is_loaded(copy) && copy->type != SHT_NOTE)
    copy->type = SHT_NOBITS;
  return copy;
}

/* The segments keep their addresses, from which debuggers learn how far a program has been moved.
   They are filled in once the sections have been placed, since they must not steer that. */
static void copy_segments(struct link *link, const struct segment_list *originals) {
  for (size_t i = 0; i < originals->count; i++) {
    const struct segment *original = &originals->items[i];
    struct elf_segment *header = &link->segments.items[i].header;
    *header = original->header;
    if (header->type == PT_INTERP) {
      *header = (struct elf_segment){0}; /* Readers complain of one that is empty. */
    } else if (header->type == PT_NOTE && original->sections.count) {
      header->offset = link->outputs.items[original->sections.items[0]->index - 1]->file_offset;
    } else {
      header->offset = header->alignment ? header->address % header->alignment : 0;
      header->file_size = 0;
    }
  }
}

/* The file's name, padded to a word, and room for its CRC. */
static struct output_section *make_debug_link(struct link *link) {
  struct buffer contents = {0};
  buffer_append_string(&contents, path_base_name(link->debug_file.path));
  buffer_align(&contents, CRC_SIZE);
  buffer_fill(&contents, 0, CRC_SIZE);
  struct output_section *output = new_table(link, ".gnu_debuglink", SHT_PROGBITS, 0);
  replace_contents(link, output, buffer_span(&contents));
  output->alignment = CRC_SIZE;
  return output;
}

void plan_debug_file(struct link *link, size_t shared_count) {
  struct debug_file *debug = &link->debug_file;
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    VECTOR_PUSH(&debug->outputs, i < shared_count ? stand_in_for(link, output) : output);
  }
  for (size_t i = 0; i < link->segments.count; i++)
    VECTOR_PUSH(&debug->segments, (struct segment){0});
  debug->file.symbol_table = link->file.symbol_table;
  debug->file.uses_gnu_extensions = link->file.uses_gnu_extensions;
  swap_with_debug_file(link);
  place_outputs(link);
  copy_segments(link, &debug->segments);
  swap_with_debug_file(link);

  link->outputs.count = shared_count;
  link->file.symbol_table = NULL;
  struct output_section *debug_link = make_debug_link(link);
  append_output(link, debug_link);
  debug->link_section = debug_link;
}
