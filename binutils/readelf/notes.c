/* --notes. */
#include "binutils/readelf/notes.h"

#include "bfdlite/elf/core.h"
#include "support/bits.h"
#include "support/diagnostics.h"

enum { OWNER_WIDTH = 20, NT_STAPSDT = 3 };

static struct cursor cursor_over_note(const struct view *view, const struct elf_note *note) {
  return cursor_over(note->description, view->elf.encoding.big_endian);
}

static void write_description_text(struct writer *out, const struct elf_note *note) {
  const char *text = (const char *)note->description.data;
  write_printable(out, string_in_field(text, note->description.size));
  write_char(out, '\n');
}

static void describe_abi_tag(const struct view *view, const struct elf_note *note,
                             struct writer *out) {
  static const char *const systems[] = {"Linux",  "Hurd",     "Solaris", "FreeBSD",
                                        "NetBSD", "Syllable", "NaCl"};
  struct cursor cursor = cursor_over_note(view, note);
  uint32_t words[4];
  for (size_t i = 0; i < COUNT_OF(words); i++)
    words[i] = cursor_u32(&cursor);
  if (cursor.failed)
    write_text(out, "    <corrupt GNU_ABI_TAG>\n");
  else
    write_format(out, "    OS: %s, ABI: %" PRIu32 ".%" PRIu32 ".%" PRIu32 "\n",
                 words[0] < COUNT_OF(systems) ? systems[words[0]] : "Unknown", words[1], words[2],
                 words[3]);
}

static void describe_capabilities(const struct view *view, const struct elf_note *note,
                                  struct writer *out) {
  struct cursor cursor = cursor_over_note(view, note);
  uint32_t count = cursor_u32(&cursor);
  write_format(out,
               "      Hardware Capabilities: num entries: %" PRIu32 ", enabled mask: %" PRIx32 "\n",
               count, cursor_u32(&cursor));
}

static void describe_build_id(const struct view *view, const struct elf_note *note,
                              struct writer *out) {
  (void)view;
  write_text(out, "    Build ID: ");
  for (size_t i = 0; i < note->description.size; i++)
    write_hex_zeros(out, note->description.data[i], 2);
  write_char(out, '\n');
}

static void describe_text(const struct view *view, const struct elf_note *note,
                          struct writer *out) {
  static const struct named_value titles[] = {{NT_GNU_GOLD_VERSION, "Version"},
                                              {NT_FDO_PACKAGING_METADATA, "Packaging Metadata"},
                                              {NT_FDO_DLOPEN_METADATA, "Dlopen Metadata"},
                                              {0}};
  (void)view;
  write_format(out, "    %s: ", name_of_value(titles, note->type));
  write_description_text(out, note);
}

static void describe_probe(const struct view *view, const struct elf_note *note,
                           struct writer *out) {
  unsigned size = elf_word_size(view->elf.encoding);
  int digits = (int)size * 2;
  struct cursor cursor = cursor_over_note(view, note);
  uint64_t location = cursor_uint(&cursor, size);
  uint64_t base = cursor_uint(&cursor, size);
  uint64_t semaphore = cursor_uint(&cursor, size);
  const char *provider = cursor_string(&cursor);
  const char *name = cursor_string(&cursor);
  const char *arguments = cursor_string(&cursor);
  if (cursor.failed) {
    write_text(out, "  <corrupt - note is too small>\n");
    return;
  }
  write_text(out, "    Provider: ");
  write_visible_name(out, provider);
  write_text(out, "\n    Name: ");
  write_visible_name(out, name);
  write_format(out,
               "\n    Location: 0x%0*" PRIx64 ", Base: 0x%0*" PRIx64 ", Semaphore: 0x%0*" PRIx64,
               digits, location, digits, base, digits, semaphore);
  write_text(out, "\n    Arguments: ");
  write_visible_name(out, arguments);
  write_char(out, '\n');
}

static void describe_mapped_files(const struct view *view, const struct elf_note *note,
                                  struct writer *out) {
  struct elf_mapped_files files = elf_read_mapped_files(view->elf.encoding, note->description);
  int digits = (int)files.word_size * 2;
  write_format(out, "    Page size: %" PRIu64 "\n", files.page_size);
  write_format(out, "    %*s%*s%*s\n", digits + 2, "Start", digits + 4, "End", digits + 4,
               "Page Offset");
  for (struct elf_mapped_file file; elf_next_mapped_file(&files, &file);) {
    write_format(out, "    0x%0*" PRIx64 "  0x%0*" PRIx64 "  0x%0*" PRIx64 "\n        ", digits,
                 file.start, digits, file.end, digits, file.first_page);
    write_visible_name(out, file.path);
    write_char(out, '\n');
  }
  if (files.paths.failed)
    complain(view, "the note of mapped files is cut short");
}

static const struct note_kind {
  const char *owner;
  uint32_t type;
  void (*describe)(const struct view *view, const struct elf_note *note, struct writer *out);
} note_kinds[] = {
    {"GNU", NT_GNU_ABI_TAG, describe_abi_tag},
    {"GNU", NT_GNU_HWCAP, describe_capabilities},
    {"GNU", NT_GNU_BUILD_ID, describe_build_id},
    {"GNU", NT_GNU_GOLD_VERSION, describe_text},
    {"GNU", NT_GNU_PROPERTY_TYPE_0, describe_properties},
    {"FDO", NT_FDO_PACKAGING_METADATA, describe_text},
    {"FDO", NT_FDO_DLOPEN_METADATA, describe_text},
    {"stapsdt", NT_STAPSDT, describe_probe},
    {"CORE", NT_FILE, describe_mapped_files},
};

/* Returns false if there is no decoder for the note. */
static bool describe(const struct view *view, const struct elf_note *note,
                     struct build_note_regions *regions, struct writer *out) {
  for (size_t i = 0; i < COUNT_OF(note_kinds); i++) {
    if (note->type == note_kinds[i].type && string_starts_with(note->owner, note_kinds[i].owner)) {
      note_kinds[i].describe(view, note, out);
      return true;
    }
  }
  if (is_build_note(note))
    describe_build_note(view, note, regions, out);
  return is_build_note(note);
}

static void write_undescribed(struct writer *out, const struct elf_note *note) {
  bool is_gnu = string_starts_with(note->owner, "GNU");
  bool has_bytes = note->description.size && !string_starts_with(note->owner, "CORE");
  if (is_gnu || has_bytes) {
    write_text(out, is_gnu ? "    Description data: " : "   description data: ");
    write_spaced_bytes(out, note->description);
  }
  if (is_gnu || has_bytes || options.wide)
    write_char(out, '\n');
}

static void write_note_text(const struct view *view, const struct elf_note *note,
                            struct build_note_regions *regions) {
  struct writer *out = view->out;
  struct label label;
  write_spaces(out, 2);
  if (is_build_note(note))
    write_build_note_owner(note, out);
  else
    write_clipped(out, note->owner.length ? arena_copy_string(view->arena, note->owner) : "(NONE)",
                  -OWNER_WIDTH);
  write_text(out, " 0x");
  write_hex_zeros(out, note->description.size, 8);
  write_char(out, '\t');
  write_text(out, note_type_name(view, note, &label));
  write_char(out, options.wide ? '\t' : '\n');
  if (!describe(view, note, regions, out))
    write_undescribed(out, note);
}

static void write_note_json(const struct view *view, const char *section,
                            const struct elf_note *note, struct build_note_regions *regions) {
  struct json *json = view->json;
  struct label label;
  struct writer text = {0};
  const char *type = note_type_name(view, note, &label);
  json_begin_object(json, NULL);
  json_text(json, "section", section);
  json_string(json, "owner", note->owner);
  json_string(json, "type",
              (struct string){type, strcspn(type, starts_with(type, "NT_") ? " " : "")});
  json_number(json, "type_number", note->type);
  json_bytes(json, "bytes", note->description);
  if (describe(view, note, regions, &text))
    json_take_text(json, "text", &text);
  json_end_object(json);
}

/* SECTION is null for a segment. */
static void show_notes_in(const struct view *view, const struct elf_section *section,
                          struct span bytes, uint64_t alignment) {
  if (!bytes.size)
    return;
  if (!view->json) {
    if (view->is_linked)
      write_format(view->out, "In linked file '%s': ", view->name);
    write_text(view->out,
               view->is_linked ? "Displaying notes found " : "\nDisplaying notes found ");
    if (section) {
      write_text(view->out, "in: ");
      write_section_name(view->out, view, section);
    } else {
      write_format(view->out, "at file offset 0x%08zx with length 0x%08zx:",
                   (size_t)(bytes.data - view->elf.bytes.data), bytes.size);
    }
    write_text(view->out, "\n  Owner                Data size \tDescription\n");
  }
  struct cursor cursor = cursor_over(bytes, view->elf.encoding.big_endian);
  struct build_note_regions regions = {0};
  for (struct elf_note note; elf_next_note(&cursor, alignment, &note);) {
    if (view->json)
      write_note_json(view, section ? section_name(view, section) : NULL, &note, &regions);
    else
      write_note_text(view, &note, &regions);
  }
  if (cursor.failed)
    report_warning("%s: a note is cut short", view->name);
}

void show_note_section(const struct view *view, uint32_t index) {
  struct elf_section section = elf_section_at(&view->elf, index);
  struct span bytes;
  struct error error;
  if (elf_section_bytes(&view->elf, &section, &bytes, &error) &&
      apply_relocations(view, index, &bytes, &error))
    show_notes_in(view, &section, bytes, section.alignment);
  else
    complain(view, "%s", error.message);
}

void show_notes(const struct view *view) {
  const struct elf_file *elf = &view->elf;
  bool in_sections = elf->header.type != ET_CORE && elf_find_section_of_type(elf, SHT_NOTE);
  struct span bytes;
  struct error error;
  begin_list(view, "notes");
  for (uint32_t index = 1; in_sections && index < elf->section_count; index++)
    if (elf_section_type_at(elf, index) == SHT_NOTE)
      show_note_section(view, index);
  for (uint32_t index = 0; !in_sections && index < elf->segment_count; index++) {
    struct elf_segment segment = elf_segment_at(elf, index);
    if (segment.type != PT_NOTE)
      continue;
    if (elf_segment_bytes(elf, &segment, &bytes, &error))
      show_notes_in(view, NULL, bytes, segment.alignment);
    else
      complain(view, "%s", error.message);
  }
  end_list(view);
}
