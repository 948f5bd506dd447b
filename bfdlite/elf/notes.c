#include "bfdlite/elf/notes.h"

#include "support/bits.h"

enum { NOTE_HEADER_SIZE = 12 };

/* Steps over the padding after SIZE bytes. The last entry may lack it. */
static void skip_padding(struct cursor *cursor, uint64_t size, uint64_t alignment) {
  cursor_take(cursor, min_u64(align_up(size, alignment) - size, cursor_remaining(cursor)));
}

bool elf_next_note(struct cursor *notes, uint64_t alignment, struct elf_note *note) {
  if (cursor_at_end(notes))
    return false;
  alignment = alignment == 8 ? 8 : 4;
  uint32_t owner_size = cursor_u32(notes);
  uint32_t description_size = cursor_u32(notes);
  note->type = cursor_u32(notes);

  struct span owner = cursor_span(notes, owner_size);
  bool terminated = owner.size && owner.data[owner.size - 1] == '\0';
  note->owner = (struct string){(const char *)owner.data, owner.size - terminated};
  skip_padding(notes, (uint64_t)NOTE_HEADER_SIZE + owner_size, alignment);
  note->description = cursor_span(notes, description_size);
  skip_padding(notes, description_size, alignment);
  return !notes->failed;
}

bool elf_next_property(struct cursor *properties, struct elf_encoding encoding,
                       struct elf_property *property) {
  if (cursor_at_end(properties))
    return false;
  property->type = cursor_u32(properties);
  property->data = cursor_span(properties, cursor_u32(properties));
  skip_padding(properties, property->data.size, elf_word_size(encoding));
  return !properties->failed;
}

static struct span build_id_in(const struct elf_file *file, uint64_t offset, uint64_t size,
                               uint64_t alignment) {
  struct span bytes;
  span_slice(file->bytes, offset, size, &bytes);
  struct cursor notes = cursor_over(bytes, file->encoding.big_endian);
  for (struct elf_note note; elf_next_note(&notes, alignment, &note);)
    if (note.type == NT_GNU_BUILD_ID && string_is(note.owner, ELF_NOTE_GNU))
      return note.description;
  return (struct span){0};
}

struct span elf_build_id(const struct elf_file *file) {
  struct span id = {0};
  for (uint32_t index = 1; index < file->section_count && id.size == 0; index++) {
    struct elf_section section = elf_section_at(file, index);
    if (section.type == SHT_NOTE)
      id = build_id_in(file, section.offset, section.size, section.alignment);
  }
  for (uint32_t index = 0; index < file->segment_count && id.size == 0; index++) {
    struct elf_segment segment = elf_segment_at(file, index);
    if (segment.type == PT_NOTE)
      id = build_id_in(file, segment.offset, segment.file_size, segment.alignment);
  }
  return id;
}
