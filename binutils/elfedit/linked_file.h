/* A program or a shared library while its loader's tables are edited. The edits change the lists
   here. The tables are then made again from the lists, and placed in the file. */
#ifndef BINLITE_BINUTILS_ELFEDIT_LINKED_FILE_H
#define BINLITE_BINUTILS_ELFEDIT_LINKED_FILE_H

#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/versions.h"
#include "binutils/elfedit/elfedit.h"
#include "support/buffer.h"

/* A string of the dynamic string table that an edit may change. */
struct dynamic_string {
  const char *text;
  uint64_t offset; /* STRING_NOT_PLACED for a new text, until place_strings has run. */
};

#define STRING_NOT_PLACED UINT64_MAX

static inline struct dynamic_string new_string(const char *text) {
  return (struct dynamic_string){text, STRING_NOT_PLACED};
}

struct dynamic_entry {
  uint64_t tag, value;
  struct dynamic_string string; /* Stands for the value, if it has a text. */
};

/* A version that the file needs. Those of one library are neighbours. */
struct needed_version {
  struct dynamic_string library;
  struct elf_version_need need;
};

struct linked_file {
  struct edit *edit;
  struct elf_file elf;        /* As the file was. */
  struct elf_dynamic dynamic; /* The same. */
  struct elf_symbol_table symbols;
  struct span version_indexes;  /* Of the symbols. */
  const uint8_t *version_table; /* Of the needed versions. */

  struct VECTOR(struct elf_segment) segments;
  struct VECTOR(struct dynamic_entry) entries; /* Without the final DT_NULL. */
  struct VECTOR(struct needed_version) versions;
  bool tables_changed;     /* The entries or the versions have. */
  const char *interpreter; /* Null unless it is to change. */
  struct buffer strings;   /* Empty until place_strings has run. */
};

/* Replaces the header of section INDEX, which is below the section count. */
static inline void store_section(const struct linked_file *file, uint32_t index,
                                 const struct elf_section *section) {
  const struct elf_file *elf = &file->elf;
  uint64_t offset = elf->header.sections_offset + index * elf_section_entry_size(elf->encoding);
  elf_encode_section(elf->encoding, section, (uint8_t *)elf->bytes.data + offset);
}

/* Null if there is none. The pointer is good until an entry is added or removed. */
struct dynamic_entry *find_entry(struct linked_file *file, uint64_t tag);

/* Removes the entries with TAG: all, or those that name TEXT if it is not null. */
void remove_entries(struct linked_file *file, uint64_t tag, const char *text);

/* RUN_PATH, and then those of FOLDERS that it lacks. */
const char *extend_run_path(struct arena *arena, const char *run_path, const char *folders);

/* The folders of RUN_PATH that hold a library which the file needs. */
const char *shrink_run_path(const struct linked_file *file, const char *run_path,
                            const char *allowed_prefixes);

bool read_needed_versions(struct linked_file *file);
void rename_versioned_library(struct linked_file *file, const char *name, const char *new_name);

/* These unbind the symbols from their versions, and drop the needs that served only them. */
void drop_library_versions(struct linked_file *file, const char *library);
void drop_symbol_versions(struct linked_file *file, struct string_list names);

/* Rewrites the table of needed versions where it is. It never grows. */
void write_needed_versions(struct linked_file *file);

/* Makes the new string table, and gives every dynamic_string its offset there. */
void place_strings(struct linked_file *file);

/* Puts the interpreter, the strings, the entries and the segment table in the file. */
bool lay_out(struct linked_file *file, uint64_t page_size);

#endif
