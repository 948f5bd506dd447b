/* New sections, and the new contents, flags, addresses and names of old ones. */
#include "binutils/edit/edit.h"

#include "support/bits.h"
#include "support/diagnostics.h"

#define DEBUG_LINK_NAME ".gnu_debuglink"

enum { DEBUG_LINK_ALIGNMENT = 4 };

/* The dump of a compressed section starts with such a header. */
static bool has_compression_header(const struct edit *edit, struct span contents) {
  if (contents.size <= sizeof(Elf32_Chdr))
    return false;
  uint64_t method = load_uint(contents.data, sizeof(uint32_t), edit->image.encoding.big_endian);
  return method == ELFCOMPRESS_ZLIB || method == ELFCOMPRESS_ZSTD;
}

bool update_sections(struct edit *edit) {
  const struct section_file_list *files = &edit->settings->updated_sections;
  for (size_t i = 0; i < files->count; i++) {
    uint32_t index = find_section(edit, files->items[i].name);
    struct image_section *section = &edit->image.sections.items[index];
    if (!index || !image_section_has_contents(section))
      return FAIL(edit->error, "can't update section '%s': it %s", files->items[i].name,
                  index ? "has no contents" : "does not exist, or is to be removed");
    set_section_contents(section, files->items[i].contents);
    if (!has_compression_header(edit, files->items[i].contents))
      section->flags &= ~(uint64_t)SHF_COMPRESSED;
    section->relocation_count = 0; /* They were for the old contents. */
  }
  return true;
}

struct rule_search {
  struct section_rule *rules, *last;
  bool is_excluded;
};

static void weigh_rule(void *context, size_t number) {
  struct rule_search *search = context;
  struct section_rule *rule = &search->rules[number];
  rule->is_used = true;
  search->is_excluded |= rule->pattern[0] == '!';
  if (!search->last || rule > search->last)
    search->last = rule;
}

static const struct section_rule *find_rule(const struct edit *edit, enum section_property property,
                                            const char *name) {
  const struct section_rule_list *rules = &edit->settings->rules[property];
  struct rule_search search = {.rules = rules->items};
  pattern_index_search(&rules->patterns, name, weigh_rule, &search);
  return search.is_excluded ? NULL : search.last;
}

/* A raw binary takes a section that is flagged `alloc` or `load`, which is how scripts extract one
   that is not loaded. The raw formats with addresses want both flags. */
static void set_loading(const struct edit *edit, struct image_section *section, unsigned flags) {
  bool is_binary = edit->output_format.raw == RAW_BINARY;
  if (is_binary && flags & FLAG_LOAD)
    section->flags |= SHF_ALLOC;
  section->is_not_loaded = flags & FLAG_NO_LOAD || !(flags & FLAG_LOAD || is_binary);
}

static bool set_size_class(const struct edit *edit, struct image_section *section, unsigned flags) {
  const struct target *target = edit->output_format.target;
  uint64_t large = target ? target->large_section_flag : 0;
  if (target && !large && flags & FLAG_LARGE)
    return FAIL(edit->error, "section '%s': the flag 'large' is only for x86-64", section->name);
  section->flags = (section->flags & ~large) | (flags & FLAG_LARGE ? large : 0);
  return true;
}

static bool set_flags(const struct edit *edit, struct image_section *section, unsigned flags) {
  static const struct {
    unsigned word;
    uint64_t flag;
  } meanings[] = {
      {FLAG_ALLOC, SHF_ALLOC}, {FLAG_CODE, SHF_EXECINSTR},  {FLAG_EXCLUDE, SHF_EXCLUDE},
      {FLAG_MERGE, SHF_MERGE}, {FLAG_STRINGS, SHF_STRINGS}, {FLAG_READ_ONLY, SHF_WRITE},
  };
  for (size_t i = 0; i < COUNT_OF(meanings); i++)
    section->flags =
        (section->flags & ~meanings[i].flag) | (flags & meanings[i].word ? meanings[i].flag : 0);
  section->flags ^= SHF_WRITE;
  set_loading(edit, section, flags);
  if (section->type == SHT_NOBITS &&
      (flags & (FLAG_LOAD | FLAG_CONTENTS) || !(flags & FLAG_ALLOC))) {
    section->type = SHT_PROGBITS;
    section->data = NULL;
  }
  section->coff.characteristics = coff_characteristics_for(section, flags);
  return set_size_class(edit, section, flags);
}

static uint64_t new_address(const struct edit *edit, enum section_property property,
                            const struct image_section *section, uint64_t address) {
  const struct section_rule *rule = find_rule(edit, property, section->name);
  if (rule)
    address = rule->value + (rule->is_relative ? address : 0);
  else
    address += edit->settings->address_change;
  return address & low_bits(8 * elf_word_size(edit->image.encoding));
}

/* Returns the flags that come with the new name, or zero. */
static unsigned rename_section(const struct edit *edit, struct image_section *section) {
  const struct edit_settings *settings = edit->settings;
  const struct name_entry *entry =
      settings->section_renamings.count
          ? name_map_find(&settings->section_renamings, string_of(section->name))
          : NULL;
  const struct section_renaming *renaming = entry ? entry->pointer : NULL;
  unsigned flags = renaming ? renaming->flags : 0;
  if (renaming)
    section->name = renaming->name;
  const char *prefix = settings->section_prefix;
  if (settings->allocated_section_prefix &&
      (flags ? flags & FLAG_ALLOC : section->flags & SHF_ALLOC))
    prefix = settings->allocated_section_prefix;
  if (prefix)
    section->name = arena_printf(edit->arena, "%s%s", prefix, section->name);
  return flags;
}

static void drop_contents(const struct edit_settings *settings, struct image_section *section) {
  if (settings->empties_sections && section->type != SHT_GROUP)
    section->size = 0;
  if (is_left_out_of_debug_file(settings, section)) {
    section->type = SHT_NOBITS;
    section->flags &= ~(uint64_t)SHF_INFO_LINK;
  }
}

static bool change_section(const struct edit *edit, struct image_section *section, bool is_new) {
  section->address = new_address(edit, PROPERTY_ADDRESS, section, section->address);
  section->load_address = new_address(edit, PROPERTY_LOAD_ADDRESS, section, section->load_address);
  const struct section_rule *alignment = find_rule(edit, PROPERTY_ALIGNMENT, section->name);
  if (alignment)
    section->alignment = alignment->value;
  /* A linked section is not moved to suit, and cannot claim more than its address gives. */
  if (alignment && is_linked(&edit->image) && section->address)
    section->alignment = min_u64(section->alignment, section->address & (0 - section->address));
  const struct section_rule *flags = find_rule(edit, PROPERTY_FLAGS, section->name);
  if (!is_new)
    drop_contents(edit->settings, section);
  unsigned flags_with_name = is_new ? 0 : rename_section(edit, section);
  uint64_t was_allocated = section->flags & SHF_ALLOC;
  bool is_sound = (!flags_with_name || set_flags(edit, section, flags_with_name)) &&
                  (!flags || set_flags(edit, section, (unsigned)flags->value));
  /* Code refers to the section by its address, so the writer must not move it. */
  if (edit->input_traits->assigns_addresses && edit->output_traits->assigns_addresses)
    section->flags |= was_allocated;
  return is_sound;
}

/* In a linked file, symbols and relocations give addresses and not offsets in their section. */
static void move_references(struct edit *edit, const uint64_t *distances) {
  struct image *image = &edit->image;
  for (size_t i = 1; i < image->symbols.count; i++)
    if (image->symbols.items[i].type != STT_TLS)
      image->symbols.items[i].value += distances[image->symbols.items[i].section];
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    struct elf_relocation *relocations =
        distances[i] ? image_own_relocations(image, section, edit->arena) : NULL;
    for (size_t entry = 0; relocations && entry < section->relocation_count; entry++)
      relocations[entry].offset += distances[i];
  }
}

bool change_sections(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  struct image *image = &edit->image;
  uint64_t *distances =
      is_linked(image) ? ARENA_ARRAY(edit->arena, uint64_t, image->sections.count) : NULL;
  for (size_t i = 1; i < image->sections.count; i++) {
    struct image_section *section = &image->sections.items[i];
    uint64_t old_address = section->address;
    if (!section->is_removed && !change_section(edit, section, false))
      return false;
    if (distances)
      distances[i] = section->address - old_address;
  }
  if (distances)
    move_references(edit, distances);

  if (settings->sets_entry || settings->empties_sections)
    image->header.entry = settings->entry;
  image->header.entry += settings->entry_change;
  return true;
}

/* The type that a section with contents gets from its name. */
static uint32_t type_for_name(const char *name) {
  static const struct named_value types[] = {
      {SHT_PROGBITS, ".note.GNU-stack"},     {SHT_NOTE, ".note"},
      {SHT_INIT_ARRAY, ".init_array"},       {SHT_FINI_ARRAY, ".fini_array"},
      {SHT_PREINIT_ARRAY, ".preinit_array"},
  };
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (starts_with(name, types[i].name))
      return (uint32_t)types[i].value;
  return SHT_PROGBITS;
}

static bool add_section(struct edit *edit, const char *name, struct span contents,
                        uint64_t alignment) {
  struct image_section section = {name, type_for_name(name), .alignment = alignment};
  set_section_contents(&section, contents);
  section.coff.characteristics = coff_characteristics_for(&section, FLAG_READ_ONLY);
  if (!change_section(edit, &section, true))
    return false;
  /* Unless an option gives it an address, that is left to the writer. */
  if (edit->output_traits->assigns_addresses)
    section.flags = find_rule(edit, PROPERTY_ADDRESS, name) ? SHF_ALLOC : 0;
  name_map_insert(&edit->sections_by_name, string_of(name))->number =
      image_add_section(&edit->image, &section);
  return true;
}

/* The debug file's name, padding, and its checksum. */
static bool add_debug_link(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  if (find_section(edit, DEBUG_LINK_NAME)) {
    report_warning("%s: debuglink section already exists; add -R " DEBUG_LINK_NAME " to replace it",
                   edit->name);
    return true;
  }
  size_t name_size = strlen(settings->debug_link) + 1;
  size_t checksum_offset = align_up(name_size, DEBUG_LINK_ALIGNMENT);
  size_t size = checksum_offset + sizeof(uint32_t);
  uint8_t *link = memcpy(arena_allocate(edit->arena, size), settings->debug_link, name_size);
  store_uint(link + checksum_offset, settings->debug_link_checksum, sizeof(uint32_t),
             edit->image.encoding.big_endian);
  return add_section(edit, DEBUG_LINK_NAME, (struct span){link, size}, DEBUG_LINK_ALIGNMENT);
}

bool add_sections(struct edit *edit) {
  uint64_t alignment = edit->output_traits->new_section_alignment;
  const struct section_file_list *files = &edit->settings->added_sections;
  for (size_t i = 0; i < files->count; i++) {
    if (find_section(edit, files->items[i].name))
      return FAIL(edit->error, "can't add section '%s': it exists already", files->items[i].name);
    if (!add_section(edit, files->items[i].name, files->items[i].contents, alignment))
      return false;
  }
  return !edit->settings->debug_link || add_debug_link(edit);
}
