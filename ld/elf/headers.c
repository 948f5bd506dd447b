/* The file's header, the segment table, and the section table with its names. */
#include "ld/elf/output.h"
#include "ld/elf/parts.h"
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"

void append_output(struct link *link, struct output_section *table) {
  VECTOR_PUSH(&link->outputs, table);
  table->index = (uint32_t)link->outputs.count;
}

void plan_section_names(struct link *link) {
  struct output_section *table = link->file.section_names =
      new_table(link, ".shstrtab", SHT_STRTAB, 0);
  append_output(link, table);
  struct string_table names = {0};
  for (size_t i = 0; i < link->outputs.count; i++) {
    struct output_section *output = link->outputs.items[i];
    output->name_offset = string_table_intern(&names, string_of(output->name));
    if (output->flags & SHF_GNU_RETAIN)
      link->file.uses_gnu_extensions = true;
  }
  struct input_section *contents = new_generated_section(link, NULL, NULL, 0);
  set_contents(contents, string_table_bytes(&names));
  append_member(table, contents);
}

static struct elf_header make_header(const struct link *link, struct elf_section *null_section) {
  static const uint16_t types[] = {[TYPE_FIXED] = ET_EXEC,
                                   [TYPE_PIE] = ET_DYN,
                                   [TYPE_SHARED] = ET_DYN,
                                   [TYPE_RELOCATABLE] = ET_REL};
  struct elf_header header =
      elf_new_header(link->encoding, types[link->settings->type], link->machine->machine);
  /* The loader would move a PIE away from the base address that has been asked for. */
  uint64_t base;
  if (link->settings->type == TYPE_PIE &&
      find_named_address(&link->settings->segment_starts, "text-segment", &base) && base)
    header.type = ET_EXEC;
  header.ident[EI_OSABI] = link->file.uses_gnu_extensions ? ELFOSABI_GNU : ELFOSABI_NONE;
  header.flags = link->target->header_flags ? link->target->header_flags(link) : 0;
  header.entry = link->addresses.entry;
  header.segments_offset = link->segments.count ? elf_header_size(link->encoding) : 0;
  header.segment_entry_size =
      link->segments.count ? (uint16_t)elf_segment_entry_size(link->encoding) : 0;
  bool has_table = link->file.section_names;
  header.sections_offset = has_table ? link->file.section_table_offset : 0;
  header.section_entry_size = has_table ? header.section_entry_size : 0;
  elf_set_counts(&header, null_section, has_table ? (uint32_t)link->outputs.count + 1 : 0,
                 has_table ? link->file.section_names->index : 0, (uint32_t)link->segments.count);
  return header;
}

void write_file_header(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  struct elf_header header = make_header(link, &(struct elf_section){0});
  elf_encode_header(link->encoding, &header, out);
  for (size_t i = 0; i < link->segments.count; i++)
    elf_encode_segment(link->encoding, &link->segments.items[i].header,
                       out + header.segments_offset + i * header.segment_entry_size);
}

static uint32_t index_of(const struct output_section *output) {
  return output && output->is_present ? output->index : 0;
}

static uint32_t table_index(const struct input_section *table) {
  return section_is_used(table) ? index_of(table->output) : 0;
}

static uint32_t ordering_section(const struct output_section *output) {
  for (size_t i = 0; i < output->members.count; i++) {
    const struct input_section *member = output->members.items[i];
    if (member->linked_to && member->file->sections[member->linked_to])
      return index_of(member->file->sections[member->linked_to]->output);
  }
  return 0;
}

static uint32_t link_field(const struct link *link, const struct output_section *output) {
  switch (output->type) {
  case SHT_DYNSYM:
  case SHT_DYNAMIC:
  case SHT_GNU_verdef:
  case SHT_GNU_verneed:
    return table_index(link->synthetic.dynamic_names);
  case SHT_HASH:
  case SHT_GNU_HASH:
  case SHT_GNU_versym:
    return table_index(link->synthetic.dynamic_symbols);
  case SHT_REL:
  case SHT_RELA:
  case SHT_GROUP:
    return is_loaded(output) && link->is_dynamic ? table_index(link->synthetic.dynamic_symbols)
                                                 : index_of(link->file.symbol_table);
  default:
    return output->flags & SHF_LINK_ORDER ? ordering_section(output) : index_of(output->linked_to);
  }
}

static uint32_t info_field(const struct link *link, const struct output_section *output) {
  if (output->type == SHT_DYNSYM)
    return 1;
  if (output->type == SHT_GNU_verdef && link->dynamic)
    return link->dynamic->definition_count;
  if (output->type == SHT_GNU_verneed && link->dynamic)
    return link->dynamic->needy_library_count;
  return output->described ? index_of(output->described) : output->info;
}

static struct elf_section make_section(const struct link *link,
                                       const struct output_section *output) {
  struct elf_section section = {
      .name_offset = output->name_offset,
      .type = output->type,
      .flags = output->flags,
      .address = output->address,
      .offset = output->file_offset,
      .size = output->size,
      .link = link_field(link, output),
      .info = info_field(link, output),
      .alignment = output->alignment,
      .entry_size = output->entry_size,
  };
  if (output->type == SHT_INIT_ARRAY || output->type == SHT_FINI_ARRAY)
    section.entry_size = link->word_size;
  if (output->index == table_index(link->synthetic.plt_relocations) &&
      (output->type == SHT_REL || output->type == SHT_RELA)) {
    section.flags |= SHF_INFO_LINK;
    section.info = table_index(link->synthetic.plt_got);
  }
  return section;
}

void write_section_table(struct link *link, const struct input_section *section, uint8_t *out) {
  (void)section;
  struct elf_section entry = {0};
  make_header(link, &entry);
  elf_encode_section(link->encoding, &entry, out);
  for (size_t i = 0; i < link->outputs.count; i++) {
    entry = make_section(link, link->outputs.items[i]);
    elf_encode_section(link->encoding, &entry,
                       out + (i + 1) * elf_section_entry_size(link->encoding));
  }
}
