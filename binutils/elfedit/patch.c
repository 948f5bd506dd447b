/* The new file is the old one's bytes with small patches between them. */
#include "binutils/elfedit/patch.h"

#include "bfdlite/archive/archive.h"
#include "bfdlite/elf/notes.h"
#include "bfdlite/image/pieces.h"
#include "support/diagnostics.h"
#include "support/edit_lock.h"
#include "support/output_file.h"

/* These are at the same place in both classes. */
static const struct {
  const char *name;
  unsigned offset, size;
} fields[FIELD_COUNT] = {
    [FIELD_MACHINE] = {"machine", offsetof(Elf64_Ehdr, e_machine), sizeof(Elf64_Half)},
    [FIELD_TYPE] = {"type", offsetof(Elf64_Ehdr, e_type), sizeof(Elf64_Half)},
    [FIELD_OS_ABI] = {"OS ABI", EI_OSABI, 1},
    [FIELD_ABI_VERSION] = {"ABI version", EI_ABIVERSION, 1},
};

struct patching {
  const struct patch_request *request;
  const char *path;
  struct edit_lock lock;
  struct input_file file;
  struct arena arena;
  struct piece_list output; /* Up to the end of the last patch. */
  struct error error;
};

static void copy_up_to(struct patching *patching, const uint8_t *end) {
  const uint8_t *start = patching->file.bytes.data + patching->output.size;
  pieces_append(&patching->output, start, (size_t)(end - start));
}

/* Puts REPLACEMENT in place of OLD. Patches come in the order of the file. */
static bool replace(struct patching *patching, struct span old, const uint8_t *replacement) {
  if (old.data < patching->file.bytes.data + patching->output.size)
    return FAIL(&patching->error, "a note overlaps the file header");
  if (memcmp(old.data, replacement, old.size) != 0) {
    copy_up_to(patching, old.data);
    pieces_append(&patching->output, arena_copy(&patching->arena, replacement, old.size), old.size);
  }
  return true;
}

static bool is_32_bit_x86(uint16_t machine) { return machine == EM_386 || machine == EM_IAMCU; }

/* x86-64 itself comes in both classes. */
static bool suits_class(uint16_t machine, struct elf_encoding encoding) {
  return encoding.is_64 ? !is_32_bit_x86(machine) : machine != EM_L1OM && machine != EM_K1OM;
}

static bool patch_header(struct patching *patching, const struct elf_file *file) {
  const struct patch_request *request = patching->request;
  struct field_value machine = request->wanted[FIELD_MACHINE];
  if (machine.is_given && !suits_class(machine.value, file->encoding))
    return FAIL(&patching->error, "the new machine does not have %u-bit files",
                8 * elf_word_size(file->encoding));
  uint8_t header[offsetof(Elf64_Ehdr, e_version)];
  memcpy(header, file->bytes.data, sizeof header);
  for (size_t i = 0; i < FIELD_COUNT; i++) {
    uint8_t *field = header + fields[i].offset;
    unsigned old = (unsigned)load_uint(field, fields[i].size, file->encoding.big_endian);
    if (request->required[i].is_given && old != request->required[i].value)
      return FAIL(&patching->error, "unmatched %s: %u is not %u", fields[i].name, old,
                  request->required[i].value);
    if (request->wanted[i].is_given)
      store_uint(field, request->wanted[i].value, fields[i].size, file->encoding.big_endian);
  }
  return replace(patching, (struct span){file->bytes.data, sizeof header}, header);
}

static bool find_features_in_notes(const struct elf_file *file, struct span bytes,
                                   uint64_t alignment, struct span *features) {
  struct cursor notes = cursor_over(bytes, file->encoding.big_endian);
  for (struct elf_note note; elf_next_note(&notes, alignment, &note);) {
    if (note.type != NT_GNU_PROPERTY_TYPE_0 || !string_is(note.owner, ELF_NOTE_GNU))
      continue;
    struct cursor properties = cursor_over(note.description, file->encoding.big_endian);
    for (struct elf_property property; elf_next_property(&properties, file->encoding, &property);) {
      *features = property.data;
      if (property.type == GNU_PROPERTY_X86_FEATURE_1_AND && features->size == sizeof(uint32_t))
        return true;
    }
  }
  return false;
}

/* A program may lack sections, and an object has no segments. */
static bool find_features(const struct elf_file *file, struct span *features) {
  struct span bytes;
  for (uint32_t i = 0; i < file->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(file, i);
    if (segment.type == PT_NOTE && elf_segment_bytes(file, &segment, &bytes, NULL) &&
        find_features_in_notes(file, bytes, segment.alignment, features))
      return true;
  }
  for (uint32_t i = 1; i < file->section_count; i++) {
    struct elf_section section = elf_section_at(file, i);
    if (section.type == SHT_NOTE && elf_section_bytes(file, &section, &bytes, NULL) &&
        find_features_in_notes(file, bytes, section.alignment, features))
      return true;
  }
  return false;
}

static bool patch_features(struct patching *patching, struct elf_file *file, const char *name) {
  const struct patch_request *request = patching->request;
  if (!request->enabled_features && !request->disabled_features)
    return true;
  if (file->header.machine != EM_X86_64 && !is_32_bit_x86(file->header.machine))
    return FAIL(&patching->error, "not an x86 file, so it has no x86 features");
  if (!elf_locate_sections(file, &patching->error) || !elf_locate_segments(file, &patching->error))
    return false;
  struct span old;
  if (!find_features(file, &old)) {
    if (request->enabled_features)
      report_warning("%s: no feature enabled: the file has no x86 feature property", name);
    return true;
  }
  uint64_t features = load_uint(old.data, sizeof(uint32_t), file->encoding.big_endian);
  features = (features | request->enabled_features) & ~(uint64_t)request->disabled_features;
  uint8_t replacement[sizeof(uint32_t)];
  store_uint(replacement, features, sizeof replacement, file->encoding.big_endian);
  return replace(patching, old, replacement);
}

/* Reports a failure. */
static bool patch_object(struct patching *patching, struct span bytes, const char *name) {
  struct elf_file file;
  bool patched = elf_read_header(&file, bytes, &patching->error) && patch_header(patching, &file) &&
                 patch_features(patching, &file, name);
  if (!patched)
    report_error("%s: %s", name, patching->error.message);
  return patched;
}

static bool fail(const struct patching *patching) {
  report_error("%s: %s", patching->path, patching->error.message);
  return false;
}

static void patch_path(const struct patch_request *request, const char *path, bool may_be_thin);

/* The members of a nested archive come one after another, and are all patched with the first. */
static void patch_thin_members(struct patching *patching, const struct archive *archive,
                               const struct archive_member_list *members) {
  edit_lock_release(&patching->lock); /* Whoever holds one lock must not wait for another. */
  for (size_t i = 0; i < members->count; i++)
    if (i == 0 || !string_equal(members->items[i].name, members->items[i - 1].name))
      patch_path(patching->request,
                 archive_member_path(archive, &members->items[i], &patching->arena), false);
}

static bool patch_members(struct patching *patching, const struct archive_member_list *members) {
  bool patched = true;
  for (size_t i = 0; i < members->count; i++) {
    const struct archive_member *member = &members->items[i];
    const char *name =
        arena_printf(&patching->arena, "%s(%.*s)", patching->path, STRING_ARGUMENTS(member->name));
    if (elf_has_magic(member->bytes))
      patched &= patch_object(patching, member->bytes, name);
    else
      report_warning("%s: file format not recognized; left as it is", name);
  }
  return patched;
}

static bool patch_archive(struct patching *patching, bool may_be_thin) {
  struct archive archive;
  struct archive_member_list members = {0};
  bool patched = true;
  if (!archive_open(&archive, patching->path, patching->file.bytes, &patching->error) ||
      !archive_list_members(&archive, &members, &patching->error))
    patched = fail(patching);
  else if (!archive.is_thin)
    patched = patch_members(patching, &members);
  else if (may_be_thin)
    patch_thin_members(patching, &archive, &members);
  else
    report_error("%s: a thin archive cannot be a member of another", patching->path);
  VECTOR_RELEASE(&members);
  return patched;
}

static void save(struct patching *patching) {
  copy_up_to(patching, patching->file.bytes.data + patching->file.bytes.size);
  if (!output_save(patching->path, OUTPUT_REWRITE, patching->output.items, patching->output.count,
                   &patching->error))
    fail(patching);
}

static bool patch_contents(struct patching *patching, bool may_be_thin) {
  if (!input_open_regular(&patching->file, patching->path, &patching->error))
    return fail(patching);
  struct span bytes = patching->file.bytes;
  return archive_has_magic(bytes) ? patch_archive(patching, may_be_thin)
                                  : patch_object(patching, bytes, patching->path);
}

static void patch_path(const struct patch_request *request, const char *path, bool may_be_thin) {
  struct patching patching = {.request = request, .path = path, .lock = edit_lock_take(path)};
  if (patch_contents(&patching, may_be_thin) && patching.output.count)
    save(&patching);
  edit_lock_release(&patching.lock);
  VECTOR_RELEASE(&patching.output);
  arena_release(&patching.arena);
  input_close(&patching.file);
}

void patch_file(const struct patch_request *request, const char *path) {
  patch_path(request, path, true);
}
