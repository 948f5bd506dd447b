/* Running a call frame record. It describes a table with a row for each range of addresses, and a
   column for each register that the function saves. */
#ifndef BINLITE_BFDLITE_DWARF_FRAME_TABLE_H
#define BINLITE_BFDLITE_DWARF_FRAME_TABLE_H

#include "bfdlite/dwarf/frames.h"
#include "support/vector.h"

enum { DWARF_COLUMN_LIMIT = 128 };

/* How to find the value that a register had in the caller. An offset counts from the canonical
   frame address, the CFA. */
enum dwarf_rule_kind {
  DWARF_RULE_NONE,
  DWARF_RULE_UNDEFINED,
  DWARF_RULE_SAME_VALUE,
  DWARF_RULE_AT_OFFSET,
  DWARF_RULE_IS_OFFSET,
  DWARF_RULE_IN_REGISTER,
  DWARF_RULE_AT_EXPRESSION,
  DWARF_RULE_IS_EXPRESSION,
};

struct dwarf_frame_rule {
  enum dwarf_rule_kind kind;
  uint32_t expression_size;
  int64_t operand; /* An offset, a register, or where the expression is in the section. */
};

struct dwarf_frame_row {
  uint64_t cfa_register;
  int64_t cfa_offset;
  struct dwarf_frame_rule cfa_expression; /* Replaces the two above, unless its kind is NONE. */
  struct dwarf_frame_rule rules[DWARF_COLUMN_LIMIT];
};

struct dwarf_frame_table {
  const struct dwarf_frame_section *section;
  const struct dwarf_cie *cie;
  struct cursor code;
  bool is_damaged, has_last_row;
  uint64_t address, next_address; /* Of the current row, and of the one after it. */
  size_t column_count;
  struct VECTOR(struct dwarf_frame_row) remembered;
  uint64_t registers[DWARF_COLUMN_LIMIT]; /* Of the columns, rising. */
  struct dwarf_frame_row row, initial_row;
};

/* The row is then the one that the CIE gives. RECORD must outlive TABLE. */
void dwarf_start_frame_table(struct dwarf_frame_table *table,
                             const struct dwarf_frame_section *section,
                             const struct dwarf_frame_record *record);

/* Returns false at the end, or at damage. The row then stays as it was. */
bool dwarf_next_frame_row(struct dwarf_frame_table *table);

/* Releases the table, and returns whether what was read of it was sound. */
bool dwarf_finish_frame_table(struct dwarf_frame_table *table);

static inline struct span dwarf_rule_expression(const struct dwarf_frame_table *table,
                                                struct dwarf_frame_rule rule) {
  return (struct span){table->section->bytes.data + rule.operand, rule.expression_size};
}

#endif
