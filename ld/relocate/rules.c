/* Turning a machine's relocation types into the rules that the loops over relocations read. */
#include "ld/relocate/relocate.h"

/* What each kind subtracts, and how it uses its symbol, unless the target says otherwise. */
static const struct {
  uint8_t base, use;
} kinds[RELOCATION_SECTION_INDEX + 1] = {
    [RELOCATION_ABSOLUTE] = {BASE_NONE, USE_ADDRESS_BITS},
    [RELOCATION_PC_RELATIVE] = {BASE_PLACE, USE_DISTANCE},
    [RELOCATION_PLT] = {BASE_PLACE, USE_CALL},
    [RELOCATION_PLT_OFFSET] = {BASE_GOT, USE_CALL},
    [RELOCATION_GOT_SLOT] = {BASE_GOT, USE_GOT_SLOT},
    [RELOCATION_GOT_SLOT_PC] = {BASE_PLACE, USE_GOT_SLOT},
    [RELOCATION_GOT_OFFSET] = {BASE_GOT, USE_DISTANCE},
    [RELOCATION_GOT_BASE_PC] = {BASE_PLACE, USE_NOTHING},
    [RELOCATION_SIZE] = {BASE_NONE, USE_SIZE},
    [RELOCATION_ADD] = {BASE_NONE, USE_TERM},
    [RELOCATION_SUBTRACT] = {BASE_NONE, USE_TERM},
    [RELOCATION_TLS_GD] = {BASE_PLACE, USE_TLSGD},
    [RELOCATION_TLS_LD] = {BASE_PLACE, USE_TLSLD},
    [RELOCATION_TLS_OFFSET] = {BASE_NONE, USE_DTPOFF},
    [RELOCATION_TLS_IE] = {BASE_PLACE, USE_GOTTP},
    [RELOCATION_TLS_LE] = {BASE_NONE, USE_TPOFF},
    [RELOCATION_TLS_DESC] = {BASE_PLACE, USE_TLSDESC},
};

static struct relocation_rule plain_rule(const struct link *link, uint32_t number) {
  const struct relocation_type *type = &link->machine->relocations[number];
  struct relocation_rule rule = {
      .kind = (uint8_t)(type->kind == RELOCATION_MARKER ? RELOCATION_NONE : type->kind),
      .base = kinds[type->kind].base,
      .use = kinds[type->kind].use,
      .range = (uint8_t)type->range,
      .size = type->size,
      .is_known = type->name[0] && type->kind != RELOCATION_DYNAMIC,
      .is_number = !type->field && !link->encoding.big_endian,
  };
  if (number == link->machine->dynamic.word)
    rule.use = USE_POINTER;
  return rule;
}

void make_relocation_rules(struct link *link) {
  uint32_t count = link->machine->relocation_count;
  link->rules = ARENA_ARRAY(link_arena(link), struct relocation_rule, count);
  for (uint32_t type = 0; type < count; type++) {
    struct relocation_rule *rule = &link->rules[type];
    *rule = plain_rule(link, type);
    if (rule->is_known)
      link->target->adjust_rule(link, type, rule);
    rule->is_simple = rule->is_number && !rule->is_special && rule->base <= BASE_PLACE &&
                      rule->kind != RELOCATION_ADD && rule->kind != RELOCATION_SUBTRACT;
    rule->is_routine = rule->is_known && rule->is_simple && rule->size >= sizeof(uint32_t) &&
                       (rule->kind == RELOCATION_ABSOLUTE || rule->kind == RELOCATION_PC_RELATIVE ||
                        rule->kind == RELOCATION_PLT);
  }
}
