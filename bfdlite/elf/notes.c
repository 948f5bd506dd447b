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

/* Gives the bytes that NOTE has for KEY, which is a type of note or of property. Empty if none. */
typedef struct span note_search(const struct elf_file *file, const struct elf_note *note,
                                uint32_t key);

static struct span search_range(const struct elf_file *file, uint64_t offset, uint64_t size,
                                uint64_t alignment, note_search *search, uint32_t key) {
  struct span bytes;
  struct span found = {0};
  span_slice(file->bytes, offset, size, &bytes);
  struct cursor notes = cursor_over(bytes, file->encoding.big_endian);
  for (struct elf_note note; !found.size && elf_next_note(&notes, alignment, &note);)
    if (string_is(note.owner, ELF_NOTE_GNU))
      found = search(file, &note, key);
  return found;
}

/* A program may lack sections, and an object has no segments. */
static struct span search_notes(const struct elf_file *file, note_search *search, uint32_t key) {
  struct span found = {0};
  for (uint32_t index = 1; index < file->section_count && !found.size; index++) {
    struct elf_section section = elf_section_at(file, index);
    if (section.type == SHT_NOTE)
      found = search_range(file, section.offset, section.size, section.alignment, search, key);
  }
  for (uint32_t index = 0; index < file->segment_count && !found.size; index++) {
    struct elf_segment segment = elf_segment_at(file, index);
    if (segment.type == PT_NOTE)
      found = search_range(file, segment.offset, segment.file_size, segment.alignment, search, key);
  }
  return found;
}

static struct span property_in(const struct elf_file *file, const struct elf_note *note,
                               uint32_t type) {
  struct cursor properties = cursor_over(note->description, file->encoding.big_endian);
  struct elf_property property;
  while (note->type == NT_GNU_PROPERTY_TYPE_0 &&
         elf_next_property(&properties, file->encoding, &property))
    if (property.type == type)
      return property.data;
  return (struct span){0};
}

struct span elf_find_property(const struct elf_file *file, uint32_t type) {
  return search_notes(file, property_in, type);
}

static struct span description_of(const struct elf_file *file, const struct elf_note *note,
                                  uint32_t type) {
  (void)file;
  return note->type == type ? note->description : (struct span){0};
}

struct span elf_build_id(const struct elf_file *file) {
  return search_notes(file, description_of, NT_GNU_BUILD_ID);
}
