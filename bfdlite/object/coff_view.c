/* COFF objects and PE images as a format of the neutral view: header, symbols and relocations. */
#include "bfdlite/object/coff_view.h"

#include "bfdlite/object/format.h"

void coff_view_target(struct object *object, const struct target *target) {
  object->target = target;
  object->address_bits = target->encoding.is_64 ? 64 : 32;
  object->symbol_prefix = target->coff.symbol_prefix;
}

static uint32_t flags_of(const struct coff_file *file) {
  bool has_debug = !(file->flags & COFF_FILE_DEBUG_STRIPPED);
  return (file->flags & COFF_FILE_RELOCATIONS_STRIPPED ? 0 : OBJECT_HAS_RELOCATIONS) |
         (file->flags & COFF_FILE_EXECUTABLE ? OBJECT_EXECUTABLE | OBJECT_PAGED : 0) |
         (file->flags & COFF_FILE_LINE_NUMBERS_STRIPPED ? 0 : OBJECT_HAS_LINE_NUMBERS) |
         (file->flags & COFF_FILE_SYMBOLS_STRIPPED ? 0 : OBJECT_HAS_LOCALS) |
         (has_debug ? OBJECT_HAS_DEBUG : 0) | (file->symbol_count ? OBJECT_HAS_SYMBOLS : 0);
}

static bool open_coff(struct object *object, const char *format_name, struct error *error) {
  (void)format_name;
  struct coff_view *view = ARENA_NEW(object->arena, struct coff_view);
  const struct coff_file *file = &view->file;
  if (!coff_open(&view->file, object->bytes, error))
    return false;
  object->format_data = view;
  object->coff = file;
  object->format_name = coff_format_name(file->target, coff_kind_of(file));
  object->flags = flags_of(file);
  object->entry = file->header.entry ? file->header.image_base + file->header.entry : 0;
  coff_view_target(object, file->target);
  coff_view_sections(object);
  return true;
}

static const struct object_section *section_of(const struct object *object,
                                               const struct coff_symbol *symbol) {
  if (symbol->section < 0)
    return &object_absolute_section;
  if ((uint32_t)symbol->section - 1 < object->section_count)
    return &object->sections[symbol->section - 1];
  bool is_common = symbol->storage_class == COFF_CLASS_EXTERNAL && symbol->value;
  return is_common ? &object_common_section : &object_undefined_section;
}

static uint16_t symbol_flags_of(const struct coff_symbol *symbol) {
  uint16_t function = coff_symbol_is_function(symbol) ? OBJECT_SYMBOL_FUNCTION : 0;
  switch (symbol->storage_class) {
  case COFF_CLASS_EXTERNAL:
    return symbol->section ? OBJECT_SYMBOL_GLOBAL | function : 0;
  case COFF_CLASS_WEAK:
    return OBJECT_SYMBOL_WEAK;
  case COFF_CLASS_STATIC:
  case COFF_CLASS_LABEL:
    return symbol->section == COFF_SYMBOL_DEBUG ? OBJECT_SYMBOL_DEBUGGING : OBJECT_SYMBOL_LOCAL;
  case COFF_CLASS_FILE:
    return OBJECT_SYMBOL_DEBUGGING | OBJECT_SYMBOL_FILE;
  default:
    return OBJECT_SYMBOL_DEBUGGING;
  }
}

/* A name in the string table ends in NUL. One in a record need not. */
static const char *name_of(struct object *object, struct string name) {
  if (!name.data)
    return "<corrupt>";
  bool is_long = (const uint8_t *)name.data >= object->coff->strings.data;
  return is_long ? name.data : arena_copy_string(object->arena, name);
}

static bool read_symbols(struct object *object, enum object_table table,
                         struct object_symbols *symbols, struct error *error) {
  (void)error;
  uint32_t count = object->coff->symbol_count;
  if (table != OBJECT_SYMBOL_TABLE)
    return true;
  const struct object_symbol **by_index =
      ARENA_ARRAY(object->arena, const struct object_symbol *, count);
  coff_view_of(object)->by_native_index = by_index;
  symbols->items = ARENA_ARRAY(object->arena, struct object_symbol, count);
  struct coff_symbol native;
  for (uint32_t i = 0; i < count; i += 1U + native.extra_count) {
    native = coff_view_symbol(object, i);
    const struct object_section *section = section_of(object, &native);
    by_index[i] = &symbols->items[symbols->count];
    symbols->items[symbols->count++] = (struct object_symbol){
        .name = name_of(object, native.name),
        .section = section,
        .address = section->address + native.value,
        .flags = symbol_flags_of(&native),
        .native_type = coff_symbol_is_function(&native) ? STT_FUNC : STT_NOTYPE,
    };
  }
  return true;
}

/* The true addend is in the section's bytes. This one, as GNU shows it, undoes the symbol's value
   and, in a relative field, the section's address. */
static int64_t addend_of(const struct object_symbol *symbol, const struct object_section *section,
                         const struct relocation_type *type) {
  if (!symbol)
    return 0;
  return (int64_t)((type && type->kind == RELOCATION_PC_RELATIVE ? section->address : 0) -
                   symbol->address);
}

static bool read_relocations(struct object *object, const struct object_section *section,
                             struct object_relocations *relocations, struct error *error) {
  const struct coff_file *file = object->coff;
  struct coff_section native = coff_section_at(file, section->index);
  struct span table;
  if (!coff_relocation_table(file, &native, &table, error) ||
      !object_read_symbols(object, OBJECT_SYMBOL_TABLE, &(struct object_symbols){0}, error))
    return false;
  relocations->count = table.size / COFF_RELOCATION_SIZE;
  relocations->items = ARENA_ARRAY(object->arena, struct object_relocation, relocations->count);
  for (size_t i = 0; i < relocations->count; i++) {
    struct coff_relocation record = coff_relocation_at(table, i);
    const struct relocation_type *type = target_relocation(file->target, record.type);
    const struct object_symbol *symbol = record.symbol < file->symbol_count
                                             ? coff_view_of(object)->by_native_index[record.symbol]
                                             : NULL;
    relocations->items[i] = (struct object_relocation){
        .offset = record.address - native.address,
        .addend = addend_of(symbol, section, type),
        .symbol = symbol,
        .type_name = type ? type->name : NULL,
        .type = record.type,
    };
  }
  return true;
}

const struct object_format object_coff_format = {
    .recognises = coff_is_recognised,
    .name_at = coff_format_name_at,
    .open = open_coff,
    .section_bytes = object_stored_bytes,
    .read_symbols = read_symbols,
    .read_relocations = read_relocations,
};
