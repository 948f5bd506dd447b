/* What a file format provides to the neutral view. Adding a format is adding one of these. */
#ifndef BINLITE_BFDLITE_OBJECT_FORMAT_H
#define BINLITE_BFDLITE_OBJECT_FORMAT_H

#include "bfdlite/object/object.h"

/* The operations after `section_bytes` are null in a format that lacks the thing. */
struct object_format {
  /* Null for a format that is only ever chosen by name. */
  bool (*recognises)(struct span bytes);
  /* The names that the format answers to in turn, then null. */
  const char *(*name_at)(size_t index);
  /* OBJECT has its bytes and its arena. FORMAT_NAME is one of the above, or null for any. */
  bool (*open)(struct object *object, const char *format_name, struct error *error);
  bool (*section_bytes)(struct object *object, const struct object_section *section,
                        struct span *bytes, struct error *error);

  void (*unpack_sections)(struct object *object);
  bool (*read_symbols)(struct object *object, enum object_table table,
                       struct object_symbols *symbols, struct error *error);
  struct object_symbols (*synthetic_symbols)(struct object *object);
  struct object_version (*symbol_version)(const struct object *object,
                                          const struct object_symbol *symbol);
  bool (*read_relocations)(struct object *object, const struct object_section *section,
                           struct object_relocations *relocations, struct error *error);
  bool (*read_dynamic_relocations)(struct object *object, enum object_relocation_choice choice,
                                   struct object_relocations *relocations, struct error *error);
};

extern const struct object_format object_elf_format, object_coff_format, object_import_format,
    object_binary_format, object_records_format;

#define OBJECT_NOT_RECOGNIZED "file format not recognized"

/* For a format whose sections are stored whole at their file offsets. */
bool object_stored_bytes(struct object *object, const struct object_section *section,
                         struct span *bytes, struct error *error);

#endif
