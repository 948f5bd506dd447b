/* Numbering a DLL's exports, and writing them as a .def file. */
#include "bfdlite/coff/def.h"

#include "support/memory.h"
#include "support/sort.h"

#include <inttypes.h>

static int compare_names(const void *a, const void *b, void *context) {
  (void)context;
  return strcmp(((const struct def_export *)a)->name, ((const struct def_export *)b)->name);
}

/* An object's directive often repeats what a .def file says, with fewer details. */
static bool merge(struct def_export *first, const struct def_export *other, struct error *error) {
  if (first->has_ordinal && other->has_ordinal && first->ordinal != other->ordinal)
    return FAIL(error, "export '%s' has two ordinals: %u and %u", first->name, first->ordinal,
                other->ordinal);
  if (other->has_ordinal)
    first->ordinal = other->ordinal;
  first->internal = first->internal ? first->internal : other->internal;
  first->table_name = first->table_name ? first->table_name : other->table_name;
  first->has_ordinal |= other->has_ordinal;
  first->is_nameless |= other->is_nameless;
  first->is_data |= other->is_data;
  first->is_constant |= other->is_constant;
  first->is_private |= other->is_private;
  return true;
}

static bool sort_and_merge(struct def_export_list *exports, struct error *error) {
  sort_stable(exports->items, exports->count, sizeof *exports->items, compare_names, NULL);
  size_t count = 0;
  for (size_t i = 0; i < exports->count; i++) {
    if (count == 0 || !same_text(exports->items[count - 1].name, exports->items[i].name))
      exports->items[count++] = exports->items[i];
    else if (!merge(&exports->items[count - 1], &exports->items[i], error))
      return false;
  }
  exports->count = count;
  return count <= UINT16_MAX ||
         FAIL(error, "too many exported symbols: %zu, where a DLL can have %d", count, UINT16_MAX);
}

/* OWNERS has, for each ordinal, one more than the index of its export. Two names may share an
   ordinal only if they stand for one symbol. */
static bool claim_stated_ordinals(const struct def_export_list *exports, uint16_t *owners,
                                  uint16_t *lowest, struct error *error) {
  for (size_t i = 0; i < exports->count; i++) {
    const struct def_export *export = &exports->items[i];
    if (!export->has_ordinal)
      continue;
    const struct def_export *owner =
        owners[export->ordinal] ? &exports->items[owners[export->ordinal] - 1] : export;
    if (!same_text(def_internal_name(owner), def_internal_name(export)) &&
        !same_text(def_table_name(owner), def_table_name(export)))
      return FAIL(error, "exports '%s' and '%s' both have the ordinal %u", owner->name,
                  export->name, export->ordinal);
    owners[export->ordinal] = (uint16_t)(i + 1);
    if (export->ordinal && (!*lowest || export->ordinal < *lowest))
      *lowest = export->ordinal;
  }
  return true;
}

/* The others take the free ordinals from the lowest stated one up, which keeps the table short. */
static bool assign_ordinals(const struct def_export_list *exports, struct error *error) {
  uint16_t *owners = allocate_zeroed((size_t)UINT16_MAX + 1, sizeof *owners);
  uint16_t next = 0;
  bool is_sound = claim_stated_ordinals(exports, owners, &next, error);
  for (size_t i = 0; is_sound && i < exports->count; i++) {
    if (exports->items[i].has_ordinal)
      continue;
    while (!next || owners[next])
      next++;
    exports->items[i].ordinal = next++;
  }
  free(owners);
  return is_sound;
}

static int compare_table_names(const void *a, const void *b, void *context) {
  const struct def_export *exports = context;
  return strcmp(def_table_name(&exports[*(const uint16_t *)a]),
                def_table_name(&exports[*(const uint16_t *)b]));
}

static void assign_hints(const struct def_export_list *exports) {
  uint16_t *order = allocate(exports->count, sizeof *order);
  size_t count = 0;
  bool has_table_names = false;
  for (size_t i = 0; i < exports->count; i++) {
    has_table_names |= exports->items[i].table_name != NULL;
    if (!exports->items[i].is_nameless)
      order[count++] = (uint16_t)i;
  }
  if (has_table_names)
    sort_stable(order, count, sizeof *order, compare_table_names, exports->items);
  uint16_t hint = 0;
  for (size_t i = 0; i < count; i++) {
    hint += i && compare_table_names(&order[i - 1], &order[i], exports->items) != 0;
    exports->items[order[i]].hint = hint;
  }
  free(order);
}

bool def_number_exports(struct def_file *def, struct error *error) {
  if (!sort_and_merge(&def->exports, error) || !assign_ordinals(&def->exports, error))
    return false;
  assign_hints(&def->exports);
  return true;
}

/* Every keyword is in capitals, and GNU's tools take a few of them in lower case too. */
static bool needs_quotes(const char *name) {
  static const char *const keywords[] = {"constant", "data", "noname", "private"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (same_text(name, keywords[i]))
      return true;
  return !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")] || strpbrk(name, " \t=,;.'\"*") ||
         digit_value(name[name[0] == '@']) < 10;
}

static void write_name(struct writer *out, const char *before, const char *name) {
  const char *quote = !needs_quotes(name) ? "" : strchr(name, '"') ? "'" : "\"";
  write_text(out, before);
  write_text(out, quote);
  write_text(out, name);
  write_text(out, quote);
}

static void write_export(struct writer *out, const struct def_export *export) {
  write_name(out, "    ", export->name);
  if (export->internal && !same_text(export->internal, export->name))
    write_name(out, " = ", export->internal);
  if (export->has_ordinal || export->ordinal) {
    write_text(out, " @");
    write_decimal(out, export->ordinal);
  }
  write_text(out, export->is_nameless ? " NONAME" : "");
  write_text(out, export->is_constant ? " CONSTANT" : "");
  write_text(out, export->is_data ? " DATA" : "");
  write_text(out, export->is_private ? " PRIVATE" : "");
  if (export->table_name)
    write_name(out, " == ", export->table_name);
  write_char(out, '\n');
}

static void write_memory_size(struct writer *out, const char *keyword,
                              struct def_memory_size size) {
  if (!size.has_reserve)
    return;
  write_format(out, "%s %#" PRIx64, keyword, size.reserve);
  if (size.has_commit)
    write_format(out, ",%#" PRIx64, size.commit);
  write_char(out, '\n');
}

static void write_module(const struct def_file *def, struct writer *out) {
  if (def->name) {
    write_name(out, def->is_program ? "NAME " : "LIBRARY ", def->name);
    if (def->has_image_base)
      write_format(out, " BASE=%#" PRIx64, def->image_base);
    write_char(out, '\n');
  }
  if (def->description) {
    write_name(out, "DESCRIPTION ", def->description);
    write_char(out, '\n');
  }
  if (def->has_version)
    write_format(out, "VERSION %u.%u\n", def->version.major, def->version.minor);
  write_memory_size(out, "STACKSIZE", def->stack);
  write_memory_size(out, "HEAPSIZE", def->heap);
}

static void write_section(struct writer *out, const struct def_section *section) {
  write_name(out, "    ", section->name);
  write_format(out, "%s%s%s%s\n", section->flags & COFF_SECTION_READ ? " READ" : "",
               section->flags & COFF_SECTION_WRITE ? " WRITE" : "",
               section->flags & COFF_SECTION_EXECUTE ? " EXECUTE" : "",
               section->flags & COFF_SECTION_SHARED ? " SHARED" : "");
}

static void write_import(struct writer *out, const struct def_import *import) {
  write_name(out, "    ", import->symbol);
  if (import->table_name)
    write_format(out, " = %s.%s\n", import->library, import->table_name);
  else
    write_format(out, " = %s.%u\n", import->library, import->ordinal);
}

void def_write(const struct def_file *def, struct writer *out) {
  write_module(def, out);
  write_text(out, def->sections.count ? "SECTIONS\n" : "");
  for (size_t i = 0; i < def->sections.count; i++)
    write_section(out, &def->sections.items[i]);
  write_text(out, "EXPORTS\n");
  for (size_t i = 0; i < def->exports.count; i++)
    write_export(out, &def->exports.items[i]);
  write_text(out, def->imports.count ? "IMPORTS\n" : "");
  for (size_t i = 0; i < def->imports.count; i++)
    write_import(out, &def->imports.items[i]);
}
