/* Sections, linkage and visibility, and the end of the unit, when all of those are known. */
#include "cc/generate/internal.h"

struct generator *start_generating(struct program *program, struct writer *out) {
  struct generator *generator = ARENA_NEW(&program->unit->arena, struct generator);
  generator->unit = program->unit;
  generator->program = program;
  generator->out = generator->file = out;
  write_text(out, "\t.file ");
  write_quoted(out, string_of(path_base_name(program->unit->path)));
  write_char(out, '\n');
  return generator;
}

void require_symbol(struct generator *generator, struct symbol *symbol) {
  if (!symbol->is_needed)
    VECTOR_PUSH(&generator->needed, symbol);
  symbol->is_needed = true;
}

static bool is_defined_here(const struct symbol *symbol) {
  return (symbol->is_defined || symbol->is_tentative || symbol->attributes.alias) &&
         !(symbol->attributes.flags & ATTRIBUTE_WEAKREF);
}

static enum visibility visibility_of(const struct generator *generator,
                                     const struct symbol *symbol) {
  if (symbol->attributes.visibility || !is_defined_here(symbol))
    return symbol->attributes.visibility;
  return generator->unit->settings.visibility;
}

/* Whether the definition is sure to be in the same executable or library as this code. */
bool is_fixed_in_module(const struct generator *generator, const struct symbol *symbol) {
  if (symbol->attributes.flags & (ATTRIBUTE_WEAKREF | ATTRIBUTE_INDIRECT_FUNCTION) ||
      (symbol->attributes.flags & ATTRIBUTE_WEAK && !is_defined_here(symbol)))
    return false;
  enum visibility visibility = visibility_of(generator, symbol);
  return symbol->storage == STORAGE_INTERNAL || visibility == VISIBILITY_HIDDEN ||
         visibility == VISIBILITY_INTERNAL ||
         (is_defined_here(symbol) && generator->unit->settings.code_model != CODE_FOR_LIBRARY);
}

/* Whether code can name the symbol with no GOT. An executable gets copies of libraries' data. */
bool is_reached_directly(const struct generator *generator, const struct symbol *symbol) {
  enum code_model model = generator->unit->settings.code_model;
  if (symbol->is_thread_local)
    return false;
  return is_fixed_in_module(generator, symbol) ||
         (!(symbol->attributes.flags &
            (ATTRIBUTE_WEAK | ATTRIBUTE_WEAKREF | ATTRIBUTE_INDIRECT_FUNCTION)) &&
          (model == CODE_FOR_FIXED_ADDRESS ||
           (model == CODE_FOR_PIE && symbol->type->kind != TYPE_FUNCTION)));
}

/* DESCRIPTION is what follows .section. */
void enter_section(struct generator *generator, const char *description) {
  if (!generator->section || !same_text(generator->section, description))
    emit_format(generator, ".section %s", description);
  generator->section = description;
}

static bool is_all_zeros(const struct static_data *data) {
  for (size_t i = 0; data && i < data->bytes.size; i++)
    if (data->bytes.data[i])
      return false;
  return !data || !data->address_count;
}

struct section_kind {
  const char *name, *flags;
};

static struct section_kind natural_section(const struct generator *generator,
                                           const struct symbol *symbol) {
  const struct type *type = symbol->type;
  while (type->kind == TYPE_ARRAY)
    type = type->base;
  if (type->kind == TYPE_FUNCTION)
    return (struct section_kind){".text", "ax"};
  if (symbol->is_thread_local)
    return (struct section_kind){is_all_zeros(symbol->data) ? ".tbss" : ".tdata", "awT"};
  if (!symbol->is_string &&
      (type->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)) != QUALIFIER_CONST)
    return (struct section_kind){is_all_zeros(symbol->data) ? ".bss" : ".data", "aw"};
  if (symbol->data && symbol->data->address_count &&
      generator->unit->settings.code_model != CODE_FOR_FIXED_ADDRESS)
    return (struct section_kind){".data.rel.ro", "aw"};
  return (struct section_kind){".rodata", "a"};
}

static const char *section_of(const struct generator *generator, const struct symbol *symbol) {
  const struct settings *settings = &generator->unit->settings;
  struct section_kind kind = natural_section(generator, symbol);
  struct arena *arena = &generator->unit->arena;
  if (symbol->attributes.section)
    return arena_printf(arena, "%s,\"%s\"", symbol->attributes.section, kind.flags);
  if (symbol->name &&
      (symbol->type->kind == TYPE_FUNCTION ? settings->function_sections : settings->data_sections))
    return arena_printf(arena, "%s.%s,\"%s\"", kind.name, symbol->link_name.data, kind.flags);
  return kind.name;
}

static void emit_about(struct generator *generator, const char *directive, struct symbol *symbol,
                       const char *rest) {
  write_char(generator->out, '\t');
  write_text(generator->out, directive);
  write_char(generator->out, ' ');
  write_symbol(generator, symbol);
  write_text(generator->out, rest);
  write_char(generator->out, '\n');
}

void begin_symbol(struct generator *generator, struct symbol *symbol) {
  enter_section(generator, section_of(generator, symbol));
  uint32_t alignment = symbol_alignment(symbol);
  if (symbol->type->kind == TYPE_FUNCTION)
    alignment = (uint32_t)max_u64(alignment, generator->unit->settings.function_alignment);
  if (alignment > 1)
    emit_format(generator, ".balign %u", alignment);
  if (symbol->name)
    emit_about(generator, ".type", symbol,
               symbol->type->kind == TYPE_FUNCTION ? ",@function" : ",@object");
  write_symbol(generator, symbol);
  write_text(generator->out, ":\n");
}

static bool is_common(const struct generator *generator, const struct symbol *symbol) {
  uint32_t flags = symbol->attributes.flags;
  return (generator->unit->settings.uses_common || flags & ATTRIBUTE_COMMON) &&
         !(flags & (ATTRIBUTE_NOT_COMMON | ATTRIBUTE_WEAK)) &&
         symbol->storage == STORAGE_EXTERNAL && !symbol->data && !symbol->is_thread_local &&
         !symbol->attributes.section;
}

/* The linker keeps one copy of equal strings. */
static bool write_mergeable_string(struct generator *generator, struct symbol *symbol) {
  struct string text = {(const char *)symbol->data->bytes.data, symbol->data->bytes.size};
  if (symbol->type->base->size > 1 || memchr(text.data, 0, text.length))
    return false;
  enter_section(generator, ".rodata.str1.1,\"aMS\",@progbits,1");
  write_symbol(generator, symbol);
  write_text(generator->out, ":\n\t.string ");
  write_quoted(generator->out, text);
  write_char(generator->out, '\n');
  return true;
}

static void define_variable(struct generator *generator, struct symbol *symbol) {
  if (symbol->is_string && write_mergeable_string(generator, symbol))
    return;
  const struct static_data zeros = {.size = symbol->type->size};
  const struct static_data *data = symbol->data ? symbol->data : &zeros;
  const char *size = arena_printf(&generator->unit->arena, ",%llu", (unsigned long long)data->size);
  if (symbol->name && !symbol->is_in_function)
    describe_static(generator, symbol);
  if (is_common(generator, symbol)) {
    emit_about(generator, ".comm", symbol,
               arena_printf(&generator->unit->arena, "%s,%u", size, symbol_alignment(symbol)));
    return;
  }
  begin_symbol(generator, symbol);
  write_static_data(generator, data);
  if (symbol->name)
    emit_about(generator, ".size", symbol, size);
}

/* The symbol that an asm label gives NAME to, or null. */
static struct symbol *symbol_linked_as(struct generator *generator, struct string name) {
  const struct program *program = generator->program;
  if (!generator->by_link_name.count)
    for (size_t i = program->symbols.count; i-- > 0;)
      name_map_insert(&generator->by_link_name, program->symbols.items[i]->link_name)->pointer =
          program->symbols.items[i];
  const struct name_entry *entry = name_map_find(&generator->by_link_name, name);
  return entry ? entry->pointer : NULL;
}

static void define_alias(struct generator *generator, struct symbol *symbol) {
  const struct name *name = symbol->attributes.alias;
  bool is_weakref = symbol->attributes.flags & ATTRIBUTE_WEAKREF;
  struct symbol *target = name->global ? name->global : symbol_linked_as(generator, name->text);
  if (target && is_defined_here(target))
    require_symbol(generator, target);
  else if (!is_weakref)
    fail_at(generator->unit, symbol->location, "'%s' is an alias of '%s', which is not defined",
            symbol->name->text.data, name->text.data);
  if (symbol->attributes.flags & ATTRIBUTE_INDIRECT_FUNCTION)
    emit_about(generator, ".type", symbol, ",@gnu_indirect_function");
  emit_about(
      generator, is_weakref ? ".weakref" : ".set", symbol,
      arena_printf(&generator->unit->arena, ",%s", (target ? target->link_name : name->text).data));
}

static void add_to_array(struct generator *generator, struct symbol *function, const char *array,
                         unsigned priority) {
  enter_section(generator, priority ? arena_printf(&generator->unit->arena, "%s.%05u,\"aw\"", array,
                                                   priority - 1)
                                    : array);
  emit_text(generator, ".balign 8");
  emit_about(generator, ".quad", function, "");
}

static void declare_linkage(struct generator *generator, struct symbol *symbol) {
  static const char *const directives[] = {NULL, NULL, ".hidden", ".protected", ".internal"};
  if (symbol->attributes.flags & ATTRIBUTE_WEAK)
    emit_about(generator, ".weak", symbol, "");
  else if (is_defined_here(symbol))
    emit_about(generator, ".globl", symbol, "");
  if (directives[visibility_of(generator, symbol)])
    emit_about(generator, directives[visibility_of(generator, symbol)], symbol, "");
}

static void finish_symbol(struct generator *generator, struct symbol *symbol) {
  const struct attributes *attributes = &symbol->attributes;
  if (symbol->storage == STORAGE_EXTERNAL && !(attributes->flags & ATTRIBUTE_WEAKREF))
    declare_linkage(generator, symbol);
  if (attributes->alias)
    define_alias(generator, symbol);
  else if (symbol->body)
    generate_function(generator, symbol->body);
  else if (symbol->is_defined && symbol->type->kind != TYPE_FUNCTION)
    define_variable(generator, symbol);
  if (symbol->is_defined && attributes->flags & ATTRIBUTE_CONSTRUCTOR)
    add_to_array(generator, symbol, ".init_array", attributes->constructor_priority);
  if (symbol->is_defined && attributes->flags & ATTRIBUTE_DESTRUCTOR)
    add_to_array(generator, symbol, ".fini_array", attributes->destructor_priority);
}

static bool must_be_written(const struct symbol *symbol) {
  return is_defined_here(symbol) &&
         (!symbol->is_optional ||
          symbol->attributes.flags &
              (ATTRIBUTE_USED | ATTRIBUTE_CONSTRUCTOR | ATTRIBUTE_DESTRUCTOR));
}

void finish_generating(struct generator *generator) {
  const struct program *program = generator->program;
  /* Variables keep the order of the source, which tables built from sections rely on. */
  for (size_t i = 0; i < program->symbols.count; i++)
    if (must_be_written(program->symbols.items[i]))
      finish_symbol(generator, program->symbols.items[i]);
  for (size_t i = 0; i < generator->needed.count; i++) {
    struct symbol *symbol = generator->needed.items[i];
    if (!symbol->name || symbol->name->global != symbol || !must_be_written(symbol))
      finish_symbol(generator, symbol);
  }
  if (writer_text(&generator->constants).length) {
    enter_section(generator, ".rodata");
    write_string(generator->out, writer_text(&generator->constants));
  }
  for (size_t i = 0; i < program->assembly.count; i++) {
    if (!i)
      enter_section(generator, ".text");
    write_format(generator->out, "%s\n", program->assembly.items[i]);
  }
  generator->section = NULL;
  finish_debug_information(generator);
  enter_section(generator, ".note.GNU-stack,\"\",@progbits");
}
