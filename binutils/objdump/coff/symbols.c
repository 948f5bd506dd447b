/* objdump -t for a COFF file, which shows each record of the table as it is stored. */
#include "bfdlite/object/coff_view.h"
#include "binutils/objdump/coff/parts.h"

void write_comdat_symbol(const struct view *view, const struct object_section *section) {
  const struct coff_comdat *comdat = &coff_view_of(view->object)->comdats[section->index];
  uint32_t link_once =
      OBJECT_SECTION_LINK_ONCE | OBJECT_SECTION_SAME_SIZE | OBJECT_SECTION_SAME_CONTENTS;
  if (!comdat->name.data || !(section->flags & link_once))
    return;
  write_text(view->out, " (COMDAT ");
  write_name(view->out, &options.names, arena_copy_string(view->object->arena, comdat->name));
  write_format(view->out, " %u)", comdat->symbol_index);
}

static void write_section_definition(struct writer *out, struct span record) {
  struct coff_section_definition definition = coff_decode_section_definition(record);
  write_format(out, "AUX scnlen 0x%x nreloc %u nlnno %u", definition.size,
               definition.relocation_count, definition.line_count);
  if (definition.checksum || definition.associate || definition.selection)
    write_format(out, " checksum 0x%x assoc %u comdat %u", definition.checksum,
                 definition.associate, definition.selection);
}

static void write_extra_record(struct writer *out, const struct coff_symbol *symbol,
                               struct span record) {
  struct cursor cursor = cursor_over(record, false);
  uint32_t tag = cursor_u32(&cursor), size = cursor_u32(&cursor);
  uint32_t lines = cursor_u32(&cursor), next = cursor_u32(&cursor);
  bool is_static = symbol->storage_class == COFF_CLASS_STATIC;
  if (symbol->storage_class == COFF_CLASS_FILE)
    write_text(out, "File ");
  else if (is_static && symbol->type == 0)
    write_section_definition(out, record);
  else if ((is_static || symbol->storage_class == COFF_CLASS_EXTERNAL) &&
           coff_symbol_is_function(symbol))
    write_format(out, "AUX tagndx %u ttlsiz 0x%x lnnos %u next %u", tag, size, lines, next);
  else
    write_format(out, "AUX lnno %u size 0x%x tagndx %u", size & UINT16_MAX, size >> 16, tag);
  write_char(out, '\n');
}

static void write_signed_right(struct writer *out, int64_t value, unsigned width) {
  char text[FORMAT_NUMBER_ROOM];
  *format_signed(text, value) = '\0';
  write_right(out, text, width);
}

static void write_record(const struct view *view, uint32_t index, const struct coff_symbol *native,
                         const char *name) {
  struct writer *out = view->out;
  write_char(out, '[');
  write_padded(out, index, 10, 3, ' ');
  write_text(out, "](sec ");
  write_signed_right(out, native->section, 2);
  write_text(out, ")(fl 0x00)(ty ");
  write_padded(out, native->type, 16, 4, ' ');
  write_text(out, ")(scl ");
  write_padded(out, native->storage_class, 10, 3, ' ');
  write_text(out, ") (nx ");
  write_decimal(out, native->extra_count);
  write_text(out, ") 0x");
  write_word(out, view->object, native->value);
  write_char(out, ' ');
  /* A script gets the names as they are: those of import thunks begin with a control character. */
  struct name_style style = options.names;
  style.shows_controls = output_is_terminal();
  write_symbol_name(out, &style, without_symbol_prefix(&style, view->object, string_of(name)));
  write_char(out, '\n');
  for (size_t at = 0; at < native->extra.size; at += coff_symbol_size(view->object->coff))
    write_extra_record(out, native, span_from(native->extra, at));
}

void show_coff_symbols(const struct view *view) {
  const struct object_symbol **symbols = coff_view_of(view->object)->by_native_index;
  for (uint32_t i = 0; symbols && i < view->object->coff->symbol_count; i++) {
    if (!symbols[i] || !section_is_chosen(symbols[i]->section))
      continue;
    struct coff_symbol native = coff_view_symbol(view->object, i);
    write_record(view, i, &native, symbols[i]->name);
  }
}
