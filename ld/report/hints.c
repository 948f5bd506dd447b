/* The likely reasons why a symbol is undefined, from the surest to the merest guess. */
#include "bfdlite/demangle/demangle.h"
#include "ld/input/loader.h"
#include "ld/report/messages.h"
#include "ld/report/reports.h"
#include "ld/symbols/symbols.h"
#include "support/spelling.h"

/* Each search goes through all symbols. A link with more missing than this has a larger problem. */
enum { MOST_HINTS = 20 };

struct missing_symbol {
  struct link *link;
  const struct symbol *symbol;
  const char *name, *user; /* As they are shown. */
  const char *provider;
};

/* Each gives a hint, or null. */
typedef const char *hint_finder(const struct missing_symbol *missing);

#define HINT(missing, ...) arena_printf(link_arena((missing)->link), __VA_ARGS__)

static bool table_defines(const struct elf_symbol_table *table, struct string name, bool is_local) {
  uint32_t end = is_local ? table->first_global : table->count;
  for (uint32_t i = is_local ? 1 : table->first_global; i < end; i++) {
    struct elf_symbol stored = elf_symbol_at(table, i);
    const char *own = elf_symbol_name(table, &stored);
    if (stored.section_field != SHN_UNDEF && stored.type != STT_FILE && own && *own == *name.data &&
        string_is(name, own))
      return true;
  }
  return false;
}

static const char *offering_path(const struct candidate *candidate, struct string name) {
  if (candidate->library)
    return !candidate->library->library->is_linked &&
                   table_defines(&candidate->library->table, name, false)
               ? candidate->library->path
               : NULL;
  const struct collection *collection = candidate->collection;
  for (const struct lazy_symbol *at = collection->lazy_symbols.items;
       at < VECTOR_END(&collection->lazy_symbols); at++)
    if (string_equal((struct string){at->name, at->length}, name))
      return collection->archive.path ? collection->archive.path
                                      : collection->objects.items[at->member]->path;
  return NULL;
}

static const char *came_too_early(const struct missing_symbol *missing) {
  const struct loader *loader = missing->link->loader;
  for (size_t i = 0; i < loader->candidates.count; i++) {
    const char *path = offering_path(&loader->candidates.items[i], symbol_name(missing->symbol));
    if (path && symbol_visibility(missing->symbol) == STV_DEFAULT)
      return HINT(missing, "%s defines `%s', but is named too early: move it after %s", path,
                  missing->name, missing->user);
  }
  return NULL;
}

static const char *is_declared_dllimport(const struct missing_symbol *missing) {
  const struct link *link = missing->link;
  if (!link->import_prefix || !starts_with(missing->symbol->name, link->import_prefix))
    return NULL;
  struct string plain = string_of(missing->symbol->name + strlen(link->import_prefix));
  for (size_t i = 0; i < link->loader->candidates.count; i++) {
    const char *path = offering_path(&link->loader->candidates.items[i], plain);
    if (path)
      return HINT(
          missing,
          "%s defines `%s', but %s declares it dllimport: compile that for a static library, or link the DLL",
          path, demangled(missing->link, plain), missing->user);
  }
  return NULL;
}

static const char *lacks_main(const struct missing_symbol *missing) {
  const char *substitute = missing->link->format->main_substitute;
  if (!substitute || !same_text(missing->symbol->name, substitute))
    return NULL;
  return HINT(
      missing,
      "%s is wanted because nothing defines `main': add -municode for `wmain', or -shared for a DLL",
      substitute);
}

static const char *is_in_a_dependency(const struct missing_symbol *missing) {
  const struct input_list *dependencies = &missing->link->dependencies;
  for (size_t i = 0; missing->symbol->is_in_dependency && i < dependencies->count; i++)
    if (table_defines(&dependencies->items[i]->table, symbol_name(missing->symbol), false))
      return HINT(missing, "%s defines `%s': DSO missing from command line%s%s",
                  dependencies->items[i]->path, missing->name, missing->provider ? "; add " : "",
                  missing->provider ? missing->provider : "");
  return NULL;
}

static const char *is_declared_hidden(const struct missing_symbol *missing) {
  if (symbol_visibility(missing->symbol) == STV_DEFAULT || !missing->symbol->is_offered_by_library)
    return NULL;
  return HINT(missing, "a shared library defines `%s', but %s declares it hidden", missing->name,
              missing->user);
}

/* Steps over the identifiers at AT in a mangled name, each of which follows its length, and sets
 *LAST to where the last one's length stands. Only the first counts unless IS_NESTED. */
static const char *skip_identifiers(const char *at, const char *end, bool is_nested,
                                    const char **last) {
  while (at < end && digit_value(*at) < 10) {
    char *text;
    uint64_t length = strtoull(at, &text, 10);
    if (text > end || length > (uint64_t)(end - text))
      break;
    *last = at;
    at = text + length;
    if (!is_nested)
      break;
  }
  return at;
}

/* The name that C++ gives the symbol if it is static: an L stands before its last identifier. */
static const char *static_cxx_name(const struct missing_symbol *missing) {
  const char *name = missing->symbol->name;
  if (!starts_with(name, "_Z"))
    return HINT(missing, "_ZL%zu%s", strlen(name), name);
  const char *last = name + strlen("_Z");
  if (*last == 'N')
    skip_identifiers(last + 1, name + strlen(name), true, &last);
  return HINT(missing, "%.*sL%s", (int)(last - name), name, last);
}

static const char *is_static(const struct missing_symbol *missing) {
  const struct input_list *objects = &missing->link->objects;
  struct string cxx_name = string_of(static_cxx_name(missing));
  for (size_t i = 0; i < objects->count; i++) {
    bool is_cxx = table_defines(&objects->items[i]->table, cxx_name, true);
    if (is_cxx || table_defines(&objects->items[i]->table, symbol_name(missing->symbol), true))
      return HINT(missing, "%s defines `%s', but as static, so no other file can use it%s",
                  input_name(missing->link, objects->items[i]), missing->name,
                  is_cxx && !strchr(missing->name, '(')
                      ? "; in C++ a const variable is static unless it is declared extern"
                      : "");
  }
  return NULL;
}

static const char *hidden_in(const struct missing_symbol *missing, const struct input *library) {
  struct elf_symbol_table table;
  if (!library ||
      !elf_open_symbols(&library->elf, elf_find_section_of_type(&library->elf, SHT_SYMTAB), &table,
                        NULL) ||
      !table_defines(&table, symbol_name(missing->symbol), true))
    return NULL;
  return HINT(missing, "%s defines `%s', but does not export it: it is hidden or static",
              library->path, missing->name);
}

static const char *is_not_exported(const struct missing_symbol *missing) {
  const struct link *link = missing->link;
  const char *hint = NULL;
  for (size_t i = 0; !hint && i < link->libraries.count; i++)
    hint = hidden_in(missing, link->libraries.items[i]);
  for (size_t i = 0; !hint && i < link->loader->candidates.count; i++)
    hint = hidden_in(missing, link->loader->candidates.items[i].library);
  return hint;
}

static const char *is_in_an_installed_library(const struct missing_symbol *missing) {
  return missing->provider ? HINT(missing, "`%s' is in an installed library: add %s", missing->name,
                                  missing->provider)
                           : NULL;
}

/* Calls VISIT with each name that something in the link offers, until it returns a hint. */
typedef const char *name_visitor(const struct missing_symbol *missing, struct string name,
                                 const char *owner, void *context);

static const char *visit_names(const struct missing_symbol *missing, name_visitor *visit,
                               void *context) {
  const struct link *link = missing->link;
  const char *hint = NULL;
  for (size_t i = 0; !hint && i < link->symbols.count; i++) {
    const struct symbol *symbol = link->symbols.items[i];
    if (symbol->state != SYMBOL_UNDEFINED)
      hint = visit(missing, symbol_name(symbol), symbol->file->path, context);
  }
  for (size_t i = 0; !hint && i < link->loader->candidates.count; i++) {
    const struct collection *collection = link->loader->candidates.items[i].collection;
    const struct input *library = link->loader->candidates.items[i].library;
    for (size_t j = 0;
         collection && collection->archive.path && j < collection->lazy_symbols.count && !hint; j++)
      hint = visit(missing,
                   (struct string){collection->lazy_symbols.items[j].name,
                                   collection->lazy_symbols.items[j].length},
                   collection->archive.path, context);
    for (uint32_t j = 1; library && j < library->table.count && !hint; j++) {
      struct elf_symbol stored = stored_symbol(library, j);
      const char *name = elf_symbol_name(&library->table, &stored);
      if (name && stored.section_field != SHN_UNDEF)
        hint = visit(missing, string_of(name), library->path, context);
    }
  }
  return hint;
}

/* The part of a mangled name that is left without its parameters, for a name of one identifier or
   of several that are nested, and for a constructor. Any other name is its own. */
static struct string stem_of(struct string name) {
  if (!string_starts_with(name, "_Z"))
    return name;
  const char *end = name.data + name.length;
  const char *start = name.data + 2;
  bool is_nested = start < end && *start == 'N';
  start += is_nested;
  start += is_nested && start < end && *start == 'K';
  const char *last = NULL;
  const char *at = skip_identifiers(start, end, is_nested, &last);
  if (!last)
    return name;
  if (!is_nested)
    return string_between(last + strspn(last, "0123456789"), at);
  bool is_constructor = end - at >= 3 && at[0] == 'C' && at[2] == 'E';
  return is_constructor || (at < end && *at == 'E') ? string_between(start, at + is_constructor)
                                                    : name;
}

static const char *compare_stems(const struct missing_symbol *missing, struct string name,
                                 const char *owner, void *context) {
  if (!string_equal(stem_of(name), *(const struct string *)context) ||
      string_equal(name, symbol_name(missing->symbol)))
    return NULL;
  const char *shown = demangled(missing->link, name);
  if (!starts_with(missing->symbol->name, "_Z"))
    return HINT(missing, "%s defines `%s' as C++: declare it extern \"C\" there", owner, shown);
  if (!string_starts_with(name, "_Z"))
    return HINT(missing, "%s defines `%s' as C: declare it extern \"C\" in %s", owner, shown,
                missing->user);
  return HINT(missing, "%s defines `%s', which differs from the declaration", owner, shown);
}

static const char *has_another_signature(const struct missing_symbol *missing) {
  struct string stem = stem_of(symbol_name(missing->symbol));
  return visit_names(missing, compare_stems, &stem);
}

static bool contains(struct string text, const char *part) {
  return memmem(text.data, text.length, part, strlen(part));
}

/* Whether a mangled name has a std::string or a std::list of libstdc++'s newer ABI. */
static bool has_new_abi(struct string name) {
  return contains(name, "St7__cxx11") || contains(name, "B5cxx11");
}

/* Writes NAME demangled, less blanks and the marks of that ABI, so that it reads alike under both.
 */
static void write_without_abi(struct writer *out, struct string name) {
  static const char *const marks[] = {"__cxx11::", "[abi:cxx11]", " "};
  struct writer whole = {0};
  write_demangled(&whole, name,
                  &(struct demangle_options){.style = DEMANGLE_GNU_V3, .verbose = true});
  for (const char *at = writer_c_string(&whole); *at;) {
    size_t i = 0;
    while (i < COUNT_OF(marks) && !starts_with(at, marks[i]))
      i++;
    if (i < COUNT_OF(marks))
      at += strlen(marks[i]);
    else
      write_char(out, *at++);
  }
  writer_release(&whole);
}

struct abi_search {
  bool wants_new;
  const char *identifier; /* The first in the name. Only names that have it are worth demangling. */
  struct writer wanted, offered;
};

static const char *compare_abis(const struct missing_symbol *missing, struct string name,
                                const char *owner, void *context) {
  struct abi_search *search = context;
  if (!contains(name, search->identifier) || has_new_abi(name) == search->wants_new)
    return NULL;
  writer_clear(&search->offered);
  write_without_abi(&search->offered, name);
  if (!string_equal(writer_text(&search->offered), writer_text(&search->wanted)))
    return NULL;
  return HINT(missing,
              "%s defines `%s', but was compiled with -D_GLIBCXX_USE_CXX11_ABI=%d, and %s with %d: "
              "compile both alike",
              owner, demangled(missing->link, name), !search->wants_new, missing->user,
              search->wants_new);
}

/* A variable outside any namespace has a plain name under the older ABI. */
static const char *has_the_other_abi(const struct missing_symbol *missing) {
  struct string name = symbol_name(missing->symbol);
  struct abi_search search = {.wants_new = has_new_abi(name), .identifier = missing->symbol->name};
  if (string_starts_with(name, "_Z")) {
    char *text;
    uint64_t length = strtoull(name.data + strcspn(name.data, "123456789"), &text, 10);
    search.identifier = HINT(missing, "%.*s", (int)min_u64(length, name.length), text);
  }
  write_without_abi(&search.wanted, name);
  const char *hint = visit_names(missing, compare_abis, &search);
  writer_release(&search.wanted);
  writer_release(&search.offered);
  return hint;
}

/* The C++ name of a function or a variable that is not the standard library's, without parameters.
   Null for any other, such as a vtable. */
static const char *own_cxx_name(const struct missing_symbol *missing, bool *is_function) {
  struct string name = symbol_name(missing->symbol);
  struct writer bare = {0};
  struct writer whole = {0};
  bool is_own =
      !string_starts_with(name, "_ZT") && !string_starts_with(name, "_ZG") &&
      demangle(&whole, name, &(struct demangle_options){.style = DEMANGLE_GNU_V3}) &&
      demangle(&bare, name,
               &(struct demangle_options){.style = DEMANGLE_GNU_V3, .no_parameters = true}) &&
      !string_starts_with(writer_text(&bare), "std::") &&
      !string_starts_with(writer_text(&bare), "__");
  const char *kept =
      is_own ? arena_copy_string(link_arena(missing->link), writer_text(&bare)) : NULL;
  *is_function = !string_equal(writer_text(&bare), writer_text(&whole));
  writer_release(&bare);
  writer_release(&whole);
  return kept;
}

/* The brackets in an operator's own name are no template's. */
static bool has_template_arguments(const char *name) {
  const char *bracket = strchr(name, '<');
  const char *keyword = strstr(name, "operator");
  if (!bracket || !keyword || bracket < keyword)
    return bracket;
  const char *after = keyword + strlen("operator");
  return *after != ' ' && strchr(after + (*after == '<' ? strspn(after, "<") : 0), '<');
}

static const char *lacks_template_definition(const struct missing_symbol *missing) {
  bool is_function;
  const char *name = own_cxx_name(missing, &is_function);
  if (!name || !has_template_arguments(name))
    return NULL;
  return HINT(
      missing,
      "`%s' comes from a template whose definition %s did not see: put the definition in the "
      "header, or instantiate it explicitly where it is defined",
      name, missing->user);
}

/* A mangled name does not tell a class from a namespace. */
static const char *lacks_member_definition(const struct missing_symbol *missing) {
  bool is_function;
  const char *name = own_cxx_name(missing, &is_function);
  if (!name || is_function || !strstr(name, "::"))
    return NULL;
  return HINT(
      missing,
      "if `%s' is a static member, its class only declares it: define it in one source file, "
      "or declare it inline",
      name);
}

static const char *lacks_key_function(const struct missing_symbol *missing) {
  if (starts_with(missing->symbol->name, "_ZTV"))
    return "a vtable is made with the class's first virtual function that is not inline: "
           "define that function";
  if (starts_with(missing->symbol->name, "_ZTI"))
    return "typeinfo is made with the class's first virtual function that is not inline: "
           "define that function, and compile it without -fno-rtti";
  return NULL;
}

static bool is_identifier_character(char character) {
  return digit_value(character) < 36 || character == '_';
}

/* Whether two names, as the user reads them, differ by a slip within one identifier. Mangled names
   are also close for A::f and B::f, or for a constructor and a destructor. */
static bool differ_by_a_slip(const char *typed, const char *offered) {
  size_t start = 0;
  for (size_t i = 0; typed[i] && typed[i] == offered[i]; i++)
    if (!is_identifier_character(typed[i]))
      start = i + 1;
  const char *typed_end = typed + start;
  const char *offered_end = offered + start;
  while (is_identifier_character(*typed_end))
    typed_end++;
  while (is_identifier_character(*offered_end))
    offered_end++;
  struct spelling_search search = {.typed = string_between(typed + start, typed_end)};
  spelling_consider(&search, string_between(offered + start, offered_end));
  return search.best.length && same_text(typed_end, offered_end);
}

struct spelling {
  struct spelling_search search;
  const char *owner;
};

static const char *compare_spelling(const struct missing_symbol *missing, struct string name,
                                    const char *owner, void *context) {
  struct spelling *spelling = context;
  struct spelling_search search = spelling->search;
  if (!string_equal(name, search.typed))
    spelling_consider(&search, name);
  if (search.best.data == name.data &&
      (!string_starts_with(name, "_Z") ||
       differ_by_a_slip(missing->name, demangled(missing->link, name))))
    *spelling = (struct spelling){search, owner};
  return NULL;
}

static const char *is_misspelt(const struct missing_symbol *missing) {
  struct spelling spelling = {.search.typed = symbol_name(missing->symbol)};
  visit_names(missing, compare_spelling, &spelling);
  return spelling.owner ? HINT(missing, "did you mean `%s', which %s defines?",
                               demangled(missing->link, spelling.search.best), spelling.owner)
                        : NULL;
}

static const char *find_hint(const struct missing_symbol *missing) {
  static hint_finder *const finders[] = {came_too_early,
                                         is_declared_dllimport,
                                         lacks_main,
                                         is_declared_hidden,
                                         is_in_a_dependency,
                                         is_static,
                                         is_not_exported,
                                         has_the_other_abi,
                                         has_another_signature,
                                         is_in_an_installed_library,
                                         lacks_key_function,
                                         lacks_template_definition,
                                         lacks_member_definition,
                                         is_misspelt};
  const char *hint = NULL;
  for (size_t i = 0; !hint && i < COUNT_OF(finders); i++)
    hint = finders[i](missing);
  return hint;
}

void report_hints(struct link *link, const struct reference_list *references) {
  struct string_list names = {0};
  for (size_t i = 0; i < min_u64(references->count, MOST_HINTS); i++)
    VECTOR_PUSH(&names, references->items[i].symbol->name);
  const char *providers[MOST_HINTS] = {0};
  find_providers(link, &names, providers);
  for (size_t i = 0; i < names.count; i++) {
    const struct reference *reference = &references->items[i];
    const struct input *user =
        reference->section ? reference->section->file : reference->symbol->file;
    const char *hint = find_hint(
        &(struct missing_symbol){link, reference->symbol, shown_name(link, reference->symbol),
                                 user ? user->path : "its user", providers[i]});
    if (hint)
      report_note("hint: %s", hint);
  }
  VECTOR_RELEASE(&names);
}
