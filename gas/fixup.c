/* Deciding what the assembler can fill in and what it must leave to the linker. */
#include "gas/fixup.h"

#include "gas/emit.h"
#include "gas/messages.h"
#include "support/bits.h"
#include "support/sort.h"

static void store_field(struct assembler *as, const struct fixup *fixup, int64_t value) {
  uint8_t *at = fixup->fragment->section->contents + fixup_address(fixup);
  if (fixup->type != FIXUP_DATA && as->target->patch) {
    as->target->patch(as, fixup, value, at);
    return;
  }
  bool is_signed = fixup->flags & (FIXUP_SIGNED | FIXUP_BRANCH);
  if (fixup->size < address_size(as) &&
      !(is_signed ? fits_signed(value, fixup->size * 8U) : fits_field(value, fixup->size)))
    error_at(as, fixup->location, "value of %lld too large for field of %u byte%s",
             (long long)value, fixup->size, fixup->size == 1 ? "" : "s");
  store_uint(at, (uint64_t)value, fixup->size, as->machine->encoding.big_endian);
}

/* A relocation without an addend of its own finds that in its field. */
static void store_addend(struct assembler *as, const struct fixup *fixup,
                         const struct relocation_type *facts, int64_t addend) {
  uint8_t *at = fixup->fragment->section->contents + fixup_address(fixup);
  if (!facts || !as->machine->write_addend || fixup->type == FIXUP_DATA)
    store_field(as, fixup, addend);
  else if (!target_write_addend(as->machine, facts, at, addend))
    error_at(as, fixup->location, "the instruction cannot hold the addend %lld of %s",
             (long long)addend, facts->name);
}

static void add_relocation(struct assembler *as, const struct fixup *fixup, uint32_t type,
                           struct symbol *symbol, int64_t addend) {
  const struct relocation_type *facts = target_relocation(as->machine, type);
  if (symbol && symbol->type != STT_SECTION) {
    if (symbol->kind == SYMBOL_UNDEFINED && (symbol->flags & SYMBOL_NUMBERED))
      error_at(as, fixup->location, "local label `%.*s' is not defined",
               STRING_ARGUMENTS(symbol->name));
    if (facts && relocation_is_thread_local(facts->kind))
      symbol->type = STT_TLS;
    symbol_list(as, symbol);
  }
  if (symbol)
    symbol->flags |= SYMBOL_RELOCATED;
  if (address_size(as) == 4) /* Addresses wrap around. */
    addend = sign_extend((uint64_t)addend, 32);
  if (!as->machine->uses_addends && fixup->size && (addend || !(fixup->flags & FIXUP_EXPLICIT)))
    store_addend(as, fixup, facts, addend);
  VECTOR_PUSH(&fixup->fragment->section->relocations,
              (struct relocation){fixup_address(fixup), symbol, addend, type});
}

/* Whether the symbol that the linker finds may not be this definition. */
static bool may_be_replaced(const struct assembler *as, const struct symbol *symbol) {
  if (symbol->binding == STB_GLOBAL && as->format->binds_globals_early)
    return false;
  return symbol->binding != STB_LOCAL || symbol->type == STT_GNU_IFUNC;
}

static bool can_use_section_symbol(struct assembler *as, const struct fixup *fixup) {
  const struct symbol *symbol = fixup->value.plus;
  if (!symbol || symbol->kind != SYMBOL_LABEL || may_be_replaced(as, symbol))
    return false;
  if (symbol->binding != STB_LOCAL && symbol->fragment->section->is_comdat)
    return false;
  if ((fixup->flags & FIXUP_EXPLICIT) && (symbol->flags & SYMBOL_LISTED) &&
      !(symbol->flags & SYMBOL_OMITTED))
    return false;
  /* The linker finds an entry of a merged section by its offset, which an addend would change. */
  uint64_t flags = symbol->fragment->section->flags;
  if ((flags & SHF_TLS) ||
      ((flags & SHF_MERGE) && (fixup->value.addend || (fixup->flags & FIXUP_WAS_DIFFERENCE))))
    return false;
  return !as->target->needs_symbol || !as->target->needs_symbol(as, fixup);
}

static void reject_relocation(struct assembler *as, const struct fixup *fixup,
                              const struct symbol *symbol) {
  const char *hint = "";
  if (symbol && symbol->name.length && !is_label_in(symbol, fixup->fragment->section))
    hint = arena_printf(&as->arena, ", and `%.*s' is %s", STRING_ARGUMENTS(symbol->name),
                        symbol->kind == SYMBOL_LABEL ? "in another section" : "not defined here");
  error_at(as, fixup->location, "cannot represent this %s%u-byte field as a relocation%s",
           fixup->flags & FIXUP_PC_RELATIVE ? "pc-relative " : "", fixup->size, hint);
}

static void relocate(struct assembler *as, struct fixup *fixup) {
  struct value *value = &fixup->value;
  const struct symbol *named = value->plus;
  if (can_use_section_symbol(as, fixup)) {
    value->addend = wrapping_add(value->addend, (int64_t)label_address(value->plus));
    value->plus = value->plus->fragment->section->symbol;
  }
  bool is_explicit = (fixup->flags & FIXUP_EXPLICIT) && fixup->type != FIXUP_DATA;
  uint32_t type = is_explicit ? fixup->type : as->target->choose_relocation(as, fixup);
  if (type || is_explicit)
    add_relocation(as, fixup, type, value->plus, value->addend);
  else
    reject_relocation(as, fixup, named);
}

/* Leaves both sides of a difference to the linker, if the target has relocations for that. */
static bool relocate_pair(struct assembler *as, const struct fixup *fixup) {
  const struct difference_relocations *types = as->target->differences;
  if (!types || fixup->type != FIXUP_DATA || !fixup->value.plus ||
      (fixup->flags & FIXUP_PC_RELATIVE) || !types->add[fixup->size])
    return false;
  add_relocation(as, fixup, types->add[fixup->size], fixup->value.plus, fixup->value.addend);
  add_relocation(as, fixup, types->subtract[fixup->size], fixup->value.minus, 0);
  return true;
}

/* A label in the field's own section is at a known distance from the field. */
static bool make_pc_relative(struct fixup *fixup) {
  struct value *value = &fixup->value;
  if ((fixup->flags & FIXUP_PC_RELATIVE) || !is_label_in(value->minus, fixup->fragment->section))
    return false;
  value->addend =
      wrapping_add(value->addend, (int64_t)(fixup_address(fixup) - label_address(value->minus)));
  value->minus = NULL;
  fixup->flags |= FIXUP_PC_RELATIVE | FIXUP_WAS_DIFFERENCE;
  return true;
}

static struct string name_for_message(const struct symbol *symbol) {
  return !symbol ? string_of("0") : symbol->name.length ? symbol->name : string_of(".");
}

static bool is_kept(struct assembler *as, const struct fixup *fixup) {
  return (fixup->flags & FIXUP_EXPLICIT) ||
         (as->target->keeps_relocation && as->target->keeps_relocation(as, fixup));
}

/* Whether the field asks for the size of a symbol, as NAME@SIZE does, that cannot be replaced. */
static bool is_known_size(const struct assembler *as, const struct fixup *fixup) {
  const struct symbol *symbol = fixup->value.plus;
  if (fixup->type == FIXUP_DATA || (fixup->flags & FIXUP_EXPLICIT) || !symbol ||
      symbol->kind != SYMBOL_LABEL || symbol->binding != STB_LOCAL)
    return false;
  const struct relocation_type *facts = target_relocation(as->machine, fixup->type);
  return facts && facts->kind == RELOCATION_SIZE;
}

/* Gives the field's value, if that is known without the linker. */
static bool is_resolved(struct assembler *as, const struct fixup *fixup, int64_t *result) {
  const struct symbol *symbol = fixup->value.plus;
  *result = fixup->value.addend;
  if (is_known_size(as, fixup)) {
    uint64_t size = symbol->flags & SYMBOL_SECTION_NAME ? symbol->fragment->section->size
                                                        : symbol_size(as, symbol);
    *result = wrapping_add(*result, (int64_t)size);
    return true;
  }
  if (!(fixup->flags & FIXUP_PC_RELATIVE))
    return !symbol && !is_kept(as, fixup);
  if (!is_label_in(symbol, fixup->fragment->section) ||
      (may_be_replaced(as, symbol) && !(fixup->flags & FIXUP_BINDS_LOCALLY)))
    return false;
  *result = wrapping_add(*result, (int64_t)(label_address(symbol) - fixup_address(fixup)));
  return !is_kept(as, fixup);
}

bool is_relaxable_distance(struct assembler *as, struct value value) {
  bool kept = as->expressions.keeps_relaxable_distances;
  as->expressions.keeps_relaxable_distances = true;
  bool is_known = evaluate_value(as, &value);
  as->expressions.keeps_relaxable_distances = kept;
  return is_known && value.minus && value.minus->kind == SYMBOL_LABEL &&
         is_label_in(value.plus, value.minus->fragment->section) &&
         may_change_at_link(value.minus, value.plus);
}

static bool needs_evaluation(const struct value *value) {
  const struct symbol *symbol = value->plus;
  return value->minus || (symbol && symbol->kind != SYMBOL_LABEL &&
                          !(symbol->kind == SYMBOL_CONSTANT && symbol->binding == STB_WEAK));
}

/* A GOT slot belongs to a symbol, so a constant that has one cannot give way to its value. */
static bool is_slot_of_constant(const struct assembler *as, const struct fixup *fixup) {
  const struct value *value = &fixup->value;
  if (fixup->type == FIXUP_DATA || !value->plus || value->plus->kind != SYMBOL_CONSTANT ||
      value->minus)
    return false;
  const struct relocation_type *facts = target_relocation(as->machine, fixup->type);
  return facts && facts->kind == RELOCATION_GOT_SLOT_PC;
}

static void resolve_fixup(struct assembler *as, struct fixup *fixup) {
  struct value *value = &fixup->value;
  /* Evaluation would fold the distance to a function nearby, and lose its mode bit. */
  if (value->minus && value->plus && distance_has_mode_bit(value->plus, value->minus) &&
      fixup->size == address_size(as))
    make_pc_relative(fixup);
  if (needs_evaluation(value) && !is_slot_of_constant(as, fixup) && !evaluate_value(as, value)) {
    error_at(as, fixup->location, "can't resolve the expression: %s", as->expressions.problem);
    return;
  }
  if (value->minus && relocate_pair(as, fixup))
    return;
  if (value->minus && as->target->differences && is_relaxable_distance(as, *value)) {
    error_at(as, fixup->location,
             "the linker may change this distance, and the field cannot follow it");
    return;
  }
  if (value->minus && !make_pc_relative(fixup)) {
    error_at(as, fixup->location, "can't resolve `%.*s' - `%.*s': %s",
             STRING_ARGUMENTS(name_for_message(value->plus)),
             STRING_ARGUMENTS(name_for_message(value->minus)),
             "they are undefined or in different sections");
    return;
  }
  int64_t result;
  if (is_resolved(as, fixup, &result))
    store_field(as, fixup, result);
  else
    relocate(as, fixup);
}

static void place_request(struct assembler *as, const struct requested_relocation *request) {
  struct value place = request->place;
  if (!evaluate_value(as, &place) || place.minus ||
      (place.plus && place.plus->kind != SYMBOL_LABEL)) {
    error_at(as, request->location, "invalid offset expression");
    return;
  }
  const struct symbol *base = place.plus ? place.plus : request->section->symbol;
  uint64_t offset = label_address(base) + (uint64_t)place.addend;
  if (offset > UINT32_MAX) {
    error_at(as, request->location, "the relocation is outside its section");
    return;
  }
  struct fixup *fixup = add_fixup_at(as, base->fragment->section->subsections->first,
                                     (uint32_t)offset, request->size, request->value);
  fixup->type = request->type;
  fixup->flags = FIXUP_EXPLICIT;
  fixup->location = request->location;
}

void place_requested_relocations(struct assembler *as) {
  for (const struct requested_relocation *request = as->sections.first_request; request;
       request = request->next)
    place_request(as, request);
}

static int compare_offsets(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(((const struct relocation *)a)->offset,
                     ((const struct relocation *)b)->offset);
}

void order_relocations(struct section *section) {
  sort_stable(section->relocations.items, section->relocations.count, sizeof(struct relocation),
              compare_offsets, NULL);
}

/* Starts loading the symbols of some fixups from FIRST on, and then their fragments, so that the
   misses of the cache overlap. Returns the fixup after those. */
static const struct fixup *prefetch_targets(const struct fixup *first) {
  enum { BATCH_SIZE = 32 };
  const struct fixup *end = first;
  for (unsigned count = 0; end && count < BATCH_SIZE; count++, end = end->next) {
    PREFETCH(end->value.plus);
    PREFETCH(end->value.minus);
  }
  for (const struct fixup *fixup = first; fixup != end; fixup = fixup->next)
    if (fixup->value.plus)
      PREFETCH(fixup->value.plus->fragment);
  return end;
}

void resolve_fixups(struct assembler *as) {
  as->expressions.keeps_relaxable_distances = true;
  for (size_t i = 0; i < as->sections.all.count; i++) {
    struct section *section = as->sections.all.items[i];
    /* Where the linker relaxes code, most fixups become two relocations. */
    VECTOR_RESERVE(&section->relocations, section->fixup_count * (as->target->differences ? 2 : 1));
    const struct fixup *unfetched = section->first_fixup;
    for (struct fixup *fixup = section->first_fixup; fixup; fixup = fixup->next) {
      if (fixup == unfetched)
        unfetched = prefetch_targets(fixup);
      if (!fixup->size || (section->contents && fixup_address(fixup) <= section->size &&
                           fixup->size <= section->size - fixup_address(fixup)))
        resolve_fixup(as, fixup);
      else if (section->type != SHT_NOBITS && (fixup->flags & FIXUP_EXPLICIT))
        error_at(as, fixup->location, "the relocation is outside its section");
    }
    /* Those of branches were made last, and a linker that shrinks code goes through it in order. */
    if (section->is_relaxable && section->has_branches)
      order_relocations(section);
  }
  as->expressions.keeps_relaxable_distances = false;
}

void emit_distance(struct assembler *as, struct symbol *from, struct symbol *to, unsigned size) {
  if (from->fragment->section->is_relaxable)
    emit_field(as, (struct value){to, from, 0}, size);
  else
    emit_uint(as, label_address(to) - label_address(from), size);
}

void emit_relaxable_distance(struct assembler *as, struct symbol *from, struct symbol *to,
                             unsigned size) {
  const struct difference_relocations *types = as->target->differences;
  uint32_t offset = offset_in_fragment(as) - (size == 0);
  struct symbol *symbols[] = {to, from};
  const uint32_t pair[] = {types->set[size], types->subtract[size]};
  for (size_t i = 0; i < COUNT_OF(pair); i++) {
    struct fixup *fixup =
        add_fixup_at(as, as->fragment, offset, 0, (struct value){symbols[i], 0, 0});
    fixup->type = (uint16_t)pair[i];
    fixup->flags = FIXUP_EXPLICIT;
  }
  emit_uint(as, label_address(to) - label_address(from), size);
}
