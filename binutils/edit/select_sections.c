/* Which sections an edit removes. */
#include "binutils/edit/edit.h"

bool is_debug_section(const struct image_section *section) {
  static const char *const prefixes[] = {
      ".debug", ".zdebug",    ".gnu.debuglto_.debug_", ".gnu.linkonce.wi.", ".line",
      ".stab",  ".gdb_index",
  };
  if (section->flags & SHF_ALLOC)
    return false;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (starts_with(section->name, prefixes[i]))
      return true;
  return false;
}

/* A debug file keeps the build id, which in ELF is one of the notes. */
bool is_left_out_of_debug_file(const struct edit_settings *settings,
                               const struct image_section *section) {
  return settings->strip == STRIP_ALL_BUT_DEBUG && section->flags & SHF_ALLOC &&
         section->type != SHT_NOTE && !same_text(section->name, ".buildid") &&
         !is_listed(settings, SECTIONS_TO_KEEP, section->name);
}

static bool is_stripped(const struct edit_settings *settings, const struct image_section *section) {
  if (settings->strip == STRIP_DWO || settings->strip == STRIP_ALL_BUT_DWO)
    return ends_with(section->name, ".dwo") == (settings->strip == STRIP_DWO);
  bool strips_debug = settings->strip == STRIP_DEBUG || settings->strip == STRIP_UNNEEDED ||
                      settings->strip == STRIP_ALL || settings->discard == DISCARD_LOCALS;
  return strips_debug && is_debug_section(section);
}

static bool is_named_for_removal(const struct edit_settings *settings,
                                 const struct image_section *section) {
  return (has_list(settings, SECTIONS_TO_COPY) &&
          !is_listed(settings, SECTIONS_TO_COPY, section->name)) ||
         is_listed(settings, SECTIONS_TO_REMOVE, section->name);
}

static bool is_unwanted(const struct edit_settings *settings, const struct image_section *section) {
  return !is_listed(settings, SECTIONS_TO_KEEP, section->name) &&
         (is_named_for_removal(settings, section) || is_stripped(settings, section));
}

bool has_intermediate_code(const struct image *image) {
  for (size_t i = 1; i < image->sections.count; i++) {
    const struct image_section *section = &image->sections.items[i];
    if (!section->is_removed && starts_with(section->name, ".gnu.lto_.symtab"))
      return true;
  }
  return false;
}

/* gcc's intermediate code refers to its early debug information, and cannot be linked without. */
static void keep_early_debug_sections(const struct edit *edit) {
  const struct image_section_list *sections = &edit->image.sections;
  if (!has_intermediate_code(&edit->image) || edit->settings->strip == STRIP_DWO)
    return;
  for (size_t i = 1; i < sections->count; i++) {
    struct image_section *section = &sections->items[i];
    if (section->is_removed && starts_with(section->name, ".gnu.debuglto_"))
      section->is_removed = is_named_for_removal(edit->settings, section);
  }
}

static bool loses_signature(const struct edit *edit, const struct image_section *group) {
  const struct edit_settings *settings = edit->settings;
  const char *signature = edit->image.symbols.items[group->info].name;
  if (is_listed(settings, SYMBOLS_TO_STRIP, signature))
    return true;
  return settings->strip == STRIP_ALL && !is_listed(settings, SYMBOLS_TO_KEEP, signature);
}

/* A group goes when it has no members left, or loses the symbol that names it. */
static void remove_groups(struct edit *edit) {
  struct image_section_list *sections = &edit->image.sections;
  bool *has_members = ARENA_ARRAY(edit->arena, bool, sections->count);
  for (size_t i = 1; i < sections->count; i++)
    has_members[sections->items[i].group] |= !sections->items[i].is_removed;
  for (size_t i = 1; i < sections->count; i++) {
    struct image_section *section = &sections->items[i];
    if (section->type == SHT_GROUP)
      section->is_removed |= !has_members[i] || loses_signature(edit, section);
  }
}

/* An associative COMDAT section, such as a function's unwinding data, is removed with its owner. */
static void remove_associated_sections(const struct edit *edit) {
  const struct image_section_list *sections = &edit->image.sections;
  for (size_t i = 1; i < sections->count; i++)
    sections->items[i].is_removed |= sections->items[sections->items[i].coff.associate].is_removed;
}

bool remove_sections(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    if (section->is_removed)
      continue;
    if (is_listed(settings, SECTIONS_TO_COPY, section->name) &&
        is_listed(settings, SECTIONS_TO_REMOVE, section->name))
      return FAIL(edit->error, "section '%s' is to be both copied and removed", section->name);
    section->is_removed = is_unwanted(settings, section);
  }
  keep_early_debug_sections(edit);
  remove_groups(edit);
  remove_associated_sections(edit);
  return true;
}
