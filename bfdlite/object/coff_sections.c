/* COFF's sections in the neutral view. */
#include "bfdlite/object/coff_view.h"

enum { ALIGNMENT_MASK = 15, USUAL_ALIGNMENT_POWER = 2 };

/* An import library refers to a few sections that it does not have. */
enum { MOST_IMPLIED_SECTIONS = 16 };

static bool starts_with_any(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++)
    if (starts_with(name, *prefixes))
      return true;
  return false;
}

static uint32_t flags_of(const struct coff_section *section, const char *name) {
  enum { LOADED = OBJECT_SECTION_ALLOC | OBJECT_SECTION_LOAD };
  bool is_debug = coff_section_is_debugging(name);
  const struct {
    uint32_t native, if_set, if_clear;
  } meanings[] = {
      {COFF_SECTION_CODE, OBJECT_SECTION_CODE | LOADED, 0},
      {COFF_SECTION_DATA, is_debug ? OBJECT_SECTION_DEBUGGING : OBJECT_SECTION_DATA | LOADED, 0},
      {COFF_SECTION_ZEROS, OBJECT_SECTION_ALLOC, 0},
      {COFF_SECTION_INFO, OBJECT_SECTION_DEBUGGING, 0},
      {COFF_SECTION_REMOVE, is_debug ? 0 : OBJECT_SECTION_EXCLUDE, 0},
      {COFF_SECTION_COMDAT, OBJECT_SECTION_LINK_ONCE, 0},
      {COFF_SECTION_DISCARDABLE, is_debug ? OBJECT_SECTION_DEBUGGING : 0, 0},
      {COFF_SECTION_SHARED, OBJECT_SECTION_SHARED, 0},
      {COFF_SECTION_EXECUTE, OBJECT_SECTION_CODE, 0},
      {COFF_SECTION_READ, 0, OBJECT_SECTION_UNREADABLE},
      {COFF_SECTION_WRITE, 0, OBJECT_SECTION_READ_ONLY},
  };
  uint32_t flags = (section->offset ? OBJECT_SECTION_CONTENTS : 0) |
                   (section->relocation_count ? OBJECT_SECTION_RELOCATED : 0);
  for (size_t i = 0; i < COUNT_OF(meanings); i++)
    flags |= section->flags & meanings[i].native ? meanings[i].if_set : meanings[i].if_clear;
  return flags;
}

static uint8_t alignment_power_of(const struct coff_file *file, const struct coff_section *section,
                                  const char *name) {
  static const char *const like_code[] = {".text", ".data", ".rdata", ".bss", NULL};
  unsigned stated = section->flags >> COFF_ALIGNMENT_SHIFT & ALIGNMENT_MASK;
  if (stated && stated != ALIGNMENT_MASK)
    return (uint8_t)(stated - 1);
  if (starts_with(name, ".debug") || starts_with(name, ".zdebug") || same_text(name, ".stabstr"))
    return 0;
  return starts_with_any(name, like_code) ? file->target->coff.code_alignment_power
                                          : USUAL_ALIGNMENT_POWER;
}

static void add_section(struct object *object, uint32_t index) {
  const struct coff_file *file = object->coff;
  struct coff_section section = coff_section_at(file, index);
  const char *name = arena_copy_string(object->arena, section.name);
  uint64_t address = section.address ? section.address + file->header.image_base : 0;
  address &= file->target->encoding.is_64 ? UINT64_MAX : UINT32_MAX;
  object->sections[object->section_count++] = (struct object_section){
      .name = name,
      .flags = flags_of(&section, name),
      .index = index,
      .native_index = index + 1,
      .alignment_power = alignment_power_of(file, &section, name),
      .address = address,
      .load_address = address,
      .file_offset = section.offset,
      .size = coff_section_size(file, &section),
  };
}

/* The number, from 1, of a section that a symbol of COFF_CLASS_SECTION can name, or else 0. */
static int32_t find_named_section(const struct object *object, struct string name) {
  for (uint32_t i = 0; i < object->section_count && i < 2 * MOST_IMPLIED_SECTIONS; i++)
    if (string_is(name, object->sections[i].name))
      return (int32_t)i + 1;
  return 0;
}

struct coff_symbol coff_view_symbol(const struct object *object, uint32_t index) {
  struct coff_symbol symbol = coff_symbol_at(object->coff, index);
  if (symbol.storage_class == COFF_CLASS_SECTION) {
    symbol.storage_class = COFF_CLASS_STATIC;
    symbol.value = 0;
    symbol.section = symbol.section ? symbol.section : find_named_section(object, symbol.name);
  }
  return symbol;
}

static void imply_section(struct object *object, struct string name) {
  if (!name.data || find_named_section(object, name) ||
      object->section_count == object->coff->section_count + MOST_IMPLIED_SECTIONS)
    return;
  object->sections[object->section_count] = (struct object_section){
      .name = arena_copy_string(object->arena, name),
      .flags = OBJECT_SECTION_CONTENTS | OBJECT_SECTION_ALLOC | OBJECT_SECTION_LOAD |
               OBJECT_SECTION_DATA,
      .index = object->section_count,
      .alignment_power = USUAL_ALIGNMENT_POWER,
  };
  object->section_count++;
}

static uint32_t flag_for_selection(uint8_t selection) {
  switch (selection) {
  case COFF_SELECT_ONLY:
  case COFF_SELECT_ASSOCIATED:
    return 0;
  case COFF_SELECT_SAME_SIZE:
    return OBJECT_SECTION_SAME_SIZE;
  case COFF_SELECT_SAME_CONTENTS:
    return OBJECT_SECTION_SAME_CONTENTS;
  default:
    return OBJECT_SECTION_LINK_ONCE;
  }
}

/* A COMDAT section's first symbol is its own, and says how it is selected. The next one names it,
   except that in GNU's ".text$NAME" only a symbol called NAME does. */
static void note_comdat_symbol(struct object *object, const struct coff_symbol *symbol,
                               uint32_t index, bool *has_own_symbol) {
  struct object_section *section = &object->sections[symbol->section - 1];
  struct coff_comdat *comdat = &coff_view_of(object)->comdats[section->index];
  if (!*has_own_symbol) {
    *has_own_symbol = true;
    section->flags &= ~(uint32_t)OBJECT_SECTION_LINK_ONCE;
    section->flags |= flag_for_selection(coff_decode_section_definition(symbol->extra).selection);
    return;
  }
  const char *suffix = strchr(section->name, '$');
  struct string name = symbol->name;
  if (suffix && name.length && object->symbol_prefix)
    name = (struct string){name.data + 1, name.length - 1};
  if (!comdat->name.data && (!suffix || string_is(name, suffix + 1)))
    *comdat = (struct coff_comdat){symbol->name, index};
}

/* Some of what there is to know about an object's sections is in its symbols. */
static void learn_from_symbols(struct object *object) {
  const struct coff_file *file = object->coff;
  bool *is_comdat = ARENA_ARRAY(object->arena, bool, file->section_count);
  bool *has_own_symbol = ARENA_ARRAY(object->arena, bool, file->section_count);
  for (uint32_t i = 0; i < file->section_count; i++)
    is_comdat[i] = object->sections[i].flags & OBJECT_SECTION_LINK_ONCE;
  struct coff_symbol symbol;
  for (uint32_t i = 0; i < file->symbol_count; i += 1U + symbol.extra_count) {
    symbol = coff_symbol_at(file, i);
    uint32_t section = (uint32_t)symbol.section - 1;
    if (symbol.storage_class == COFF_CLASS_SECTION && symbol.section == COFF_SYMBOL_UNDEFINED)
      imply_section(object, symbol.name);
    else if (section < file->section_count && is_comdat[section])
      note_comdat_symbol(object, &symbol, i, &has_own_symbol[section]);
  }
}

void coff_view_sections(struct object *object) {
  size_t room = (size_t)object->coff->section_count + MOST_IMPLIED_SECTIONS;
  object->sections = ARENA_ARRAY(object->arena, struct object_section, room);
  coff_view_of(object)->comdats = ARENA_ARRAY(object->arena, struct coff_comdat, room);
  for (uint32_t i = 0; i < object->coff->section_count; i++)
    add_section(object, i);
  if (!object->coff->is_image)
    learn_from_symbols(object);
}
