/* A fixup with a modifier gets its relocation type at once. Any other gets one only if it is still
   unresolved after layout. */
#include "gas/target/x86/relocations.h"

#include "bfdlite/target/windows.h"
#include "gas/emit.h"
#include "gas/messages.h"
#include "opcodes/x86/form.h"
#include "opcodes/x86/prefix.h"

#define GOT_NAME "_GLOBAL_OFFSET_TABLE_"

/* A modifier's code is its index here. A type of zero means that there is no such relocation. */
static const struct modifier {
  const char *name;
  uint8_t i386, x86_64_of_4, x86_64_of_8, windows;
} modifiers[] = {
    {"", 0, 0, 0, 0},
    {"plt", R_386_PLT32, R_X86_64_PLT32, 0, 0},
    {"gotpcrel", 0, R_X86_64_GOTPCREL, R_X86_64_GOTPCREL64, 0},
    {"got", R_386_GOT32, R_X86_64_GOT32, R_X86_64_GOT64, 0},
    {"gotoff", R_386_GOTOFF, 0, R_X86_64_GOTOFF64, 0},
    {"gotplt", 0, 0, R_X86_64_GOTPLT64, 0},
    {"pltoff", 0, 0, R_X86_64_PLTOFF64, 0},
    {"size", R_386_SIZE32, R_X86_64_SIZE32, R_X86_64_SIZE64, 0},
    {"tlsgd", R_386_TLS_GD, R_X86_64_TLSGD, 0, 0},
    {"tlsld", 0, R_X86_64_TLSLD, 0, 0},
    {"tlsldm", R_386_TLS_LDM, 0, 0, 0},
    {"dtpoff", R_386_TLS_LDO_32, R_X86_64_DTPOFF32, R_X86_64_DTPOFF64, 0},
    {"gottpoff", R_386_TLS_IE_32, R_X86_64_GOTTPOFF, 0, 0},
    {"gotntpoff", R_386_TLS_GOTIE, 0, 0, 0},
    {"indntpoff", R_386_TLS_IE, 0, 0, 0},
    {"tpoff", R_386_TLS_LE_32, R_X86_64_TPOFF32, R_X86_64_TPOFF64, 0},
    {"ntpoff", R_386_TLS_LE, 0, 0, 0},
    {"tlsdesc", R_386_TLS_GOTDESC, R_X86_64_GOTPC32_TLSDESC, 0, 0},
    {"tlscall", R_386_TLS_DESC_CALL, R_X86_64_TLSDESC_CALL, 0, 0},
    {"secrel32", 0, 0, 0, COFF_AMD64_SECREL},
    {"imgrel", 0, 0, 0, COFF_AMD64_ADDR32NB},
};

static bool is_x86_64(const struct assembler *as) { return as->machine->machine == EM_X86_64; }

static uint8_t modified_type(const struct assembler *as, unsigned modifier, unsigned size) {
  const struct modifier *row = &modifiers[modifier];
  if (x86_is_for_windows(as))
    return size == 4 ? row->windows : 0;
  if (size == 4)
    return is_x86_64(as) ? row->x86_64_of_4 : row->i386;
  return size == 8 && is_x86_64(as) ? row->x86_64_of_8 : 0;
}

static enum relocation_kind kind_of(const struct assembler *as, unsigned type) {
  return as->machine->relocations[type].kind;
}

static enum relocation_kind kind_of_modifier(const struct assembler *as, unsigned modifier) {
  return kind_of(as, modified_type(as, modifier, modified_type(as, modifier, 4) ? 4 : 8));
}

/* An object that uses the GOT says so by mentioning its symbol. */
unsigned x86_find_modifier(struct assembler *as, struct string name) {
  for (unsigned code = 1; code < COUNT_OF(modifiers); code++) {
    if (!is_word(name, modifiers[code].name))
      continue;
    enum relocation_kind kind = kind_of_modifier(as, code);
    if (kind == RELOCATION_NONE)
      return 0;
    if (kind != RELOCATION_PLT && kind != RELOCATION_SIZE && !x86_is_for_windows(as))
      symbol_named(as, string_of(GOT_NAME));
    return code;
  }
  return 0;
}

void x86_constrain_operand(const struct assembler *as, struct x86_instruction *instruction,
                           struct x86_operand *operand, unsigned modifier) {
  enum relocation_kind kind = kind_of_modifier(as, modifier);
  /* In x32, the linker needs the room of a REX prefix to rewrite these. */
  if (is_x86_64(as) && !as->machine->encoding.is_64 &&
      (kind == RELOCATION_TLS_IE || kind == RELOCATION_TLS_DESC) &&
      instruction->prefix_count < X86_MAX_PREFIXES)
    instruction->prefixes[instruction->prefix_count++] = X86_PREFIX_WITH_REX;
  operand->symbol_sizes =
      (modified_type(as, modifier, 4) ? 4 : 0) | (modified_type(as, modifier, 8) ? 8 : 0);
  operand->needs_modrm = !is_x86_64(as) && kind == RELOCATION_GOT_SLOT;
}

unsigned x86_type_of_modifier(const struct assembler *as, unsigned modifier) {
  return modified_type(as, modifier, 4);
}

bool x86_take_descriptor_call(struct assembler *as, struct x86_statement *statement) {
  unsigned modifier = statement->references[0].modifier;
  if (!modifier || kind_of_modifier(as, modifier) != RELOCATION_TLS_DESC_CALL)
    return false;
  as->expressions.reference_count++;
  struct x86_operand *operand = &statement->instruction.operands[0];
  operand->symbolic = operand->has_displacement = false;
  return true;
}

void x86_mark_descriptor_call(struct assembler *as, const struct x86_statement *statement,
                              const struct x86_encoding *encoding) {
  const struct x86_reference *reference = &statement->references[0];
  struct fixup *mark = add_fixup(as, 0, 0, value_of(as, &reference->expression));
  mark->type = modified_type(as, reference->modifier, 4);
  x86_check_tls(as, statement, encoding, 0);
}

static void apply_modifier(struct assembler *as, struct fixup *fixup, unsigned modifier) {
  uint8_t type = modified_type(as, modifier, fixup->size);
  if (type)
    fixup->type = type;
  else
    error_at(as, fixup->location, "@%s cannot be used in a %u-byte field", modifiers[modifier].name,
             fixup->size);
}

void x86_emit_modified(struct assembler *as, const struct expression *expression, unsigned size,
                       unsigned modifier) {
  if (size > sizeof(uint64_t))
    error_in_statement(as, "a value of %u bytes must be a constant", size);
  else
    apply_modifier(as, emit_field(as, value_of(as, expression), size), modifier);
}

/* In 64-bit code a plain branch gets the PLT's type too, which lets the linker tell it from an
   address that is taken. */
void x86_make_branch_fixup(struct assembler *as, struct fixup *fixup, unsigned modifier,
                           bool is_64_bit_code) {
  struct value *value = &fixup->value;
  if (modifier)
    apply_modifier(as, fixup, modifier);
  else if (is_64_bit_code && is_x86_64(as) && fixup->size == 4 && value->plus && !value->minus &&
           !value->addend && !x86_is_for_windows(as))
    fixup->type = R_X86_64_PLT32;
  /* A 16-bit branch wraps round its segment, so it reaches any distance. */
  fixup->flags = FIXUP_PC_RELATIVE | (fixup->size == 2 ? 0 : FIXUP_BRANCH);
  value->addend = wrapping_subtract(value->addend, fixup->size);
}

/* The linker may turn a call, a jump, a push, a mov, a test, an imul or arithmetic on a GOT slot
   into one that uses the address itself. */
static bool is_relaxable(const struct x86_encoding *encoding) {
  enum { GROUP_5 = 0xff, CALL = 2, JMP = 4, PUSH = 6, LOAD = 0x8b, TEST = 0x85, IMUL = 0xaf };
  enum {
    ARITHMETIC_LOAD = 0x03,
    ARITHMETIC_STORE = 0x01,
    OPERATION_BITS = 0x38,
    OTHER_DATA_SIZE = 0x66
  };
  const struct x86_form *form = encoding->form;
  if (!form || memchr(encoding->bytes, OTHER_DATA_SIZE, encoding->opcode_offset) ||
      (form->scheme != X86_LEGACY && form->map != X86_APX_MAP))
    return false;
  unsigned extension = form->modrm >> 3, family = form->opcode & ~OPERATION_BITS;
  if (form->opcode == IMUL)
    return form->map == X86_APX_MAP || encoding->bytes[encoding->opcode_offset] == X86_REX2;
  if (form->map != 0 && form->map != X86_APX_MAP)
    return form->map == 2 && form->opcode == LOAD; /* movrs */
  if (form->opcode == GROUP_5)
    return form->map == 0 && (extension == CALL || extension == JMP || extension == PUSH);
  return form->opcode == LOAD || form->opcode == TEST || family == ARITHMETIC_LOAD ||
         (family == ARITHMETIC_STORE && form->vector & X86_SETS_ND);
}

/* A type that the linker may act on says how far before the field the instruction starts, not
   counting legacy prefixes. */
static uint16_t type_for_length(const struct x86_encoding *encoding, const struct x86_field *field,
                                uint16_t type) {
  static const struct {
    uint8_t type, by_length[7];
  } variants[] = {
      {R_X86_64_GOTPCREL,
       {[2] = R_X86_64_GOTPCRELX,
        R_X86_64_REX_GOTPCRELX,
        R_X86_64_CODE_4_GOTPCRELX,
        R_X86_64_CODE_5_GOTPCRELX,
        R_X86_64_CODE_6_GOTPCRELX}},
      {R_X86_64_GOTTPOFF,
       {[4] = R_X86_64_CODE_4_GOTTPOFF, R_X86_64_CODE_5_GOTTPOFF, R_X86_64_CODE_6_GOTTPOFF}},
      {R_X86_64_GOTPC32_TLSDESC, {[4] = R_X86_64_CODE_4_GOTPC32_TLSDESC}},
  };
  unsigned length = field->offset - encoding->opcode_offset + encoding->has_rex;
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    if (variants[i].type == type && length < COUNT_OF(variants[i].by_length) &&
        variants[i].by_length[length])
      return variants[i].by_length[length];
  return type;
}

static void refine_got_use(const struct assembler *as, struct fixup *fixup,
                           const struct x86_encoding *encoding, const struct x86_field *field) {
  enum { MOD_WITH_32_BITS = 2, MOD_AND_RM = 0xc7 };
  enum relocation_kind kind = kind_of(as, fixup->type);
  if (kind == RELOCATION_GOT_OFFSET && field->kind == X86_FIELD_DISPLACEMENT)
    fixup->flags |= FIXUP_WAS_DIFFERENCE;
  if (field->kind == X86_FIELD_IMMEDIATE ||
      (kind != RELOCATION_TLS_DESC && !is_relaxable(encoding)))
    return;
  bool is_allowed = !x86_settings(as)->keeps_got_loads;
  if (is_x86_64(as)) {
    if (field->kind == X86_FIELD_RIP_RELATIVE && (is_allowed || kind != RELOCATION_GOT_SLOT_PC))
      fixup->type = type_for_length(encoding, field, fixup->type);
    return;
  }
  /* On i386, only the newer type tells the linker that there is no base register. */
  unsigned modrm = encoding->bytes[encoding->opcode_offset + 1];
  if (kind == RELOCATION_GOT_SLOT &&
      ((modrm & MOD_AND_RM) == NO_BASE || (is_allowed && modrm >> 6 == MOD_WITH_32_BITS)))
    fixup->type = R_386_GOT32X;
}

static bool is_got(const struct assembler *as, const struct symbol *symbol) {
  return symbol && string_is(symbol->name, GOT_NAME) && !x86_is_for_windows(as);
}

void x86_add_field(struct assembler *as, const struct x86_encoding *encoding,
                   const struct x86_field *field, const struct x86_reference *reference) {
  const struct expression *expression = &reference->expression;
  struct fixup *fixup = add_fixup(as, field->offset, field->size, value_of(as, expression));
  int64_t *addend = &fixup->value.addend;
  if (field->kind == X86_FIELD_BRANCH) {
    x86_make_branch_fixup(as, fixup, reference->modifier, x86_mode(as) == 64);
    return;
  }
  if (field->kind == X86_FIELD_RIP_RELATIVE) {
    fixup->flags = FIXUP_PC_RELATIVE | FIXUP_SIGNED;
    *addend = wrapping_subtract(*addend, encoding->length - field->offset);
  } else if (field->sign_extended) {
    fixup->flags = FIXUP_SIGNED;
  }
  if (reference->modifier) {
    apply_modifier(as, fixup, reference->modifier);
    if (fixup->type != FIXUP_DATA)
      refine_got_use(as, fixup, encoding, field);
  } else if (field->kind != X86_FIELD_RIP_RELATIVE && expression->kind != EXPRESSION_SUBTRACT &&
             is_got(as, expression->left)) {
    /* The GOT's name stands for its distance from the start of the instruction. */
    *addend = wrapping_add(*addend, field->offset);
  }
}

static uint32_t plain_type(const struct assembler *as, const struct fixup *fixup) {
  enum { ABSOLUTE, PC_RELATIVE, TO_GOT, USES };
  static const uint8_t types[2][USES][9] = {
      {
          {[1] = R_386_8, [2] = R_386_16, [4] = R_386_32},
          {[1] = R_386_PC8, [2] = R_386_PC16, [4] = R_386_PC32},
          {[4] = R_386_GOTPC},
      },
      {
          {[1] = R_X86_64_8, [2] = R_X86_64_16, [4] = R_X86_64_32, [8] = R_X86_64_64},
          {[1] = R_X86_64_PC8, [2] = R_X86_64_PC16, [4] = R_X86_64_PC32, [8] = R_X86_64_PC64},
          {[4] = R_X86_64_GOTPC32, [8] = R_X86_64_GOTPC64},
      },
  };
  unsigned use = fixup->flags & FIXUP_PC_RELATIVE ? PC_RELATIVE : ABSOLUTE;
  if (is_got(as, fixup->value.plus))
    use = TO_GOT;
  if (is_x86_64(as) && use == ABSOLUTE && fixup->size == 4 && (fixup->flags & FIXUP_SIGNED))
    return R_X86_64_32S;
  return types[is_x86_64(as)][use][fixup->size];
}

/* In COFF, a distance counts from the end of its field. */
static uint32_t windows_type(const struct assembler *as, struct fixup *fixup) {
  static const uint8_t addresses[] = {
      [1] = COFF_AMD64_8, [2] = COFF_AMD64_16, [4] = COFF_AMD64_ADDR32, [8] = COFF_AMD64_ADDR64};
  static const uint8_t distances[] = {
      [1] = COFF_AMD64_PC8, [2] = COFF_AMD64_PC16, [4] = COFF_AMD64_REL32, [8] = COFF_AMD64_PC64};
  bool is_distance = fixup->flags & FIXUP_PC_RELATIVE;
  if (fixup->type == COFF_AMD64_SECTION) /* All of a section has one index. */
    fixup->value.addend = 0;
  if (fixup->type != FIXUP_DATA)
    return is_distance ? 0 : fixup->type;
  if (fixup->flags & FIXUP_SECTION_OFFSET)
    return COFF_AMD64_SECREL;
  if (!is_distance)
    return fixup->size == 4 && (fixup->flags & FIXUP_SIGNED) ? COFF_AMD64_32S
                                                             : addresses[fixup->size];
  uint32_t type = distances[fixup->size];
  fixup->value.addend = wrapping_add(fixup->value.addend, as->machine->relocations[type].bias);
  return type;
}

/* A place in a section has no PLT entry. */
uint32_t x86_choose_relocation(struct assembler *as, struct fixup *fixup) {
  if (x86_is_for_windows(as))
    return windows_type(as, fixup);
  if (fixup->type == FIXUP_DATA)
    return plain_type(as, fixup);
  const struct symbol *symbol = fixup->value.plus;
  bool is_place = symbol && symbol->type == STT_SECTION;
  return is_place && kind_of(as, fixup->type) == RELOCATION_PLT ? plain_type(as, fixup)
                                                                : fixup->type;
}

bool x86_keeps_relocation(struct assembler *as, const struct fixup *fixup) {
  return fixup->type != FIXUP_DATA && kind_of(as, fixup->type) != RELOCATION_PLT;
}

bool x86_needs_symbol(struct assembler *as, const struct fixup *fixup) {
  bool is_relative = fixup->flags & FIXUP_PC_RELATIVE;
  if (is_relative && is_x86_64(as) && (fixup->value.plus->fragment->section->flags & SHF_MERGE))
    return true;
  if (fixup->type == FIXUP_DATA)
    return false;
  switch (kind_of(as, fixup->type)) {
  case RELOCATION_NONE:
  case RELOCATION_ABSOLUTE:
  case RELOCATION_PC_RELATIVE:
  case RELOCATION_PLT_OFFSET:
  case RELOCATION_IMAGE_RELATIVE:
  case RELOCATION_SECTION_RELATIVE:
  case RELOCATION_SECTION_INDEX:
    return false;
  case RELOCATION_PLT:
    return !is_relative;
  case RELOCATION_GOT_OFFSET:
    return !(fixup->flags & FIXUP_WAS_DIFFERENCE);
  default:
    return true;
  }
}
