/* Directives that define symbols and describe them. */
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"
#include "support/bits.h"
#include "support/diagnostics.h"

struct symbol *expect_symbol(struct assembler *as) {
  struct string name;
  if (!expect_name(as, &name))
    return NULL;
  struct symbol *symbol = symbol_named(as, name);
  symbol->flags &= ~SYMBOL_WEAK_TARGET;
  return symbol;
}

struct symbol *next_listed_symbol(struct assembler *as, const struct symbol *previous) {
  return !previous || (take(as, ',') && !at_statement_end(as)) ? expect_symbol(as) : NULL;
}

void directive_binding(struct assembler *as, int binding) {
  for (struct symbol *symbol = NULL; (symbol = next_listed_symbol(as, symbol));) {
    if (symbol->binding != STB_WEAK && symbol->binding != STB_GNU_UNIQUE)
      symbol->binding = (uint8_t)binding;
    if (binding == STB_LOCAL)
      symbol->flags |= SYMBOL_DECLARED_LOCAL;
    else
      symbol_list(as, symbol);
  }
}

enum assignment { REDEFINABLE, ONCE, FORMULA };

static void assign(struct assembler *as, struct string name, enum assignment how) {
  peek(as);
  const char *text = as->pos;
  struct expression value;
  if (!parse_expression(as, &value))
    return;
  if (value.kind == EXPRESSION_WIDE) {
    error_at_text(as, text, "a symbol cannot hold a number of more than 64 bits");
    return;
  }
  if (string_is(name, ".")) {
    move_origin(as, &value, 0);
    return;
  }
  struct symbol *symbol = symbol_named(as, name);
  if (how != REDEFINABLE)
    symbol->flags &= ~SYMBOL_REDEFINABLE;
  if (!(symbol = symbol_to_define(as, name)))
    return;
  if (how == FORMULA && value.kind != EXPRESSION_REGISTER)
    symbol_assign_formula(as, symbol, &value, text);
  else
    symbol_assign(as, symbol, &value);
  if (how == REDEFINABLE)
    symbol->flags |= SYMBOL_REDEFINABLE;
}

void read_assignment(struct assembler *as, struct string name) {
  as->pos++;
  assign(as, name, take(as, '=') ? FORMULA : REDEFINABLE);
}

static void directive_set(struct assembler *as, int how) {
  struct string name;
  if (expect_name(as, &name) && expect(as, ','))
    assign(as, name, (enum assignment)how);
}

void define_command_line_symbols(struct assembler *as) {
  for (size_t i = 0; i < options.definitions.count; i++) {
    const char *definition = options.definitions.items[i];
    const char *equals = strchr(definition, '=');
    uint64_t value;
    if (!parse_number(equals + 1, 0, &value))
      report_error("--defsym %s: the value is not a number", definition);
    struct symbol *symbol = symbol_named(as, string_between(definition, equals));
    symbol->kind = SYMBOL_CONSTANT;
    symbol->value = (int64_t)value;
    symbol->flags |= SYMBOL_REDEFINABLE;
  }
}

bool read_storage(struct assembler *as, struct storage *storage, enum alignment_unit unit) {
  enum { LARGEST_POWER = 31 };
  *storage = (struct storage){.symbol = expect_symbol(as)};
  take(as, ',');
  if (!storage->symbol || !parse_constant(as, &storage->size) ||
      (take(as, ',') && !parse_constant(as, &storage->alignment)))
    return false;
  struct symbol *symbol = storage->symbol;
  bool is_too_aligned = unit == ALIGNMENT_AS_POWER && (uint64_t)storage->alignment > LARGEST_POWER;
  if (unit == ALIGNMENT_AS_POWER && !is_too_aligned)
    storage->alignment = INT64_C(1) << storage->alignment;
  if (storage->size < 0)
    error_in_statement(as, "the size is negative");
  else if (is_too_aligned)
    error_in_statement(as, "the alignment is a power of two, from 0 to %d", LARGEST_POWER);
  else if (storage->alignment && !is_power_of_two((uint64_t)storage->alignment))
    error_in_statement(as, "alignment not a power of 2");
  else if (symbol->kind != SYMBOL_COMMON)
    storage->symbol = symbol_to_define(as, symbol->name);
  if (as->statement_failed)
    return false;
  symbol = storage->symbol;
  if (symbol->kind == SYMBOL_COMMON && symbol->size->kind == SYMBOL_CONSTANT &&
      symbol->size->value != storage->size) {
    warn_in_statement(as, "size of \"%.*s\" is already %lld; not changing to %lld",
                      STRING_ARGUMENTS(symbol->name), (long long)symbol->size->value,
                      (long long)storage->size);
    return true;
  }
  const struct expression size = constant_expression(storage->size);
  symbol->size = symbol_for_expression(as, &size);
  if (symbol->type != STT_TLS)
    symbol->type = STT_OBJECT;
  return true;
}

/* Such storage comes after whatever the section holds in its first subsection. */
static void reserve(struct assembler *as, const struct storage *storage, struct section *section) {
  struct subsection *home = as->subsection;
  subsection_enter(as, subsection_of(as, section, 1));
  if (storage->alignment)
    emit_alignment(as, (struct alignment){.power = lowest_set_bit((uint64_t)storage->alignment)});
  symbol_place_here(as, storage->symbol);
  emit_fill(as, (uint64_t)storage->size, 0, 1);
  subsection_enter(as, home);
}

void declare_common(struct assembler *as, const struct storage *storage) {
  enum { LARGEST_NATURAL_ALIGNMENT = 16 };
  struct symbol *symbol = storage->symbol;
  int64_t natural = 1;
  while (natural < storage->size && natural < LARGEST_NATURAL_ALIGNMENT)
    natural *= 2;
  if (symbol->binding == STB_WEAK)
    error_in_statement(as, "symbol `%.*s' can not be both weak and common",
                       STRING_ARGUMENTS(symbol->name));
  symbol->kind = SYMBOL_COMMON;
  symbol->value = storage->alignment ? storage->alignment : natural;
  if (symbol->binding == STB_LOCAL)
    symbol->binding = STB_GLOBAL;
  symbol_list(as, symbol);
}

struct symbol *read_common(struct assembler *as, struct section *local_home) {
  struct storage storage;
  if (!read_storage(as, &storage, ALIGNMENT_IN_BYTES))
    return NULL;
  struct symbol *symbol = storage.symbol;
  if ((symbol->flags & SYMBOL_DECLARED_LOCAL) && symbol->binding == STB_LOCAL) {
    reserve(as, &storage, local_home);
    return NULL;
  }
  declare_common(as, &storage);
  return symbol;
}

static void directive_common(struct assembler *as, int unused) {
  (void)unused;
  read_common(as, as->sections.bss);
}

static void directive_lcomm(struct assembler *as, int unused) {
  enum { LARGEST_NATURAL_ALIGNMENT = 8 };
  (void)unused;
  struct storage storage;
  if (!read_storage(as, &storage, ALIGNMENT_IN_BYTES))
    return;
  if (!storage.alignment && storage.size)
    storage.alignment = (int64_t)min_u64(UINT64_C(1) << (bit_width((uint64_t)storage.size) - 1),
                                         LARGEST_NATURAL_ALIGNMENT);
  reserve(as, &storage, as->sections.bss);
}

/* .weakref ALIAS, TARGET */
static void directive_weakref(struct assembler *as, int unused) {
  (void)unused;
  struct string alias_name;
  struct string target_name;
  if (!expect_name(as, &alias_name) || !expect(as, ',') || !expect_name(as, &target_name))
    return;
  struct symbol *alias = symbol_to_define(as, alias_name);
  if (!alias)
    return;
  bool is_new = !symbol_find(as, target_name);
  const struct expression target = symbol_expression(symbol_named(as, target_name), 0);
  if (is_new)
    target.left->flags |= SYMBOL_WEAK_TARGET;
  alias->flags |= SYMBOL_WEAK_REFERENCE | SYMBOL_OMITTED;
  symbol_assign(as, alias, &target);
}

const struct directive symbol_directives[] = {
    {".globl", directive_binding, STB_GLOBAL},
    {".global", directive_binding, STB_GLOBAL},
    {".xdef", directive_binding, STB_GLOBAL},
    {".weak", directive_binding, STB_WEAK},
    /* Whatever is not defined is external. */
    {".extern", directive_ignore, 0},
    {".xref", directive_ignore, 0},
    {".set", directive_set, REDEFINABLE},
    {".equ", directive_set, REDEFINABLE},
    {".lsym", directive_set, REDEFINABLE},
    {".equiv", directive_set, ONCE},
    {".eqv", directive_set, FORMULA},
    {".comm", directive_common, 0},
    {".common", directive_common, 0},
    {".common.s", directive_common, 0},
    {".lcomm", directive_lcomm, 0},
    {".weakref", directive_weakref, 0},
    {0},
};
