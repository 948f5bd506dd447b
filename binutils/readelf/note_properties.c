/* The GNU program properties, such as the hardening features that a file was built for. */
#include "binutils/readelf/notes.h"

#define UINT32_AND_FIRST UINT32_C(0xb0000000)
#define UINT32_OR_FIRST UINT32_C(0xb0008000)
#define UINT32_OR_END UINT32_C(0xb0010000)

static const char *const needed_bits[] = {"indirect external access", NULL};
static const struct property_kind general_kinds[] = {
    {UINT32_OR_FIRST, "1_needed", needed_bits, ""},
    {0},
};

static const struct property_kind *find_kind(const struct property_kind *kinds, uint32_t type) {
  for (; kinds && kinds->name; kinds++)
    if (kinds->type == type)
      return kinds;
  return NULL;
}

static void write_bits(struct writer *out, const struct property_kind *kind, uint32_t bits) {
  const char *const *name = kind->bits;
  write_text(out, bits ? "" : kind->when_empty);
  for (uint32_t bit = 1; bits; bit <<= 1, name += *name != NULL) {
    if (!(bits & bit))
      continue;
    if (*name)
      write_text(out, *name);
    else
      write_format(out, "<unknown: %" PRIx32 ">", bit);
    bits &= ~bit;
    write_text(out, bits ? ", " : "");
  }
}

/* Writes TITLE, and then either gives the property's number or says that it is not SIZE bytes. */
static bool start_value(const struct view *view, const struct elf_property *property,
                        const char *title, unsigned size, uint64_t *value, struct writer *out) {
  write_text(out, title);
  if (property->data.size != size) {
    write_format(out, "<corrupt length: %#zx> ", property->data.size);
    return false;
  }
  *value = load_uint(property->data.data, size, view->elf.encoding.big_endian);
  return true;
}

static void write_unknown(struct writer *out, const struct elf_property *property) {
  const char *range = property->type >= GNU_PROPERTY_LOUSER   ? "application-specific"
                      : property->type >= GNU_PROPERTY_LOPROC ? "processor-specific"
                                                              : "unknown";
  write_format(out, "<%s type %#" PRIx32 " data: ", range, property->type);
  write_spaced_bytes(out, property->data);
  write_char(out, '>');
}

static void write_property(const struct view *view, const struct elf_property *property,
                           struct writer *out) {
  uint32_t type = property->type;
  const struct property_kind *kind =
      find_kind(type >= GNU_PROPERTY_LOPROC ? view->machine->properties : general_kinds, type);
  struct label label;
  uint64_t value;
  if (kind) {
    if (start_value(view, property, format_label(&label, "%s: ", kind->name), 4, &value, out))
      write_bits(out, kind, (uint32_t)value);
  } else if (type == GNU_PROPERTY_STACK_SIZE) {
    if (start_value(view, property, "stack size: ", elf_word_size(view->elf.encoding), &value, out))
      write_prefixed_hex(out, value);
  } else if (type == GNU_PROPERTY_NO_COPY_ON_PROTECTED) {
    start_value(view, property, "no copy on protected ", 0, &value, out);
  } else if (type >= UINT32_AND_FIRST && type < UINT32_OR_END) {
    format_label(&label, "UINT32_%s (%#" PRIx32 "): ", type < UINT32_OR_FIRST ? "AND" : "OR", type);
    if (start_value(view, property, label.text, 4, &value, out))
      write_prefixed_hex(out, value);
  } else {
    write_unknown(out, property);
  }
}

void describe_properties(const struct view *view, const struct elf_note *note, struct writer *out) {
  size_t size = note->description.size;
  write_text(out, "      Properties: ");
  if (size < 2 * sizeof(uint32_t) || size % elf_word_size(view->elf.encoding)) {
    write_format(out, "<corrupt GNU_PROPERTY_TYPE, size = %#zx>\n", size);
    return;
  }
  struct cursor cursor = cursor_over(note->description, view->elf.encoding.big_endian);
  for (struct elf_property property; elf_next_property(&cursor, view->elf.encoding, &property);) {
    write_property(view, &property, out);
    if (!cursor_at_end(&cursor))
      write_text(out, options.wide ? ", " : "\n\t");
  }
  write_text(out, cursor.failed ? "<corrupt>\n" : "\n");
}
