/* The one-letter class of a symbol, as nm prints it. */
#include "bfdlite/object/object.h"

/* Sections that Windows gives a meaning by name. A '$', a dot or a digit may follow the name. */
static const struct {
  const char *name;
  char letter;
} named_sections[] = {
    {".didat", 'i'}, {".drectve", 'i'}, {".edata", 'e'}, {".idata", 'i'}, {".pdata", 'p'},
};

static char letter_by_name(const char *name) {
  for (size_t i = 0; i < COUNT_OF(named_sections); i++) {
    const char *known = named_sections[i].name;
    if (name[0] == '.' && name[1] == known[1] && starts_with(name, known) &&
        strchr(".$0123456789", name[strlen(known)]))
      return named_sections[i].letter;
  }
  return 0;
}

static char section_letter(const struct object_section *section) {
  uint32_t flags = section->flags;
  if (flags & OBJECT_SECTION_ABSOLUTE)
    return 'a';
  char named = letter_by_name(section->name);
  if (named)
    return named;
  if (flags & OBJECT_SECTION_CODE)
    return 't';
  if (flags & OBJECT_SECTION_DATA)
    return flags & OBJECT_SECTION_READ_ONLY ? 'r' : 'd';
  if (!(flags & OBJECT_SECTION_CONTENTS))
    return 'b';
  if (flags & OBJECT_SECTION_DEBUGGING)
    return 'N';
  return flags & OBJECT_SECTION_READ_ONLY ? 'n' : '?';
}

char object_symbol_letter(const struct object_symbol *symbol) {
  bool is_data = symbol->flags & OBJECT_SYMBOL_DATA;
  if (object_symbol_is_common(symbol))
    return 'C';
  if (object_symbol_is_undefined(symbol))
    return !(symbol->flags & OBJECT_SYMBOL_WEAK) ? 'U' : is_data ? 'v' : 'w';
  if (symbol->flags & OBJECT_SYMBOL_INDIRECT_FUNCTION)
    return 'i';
  if (symbol->flags & OBJECT_SYMBOL_WEAK)
    return is_data ? 'V' : 'W';
  if (symbol->flags & OBJECT_SYMBOL_UNIQUE)
    return 'u';
  if (!(symbol->flags & (OBJECT_SYMBOL_GLOBAL | OBJECT_SYMBOL_LOCAL)))
    return '?';
  char letter = section_letter(symbol->section);
  bool capitalise = symbol->flags & OBJECT_SYMBOL_GLOBAL && letter >= 'a';
  return capitalise ? (char)(letter - 'a' + 'A') : letter;
}
