#include "bfdlite/coff/import.h"

#include "support/cursor.h"

enum { MACHINE_OFFSET = 6, ORDINAL_OFFSET = 16 };
enum { KIND_CODE = 0, KIND_MASK = 3, NAMING_SHIFT = 2, NAMING_MASK = 7 };

/* How the name that the library exports follows from the symbol. */
enum naming { BY_ORDINAL, BY_SYMBOL, WITHOUT_PREFIX, WITHOUT_DECORATION, BY_THIRD_STRING };

static const struct target *target_of(struct span bytes) {
  struct cursor cursor = cursor_at(bytes, MACHINE_OFFSET, false);
  const struct target *target = coff_target_for_machine(cursor_u16(&cursor));
  return target && coff_target_has_objects(target) ? target : NULL;
}

bool coff_is_import(struct span bytes) {
  static const uint8_t start[] = {0, 0, 0xff, 0xff, 0, 0};
  return span_starts_with(bytes, start, sizeof start) && target_of(bytes);
}

static struct string exported_name(const struct coff_import *import, enum naming naming) {
  const char *name = import->symbol;
  if (naming == BY_ORDINAL)
    return (struct string){0};
  if (naming != BY_SYMBOL && *name &&
      (strchr("?@", *name) || *name == import->target->coff.symbol_prefix))
    name++;
  return (struct string){name, naming == WITHOUT_DECORATION ? strcspn(name, "@") : strlen(name)};
}

bool coff_read_import(struct coff_import *import, struct span bytes, struct error *error) {
  struct cursor cursor = cursor_at(bytes, ORDINAL_OFFSET, false);
  import->target = target_of(bytes);
  import->ordinal = cursor_u16(&cursor);
  uint16_t type = cursor_u16(&cursor);
  import->is_code = (type & KIND_MASK) == KIND_CODE;
  enum naming naming = type >> NAMING_SHIFT & NAMING_MASK;
  import->symbol = cursor_string(&cursor);
  import->library = cursor_string(&cursor);
  const char *third = naming == BY_THIRD_STRING ? cursor_string(&cursor) : NULL;
  if (cursor.failed || !import->target)
    return FAIL(error, "file truncated: an import has no name");
  import->exported_name = third ? string_of(third) : exported_name(import, naming);
  return true;
}
