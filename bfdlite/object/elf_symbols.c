/* ELF's symbols and their versions in the neutral view. */
#include "bfdlite/elf/lookup.h"
#include "bfdlite/object/elf_view.h"

enum { SYMBOL_FIELD_VALUES = 16 }; /* A symbol's binding and type have four bits each. */

static const uint16_t binding_flags[SYMBOL_FIELD_VALUES] = {
    [STB_LOCAL] = OBJECT_SYMBOL_LOCAL,
    [STB_GLOBAL] = OBJECT_SYMBOL_GLOBAL,
    [STB_WEAK] = OBJECT_SYMBOL_WEAK,
    [STB_GNU_UNIQUE] = OBJECT_SYMBOL_UNIQUE,
};

static const uint16_t type_flags[SYMBOL_FIELD_VALUES] = {
    [STT_OBJECT] = OBJECT_SYMBOL_DATA,
    [STT_FUNC] = OBJECT_SYMBOL_FUNCTION,
    [STT_SECTION] = OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_DEBUGGING,
    [STT_FILE] = OBJECT_SYMBOL_FILE | OBJECT_SYMBOL_DEBUGGING,
    [STT_COMMON] = OBJECT_SYMBOL_DATA,
    [STT_TLS] = OBJECT_SYMBOL_THREAD_LOCAL,
    [STT_GNU_IFUNC] = OBJECT_SYMBOL_INDIRECT_FUNCTION,
};

static const struct object_section large_common_section = {.name = "LARGE_COMMON",
                                                           .flags = OBJECT_SECTION_COMMON};

/* In a file without section headers, a symbol's type is all that says what kind of place it has. */
static const struct object_section *presumed_section(uint8_t type) {
  enum { PRESUMED = OBJECT_SECTION_PRESUMED | OBJECT_SECTION_CONTENTS };
  static const struct object_section code = {".text", .flags = PRESUMED | OBJECT_SECTION_CODE};
  static const struct object_section data = {".data", .flags = PRESUMED | OBJECT_SECTION_DATA};
  static const struct object_section thread_data = {
      ".tdata", .flags = PRESUMED | OBJECT_SECTION_DATA | OBJECT_SECTION_THREAD_LOCAL};
  if (type == STT_FUNC || type == STT_GNU_IFUNC)
    return &code;
  return type == STT_OBJECT ? &data : type == STT_TLS ? &thread_data : &object_absolute_section;
}

static const struct object_section *section_of(const struct object *object, uint32_t index,
                                               const struct elf_symbol *symbol) {
  const struct elf_view *view = elf_view_of(object);
  uint16_t section_field = symbol->section_field;
  if (section_field == SHN_UNDEF)
    return &object_undefined_section;
  if (index && index < view->file.section_count && view->sections[index])
    return view->sections[index];
  if (index && !view->file.section_count)
    return presumed_section(symbol->type);
  if (section_field == SHN_COMMON)
    return &object_common_section;
  if (section_field == object->target->large_common_section)
    return &large_common_section;
  return &object_absolute_section;
}

static const char *section_name_at(const struct object *object, uint32_t index) {
  struct elf_section header = elf_section_at(object->elf, index);
  return elf_section_name(object->elf, &header);
}

static const char *name_of(const struct object *object, const struct elf_symbol_table *table,
                           const struct elf_symbol *native, uint32_t section_index) {
  const char *name = elf_symbol_name(table, native);
  if (!native->name_offset)
    name = native->type == STT_SECTION ? section_name_at(object, section_index) : name;
  return name ? name : "(null)";
}

static struct object_symbol read_symbol(const struct object *object,
                                        const struct elf_symbol_table *table, uint32_t index) {
  struct elf_symbol native = elf_symbol_at(table, index);
  uint32_t section_index = elf_symbol_section(table, index, &native);
  struct object_symbol symbol = {
      .name = name_of(object, table, &native, section_index),
      .section = section_of(object, section_index, &native),
      .address = native.value,
      .size = native.size,
      .flags = binding_flags[native.binding] | type_flags[native.type],
      .native_type = native.type,
      .native_other = native.other,
  };
  if (symbol.section->flags & (OBJECT_SECTION_UNDEFINED | OBJECT_SECTION_COMMON))
    symbol.flags &= (uint16_t)~OBJECT_SYMBOL_GLOBAL;
  if (object_symbol_is_common(&symbol)) {
    symbol.address = native.size;
    symbol.size = native.value;
  } else if (!(object->flags & (OBJECT_EXECUTABLE | OBJECT_DYNAMIC))) {
    symbol.address += symbol.section->address;
  }
  if (object->target->has_mode_bit && native.value & 1 &&
      symbol.flags & (OBJECT_SYMBOL_FUNCTION | OBJECT_SYMBOL_INDIRECT_FUNCTION)) {
    symbol.address--;
    symbol.flags |= OBJECT_SYMBOL_MODE_BIT;
  }
  if (object->target->is_special_symbol && object->target->is_special_symbol(symbol.name))
    symbol.flags |= OBJECT_SYMBOL_SPECIAL;
  return symbol;
}

static void mark_dynamic(struct object *object, struct object_symbols symbols) {
  struct elf_view *view = elf_view_of(object);
  if (view->has_versions)
    view->versions = elf_read_versions(&view->file, object->arena);
  for (uint32_t i = 0; i < symbols.count; i++) {
    symbols.items[i].flags |= OBJECT_SYMBOL_DYNAMIC;
    symbols.items[i].version = elf_symbol_version(&view->versions, i + 1);
  }
}

static bool open_table(struct object *object, enum object_table table,
                       struct elf_symbol_table *native, struct error *error) {
  struct elf_view *view = elf_view_of(object);
  if (table != OBJECT_DYNAMIC_TABLE || object->elf->section_count || object->is_core)
    return elf_open_symbols(object->elf, view->symbol_tables[table], native, error);
  struct elf_dynamic dynamic;
  if (!elf_open_dynamic(object->elf, &dynamic, error))
    return false;
  view->has_versions = elf_dynamic_value(&dynamic, DT_VERSYM);
  *native = elf_hashed_symbols(object->elf, &dynamic);
  return true;
}

bool elf_view_read_symbols(struct object *object, enum object_table table,
                           struct object_symbols *symbols, struct error *error) {
  struct elf_symbol_table native;
  if (!open_table(object, table, &native, error))
    return false;
  if (!native.count)
    return true;
  symbols->count = native.count - 1;
  symbols->items = ARENA_ARRAY(object->arena, struct object_symbol, symbols->count);
  for (uint32_t i = 1; i < native.count; i++)
    symbols->items[i - 1] = read_symbol(object, &native, i);
  if (table == OBJECT_DYNAMIC_TABLE)
    mark_dynamic(object, *symbols);
  return true;
}

struct object_version elf_view_symbol_version(const struct object *object,
                                              const struct object_symbol *symbol) {
  const struct elf_view *view = elf_view_of(object);
  if (!view->has_versions)
    return (struct object_version){0};
  uint16_t index = symbol->version & ELF_VERSION_INDEX_MASK;
  bool is_hidden = symbol->version & ELF_VERSION_HIDDEN;
  if (index == VER_NDX_LOCAL)
    return (struct object_version){"", is_hidden, false};
  const struct elf_version *version = elf_version_at(&view->versions, index);
  if (index == VER_NDX_GLOBAL && (!version || version->flags == VER_FLG_BASE))
    return (struct object_version){"Base", is_hidden, true};
  if (!version)
    return (struct object_version){"<corrupt>", is_hidden, false};
  if (version->library)
    return (struct object_version){version->name, true, false};
  return (struct object_version){version->name, is_hidden, same_text(version->name, symbol->name)};
}
