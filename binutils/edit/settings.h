/* The edit that the command line of strip or objcopy describes. Zeros ask for a plain copy. */
#ifndef BINLITE_BINUTILS_EDIT_SETTINGS_H
#define BINLITE_BINUTILS_EDIT_SETTINGS_H

#include "bfdlite/elf/compression.h"
#include "bfdlite/image/coff/pe.h"
#include "bfdlite/raw/raw.h"
#include "bfdlite/target/target.h"
#include "binutils/edit/name_set.h"

enum strip_mode {
  STRIP_NOTHING,
  STRIP_DEBUG,
  STRIP_UNNEEDED,
  STRIP_ALL,
  STRIP_DWO,
  STRIP_ALL_BUT_DEBUG,
  STRIP_ALL_BUT_DWO,
};

enum discard_mode { DISCARD_NOTHING, DISCARD_TEMPORARY_LABELS, DISCARD_LOCALS };
enum common_type { COMMON_AS_IT_IS, COMMON_AS_OBJECT, COMMON_AS_COMMON };

/* Which names an option lists. */
enum name_list {
  SECTIONS_TO_REMOVE,
  SECTIONS_TO_COPY,
  SECTIONS_TO_KEEP,
  SECTIONS_TO_UNRELOCATE,
  SYMBOLS_TO_STRIP,
  SYMBOLS_TO_STRIP_IF_UNNEEDED,
  SYMBOLS_TO_KEEP,
  SYMBOLS_TO_LOCALIZE,
  SYMBOLS_TO_GLOBALIZE,
  SYMBOLS_TO_KEEP_GLOBAL,
  SYMBOLS_TO_WEAKEN,
  NAME_LIST_COUNT,
};

/* The words of --set-section-flags. */
enum section_flag {
  FLAG_ALLOC = 1 << 0,
  FLAG_LOAD = 1 << 1,
  FLAG_READ_ONLY = 1 << 2,
  FLAG_CODE = 1 << 3,
  FLAG_CONTENTS = 1 << 4,
  FLAG_EXCLUDE = 1 << 5,
  FLAG_MERGE = 1 << 6,
  FLAG_STRINGS = 1 << 7,
  FLAG_NO_LOAD = 1 << 8,
  FLAG_LARGE = 1 << 9,
  FLAG_DEBUG = 1 << 10,
  FLAG_DATA = 1 << 11,
  FLAG_SHARED = 1 << 12,
  FLAG_GIVEN = 1 << 13, /* Sets an empty list of words apart from none. */
};

enum section_property {
  PROPERTY_FLAGS,
  PROPERTY_ALIGNMENT,
  PROPERTY_ADDRESS,
  PROPERTY_LOAD_ADDRESS,
  PROPERTY_COUNT,
};

/* A new value for one property of the sections that match. The last rule that matches wins. */
struct section_rule {
  const char *pattern;
  uint64_t value;
  bool is_relative;
  bool is_used;
};

struct section_rule_list {
  struct section_rule *items;
  size_t count, capacity;
  struct pattern_index patterns; /* Those of the items, less any leading '!'. */
};

struct section_renaming {
  const char *name;
  unsigned flags; /* Zero leaves them alone. */
};

struct section_file {
  const char *name, *path;
  struct span contents; /* For a dump, set when the section is found. */
  bool is_found;
};

struct section_file_list VECTOR(struct section_file);

struct new_symbol {
  const char *name;
  const char *section; /* Null for an absolute symbol. */
  const char *before;  /* The symbol that it goes ahead of, or null. */
  uint64_t value;
  uint8_t binding, type;
};

struct new_symbol_list VECTOR(struct new_symbol);

/* That of one target or a raw one, or if neither is set, whatever the input is. */
struct file_format {
  const struct target *target;
  enum raw_format raw;
  enum coff_kind kind; /* For a COFF target. */
};

static inline bool is_coff(struct file_format format) {
  return format.target && format.target->format == FORMAT_COFF;
}

static inline bool is_pe(struct file_format format) {
  return is_coff(format) && format.kind == COFF_IMAGE;
}

static inline bool is_coff_object(struct file_format format) {
  return is_coff(format) && format.kind != COFF_IMAGE;
}

static inline const char *file_format_name(struct file_format format) {
  if (is_coff(format))
    return coff_format_name(format.target, format.kind);
  return format.target ? format.target->format_name : raw_format_name(format.raw);
}

struct edit_settings {
  struct file_format input_format, output_format;
  const struct target *architecture; /* For an input that has none. */
  struct raw_style raw_style;
  struct pe_style pe_style;
  const char *binary_symbol_prefix, *plugin;
  uint64_t machine; /* For the ELF header, if not zero. */
  bool preserves_dates, keeps_member_attributes, is_verbose;

  int strip;   /* enum strip_mode */
  int discard; /* enum discard_mode */
  struct name_set lists[NAME_LIST_COUNT];

  struct section_rule_list rules[PROPERTY_COUNT];
  struct name_map section_renamings; /* To struct section_renaming. */
  const char *section_prefix, *allocated_section_prefix;
  struct section_file_list added_sections, updated_sections, dumped_sections;
  const char *debug_link;
  uint32_t debug_link_checksum;
  bool changes_compression, merges_notes, empties_sections, omits_section_table;
  bool shortens_section_names;
  enum elf_compression compression;

  uint64_t address_change, entry, entry_change;
  bool sets_entry, hides_unused_changes;
  uint64_t gap_byte, pad_address, reversed_size;
  bool fills_gaps, pads;
  uint64_t interleave, interleave_start, interleave_width;

  bool uses_wildcards, keeps_file_symbols, keeps_section_symbols;
  bool weakens_all, localizes_hidden;
  struct name_map symbol_renamings; /* To the new name. */
  const char *symbol_prefix;
  bool changes_leading_character, removes_leading_character;
  struct new_symbol_list new_symbols;
  enum common_type common_type;
};

/* Patterns always work for sections, and for symbols only after --wildcard. */
static inline bool is_listed(const struct edit_settings *settings, enum name_list list,
                             const char *name) {
  return name_set_has(&settings->lists[list], name,
                      list < SYMBOLS_TO_STRIP || settings->uses_wildcards);
}

static inline bool has_list(const struct edit_settings *settings, enum name_list list) {
  return settings->lists[list].is_given;
}

#endif
