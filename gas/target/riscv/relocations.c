#include "gas/target/riscv/relocations.h"

#include "bfdlite/target/riscv.h"
#include "gas/fixup.h"
#include "gas/messages.h"
#include "gas/target/riscv/riscv.h"

static uint32_t type_of(const struct fixup *fixup) { return fixup->type % RISCV_RELAXABLE; }

static const struct relocation_type *facts_of(const struct assembler *as,
                                              const struct fixup *fixup) {
  return &as->machine->relocations[type_of(fixup)];
}

static bool goes_through_got(uint32_t type) {
  return type == R_RISCV_GOT_HI20 || type == R_RISCV_TLS_GOT_HI20 || type == R_RISCV_TLS_GD_HI20;
}

static bool is_pc_relative_low(uint32_t type) {
  return type == R_RISCV_PCREL_LO12_I || type == R_RISCV_PCREL_LO12_S;
}

/* Whether relaxing can shorten or delete the instruction, and not only change it. */
static bool may_shrink(uint32_t type, enum riscv_field field) {
  return type >= RISCV_TLSDESC_HI20 ||
         (field != RISCV_FIELD_LOW && field != RISCV_FIELD_STORE && !goes_through_got(type));
}

void riscv_emit_relocated(struct assembler *as, uint64_t code, uint32_t type, struct value value) {
  bool is_relaxable = riscv_state(as)->mode.relaxes && !goes_through_got(type);
  type %= RISCV_RELAXABLE;
  enum riscv_field field = as->machine->relocations[type].field;
  unsigned size = field == RISCV_FIELD_CALL ? 2 * RISCV_LONG_SIZE : RISCV_LONG_SIZE;
  struct fixup *fixup = add_fixup(as, 0, size, value);
  fixup->type = (uint16_t)(type + (is_relaxable ? RISCV_RELAXABLE : 0));
  if (type == R_RISCV_PCREL_HI20 || is_pc_relative_low(type))
    fixup->flags |= FIXUP_PC_RELATIVE;
  riscv_emit_code(as, code, size);
  current_section(as)->may_shrink |= is_relaxable;
  if (!may_shrink(type, field))
    return;
  /* No distance is known across an instruction that may shrink or go. */
  struct fragment *ended = emit_tail(as, TAIL_NONE, (struct value){0});
  if (!is_relaxable)
    continue_run(as, ended, 0);
}

/* The marker has to come straight after the relocation that it is about. */
static void mark_relaxable(struct assembler *as, struct fixup *fixup) {
  struct fixup *marker = POOL_NEW(&fixup->fragment->section->fixups, &as->arena, struct fixup);
  *marker = *fixup;
  marker->value.plus = NULL;
  marker->type = R_RISCV_RELAX;
  marker->flags = FIXUP_EXPLICIT;
  fixup->next = marker;
}

/* The linker will replace it, but a listing of the object then shows where a branch goes. */
static void fill_in_provisionally(const struct assembler *as, const struct fixup *fixup) {
  const struct symbol *symbol = fixup->value.plus;
  bool is_branch = fixup->flags & FIXUP_BRANCH;
  uint64_t value = (uint64_t)fixup->value.addend - (is_branch ? fixup_address(fixup) : 0);
  if (is_branch && symbol->kind == SYMBOL_LABEL)
    value += label_address(symbol);
  riscv_relocate(facts_of(as, fixup)->field,
                 fixup->fragment->section->contents + fixup_address(fixup), (int64_t)value);
}

uint32_t riscv_choose_relocation(struct assembler *as, struct fixup *fixup) {
  if (fixup->type == FIXUP_DATA) {
    if (fixup->flags & FIXUP_PC_RELATIVE)
      return fixup->size == 4 ? R_RISCV_32_PCREL : 0;
    return fixup->size == 4 ? R_RISCV_32 : fixup->size == 8 ? R_RISCV_64 : 0;
  }
  if (fixup->value.plus &&
      (fixup->flags & FIXUP_BRANCH || facts_of(as, fixup)->kind == RELOCATION_ABSOLUTE))
    fill_in_provisionally(as, fixup);
  if (fixup->type >= RISCV_RELAXABLE)
    mark_relaxable(as, fixup);
  return type_of(fixup);
}

bool riscv_is_fixed_distance(const struct assembler *as, const struct section *section,
                             const struct symbol *goal) {
  return !riscv_state(as)->mode.relaxes && !section->may_shrink && is_label_in(goal, section) &&
         goal->binding == STB_LOCAL && goal->type != STT_GNU_IFUNC;
}

/* A pair is an auipc with %pcrel_hi, and the instructions whose %pcrel_lo names it. They are filled
   in all together or not at all. `local_pairs` maps the place of an auipc to its fixup, if so. */
struct place {
  uint64_t section, address;
};

static struct place place_of_auipc(const struct fixup *fixup) {
  const struct symbol *label = fixup->value.plus;
  if (type_of(fixup) == R_RISCV_PCREL_HI20)
    return (struct place){(uintptr_t)fixup->fragment->section, fixup_address(fixup)};
  return (struct place){(uintptr_t)label->fragment->section, label_address(label)};
}

static struct name_entry *find_pair(const struct assembler *as, const struct fixup *fixup) {
  struct place place = place_of_auipc(fixup);
  return name_map_find(&riscv_state(as)->local_pairs,
                       (struct string){(char *)&place, sizeof place});
}

static bool has_fixed_distance(const struct assembler *as, const struct fixup *fixup) {
  return !fixup->value.minus &&
         riscv_is_fixed_distance(as, fixup->fragment->section, fixup->value.plus);
}

static void note_auipc(struct assembler *as, struct fixup *fixup) {
  if (type_of(fixup) != R_RISCV_PCREL_HI20 || !has_fixed_distance(as, fixup))
    return;
  struct place *place = ARENA_NEW(&as->arena, struct place);
  *place = place_of_auipc(fixup);
  name_map_insert(&riscv_state(as)->local_pairs, (struct string){(char *)place, sizeof *place})
      ->pointer = fixup;
}

static void drop_if_incomplete(struct assembler *as, struct fixup *fixup) {
  const struct symbol *label = fixup->value.plus;
  if (!is_pc_relative_low(type_of(fixup)) || !label || label->kind != SYMBOL_LABEL)
    return;
  struct name_entry *pair = find_pair(as, fixup);
  if (pair && (!has_fixed_distance(as, fixup) || fixup->value.addend))
    pair->pointer = NULL;
}

static void visit_code_fixups(struct assembler *as,
                              void (*visit)(struct assembler *, struct fixup *)) {
  for (size_t i = 0; i < as->sections.all.count; i++)
    for (struct fixup *fixup = as->sections.all.items[i]->first_fixup; fixup; fixup = fixup->next)
      if (fixup->type != FIXUP_DATA && !(fixup->flags & FIXUP_EXPLICIT))
        visit(as, fixup);
}

/* The fixup of the auipc of a pair that the assembler fills in, or null. */
static const struct fixup *local_auipc(struct assembler *as, const struct fixup *fixup) {
  struct riscv_state *state = riscv_state(as);
  if (state->mode.relaxes)
    return NULL;
  if (!state->has_local_pairs) {
    visit_code_fixups(as, note_auipc);
    visit_code_fixups(as, drop_if_incomplete);
    state->has_local_pairs = true;
  }
  const struct name_entry *pair = find_pair(as, fixup);
  return pair ? pair->pointer : NULL;
}

/* Only the parts of a constant, and local pairs, can be filled in. */
bool riscv_keeps_relocation(struct assembler *as, const struct fixup *fixup) {
  if (fixup->type == FIXUP_DATA)
    return fixup->flags & FIXUP_PC_RELATIVE && fixup->fragment->section->is_relaxable;
  if (fixup->flags & FIXUP_PC_RELATIVE)
    return !local_auipc(as, fixup);
  return facts_of(as, fixup)->kind != RELOCATION_ABSOLUTE;
}

/* A label may move within its section, but the start of the section does not. */
bool riscv_needs_symbol(struct assembler *as, const struct fixup *fixup) {
  (void)as;
  return !(fixup->value.plus->flags & SYMBOL_SECTION_NAME);
}

void riscv_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at) {
  if (fixup->flags & FIXUP_PC_RELATIVE) {
    const struct fixup *auipc = local_auipc(as, fixup);
    value = (int64_t)(label_address(auipc->value.plus) + (uint64_t)auipc->value.addend -
                      fixup_address(auipc));
    if (!riscv_field_holds(RISCV_FIELD_UPPER, value))
      error_at(as, fixup->location, "the address is out of the reach of an auipc");
  }
  riscv_relocate(facts_of(as, fixup)->field, at, value);
}

/* Leaves VALUE as a difference of two labels, or as a constant. */
static bool reduce_to_distance(struct assembler *as, struct value *value) {
  if (value->plus && value->minus && value->plus->kind == SYMBOL_LABEL &&
      value->minus->kind == SYMBOL_LABEL)
    return true;
  as->expressions.keeps_relaxable_distances = true;
  bool is_known = evaluate_value(as, value);
  as->expressions.keeps_relaxable_distances = false;
  return is_known;
}

static void add_leb_fixup(struct assembler *as, struct fragment *fragment, uint16_t type,
                          struct value value) {
  struct fixup *fixup = add_fixup_at(as, fragment, fragment->fixed_size, 0, value);
  fixup->type = type;
  fixup->flags = FIXUP_EXPLICIT;
  fixup->location = fragment->location;
}

/* The field keeps its size, which is enough, since the linker only shortens code. */
void riscv_relocate_leb(struct assembler *as, struct fragment *fragment) {
  struct value value = fragment->operand;
  bool relaxes = riscv_state(as)->mode.relaxes;
  bool is_distance = reduce_to_distance(as, &value);
  if (is_distance && (!value.plus || !value.minus))
    return;
  bool may_change = is_distance ? may_change_at_link(value.minus, value.plus) &&
                                      value.plus->fragment->section->may_shrink
                                : relaxes;
  if (is_distance && fragment->kind == TAIL_ULEB && (may_change || relaxes)) {
    add_leb_fixup(as, fragment, RISCV_SET_ULEB128, (struct value){value.plus, NULL, value.addend});
    add_leb_fixup(as, fragment, RISCV_SUB_ULEB128, (struct value){value.minus, NULL, 0});
  } else if (may_change) {
    error_at(
        as, fragment->location,
        "the linker may change this distance, and only a plain difference in .uleb128 can follow it");
  }
}
