/* The values of attributes, as each form stores them. */
#ifndef BINLITE_BFDLITE_DWARF_VALUE_H
#define BINLITE_BFDLITE_DWARF_VALUE_H

#include "bfdlite/dwarf/constants.h"
#include "support/cursor.h"

/* What the sizes of forms depend on. Both sizes are from 1 to 8. */
struct dwarf_encoding {
  uint16_t version;
  uint8_t address_size, offset_size;
};

struct dwarf_value {
  uint32_t form;       /* Zero for an attribute that is absent. Never DW_FORM_indirect. */
  uint64_t number;     /* The size, for a block or a string that is stored in place. */
  const uint8_t *data; /* That block or string, or the 16 bytes of DW_FORM_data16. */
};

enum { DWARF_VARIABLE_SIZE = UINT8_MAX, DWARF_DATA16_SIZE = 16 };

/* The bytes that a value of FORM takes, or DWARF_VARIABLE_SIZE. */
unsigned dwarf_form_size(uint64_t form, struct dwarf_encoding encoding);

/* A form that is not known fails the cursor. */
struct dwarf_value dwarf_read_value(struct cursor *cursor, uint64_t form,
                                    struct dwarf_encoding encoding);

bool dwarf_form_is_string_index(uint32_t form);
bool dwarf_form_is_address_index(uint32_t form);
bool dwarf_form_is_block(uint32_t form);

/* Whether FORM is an offset from the start of its own unit. */
static inline bool dwarf_form_is_local_reference(uint32_t form) {
  return form >= DW_FORM_ref1 && form <= DW_FORM_ref_udata;
}

/* Reads the length that starts a unit or a table, which also tells the size of its offsets. */
static inline uint64_t dwarf_read_length(struct cursor *cursor, uint8_t *offset_size) {
  uint64_t length = cursor_u32(cursor);
  *offset_size = length == DWARF_64_BIT_ESCAPE ? 8 : 4;
  return length == DWARF_64_BIT_ESCAPE ? cursor_u64(cursor) : length;
}

static inline bool dwarf_is_address_size(uint64_t size) { return size >= 1 && size <= 8; }

#endif
