#include "gas/target/riscv/relocations.h"

#include "bfdlite/target/riscv.h"
#include "gas/target/riscv/riscv.h"

/* Added to a fixup's type where the linker may relax the instruction. */
enum { RELAXABLE = 0x100 };

static uint32_t type_of(const struct fixup *fixup) { return fixup->type % RELAXABLE; }

static const struct relocation_type *facts_of(const struct assembler *as,
                                              const struct fixup *fixup) {
  return &as->machine->relocations[type_of(fixup)];
}

static bool goes_through_got(uint32_t type) {
  return type == R_RISCV_GOT_HI20 || type == R_RISCV_TLS_GOT_HI20 || type == R_RISCV_TLS_GD_HI20;
}

void riscv_emit_relocated(struct assembler *as, uint64_t code, uint32_t type, struct value value) {
  const struct relocation_type *facts = &as->machine->relocations[type];
  unsigned size = facts->field == RISCV_FIELD_CALL ? 2 * RISCV_LONG_SIZE : RISCV_LONG_SIZE;
  bool is_relaxable = riscv_state(as)->mode.relaxes && !goes_through_got(type);
  add_fixup(as, 0, size, value)->type = (uint16_t)(type + (is_relaxable ? RELAXABLE : 0));
  emit_uint(as, code, size);
  if (facts->field == RISCV_FIELD_LOW || facts->field == RISCV_FIELD_STORE ||
      goes_through_got(type))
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
  if (fixup->type >= RELAXABLE)
    mark_relaxable(as, fixup);
  return type_of(fixup);
}

/* Only the parts of a constant can be filled in. */
bool riscv_keeps_relocation(struct assembler *as, const struct fixup *fixup) {
  if (fixup->type == FIXUP_DATA)
    return fixup->flags & FIXUP_PC_RELATIVE && fixup->fragment->section->is_elastic;
  return facts_of(as, fixup)->kind != RELOCATION_ABSOLUTE;
}

bool riscv_needs_symbol(struct assembler *as, const struct fixup *fixup) {
  (void)as, (void)fixup;
  return true;
}

void riscv_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at) {
  riscv_relocate(facts_of(as, fixup)->field, at, value);
}
