/* The tables of .debug_names as compilers write them, one for each object. DWARF 5 describes them
   in its section 6.1.1. */
#ifndef BINLITE_LD_DEBUG_NAME_TABLES_H
#define BINLITE_LD_DEBUG_NAME_TABLES_H

#include "bfdlite/dwarf/value.h"
#include "support/name_groups.h"

enum {
  NAME_TABLE_VERSION = 5,
  NAME_TABLE_WORD = 4,
  SIGNATURE_SIZE = 8,
  MOST_INDEX_ATTRIBUTES = 16
};
enum { DW_IDX_compile_unit = 1, DW_IDX_type_unit = 2, DW_IDX_parent = 4 };

#define NO_UNIT UINT32_MAX

/* The lists of units that a table has. Local and foreign type units share one run of numbers. */
enum unit_kind { CODE_UNIT, LOCAL_TYPE_UNIT, FOREIGN_TYPE_UNIT, UNIT_KIND_COUNT };

static inline unsigned unit_reference_size(enum unit_kind kind) {
  return kind == FOREIGN_TYPE_UNIT ? SIGNATURE_SIZE : NAME_TABLE_WORD;
}

struct index_attribute {
  uint16_t name, form;
};

struct index_abbreviation {
  uint64_t code, tag;
  struct index_attribute attributes[MOST_INDEX_ATTRIBUTES];
  uint32_t attribute_count;
  /* In the merged table. */
  uint32_t new_code;
  uint32_t rewritten_size; /* Of the code and of the values that change. */
  bool gains_code_unit;
};

struct index_entry {
  const struct name_table *table;
  const struct index_abbreviation *abbreviation;
  uint32_t offset;               /* In its table's pool. */
  uint32_t code_unit, type_unit; /* Numbers in its table, or NO_UNIT. */
  uint32_t copied_size;          /* Of the values that do not change. */
  uint32_t new_offset;           /* In the merged pool. */
};

struct index_name {
  const struct name_table *table;
  uint32_t string_offset, hash;
  uint32_t first_entry, entry_count;
};

struct name_table {
  struct span augmentation, pool;
  struct span units[UNIT_KIND_COUNT];
  struct cursor hashes, string_offsets, entry_offsets, stored_abbreviations;

  /* From read_name_table. */
  struct VECTOR(struct index_abbreviation) abbreviations; /* By rising code. */
  struct VECTOR(struct index_entry) entries;              /* By rising offset. */
  struct VECTOR(struct index_name) names;

  /* The numbers that its units have in the merged table. A type unit that the link has dropped,
     since another object has it too, has NO_UNIT. */
  uint32_t first_code_unit;
  uint32_t *type_units;
};

static inline uint32_t unit_count_of(const struct name_table *table, enum unit_kind kind) {
  return (uint32_t)(table->units[kind].size / unit_reference_size(kind));
}

static inline struct dwarf_value read_index_value(struct cursor *cursor, uint64_t form) {
  return dwarf_read_value(cursor, form,
                          (struct dwarf_encoding){NAME_TABLE_VERSION, 8, NAME_TABLE_WORD});
}

/* Whether the merged table has a new value for the attribute. */
static inline bool is_rewritten(struct index_attribute attribute) {
  return attribute.name == DW_IDX_compile_unit || attribute.name == DW_IDX_type_unit ||
         (attribute.name == DW_IDX_parent && attribute.form != DW_FORM_flag_present);
}

/* Finds the parts of the table at SECTION's position, and steps over it. 64-bit DWARF fails. */
bool find_name_table(struct name_table *table, struct cursor *section);

/* Reads the rest, once the units have their numbers, and leaves out the entries of dropped units.
   STRINGS is .debug_str. Each mention's value points to its struct index_name. */
bool read_name_table(struct name_table *table, struct span strings, struct mention_list *mentions);

/* The entry at OFFSET in TABLE's pool, or null. */
const struct index_entry *index_entry_at(const struct name_table *table, uint64_t offset);

#endif
