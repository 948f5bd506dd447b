/* The symbols that the linker defines by itself, if the inputs use them. */
#include "ld/symbols/symbols.h"

#define START_PREFIX "__start_"
#define STOP_PREFIX "__stop_"

bool lacks_definition(const struct symbol *symbol) {
  if (!symbol || symbol->rank >= RANK_PROVIDED)
    return false;
  return symbol->is_referenced || symbol->is_strongly_referenced || symbol->is_used_by_script ||
         (symbol->state == SYMBOL_UNDEFINED && symbol->is_seen_by_library);
}

bool define_in_linker(struct link *link, struct symbol *symbol, enum rank rank,
                      unsigned visibility) {
  struct definition definition = {.rank = rank, .file = link->internal, .binding = STB_GLOBAL};
  bool has_won = offer_definition(link, symbol, &definition);
  if (has_won) {
    symbol->type = STT_NOTYPE;
    symbol->section = NULL;
    symbol->value = symbol->size = 0;
  }
  if (symbol->file == link->internal) {
    restrict_visibility(symbol, visibility);
    symbol->is_forced_local |= visibility == STV_HIDDEN && !is_relocatable(link);
  }
  return has_won;
}

struct symbol *provide_symbol(struct link *link, const char *name, struct input_section *section,
                              uint64_t offset) {
  struct symbol *symbol = find_symbol(link, string_of(name));
  if (!section || !lacks_definition(symbol))
    return NULL;
  define_in_linker(link, symbol, RANK_PROVIDED, STV_HIDDEN);
  symbol->section = section;
  symbol->value = offset;
  return symbol;
}

void find_boundaries(struct link *link) {
  for (size_t i = 0; i < link->symbols.count; i++) {
    struct symbol *symbol = link->symbols.items[i];
    /* A library's own boundaries mark its own section, and do not stand in for the output's. */
    if ((!lacks_definition(symbol) && symbol->state != SYMBOL_SHARED) || symbol->name[0] != '_' ||
        symbol->name[1] != '_')
      continue;
    bool is_end = starts_with(symbol->name, STOP_PREFIX);
    if (!is_end && !starts_with(symbol->name, START_PREFIX))
      continue;
    const char *section = symbol->name + strlen(is_end ? STOP_PREFIX : START_PREFIX);
    VECTOR_PUSH(&link->linker_symbols.boundaries, (struct boundary){symbol, section, is_end});
    symbol->is_boundary = true;
  }
}

/* Until layout, such a symbol only has to lie in some section, so that it is not absolute. */
static struct symbol *provide_floating(struct link *link, const char *name) {
  return link->script.outputs.count
             ? provide_symbol(link, name, &link->script.outputs.items[0]->anchor, 0)
             : NULL;
}

void define_linker_symbols(struct link *link) {
  if (is_relocatable(link))
    return;
  struct synthetic_sections *made = &link->synthetic;
  struct input_section *got_base = link->target->got_base_is_plt_got ? made->plt_got : made->got;
  struct symbol *got = provide_symbol(link, "_GLOBAL_OFFSET_TABLE_", got_base, 0);
  if (got) {
    got->type = STT_OBJECT;
    /* as names it for any use of the GOT. In a static link, only a relocation makes it needed. */
    link->scan.uses_got_base = link->is_dynamic || !link->target->got_base_is_plt_got;
  }
  if (made->dynamic)
    intern_symbol(link, string_of("_DYNAMIC"))->is_referenced = true;
  struct symbol *dynamic = provide_symbol(link, "_DYNAMIC", made->dynamic, 0);
  if (dynamic)
    dynamic->type = STT_OBJECT;
  provide_symbol(link, "__GNU_EH_FRAME_HDR", made->frame_index, 0);
  link->linker_symbols.header = provide_floating(link, "__ehdr_start");
  link->linker_symbols.tls_base = provide_floating(link, "_TLS_MODULE_BASE_");
  if (link->linker_symbols.tls_base)
    link->linker_symbols.tls_base->type = STT_TLS;
  find_boundaries(link);
}

void bind_boundaries(struct link *link) {
  for (size_t i = 0; i < link->linker_symbols.boundaries.count; i++) {
    struct boundary *boundary = &link->linker_symbols.boundaries.items[i];
    struct symbol *symbol = boundary->symbol;
    struct output_section *output = find_output_section(link, boundary->section_name);
    if (!output || !output->has_inputs)
      continue;
    define_in_linker(link, symbol, RANK_PROVIDED, (unsigned)link->settings->boundary_visibility);
    symbol->section = &output->anchor;
    apply_export_rule(link, symbol);
  }
}

static void move_to(struct symbol *symbol, const struct segment *segment, uint64_t address) {
  if (!symbol || !segment->sections.count)
    return;
  symbol->section = &segment->sections.items[0]->anchor;
  symbol->value = address - section_address(symbol->section);
}

void update_linker_symbols(struct link *link) {
  for (size_t i = 0; i < link->linker_symbols.boundaries.count; i++) {
    const struct boundary *boundary = &link->linker_symbols.boundaries.items[i];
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
      move_to(link->linker_symbols.header, segment, header_address);
      has_found_header = false;
    }
    if (segment->header.type == PT_TLS)
      move_to(link->linker_symbols.tls_base, segment,
              is_executable(link) && link->target->rebases_tls_offsets
                  ? link->addresses.thread_pointer
                  : link->addresses.tls_address);
  }
}
