/* Which symbols and relocations an edit keeps, and what it makes of the symbols. */
#include "binutils/edit/edit.h"

#include "support/format.h"
#include "support/memory.h"
#include "support/sort.h"

/* A section's symbol goes by the section's name. */
static const char *name_of(const struct image *image, const struct image_symbol *symbol) {
  return symbol->type == STT_SECTION ? image->sections.items[symbol->section].name : symbol->name;
}

static void keep_relocations_of_kept_symbols(struct edit *edit, struct image_section *section) {
  const struct image *image = &edit->image;
  struct elf_relocation *kept =
      ARENA_ARRAY(edit->arena, struct elf_relocation, section->relocation_count);
  size_t count = 0;
  for (size_t i = 0; i < section->relocation_count; i++) {
    struct elf_relocation relocation = image_relocation_at(image, section, i);
    if (relocation.symbol < image->symbols.count &&
        is_listed(edit->settings, SYMBOLS_TO_KEEP,
                  name_of(image, &image->symbols.items[relocation.symbol])))
      kept[count++] = relocation;
  }
  section->relocations = kept;
  section->relocation_count = count;
}

bool remove_relocations(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  bool strips_all = settings->strip == STRIP_ALL;
  bool removes_unused = !edit->output_traits->keeps_unused_relocations;
  bool removes_all = (strips_all && !has_list(settings, SYMBOLS_TO_KEEP)) ||
                     settings->strip == STRIP_ALL_BUT_DWO || settings->empties_sections ||
                     edit->output_format.raw || (removes_unused && is_linked(&edit->image));
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    if (section->relocation_count == 0)
      continue;
    if (removes_all || section->is_removed ||
        (removes_unused && is_left_out_of_debug_file(settings, section)) ||
        is_listed(settings, SECTIONS_TO_UNRELOCATE, section->name))
      section->relocation_count = 0;
    else if (strips_all)
      keep_relocations_of_kept_symbols(edit, section);
  }
  return true;
}

/* Marks the symbols that a relocation or a group names. */
static bool find_needed_symbols(const struct edit *edit, bool *is_needed) {
  const struct image *image = &edit->image;
  for (size_t i = 1; i < image->sections.count; i++) {
    const struct image_section *section = &image->sections.items[i];
    if (section->type == SHT_GROUP && !section->is_removed)
      is_needed[section->info] = true;
    for (size_t entry = 0; entry < section->relocation_count; entry++) {
      uint32_t symbol = image_relocation_at(image, section, entry).symbol;
      if (symbol >= image->symbols.count)
        return FAIL(edit->error, "a relocation in '%s' has the bad symbol index %u", section->name,
                    symbol);
      is_needed[symbol] = true;
    }
  }
  if (edit->input_traits->find_needed_symbols)
    edit->input_traits->find_needed_symbols(edit, is_needed);
  return true;
}

static bool is_temporary_label(const char *name) {
  return starts_with(name, ".L") || starts_with(name, "..") || starts_with(name, "_.L_");
}

/* A linker needs these symbols, such as Arm's "$t", to tell code from data. */
static bool is_mapping_symbol(const struct edit *edit, const char *name) {
  const struct target *target = edit->input_format.target;
  return target && target->symbol_mapping && target->symbol_mapping(name) != MAPPING_NONE;
}

static bool is_for_debuggers(const struct edit *edit, const struct image_symbol *symbol) {
  if (edit->input_traits->is_for_debuggers)
    return edit->input_traits->is_for_debuggers(symbol);
  return symbol->type == STT_SECTION || symbol->type == STT_FILE;
}

/* What the strip and discard modes make of a symbol that nothing refers to. */
static bool survives_stripping(const struct edit *edit, const struct image_symbol *symbol) {
  const struct edit_settings *settings = edit->settings;
  bool is_relocatable = !is_linked(&edit->image);
  if (settings->strip == STRIP_ALL || settings->strip == STRIP_ALL_BUT_DWO)
    return false;
  if (is_for_debuggers(edit, symbol))
    return settings->strip != STRIP_DEBUG && settings->strip != STRIP_UNNEEDED;
  /* GNU's -x takes unique symbols for local ones. That is harmless once the file is linked. */
  if (symbol->binding != STB_LOCAL && (symbol->binding != STB_GNU_UNIQUE || is_relocatable))
    return settings->strip != STRIP_UNNEEDED ||
           (is_relocatable && !image_symbol_is_undefined(symbol));
  if (settings->strip == STRIP_UNNEEDED || settings->discard == DISCARD_LOCALS)
    return is_relocatable && is_mapping_symbol(edit, symbol->name);
  return settings->discard != DISCARD_TEMPORARY_LABELS || !is_temporary_label(symbol->name);
}

static bool is_kept(const struct edit *edit, const struct image_symbol *symbol, bool is_needed) {
  const struct edit_settings *settings = edit->settings;
  const char *name = name_of(&edit->image, symbol);
  if (edit->image.sections.items[symbol->section].is_removed)
    return false;
  if (is_listed(settings, SYMBOLS_TO_KEEP, name) ||
      (symbol->type == STT_FILE && settings->keeps_file_symbols) ||
      (symbol->type == STT_SECTION && settings->keeps_section_symbols))
    return true;
  if (is_listed(settings, SYMBOLS_TO_STRIP, name))
    return false;
  return is_needed || (survives_stripping(edit, symbol) &&
                       !is_listed(settings, SYMBOLS_TO_STRIP_IF_UNNEEDED, name));
}

static const char *with_prefix(const struct edit *edit, const char *prefix, const char *name) {
  char *joined = arena_allocate(edit->arena, strlen(prefix) + strlen(name) + 1);
  format_text(format_text(joined, prefix), name);
  return joined;
}

static const char *after_renaming(const struct edit_settings *settings, const char *name) {
  const struct name_entry *entry = settings->symbol_renamings.count
                                       ? name_map_find(&settings->symbol_renamings, string_of(name))
                                       : NULL;
  return entry ? entry->pointer : name;
}

const char *new_symbol_name(const struct edit *edit, const char *name) {
  name = after_renaming(edit->settings, name);
  return edit->settings->symbol_prefix ? with_prefix(edit, edit->settings->symbol_prefix, name)
                                       : name;
}

static char leading_character(struct file_format format) {
  return (char)(format.target ? format.target->coff.symbol_prefix : 0);
}

/* On 32-bit Windows, an underscore goes before every C name. */
static void change_leading_character(const struct edit *edit, struct image_symbol *symbol) {
  const struct edit_settings *settings = edit->settings;
  char from = leading_character(edit->input_format);
  const char to[] = {leading_character(edit->output_format), '\0'};
  bool removes = settings->removes_leading_character && symbol->binding != STB_LOCAL;
  if (symbol->type == STT_FILE || (from && symbol->name[0] != from))
    return;
  if (removes || settings->changes_leading_character)
    symbol->name = with_prefix(edit, removes ? "" : to, symbol->name + (from != 0));
}

static void rename_symbol(const struct edit *edit, struct image_symbol *symbol) {
  const struct edit_settings *settings = edit->settings;
  symbol->name = after_renaming(settings, symbol->name);
  if (settings->changes_leading_character || settings->removes_leading_character)
    change_leading_character(edit, symbol);
  if (settings->symbol_prefix)
    symbol->name = with_prefix(edit, settings->symbol_prefix, symbol->name);
}

static bool is_common(const struct image_symbol *symbol) {
  return !symbol->section && symbol->special_section != SHN_UNDEF &&
         symbol->special_section != SHN_ABS;
}

static bool should_be_local(const struct edit_settings *settings,
                            const struct image_symbol *symbol) {
  unsigned visibility = ELF64_ST_VISIBILITY(symbol->other);
  return is_listed(settings, SYMBOLS_TO_LOCALIZE, symbol->name) ||
         (has_list(settings, SYMBOLS_TO_KEEP_GLOBAL) &&
          !is_listed(settings, SYMBOLS_TO_KEEP_GLOBAL, symbol->name)) ||
         (settings->localizes_hidden && (visibility == STV_HIDDEN || visibility == STV_INTERNAL));
}

/* A weak external is undefined, and its default has the definition. It takes the default's place
   when it becomes local. */
static void localize_weak_external(const struct edit *edit, struct image_symbol *symbol) {
  const struct image *image = &edit->image;
  const struct image_symbol *fallback = &image->symbols.items[image_weak_default(image, symbol)];
  if (!fallback->section || image->sections.items[fallback->section].is_removed ||
      !should_be_local(edit->settings, symbol))
    return;
  symbol->section = fallback->section;
  symbol->value = fallback->value;
}

static void rebind_symbol(const struct edit_settings *settings, struct image_symbol *symbol) {
  if (is_common(symbol)) {
    if (settings->common_type && (symbol->type == STT_COMMON || symbol->type == STT_OBJECT))
      symbol->type = settings->common_type == COMMON_AS_COMMON ? STT_COMMON : STT_OBJECT;
    return;
  }
  if (symbol->binding != STB_LOCAL &&
      (settings->weakens_all || is_listed(settings, SYMBOLS_TO_WEAKEN, symbol->name)))
    symbol->binding = STB_WEAK;
  /* One copy of a unique symbol serves the whole process, so making it local would split it. */
  if (image_symbol_is_undefined(symbol) || symbol->binding == STB_GNU_UNIQUE)
    return;
  if (symbol->binding != STB_LOCAL && should_be_local(settings, symbol))
    symbol->binding = STB_LOCAL;
  else if (symbol->binding == STB_LOCAL && symbol->type != STT_FILE &&
           is_listed(settings, SYMBOLS_TO_GLOBALIZE, symbol->name))
    symbol->binding = STB_GLOBAL;
}

bool edit_symbols(struct edit *edit) {
  struct image_symbol_list *symbols = &edit->image.symbols;
  bool *is_needed = allocate_zeroed(symbols->count, sizeof *is_needed);
  bool is_sound = find_needed_symbols(edit, is_needed);
  for (size_t i = 1; is_sound && i < symbols->count; i++) {
    struct image_symbol *symbol = &symbols->items[i];
    if (symbol->type != STT_SECTION)
      rename_symbol(edit, symbol);
    symbol->is_removed = !is_kept(edit, symbol, is_needed[i]);
    if (symbol->is_removed && is_needed[i] &&
        !edit->image.sections.items[symbol->section].is_removed)
      is_sound = FAIL(edit->error, "not stripping symbol `%s' because it is named in a relocation",
                      name_of(&edit->image, symbol));
    if (symbol->binding == STB_WEAK && image_symbol_is_undefined(symbol))
      localize_weak_external(edit, symbol);
    if (symbol->type != STT_SECTION)
      rebind_symbol(edit->settings, symbol);
  }
  free(is_needed);
  return is_sound;
}

static bool add_symbol(struct edit *edit, const struct new_symbol *wanted) {
  struct image *image = &edit->image;
  struct image_symbol symbol = {wanted->name, wanted->value, .binding = wanted->binding,
                                .type = wanted->type};
  if (!wanted->section)
    symbol.special_section = SHN_ABS;
  else if (!(symbol.section = find_section(edit, wanted->section)))
    return FAIL(edit->error, "section '%s' not found, for symbol '%s'", wanted->section,
                wanted->name);
  if (is_linked(image))
    symbol.value += image->sections.items[symbol.section].address;
  image_add_symbol(image, &symbol);
  return true;
}

/* ORDER lists the symbols' old indexes in their new order. */
static void reorder_symbols(struct edit *edit, const struct sort_key *order) {
  struct image *image = &edit->image;
  size_t count = image->symbols.count;
  const struct image_symbol *old =
      arena_copy(edit->arena, image->symbols.items, count * sizeof *old);
  uint32_t *numbers = ARENA_ARRAY(edit->arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    image->symbols.items[i] = old[order[i].item];
    numbers[order[i].item] = i;
  }
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    if (section->type == SHT_GROUP)
      section->info = numbers[section->info];
    section->symbol = numbers[section->symbol];
    struct elf_relocation *relocations = image_own_relocations(image, section, edit->arena);
    for (size_t entry = 0; entry < section->relocation_count; entry++)
      relocations[entry].symbol = numbers[relocations[entry].symbol];
  }
  for (size_t i = 0; i < image->coff.auxiliaries.count; i++) {
    struct image_auxiliary *auxiliary = &image->coff.auxiliaries.items[i];
    auxiliary->tag = numbers[auxiliary->tag];
    auxiliary->next = numbers[auxiliary->next];
  }
}

/* Moves the new symbols, which are the last, ahead of those that they name with `before=`.
   Each has the key of the one that it names, less one, and the sort is stable. */
static bool place_new_symbols(struct edit *edit) {
  const struct new_symbol_list *wanted = &edit->settings->new_symbols;
  const struct image_symbol_list *symbols = &edit->image.symbols;
  size_t first_new = symbols->count - wanted->count;
  struct sort_key *order = ARENA_ARRAY(edit->arena, struct sort_key, symbols->count);
  struct name_map keys = {0};
  bool is_placed = true;
  for (size_t i = 1; is_placed && i < symbols->count; i++) {
    const char *name = symbols->items[i].name;
    const char *before = i >= first_new ? wanted->items[i - first_new].before : NULL;
    const struct name_entry *next = before ? name_map_find(&keys, string_of(before)) : NULL;
    is_placed = !before || next ||
                FAIL(edit->error, "symbol '%s' not found, for '%s' to go before", before, name);
    order[i] = (struct sort_key){next ? next->number - 1 : (uint64_t)i << 32, i};
    if (!symbols->items[i].is_removed && !name_map_find(&keys, string_of(name)))
      name_map_insert(&keys, string_of(name))->number = order[i].key;
  }
  name_map_release(&keys);
  if (is_placed) {
    sort_keys(order, symbols->count);
    reorder_symbols(edit, order);
  }
  return is_placed;
}

bool add_symbols(struct edit *edit) {
  const struct new_symbol_list *symbols = &edit->settings->new_symbols;
  bool has_places = false;
  for (size_t i = 0; i < symbols->count; i++) {
    if (!add_symbol(edit, &symbols->items[i]))
      return false;
    has_places |= symbols->items[i].before != NULL;
  }
  return !has_places || place_new_symbols(edit);
}
