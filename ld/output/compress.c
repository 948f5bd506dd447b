/* --compress-debug-sections. A section's final size is known only once it has been written. */
#include "bfdlite/elf/compression.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/output/render.h"
#include "support/memory.h"

void replace_contents(struct link *link, struct output_section *output, struct span contents) {
  struct input_section *section = new_generated_section(link, NULL, NULL, 0);
  set_contents(section, contents);
  output->members.count = output->fills.count = output->size = 0;
  append_member(output, section);
}

static void compress(struct link *link, struct output_section *output) {
  enum elf_compression compression = link->format->has_only_zdebug
                                         ? ELF_COMPRESSION_ZDEBUG
                                         : (enum elf_compression)link->settings->compression;
  uint8_t *bytes = render_output(link, output);
  struct span plain = {bytes, output->size};
  struct buffer packed = {0};
  if (!(link->settings->optimization >= 2 ? elf_pack_section : elf_pack_section_quickly)(
          link->encoding, compression, plain, output->alignment, &packed)) {
    buffer_release(&packed);
    replace_contents(link, output, plain);
    return;
  }
  release_pages(bytes, plain.size);
  replace_contents(link, output, buffer_span(&packed));
  if (compression == ELF_COMPRESSION_ZDEBUG) {
    output->name = arena_printf(link_arena(link), ".z%s", output->name + 1);
    output->alignment = 1;
  } else {
    output->flags |= SHF_COMPRESSED;
    output->alignment = link->word_size;
  }
}

void compress_debug_sections(struct link *link) {
  if (link->settings->compression == ELF_COMPRESSION_NONE || link->raw_format)
    return;
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    if (!is_loaded(output) && output->size && output->size < FILE_SIZE_LIMIT &&
        output->type != SHT_NOBITS && starts_with(output->name, ".debug_"))
      compress(link, output);
  }
}
