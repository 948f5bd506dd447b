/* Entering an object's groups and global symbols. */
#include "ld/report/messages.h"
#include "ld/symbols/symbols.h"
#include "ld/symbols/versions.h"

#define REAL_PREFIX "__real_"

static void claim_signature(struct group *group, struct symbol *signature) {
  if (!signature->group)
    signature->group = group->winner ? group->winner : group;
  else if (!group->winner)
    group->winner = signature->group;
}

/* A .gnu.linkonce section has its name for a signature. If it defines the symbol that it is named
   after, it also stands for a COMDAT group with that signature. */
static void choose_groups(struct link *link, struct input *input) {
  for (struct group *group = input->groups; group < input->groups + input->group_count; group++) {
    group->winner = NULL;
    if (group->is_comdat && group->signature_symbol)
      claim_signature(group, input->symbols[group->signature_symbol]);
    if (group->is_comdat && group->signature.data)
      claim_signature(group, intern_symbol(link, group->signature));
  }
}

/* --wrap sends a reference to NAME to __wrap_NAME, and one to __real_NAME to NAME. */
static struct symbol *unwrap(struct link *link, const struct symbol *symbol) {
  struct string name = symbol_name(symbol);
  if (string_starts_with(name, REAL_PREFIX)) {
    struct symbol *real = find_symbol(link, string_of(name.data + strlen(REAL_PREFIX)));
    if (real && real->is_wrapped)
      return real;
  }
  return intern_symbol(
      link, string_of(arena_printf(link_arena(link), "__wrap_%.*s", STRING_ARGUMENTS(name))));
}

/* Whether SYMBOL already has a definition that outranks DEFINITION, or equals it, and that may have
   another version. */
static bool has_rival(const struct symbol *symbol, const struct definition *definition) {
  if (symbol->state != SYMBOL_DEFINED || symbol->rank < definition->rank)
    return false;
  if (symbol->has_version_suffix)
    return definition->rank == RANK_WEAK && !same_text(symbol->name, definition->versioned_name);
  return !is_same_stored_place(symbol->file, symbol->index, definition->file, definition->index);
}

/* "f@@V" defines both "f" and "f@V". Its clash with another "f@@V" is reported once, for "f". If
   there already is a plain "f", the two stay apart, since a version script may yet give that
   another version: see check_default_version. */
static void offer_default_version(struct link *link, struct symbol *plain,
                                  const struct definition *definition) {
  struct symbol *symbol =
      intern_versioned_symbol(link, parse_versioned_name(definition->versioned_name));
  if (has_rival(plain, definition))
    definition->file->symbols[definition->index] = symbol;
  else
    offer_definition(link, plain, definition);
  struct definition unnamed = *definition;
  unnamed.versioned_name = NULL;
  if (!is_defined_as_default(symbol) || definition->file->symbols[definition->index] == symbol)
    offer_definition(link, symbol, &unnamed);
}

static void resolve_entry(struct link *link, struct input *input, uint32_t index) {
  const struct symbol_key *key = &input->keys[index - input->first_global];
  struct symbol *symbol = input->symbols[index];
  if (UNLIKELY(input->drops_ir) && same_text(key->name, SLIM_OBJECT_MARK))
    return;
  if (UNLIKELY(symbol->is_wrapped) && key->rank == RANK_NONE)
    symbol = input->symbols[index] = unwrap(link, symbol);
  if (UNLIKELY(symbol->is_traced) && !input->is_resolved)
    report_note("%s: %s %s", input_name(link, input),
                key->rank == RANK_NONE ? "reference to" : "definition of",
                shown_name(link, symbol));
  symbol->is_seen_outside_ir |= input->kind != INPUT_IR;
  /* A duplicate that --allow-multiple-definition passes over has no say in the visibility. */
  bool is_duplicate = key->rank == RANK_STRONG && symbol->rank == RANK_STRONG &&
                      !group_has_lost(input, key->group) && input->kind != INPUT_IR;
  if (ELF64_ST_VISIBILITY(key->other) != STV_DEFAULT && !is_duplicate)
    restrict_visibility(symbol, ELF64_ST_VISIBILITY(key->other));
  if (key->rank == RANK_NONE || group_has_lost(input, key->group)) {
    symbol->has_version_suffix |= key->has_version_suffix && !key->name[key->length];
    if (!input->is_symbols_only)
      add_reference(link, symbol, input, index, key->binding != STB_WEAK);
    return;
  }
  struct definition definition = {key->rank,    input,
                                  index,        key->has_version_suffix ? key->name : NULL,
                                  key->binding, key->other};
  if (UNLIKELY(key->has_version_suffix) && parse_versioned_name(key->name).is_default)
    offer_default_version(link, symbol, &definition);
  else
    offer_definition(link, symbol, &definition);
}

void resolve_object(struct link *link, struct input *input) {
  if (input->has_versioned_names)
    start_using_versions(link);
  intern_globals(link, input);
  if (input->group_count)
    choose_groups(link, input);
  for (uint32_t i = input->first_global; i < input->symbol_count; i++)
    resolve_entry(link, input, i);
  input->is_resolved = true;
}
