/* What the inputs ask of the link: the directives in objects' .drectve sections, and .def files. */
#include "bfdlite/coff/header_options.h"
#include "ld/input/loader.h"
#include "ld/input/search.h"
#include "ld/pe/pe.h"
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

#include <ctype.h>

void read_def_file(struct link *link, const char *path) {
  struct def_file *def = &link->pe->def;
  struct input_file file;
  struct string text;
  struct error error;
  size_t known_imports = def->imports.count;
  if (!text_input_open(&file, path, &text, &error))
    fatal("%s: %s", path, error.message);
  if (!def_parse(def, (struct span){(const uint8_t *)text.data, text.length}, link_arena(link),
                 &error))
    fatal("%s:%s", path, error.message);
  input_close(&file);
  if (def->imports.count > known_imports)
    offer_def_imports(link, path, known_imports);
}

struct directive {
  struct link *link;
  const struct input *input;
  struct string argument; /* As it stands, with any quotes. */
  struct error error;
};

static char *unquoted(struct link *link, struct string text) {
  char *copy = arena_allocate(link_arena(link), text.length + 1);
  for (size_t i = 0, length = 0; i < text.length; i++)
    if (text.data[i] != '"')
      copy[length++] = text.data[i];
  return copy;
}

static char *argument_of(const struct directive *directive) {
  return unquoted(directive->link, directive->argument);
}

/* Cuts the argument in two at its last SEPARATOR. */
static bool split_argument(struct directive *directive, char separator, char **first,
                           char **second) {
  *first = argument_of(directive);
  *second = strrchr(*first, separator);
  if (!*second)
    return FAIL(&directive->error, "it needs two parts, with '%c' between them", separator);
  *(*second)++ = '\0';
  return true;
}

static bool take_export(struct directive *directive) {
  struct link *link = directive->link;
  return def_parse_export_directive(&link->pe->def, directive->argument, link_arena(link),
                                    &directive->error);
}

static bool take_exclusions(struct directive *directive) {
  char *names = argument_of(directive);
  for (char *name; (name = strsep(&names, ","));)
    VECTOR_PUSH(&directive->link->pe->def.excluded_symbols, name);
  return true;
}

static bool take_include(struct directive *directive) {
  VECTOR_PUSH(&directive->link->pe->included, argument_of(directive));
  return true;
}

static bool take_entry(struct directive *directive) {
  directive->link->script.entry = argument_of(directive);
  return directive->link->settings->entry || take_include(directive);
}

/* The first for a name counts. */
static void add_fallback(struct pe_link *pe, struct fallback fallback) {
  struct name_entry *entry = name_map_insert(&pe->fallbacks_by_name, string_of(fallback.name));
  if (entry->pointer)
    return;
  entry->pointer = (void *)fallback.target;
  VECTOR_PUSH(&pe->fallbacks, fallback);
}

static bool take_alternate_name(struct directive *directive) {
  char *name, *target;
  if (!split_argument(directive, '=', &name, &target))
    return false;
  add_fallback(directive->link->pe, (struct fallback){name, target});
  return true;
}

static bool take_common_alignment(struct directive *directive) {
  enum { LARGEST_POWER = 31 };
  char *name, *digits;
  uint64_t power;
  if (!split_argument(directive, ',', &name, &digits))
    return false;
  if (!parse_number(digits, 10, &power) || power > LARGEST_POWER)
    return FAIL(&directive->error, "invalid alignment '%s'", digits);
  struct name_entry *entry =
      name_map_insert(&directive->link->pe->common_alignments, string_of(name));
  entry->number = max_u64(entry->number, UINT64_C(1) << power);
  return true;
}

/* Windows ignores the case of a file's name, and MinGW's libraries have theirs in lower case. */
static const char *library_stem(struct link *link, const char *name) {
  char *stem = arena_copy_string(link_arena(link), string_of(name));
  for (char *at = stem; *at; at++)
    *at = (char)tolower((unsigned char)*at);
  if (ends_with(stem, ".lib"))
    stem[strlen(stem) - strlen(".lib")] = '\0';
  return stem;
}

static bool take_default_library(struct directive *directive) {
  VECTOR_PUSH(&directive->link->pe->default_libraries, argument_of(directive));
  return true;
}

static bool refuse_default_library(struct directive *directive) {
  struct pe_link *pe = directive->link->pe;
  pe->refuses_default_libraries |= !directive->argument.length;
  name_map_insert(&pe->refused_libraries,
                  string_of(library_stem(directive->link, argument_of(directive))));
  return true;
}

struct mismatch_claim {
  const char *value;
  const struct input *input;
};

static bool check_for_mismatch(struct directive *directive) {
  struct link *link = directive->link;
  char *key, *value;
  if (!split_argument(directive, '=', &key, &value))
    return false;
  struct name_entry *entry = name_map_insert(&link->pe->mismatch_keys, string_of(key));
  if (!entry->pointer)
    entry->pointer = arena_copy(link_arena(link), &(struct mismatch_claim){value, directive->input},
                                sizeof(struct mismatch_claim));
  const struct mismatch_claim *first = entry->pointer;
  if (!same_text(first->value, value) && !link->settings->allows_mismatch)
    report_error("mismatch for `%s': %s has `%s', but %s has `%s'", key,
                 input_name(link, first->input), first->value, input_name(link, directive->input),
                 value);
  return true;
}

static bool take_stack(struct directive *directive) {
  struct pe_header *header = &directive->link->pe->header;
  return pe_settings.has_stack ||
         pe_parse_memory_size(string_of(argument_of(directive)), &header->stack_reserve,
                              &header->stack_commit, &directive->error);
}

static bool take_heap(struct directive *directive) {
  struct pe_header *header = &directive->link->pe->header;
  return pe_settings.has_heap ||
         pe_parse_memory_size(string_of(argument_of(directive)), &header->heap_reserve,
                              &header->heap_commit, &directive->error);
}

static bool take_subsystem(struct directive *directive) {
  return pe_settings.has_subsystem ||
         pe_parse_subsystem(string_of(argument_of(directive)), &directive->link->pe->header,
                            &directive->error);
}

/* NAME,LETTERS, as in ".shared,RWS". */
static bool take_section(struct directive *directive) {
  static const char known[] = "erws";
  static const uint32_t flags[] = {COFF_SECTION_EXECUTE, COFF_SECTION_READ, COFF_SECTION_WRITE,
                                   COFF_SECTION_SHARED};
  char *name, *letters;
  if (!split_argument(directive, ',', &name, &letters))
    return false;
  struct def_section section = {name, 0};
  for (const char *letter = letters; *letter; letter++) {
    const char *found = strchr(known, tolower((unsigned char)*letter));
    if (!found)
      return FAIL(&directive->error, "only the attributes E, R, W and S are supported");
    section.flags |= flags[found - known];
  }
  VECTOR_PUSH(&directive->link->pe->def.sections, section);
  return true;
}

/* Those without a handler tune Microsoft's linker, and the program runs the same without them. */
static const struct {
  const char *name;
  bool (*take)(struct directive *directive);
} known_directives[] = {
    {"export", take_export},
    {"exclude-symbols", take_exclusions},
    {"aligncomm", take_common_alignment},
    {"include", take_include},
    {"alternatename", take_alternate_name},
    {"defaultlib", take_default_library},
    {"nodefaultlib", refuse_default_library},
    {"failifmismatch", check_for_mismatch},
    {"entry", take_entry},
    {"stack", take_stack},
    {"heap", take_heap},
    {"subsystem", take_subsystem},
    {"section", take_section},
    {"merge", NULL},
    {"editandcontinue", NULL},
    {"guardsym", NULL},
    {"throwingnew", NULL},
    {"disallowlib", NULL},
    {"inferasanlibs", NULL},
};

static void take_directive(struct directive *directive, struct string name) {
  struct link *link = directive->link;
  for (size_t i = 0; i < COUNT_OF(known_directives); i++) {
    const char *known = known_directives[i].name;
    if (strlen(known) != name.length || strncasecmp(known, name.data, name.length) != 0)
      continue;
    if (known_directives[i].take && !known_directives[i].take(directive))
      bad_input(link, directive->input, "directive `%s:%.*s': %s", known,
                STRING_ARGUMENTS(directive->argument), directive->error.message);
    return;
  }
  link_warning(link, "%s: ignoring the unknown directive `%.*s'",
               input_name(link, directive->input), STRING_ARGUMENTS(name));
}

static void survey_object(struct link *link, const struct input *input) {
  struct coff_input *coff = input->coff;
  if (!coff || coff->is_surveyed)
    return;
  coff->is_surveyed = true;
  for (size_t i = 0; i < coff->fallbacks.count; i++)
    add_fallback(link->pe, coff->fallbacks.items[i]);
  for (size_t i = 0; i < coff->directives.count; i++) {
    struct directive directive = {.link = link, .input = input};
    struct string text = without_byte_order_mark(string_of(coff->directives.items[i]));
    for (struct string name; def_next_directive(&text, &name, &directive.argument);)
      take_directive(&directive, name);
  }
}

/* Visual C++'s objects name its own run-time libraries, so one that is missing is no error. */
static void load_default_library(struct link *link, const char *name) {
  struct pe_link *pe = link->pe;
  const char *stem = library_stem(link, name);
  size_t known = pe->refused_libraries.count;
  name_map_insert(&pe->refused_libraries, string_of(stem));
  if (pe->refuses_default_libraries || pe->refused_libraries.count == known)
    return;
  const struct request spellings[] = {
      {.kind = REQUEST_FILE, .name = name, .script = ""},
      {.kind = REQUEST_FILE, .name = arena_printf(link_arena(link), "%s.lib", name), .script = ""},
      {.kind = REQUEST_LIBRARY, .name = stem, .mode = link->loader->last_mode},
  };
  for (size_t i = !strchr(path_base_name(name), '.'); i < COUNT_OF(spellings); i++) {
    struct found_file found;
    if (look_for_input(link, &spellings[i], &found)) {
      input_close(&found.file);
      load_requests(link, &spellings[i], 1);
      flush_queue(link);
      return;
    }
  }
}

static void require(struct link *link, const char *name) {
  struct symbol *symbol = add_root(link, name);
  symbol->is_referenced = true;
  demand_symbol(link, symbol);
}

/* How many entries of each of the link's lists have been dealt with in this round of resolution. */
struct progress {
  size_t objects, exports, included, fallbacks, demands;
};

static void require_listed(struct link *link, struct progress *done) {
  const struct pe_link *pe = link->pe;
  for (; done->exports < pe->def.exports.count; done->exports++)
    if (!def_is_forwarder(&pe->def.exports.items[done->exports]))
      require(link, def_internal_name(&pe->def.exports.items[done->exports]));
  for (; done->included < pe->included.count; done->included++)
    require(link, pe->included.items[done->included]);
}

static void demand_fallback(struct link *link, const struct symbol *symbol) {
  const struct name_entry *entry =
      symbol && symbol->state == SYMBOL_UNDEFINED && symbol->is_referenced
          ? name_map_find(&link->pe->fallbacks_by_name, symbol_name(symbol))
          : NULL;
  if (!entry)
    return;
  struct symbol *target = intern_symbol(link, string_of(entry->pointer));
  target->is_referenced = target->is_seen_outside_ir = true;
  demand_symbol(link, target);
}

/* The archives have been asked for the first ANSWERED of the link's demands, so the fallbacks of
   those are next. */
static void demand_fallbacks(struct link *link, struct progress *done, size_t answered) {
  const struct fallback_list *fallbacks = &link->pe->fallbacks;
  for (; done->fallbacks < fallbacks->count; done->fallbacks++)
    demand_fallback(link, find_symbol(link, string_of(fallbacks->items[done->fallbacks].name)));
  for (; fallbacks->count && done->demands < answered; done->demands++)
    demand_fallback(link, link->resolution.demanded.items[done->demands]);
}

/* Each step may link members, which have directives of their own. */
void follow_directives(struct link *link) {
  struct pe_link *pe = link->pe;
  struct progress done = {0};
  size_t first_default = link->loader->candidates.count;
  size_t known;
  do {
    known = link->resolution.demanded.count;
    for (; done.objects < link->objects.count; done.objects++)
      survey_object(link, link->objects.items[done.objects]);
    require_listed(link, &done);
    demand_fallbacks(link, &done, known);
    while (pe->loaded_default_libraries < pe->default_libraries.count)
      load_default_library(link, pe->default_libraries.items[pe->loaded_default_libraries++]);
    search_candidates(link, first_default);
    answer_demands_since(link, known);
  } while (done.objects < link->objects.count || known < link->resolution.demanded.count);
}

void align_commons(struct link *link) {
  for (size_t i = 0; i < link->commons.count; i++) {
    struct symbol *symbol = link->commons.items[i];
    const struct name_entry *entry =
        name_map_find(&link->pe->common_alignments, symbol_name(symbol));
    if (entry && symbol->state == SYMBOL_COMMON)
      symbol->value = max_u64(symbol->value, entry->number);
  }
}

/* One fallback may lead to another. Each is used up on the way, so a cycle ends too. */
static void bind_chain(struct link *link, const char *name) {
  struct symbol_list chain = {0};
  struct symbol *symbol = find_symbol(link, string_of(name));
  while (symbol && symbol->state == SYMBOL_UNDEFINED) {
    struct name_entry *entry = name_map_find(&link->pe->fallbacks_by_name, symbol_name(symbol));
    VECTOR_PUSH(&chain, symbol);
    symbol = entry && entry->pointer ? find_symbol(link, string_of(entry->pointer)) : NULL;
    if (entry)
      entry->pointer = NULL;
  }
  for (size_t i = 0; symbol && i < chain.count; i++) {
    chain.items[i]->is_alias = true;
    chain.items[i]->target = symbol;
  }
  VECTOR_RELEASE(&chain);
}

void bind_fallbacks(struct link *link) {
  const struct fallback_list *fallbacks = &link->pe->fallbacks;
  for (size_t i = 0; i < fallbacks->count; i++)
    bind_chain(link, fallbacks->items[i].name);
  if (fallbacks->count)
    replace_aliases(link);
  for (size_t i = 0; i < link->pe->included.count; i++) {
    const struct symbol *symbol = find_symbol(link, string_of(link->pe->included.items[i]));
    if (symbol->state == SYMBOL_UNDEFINED)
      report_error("undefined reference to `%s', which a directive includes",
                   shown_name(link, symbol));
  }
}
