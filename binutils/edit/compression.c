/* Compressing and decompressing debug sections. */
#include "binutils/edit/edit.h"

#include "support/bits.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/sort.h"

enum { SMALLEST_SHARED_SIZE = 256 << 10 };

static bool is_dwarf_section(const struct image_section *section) {
  if (section->is_removed || !image_section_has_contents(section))
    return false;
  return section->flags & SHF_COMPRESSED ||
         (is_debug_section(section) &&
          (strstr(section->name, "debug_") || starts_with(section->name, ".gnu.linkonce.wi.")));
}

/* A section whose compression is to change. */
struct repacking {
  struct image_section *section;
  struct elf_packed_section packed;
  enum elf_compression wanted;
  uint8_t *contents; /* Room for them, if they are packed now. */
  bool is_damaged;
  struct error error;
};

struct repacking_list VECTOR(struct repacking);

static void unpack(void *context, size_t index) {
  struct repacking *repacking = (struct repacking *)context + index;
  repacking->is_damaged =
      repacking->contents &&
      !elf_unpack_section(&repacking->packed, repacking->contents, &repacking->error);
}

static int compare_falling_sizes(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct repacking *)b)->packed.size,
                     ((const struct repacking *)a)->packed.size);
}

/* A stream is decoded by one thread, so the sections are shared out, with the largest first. */
static void unpack_all(const struct edit *edit, struct repacking_list *list) {
  uint64_t size = 0;
  for (size_t i = 0; i < list->count; i++) {
    struct repacking *repacking = &list->items[i];
    if (repacking->packed.compression) {
      repacking->contents = arena_allocate(edit->arena, repacking->packed.size);
      size += repacking->packed.size;
    }
  }
  sort_stable(list->items, list->count, sizeof *list->items, compare_falling_sizes, NULL);
  if (size >= SMALLEST_SHARED_SIZE)
    parallel_for(list->count, unpack, list->items);
  else
    for (size_t i = 0; i < list->count; i++)
      unpack(list->items, i);
}

static bool adopt_unpacked(const struct edit *edit, const struct repacking *repacking) {
  struct image_section *section = repacking->section;
  const struct elf_packed_section *packed = &repacking->packed;
  if (repacking->is_damaged)
    return FAIL(edit->error, "section '%s': %s", section->name, repacking->error.message);
  set_section_contents(section, (struct span){repacking->contents, packed->size});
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
  if (section->size >= SMALLEST_SHARED_SIZE)
    keep_freed_memory();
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
  const struct image_section *section = &edit->image.sections.items[index];
  if (!edit->input_traits->has_compression_headers)
    return !section->data ||
           inspect_zdebug_section(section->name, contents_of_section(section), packed, edit->error);
  struct elf_section stored = elf_section_at(&edit->file, index);
  return !stored.size || section->size != stored.size ||
         (uintptr_t)section->data - (uintptr_t)edit->input.data != stored.offset ||
         elf_inspect_section(&edit->file, &stored, packed, edit->error);
}

/* A compression header has the file's class, so a change of class means packing anew. */
static bool list_repackings(const struct edit *edit, struct repacking_list *list) {
  const struct edit_settings *settings = edit->settings;
  bool changes_class = edit->image.encoding.is_64 != edit->image.stored_encoding.is_64;
  bool has_headers = edit->output_traits->has_compression_headers;
  bool loses_headers = edit->input_traits->has_compression_headers && !has_headers;
  if ((!settings->changes_compression && !changes_class && !loses_headers) ||
      edit->output_format.raw)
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
    if (loses_headers && !settings->changes_compression)
      wanted = ELF_COMPRESSION_NONE;
    if (wanted == ELF_COMPRESSION_ZSTD && !has_headers)
      return FAIL(edit->error, "zstd is not supported in COFF and PE files: use zlib");
    if (wanted && !has_headers)
      wanted = starts_with(section->name, ".gnu") ? ELF_COMPRESSION_NONE : ELF_COMPRESSION_ZDEBUG;
    if (wanted != packed.compression || changes_class)
      VECTOR_PUSH(list, (struct repacking){section, packed, .wanted = wanted});
  }
  return true;
}

bool change_compression(struct edit *edit) {
  struct repacking_list list = {0};
  bool is_sound = list_repackings(edit, &list);
  if (is_sound && list.count)
    unpack_all(edit, &list);
  for (size_t i = 0; is_sound && i < list.count; i++) {
    const struct repacking *repacking = &list.items[i];
    is_sound = !repacking->contents || adopt_unpacked(edit, repacking);
    if (is_sound && repacking->wanted)
      pack(edit, repacking->section, repacking->wanted);
  }
  VECTOR_RELEASE(&list);
  return is_sound;
}
