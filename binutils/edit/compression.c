/* Compressing and decompressing debug sections. */
#include "binutils/edit/edit.h"

static bool is_dwarf_section(const struct image_section *section) {
  if (section->is_removed || !image_section_has_contents(section))
    return false;
  return section->flags & SHF_COMPRESSED ||
         (is_debug_section(section) &&
          (strstr(section->name, "debug_") || starts_with(section->name, ".gnu.linkonce.wi.")));
}

static bool unpack(const struct edit *edit, struct image_section *section,
                   const struct elf_packed_section *packed) {
  uint8_t *contents = arena_allocate(edit->arena, packed->size);
  if (!elf_unpack_section(packed, contents, edit->error)) {
    error_add_context(edit->error, "section '%s'", section->name);
    return false;
  }
  set_section_contents(section, (struct span){contents, packed->size});
  section->alignment = packed->alignment & (0 - packed->alignment);
  section->flags &= ~(uint64_t)SHF_COMPRESSED;
  if (starts_with(section->name, ".zdebug"))
    section->name = arena_printf(edit->arena, ".%s", section->name + strlen(".z"));
  return true;
}

/* A section that would not shrink stays as it is. */
static void pack(const struct edit *edit, struct image_section *section,
                 enum elf_compression compression) {
  struct elf_encoding encoding = edit->image.encoding;
  if (compression == ELF_COMPRESSION_ZDEBUG && !starts_with(section->name, ".debug"))
    compression = ELF_COMPRESSION_ZLIB;
  struct buffer packed = {0};
  if (section->data && elf_pack_section(encoding, compression, contents_of_section(section),
                                        section->alignment, &packed)) {
    set_section_contents(
        section, (struct span){arena_copy(edit->arena, packed.data, packed.size), packed.size});
    if (compression == ELF_COMPRESSION_ZDEBUG) {
      section->name = arena_printf(edit->arena, ".z%s", section->name + 1);
      section->alignment = 1;
    } else {
      section->flags |= SHF_COMPRESSED;
      section->alignment = elf_word_size(encoding);
    }
  }
  buffer_release(&packed);
}

/* How the section is stored, if it still has the input's bytes. */
static bool inspect(const struct edit *edit, uint32_t index, struct elf_packed_section *packed) {
  *packed = (struct elf_packed_section){0};
  struct elf_section stored = elf_section_at(&edit->file, index);
  const struct image_section *section = &edit->image.sections.items[index];
  return !stored.size || section->size != stored.size ||
         (uintptr_t)section->data - (uintptr_t)edit->input.data != stored.offset ||
         elf_inspect_section(&edit->file, &stored, packed, edit->error);
}

/* A compression header has the file's class, so a change of class means packing anew.
   PE has no such header. */
bool change_compression(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  bool changes_class = edit->image.encoding.is_64 != edit->image.stored_encoding.is_64;
  bool is_pe = edit->output_format.pe;
  if ((!settings->changes_compression && !changes_class && !is_pe) || edit->output_format.raw)
    return true;
  for (uint32_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    struct elf_packed_section packed;
    if (!is_dwarf_section(section))
      continue;
    if (!inspect(edit, i, &packed))
      return false;
    enum elf_compression wanted =
        settings->changes_compression ? settings->compression : packed.compression;
    if (is_pe)
      wanted = ELF_COMPRESSION_NONE;
    if (wanted == packed.compression && !changes_class)
      continue;
    if (packed.compression && !unpack(edit, section, &packed))
      return false;
    if (wanted)
      pack(edit, section, wanted);
  }
  return true;
}
