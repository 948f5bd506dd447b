/* Which of the definitions of a name wins. Only this file changes a global symbol's definition
   while the inputs are read. */
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

/* The bits of st_other that are not the visibility, such as the mark of a calling convention. */
static uint8_t machine_bits(uint8_t other) { return (uint8_t)(other - ELF64_ST_VISIBILITY(other)); }

void demand_symbol(struct link *link, struct symbol *symbol) {
  if (!symbol->is_strongly_referenced && symbol->state == SYMBOL_UNDEFINED)
    VECTOR_PUSH(&link->resolution.demanded, symbol);
  symbol->is_strongly_referenced = true;
}

void demand_for_library(struct link *link, struct symbol *symbol, struct input *library) {
  if (!symbol->is_needed_by_library && symbol->state == SYMBOL_UNDEFINED)
    VECTOR_PUSH(&link->resolution.demanded, symbol);
  symbol->is_needed_by_library = true;
  if (!symbol->file)
    symbol->file = library;
}

void add_reference(struct link *link, struct symbol *symbol, struct input *input, uint32_t index,
                   bool is_strong) {
  const struct symbol_key *key = &input->keys[index - input->first_global];
  if (symbol->state == SYMBOL_SHARED && symbol_visibility(symbol) != STV_DEFAULT) {
    /* This reference has ruled the library's definition out. */
    symbol->state = SYMBOL_UNDEFINED;
    symbol->rank = RANK_NONE;
    symbol->file = NULL;
    VECTOR_PUSH(&link->resolution.demanded, symbol);
  }
  if (symbol->state == SYMBOL_UNDEFINED &&
      (!symbol->file || (is_strong && !symbol->is_strongly_referenced))) {
    symbol->file = input;
    symbol->index = index;
    symbol->type = stored_symbol(input, index).type;
  }
  if (!symbol_is_ours(symbol))
    symbol->other |= machine_bits(key->other);
  symbol->is_referenced = true;
  if (is_strong)
    demand_symbol(link, symbol);
}

void restrict_visibility(struct symbol *symbol, unsigned visibility) {
  unsigned known = symbol_visibility(symbol);
  if (visibility != STV_DEFAULT && (known == STV_DEFAULT || visibility < known))
    symbol->other = (uint8_t)(machine_bits(symbol->other) | visibility);
}

/* An object's type, size and place are read later, for the winners only. */
static void take(struct symbol *symbol, const struct definition *definition) {
  static const uint8_t states[] = {
      [RANK_SHARED] = SYMBOL_SHARED,  [RANK_PROVIDED] = SYMBOL_DEFINED,
      [RANK_WEAK] = SYMBOL_DEFINED,   [RANK_COMMON] = SYMBOL_COMMON,
      [RANK_STRONG] = SYMBOL_DEFINED, [RANK_ASSIGNED] = SYMBOL_DEFINED,
  };
  symbol->state = states[definition->rank];
  symbol->rank = (uint8_t)definition->rank;
  symbol->file = definition->file;
  symbol->index = definition->index;
  symbol->binding = definition->binding;
  symbol->other = (uint8_t)(machine_bits(definition->other) | symbol_visibility(symbol));
  if (UNLIKELY(definition->versioned_name)) {
    symbol->name = definition->versioned_name;
    symbol->has_version_suffix = true;
  }
}

static void take_shared(struct symbol *symbol, const struct definition *definition) {
  struct elf_symbol stored = stored_symbol(definition->file, definition->index);
  uint8_t referenced_bits = machine_bits(symbol->other);
  take(symbol, definition);
  symbol->other |= referenced_bits;
  symbol->type = stored.type == STT_GNU_IFUNC ? STT_FUNC : stored.type;
  symbol->size = stored.size;
  symbol->value = 0;
}

/* A common symbol has the greatest size and alignment of all that it has met. */
static bool take_common(struct link *link, struct symbol *symbol,
                        const struct definition *definition) {
  struct elf_symbol stored = stored_symbol(definition->file, definition->index);
  bool is_first = symbol->state != SYMBOL_COMMON;
  if (is_first) {
    VECTOR_PUSH(&link->commons, symbol);
    VECTOR_PUSH(&link->resolution.demanded, symbol);
  }
  symbol->value = is_first ? stored.value : max_u64(symbol->value, stored.value);
  if (!is_first && stored.size <= symbol->size)
    return false;
  take(symbol, definition);
  symbol->size = stored.size;
  symbol->type = stored.type == STT_TLS ? STT_TLS : STT_OBJECT;
  return true;
}

/* A library's variable may itself have been a common symbol, and its code uses all of it. */
static void grow_for_library(struct symbol *common, const struct input *library, uint32_t index) {
  struct elf_symbol stored = stored_symbol(library, index);
  if (stored.binding == STB_WEAK || stored.type == STT_FUNC || stored.type == STT_GNU_IFUNC)
    return;
  common->size = max_u64(common->size, stored.size);
  common->value = max_u64(common->value, library_alignment(library, &stored));
}

/* A common symbol yields to a library's initialised variable, whichever comes first. */
static bool meet_common_and_shared(struct link *link, struct symbol *symbol,
                                   const struct definition *definition) {
  bool is_common = definition->rank == RANK_COMMON;
  const struct input *library = is_common ? symbol->file : definition->file;
  uint32_t index = is_common ? symbol->index : definition->index;
  bool is_visible = symbol_visibility(symbol) == STV_DEFAULT;
  if (is_visible && library_overrides_common(library, index)) {
    symbol->is_referenced = symbol->is_strongly_referenced = true;
    if (!is_common)
      take_shared(symbol, definition);
    return !is_common;
  }
  if (is_common)
    take_common(link, symbol, definition);
  if (is_visible)
    grow_for_library(symbol, library, index);
  return is_common;
}

void withdraw_definition(struct symbol *symbol) {
  symbol->state = SYMBOL_UNDEFINED;
  symbol->rank = RANK_NONE;
}

void withdraw_common(struct symbol *symbol) {
  withdraw_definition(symbol);
  symbol->is_referenced = symbol->is_strongly_referenced = true;
  symbol->value = 0;
}

static void warn_of_common(struct link *link, const struct symbol *symbol,
                           const struct definition *definition) {
  const char *format =
      definition->rank != RANK_COMMON ? "%s: definition of `%s' overriding common from %s"
      : symbol->rank == RANK_COMMON   ? "%s: multiple common of `%s'; the previous one is in %s"
                                      : "%s: common of `%s' overridden by definition from %s";
  if (link->settings->warns_common && !link->resolution.is_repeated)
    link_warning(link, format, input_name(link, definition->file), shown_name(link, symbol),
                 input_name(link, symbol->file));
}

struct stored_place {
  uint32_t section;
  uint64_t value;
};

static struct stored_place place_in(const struct input *file, uint32_t index) {
  struct elf_symbol stored = stored_symbol(file, index);
  return (struct stored_place){elf_symbol_section(&file->table, index, &stored), stored.value};
}

bool is_same_stored_place(const struct input *first, uint32_t first_index,
                          const struct input *second, uint32_t second_index) {
  struct stored_place a = place_in(first, first_index);
  struct stored_place b = place_in(second, second_index);
  return first->kind != INPUT_IR && second->kind != INPUT_IR && a.value == b.value &&
         a.section == b.section && (first == second || !a.section);
}

void report_duplicate(struct link *link, const struct symbol *symbol, struct input *file,
                      uint32_t index) {
  bool is_borrowed = symbol->file->is_symbols_only || file->is_symbols_only;
  if (link->settings->allows_duplicates ||
      (is_borrowed && !link->settings->rejects_absolute_duplicates))
    return;
  struct stored_place first = place_in(symbol->file, symbol->index);
  struct stored_place second = place_in(file, index);
  report_error("%s: multiple definition of `%s'; %s: first defined here",
               describe_place(link, file, second.section, second.value), shown_name(link, symbol),
               describe_place_briefly(link, symbol->file, first.section, first.value));
  quote_source(file, second.section, second.value);
  quote_source(symbol->file, first.section, first.value);
}

/* Of two objects' definitions of one rank the first stays. But ".symver f, f@@V" leaves both names
   in the object, and the one with the version is meant. */
static bool meet_equal(struct link *link, struct symbol *symbol,
                       const struct definition *definition) {
  if (definition->rank == RANK_WEAK && !definition->versioned_name)
    return false;
  bool is_other_version = definition->versioned_name && symbol->has_version_suffix &&
                          !same_text(definition->versioned_name, symbol->name);
  if (!is_same_stored_place(symbol->file, symbol->index, definition->file, definition->index) ||
      is_other_version) {
    if (definition->rank == RANK_STRONG)
      report_duplicate(link, symbol, definition->file, definition->index);
    return false;
  }
  if (definition->versioned_name)
    take(symbol, definition);
  return definition->versioned_name;
}

static bool ranks_are(enum rank a, enum rank b, enum rank lower, enum rank higher) {
  return (a == lower && b == higher) || (a == higher && b == lower);
}

bool offer_definition(struct link *link, struct symbol *symbol,
                      const struct definition *definition) {
  enum rank held = symbol->rank;
  enum rank offered = definition->rank;
  if (UNLIKELY(held == RANK_COMMON || offered == RANK_COMMON)) {
    if (ranks_are(held, offered, RANK_SHARED, RANK_COMMON))
      return meet_common_and_shared(link, symbol, definition);
    if (held == offered || ranks_are(held, offered, RANK_COMMON, RANK_STRONG))
      warn_of_common(link, symbol, definition);
    if (offered == RANK_COMMON)
      return held <= RANK_COMMON && take_common(link, symbol, definition);
  }
  if (offered == held && (held == RANK_WEAK || held == RANK_STRONG))
    return meet_equal(link, symbol, definition);
  if (offered <= held || (offered == RANK_SHARED && symbol_visibility(symbol) != STV_DEFAULT))
    return false;
  (offered == RANK_SHARED ? take_shared : take)(symbol, definition);
  return true;
}

/* What the options have said of a symbol stays. So do its visibility and its being excluded, of
   which the compiled code may no longer tell. */
static void forget_symbol(struct link *link, struct symbol *symbol, void *context) {
  (void)link, (void)context;
  bool is_plain = symbol->name[symbol->name_length] == '@' || !symbol->has_version_suffix;
  *symbol = (struct symbol){
      .name = symbol->name,
      .name_length = symbol->name_length,
      .has_version_suffix = !is_plain,
      .binding = STB_GLOBAL,
      .other = (uint8_t)symbol_visibility(symbol),
      .is_traced = symbol->is_traced,
      .is_wrapped = symbol->is_wrapped,
      .is_retained = symbol->is_retained,
      .may_stay_undefined = symbol->may_stay_undefined,
      .is_excluded = symbol_is_ours(symbol) && symbol->file->is_excluded,
      .is_settled =
          symbol_is_ours(symbol) || symbol->is_strongly_referenced || symbol->is_needed_by_library,
  };
}

void forget_resolution(struct link *link) {
  for_each_symbol(link, &link->symbols, forget_symbol, NULL);
  link->commons.count = link->roots.count = link->resolution.demanded.count = 0;
  link->resolution.entered_uses = link->resolution.entered_assignments = 0;
  link->resolution.is_repeated = true;
  for (size_t i = 0; i < link->libraries.count; i++)
    link->libraries.items[i]->is_resolved = false;
}
