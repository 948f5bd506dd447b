/* Names from the lists that also define the constants. */
#include "binutils/dwarf_dump/names.h"

#include "bfdlite/dwarf/constants.h"

#include <inttypes.h>
#include <stdio.h>

enum { FIRST_USER_TAG = 0x4080, LAST_USER_TAG = 0xffff, DESCRIPTION_SIZE = 64 };

#define DWARF_CONSTANT(name, value)                                                                \
  case value:                                                                                      \
    return #name;

static const char *tag_name(uint64_t tag) {
  switch (tag) {
#include "bfdlite/dwarf/tags.def"
  default:
    return NULL;
  }
}

const char *attribute_name(uint64_t attribute) {
  if (attribute == DW_AT_MIPS_fde)
    return "DW_AT_MIPS_fde or DW_AT_HP_unmodifiable";
  switch (attribute) {
#include "bfdlite/dwarf/attributes.def"
  default:
    return NULL;
  }
}

const char *form_name(uint64_t form) {
  switch (form) {
#include "bfdlite/dwarf/forms.def"
  default:
    return NULL;
  }
}

const char *operation_name(uint64_t operation) {
  switch (operation) {
#include "bfdlite/dwarf/operations.def"
  default:
    return NULL;
  }
}

void write_tag_name(struct writer *out, uint64_t tag, size_t width) {
  char description[DESCRIPTION_SIZE];
  const char *name = tag_name(tag);
  if (!name)
    snprintf(description, sizeof description, "%s TAG value: %#" PRIx64,
             tag >= FIRST_USER_TAG && tag <= LAST_USER_TAG ? "User" : "Unknown", tag);
  write_left(out, name ? name : description, width);
}

void write_attribute_name(struct writer *out, uint64_t attribute, size_t width) {
  char description[DESCRIPTION_SIZE];
  const char *name = attribute ? attribute_name(attribute) : "DW_AT value: 0";
  if (!name)
    snprintf(description, sizeof description, "Unknown AT value: %" PRIx64, attribute);
  write_left(out, name ? name : description, width);
}

void write_form_name(struct writer *out, uint64_t form) {
  const char *name = form ? form_name(form) : "DW_FORM value: 0";
  if (name)
    write_text(out, name);
  else
    write_format(out, "Unknown FORM value: %" PRIx64, form);
}

void write_short_form_name(struct writer *out, uint64_t form, char delimiter) {
  const char *name = form_name(form);
  write_char(out, delimiter);
  write_char(out, '(');
  write_text(out, name ? name + strlen("DW_FORM_") : "?");
  write_char(out, ')');
}
