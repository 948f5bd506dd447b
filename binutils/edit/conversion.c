/* Turning an image into one of another class, format or machine. Code is not translated:
   this is for boot loaders that want a 32-bit wrapper, and for objects that hold only data. */
#include "binutils/edit/edit.h"

#include "bfdlite/elf/notes.h"
#include "support/bits.h"
#include "support/diagnostics.h"

#include <inttypes.h>

/* TYPE may be null. */
static bool fills_whole_field(const struct relocation_type *type) { return type && !type->field; }

/* The type in TO that computes the same plain value into a field of the same size. A target without
   a PLT, as on Windows, calls the symbol itself. */
static bool find_equivalent(const struct target *to, const struct relocation_type *wanted,
                            uint32_t *type) {
  if (!fills_whole_field(wanted) || !relocation_is_plain(wanted->kind))
    return false;
  enum relocation_kind kind = wanted->kind == RELOCATION_PLT && !to->dynamic.jump_slot
                                  ? RELOCATION_PC_RELATIVE
                                  : wanted->kind;
  for (*type = 0; *type < to->relocation_count; ++*type) {
    const struct relocation_type *candidate = target_relocation(to, *type);
    if (fills_whole_field(candidate) && candidate->kind == kind && candidate->size == wanted->size)
      return true;
  }
  return false;
}

/* Moves the addend to where the target wants it: the relocation or its field. CHANGE makes up for
   a distance that counts from another place. */
static void move_addend(struct elf_relocation *relocation, uint8_t *field, bool was_in_field,
                        int64_t change, const struct target *target) {
  const struct relocation_type *type = target_relocation(target, relocation->type);
  uint64_t addend =
      (uint64_t)(was_in_field ? target_read_addend(target, type, field) : relocation->addend) +
      (uint64_t)change;
  target_write_addend(target, type, field, target->uses_addends ? 0 : (int64_t)addend);
  relocation->addend = target->uses_addends ? (int64_t)addend : 0;
}

static bool translate_relocations(struct edit *edit, struct image_section *section) {
  const struct target *from = edit->input_format.target;
  const struct target *to = edit->output_format.target;
  struct elf_relocation *relocations = image_own_relocations(&edit->image, section, edit->arena);
  bool moves_addends =
      (section->relocations_have_addends != to->uses_addends || from->format != to->format) &&
      section->data && !is_linked(&edit->image) && !(section->flags & SHF_COMPRESSED);
  if (!moves_addends && section->relocations_have_addends &&
      !edit->output_traits->has_addend_fields)
    return FAIL(edit->error, "section '%s' has relocations, but is compressed or empty",
                section->name);
  uint8_t *contents = moves_addends ? arena_copy(edit->arena, section->data, section->size) : NULL;
  for (size_t i = 0; i < section->relocation_count; i++) {
    struct elf_relocation *relocation = &relocations[i];
    const struct relocation_type *type = target_relocation(from, relocation->type);
    if (!find_equivalent(to, type, &relocation->type))
      return FAIL(edit->error, "%s has no relocation like the %s at %#" PRIx64 " in '%s'",
                  to->format_name, type ? type->name : "one", relocation->offset, section->name);
    int64_t change = target_relocation(to, relocation->type)->bias - type->bias;
    if (contents && type->size &&
        span_holds(contents_of_section(section), relocation->offset, type->size))
      move_addend(relocation, contents + relocation->offset, !section->relocations_have_addends,
                  change, to);
  }
  if (contents) {
    section->data = contents;
    section->relocations_have_addends = to->uses_addends;
  }
  return true;
}

/* Program properties are padded to the word size. */
static void repad_properties(const struct edit *edit, struct image_section *section) {
  struct elf_encoding from = edit->image.stored_encoding;
  unsigned word_size = elf_word_size(edit->image.encoding);
  struct buffer notes = {0};
  struct cursor old_notes = cursor_over(contents_of_section(section), from.big_endian);
  for (struct elf_note note; elf_next_note(&old_notes, elf_word_size(from), &note);) {
    size_t start = notes.size;
    buffer_append_uint(&notes, sizeof ELF_NOTE_GNU, 4, from.big_endian);
    buffer_append_uint(&notes, 0, 4, from.big_endian);
    buffer_append_uint(&notes, note.type, 4, from.big_endian);
    buffer_append_string(&notes, ELF_NOTE_GNU);
    size_t description = notes.size;
    struct cursor properties = cursor_over(note.description, from.big_endian);
    for (struct elf_property property; elf_next_property(&properties, from, &property);) {
      buffer_append_uint(&notes, property.type, 4, from.big_endian);
      buffer_append_uint(&notes, property.data.size, 4, from.big_endian);
      buffer_append(&notes, property.data.data, property.data.size);
      buffer_align(&notes, word_size);
    }
    store_uint(notes.data + start + offsetof(Elf64_Nhdr, n_descsz), notes.size - description, 4,
               from.big_endian);
  }
  set_section_contents(section,
                       (struct span){arena_copy(edit->arena, notes.data, notes.size), notes.size});
  section->alignment = word_size;
  buffer_release(&notes);
}

bool convert_to_target(struct edit *edit) {
  const struct target *from = edit->input_format.target;
  const struct target *to = edit->output_format.target;
  struct image *image = &edit->image;
  if (to)
    convert_format(edit);
  if (!from || !to || from == to)
    return true;
  if (from->encoding.big_endian != to->encoding.big_endian)
    return FAIL(edit->error, "unable to change the byte order of an ELF file");
  image->encoding = to->encoding;
  bool translates = !target_is_generic(to) && to->machine != image->header.machine;
  if (translates)
    image->header.machine = to->machine;
  translates =
      (translates || from->format != to->format) && !edit->output_traits->refuses_relocations;
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    if (translates && section->relocation_count && !translate_relocations(edit, section))
      return false;
    if (from->encoding.is_64 != to->encoding.is_64 && section->type == SHT_NOTE && section->data &&
        same_text(section->name, NOTE_GNU_PROPERTY_SECTION_NAME))
      repad_properties(edit, section);
  }
  return true;
}

/* The name of a section or a symbol that has a number too wide for ELF32, or null. */
static const char *find_wide_value(const struct image *image) {
  for (size_t i = 1; i < image->sections.count; i++) {
    const struct image_section *section = &image->sections.items[i];
    if (!section->is_removed &&
        (!fits_either_way(section->address, 32) || !fits_either_way(section->load_address, 32) ||
         section->size > UINT32_MAX))
      return section->name;
  }
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    if (!symbol->is_removed && (!fits_either_way(symbol->value, 32) || symbol->size > UINT32_MAX))
      return symbol->name;
  }
  return NULL;
}

/* A cut value in an object would spoil the next link. In a linked file the code has the whole
   values already, and a kernel that runs high is given a 32-bit wrapper for its boot loader. */
bool check_narrow_values(struct edit *edit) {
  const struct image *image = &edit->image;
  if (!edit->output_traits->has_classes || image->encoding.is_64 ||
      (!image->stored_encoding.is_64 && !edit->settings->new_symbols.count))
    return true;
  const char *name = find_wide_value(image);
  if (name && !is_linked(image))
    return FAIL(edit->error, "the value or size of '%s' is too large for ELF32", name);
  if (name)
    report_warning("%s: ELF32 keeps only the low 32 bits of addresses such as that of '%s'",
                   edit->name, name);
  return true;
}
