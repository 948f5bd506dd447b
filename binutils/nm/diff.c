/* Comparing two libraries. Each old export is looked up in the new library as glibc's loader would
   look it up for a program that uses it. */
#include "binutils/nm/diff.h"

#include "bfdlite/elf/dynamic.h"
#include "bfdlite/elf/versions.h"
#include "support/diagnostics.h"
#include "support/program.h"
#include "support/sort.h"

/* The first version that a library defines, after the one that has its own name. */
enum { OLDEST_VERSION_INDEX = VER_NDX_GLOBAL + 1 };

static unsigned visibility_of(const struct object_symbol *symbol) {
  return ELF64_ST_VISIBILITY(symbol->native_other);
}

enum use { USED_AS_CODE, USED_AS_DATA, USED_AS_THREAD_DATA };

static enum use use_of(const struct object_symbol *symbol) {
  if (symbol->flags & OBJECT_SYMBOL_THREAD_LOCAL)
    return USED_AS_THREAD_DATA;
  bool is_code =
      symbol->flags & (OBJECT_SYMBOL_FUNCTION | OBJECT_SYMBOL_INDIRECT_FUNCTION) ||
      (!(symbol->flags & OBJECT_SYMBOL_DATA) && symbol->section->flags & OBJECT_SECTION_CODE);
  return is_code ? USED_AS_CODE : USED_AS_DATA;
}

/* Constants that need relocation have their own section, which counts as read-only with or without
   RELRO. The segments serve for a library that has no sections. */
static bool is_writable(const struct library *library, const struct object_symbol *symbol) {
  const struct elf_file *file = library->object.elf;
  if (same_text(symbol->section->name, ".data.rel.ro"))
    return false;
  bool is_in_writable_segment = false;
  for (uint32_t i = 0; i < file->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(file, i);
    if (symbol->address - segment.address >= segment.memory_size)
      continue;
    if (segment.type == PT_GNU_RELRO)
      return false;
    is_in_writable_segment |= segment.type == PT_LOAD && segment.flags & PF_W;
  }
  return is_in_writable_segment;
}

/* A linker adds an absolute symbol for each version, which only names it. */
static void add_if_exported(struct library *library, const struct object_symbol *symbol,
                            const struct elf_versions *versions) {
  const struct elf_version *version = elf_version_at(versions, symbol->version);
  const char *version_name = version && !(version->flags & VER_FLG_BASE) ? version->name : "";
  if (object_symbol_is_undefined(symbol) || symbol->flags & OBJECT_SYMBOL_LOCAL ||
      (visibility_of(symbol) != STV_DEFAULT && visibility_of(symbol) != STV_PROTECTED) ||
      (symbol->section->flags & OBJECT_SECTION_ABSOLUTE && same_text(symbol->name, version_name)))
    return;
  VECTOR_PUSH(&library->exports,
              (struct export){
                  symbol, version_name, .is_default = !(symbol->version & ELF_VERSION_HIDDEN),
                  .is_writable = use_of(symbol) == USED_AS_DATA && is_writable(library, symbol)});
}

static bool read_library(struct library *library, struct error *error) {
  struct input_file input;
  struct object *object = &library->object;
  struct elf_dynamic dynamic;
  struct object_symbols symbols;
  if (!input_open(&input, library->path, error) ||
      !object_open_as(object, input.bytes, options.target, &library->arena, error))
    return false;
  if (!object->elf || !elf_open_dynamic(object->elf, &dynamic, NULL) || !dynamic.count)
    return FAIL(error, "not an ELF shared library, so it has no exports to compare");
  if (!object_read_symbols(object, OBJECT_DYNAMIC_TABLE, &symbols, error))
    return false;
  library->soname = elf_dynamic_string(&dynamic, DT_SONAME);
  struct elf_versions versions = elf_read_versions(object->elf, &library->arena);
  for (uint32_t i = 0; i < versions.count; i++)
    if (versions.by_index[i].name && !versions.by_index[i].library)
      name_map_insert(&library->defined_versions, string_of(versions.by_index[i].name));
  VECTOR_RESERVE(&library->exports, symbols.count);
  for (size_t i = 0; i < symbols.count; i++)
    add_if_exported(library, &symbols.items[i], &versions);
  return true;
}

static void open_library(struct library *library, const char *path) {
  struct error error;
  library->path = path;
  if (!read_library(library, &error))
    fatal("%s: %s", path, error.message);
}

/* How well CANDIDATE, an export of LIBRARY, serves a program that was linked to OLD. */
enum fit { FIT_NONE, FIT_DEFAULT, FIT_OLDEST, FIT_EXACT };

static enum fit fit_of(const struct library *library, const struct export *candidate,
                       const struct export *old) {
  if (same_text(candidate->version, old->version))
    return FIT_EXACT;
  if (old->version[0])
    return !candidate->version[0] &&
                   name_map_find(&library->defined_versions, string_of(old->version))
               ? FIT_DEFAULT
               : FIT_NONE;
  if ((candidate->symbol->version & ELF_VERSION_INDEX_MASK) == OLDEST_VERSION_INDEX)
    return FIT_OLDEST;
  return candidate->is_default ? FIT_DEFAULT : FIT_NONE;
}

/* CANDIDATES have OLD's name. */
static struct export *find_binding(const struct library *library, struct export *candidates,
                                   const struct export *old) {
  struct export *best = NULL;
  enum fit best_fit = FIT_NONE;
  for (; candidates; candidates = candidates->next) {
    enum fit fit = fit_of(library, candidates, old);
    best = fit > best_fit ? candidates : best;
    best_fit = fit > best_fit ? fit : best_fit;
  }
  return best;
}

/* A program holds its own copy of a library's variable, of the size that it had at the link, and
   read-only if it was then. A variable that becomes protected no longer uses that copy. */
static struct change compare_exports(const struct export *before, const struct export *after) {
  const struct object_symbol *a = before->symbol;
  const struct object_symbol *b = after->symbol;
  struct change change = {before, after, .breaks = use_of(a) != use_of(b)};
  bool is_data = use_of(a) != USED_AS_CODE && use_of(b) != USED_AS_CODE;
  if (!same_text(before->version, after->version) || before->is_default != after->is_default)
    change.differences |= DIFFERS_IN_VERSION;
  if (a->native_type != b->native_type || change.breaks)
    change.differences |= DIFFERS_IN_KIND;
  if (is_data && a->size != b->size)
    change.differences |= DIFFERS_IN_SIZE;
  if ((a->flags ^ b->flags) & (OBJECT_SYMBOL_WEAK | OBJECT_SYMBOL_UNIQUE))
    change.differences |= DIFFERS_IN_BINDING;
  if (visibility_of(a) != visibility_of(b))
    change.differences |= DIFFERS_IN_VISIBILITY;
  if (use_of(a) == use_of(b) && before->is_writable != after->is_writable)
    change.differences |= DIFFERS_IN_ACCESS;
  change.breaks |= change.differences & (DIFFERS_IN_SIZE | DIFFERS_IN_ACCESS) ||
                   (change.differences & DIFFERS_IN_VISIBILITY && use_of(b) == USED_AS_DATA &&
                    visibility_of(b) == STV_PROTECTED);
  return change;
}

/* Older linkers export these from every library. A program has its own. */
static bool is_linker_symbol(const char *name) {
  static const char *const names[] = {"_init",       "_fini",       "_edata",
                                      "_end",        "__bss_start", "__bss_start__",
                                      "__bss_end__", "_bss_end__",  "__end__"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (same_text(name, names[i]))
      return true;
  return false;
}

static void add_change(struct comparison *comparison, struct change change) {
  change.breaks = change.breaks && !is_linker_symbol(change.before->symbol->name);
  comparison->breaking_count += change.breaks;
  VECTOR_PUSH(&comparison->changes, change);
}

/* The loader finds nothing for OLD. One of CANDIDATES may be the same under another version. */
static void add_loss(struct comparison *comparison, const struct export *old,
                     struct export *candidates) {
  while (candidates && candidates->is_matched)
    candidates = candidates->next;
  struct change change =
      candidates ? compare_exports(old, candidates) : (struct change){.before = old};
  change.breaks = true;
  if (candidates)
    candidates->is_matched = true;
  add_change(comparison, change);
}

static struct export *exports_named(const struct name_map *by_name, const struct export *like) {
  const struct name_entry *entry = name_map_find(by_name, string_of(like->symbol->name));
  return entry ? entry->pointer : NULL;
}

static struct name_map index_exports(struct library *library) {
  struct name_map by_name = {0};
  name_map_reserve(&by_name, library->exports.count);
  for (size_t i = library->exports.count; i-- > 0;) {
    struct export *export = &library->exports.items[i];
    struct name_entry *entry = name_map_insert(&by_name, string_of(export->symbol->name));
    export->next = entry->pointer;
    entry->pointer = export;
  }
  return by_name;
}

static void find_changes(struct comparison *comparison) {
  struct library *before = &comparison->before;
  struct library *after = &comparison->after;
  struct name_map by_name = index_exports(after);
  for (size_t i = 0; i < before->exports.count; i++) {
    struct export *old = &before->exports.items[i];
    struct export *bound = find_binding(after, exports_named(&by_name, old), old);
    if (!bound)
      continue;
    old->is_matched = bound->is_matched = true;
    struct change change = compare_exports(old, bound);
    if (change.differences)
      add_change(comparison, change);
  }
  for (size_t i = 0; i < before->exports.count; i++)
    if (!before->exports.items[i].is_matched)
      add_loss(comparison, &before->exports.items[i],
               exports_named(&by_name, &before->exports.items[i]));
  for (size_t i = 0; i < after->exports.count; i++)
    if (!after->exports.items[i].is_matched)
      add_change(comparison, (struct change){.after = &after->exports.items[i]});
  name_map_release(&by_name);
}

static int compare_changes(const void *first, const void *second, void *context) {
  (void)context;
  const struct export *a = changed_export(first);
  const struct export *b = changed_export(second);
  int order = strcmp(a->symbol->name, b->symbol->name);
  return order ? order : strverscmp(a->version, b->version);
}

bool diff_libraries(const char *old_path, const char *new_path) {
  static struct comparison comparison;
  open_library(&comparison.before, old_path);
  open_library(&comparison.after, new_path);
  const struct object *before = &comparison.before.object;
  const struct object *after = &comparison.after.object;
  if (before->elf->header.machine != after->elf->header.machine || before->target != after->target)
    fatal("%s: it is for another machine than %s", new_path, old_path);
  find_changes(&comparison);
  sort_stable(comparison.changes.items, comparison.changes.count, sizeof(struct change),
              compare_changes, NULL);
  write_comparison(standard_output(), &comparison);
  return comparison.breaking_count == 0;
}
