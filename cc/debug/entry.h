/* Entries of .debug_info, in DWARF 5, written as directives. The assembler makes the line table.
   Each function here appends one attribute's value, in the order of the entry's abbreviation. */
#ifndef BINLITE_CC_DEBUG_ENTRY_H
#define BINLITE_CC_DEBUG_ENTRY_H

#include "bfdlite/dwarf/constants.h"
#include "cc/generate/internal.h"
#include "support/buffer.h"

enum entry_kind {
  END_OF_CHILDREN,
  ENTRY_UNIT,
  ENTRY_FUNCTION,
  ENTRY_BLOCK,
  ENTRY_PARAMETER,
  ENTRY_VARIABLE,
  ENTRY_EXTERNAL_VARIABLE,
  ENTRY_BASE_TYPE,
  ENTRY_TYPEDEF,
  ENTRY_CONST,
  ENTRY_VOLATILE,
  ENTRY_RESTRICT,
  ENTRY_ATOMIC,
  ENTRY_POINTER,
  ENTRY_ARRAY,
  ENTRY_FIXED_LENGTH,
  ENTRY_VARIABLE_LENGTH,
  ENTRY_UNKNOWN_LENGTH,
  ENTRY_FUNCTION_TYPE,
  ENTRY_PARAMETER_TYPE,
  ENTRY_MORE_PARAMETERS,
  ENTRY_STRUCT,
  ENTRY_UNION,
  ENTRY_ENUMERATION,
  ENTRY_DECLARED_STRUCT,
  ENTRY_DECLARED_UNION,
  ENTRY_MEMBER,
  ENTRY_BIT_FIELD,
  ENTRY_ENUMERATOR,
  ENTRY_KIND_COUNT,
};

/* For rbp and the registers that hold variables. DWARF numbers the others differently. */
static inline uint8_t dwarf_register(unsigned number) {
  return number == RBP ? 6 : (uint8_t)number;
}

/* entry.c. An entry's name and type come first. NAME is null and TYPE is zero if it has none. */
void begin_entry(struct writer *out, enum entry_kind kind, const char *name, uint32_t type);
void end_children(struct writer *out);
void put_number(struct writer *out, uint64_t value);
void put_expression(struct writer *out, struct buffer *expression); /* Releases it. */
void put_string(struct writer *out, const char *text);
void write_abbreviations(struct writer *out);

/* lines.c */
void put_source_place(struct generator *generator, struct writer *out, struct location location);
const char *compilation_folder(struct unit *unit);

/* types.c. The label of TYPE's entry, or zero for void. */
uint32_t refer_to_type(struct generator *generator, struct type *type);

/* The same for a variable of the current function, whose arrays may have lengths in its frame. */
uint32_t refer_to_local_type(struct generator *generator, struct type *type);
void write_pending_types(struct generator *generator);

#endif
