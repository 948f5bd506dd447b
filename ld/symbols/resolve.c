/* Which of the definitions of a name wins. */
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"

enum { PREFETCH_DISTANCE = 8 };

/* A definition replaces one of a lower rank. */
enum rank { RANK_NONE, RANK_IR_GROUP, RANK_WEAK, RANK_COMMON, RANK_STRONG };

static struct symbol *intern_hashed(struct link *link, struct string name, uint64_t hash) {
  struct name_entry *entry = name_map_insert_hashed(&link->symbols_by_name, name, hash);
  if (entry->pointer)
    return entry->pointer;
  struct symbol *symbol = entry->pointer = ARENA_NEW(&link->symbol_arena, struct symbol);
  symbol->name = name.data;
  symbol->name_length = (uint32_t)name.length;
  symbol->binding = STB_GLOBAL;
  VECTOR_PUSH(&link->symbols, symbol);
  return symbol;
}

struct symbol *intern_symbol(struct link *link, struct string name) {
  return intern_hashed(link, name, hash_string(name));
}

/* Such as the mark of a calling convention. */
static uint8_t machine_bits(uint8_t other) { return (uint8_t)(other - ELF64_ST_VISIBILITY(other)); }

void offer_shared_definition(struct link *link, struct symbol *symbol, struct input *library,
                             uint32_t index) {
  symbol->is_seen_by_library = symbol->is_seen_outside_ir = symbol->is_offered_by_library = true;
  if (UNLIKELY(symbol->is_traced))
    report_note("%s: definition of %s", library->path, shown_name(link, symbol));
  if (symbol->state != SYMBOL_UNDEFINED || symbol_visibility(symbol) != STV_DEFAULT)
    return;
  struct elf_symbol stored = stored_symbol(library, index);
  symbol->state = SYMBOL_SHARED;
  symbol->file = library;
  symbol->index = index;
  symbol->type = stored.type == STT_GNU_IFUNC ? STT_FUNC : stored.type;
  symbol->binding = stored.binding;
  symbol->other |= machine_bits(stored.other);
  symbol->size = stored.size;
}

/* The stand-ins for intermediate code mark the members of groups as unique. */
static enum rank rank_of(enum symbol_state state, unsigned binding, const struct input *file) {
  if (state != SYMBOL_DEFINED)
    return state == SYMBOL_COMMON ? RANK_COMMON : RANK_NONE;
  if (binding == STB_GNU_UNIQUE)
    return file->kind == INPUT_IR ? RANK_IR_GROUP : RANK_WEAK;
  return binding == STB_WEAK ? RANK_WEAK : RANK_STRONG;
}

static void take_definition(struct symbol *symbol, struct input *input, uint32_t index) {
  const struct symbol_key *key = &input->keys[index - input->first_global];
  symbol->state = key->state;
  symbol->binding = key->binding;
  symbol->other = (uint8_t)(machine_bits(key->other) | symbol_visibility(symbol));
  symbol->file = input;
  symbol->index = index;
  symbol->name = key->name;
  symbol->has_version_suffix = key->has_version_suffix;
}

static void add_common(struct link *link, struct symbol *symbol, struct input *input,
                       uint32_t index) {
  struct elf_symbol stored = stored_symbol(input, index);
  bool is_first = symbol->state != SYMBOL_COMMON;
  if (is_first)
    VECTOR_PUSH(&link->commons, symbol);
  symbol->value = is_first ? stored.value : max_u64(symbol->value, stored.value);
  if (!is_first && stored.size <= symbol->size)
    return;
  take_definition(symbol, input, index);
  symbol->size = stored.size;
  symbol->type = stored.type == STT_TLS ? STT_TLS : STT_OBJECT;
  symbol->is_large_common = stored.section_field != SHN_COMMON;
}

static void warn_of_common(struct link *link, const struct symbol *symbol,
                           const struct input *input, bool is_common) {
  const char *format = !is_common ? "%s: definition of `%s' overriding common from %s"
                       : symbol->state == SYMBOL_COMMON
                           ? "%s: multiple common of `%s'; the previous one is in %s"
                           : "%s: common of `%s' overridden by definition from %s";
  link_warning(link, format, input_name(link, input), shown_name(link, symbol),
               input_name(link, symbol->file));
}

static void resolve_clash(struct link *link, struct symbol *symbol, struct input *input,
                          uint32_t index) {
  struct input *first = symbol->file;
  struct elf_symbol old = stored_symbol(first, symbol->index);
  struct elf_symbol new = stored_symbol(input, index);
  uint32_t old_section = elf_symbol_section(&first->table, symbol->index, &old);
  uint32_t new_section = elf_symbol_section(&input->table, index, &new);
  bool is_ir = input->kind == INPUT_IR || first->kind == INPUT_IR;
  if (!is_ir && old.value == new.value &&old_section == new_section &&
      (first == input || !new_section)) {
    /* ".symver f, f@@V" leaves both names in the object. */
    if (!symbol->has_version_suffix)
      take_definition(symbol, input, index);
    return;
  }
  bool is_borrowed = input->is_symbols_only || first->is_symbols_only;
  if (link->settings->allows_duplicates ||
      (is_borrowed && !link->settings->rejects_absolute_duplicates))
    return;
  report_error("%s: multiple definition of `%s'; %s: first defined here",
               describe_place(link, input, new_section, new.value), shown_name(link, symbol),
               describe_place_briefly(link, first, old_section, old.value));
  quote_source(input, new_section, new.value);
  quote_source(first, old_section, old.value);
}

static void add_definition(struct link *link, struct symbol *symbol, struct input *input,
                           uint32_t index) {
  const struct symbol_key *key = &input->keys[index - input->first_global];
  enum rank old = rank_of(symbol->state, symbol->binding, symbol->file);
  enum rank new = rank_of(key->state, key->binding, input);
  if (old >= RANK_COMMON && new >= RANK_COMMON && min_u64(old, new) == RANK_COMMON &&
      link->settings->warns_common)
    warn_of_common(link, symbol, input, new == RANK_COMMON);
  if (new == RANK_COMMON && old <= RANK_COMMON)
    add_common(link, symbol, input, index);
  else if (new > old ||
           (new == old && key->has_version_suffix && symbol->file == input &&new != RANK_STRONG))
    take_definition(symbol, input, index);
  else if (new == RANK_STRONG)
    resolve_clash(link, symbol, input, index);
}

/* --wrap sends a reference to NAME to __wrap_NAME, and one to __real_NAME to NAME. */
static struct symbol *unwrap(struct link *link, const struct symbol *symbol) {
  const char *name = symbol->name;
  const struct symbol *real =
      starts_with(name, "__real_") ? find_symbol(link, string_of(name + strlen("__real_"))) : NULL;
  name = real && real->is_wrapped
             ? real->name
             : arena_printf(link_arena(link), "__wrap_%.*s", STRING_ARGUMENTS(symbol_name(symbol)));
  return intern_symbol(link, string_of(name));
}

static void add_reference(struct link *link, struct symbol *symbol, struct input *input,
                          uint32_t index) {
  const struct symbol_key *key = &input->keys[index - input->first_global];
  bool is_strong = key->binding != STB_WEAK;
  if (symbol->state == SYMBOL_UNDEFINED &&
      (!symbol->file || (is_strong && !symbol->is_strongly_referenced))) {
    symbol->file = input;
    symbol->index = index;
    symbol->type = stored_symbol(input, index).type;
    if (key->has_version_suffix && !symbol->has_version_suffix) {
      symbol->name = key->name;
      symbol->has_version_suffix = true;
      VECTOR_PUSH(&link->versioned_references, symbol);
    }
  }
  if (!symbol_is_ours(symbol))
    symbol->other |= machine_bits(key->other);
  symbol->is_referenced = true;
  symbol->is_strongly_referenced |= is_strong;
}

/* The strictest visibility wins. A library cannot satisfy any but the default one. */
static void restrict_visibility(struct symbol *symbol, struct input *input, unsigned visibility) {
  if (symbol_visibility(symbol) == STV_DEFAULT || visibility < symbol_visibility(symbol))
    symbol->other = (uint8_t)(machine_bits(symbol->other) | visibility);
  if (symbol->state == SYMBOL_SHARED) {
    symbol->state = SYMBOL_UNDEFINED;
    symbol->file = input;
  }
}

static void choose_groups(struct link *link, struct input *input) {
  for (struct group *group = input->groups; group < input->groups + input->group_count; group++) {
    if (!group->is_comdat)
      continue;
    struct symbol *signature = group->signature_symbol ? input->symbols[group->signature_symbol]
                                                       : intern_symbol(link, group->signature);
    group->winner = signature->group;
    if (!signature->group)
      signature->group = group;
  }
}

static void intern_globals(struct link *link, struct input *input) {
  uint32_t count = input->symbol_count - input->first_global;
  name_map_reserve(&link->symbols_by_name, link->symbols.count + count);
  for (uint32_t i = 0; i < count; i++) {
    const struct symbol_key *key = &input->keys[i];
    if (i + PREFETCH_DISTANCE < count)
      name_map_prefetch(&link->symbols_by_name, key[PREFETCH_DISTANCE].hash);
    struct symbol *symbol = intern_hashed(link, (struct string){key->name, key->length}, key->hash);
    PREFETCH(symbol);
    input->symbols[input->first_global + i] = symbol;
  }
}

void resolve_object(struct link *link, struct input *input) {
  intern_globals(link, input);
  if (input->group_count)
    choose_groups(link, input);
  for (uint32_t i = input->first_global; i < input->symbol_count; i++) {
    const struct symbol_key *key = &input->keys[i - input->first_global];
    struct symbol *symbol = input->symbols[i];
    if (UNLIKELY(symbol->is_wrapped) && key->state == SYMBOL_UNDEFINED)
      symbol = input->symbols[i] = unwrap(link, symbol);
    if (UNLIKELY(symbol->is_traced))
      report_note("%s: %s %s", input_name(link, input),
                  key->state == SYMBOL_UNDEFINED ? "reference to" : "definition of",
                  shown_name(link, symbol));
    symbol->is_seen_outside_ir |= input->kind != INPUT_IR;
    if (ELF64_ST_VISIBILITY(key->other) != STV_DEFAULT)
      restrict_visibility(symbol, input, ELF64_ST_VISIBILITY(key->other));
    if (key->state != SYMBOL_UNDEFINED && !(key->group && input->groups[key->group - 1].winner))
      add_definition(link, symbol, input, i);
    else if (!input->is_symbols_only)
      add_reference(link, symbol, input, i);
  }
}
