/* An entry is a string's offset, a type, a spare byte, a description and a value. */
#include "gas/debug/stabs.h"

#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"

enum { ENTRY_SIZE = 12, DESCRIPTION_OFFSET = 6, VALUE_OFFSET = 8 };

struct stabs {
  struct subsection *entries, *strings;
};

static uint64_t add_string(struct assembler *as, struct string text) {
  subsection_enter(as, as->stabs->strings);
  uint64_t offset = text.length ? as->subsection->bytes.size : 0;
  if (text.length || as->subsection->bytes.size == 0)
    emit_string(as, text);
  subsection_enter(as, as->stabs->entries);
  return offset;
}

static void start_stabs(struct assembler *as) {
  struct section *entries = section_named(as, ".stab", SHT_PROGBITS, 0);
  struct section *strings = section_named(as, ".stabstr", SHT_STRTAB, 0);
  entries->entry_size = ENTRY_SIZE;
  entries->linked_section = strings;
  section_raise_alignment(entries, 4);
  as->stabs = ARENA_NEW(&as->arena, struct stabs);
  *as->stabs = (struct stabs){entries->subsections, strings->subsections};
  add_string(as, string_of(""));
  emit_uint(as, add_string(as, as->input.file_name), 4);
  emit_uint(as, 0, ENTRY_SIZE - 4);
}

enum entry_form { WITH_STRING, WITH_VALUE, AT_THIS_PLACE };

/* ["STRING",] TYPE, OTHER, DESCRIPTION[, VALUE] */
static void directive_stab(struct assembler *as, int form) {
  struct string text = {0};
  int64_t type;
  int64_t other;
  int64_t description;
  struct expression value = symbol_expression(symbol_here(as), 0);
  if ((form == WITH_STRING && !(expect_string(as, &text) && expect(as, ','))) ||
      !parse_constant(as, &type) || !expect(as, ',') || !parse_constant(as, &other) ||
      !expect(as, ',') || !parse_constant(as, &description) ||
      (form != AT_THIS_PLACE && !(expect(as, ',') && parse_expression(as, &value))))
    return;
  struct subsection *home = as->subsection;
  if (!as->stabs)
    start_stabs(as);
  emit_uint(as, add_string(as, text), 4);
  emit_byte(as, (uint8_t)type);
  emit_byte(as, (uint8_t)other);
  emit_uint(as, (uint64_t)description, 2);
  emit_expression(as, &value, 4);
  subsection_enter(as, home);
}

void finish_stabs(struct assembler *as) {
  if (!as->stabs)
    return;
  const struct buffer *entries = &as->stabs->entries->bytes;
  bool big_endian = as->machine->encoding.big_endian;
  store_uint(entries->data + DESCRIPTION_OFFSET, entries->size / ENTRY_SIZE - 1, 2, big_endian);
  store_uint(entries->data + VALUE_OFFSET, as->stabs->strings->bytes.size, 4, big_endian);
}

const struct directive stabs_directives[] = {
    {".stabs", directive_stab, WITH_STRING},
    {".stabn", directive_stab, WITH_VALUE},
    {".stabd", directive_stab, AT_THIS_PLACE},
    /* These matter only to --gstabs. */
    {".func", directive_ignore, 0},
    {".endfunc", directive_ignore, 0},
    {0},
};
