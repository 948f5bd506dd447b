/* A member of an import library, shown as the object that it stands for: an entry in each of the
   two import tables, the name that they point to and, for a function, a jump through the second. */
#include "bfdlite/coff/import.h"
#include "bfdlite/object/coff_view.h"
#include "bfdlite/object/format.h"
#include "support/bits.h"

enum { MOST_SECTIONS = 4, MOST_SYMBOLS = MOST_SECTIONS + 3, ALIGNMENT_POWER = 2, HINT_SIZE = 2 };

struct import_view {
  struct coff_import import;
  struct span contents[MOST_SECTIONS];
  struct object_relocation relocations[MOST_SECTIONS];
};

static const struct object_symbol *add_symbol(struct object *object, const char *name,
                                              const struct object_section *section,
                                              uint16_t flags) {
  struct object_symbols *symbols = &object->symbols[OBJECT_SYMBOL_TABLE];
  symbols->items[symbols->count] =
      (struct object_symbol){.name = name, .section = section, .flags = flags};
  return &symbols->items[symbols->count++];
}

/* Returns the section's own symbol. */
static const struct object_symbol *add_section(struct object *object, const char *name,
                                               struct span contents, uint32_t flags) {
  struct import_view *view = object->format_data;
  uint32_t index = object->section_count++;
  view->contents[index] = contents;
  object->sections[index] = (struct object_section){
      .name = name,
      .flags = flags | OBJECT_SECTION_CONTENTS | OBJECT_SECTION_ALLOC | OBJECT_SECTION_LOAD,
      .index = index,
      .alignment_power = ALIGNMENT_POWER,
      .size = contents.size,
  };
  return add_symbol(object, name, &object->sections[index], OBJECT_SYMBOL_GLOBAL);
}

static void add_relocation(struct object *object, const struct object_section *section,
                           struct object_relocation relocation) {
  struct import_view *view = object->format_data;
  relocation.type_name = target_relocation(view->import.target, relocation.type)->name;
  view->relocations[section->index] = relocation;
  object->sections[section->index].flags |= OBJECT_SECTION_RELOCATED;
}

/* An ordinal has the top bit set. The address of a name is left to a relocation. */
static struct span table_entry(struct object *object, const struct coff_import *import) {
  unsigned size = object->address_bits / 8;
  uint8_t *entry = arena_allocate(object->arena, size);
  if (!import->exported_name.data)
    store_uint(entry, UINT64_C(1) << (object->address_bits - 1) | import->ordinal, size, false);
  return (struct span){entry, size};
}

static struct span hint_and_name(struct object *object, const struct coff_import *import) {
  size_t size = HINT_SIZE + max_u64(strlen(import->symbol), import->exported_name.length) + 2;
  uint8_t *bytes = arena_allocate(object->arena, size);
  store_uint(bytes, import->ordinal, HINT_SIZE, false);
  memcpy(bytes + HINT_SIZE, import->exported_name.data, import->exported_name.length);
  return (struct span){bytes, size};
}

static void expand(struct object *object, const struct coff_import *import) {
  static const uint8_t indirect_jump[] = {0xff, 0x25, 0, 0, 0, 0, 0x90, 0x90};
  struct span entry = table_entry(object, import);
  const struct object_section *lookups = add_section(object, ".idata$4", entry, 0)->section;
  const struct object_section *addresses = add_section(object, ".idata$5", entry, 0)->section;
  if (import->exported_name.data) {
    struct object_relocation to_name = {
        .symbol = add_section(object, ".idata$6", hint_and_name(object, import), 0),
        .type = import->target->coff.image_address_type};
    add_relocation(object, lookups, to_name);
    add_relocation(object, addresses, to_name);
  }
  const struct object_symbol *slot =
      add_symbol(object, arena_printf(object->arena, "__imp_%s", import->symbol), addresses,
                 OBJECT_SYMBOL_GLOBAL);
  if (import->is_code) {
    struct span code = {indirect_jump, sizeof indirect_jump};
    const struct object_section *text =
        add_section(object, ".text", code, OBJECT_SECTION_CODE)->section;
    add_relocation(
        object, text,
        (struct object_relocation){2, .symbol = slot, .type = import->target->coff.jump_type});
    add_symbol(object, import->symbol, text, OBJECT_SYMBOL_GLOBAL | OBJECT_SYMBOL_FUNCTION);
  }
  const char *dot = strrchr(import->library, '.');
  struct string stem = dot ? string_between(import->library, dot) : string_of(import->library);
  add_symbol(object,
             arena_printf(object->arena, "__IMPORT_DESCRIPTOR_%.*s", STRING_ARGUMENTS(stem)),
             &object_undefined_section, 0);
}

static bool open_import(struct object *object, const char *format_name, struct error *error) {
  (void)format_name;
  struct import_view *view = ARENA_NEW(object->arena, struct import_view);
  if (!coff_read_import(&view->import, object->bytes, error))
    return false;
  object->format_data = view;
  object->format_name = view->import.target->coff.image_format;
  object->flags = OBJECT_HAS_DEBUG | OBJECT_HAS_SYMBOLS;
  object->sections = ARENA_ARRAY(object->arena, struct object_section, MOST_SECTIONS);
  object->symbols[OBJECT_SYMBOL_TABLE].items =
      ARENA_ARRAY(object->arena, struct object_symbol, MOST_SYMBOLS);
  coff_view_target(object, view->import.target);
  expand(object, &view->import);
  return true;
}

static bool section_bytes(struct object *object, const struct object_section *section,
                          struct span *bytes, struct error *error) {
  (void)error;
  const struct import_view *view = object->format_data;
  *bytes = view->contents[section->index];
  return true;
}

static bool read_relocations(struct object *object, const struct object_section *section,
                             struct object_relocations *relocations, struct error *error) {
  (void)error;
  struct import_view *view = object->format_data;
  *relocations = (struct object_relocations){&view->relocations[section->index], 1};
  return true;
}

static const char *no_name(size_t index) {
  (void)index;
  return NULL;
}

const struct object_format object_import_format = {
    .recognises = coff_is_import,
    .name_at = no_name,
    .open = open_import,
    .section_bytes = section_bytes,
    .read_relocations = read_relocations,
};
