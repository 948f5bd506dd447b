/* An ELF object's sections, with their groups, links and relocations. */
#include "gas/format/elf/elf.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "gas/output/output.h"

#define SHF_GNU_EXTENSIONS (SHF_GNU_RETAIN | SHF_GNU_MBIND)

static void add_section(struct assembler *as, struct section *section) {
  struct image_section entry = describe_section(as, section);
  if (options.compression != ELF_COMPRESSION_NONE && !(entry.flags & SHF_ALLOC))
    compress_section(as, &entry, options.compression);
  if (section->flags & SHF_GNU_EXTENSIONS)
    as->image.header.ident[EI_OSABI] = ELFOSABI_GNU;
  section->output_index = image_add_section(&as->image, &entry);
}

/* A name that is no symbol's may be a section's, and otherwise gets a symbol in the group. */
static uint32_t signature_of(struct assembler *as, const struct section *member, uint32_t group) {
  struct string name = member->identity.group;
  const struct symbol *symbol = symbol_find(as, name);
  if (symbol && symbol->output_index)
    return symbol->output_index;
  if (string_equal(name, member->identity.name))
    return image_section_symbol(&as->image, member->output_index);
  return image_add_symbol(&as->image, &(struct image_symbol){
                                          .name = arena_copy_string(&as->arena, name),
                                          .section = group,
                                      });
}

static void join_group(struct assembler *as, struct name_map *groups,
                       const struct section *section) {
  struct image *image = &as->image;
  struct name_entry *entry = name_map_insert(groups, section->identity.group);
  if (!entry->number) {
    uint32_t added =
        image_add_section(image, &(struct image_section){.name = ".group",
                                                         .type = SHT_GROUP,
                                                         .alignment = 4,
                                                         .entry_size = 4,
                                                         .link = IMAGE_LINK_TO_SYMBOLS});
    image->sections.items[added].info = signature_of(as, section, added);
    entry->number = added;
  }
  if (section->is_comdat)
    image->sections.items[entry->number].group_flags = GRP_COMDAT;
  image->sections.items[section->output_index].group = (uint32_t)entry->number;
}

static uint32_t link_of(struct assembler *as, const struct section *section) {
  struct string name = section->identity.linked_symbol;
  if (name.length == 0 || digit_value(name.data[0]) < 10)
    return section->linked_section ? section->linked_section->output_index : 0;
  const struct symbol *symbol = symbol_find(as, name);
  if (symbol && symbol->kind == SYMBOL_LABEL)
    return symbol->fragment->section->output_index;
  error_at(as, section->location, "undefined linked-to symbol `%.*s'", STRING_ARGUMENTS(name));
  return 0;
}

void build_elf_image(struct assembler *as) {
  const struct target *machine = as->machine;
  image_init(&as->image, machine->encoding, ET_REL, machine->machine, machine->uses_addends);
  as->image.header.flags = as->elf_flags;
  for (size_t i = 0; i < as->sections.all.count; i++)
    add_section(as, as->sections.all.items[i]);
  add_elf_symbols(as);
  struct name_map groups = {0};
  for (size_t i = 0; i < as->sections.all.count; i++) {
    const struct section *section = as->sections.all.items[i];
    if (section->identity.group.length)
      join_group(as, &groups, section);
    as->image.sections.items[section->output_index].link = link_of(as, section);
    add_output_relocations(as, section);
  }
  name_map_release(&groups);
}
