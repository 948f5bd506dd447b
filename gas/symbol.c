/* Making, finding, defining and redefining symbols. */
#include "gas/symbol.h"

#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

/* The labels on either side of the current place that have one number. */
struct numbered_labels {
  struct symbol *previous, *next;
  uint32_t scope; /* The table's `dollar_scope` where `previous` was defined. */
};

void symbol_list(struct assembler *as, struct symbol *symbol) {
  if (symbol->flags & SYMBOL_LISTED)
    return;
  symbol->flags |= SYMBOL_LISTED;
  VECTOR_PUSH(&as->symbols.listed, symbol);
}

struct symbol *symbol_new(struct assembler *as, struct string name) {
  struct symbol *symbol = POOL_NEW(&as->symbols.named, &as->arena, struct symbol);
  symbol->name = name;
  if (name.length && (!is_temporary_name(name) || options.keeps_locals))
    symbol_list(as, symbol);
  return symbol;
}

struct symbol *symbol_with_key(struct assembler *as, const struct symbol_key *key) {
  void **slot = symbol_names_slot(&as->symbols.names, &as->arena, key);
  if (!*slot)
    *slot = symbol_new(as, symbol_key_name(key));
  return *slot;
}

struct symbol *symbol_named(struct assembler *as, struct string name) {
  struct symbol_key key;
  make_symbol_key(&key, name);
  return symbol_with_key(as, &key);
}

struct symbol *symbol_in_source(struct assembler *as, struct string name) {
  struct symbol_key key;
  make_source_key(&key, name);
  return symbol_with_key(as, &key);
}

struct symbol *symbol_find(const struct assembler *as, struct string name) {
  return symbol_names_find(&as->symbols.names, name);
}

static void prepare_to_change(struct assembler *as, const struct symbol *symbol) {
  if (UNLIKELY(symbol->flags & SYMBOL_EVALUATED))
    forget_evaluations(as);
}

void symbol_place_here(struct assembler *as, struct symbol *symbol) {
  prepare_to_change(as, symbol);
  symbol->kind = SYMBOL_LABEL;
  symbol->fragment = as->fragment;
  symbol->value = offset_in_fragment(as);
  if (UNLIKELY(as->fragment->section == as->sections.absolute)) {
    symbol->kind = SYMBOL_CONSTANT;
    symbol->value += (int64_t)as->fragment->address;
  }
}

struct symbol *symbol_here(struct assembler *as) {
  struct symbol *symbol = POOL_NEW(&as->symbols.places, &as->arena, struct symbol);
  symbol_place_here(as, symbol);
  return symbol;
}

struct symbol *symbol_at(struct assembler *as, struct fragment *fragment, uint64_t offset) {
  struct symbol *symbol = ARENA_NEW(&as->arena, struct symbol);
  *symbol = (struct symbol){.kind = SYMBOL_LABEL, .fragment = fragment, .value = (int64_t)offset};
  return symbol;
}

/* An alias takes the type and the size of what it stands for, unless it has its own. */
static void inherit_attributes(struct symbol *alias, const struct expression *expression) {
  if (expression->kind != EXPRESSION_SYMBOL || expression->left->type == STT_SECTION)
    return;
  if (alias->type == STT_NOTYPE)
    alias->type = expression->left->type;
  if (!alias->size)
    alias->size = expression->left->size;
  alias->flags |= expression->left->flags & SYMBOL_SECOND_MODE;
}

static void make_equate(struct assembler *as, struct symbol *symbol,
                        const struct expression *expression) {
  symbol->kind = SYMBOL_EQUATE;
  symbol->equate = ARENA_NEW(&as->arena, struct equate);
  symbol->equate->expression = *expression;
  symbol->equate->location = statement_location(as);
  if (symbol->name.length && !(symbol->flags & SYMBOL_WEAK_REFERENCE))
    VECTOR_PUSH(&as->symbols.equates, symbol);
}

void symbol_assign(struct assembler *as, struct symbol *symbol,
                   const struct expression *expression) {
  prepare_to_change(as, symbol);
  const struct symbol *base = expression->left;
  symbol->value = expression->addend;
  if (expression->kind == EXPRESSION_CONSTANT) {
    symbol->kind = SYMBOL_CONSTANT;
  } else if (expression->kind == EXPRESSION_REGISTER) {
    symbol->kind = SYMBOL_REGISTER;
  } else if (expression->kind == EXPRESSION_SYMBOL && base->kind == SYMBOL_LABEL &&
             !(symbol->flags & SYMBOL_WEAK_REFERENCE) &&
             (symbol->name.length || !base->name.length)) {
    inherit_attributes(symbol, expression);
    symbol->kind = SYMBOL_LABEL;
    symbol->fragment = base->fragment;
    symbol->value = wrapping_add(base->value, expression->addend);
  } else {
    make_equate(as, symbol, expression);
  }
}

void symbol_assign_formula(struct assembler *as, struct symbol *symbol,
                           const struct expression *expression, const char *text) {
  prepare_to_change(as, symbol);
  make_equate(as, symbol, expression);
  symbol->kind = SYMBOL_FORMULA;
  symbol->equate->formula = text;
}

struct symbol *symbol_for_expression(struct assembler *as, const struct expression *expression) {
  if (expression->kind == EXPRESSION_SYMBOL && expression->addend == 0)
    return expression->left;
  struct symbol *symbol = ARENA_NEW(&as->arena, struct symbol);
  symbol_assign(as, symbol, expression);
  return symbol;
}

/* Leaves the old definition to the expressions that hold it, and gives the name a fresh copy. */
static struct symbol *replace_symbol(struct assembler *as, struct symbol *old) {
  struct symbol *symbol = ARENA_NEW(&as->arena, struct symbol);
  *symbol = *old;
  symbol->flags &= ~(SYMBOL_LISTED | SYMBOL_CAPTURED | SYMBOL_EVALUATED);
  if (old->flags & SYMBOL_LISTED)
    symbol_list(as, symbol);
  old->flags |= SYMBOL_OMITTED;
  old->binding = STB_LOCAL;
  struct symbol_key key;
  make_symbol_key(&key, old->name);
  *symbol_names_slot(&as->symbols.names, &as->arena, &key) = symbol;
  return symbol;
}

struct symbol *symbol_to_define(struct assembler *as, struct string name) {
  struct symbol *symbol = symbol_named(as, name);
  if (LIKELY(symbol->kind == SYMBOL_UNDEFINED))
    return symbol;
  if (!(symbol->flags & SYMBOL_REDEFINABLE)) {
    error_in_statement(as, "symbol `%.*s' is already defined", STRING_ARGUMENTS(name));
    return NULL;
  }
  if (symbol->flags & SYMBOL_CAPTURED)
    symbol = replace_symbol(as, symbol);
  symbol->flags &= ~SYMBOL_REDEFINABLE;
  return symbol;
}

static void place_label(struct assembler *as, struct symbol *symbol) {
  symbol_place_here(as, symbol);
  if (UNLIKELY(as->target->after_label))
    as->target->after_label(as, symbol);
}

void define_label(struct assembler *as, const struct symbol_key *key) {
  struct string name = symbol_key_name(key);
  struct symbol *symbol = symbol_with_key(as, key);
  as->symbols.dollar_scope += !is_temporary_name(name);
  if (UNLIKELY(symbol->kind != SYMBOL_UNDEFINED) && !is_label_here(as, symbol))
    symbol = symbol_to_define(as, name);
  if (symbol)
    place_label(as, symbol);
}

static struct numbered_labels *labels_numbered(struct assembler *as, struct string digits) {
  while (digits.length > 1 && digits.data[0] == '0')
    digits = (struct string){digits.data + 1, digits.length - 1};
  struct name_entry *entry = name_map_insert(&as->symbols.numbered_labels, digits);
  if (!entry->pointer)
    entry->pointer = ARENA_NEW(&as->arena, struct numbered_labels);
  return entry->pointer;
}

struct symbol *numbered_label(struct assembler *as, struct string digits, bool is_forward) {
  struct numbered_labels *labels = labels_numbered(as, digits);
  if (!is_forward) {
    if (!labels->previous)
      error_at_text(as, digits.data, "backward reference to unknown label `%.*s:'",
                    STRING_ARGUMENTS(digits));
    return labels->previous;
  }
  if (!labels->next) {
    struct numbered_symbol *next = ARENA_NEW(&as->arena, struct numbered_symbol);
    next->symbol = (struct symbol){.name = digits, .flags = SYMBOL_NUMBERED};
    next->instance =
        labels->previous ? ((struct numbered_symbol *)labels->previous)->instance + 1 : 1;
    labels->next = &next->symbol;
  }
  return labels->next;
}

static bool is_defined_in_scope(struct assembler *as, struct string number) {
  const struct numbered_labels *labels = labels_numbered(as, number);
  return labels->previous && labels->scope == as->symbols.dollar_scope;
}

struct symbol *dollar_label(struct assembler *as, struct string number) {
  return numbered_label(as, number, !is_defined_in_scope(as, number));
}

void define_numbered_label(struct assembler *as, struct string number) {
  if (number.data[number.length - 1] == '$' && is_defined_in_scope(as, number))
    error_in_statement(as, "label `%.*s' is already defined", STRING_ARGUMENTS(number));
  struct symbol *symbol = numbered_label(as, number, true);
  place_label(as, symbol);
  *labels_numbered(as, number) =
      (struct numbered_labels){.previous = symbol, .scope = as->symbols.dollar_scope};
}

static void settle_equate(struct assembler *as, struct symbol *symbol, unsigned depth) {
  struct equate *equate = symbol->equate;
  struct value value;
  const struct expression itself = symbol_expression(symbol, 0);
  if (!evaluate(as, &itself, &value) || value.minus)
    return;
  if (value.plus && value.plus->kind != SYMBOL_LABEL)
    return;
  /* An alias may come before the alias that it names, and needs that one's attributes. */
  struct symbol *base = equate->expression.left;
  if (equate->expression.kind == EXPRESSION_SYMBOL && base->kind == SYMBOL_EQUATE &&
      !(base->flags & SYMBOL_WEAK_REFERENCE) && depth < EXPRESSION_DEPTH_LIMIT)
    settle_equate(as, base, depth + 1);
  if (equate->expression.addend == 0)
    inherit_attributes(symbol, &equate->expression);
  symbol->kind = value.plus ? SYMBOL_LABEL : SYMBOL_CONSTANT;
  symbol->fragment = value.plus ? value.plus->fragment : NULL;
  symbol->value = wrapping_add(value.addend, value.plus ? value.plus->value : 0);
}

static void settle_section_name(struct assembler *as, const struct section *section) {
  struct symbol *symbol = symbol_find(as, section->identity.name);
  if (!symbol || symbol->kind != SYMBOL_UNDEFINED || symbol->binding != STB_LOCAL)
    return;
  symbol->kind = SYMBOL_LABEL;
  symbol->fragment = section->subsections->first;
  symbol->flags |= SYMBOL_OMITTED | SYMBOL_SECTION_NAME;
}

void settle_section_names(struct assembler *as) {
  for (size_t i = 0; i < as->sections.all.count; i++)
    settle_section_name(as, as->sections.all.items[i]);
}

void settle_symbols(struct assembler *as) {
  const struct symbol_list *equates = &as->symbols.equates;
  /* With nothing left to read, a formula keeps the value that it had where it was defined. */
  for (size_t i = 0; i < equates->count; i++)
    if (equates->items[i]->kind == SYMBOL_FORMULA)
      equates->items[i]->kind = SYMBOL_EQUATE;
  forget_evaluations(as);
  for (size_t i = 0; i < equates->count; i++)
    if (equates->items[i]->kind == SYMBOL_EQUATE)
      settle_equate(as, equates->items[i], 0);
}

uint64_t symbol_size(struct assembler *as, const struct symbol *symbol) {
  int64_t size = 0;
  const struct expression expression = symbol_expression(symbol->size, 0);
  if (!symbol->size || evaluate_constant(as, &expression, &size))
    return (uint64_t)size;
  uint32_t location =
      symbol->size->kind == SYMBOL_EQUATE ? symbol->size->equate->location : NO_LOCATION;
  (options.tolerates_bad_sizes ? warn_at : error_at)(
      as, location, ".size expression for %.*s does not evaluate to a constant",
      STRING_ARGUMENTS(symbol->name));
  return 0;
}
