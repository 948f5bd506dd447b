/* The two ends of an edit, for COFF objects and PE images. */
#include "binutils/edit/edit.h"

#include "bfdlite/image/coff/load.h"
#include "bfdlite/image/write.h"
#include "support/diagnostics.h"

bool load_coff(struct edit *edit) {
  struct coff_file *file = &edit->coff;
  if (!coff_open(file, edit->input, edit->error))
    return false;
  edit->input_format = (struct file_format){file->target, .kind = coff_kind_of(file)};
  const struct target *stated = edit->settings->input_format.target;
  if (stated && stated != file->target)
    return FAIL(edit->error, "file format not recognized: it is %s, not %s",
                file_format_name(edit->input_format),
                file_format_name(edit->settings->input_format));
  const struct target *wanted = edit->settings->output_format.target;
  if (file->is_image && is_coff(edit->settings->output_format) && wanted != file->target)
    return FAIL(edit->error, "a %s image cannot become %s", file_format_name(edit->input_format),
                file_format_name(edit->settings->output_format));
  /* Scripts name a target's format by its objects, whatever kind of file they edit. */
  if (file->is_image && is_coff(edit->output_format))
    edit->output_format.kind = COFF_IMAGE;
  return image_load_coff(&edit->image, file, edit->error);
}

static void shorten_section_names(struct edit *edit) {
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    section->name = arena_copy_string(
        edit->arena, string_in_field(section->name, strnlen(section->name, COFF_SHORT_NAME_SIZE)));
  }
}

static bool are_same_bytes(const struct piece_list *a, const struct piece_list *b,
                           struct arena *arena) {
  /* The first piece has the checksum, which tells nearly all files apart. */
  return a->size == b->size && a->items[0].size == b->items[0].size &&
         memcmp(a->items[0].data, b->items[0].data, a->items[0].size) == 0 &&
         memcmp(pieces_join(a, arena).data, pieces_join(b, arena).data, a->size) == 0;
}

/* Whether PIECES are what the input gives when it is written without any edit. */
static bool is_unchanged(const struct edit *edit, const struct piece_list *pieces) {
  struct image image;
  struct piece_list plain = {0};
  struct arena scratch = {0};
  bool is_same =
      image_load_coff(&image, &edit->coff, NULL) &&
      image_write_pe(&image, &edit->coff, &(struct pe_style){0}, &scratch, &plain, NULL) &&
      are_same_bytes(&plain, pieces, &scratch);
  image_release(&image);
  VECTOR_RELEASE(&plain);
  arena_release(&scratch);
  return is_same;
}

/* A signature covers the whole file, so it can stay only on the very bytes that were signed. */
static void settle_signature(const struct edit *edit, struct piece_list *pieces) {
  if (!is_unchanged(edit, pieces)) {
    report_warning("%s: the edit voids its signature, which is removed; sign %s again", edit->name,
                   edit->output_name);
    return;
  }
  pieces->count = pieces->size = 0;
  pieces_append(pieces, edit->input.data, edit->input.size);
}

static bool write_pe(struct edit *edit, struct piece_list *pieces) {
  const struct coff_file *original = edit->coff.is_image ? &edit->coff : NULL;
  struct pe_style style = edit->settings->pe_style;
  bool is_debug_file = edit->settings->strip == STRIP_ALL_BUT_DEBUG;
  style.drops_overlay = is_debug_file;
  if (!image_write_pe(&edit->image, original, &style, edit->arena, pieces, edit->error))
    return false;
  if (original && original->header.directories[PE_DIRECTORY_CERTIFICATES].size && !is_debug_file)
    settle_signature(edit, pieces);
  return true;
}

bool write_coff(struct edit *edit, struct piece_list *pieces) {
  const struct edit_settings *settings = edit->settings;
  if (settings->omits_section_table || settings->machine)
    return FAIL(edit->error, "--%s is only for ELF",
                settings->machine ? "alt-machine-code" : "strip-section-headers");
  if (settings->shortens_section_names)
    shorten_section_names(edit);
  return is_pe(edit->output_format) ? write_pe(edit, pieces)
                                    : image_write(&edit->image, edit->arena, pieces, edit->error);
}
