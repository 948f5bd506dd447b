/* The symbols that the command line, the scripts and the linker itself use and define. */
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "support/input_file.h"

#define START_PREFIX "__start_"
#define STOP_PREFIX "__stop_"

static struct symbol *named(struct link *link, const char *name) {
  return intern_symbol(link, string_of(name));
}

static struct symbol *add_root(struct link *link, const char *name) {
  struct symbol *symbol = named(link, name);
  symbol->is_seen_outside_ir = true;
  VECTOR_PUSH(&link->roots, symbol);
  return symbol;
}

static void want_symbols(struct link *link, const struct string_list *names) {
  for (size_t i = 0; i < names->count; i++) {
    struct symbol *symbol = add_root(link, names->items[i]);
    symbol->is_referenced = symbol->is_strongly_referenced = true;
  }
}

static void want_operands(struct link *link, const struct expression *expression) {
  if (!expression)
    return;
  if (expression->operation == OP_SYMBOL)
    add_root(link, expression->name)->is_strongly_referenced = true;
  for (size_t i = 0; i < COUNT_OF(expression->operands); i++)
    want_operands(link, expression->operands[i]);
}

/* An assignment that may use the symbol's own definition must not keep it out of the link. */
static bool mentions(const struct expression *expression, const char *name) {
  if (!expression)
    return false;
  return (expression->name && same_text(expression->name, name)) ||
         mentions(expression->operands[0], name) || mentions(expression->operands[1], name) ||
         mentions(expression->operands[2], name);
}

static void mark_statement(struct link *link, struct statement *statement, void *context) {
  (void)context;
  const struct assignment *assignment = &statement->assignment;
  if (statement->kind == STATEMENT_ASSIGNMENT && !assignment->is_provided) {
    want_operands(link, assignment->value);
    if (assignment->name && !mentions(assignment->value, assignment->name))
      named(link, assignment->name)->is_assigned = true;
  } else if (statement->kind == STATEMENT_ASSERTION) {
    want_operands(link, statement->assertion);
  } else if (statement->kind == STATEMENT_DATA) {
    want_operands(link, statement->data.value);
  } else if (statement->kind == STATEMENT_OUTPUT) {
    want_operands(link, statement->output->description.address);
    want_operands(link, statement->output->description.load_address);
  }
}

static void mark_retained(struct link *link, const char *path) {
  struct input_file file;
  struct string text;
  struct error error;
  if (!text_input_open(&file, path, &text, &error))
    fatal("%s: %s", path, error.message);
  for (const char *at = text.data; *(at += strspn(at, " \t\r\n"));) {
    struct string word = {at, strcspn(at, " \t\r\n")};
    named(link, arena_copy_string(link_arena(link), word))->is_retained = true;
    at += word.length;
  }
}

const char *entry_name(const struct link *link) {
  return link->settings->entry ? link->settings->entry : link->script.entry;
}

void mark_given_symbols(struct link *link) {
  const struct settings *settings = link->settings;
  struct arena *arena = link_arena(link);
  want_symbols(link, &settings->undefined);
  want_symbols(link, &settings->required);
  want_symbols(link, &link->script.externs);
  if (entry_name(link))
    add_root(link, entry_name(link))->is_strongly_referenced = true;
  add_root(link, settings->init_function);
  add_root(link, settings->fini_function);
  for (size_t i = 0; i < settings->wrapped.count; i++) {
    const char *name = settings->wrapped.items[i];
    struct symbol *symbol = named(link, name);
    symbol->is_wrapped = symbol->is_seen_outside_ir = true;
    named(link, arena_printf(arena, "__real_%s", name))->is_wrapped = true;
    named(link, arena_printf(arena, "__wrap_%s", name))->is_seen_outside_ir = true;
  }
  for (size_t i = 0; i < settings->traced.count; i++)
    named(link, settings->traced.items[i])->is_traced = true;
  for (size_t i = 0; i < settings->ignored_undefined.count; i++)
    named(link, settings->ignored_undefined.items[i])->may_stay_undefined = true;
  if (settings->retained_symbols_file)
    mark_retained(link, settings->retained_symbols_file);
  visit_statements(link, mark_statement, NULL);
}

static bool lacks_definition(const struct symbol *symbol) {
  if (!symbol || symbol_is_ours(symbol))
    return false;
  return symbol->is_referenced || symbol->is_strongly_referenced ||
         (symbol->state == SYMBOL_UNDEFINED && symbol->is_seen_by_library);
}

static void define(struct link *link, struct symbol *symbol, unsigned visibility) {
  symbol->state = SYMBOL_DEFINED;
  symbol->file = link->internal;
  symbol->binding = STB_GLOBAL;
  symbol->type = STT_NOTYPE;
  symbol->section = NULL;
  symbol->index = 0;
  symbol->value = symbol->size = 0;
  if (visibility != STV_DEFAULT && !symbol_is_hidden(symbol))
    symbol->other = (uint8_t)visibility;
  symbol->is_forced_local |= visibility == STV_HIDDEN && !is_relocatable(link);
}

static void define_assigned(struct link *link, struct statement *statement, void *context) {
  struct assignment *assignment = &statement->assignment;
  if (statement->kind != STATEMENT_ASSIGNMENT || !assignment->name || assignment->symbol)
    return;
  struct symbol *symbol = assignment->is_provided ? find_symbol(link, string_of(assignment->name))
                                                  : named(link, assignment->name);
  if (assignment->is_provided && (!lacks_definition(symbol) || symbol->is_assigned))
    return;
  if (symbol->state == SYMBOL_DEFINED && symbol->file != link->internal) {
    struct symbol *copy = arena_copy(link_arena(link), symbol, sizeof *symbol);
    assignment->overridden = copy;
    VECTOR_PUSH(&link->roots, copy);
  }
  define(link, symbol, assignment->is_hidden ? STV_HIDDEN : STV_DEFAULT);
  symbol->is_assigned = true;
  symbol->assignment = NULL;
  assignment->symbol = symbol;
  if (assignment->is_provided)
    want_operands(link, assignment->value);
  *(bool *)context = true;
}

struct symbol *provide_symbol(struct link *link, const char *name, struct input_section *section,
                              uint64_t offset) {
  struct symbol *symbol = find_symbol(link, string_of(name));
  if (!section || !lacks_definition(symbol))
    return NULL;
  define(link, symbol, STV_HIDDEN);
  symbol->section = section;
  symbol->value = offset;
  return symbol;
}

static void find_boundaries(struct link *link) {
  for (size_t i = 0; i < link->symbols.count; i++) {
    struct symbol *symbol = link->symbols.items[i];
    if (!lacks_definition(symbol) || symbol->name[0] != '_' || symbol->name[1] != '_')
      continue;
    bool is_end = starts_with(symbol->name, STOP_PREFIX);
    if (!is_end && !starts_with(symbol->name, START_PREFIX))
      continue;
    const char *section = symbol->name + strlen(is_end ? STOP_PREFIX : START_PREFIX);
    VECTOR_PUSH(&link->boundaries, (struct boundary){symbol, section, is_end});
    symbol->is_notable = true;
  }
}

/* Until layout, such a symbol only has to lie in some section, so that it is not absolute. */
static struct symbol *provide_floating(struct link *link, const char *name) {
  return link->script.outputs.count
             ? provide_symbol(link, name, &link->script.outputs.items[0]->anchor, 0)
             : NULL;
}

void define_linker_symbols(struct link *link) {
  visit_statements(link, mark_statement, NULL); /* Inputs may have added statements. */
  for (bool has_defined = true; has_defined;) {
    has_defined = false;
    visit_statements(link, define_assigned, &has_defined);
  }
  if (is_relocatable(link))
    return;
  struct synthetic_sections *made = &link->synthetic;
  struct input_section *got_base = link->target->got_base_is_plt_got ? made->plt_got : made->got;
  struct symbol *got = provide_symbol(link, "_GLOBAL_OFFSET_TABLE_", got_base, 0);
  if (got) {
    got->type = STT_OBJECT;
    link->uses_got_base = true;
  }
  if (made->dynamic)
    named(link, "_DYNAMIC")->is_referenced = true;
  struct symbol *dynamic = provide_symbol(link, "_DYNAMIC", made->dynamic, 0);
  if (dynamic)
    dynamic->type = STT_OBJECT;
  provide_symbol(link, "__GNU_EH_FRAME_HDR", made->frame_index, 0);
  link->header_symbol = provide_floating(link, "__ehdr_start");
  link->tls_base_symbol = provide_floating(link, "_TLS_MODULE_BASE_");
  if (link->tls_base_symbol)
    link->tls_base_symbol->type = STT_TLS;
  find_boundaries(link);
}

void bind_boundaries(struct link *link) {
  for (size_t i = 0; i < link->boundaries.count; i++) {
    struct boundary *boundary = &link->boundaries.items[i];
    struct symbol *symbol = boundary->symbol;
    struct output_section *output = find_output_section(link, boundary->section_name);
    symbol->is_notable = false;
    if (!output || !output->has_inputs)
      continue;
    define(link, symbol, (unsigned)link->settings->boundary_visibility);
    symbol->section = &output->anchor;
    symbol->is_preemptible = is_shared(link) && symbol_visibility(symbol) == STV_DEFAULT;
    symbol->is_exported =
        link->is_dynamic && !symbol_is_hidden(symbol) &&
        (is_shared(link) || link->settings->exports_all || symbol->is_seen_by_library);
  }
}

static void move_to(struct symbol *symbol, const struct segment *segment, uint64_t address) {
  if (!symbol || !segment->sections.count)
    return;
  symbol->section = &segment->sections.items[0]->anchor;
  symbol->value = address - section_address(symbol->section);
}

void update_linker_symbols(struct link *link) {
  for (size_t i = 0; i < link->boundaries.count; i++) {
    const struct boundary *boundary = &link->boundaries.items[i];
    if (boundary->is_end && boundary->symbol->file == link->internal)
      boundary->symbol->value = boundary->symbol->section->output->size;
  }
  bool has_found_header = false;
  uint64_t header_address = 0;
  for (size_t i = 0; i < link->segments.count; i++) {
    const struct segment *segment = &link->segments.items[i];
    if (segment->header.type == PT_LOAD && segment->has_file_header) {
      has_found_header = true;
      header_address = segment->header.address;
    }
    if (has_found_header && segment->sections.count) {
      move_to(link->header_symbol, segment, header_address);
      has_found_header = false;
    }
    /* In a program, offsets from this symbol have been turned into ones from the thread pointer. */
    if (segment->header.type == PT_TLS)
      move_to(link->tls_base_symbol, segment,
              is_executable(link) ? link->thread_pointer : link->tls_address);
  }
}
