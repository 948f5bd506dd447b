/* The keys and words here are those of readelf's JSON, wherever it has the same fact. */
#include "binutils/inspect/records.h"

const struct flag_name section_flag_names[] = {
    {OBJECT_SECTION_CONTENTS, "CONTENTS"},
    {OBJECT_SECTION_ALLOC, "ALLOC"},
    {OBJECT_SECTION_LOAD, "LOAD"},
    {OBJECT_SECTION_RELOCATED, "RELOC"},
    {OBJECT_SECTION_READ_ONLY, "READONLY"},
    {OBJECT_SECTION_CODE, "CODE"},
    {OBJECT_SECTION_DATA, "DATA"},
    {OBJECT_SECTION_DEBUGGING, "DEBUGGING"},
    {OBJECT_SECTION_EXCLUDE, "EXCLUDE"},
    {OBJECT_SECTION_OCTETS, "OCTETS"},
    {OBJECT_SECTION_THREAD_LOCAL, "THREAD_LOCAL"},
    {OBJECT_SECTION_SHARED, "SHARED"},
    {OBJECT_SECTION_UNREADABLE, "NOREAD"},
    {OBJECT_SECTION_GROUP, "GROUP"},
    {OBJECT_SECTION_LINK_ONCE, "LINK_ONCE_DISCARD"},
    {OBJECT_SECTION_SAME_SIZE, "LINK_ONCE_SAME_SIZE"},
    {OBJECT_SECTION_SAME_CONTENTS, "LINK_ONCE_SAME_CONTENTS"},
    {OBJECT_SECTION_COMPRESSED, "COMPRESSED"},
    {0},
};

/* In these, the first flag that a symbol has is the one that counts. */
static const struct flag_name symbol_types[] = {
    {OBJECT_SYMBOL_INDIRECT_FUNCTION, "IFUNC"},
    {OBJECT_SYMBOL_FUNCTION, "FUNC"},
    {OBJECT_SYMBOL_THREAD_LOCAL, "TLS"},
    {OBJECT_SYMBOL_DATA, "OBJECT"},
    {OBJECT_SYMBOL_SECTION, "SECTION"},
    {OBJECT_SYMBOL_FILE, "FILE"},
    {0, "NOTYPE"},
};

static const struct flag_name symbol_bindings[] = {
    {OBJECT_SYMBOL_LOCAL, "LOCAL"},
    {OBJECT_SYMBOL_WEAK, "WEAK"},
    {OBJECT_SYMBOL_UNIQUE, "UNIQUE"},
    {0, "GLOBAL"},
};

static const char *const visibilities[] = {"DEFAULT", "INTERNAL", "HIDDEN", "PROTECTED"};

static const char *first_flag_name(const struct flag_name *names, uint32_t flags) {
  while (names->flag && !(flags & names->flag))
    names++;
  return names->name;
}

const char *symbol_type_name(const struct object_symbol *symbol) {
  return first_flag_name(symbol_types, symbol->flags);
}

const char *symbol_binding_name(const struct object_symbol *symbol) {
  return first_flag_name(symbol_bindings, symbol->flags);
}

const char *symbol_visibility_name(const struct object_symbol *symbol) {
  return visibilities[ELF64_ST_VISIBILITY(symbol->native_other)];
}

void json_flags(struct json *json, const char *key, const struct flag_name *names, uint32_t flags) {
  json_begin_array(json, key);
  for (; names->flag; names++)
    if (flags & names->flag)
      json_text(json, NULL, names->name);
  json_end_array(json);
}

void json_symbol_name(struct json *json, const char *key, const struct name_style *style,
                      struct string name) {
  struct writer demangled = {0};
  if (style->demangle->style != DEMANGLE_NONE && demangle_symbol(&demangled, name, style->demangle))
    name = writer_text(&demangled);
  json_string(json, key, name);
  writer_release(&demangled);
}

void json_version_fields(struct json *json, const struct object *object,
                         const struct object_symbol *symbol) {
  if (!(symbol->flags & OBJECT_SYMBOL_DYNAMIC))
    return;
  struct object_version version = object_symbol_version(object, symbol);
  if (!version.name || !version.name[0] || version.is_implied)
    return;
  json_text(json, "version", version.name);
  json_boolean(json, "default_version", !version.is_hidden && !object_symbol_is_undefined(symbol));
}

void json_symbol_fields(struct json *json, const struct name_style *style,
                        const struct object *object, const struct object_symbol *symbol) {
  json_symbol_name(json, "name", style, string_of(symbol->name));
  json_version_fields(json, object, symbol);
  if (object_symbol_is_common(symbol)) {
    json_number(json, "size", symbol->address);
    json_number(json, "alignment", symbol->size);
  } else {
    json_hex(json, "address", symbol->address);
    json_number(json, "size", symbol->size);
  }
  json_text(json, "type", symbol_type_name(symbol));
  json_text(json, "binding", symbol_binding_name(symbol));
  json_text(json, "visibility", symbol_visibility_name(symbol));
  json_text(json, "section", symbol->section->name);
}

void json_section_fields(struct json *json, const struct object_section *section) {
  json_number(json, "index", section->native_index);
  json_text(json, "name", section->name);
  json_hex(json, "address", section->address);
  json_hex(json, "load_address", section->load_address);
  json_number(json, "offset", section->file_offset);
  json_number(json, "size", section->size);
  json_number(json, "alignment", UINT64_C(1) << section->alignment_power);
  json_flags(json, "attributes", section_flag_names, section->flags);
}

void json_source_fields(struct json *json, const struct name_style *style,
                        const struct source_position *position) {
  if (position->function)
    json_symbol_name(json, "function", style, string_of(position->function));
  if (position->file)
    json_text(json, "source", position->file);
  if (position->line)
    json_number(json, "line", position->line);
  if (position->discriminator && !position->is_caller)
    json_number(json, "discriminator", position->discriminator);
}
