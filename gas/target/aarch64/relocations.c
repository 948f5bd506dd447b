#include "gas/target/aarch64/relocations.h"

#include "bfdlite/target/aarch64.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/messages.h"

/* Of an operator's types, an instruction gets the one that is for its kind of field. */
struct aarch64_operator {
  char name[18];
  uint16_t types[7];
};

#define R(name) R_AARCH64_##name
#define LOW_BITS(model, name)                                                                      \
  {                                                                                                \
    R_AARCH64_##model##ADD_##name, R_AARCH64_##model##LDST8_##name,                                \
        R_AARCH64_##model##LDST16_##name, R_AARCH64_##model##LDST32_##name,                        \
        R_AARCH64_##model##LDST64_##name, R_AARCH64_##model##LDST128_##name                        \
  }

static const struct aarch64_operator no_operator = {
    "", {R(ADR_PREL_PG_HI21), R(ADR_PREL_LO21), R(LD_PREL_LO19)}};

/* Those that compilers write most come first. */
static const struct aarch64_operator operators[] = {
    {"lo12", LOW_BITS(, ABS_LO12_NC)},
    {"got", {R(ADR_GOT_PAGE), R(GOT_LD_PREL19)}},
    {"got_lo12", {R(LD64_GOT_LO12_NC)}},
    {"gotpage_lo15", {R(LD64_GOTPAGE_LO15)}},
    {"gotpage_lo14", {R(LD64_GOTPAGE_LO15)}}, /* Its name with 32-bit pointers. */
    {"gotoff_lo15", {R(LD64_GOTOFF_LO15)}},
    {"gotoff_g0_nc", {R(MOVW_GOTOFF_G0_NC)}},
    {"gotoff_g1", {R(MOVW_GOTOFF_G1)}},
    {"pg_hi21", {R(ADR_PREL_PG_HI21)}},
    {"pg_hi21_nc", {R(ADR_PREL_PG_HI21_NC)}},
    {"abs_g0", {R(MOVW_UABS_G0)}},
    {"abs_g0_s", {R(MOVW_SABS_G0)}},
    {"abs_g0_nc", {R(MOVW_UABS_G0_NC)}},
    {"abs_g1", {R(MOVW_UABS_G1)}},
    {"abs_g1_s", {R(MOVW_SABS_G1)}},
    {"abs_g1_nc", {R(MOVW_UABS_G1_NC)}},
    {"abs_g2", {R(MOVW_UABS_G2)}},
    {"abs_g2_s", {R(MOVW_SABS_G2)}},
    {"abs_g2_nc", {R(MOVW_UABS_G2_NC)}},
    {"abs_g3", {R(MOVW_UABS_G3)}},
    {"prel_g0", {R(MOVW_PREL_G0)}},
    {"prel_g0_nc", {R(MOVW_PREL_G0_NC)}},
    {"prel_g1", {R(MOVW_PREL_G1)}},
    {"prel_g1_nc", {R(MOVW_PREL_G1_NC)}},
    {"prel_g2", {R(MOVW_PREL_G2)}},
    {"prel_g2_nc", {R(MOVW_PREL_G2_NC)}},
    {"prel_g3", {R(MOVW_PREL_G3)}},
    {"tlsgd", {R(TLSGD_ADR_PAGE21), R(TLSGD_ADR_PREL21)}},
    {"tlsgd_lo12", {R(TLSGD_ADD_LO12_NC)}},
    {"tlsgd_g0_nc", {R(TLSGD_MOVW_G0_NC)}},
    {"tlsgd_g1", {R(TLSGD_MOVW_G1)}},
    {"tlsdesc", {R(TLSDESC_ADR_PAGE21), R(TLSDESC_ADR_PREL21), R(TLSDESC_LD_PREL19)}},
    {"tlsdesc_lo12", {R(TLSDESC_ADD_LO12), R(TLSDESC_LD64_LO12)}},
    {"tlsdesc_off_g0_nc", {R(TLSDESC_OFF_G0_NC)}},
    {"tlsdesc_off_g1", {R(TLSDESC_OFF_G1)}},
    {"tlsldm", {R(TLSLD_ADR_PAGE21), R(TLSLD_ADR_PREL21)}},
    {"tlsldm_lo12_nc", {R(TLSLD_ADD_LO12_NC)}},
    {"dtprel_lo12", LOW_BITS(TLSLD_, DTPREL_LO12)},
    {"dtprel_lo12_nc", LOW_BITS(TLSLD_, DTPREL_LO12_NC)},
    {"dtprel_hi12", {R(TLSLD_ADD_DTPREL_HI12)}},
    {"dtprel_g0", {R(TLSLD_MOVW_DTPREL_G0)}},
    {"dtprel_g0_nc", {R(TLSLD_MOVW_DTPREL_G0_NC)}},
    {"dtprel_g1", {R(TLSLD_MOVW_DTPREL_G1)}},
    {"dtprel_g1_nc", {R(TLSLD_MOVW_DTPREL_G1_NC)}},
    {"dtprel_g2", {R(TLSLD_MOVW_DTPREL_G2)}},
    {"gottprel", {R(TLSIE_ADR_GOTTPREL_PAGE21), R(TLSIE_LD_GOTTPREL_PREL19)}},
    {"gottprel_lo12", {R(TLSIE_LD64_GOTTPREL_LO12_NC)}},
    {"gottprel_g0_nc", {R(TLSIE_MOVW_GOTTPREL_G0_NC)}},
    {"gottprel_g1", {R(TLSIE_MOVW_GOTTPREL_G1)}},
    {"tprel", {R(TLSLE_ADD_TPREL_LO12)}},
    {"tprel_lo12", LOW_BITS(TLSLE_, TPREL_LO12)},
    {"tprel_lo12_nc", LOW_BITS(TLSLE_, TPREL_LO12_NC)},
    {"tprel_hi12", {R(TLSLE_ADD_TPREL_HI12)}},
    {"tprel_g0", {R(TLSLE_MOVW_TPREL_G0)}},
    {"tprel_g0_nc", {R(TLSLE_MOVW_TPREL_G0_NC)}},
    {"tprel_g1", {R(TLSLE_MOVW_TPREL_G1)}},
    {"tprel_g1_nc", {R(TLSLE_MOVW_TPREL_G1_NC)}},
    {"tprel_g2", {R(TLSLE_MOVW_TPREL_G2)}},
};

const struct aarch64_operator *aarch64_parse_operator(struct assembler *as) {
  struct string name = take_word(as);
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (is_word(name, operators[i].name))
      return expect(as, ':') ? &operators[i] : NULL;
  error_at_text(as, name.data, "unknown relocation modifier `%.*s'", STRING_ARGUMENTS(name));
  return NULL;
}

static bool suits(const struct relocation_type *type, const struct aarch64_operand *operand) {
  static const uint8_t roles[] = {
      [AARCH64_FIELD_MOVE] = AARCH64_ROLE_HALFWORD,
      [AARCH64_FIELD_SIGNED_MOVE] = AARCH64_ROLE_HALFWORD,
      [AARCH64_FIELD_ADDRESS] = AARCH64_ROLE_ADDRESS,
      [AARCH64_FIELD_PAGE] = AARCH64_ROLE_PAGE,
      [AARCH64_FIELD_OFFSET19] = AARCH64_ROLE_LITERAL,
      [AARCH64_FIELD_ADD] = AARCH64_ROLE_ADDEND,
      [AARCH64_FIELD_LOAD] = AARCH64_ROLE_OFFSET,
      [AARCH64_FIELD_LOAD15] = AARCH64_ROLE_OFFSET,
  };
  return roles[type->field] == operand->role &&
         (operand->role != AARCH64_ROLE_OFFSET || operand->scale == 1 << type->shift);
}

/* The tables here have the types for 64-bit pointers. */
static uint32_t own_type(const struct assembler *as, uint32_t type) {
  return LIKELY(as->machine->encoding.is_64) ? type : aarch64_ilp32_type(type);
}

static uint32_t type_for(const struct assembler *as, const struct aarch64_operand *operand,
                         const struct aarch64_operator *prefix) {
  static const uint16_t branches[AARCH64_ROLE_COUNT] = {
      [AARCH64_ROLE_CALL] = R_AARCH64_CALL26,
      [AARCH64_ROLE_JUMP] = R_AARCH64_JUMP26,
      [AARCH64_ROLE_BRANCH] = R_AARCH64_CONDBR19,
      [AARCH64_ROLE_TEST_BRANCH] = R_AARCH64_TSTBR14,
  };
  if (!prefix && branches[operand->role])
    return own_type(as, branches[operand->role]);
  for (const uint16_t *type = (prefix ? prefix : &no_operator)->types; *type; type++)
    if (suits(&as->machine->relocations[own_type(as, *type)], operand))
      return own_type(as, *type);
  return R_AARCH64_NONE;
}

/* Returns false if the instruction cannot take that part of the value. */
static bool put_shift(const struct relocation_type *type, uint32_t *word) {
  enum { IS_64_BIT = 31, IS_MOVK = 29, HALFWORD = 21, ADDS_HIGH_BITS = 22 };
  if (type->field == AARCH64_FIELD_ADD && type->shift)
    *word |= UINT32_C(1) << ADDS_HIGH_BITS;
  if (type->field != AARCH64_FIELD_MOVE && type->field != AARCH64_FIELD_SIGNED_MOVE)
    return true;
  *word |= (uint32_t)type->shift / 16 << HALFWORD;
  return (*word >> HALFWORD & 3) == type->shift / 16 && (type->shift < 32 || *word >> IS_64_BIT) &&
         (type->field == AARCH64_FIELD_MOVE || !(*word >> IS_MOVK & 1));
}

void aarch64_add_fixup(struct assembler *as, struct aarch64_instruction *instruction,
                       unsigned position, const struct aarch64_operator *prefix,
                       struct value value) {
  const struct aarch64_operand *operand = aarch64_operand_of(instruction->form, position);
  uint32_t type = type_for(as, operand, prefix);
  const struct relocation_type *facts = &as->machine->relocations[type];
  if (!type || !put_shift(facts, &instruction->word)) {
    error_in_statement(as, "the relocation modifier `%s' is not allowed on this instruction",
                       prefix ? prefix->name : "");
    return;
  }
  struct fixup *fixup = add_fixup(as, 0, AARCH64_INSTRUCTION_SIZE, value);
  fixup->type = (uint16_t)type;
  if (facts->kind == RELOCATION_PC_RELATIVE || facts->kind == RELOCATION_PLT)
    fixup->flags = FIXUP_PC_RELATIVE;
}

void aarch64_directive_marker(struct assembler *as, int type) {
  struct expression symbol;
  if (!parse_expression(as, &symbol))
    return;
  uint32_t own = own_type(as, (uint32_t)type);
  if (!own) {
    error_in_statement(as, "there is no such relocation with 32-bit pointers");
    return;
  }
  aarch64_begin_code(as);
  add_fixup(as, 0, 0, value_of(as, &symbol))->type = (uint16_t)own;
}

uint32_t aarch64_choose_relocation(struct assembler *as, struct fixup *fixup) {
  static const uint16_t data[][9] = {
      {[2] = R_AARCH64_ABS16, [4] = R_AARCH64_ABS32, [8] = R_AARCH64_ABS64},
      {[2] = R_AARCH64_PREL16, [4] = R_AARCH64_PREL32, [8] = R_AARCH64_PREL64},
  };
  if (fixup->type == FIXUP_DATA)
    return own_type(as, data[(fixup->flags & FIXUP_PC_RELATIVE) != 0][fixup->size]);
  if (fixup->type == AARCH64_FIXUP_UNFINISHED) {
    error_at(as, fixup->location,
             fixup->flags & FIXUP_WAS_DIFFERENCE
                 ? "this instruction has no relocation, so its label must be in the same section"
                 : "constant expression required: an address needs a modifier such as :lo12:");
    return R_AARCH64_NULL;
  }
  return fixup->flags & FIXUP_WAS_DIFFERENCE ? R_AARCH64_NONE : fixup->type;
}

/* Null for data, and for an immediate. */
static const struct relocation_type *facts_of(const struct assembler *as,
                                              const struct fixup *fixup) {
  return target_relocation(as->machine, fixup->type);
}

/* Where a page starts, and what is in a table, only the linker knows. */
bool aarch64_keeps_relocation(struct assembler *as, const struct fixup *fixup) {
  const struct relocation_type *type = facts_of(as, fixup);
  return type && (type->field == AARCH64_FIELD_PAGE || !relocation_is_plain(type->kind));
}

/* A slot in the GOT belongs to a symbol, and has no addend. */
bool aarch64_needs_symbol(struct assembler *as, const struct fixup *fixup) {
  const struct relocation_type *type = facts_of(as, fixup);
  return type && !relocation_is_plain(type->kind);
}

void aarch64_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at) {
  if (fixup->type == AARCH64_FIXUP_UNFINISHED) {
    aarch64_finish_instruction(as, fixup, value, at);
    return;
  }
  const struct relocation_type *type = facts_of(as, fixup);
  const char *what = type->kind == RELOCATION_PLT           ? "branch"
                     : type->kind == RELOCATION_PC_RELATIVE ? "pc-relative address offset"
                                                            : "immediate";
  enum aarch64_fit fit = aarch64_relocate(type, at, (uint64_t)value);
  if (fit == AARCH64_OUT_OF_RANGE)
    error_at(as, fixup->location, "%s out of range: %lld does not fit %s", what, (long long)value,
             type->name);
  else if (fit == AARCH64_MISALIGNED)
    error_at(as, fixup->location, "%s not aligned: %lld is not a multiple of %d", what,
             (long long)value, 1 << type->shift);
}
