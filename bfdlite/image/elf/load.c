/* Loading an ELF file into an image. Section contents and relocations are not touched. */
#include "bfdlite/image/elf/load.h"

#include "bfdlite/elf/section_places.h"
#include "bfdlite/target/foreign.h"
#include "support/bits.h"
#include "support/string.h"

struct loader {
  struct image *image;
  const struct elf_file *file;
  uint32_t symbols_index, symbol_names_index;
  struct error *error;
};

/* The tables that the writer makes anew. */
static bool is_own_table(const struct loader *loader, uint32_t index,
                         const struct elf_section *header) {
  if (header->type == SHT_STRTAB && !(header->flags & SHF_ALLOC))
    return index == loader->symbol_names_index || index == loader->file->section_names_index;
  return header->type == SHT_SYMTAB || header->type == SHT_NULL ||
         (header->type == SHT_SYMTAB_SHNDX && header->link == loader->symbols_index);
}

static bool load_section(const struct loader *loader, uint32_t index) {
  const struct elf_file *file = loader->file;
  struct elf_section header = elf_section_at(file, index);
  const char *name = elf_section_name(file, &header);
  if (!name)
    return FAIL(loader->error, "the name of section %u is out of bounds", index);
  struct span bytes = {0};
  if (header.type != SHT_NULL && !elf_section_bytes(file, &header, &bytes, loader->error))
    return false;
  bool links_to_symbols = header.link && header.link == loader->symbols_index;
  loader->image->sections.items[index] = (struct image_section){
      .name = name,
      .type = header.type,
      .flags = header.flags,
      .address = header.address,
      /* The lowest bit of any other number is the alignment that it can promise. */
      .alignment = header.alignment & (0 - header.alignment),
      .entry_size = header.entry_size,
      .size = header.size,
      .data = bytes.data,
      .link = links_to_symbols ? IMAGE_LINK_TO_SYMBOLS : header.link,
      .info = header.info,
      .is_removed = is_own_table(loader, index, &header),
      .offset = header.offset,
      .load_address = header.address,
  };
  return true;
}

/* Relocations for the loader are contents like any other. */
static bool holds_linker_relocations(const struct image *image,
                                     const struct image_section *section) {
  if (!elf_type_holds_relocations(section->type) ||
      (section->flags & SHF_ALLOC && image->header.type != ET_REL))
    return false;
  return section->link == IMAGE_LINK_TO_SYMBOLS && section->info;
}

static bool attach_relocations(const struct loader *loader, uint32_t index) {
  struct image_section_list *sections = &loader->image->sections;
  struct image_section *section = &sections->items[index];
  struct elf_section header = elf_section_at(loader->file, index);
  struct elf_relocation_table table;
  if (!elf_read_relocations(loader->file, &header, &loader->image->arena, &table, loader->error))
    return false;
  section->is_removed = true;
  if (table.count == 0)
    return true;
  struct image_section *target =
      section->info < sections->count ? &sections->items[section->info] : NULL;
  if (!target || target->is_removed || target->type == SHT_GROUP ||
      elf_type_holds_relocations(target->type))
    return FAIL(loader->error, "'%s' relocates a section that cannot be relocated", section->name);
  if (header.type == SHT_CREL && loader->image->swaps_relocation_fields)
    return FAIL(loader->error, "'%s' holds relocations in a form that cannot be edited",
                section->name);
  if (target->relocation_count)
    return FAIL(loader->error, "section '%s' has two tables of relocations", target->name);
  target->stored_relocations = table.entries;
  target->relocation_count = table.count;
  target->relocations_have_addends = table.has_addends;
  target->relocations_are_compact = header.type == SHT_CREL;
  return true;
}

static bool load_group(const struct loader *loader, uint32_t index) {
  struct image *image = loader->image;
  struct elf_section header = elf_section_at(loader->file, index);
  struct elf_group group;
  if (!elf_open_group(loader->file, &header, &group, loader->error))
    return false;
  if (header.info >= image->symbols.count)
    return FAIL(loader->error, "section group %u has no signature symbol", index);
  image->sections.items[index].group_flags = group.flags;
  for (uint32_t i = 0; i < group.member_count; i++) {
    uint32_t member = elf_group_member(&group, i);
    if (member >= image->sections.count)
      return FAIL(loader->error, "section group %u has a member that does not exist", index);
    if (member && image->sections.items[member].type != SHT_GROUP)
      image->sections.items[member].group = index;
  }
  return true;
}

static bool load_symbol(const struct loader *loader, const struct elf_symbol_table *table,
                        uint32_t index) {
  struct image *image = loader->image;
  struct elf_symbol record = elf_symbol_at(table, index);
  const char *name = elf_symbol_name(table, &record);
  uint32_t section = elf_symbol_section(table, index, &record);
  if (!name)
    return FAIL(loader->error, "the name of symbol %u is out of bounds", index);
  if (section >= image->sections.count || (!section && record.section_field == SHN_XINDEX))
    return FAIL(loader->error, "symbol '%s' is in a section that does not exist", name);
  image->symbols.items[index] = (struct image_symbol){
      .name = *name ? name : "",
      .value = record.value,
      .size = record.size,
      .section = section,
      .special_section = section ? 0 : record.section_field,
      .binding = record.binding,
      .type = record.type,
      .other = record.other,
  };
  return true;
}

static bool load_symbols(const struct loader *loader) {
  struct image *image = loader->image;
  struct elf_symbol_table table;
  if (!elf_open_symbols(loader->file, loader->symbols_index, &table, loader->error))
    return false;
  image->stored_symbol_names = table.names;
  VECTOR_RESERVE(&image->symbols, table.count);
  image->symbols.count = max_u64(table.count, 1);
  for (uint32_t i = 1; i < table.count; i++)
    if (!load_symbol(loader, &table, i))
      return false;
  return true;
}

static void find_load_addresses(const struct loader *loader) {
  struct arena scratch = {0};
  const uint64_t *addresses = elf_load_addresses(loader->file, &scratch);
  for (uint32_t i = 1; addresses && i < loader->file->section_count; i++)
    loader->image->sections.items[i].load_address = addresses[i];
  arena_release(&scratch);
}

static bool load_sections(const struct loader *loader) {
  struct image_section_list *sections = &loader->image->sections;
  VECTOR_RESERVE(sections, loader->file->section_count);
  sections->count = max_u64(loader->file->section_count, 1);
  for (uint32_t i = 1; i < sections->count; i++)
    if (!load_section(loader, i))
      return false;
  find_load_addresses(loader);
  for (uint32_t i = 1; i < sections->count; i++)
    sections->items[i].stored_load_address = sections->items[i].load_address;
  return true;
}

static bool connect_sections(const struct loader *loader) {
  const struct image *image = loader->image;
  for (uint32_t i = 1; i < image->sections.count; i++) {
    const struct image_section *section = &image->sections.items[i];
    if (section->type == SHT_GROUP && !load_group(loader, i))
      return false;
    if (holds_linker_relocations(image, section) && !attach_relocations(loader, i))
      return false;
  }
  return true;
}

bool image_load_elf(struct image *image, const struct elf_file *file, struct error *error) {
  uint16_t machine = file->header.machine;
  image_init(image, file->encoding, file->header.type, machine,
             target_for_machine(machine, file->encoding)->uses_addends);
  image->header = file->header;
  image->swaps_relocation_fields = foreign_machine_for(machine)->swaps_relocation_fields &&
                                   file->encoding.is_64 && !file->encoding.big_endian;
  for (uint32_t i = 0; i < file->segment_count; i++)
    VECTOR_PUSH(&image->segments, elf_segment_at(file, i));

  uint32_t symbols_index = elf_find_section_of_type(file, SHT_SYMTAB);
  uint32_t names_index = symbols_index ? elf_section_at(file, symbols_index).link : 0;
  struct loader loader = {image, file, symbols_index, names_index, error};
  return load_sections(&loader) && load_symbols(&loader) && connect_sections(&loader);
}
