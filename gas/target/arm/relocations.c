#include "gas/target/arm/relocations.h"

#include "bfdlite/target/arm.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "support/bits.h"

/* The types of the fixups that no relocation can stand for. */
enum { FIXUP_ARGUMENT = FIXUP_DATA - 1, FIXUP_ADRL = FIXUP_DATA - 2 };

/* A fixup's `detail`, which tells the encoder what is to be filled in. */
union detail {
  uint32_t bits;
  struct {
    unsigned form : 16, omitted : 8, position : 3;
    bool is_thumb : 1, has_blx : 1, has_short_calls : 1, adds_mode_bit : 1, is_pooled : 1;
  };
};

static union detail detail_of(const struct fixup *fixup) { return (union detail){fixup->detail}; }

/* How far ahead of an instruction the PC is. */
static int64_t pc_offset(bool is_thumb) { return is_thumb ? 4 : 8; }

/* The instructions that operators tell apart. */
enum use { IN_MOVE, IN_THUMB_MOVE, IN_THUMB_BYTE, IN_ALU, IN_LDR, IN_LDRS, IN_LDC, IN_OTHER };

struct arm_operator {
  const char *name;
  uint8_t types[IN_OTHER + 1];
  uint8_t shift, width; /* The bits that it takes of a constant. A group has no width. */
};

#define GROUP(base, number)                                                                        \
  {                                                                                                \
    [IN_ALU] = R_ARM_ALU_##base##_G##number, [IN_LDR] = R_ARM_LDR_##base##_G##number,              \
    [IN_LDRS] = R_ARM_LDRS_##base##_G##number, [IN_LDC] = R_ARM_LDC_##base##_G##number             \
  }

static const struct arm_operator operators[] = {
    {"lower16", {R_ARM_MOVW_ABS_NC, R_ARM_THM_MOVW_ABS_NC}, 0, 16},
    {"upper16", {R_ARM_MOVT_ABS, R_ARM_THM_MOVT_ABS}, 16, 16},
    {"lower0_7", {[IN_THUMB_BYTE] = R_ARM_THM_ALU_ABS_G0_NC}, 0, 8},
    {"lower8_15", {[IN_THUMB_BYTE] = R_ARM_THM_ALU_ABS_G1_NC}, 8, 8},
    {"upper0_7", {[IN_THUMB_BYTE] = R_ARM_THM_ALU_ABS_G2_NC}, 16, 8},
    {"upper8_15", {[IN_THUMB_BYTE] = R_ARM_THM_ALU_ABS_G3_NC}, 24, 8},
    {"pc_g0_nc", .types = {[IN_ALU] = R_ARM_ALU_PC_G0_NC}},
    {"pc_g1_nc", .types = {[IN_ALU] = R_ARM_ALU_PC_G1_NC}},
    {"sb_g0_nc", .types = {[IN_ALU] = R_ARM_ALU_SB_G0_NC}},
    {"sb_g1_nc", .types = {[IN_ALU] = R_ARM_ALU_SB_G1_NC}},
    {"pc_g0", .types = GROUP(PC, 0)},
    {"pc_g1", .types = GROUP(PC, 1)},
    {"pc_g2", .types = GROUP(PC, 2)},
    {"sb_g0", .types = GROUP(SB, 0)},
    {"sb_g1", .types = GROUP(SB, 1)},
    {"sb_g2", .types = GROUP(SB, 2)},
};

const struct arm_operator *arm_take_operator(struct assembler *as) {
  const char *start = as->pos;
  struct string name = take(as, ':') ? take_word(as) : (struct string){0};
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (is_word(name, operators[i].name) && take(as, ':'))
      return &operators[i];
  as->pos = start;
  return NULL;
}

bool arm_apply_operator(const struct arm_operator *prefix, int64_t *value) {
  *value = (int64_t)((uint64_t)*value >> prefix->shift & low_bits(prefix->width));
  return prefix->width;
}

bool arm_takes_byte(const struct arm_operator *prefix) { return prefix->types[IN_THUMB_BYTE]; }

unsigned arm_find_modifier(struct assembler *as, struct string name) {
  static const struct named_value suffixes[] = {
      {R_ARM_PLT32, "plt"},         {R_ARM_GOT_BREL, "got"},        {R_ARM_GOTOFF32, "gotoff"},
      {R_ARM_GOT_PREL, "got_prel"}, {R_ARM_TARGET1, "target1"},     {R_ARM_TARGET2, "target2"},
      {R_ARM_SBREL32, "sbrel"},     {R_ARM_PREL31, "prel31"},       {R_ARM_TLS_GD32, "tlsgd"},
      {R_ARM_TLS_LDM32, "tlsldm"},  {R_ARM_TLS_LDO32, "tlsldo"},    {R_ARM_TLS_IE32, "gottpoff"},
      {R_ARM_TLS_LE32, "tpoff"},    {R_ARM_TLS_GOTDESC, "tlsdesc"}, {R_ARM_TLS_CALL, "tlscall"},
  };
  (void)as;
  for (size_t i = 0; i < COUNT_OF(suffixes); i++)
    if (is_word(name, suffixes[i].name))
      return (unsigned)suffixes[i].value;
  return 0;
}

void arm_emit_modified(struct assembler *as, const struct expression *expression, unsigned size,
                       unsigned modifier) {
  if (modifier == R_ARM_PLT32 || modifier == R_ARM_TLS_CALL)
    error_in_statement(as, "this suffix is only valid on the target of a branch");
  else if (size != 4)
    error_in_statement(as, "this relocation needs a field of 4 bytes");
  else
    emit_field(as, value_of(as, expression), size)->type = (uint16_t)modifier;
}

static enum use use_of(const struct arm_code *code, enum arm_field field, bool is_thumb) {
  enum { MOVS = 0x20, ADDS = 0x30, LOAD_WORD = 1, COPROCESSOR = 3 };
  if (field == ARM_FIELD_MOVW || field == ARM_FIELD_MOVT)
    return is_thumb ? IN_THUMB_MOVE : IN_MOVE;
  if (is_thumb) {
    unsigned opcode = code->word >> 8 & ~7U;
    return opcode == MOVS || opcode == ADDS ? IN_THUMB_BYTE : IN_OTHER;
  }
  if (field != ARM_FIELD_OFFSET)
    return field == ARM_FIELD_ALU ? IN_ALU : IN_OTHER;
  unsigned group = code->word >> 26 & 3;
  return group == LOAD_WORD ? IN_LDR : group == COPROCESSOR ? IN_LDC : IN_LDRS;
}

/* The relocation for a label, or FIXUP_ARGUMENT if it has to be near. */
static uint16_t label_type(const struct arm_code *code, enum arm_field field, bool is_thumb) {
  static const struct {
    uint8_t a32, narrow, wide;
  } types[ARM_FIELD_BFCSEL_ELSE + 1] = {
      [ARM_FIELD_JUMP] = {R_ARM_JUMP24, R_ARM_THM_JUMP11, R_ARM_THM_JUMP24},
      [ARM_FIELD_BRANCH] = {0, R_ARM_THM_JUMP8, R_ARM_THM_JUMP19},
      [ARM_FIELD_CALL] = {R_ARM_CALL, 0, R_ARM_THM_CALL},
      [ARM_FIELD_CALL_EXCHANGE] = {R_ARM_CALL, 0, R_ARM_THM_CALL},
      [ARM_FIELD_BF] = {0, 0, R_ARM_THM_BF16},
      [ARM_FIELD_BFL] = {0, 0, R_ARM_THM_BF18},
      [ARM_FIELD_BFCSEL] = {0, 0, R_ARM_THM_BF12},
  };
  /* blx has no condition, so the linker cannot turn a conditional bl into it. */
  if (!is_thumb && field == ARM_FIELD_CALL && code->condition < ARM_AL)
    return R_ARM_JUMP24;
  uint16_t type = !is_thumb         ? types[field].a32
                  : code->size == 2 ? types[field].narrow
                                    : types[field].wide;
  return type ? type : FIXUP_ARGUMENT;
}

static void describe_label(struct fixup *fixup, const struct arm_code *code, enum arm_field field) {
  bool is_thumb = detail_of(fixup).is_thumb;
  fixup->type = label_type(code, field, is_thumb);
  fixup->flags = FIXUP_PC_RELATIVE;
  fixup->value.addend = wrapping_subtract(fixup->value.addend, pc_offset(is_thumb));
  /* A short reach leaves no room for a PLT entry, or for another definition. */
  if (fixup->type == FIXUP_ARGUMENT || fixup->type == R_ARM_THM_JUMP11)
    fixup->flags |= FIXUP_BINDS_LOCALLY;
  /* These count from the PC rounded down, which the linker must not shift by half a word. */
  if (is_thumb && (field == ARM_FIELD_LITERAL || field == ARM_FIELD_ADR))
    section_raise_alignment(fixup->fragment->section, 4);
}

static void apply_suffix(struct assembler *as, struct fixup *fixup, unsigned suffix,
                         struct value value) {
  bool is_call = fixup->type == R_ARM_CALL || fixup->type == R_ARM_THM_CALL;
  if (suffix == R_ARM_TLS_CALL && is_call) {
    fixup->type = fixup->type == R_ARM_CALL ? R_ARM_TLS_CALL : R_ARM_THM_TLS_CALL;
    fixup->flags = 0;
    fixup->value = value;
  } else if (suffix != R_ARM_PLT32 || fixup->type == FIXUP_ARGUMENT) {
    error_at(as, fixup->location, "this instruction cannot have that relocation suffix");
  }
}

struct fixup *arm_add_fixup(struct assembler *as, const struct arm_site *site,
                            const struct arm_code *code, unsigned position,
                            const struct arm_reference *reference) {
  enum arm_field field = arm_field_of(code, position);
  struct fixup *fixup =
      add_fixup_at(as, site->fragment, site->offset, code->size, reference->value);
  const union detail detail = {.form = code->form,
                               .omitted = code->omitted,
                               .position = position,
                               .is_thumb = site->is_thumb,
                               .has_blx = site->has_blx,
                               .has_short_calls = site->has_short_calls,
                               .is_pooled = reference->is_pooled,
                               .adds_mode_bit = site->adds_mode_bit && field == ARM_FIELD_ADR};
  fixup->detail = detail.bits;
  fixup->location = site->location;
  fixup->type = FIXUP_ARGUMENT;
  if (reference->prefix) {
    uint16_t type = reference->prefix->types[use_of(code, field, site->is_thumb)];
    if (type)
      fixup->type = type;
    else
      error_at(as, site->location, "this instruction cannot have :%s:", reference->prefix->name);
  } else if (arm_field_is_label(field)) {
    describe_label(fixup, code, field);
  }
  if (reference->suffix)
    apply_suffix(as, fixup, reference->suffix, reference->value);
  return fixup;
}

void arm_add_adrl_fixup(struct assembler *as, const struct arm_site *site,
                        const struct arm_code *code, struct value label) {
  struct fixup *fixup = arm_add_fixup(as, site, code, 2, &(struct arm_reference){.value = label});
  union detail detail = detail_of(fixup);
  detail.adds_mode_bit = site->adds_mode_bit;
  describe_label(fixup, code, ARM_FIELD_ADR);
  fixup->detail = detail.bits;
  fixup->type = FIXUP_ADRL;
  fixup->size = 2 * code->size;
}

void arm_add_marker(struct assembler *as, uint16_t type, struct symbol *symbol) {
  struct fixup *fixup = add_fixup(as, 0, 0, (struct value){.plus = symbol});
  fixup->type = type;
  fixup->flags = FIXUP_EXPLICIT;
}

/* What a type means for the choices below. */
enum role {
  ROLE_LINKER_ONLY, /* The linker needs the symbol itself, as for a GOT slot. */
  ROLE_DATA,
  ROLE_PLACE, /* The linker needs only the address, but always has to be asked. */
  ROLE_PART,  /* Part of an address. The field is too small for an offset into a section. */
  ROLE_JUMP,
  ROLE_CALL,
  ROLE_UNRELOCATABLE,
};

static enum role role_of(const struct fixup *fixup) {
  static const uint8_t roles[UINT8_MAX + 1] = {
      [R_ARM_ABS32] = ROLE_PLACE,
      [R_ARM_REL32] = ROLE_PLACE,
      [R_ARM_TARGET1] = ROLE_PLACE,
      [R_ARM_SBREL32] = ROLE_PLACE,
      [R_ARM_PREL31] = ROLE_PLACE,
      [R_ARM_MOVW_ABS_NC] = ROLE_PART,
      [R_ARM_MOVT_ABS] = ROLE_PART,
      [R_ARM_THM_MOVW_ABS_NC] = ROLE_PART,
      [R_ARM_THM_MOVT_ABS] = ROLE_PART,
      [R_ARM_THM_ALU_ABS_G0_NC] = ROLE_PART,
      [R_ARM_THM_ALU_ABS_G1_NC] = ROLE_PART,
      [R_ARM_THM_ALU_ABS_G2_NC] = ROLE_PART,
      [R_ARM_THM_ALU_ABS_G3_NC] = ROLE_PART,
      [R_ARM_JUMP24] = ROLE_JUMP,
      [R_ARM_THM_JUMP8] = ROLE_JUMP,
      [R_ARM_THM_JUMP11] = ROLE_JUMP,
      [R_ARM_THM_JUMP19] = ROLE_JUMP,
      [R_ARM_THM_JUMP24] = ROLE_JUMP,
      [R_ARM_THM_BF12] = ROLE_JUMP,
      [R_ARM_THM_BF16] = ROLE_JUMP,
      [R_ARM_THM_BF18] = ROLE_JUMP,
      [R_ARM_CALL] = ROLE_CALL,
      [R_ARM_THM_CALL] = ROLE_CALL,
  };
  if (fixup->type < COUNT_OF(roles))
    return roles[fixup->type];
  return fixup->type == FIXUP_DATA ? ROLE_DATA : ROLE_UNRELOCATABLE;
}

bool arm_keeps_relocation(struct assembler *as, const struct fixup *fixup) {
  const struct symbol *symbol = fixup->value.plus;
  const union detail detail = detail_of(fixup);
  (void)as;
  switch (role_of(fixup)) {
  case ROLE_DATA:
  case ROLE_PART:
    return symbol && has_mode_bit(symbol);
  case ROLE_JUMP:
    return symbol->binding == STB_WEAK || arm_changes_mode(symbol, detail.is_thumb);
  case ROLE_CALL:
    return arm_changes_mode(symbol, detail.is_thumb) && !detail.has_blx;
  case ROLE_UNRELOCATABLE:
    return false;
  default:
    return true;
  }
}

/* The linker learns a function's instruction set from its symbol. */
bool arm_needs_symbol(struct assembler *as, const struct fixup *fixup) {
  enum role role = role_of(fixup);
  (void)as;
  return fixup->value.plus->type == STT_FUNC || role == ROLE_LINKER_ONLY || role == ROLE_PART;
}

static uint32_t data_relocation(const struct fixup *fixup) {
  const struct symbol *symbol = fixup->value.plus;
  if (fixup->size == 4 && symbol && string_is(symbol->name, "_GLOBAL_OFFSET_TABLE_"))
    return R_ARM_BASE_PREL;
  if (fixup->flags & FIXUP_PC_RELATIVE)
    return fixup->size == 4 ? R_ARM_REL32 : 0;
  static const uint8_t by_size[9] = {[1] = R_ARM_ABS8, [2] = R_ARM_ABS16, [4] = R_ARM_ABS32};
  return by_size[fixup->size];
}

/* A branch's field cannot hold a whole address as its addend, so the address gets a symbol. */
static void name_address(struct assembler *as, struct fixup *fixup) {
  int64_t offset = pc_offset(detail_of(fixup).is_thumb);
  uint32_t address = (uint32_t)wrapping_add(fixup->value.addend, offset);
  struct symbol *symbol =
      symbol_named(as, string_of(arena_printf(&as->arena, "*ABS*0x%x", address)));
  symbol->kind = SYMBOL_CONSTANT;
  symbol->value = address;
  fixup->value = (struct value){.plus = symbol, .addend = -offset};
}

uint32_t arm_choose_relocation(struct assembler *as, struct fixup *fixup) {
  static const uint8_t differences[UINT8_MAX + 1] = {
      [R_ARM_MOVW_ABS_NC] = R_ARM_MOVW_PREL_NC,
      [R_ARM_MOVT_ABS] = R_ARM_MOVT_PREL,
      [R_ARM_THM_MOVW_ABS_NC] = R_ARM_THM_MOVW_PREL_NC,
      [R_ARM_THM_MOVT_ABS] = R_ARM_THM_MOVT_PREL,
  };
  enum role role = role_of(fixup);
  if (role == ROLE_DATA)
    return data_relocation(fixup);
  if (role == ROLE_UNRELOCATABLE)
    return 0;
  if ((role == ROLE_JUMP || role == ROLE_CALL) && !fixup->value.plus)
    name_address(as, fixup);
  return fixup->flags & FIXUP_WAS_DIFFERENCE ? differences[fixup->type] : fixup->type;
}

static struct arm_code load_code(const struct assembler *as, union detail detail, unsigned size,
                                 const uint8_t *at) {
  uint32_t word = (uint32_t)load_uint(at, size, as->machine->encoding.big_endian);
  return (struct arm_code){.word = arm_in_stored_order(as, word, size, detail.is_thumb),
                           .form = (uint16_t)detail.form,
                           .size = (uint8_t)size,
                           .omitted = (uint8_t)detail.omitted};
}

static void store_code(const struct assembler *as, const struct arm_code *code, bool is_thumb,
                       uint8_t *at) {
  store_uint(at, arm_in_stored_order(as, code->word, code->size, is_thumb), code->size,
             as->machine->encoding.big_endian);
}

/* A call of a function nearby is bl or blx as that function needs. Returns whether it is blx. */
static bool settle_call(struct assembler *as, const struct fixup *fixup, uint8_t *at) {
  const uint32_t a32_bl = 0xeb000000;
  const uint32_t a32_blx = 0xfa000000;
  const uint32_t thumb_stays = 1 << 12;
  const struct symbol *callee = fixup->value.plus;
  const union detail detail = detail_of(fixup);
  struct arm_code code = load_code(as, detail, fixup->size, at);
  bool was_blx = detail.is_thumb ? !(code.word & thumb_stays) : code.word >= a32_blx;
  if (callee->type != STT_FUNC || was_blx == arm_changes_mode(callee, detail.is_thumb))
    return was_blx;
  if (was_blx)
    warn_at(as, fixup->location, "blx to `%.*s', which is in the same mode, changed to bl",
            STRING_ARGUMENTS(callee->name));
  code.word = detail.is_thumb ? code.word ^ thumb_stays : was_blx ? a32_bl : a32_blx;
  store_code(as, &code, detail.is_thumb, at);
  return !was_blx;
}

static void patch_as_linker_would(struct assembler *as, const struct fixup *fixup, int64_t value,
                                  uint8_t *at) {
  /* A Thumb blx counts from the PC rounded down to a word. */
  if (role_of(fixup) == ROLE_CALL && settle_call(as, fixup, at) && detail_of(fixup).is_thumb)
    value = wrapping_add(value, (int64_t)(fixup_address(fixup) & 2));
  enum arm_fit fit = arm_relocate(target_relocation(as->machine, fixup->type), at,
                                  as->machine->encoding.big_endian, value);
  if (fixup->type == R_ARM_THM_CALL && detail_of(fixup).has_short_calls && !fits_signed(value, 23))
    fit = ARM_OUT_OF_RANGE;
  if (fit != ARM_FITS)
    error_at(as, fixup->location,
             fit == ARM_MISALIGNED ? "misaligned branch destination" : "branch out of range");
}

static uint32_t rotate_right(uint32_t value, unsigned count) {
  return value >> count | value << (-count & 31);
}

/* Gives the first add a byte of the distance, and the second the rest. */
static bool split_distance(struct arm_code adds[2], int64_t distance) {
  int64_t sign = distance < 0 ? -1 : 1;
  uint32_t magnitude = (uint32_t)((uint64_t)distance * (uint64_t)sign);
  for (unsigned rotation = 0; rotation < 32; rotation += 2) {
    uint32_t part = magnitude & rotate_right(UINT8_MAX, rotation);
    if (part && arm_fill(&adds[1], 2, sign * (magnitude - part), NULL))
      return arm_fill(&adds[0], 2, sign * part, NULL);
  }
  return false;
}

static void patch_adrl(struct assembler *as, const struct fixup *fixup, int64_t distance,
                       uint8_t *at) {
  const uint32_t mov_r0_r0 = 0xe1a00000;
  struct arm_code adds[] = {load_code(as, detail_of(fixup), 4, at),
                            load_code(as, detail_of(fixup), 4, at + 4)};
  if (arm_fill(&adds[0], 2, distance, NULL))
    adds[1].word = mov_r0_r0;
  else if (!split_distance(adds, distance))
    error_at(as, fixup->location, "two instructions cannot add %lld to the PC",
             (long long)distance);
  store_code(as, &adds[0], false, at);
  store_code(as, &adds[1], false, at + 4);
}

static void patch_argument(struct assembler *as, const struct fixup *fixup, int64_t value,
                           uint8_t *at) {
  const uint32_t thumb_nop = 0xbf00;
  const uint32_t adds_offset = 1 << 23;
  const union detail detail = detail_of(fixup);
  struct arm_code code = load_code(as, detail, fixup->size, at);
  enum arm_field field = arm_field_of(&code, detail.position);
  char error[ARM_MESSAGE_ROOM];
  if (arm_field_is_label(field)) {
    uint64_t pc = fixup_address(fixup) + (uint64_t)pc_offset(detail.is_thumb);
    uint64_t base = arm_label_base(&code, detail.position, fixup_address(fixup));
    value = wrapping_add(value, (int64_t)(pc - base));
  }
  if (field == ARM_FIELD_CBZ &&
      value == -2) /* It cannot reach the next instruction, nor need it. */
    code.word = thumb_nop;
  else if (!arm_fill(&code, detail.position, value, error))
    error_at(as, fixup->location, "%s%s", error,
             detail.is_pooled ? "; the literal pool needs an .ltorg nearer to here" : "");
  if (detail.is_pooled && !detail.is_thumb && value == 0) /* GNU as writes [pc, #-0]. */
    code.word &= ~adds_offset;
  store_code(as, &code, detail.is_thumb, at);
}

void arm_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at) {
  if (detail_of(fixup).adds_mode_bit && fixup->value.plus && has_mode_bit(fixup->value.plus))
    value |= 1;
  if (fixup->type == FIXUP_ADRL)
    patch_adrl(as, fixup, value, at);
  else if (fixup->type == FIXUP_ARGUMENT)
    patch_argument(as, fixup, value, at);
  else
    patch_as_linker_would(as, fixup, value, at);
}
