/* The neutral view's records as JSON, so that a key means the same in nm, size and objdump.
   A function that is named for fields adds them to an object that the caller has opened. */
#ifndef BINLITE_BINUTILS_INSPECT_RECORDS_H
#define BINLITE_BINUTILS_INSPECT_RECORDS_H

#include "bfdlite/dwarf/source_map.h"
#include "binutils/inspect/names.h"
#include "support/json.h"

/* One bit of a set of flags. A table ends with {0}. */
struct flag_name {
  uint32_t flag;
  const char *name;
};

extern const struct flag_name section_flag_names[];

/* "FUNC", "WEAK" and "PROTECTED", for example. */
const char *symbol_type_name(const struct object_symbol *symbol);
const char *symbol_binding_name(const struct object_symbol *symbol);
const char *symbol_visibility_name(const struct object_symbol *symbol);

void json_flags(struct json *json, const char *key, const struct flag_name *names, uint32_t flags);

/* NAME is demangled if STYLE says so. */
void json_symbol_name(struct json *json, const char *key, const struct name_style *style,
                      struct string name);

/* "version" and "default_version", for a symbol that has one. */
void json_version_fields(struct json *json, const struct object *object,
                         const struct object_symbol *symbol);

/* OBJECT is null for a symbol that came from a plugin. */
void json_symbol_fields(struct json *json, const struct name_style *style,
                        const struct object *object, const struct object_symbol *symbol);

void json_section_fields(struct json *json, const struct object_section *section);

/* "function", "source", "line" and "discriminator", as far as they are known. */
void json_source_fields(struct json *json, const struct name_style *style,
                        const struct source_position *position);

#endif
