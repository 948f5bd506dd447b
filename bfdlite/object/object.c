/* The neutral view's entry points, which choose a format and then hand each request to it. */
#include "bfdlite/object/format.h"
#include "support/sort.h"

static const struct object_format *const formats[] = {&object_elf_format, &object_coff_format,
                                                      &object_import_format, &object_records_format,
                                                      &object_binary_format};

const struct object_section object_undefined_section = {.name = "*UND*",
                                                        .flags = OBJECT_SECTION_UNDEFINED};
const struct object_section object_absolute_section = {.name = "*ABS*",
                                                       .flags = OBJECT_SECTION_ABSOLUTE};
const struct object_section object_common_section = {.name = "*COM*",
                                                     .flags = OBJECT_SECTION_COMMON};

static const struct object_format *format_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    for (size_t at = 0; formats[i]->name_at(at); at++)
      if (same_text(formats[i]->name_at(at), name))
        return formats[i];
  return NULL;
}

static const struct object_format *format_of(struct span bytes) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (formats[i]->recognises && formats[i]->recognises(bytes))
      return formats[i];
  return NULL;
}

bool object_format_is_known(const char *format_name) { return format_named(format_name); }

const char *object_format_name_at(size_t index) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    for (size_t at = 0; formats[i]->name_at(at); at++)
      if (index-- == 0)
        return formats[i]->name_at(at);
  return NULL;
}

bool object_open_as(struct object *object, struct span bytes, const char *format_name,
                    struct arena *arena, struct error *error) {
  const struct object_format *format = format_name ? format_named(format_name) : NULL;
  if (format_name && !format)
    return FAIL(error, "invalid bfd target '%s'", format_name);
  /* A named format is a preference: a file that is plainly of another one still opens. */
  if (!format || (format->recognises && !format->recognises(bytes))) {
    format = format_of(bytes);
    format_name = NULL;
  }
  if (!format)
    return FAIL(error, OBJECT_NOT_RECOGNIZED);
  *object = (struct object){.format = format, .bytes = bytes, .arena = arena};
  return format->open(object, format_name, error);
}

bool object_open(struct object *object, struct span bytes, struct arena *arena,
                 struct error *error) {
  return object_open_as(object, bytes, NULL, arena, error);
}

const struct object_section *object_find_section(const struct object *object, const char *name) {
  for (uint32_t i = 0; i < object->section_count; i++)
    if (same_text(object->sections[i].name, name))
      return &object->sections[i];
  return NULL;
}

void object_unpack_sections(struct object *object) {
  if (object->format->unpack_sections)
    object->format->unpack_sections(object);
}

bool object_stored_bytes(struct object *object, const struct object_section *section,
                         struct span *bytes, struct error *error) {
  if (!span_slice(object->bytes, section->file_offset, section->size, bytes))
    return FAIL(error, "file truncated: section %s runs past its end", section->name);
  return true;
}

bool object_section_bytes(struct object *object, const struct object_section *section,
                          struct span *bytes, struct error *error) {
  *bytes = (struct span){object->bytes.data, 0};
  if (!(section->flags & OBJECT_SECTION_CONTENTS) || !section->size)
    return true;
  return object->format->section_bytes(object, section, bytes, error);
}

bool object_read_symbols(struct object *object, enum object_table table,
                         struct object_symbols *symbols, struct error *error) {
  struct object_symbols *kept = &object->symbols[table];
  bool sound = kept->items || !object->format->read_symbols ||
               object->format->read_symbols(object, table, kept, error);
  *symbols = *kept;
  return sound;
}

struct object_symbols object_synthetic_symbols(struct object *object) {
  if (!object->format->synthetic_symbols)
    return (struct object_symbols){0};
  return object->format->synthetic_symbols(object);
}

struct object_version object_symbol_version(const struct object *object,
                                            const struct object_symbol *symbol) {
  if (!object->format->symbol_version || symbol->flags & OBJECT_SYMBOL_BORROWED)
    return (struct object_version){0};
  return object->format->symbol_version(object, symbol);
}

bool object_read_relocations(struct object *object, const struct object_section *section,
                             struct object_relocations *relocations, struct error *error) {
  *relocations = (struct object_relocations){0};
  if (!(section->flags & OBJECT_SECTION_RELOCATED))
    return true;
  return object->format->read_relocations(object, section, relocations, error);
}

bool object_read_dynamic_relocations(struct object *object, enum object_relocation_choice choice,
                                     struct object_relocations *relocations, struct error *error) {
  *relocations = (struct object_relocations){0};
  if (!object->format->read_dynamic_relocations)
    return FAIL(error, "not a dynamic object");
  return object->format->read_dynamic_relocations(object, choice, relocations, error);
}

static bool relocations_are_sorted(const struct object_relocations *relocations) {
  for (size_t i = 1; i < relocations->count; i++)
    if (relocations->items[i].offset < relocations->items[i - 1].offset)
      return false;
  return true;
}

void object_sort_relocations(struct object *object, struct object_relocations *relocations) {
  if (relocations_are_sorted(relocations))
    return;
  size_t count = relocations->count;
  struct sort_key *keys = ARENA_ARRAY(object->arena, struct sort_key, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){relocations->items[i].offset, i};
  sort_keys(keys, count);
  struct object_relocation *sorted = ARENA_ARRAY(object->arena, struct object_relocation, count);
  for (size_t i = 0; i < count; i++)
    sorted[i] = relocations->items[keys[i].item];
  relocations->items = sorted;
}

size_t object_first_relocation_from(struct object_relocations relocations, uint64_t offset) {
  size_t low = 0;
  size_t high = relocations.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (relocations.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}
