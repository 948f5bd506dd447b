/* What a DLL exports, as a module-definition (.def) file or an object's directives say. */
#ifndef BINLITE_BFDLITE_COFF_DEF_H
#define BINLITE_BFDLITE_COFF_DEF_H

#include "bfdlite/coff/file.h"
#include "support/arena.h"
#include "support/vector.h"
#include "support/writer.h"

#include <strings.h>

/* NAME [= INTERNAL] [@ORDINAL] [NONAME] [DATA] [CONSTANT] [PRIVATE] [== TABLE_NAME] */
struct def_export {
  const char *name;       /* The symbol that a program imports. */
  const char *internal;   /* The symbol in the DLL, or "OTHER.FUNCTION". Null if it is NAME. */
  const char *table_name; /* The name in the export table. Null if it is NAME. */
  uint16_t ordinal;
  uint16_t hint; /* Its place among the table's names, from def_number_exports. */
  bool has_ordinal, is_nameless, is_data, is_constant, is_private;
};

/* [INTERNAL =] LIBRARY.NAME or LIBRARY.ORDINAL, then [== TABLE_NAME] */
struct def_import {
  const char *symbol, *library;
  const char *table_name; /* Null for an import by ordinal. */
  uint16_t ordinal;
};

struct def_section {
  const char *name;
  uint32_t flags; /* COFF_SECTION_READ, _WRITE, _EXECUTE and _SHARED. */
};

struct def_memory_size {
  uint64_t reserve, commit;
  bool has_reserve, has_commit;
};

struct def_export_list VECTOR(struct def_export);
struct def_import_list VECTOR(struct def_import);
struct def_section_list VECTOR(struct def_section);

/* A zeroed one is empty and ready. */
struct def_file {
  const char *name; /* With its extension, from LIBRARY or NAME. Null if neither gives one. */
  bool is_program;  /* It has NAME, and not LIBRARY. */
  const char *description;
  uint64_t image_base;
  struct pe_version version;
  bool has_image_base, has_version;
  struct def_memory_size stack, heap;
  struct def_export_list exports;
  struct def_import_list imports;
  struct def_section_list sections;
  struct string_list excluded_symbols;
};

/* Adds what TEXT says to DEF. Names are copied to ARENA. A message starts with the line's number.
 */
bool def_parse(struct def_file *def, struct span text, struct arena *arena, struct error *error);

static inline bool string_is_any_case(struct string text, const char *word) {
  return text.length == strlen(word) && strncasecmp(text.data, word, text.length) == 0;
}

/* Takes the next "-name:argument" or "/name:argument" from the text of a .drectve section.
   NAME has no dash, and may be in either case. ARGUMENT keeps its quotes. Returns false at the end.
 */
bool def_next_directive(struct string *text, struct string *name, struct string *argument);

/* Adds the export that the argument of an "-export:" directive describes. */
bool def_parse_export_directive(struct def_file *def, struct string argument, struct arena *arena,
                                struct error *error);

/* Sorts the exports by name, merges those that repeat one, and gives each an ordinal and a hint. */
bool def_number_exports(struct def_file *def, struct error *error);

/* Writes DEF as a .def file. */
void def_write(const struct def_file *def, struct writer *out);

static inline const char *def_table_name(const struct def_export *export) {
  return export->table_name ? export->table_name : export->name;
}

static inline const char *def_internal_name(const struct def_export *export) {
  return export->internal ? export->internal : export->name;
}

/* Whether the export stands for one of another DLL. */
static inline bool def_is_forwarder(const struct def_export *export) {
  return export->internal && strchr(export->internal, '.');
}

#endif
