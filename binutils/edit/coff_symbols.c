/* What COFF adds to an edit of symbols. A COMDAT section is chosen by two symbols, a weak symbol
   names its default, and a few sections hold the numbers of symbols. */
#include "binutils/edit/edit.h"

/* Tables for the linker, as of exception handlers and of the targets of indirect calls. Each entry
   starts with some numbers of symbols. */
static const struct symbol_table_format {
  const char *name;
  uint8_t entry_size, numbers_size;
} symbol_table_formats[] = {
    {".sxdata", 4, 4},  {".gfids$y", 4, 4},   {".giats$y", 4, 4},
    {".gljmp$y", 4, 4}, {".gehcont$y", 4, 4}, {".llvm.call-graph-profile", 16, 8},
};

static bool mark_symbol_numbers(struct edit *edit, struct image_section *section,
                                const struct symbol_table_format *format) {
  struct elf_relocation *marks = ARENA_ARRAY(edit->arena, struct elf_relocation, section->size / 4);
  section->relocations = marks;
  section->coff.lists_symbols = true;
  for (uint64_t offset = 0; offset + 4 <= section->size; offset += 4) {
    if (offset % format->entry_size >= format->numbers_size)
      continue;
    uint32_t record = load_le32(section->data + offset);
    uint32_t symbol =
        record < edit->coff.symbol_count ? edit->image.coff.indexes_of_records[record] : 0;
    if (!symbol)
      return FAIL(edit->error, "section '%s' has the bad symbol index %u", section->name, record);
    marks[section->relocation_count++] =
        (struct elf_relocation){.offset = offset, .symbol = symbol};
  }
  return true;
}

bool find_symbol_numbers(struct edit *edit) {
  if (!is_coff_object(edit->output_format))
    return true;
  for (size_t i = 1; i < edit->image.sections.count; i++) {
    struct image_section *section = &edit->image.sections.items[i];
    for (size_t j = 0;
         section->data && !section->relocation_count && j < COUNT_OF(symbol_table_formats); j++)
      if (same_text(section->name, symbol_table_formats[j].name) &&
          !mark_symbol_numbers(edit, section, &symbol_table_formats[j]))
        return false;
  }
  return true;
}

/* For each COMDAT section, the symbol that names it: the first in it besides its own. */
static const uint32_t *find_leaders(const struct edit *edit) {
  const struct image *image = &edit->image;
  uint32_t *leaders = ARENA_ARRAY(edit->arena, uint32_t, image->sections.count);
  for (size_t i = image->symbols.count; i-- > 1;) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    uint8_t selection = image->sections.items[symbol->section].coff.selection;
    if (selection && selection != COFF_SELECT_ASSOCIATED && symbol->type != STT_SECTION)
      leaders[symbol->section] = (uint32_t)i;
  }
  return leaders;
}

/* "@feat.00" tells a linker what the code supports. The head of an import library refers to its
   other members without any relocation. */
void find_needed_coff_symbols(const struct edit *edit, bool *is_needed) {
  const struct image *image = &edit->image;
  if (edit->settings->strip == STRIP_ALL)
    return;
  const uint32_t *leaders = find_leaders(edit);
  bool is_import = false;
  for (size_t i = 1; i < image->sections.count; i++) {
    const struct image_section *section = &image->sections.items[i];
    is_import |= starts_with(section->name, ".idata$");
    if (section->coff.selection && !section->is_removed)
      is_needed[section->symbol] = is_needed[leaders[i]] = true;
  }
  for (size_t i = 1; i < image->symbols.count; i++) {
    const struct image_symbol *symbol = &image->symbols.items[i];
    if (!symbol->section && !is_listed(edit->settings, SYMBOLS_TO_STRIP, symbol->name))
      is_needed[i] |= same_text(symbol->name, "@feat.00") ||
                      (is_import && image_symbol_is_undefined(symbol)) ||
                      image->symbols.items[image_weak_default(image, symbol)].section;
  }
}

/* In COFF, the symbol of a section is a local one like any other. */
bool is_coff_debugging_symbol(const struct image_symbol *symbol) {
  return symbol->binding == STB_LOCAL && symbol->coff_class != COFF_CLASS_STATIC &&
         symbol->coff_class != COFF_CLASS_LABEL && symbol->coff_class != COFF_CLASS_SECTION &&
         symbol->coff_class;
}

static uint8_t stored_binding(const struct image_symbol *symbol) {
  return symbol->coff_class == COFF_CLASS_EXTERNAL ? STB_GLOBAL
         : symbol->coff_class == COFF_CLASS_WEAK   ? STB_WEAK
                                                   : STB_LOCAL;
}

/* A weak symbol needs its default, and GNU ld finds only one that is global. Like any definition,
   it goes when its section does. */
static void keep_weak_defaults(const struct edit *edit) {
  const struct image *image = &edit->image;
  for (size_t i = 1; i < image->symbols.count; i++) {
    struct image_symbol *symbol = &image->symbols.items[i];
    bool is_weak = !symbol->is_removed && symbol->binding == STB_WEAK;
    uint32_t index = is_weak ? image_weak_default(image, symbol) : 0;
    struct image_symbol *fallback = &image->symbols.items[index];
    if (!index)
      continue;
    symbol->is_removed = fallback->is_removed = image->sections.items[fallback->section].is_removed;
    fallback->binding = stored_binding(fallback);
  }
}

/* GNU's tools choose ".text$NAME", ".pdata$NAME" and their kin by NAME alone. So those sections
   follow the symbol NAME when it is renamed, and are no longer shared when it becomes local. */
static void follow_named_symbols(const struct edit *edit) {
  const struct image *image = &edit->image;
  struct name_map globals = {0};
  for (size_t i = 1; i < image->symbols.count; i++) {
    struct image_symbol *symbol = &image->symbols.items[i];
    if (symbol->coff_class == COFF_CLASS_EXTERNAL &&
        image->sections.items[symbol->section].coff.selection)
      name_map_insert(&globals, string_of(symbol->name))->pointer = symbol;
  }
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    const char *dollar = section->coff.selection ? strchr(section->name, '$') : NULL;
    const char *name = dollar ? new_symbol_name(edit, dollar + 1) : NULL;
    const struct name_entry *entry = name ? name_map_find(&globals, string_of(name)) : NULL;
    if (entry && name != dollar + 1)
      section->name = arena_printf(edit->arena, "%.*s$%s",
                                   STRING_ARGUMENTS(string_between(section->name, dollar)), name);
    if (entry && ((const struct image_symbol *)entry->pointer)->binding == STB_LOCAL)
      section->coff.selection = 0;
  }
  name_map_release(&globals);
}

static bool changes_names_or_scopes(const struct edit_settings *settings) {
  return settings->symbol_prefix || settings->symbol_renamings.count ||
         has_list(settings, SYMBOLS_TO_LOCALIZE) || has_list(settings, SYMBOLS_TO_KEEP_GLOBAL);
}

static void settle_comdats(const struct edit *edit) {
  const struct image *image = &edit->image;
  const uint32_t *leaders = changes_names_or_scopes(edit->settings) ? find_leaders(edit) : NULL;
  if (leaders)
    follow_named_symbols(edit);
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    const struct image_symbol *leader = &image->symbols.items[leaders ? leaders[i] : 0];
    if (image->symbols.items[section->symbol].is_removed ||
        (leader->binding == STB_LOCAL && leader->coff_class == COFF_CLASS_EXTERNAL))
      section->coff.selection = 0;
  }
}

/* Microsoft's and LLVM's linkers take a weak symbol's value from its default. GNU ld, and the index
   of an archive, go by the symbol's own section. So a definition is given both. */
static void add_weak_default(struct edit *edit, size_t index) {
  struct image *image = &edit->image;
  const struct image_symbol *weak = &image->symbols.items[index];
  bool is_defined = !image_symbol_is_undefined(weak);
  struct image_symbol fallback = {arena_printf(edit->arena, ".weak.%s.default", weak->name),
                                  weak->value, .section = weak->section,
                                  .special_section = weak->section ? 0 : SHN_ABS};
  struct image_auxiliary auxiliary = {.count = 1,
                                      .tag = image_add_symbol(image, &fallback),
                                      .weak_search =
                                          is_defined ? COFF_WEAK_ALIAS : COFF_WEAK_NO_LIBRARY};
  image->symbols.items[index].coff_auxiliary = image_add_auxiliary(image, &auxiliary);
}

/* A symbol in a COMDAT section may be defined many times already, and has to stay external. */
static void choose_storage_class(struct edit *edit, size_t index) {
  struct image *image = &edit->image;
  struct image_symbol *symbol = &image->symbols.items[index];
  if (symbol->binding == STB_WEAK && symbol->coff_class != COFF_CLASS_WEAK &&
      image->sections.items[symbol->section].coff.selection)
    symbol->binding = STB_GLOBAL;
  if (symbol->is_removed || (symbol->coff_class && stored_binding(symbol) == symbol->binding))
    return;
  if (symbol->coff_class == COFF_CLASS_WEAK)
    symbol->coff_auxiliary = 0;
  symbol->coff_class = 0;
  if (symbol->binding == STB_WEAK && !is_pe(edit->output_format))
    add_weak_default(edit, index);
}

/* LLVM's list of the symbols whose addresses matter is void once their numbers change. Without it,
   a linker takes every address to matter. */
static void remove_stale_addrsig(struct edit *edit) {
  struct image *image = &edit->image;
  uint32_t index = image_find_section(image, ".llvm_addrsig");
  bool is_void =
      edit->settings->new_symbols.count || image->symbols.count != edit->input_symbol_count;
  /* A symbol whose storage class has changed may have lost an auxiliary record. */
  for (size_t i = 1; index && i < image->symbols.count; i++)
    is_void |= image->symbols.items[i].is_removed || !image->symbols.items[i].coff_class;
  if (!index || !is_void)
    return;
  image->sections.items[index].is_removed = true;
  for (size_t i = 1; i < image->symbols.count; i++)
    image->symbols.items[i].is_removed |= image->symbols.items[i].section == index;
}

void settle_coff_symbols(struct edit *edit) {
  if (is_coff_object(edit->input_format)) {
    keep_weak_defaults(edit);
    settle_comdats(edit);
  }
  for (size_t i = 1, count = edit->image.symbols.count; i < count; i++)
    choose_storage_class(edit, i);
  remove_stale_addrsig(edit);
}
