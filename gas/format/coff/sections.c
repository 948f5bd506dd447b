/* A COFF object's sections. */
#include "gas/fixup.h"
#include "gas/format/coff/coff.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/output/output.h"
#include "support/bits.h"

/* A section ends on a multiple of its alignment. Code is padded with the one-byte nop. */
static void pad_end(struct assembler *as, struct image_section *entry) {
  uint64_t padding = align_up(entry->size, entry->alignment) - entry->size;
  if (padding && entry->data) {
    uint8_t *bytes = arena_allocate(&as->arena, padding);
    memset(bytes, entry->flags & SHF_EXECINSTR ? as->target->padding_byte : 0, padding);
    const struct span pieces[] = {{entry->data, entry->size}, {bytes, padding}};
    entry->pieces = arena_copy(&as->arena, pieces, sizeof pieces);
    entry->piece_count = COUNT_OF(pieces);
  }
  entry->size += padding;
  entry->coff.padding = (uint32_t)padding;
}

static void add_section(struct assembler *as, struct section *section) {
  struct image_section entry = describe_section(as, section);
  entry.coff = section->coff;
  if (section->subsections->next)
    order_relocations(section);
  if (section->alignment > COFF_LARGEST_ALIGNMENT) {
    error_at(as, section->location, "section `%s' is aligned past COFF's limit of %d bytes",
             entry.name, COFF_LARGEST_ALIGNMENT);
    entry.alignment = COFF_LARGEST_ALIGNMENT;
  }
  if (options.compression != ELF_COMPRESSION_NONE && !section->is_comdat)
    compress_section(as, &entry, ELF_COMPRESSION_ZDEBUG);
  if (!options.no_padding && entry.data == section->contents)
    pad_end(as, &entry);
  section->output_index = image_add_section(&as->image, &entry);
}

/* Checks the symbol that .section has named, and gives an associated section that symbol's. */
static void settle_comdat(struct assembler *as, const struct section *section) {
  const struct symbol *key = symbol_find(as, section->identity.group);
  bool is_associated = section->coff.selection == COFF_SELECT_ASSOCIATED;
  if (!key || key->kind != SYMBOL_LABEL || is_label_in(key, section) == is_associated)
    error_at(as, section->location, "the COMDAT symbol `%.*s' is not defined in %s section",
             STRING_ARGUMENTS(section->identity.group), is_associated ? "another" : "this");
  else if (is_associated)
    as->image.sections.items[section->output_index].coff.associate =
        key->fragment->section->output_index;
}

void build_coff_image(struct assembler *as) {
  struct image *image = &as->image;
  image_init_object(image, as->machine);
  image->coff.kind = options.writes_big_object ? COFF_BIG_OBJECT : COFF_OBJECT;
  image->coff.flags = COFF_FILE_LINE_NUMBERS_STRIPPED | COFF_FILE_RELOCATIONS_STRIPPED;
  for (size_t i = 0; i < as->sections.all.count; i++)
    add_section(as, as->sections.all.items[i]);
  add_coff_symbols(as);
  for (size_t i = 0; i < as->sections.all.count; i++) {
    const struct section *section = as->sections.all.items[i];
    if (section->identity.group.length)
      settle_comdat(as, section);
    if (section->relocations.count)
      image->coff.flags &= ~COFF_FILE_RELOCATIONS_STRIPPED;
    add_output_relocations(as, section);
  }
}
