#include "ld/symbols/versions.h"

#include "ld/symbols/symbols.h"

struct versioned_name library_versioned_name(const struct input *library, uint32_t index) {
  struct elf_symbol stored = stored_symbol(library, index);
  const char *text = elf_symbol_name(&library->table, &stored);
  if (!text)
    return (struct versioned_name){{NULL, 0}, NULL, false};
  const struct elf_versions *versions = &library->library->versions;
  uint16_t number = elf_symbol_version(versions, index);
  const struct elf_version *version =
      (number & ELF_VERSION_INDEX_MASK) > VER_NDX_GLOBAL ? elf_version_at(versions, number) : NULL;
  bool is_hidden = number & ELF_VERSION_HIDDEN;
  if (!version)
    return (struct versioned_name){string_of(text), is_hidden ? "" : NULL, false};
  return (struct versioned_name){string_of(text), version->name,
                                 !is_hidden && stored.section_field != SHN_UNDEF};
}

static void write_explicit_name(struct writer *out, struct versioned_name name) {
  write_string(out, name.base);
  write_char(out, '@');
  write_text(out, name.version);
}

struct string explicit_name(struct link *link, struct versioned_name name) {
  struct writer text = {0};
  write_explicit_name(&text, name);
  const char *copy = arena_copy_string(link_arena(link), writer_text(&text));
  writer_release(&text);
  return string_of(copy);
}

struct symbol *find_versioned_symbol(const struct link *link, struct versioned_name name) {
  if (!link->resolution.uses_versions)
    return NULL;
  struct writer text = {0};
  write_explicit_name(&text, name);
  struct symbol *symbol = find_symbol(link, writer_text(&text));
  writer_release(&text);
  return symbol;
}

struct symbol *intern_versioned_symbol(struct link *link, struct versioned_name name) {
  struct symbol *symbol = intern_symbol(link, explicit_name(link, name));
  symbol->has_version_suffix = true;
  return symbol;
}

struct symbol *find_named_symbol(const struct link *link, const char *text) {
  return find_symbol(link, table_name(link, parse_symbol_name(link, text)));
}

void start_using_versions(struct link *link) {
  if (link->resolution.uses_versions)
    return;
  link->resolution.uses_versions = true;
  for (size_t i = 0; i < link->libraries.count; i++)
    if (link->libraries.items[i]->is_resolved)
      resolve_library_versions(link, link->libraries.items[i]);
}

bool is_defined_as_default(const struct symbol *symbol) {
  const struct input *file = symbol->file;
  return symbol_is_ours(symbol) && file->keys &&
         parse_versioned_name(file->keys[symbol->index - file->first_global].name).is_default;
}

static bool spell_one_version(const struct symbol *a, const struct symbol *b) {
  return a->has_version_suffix && b->has_version_suffix &&
         same_text(symbol_versioned_name(a).version, symbol_versioned_name(b).version);
}

static bool have_one_definition(const struct symbol *a, const struct symbol *b) {
  return a->file == b->file && a->index == b->index;
}

static bool is_at_same_place(const struct symbol *a, const struct symbol *b) {
  return a->file == b->file && a->file->kind == INPUT_OBJECT && a->section == b->section &&
         a->value == b->value;
}

/* Whether "f@V" means whatever "f" means. An object's "f" also overrides a library's "f@@V". */
static bool follows_plain_name(const struct symbol *versioned, const struct symbol *plain) {
  if (symbol_is_ours(plain) && spell_one_version(plain, versioned))
    return true;
  if (versioned->state == SYMBOL_UNDEFINED || plain->state == SYMBOL_UNDEFINED)
    return false;
  if (versioned->state != SYMBOL_SHARED)
    return is_defined_as_default(versioned) &&
           versioned->file->symbols[versioned->index] != versioned;
  if (plain->state == SYMBOL_SHARED)
    return have_one_definition(versioned, plain);
  return library_versioned_name(versioned->file, versioned->index).is_default &&
         !plain->has_version_suffix && !symbol_is_hidden(plain) && libraries_may_use(plain);
}

/* ".symver f, f@V" leaves both names in the object, but the output is to have only "f@V". */
static bool is_renamed_by_symver(const struct symbol *plain, const struct symbol *versioned) {
  return plain->state == SYMBOL_DEFINED && !plain->has_version_suffix &&
         versioned->state == SYMBOL_DEFINED && is_at_same_place(plain, versioned);
}

/* ALIAS becomes an unused, undefined symbol that only points at TARGET. */
static void join(struct symbol *alias, struct symbol *target) {
  target->is_referenced |= alias->is_referenced;
  target->is_strongly_referenced |= alias->is_strongly_referenced;
  restrict_visibility(target, symbol_visibility(alias));
  *alias = (struct symbol){
      .name = alias->name, .name_length = alias->name_length, .is_alias = true, .target = target};
}

static void follow_aliases(struct link *link, struct input *input) {
  (void)link;
  for (uint32_t i = input->first_global; i < input->symbol_count; i++)
    input->symbols[i] = unaliased(input->symbols[i]);
}

/* A strong "f@V" overrides a weak "f@@V", and takes its place as the default. So does one that a
   script assigns. */
static void take_stronger(struct symbol *plain, const struct symbol *versioned) {
  if (versioned->rank <= plain->rank || is_defined_as_default(versioned))
    return;
  plain->file = versioned->file;
  plain->index = versioned->index;
  plain->section = versioned->section;
  plain->value = versioned->value;
  plain->size = versioned->size;
  plain->type = versioned->type;
  plain->binding = versioned->binding;
  plain->is_assigned = versioned->is_assigned;
  plain->is_script_number = versioned->is_script_number;
  plain->assignment = NULL;
}

/* The symbol that holds "f@@V", for "f@V". */
static struct symbol *find_plain_name(struct link *link, const struct symbol *versioned) {
  struct versioned_name name = symbol_versioned_name(versioned);
  if (!is_relocatable(link))
    return find_symbol(link, name.base);
  return find_named_symbol(
      link, arena_printf(link_arena(link), "%.*s@@%s", STRING_ARGUMENTS(name.base), name.version));
}

static void join_with_plain_name(struct link *link, struct symbol *versioned) {
  struct symbol *plain = find_plain_name(link, versioned);
  if (!plain || plain == versioned)
    return;
  if (follows_plain_name(versioned, plain)) {
    plain->is_seen_by_library |= versioned->is_seen_by_library;
    take_stronger(plain, versioned);
    join(versioned, plain);
  } else if (is_renamed_by_symver(plain, versioned)) {
    join(plain, versioned);
  }
}

static void follow_assigned_alias(struct link *link, struct statement *statement, void *context) {
  (void)link, (void)context;
  if (statement->kind == STATEMENT_ASSIGNMENT)
    statement->assignment.symbol = unaliased(statement->assignment.symbol);
}

void replace_aliases(struct link *link) {
  visit_statements(link, follow_assigned_alias, NULL);
  for_each_object(link, follow_aliases);
  for (size_t i = 0; i < link->libraries.count; i++)
    follow_aliases(link, link->libraries.items[i]);
  for (size_t i = 0; i < link->dependencies.count; i++)
    follow_aliases(link, link->dependencies.items[i]);
  for (size_t i = 0; i < link->roots.count; i++)
    link->roots.items[i] = unaliased(link->roots.items[i]);
}

void join_versions(struct link *link) {
  if (!link->resolution.uses_versions)
    return;
  for (size_t i = 0; i < link->symbols.count; i++) {
    struct symbol *symbol = link->symbols.items[i];
    if (symbol->has_version_suffix && !symbol_versioned_name(symbol).is_default)
      join_with_plain_name(link, symbol);
  }
  replace_aliases(link);
}
