/* -O: a table of rules, each of which gives an instruction that does the same in no more bytes.
   Rules see the operands in Intel's order. What a rule makes is offered to the rules again. */
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/prefix.h"

/* What a rule can ask of an instruction. */
enum fact {
  LEVEL_2 = 1 << 0, /* -O2 or -Os */
  FOR_SIZE = 1 << 1,
  TO_8 = 1 << 2,  /* The operation is on bytes. */
  TO_16 = 1 << 3, /* The destination is a register of that kind. */
  TO_32 = 1 << 4,
  TO_64 = 1 << 5,
  TO_MASK_OR_MMX = 1 << 6,
  HAS_IMMEDIATE = 1 << 7,
  ZEROES_UPPER = 1 << 8, /* Writing the destination clears the upper half of a register. */
  HAS_MEMORY = 1 << 9,
  SAME_SOURCES = 1 << 10,     /* The last two operands, before any immediate, are one register. */
  IN_PLACE = 1 << 11,         /* So are the first two. */
  IN_PLACE_SWAPPED = 1 << 12, /* So are the first and the third. */
  WIDENS_ACCUMULATOR = 1 << 13,
  WIDENS_LOW_BYTE = 1 << 14, /* As from al to ax, for one of the registers that has a high byte. */
  IS_0 = 1 << 15,            /* Of the immediate. */
  IS_1 = 1 << 16,
  IS_MINUS_1 = 1 << 17,
  IS_128 = 1 << 18,
  FITS_4_BITS = 1 << 19,
  FITS_5_BITS = 1 << 20,
  FITS_7_BITS = 1 << 21,
  FITS_31_BITS = 1 << 22,
  FITS_32_BITS = 1 << 23,
  ZEROES_ALL = 1 << 24, /* As insertps reads it. */
  MASKED = 1 << 25,
  MERGES = 1 << 26,
  NO_FLAGS = 1 << 27,
  HAS_NDD = 1 << 28,
  IS_EVEX = 1 << 29,
  TWO_OPERANDS = 1 << 30,
};

/* `operands` lists the new operands, each as the number of an old one. A letter after the number
   changes a register's class: b, h, l and x are a low byte, a high byte, 32 bits and xmm, and `='
   is the class of the rm operand. `-' negates an immediate. `z' is a new immediate of zero. At the
   end, `!' asks for fewer bytes, and `>' for the encoding as a store. Null keeps them all, and a
   null `name` keeps the name. */
static const struct rule {
  const char *names;
  uint32_t needed, forbidden;
  const char *name, *operands;
} rules[] = {
    /* A 32-bit operation clears the upper half, and needs no REX.W. */
    {"mov", TO_64 | FITS_32_BITS, 0, NULL, "0l1"},
    {"and", TO_64 | FITS_31_BITS | TWO_OPERANDS, NO_FLAGS, NULL, "0l1!"},
    {"test", TO_64 | FITS_31_BITS, 0, NULL, "0l1!"},
    {"xor sub", TO_64 | SAME_SOURCES | TWO_OPERANDS, NO_FLAGS, NULL, "0l1l"},
    {"xor sub", HAS_NDD | SAME_SOURCES, NO_FLAGS | HAS_IMMEDIATE, NULL, "0l0l"},
    {"clr", TO_64, NO_FLAGS, NULL, "0l"},
    {"bt", TO_64 | FITS_5_BITS, 0, NULL, "0l1!"},
    {"bt", TO_16 | FITS_4_BITS, 0, NULL, "0l1"},
    {"test", FOR_SIZE | FITS_7_BITS, HAS_MEMORY | TO_8, NULL, "0b1"},
    {"movsx", WIDENS_ACCUMULATOR | TO_16, 0, "cbw", ""},
    {"movsx", WIDENS_ACCUMULATOR | TO_32, 0, "cwde", ""},
    {"movsx movsxd", WIDENS_ACCUMULATOR | TO_64, 0, "cdqe", ""},
    {"movzx", FOR_SIZE | WIDENS_LOW_BYTE, 0, "mov", "0hz"},
    {"movbe", SAME_SOURCES, TO_16, "bswap", "0"},

    /* These are no shorter, but run on more of the processor's units. */
    {"shl sal", IS_1, FOR_SIZE | HAS_MEMORY | HAS_NDD, "add", "00"},
    {"shl sal", IS_1 | HAS_NDD, FOR_SIZE | HAS_MEMORY, "add", "011"},
    {"and or", LEVEL_2 | SAME_SOURCES | TWO_OPERANDS, FOR_SIZE | ZEROES_UPPER | NO_FLAGS, "test",
     NULL},

    /* APX. Below 32 bits a new destination is zero-extended, and the old one is not. */
    {"add or adc sbb and sub xor imul adcx adox rol ror rcl rcr shl sal shr sar shld shrd inc dec not neg cmov*",
     HAS_NDD | IN_PLACE, TO_8 | TO_16 | NO_FLAGS, NULL, "123!"},
    {"add or adc and xor imul adcx adox", LEVEL_2 | HAS_NDD | IN_PLACE_SWAPPED,
     TO_8 | TO_16 | NO_FLAGS, NULL, "01!"},
    {"add", NO_FLAGS | IS_1, HAS_NDD, "inc", "0"},
    {"add", NO_FLAGS | IS_1 | HAS_NDD, 0, "inc", "01"},
    {"add", NO_FLAGS | IS_MINUS_1, HAS_NDD, "dec", "0"},
    {"add", NO_FLAGS | IS_MINUS_1 | HAS_NDD, 0, "dec", "01"},
    {"sub", NO_FLAGS | IS_1, HAS_NDD, "dec", "0"},
    {"sub", NO_FLAGS | IS_1 | HAS_NDD, 0, "dec", "01"},
    {"sub", NO_FLAGS | IS_MINUS_1, HAS_NDD, "inc", "0"},
    {"sub", NO_FLAGS | IS_MINUS_1 | HAS_NDD, 0, "inc", "01"},
    {"add", NO_FLAGS | IS_128, HAS_NDD | TO_8, "sub", "01-"},
    {"add", NO_FLAGS | IS_128 | HAS_NDD, TO_8, "sub", "012-"},
    {"sub", NO_FLAGS | IS_128, HAS_NDD | TO_8, "add", "01-"},
    {"sub", NO_FLAGS | IS_128 | HAS_NDD, TO_8, "add", "012-"},

    /* An operation that gives zero, or all ones, whatever the register held. */
    {"pcmpgtb pcmpgtw pcmpgtd pcmpgtq", SAME_SOURCES, 0, "pxor", NULL},
    {"vpcmpgtb vpcmpgtw vpcmpgtd vpcmpgtq", SAME_SOURCES, TO_MASK_OR_MMX, "vpxor", NULL},
    {"vpxord vpxorq", SAME_SOURCES, MERGES, "vpxor", "0x1x2x"},
    {"vpandnd vpandnq", SAME_SOURCES, MERGES, "vpandn", "0x1x2x"},
    {"vxorps vxorpd vandnps vandnpd vpsubb vpsubw vpsubd vpsubq", SAME_SOURCES, MERGES, NULL,
     "0x1x2x!"},
    {"vpxor vpandn vxorps vxorpd vandnps vandnpd vpsubb vpsubw vpsubd vpsubq", SAME_SOURCES,
     IS_EVEX, NULL, "0x1x2x"},
    {"vpxord vpxorq vpandnd vpandnq vxorps vxorpd vandnps vandnpd vpsubb vpsubw vpsubd vpsubq",
     LEVEL_2 | SAME_SOURCES, MERGES, NULL, "0x1x2x"},
    {"kxord kxorq", SAME_SOURCES, 0, "kxorw", NULL},
    {"kandnd kandnq", SAME_SOURCES, 0, "kandnw", NULL},
    {"pcmpeqq", FOR_SIZE | SAME_SOURCES, 0, "pcmpeqd", NULL},
    {"vpcmpeqq", FOR_SIZE | SAME_SOURCES, TO_MASK_OR_MMX, "vpcmpeqd", NULL},

    /* With no mask, the size of an element does not matter, and VEX will do. */
    {"vmovdqa32 vmovdqa64", 0, MASKED, "vmovdqa", NULL},
    {"vmovdqu8 vmovdqu16 vmovdqu32 vmovdqu64", 0, MASKED, "vmovdqu", NULL},
    {"vpandd vpandq", 0, MASKED, "vpand", NULL},
    {"vpandnd vpandnq", 0, MASKED, "vpandn", NULL},
    {"vpord vporq", 0, MASKED, "vpor", NULL},
    {"vpxord vpxorq", 0, MASKED, "vpxor", NULL},

    /* An immediate that makes the operation a simpler one. */
    {"psllw", IS_1, 0, "paddw", "00"},
    {"pslld", IS_1, 0, "paddd", "00"},
    {"psllq", IS_1, TO_MASK_OR_MMX, "paddq", "00"},
    {"vpsllw", IS_1, HAS_MEMORY, "vpaddw", "011"},
    {"vpslld", IS_1, HAS_MEMORY, "vpaddd", "011"},
    {"vpsllq", IS_1, HAS_MEMORY, "vpaddq", "011"},
    {"pextrd extractps", IS_0 | TO_32, 0, "movd", "01"},
    {"pextrd", IS_0, 0, "movd", "01"},
    {"pextrq", IS_0, 0, "movq", "01"},
    {"extractps", IS_0 | HAS_MEMORY, 0, "movss", "01"},
    {"vpextrd vextractps", IS_0 | TO_32, 0, "vmovd", "01"},
    {"vpextrd", IS_0, 0, "vmovd", "01"},
    {"vpextrq", IS_0, 0, "vmovq", "01"},
    {"vextractps", IS_0 | HAS_MEMORY, 0, "vmovss", "01"},
    {"insertps", IS_0, HAS_MEMORY, "movss", "01"},
    {"vinsertps", IS_0, HAS_MEMORY, "vmovss", "012"},
    {"insertps", ZEROES_ALL, HAS_MEMORY, "xorps", "00"},
    {"vinsertps", ZEROES_ALL, HAS_MEMORY, "vxorps", "011"},
    {"vextractf128 vextractf32x4 vextractf32x8", IS_0, HAS_MEMORY, "vmovaps", "01=>"},
    {"vextractf128 vextractf32x4 vextractf32x8", IS_0, MASKED, "vmovups", "01=>"},
    {"vextractf64x2 vextractf64x4", IS_0, HAS_MEMORY, "vmovapd", "01=>"},
    {"vextractf64x2 vextractf64x4", IS_0, MASKED, "vmovupd", "01=>"},
    {"vextracti128", IS_0, HAS_MEMORY, "vmovdqa", "01=>"},
    {"vextracti128", IS_0, 0, "vmovdqu", "01=>"},
    {"vextracti32x4 vextracti32x8", IS_0, HAS_MEMORY, "vmovdqa32", "01=>"},
    {"vextracti32x4 vextracti32x8", IS_0, MASKED, "vmovdqu32", "01=>"},
    {"vextracti64x2 vextracti64x4", IS_0, HAS_MEMORY, "vmovdqa64", "01=>"},
    {"vextracti64x2 vextracti64x4", IS_0, MASKED, "vmovdqu64", "01=>"},
    {"vpbroadcastq", FOR_SIZE | TWO_OPERANDS, HAS_MEMORY | MASKED, "vpunpcklqdq", "011!"},

    /* Two-byte VEX can extend the first source but not the second. Floating-point arithmetic is not
       here, since the order of its sources chooses between NaNs. */
    {"vandps vandpd vorps vorpd vxorps vxorpd vpand vpor vpxor vpaddb vpaddw vpaddd vpaddq vpaddsb vpaddsw "
     "vpaddusb vpaddusw vpmuludq vpmullw vpmulhw vpmulhuw vpmaddwd vpavgb vpavgw vpminub vpmaxub vpminsw "
     "vpmaxsw vpsadbw vpcmpeqb vpcmpeqw vpcmpeqd",
     LEVEL_2, HAS_MEMORY, NULL, "021!"},
};

/* An instruction with its operands in Intel's order, and with the size of its memory stated. */
struct candidate {
  struct x86_statement statement;
  struct x86_encoding encoding;
};

static bool has_prefix(const struct x86_instruction *instruction, enum x86_prefix prefix) {
  return memchr(instruction->prefixes, (int)prefix, instruction->prefix_count);
}

static bool is_same_register(const struct x86_operand *a, const struct x86_operand *b) {
  return a->kind == X86_REGISTER && b->kind == X86_REGISTER && a->reg.class == b->reg.class &&
         a->reg.number == b->reg.number;
}

static uint32_t immediate_facts(int64_t value, unsigned size) {
  static const struct {
    uint8_t bits;
    uint32_t fact;
  } widths[] = {{0, IS_0},        {4, FITS_4_BITS},   {5, FITS_5_BITS},
                {7, FITS_7_BITS}, {31, FITS_31_BITS}, {32, FITS_32_BITS}};
  uint32_t facts =
      (value == 1 ? IS_1 : 0) | (value == 128 ? IS_128 : 0) | ((value & 15) == 15 ? ZEROES_ALL : 0);
  if (size && sign_extend((uint64_t)value, 8 * size) == -1)
    facts |= IS_MINUS_1;
  for (size_t i = 0; i < COUNT_OF(widths); i++)
    facts |= (uint64_t)value >> widths[i].bits ? 0 : widths[i].fact;
  return facts;
}

static uint32_t register_facts(const struct x86_operand *operands, unsigned count, unsigned mode) {
  static const uint32_t by_destination[X86_REGISTER_CLASS_COUNT] = {[X86_GPR16] = TO_16,
                                                                    [X86_GPR32] = TO_32,
                                                                    [X86_GPR64] = TO_64,
                                                                    [X86_MASK] = TO_MASK_OR_MMX,
                                                                    [X86_MMX] = TO_MASK_OR_MMX};
  struct x86_register to = operands[0].reg;
  uint32_t facts =
      by_destination[to.class] | (to.class == X86_GPR32 && mode == 64 ? ZEROES_UPPER : 0);
  if (count < 2)
    return facts;
  struct x86_register from = operands[1].reg;
  bool widens = from.number == to.number &&
                (from.class == X86_GPR8 ? to.class == X86_GPR16
                                        : from.class >= X86_GPR16 && to.class == from.class + 1);
  return facts | (is_same_register(&operands[count - 2], &operands[count - 1]) ? SAME_SOURCES : 0) |
         (is_same_register(&operands[0], &operands[1]) ? IN_PLACE : 0) |
         (count > 2 && is_same_register(&operands[0], &operands[2]) ? IN_PLACE_SWAPPED : 0) |
         (widens && to.number == AX ? WIDENS_ACCUMULATOR : 0) |
         (widens && to.class == X86_GPR16 && to.number <= BX ? WIDENS_LOW_BYTE : 0);
}

static uint32_t find_facts(const struct x86_settings *settings, const struct candidate *candidate) {
  const struct x86_instruction *instruction = &candidate->statement.instruction;
  const struct x86_form *form = candidate->encoding.form;
  unsigned count = x86_find_operand(instruction, X86_IMMEDIATE);
  uint32_t facts = register_facts(instruction->operands, count, settings->encoder.dialect.mode);
  if (count < instruction->operand_count && !instruction->operands[count].symbolic)
    facts |= immediate_facts(instruction->operands[count].value, form->size);
  else if (instruction->operand_count == 1)
    facts |= IS_1; /* The count of a shift that has none. */
  return facts | (settings->optimization >= X86_OPTIMIZE_2 ? LEVEL_2 : 0) |
         (settings->optimization == X86_OPTIMIZE_SIZE ? FOR_SIZE : 0) |
         (form->size == 1 ? TO_8 : 0) | (count < instruction->operand_count ? HAS_IMMEDIATE : 0) |
         (instruction->operand_count == 2 ? TWO_OPERANDS : 0) |
         (x86_has_operand(instruction, X86_MEMORY) ? HAS_MEMORY : 0) |
         (form->scheme == X86_EVEX ? IS_EVEX : 0) | (instruction->mask ? MASKED : 0) |
         (instruction->mask && !instruction->zeroing ? MERGES : 0) |
         (has_prefix(instruction, X86_PREFIX_NO_FLAGS) ? NO_FLAGS : 0) |
         (form->map == X86_APX_MAP && form->layout & X86_HAS_VVVV ? HAS_NDD : 0);
}

/* Where two encodings are as long as each other, this picks the one that GNU as does. */
static void prefer_direction(struct x86_instruction *instruction, enum x86_prefix direction) {
  if (instruction->prefix_count < X86_MAX_PREFIXES)
    instruction->prefixes[instruction->prefix_count++] = direction;
}

static void modify_operand(struct x86_operand *operand, char letter, const struct x86_form *form) {
  static const uint8_t classes[] = {
      ['b'] = X86_GPR8, ['h'] = X86_GPR8_HIGH, ['l'] = X86_GPR32, ['x'] = X86_XMM};
  if (letter == '-')
    operand->value = -operand->value;
  else if (letter == '=')
    operand->reg.class = x86_operand_types[form->operands[0]].class;
  else
    operand->reg.class = classes[(unsigned char)letter];
  operand->reg.number += letter == 'h' ? 4 : 0;
}

static void pick_operands(struct x86_statement *to, const struct candidate *from,
                          const char *list) {
  const struct x86_instruction *old = &from->statement.instruction;
  struct x86_operand *operands = to->instruction.operands;
  unsigned count = 0;
  for (const char *at = list; *at; at++) {
    unsigned index = digit_value(*at);
    if (*at == 'z') {
      operands[count++] = (struct x86_operand){.kind = X86_IMMEDIATE};
    } else if (*at == '>') {
      prefer_direction(&to->instruction, X86_PREFIX_STORE);
    } else if (!is_digit(*at) && *at != '!') {
      modify_operand(&operands[count - 1], *at, from->encoding.form);
    } else if (index < old->operand_count) {
      if (old->operands[index].symbolic)
        to->references[count] = from->statement.references[index];
      operands[count++] = old->operands[index];
    }
  }
  to->instruction.operand_count = (uint8_t)count;
}

/* Replaces CANDIDATE with CHANGED, called NAME, if that is another encoding of at most LIMIT bytes.
 */
static bool adopt(const struct x86_encoder_options *encoder, struct candidate *candidate,
                  struct candidate *changed, struct string name, unsigned limit) {
  struct x86_instruction *instruction = &changed->statement.instruction;
  struct x86_word word;
  x86_find_word(name, X86_INTEL, &word);
  instruction->mnemonic = word.mnemonic;
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].reg.class == X86_GPR8 &&
        instruction->operands[i].reg.number >= 4 && encoder->dialect.mode != 64)
      return false;
  const struct x86_encoding *before = &candidate->encoding;
  struct x86_encoding *after = &changed->encoding;
  if (!x86_encode(encoder, instruction, after, NULL) || after->warning || after->length > limit ||
      (after->length == before->length && memcmp(after->bytes, before->bytes, after->length) == 0))
    return false;
  *candidate = *changed;
  return true;
}

static bool apply_rule(const struct x86_encoder_options *encoder, struct candidate *candidate,
                       const struct rule *rule, uint32_t facts) {
  const struct x86_form *form = candidate->encoding.form;
  if ((facts & rule->needed) != rule->needed || facts & rule->forbidden ||
      !x86_is_named(form, rule->names))
    return false;
  struct candidate changed = *candidate;
  if (rule->operands)
    pick_operands(&changed.statement, candidate, rule->operands);
  /* Zeroing under a mask gives zero where the operation does. */
  if (rule->forbidden & MERGES)
    changed.statement.instruction.mask = changed.statement.instruction.zeroing = 0;
  return adopt(encoder, candidate, &changed,
               rule->name ? string_of(rule->name) : x86_form_name(form),
               candidate->encoding.length - (rule->operands && strchr(rule->operands, '!')));
}

/* An address that is only a number, or only a register, is a mov. No segment matters to lea. */
static bool simplify_lea(const struct x86_encoder_options *encoder, struct candidate *candidate) {
  struct candidate changed = *candidate;
  struct x86_operand *to = &changed.statement.instruction.operands[0], *from = to + 1;
  struct x86_register only = from->base.class ? from->base : from->index;
  from->segment.class = X86_NO_REGISTER;
  bool is_register = x86_is_general_class(only.class) && !(from->base.class && from->index.class) &&
                     !from->scale_shift && !from->value && !from->symbolic;
  bool is_number = !only.class && !changed.statement.instruction.prefix_count &&
                   (!from->symbolic ||
                    (to->reg.class != X86_GPR16 && !changed.statement.references[1].modifier));
  const char *name = is_register || (is_number && encoder->dialect.mode != 16) ? "mov" : "lea";
  if (is_register && only.class == X86_GPR16 && to->reg.class != X86_GPR16) {
    name = "movzx";
    *from = (struct x86_operand){.kind = X86_REGISTER, .reg = only};
  } else if (is_register) {
    prefer_direction(&changed.statement.instruction, X86_PREFIX_LOAD);
    to->reg.class = only.class = (uint8_t)min_u64(to->reg.class, only.class);
    *from = (struct x86_operand){.kind = X86_REGISTER, .reg = only};
  } else if (same_text(name, "mov")) {
    from->kind = X86_IMMEDIATE;
    from->value = to->reg.class == X86_GPR16 ? sign_extend((uint64_t)from->value, 16) : from->value;
  }
  return adopt(encoder, candidate, &changed, string_of(name), candidate->encoding.length);
}

/* xchg with memory is locked anyway. */
static bool drop_needless_lock(const struct x86_encoder_options *encoder,
                               struct candidate *candidate) {
  struct candidate changed = *candidate;
  struct x86_instruction *instruction = &changed.statement.instruction;
  if (instruction->prefix_count != 1 || instruction->prefixes[0] != X86_PREFIX_LOCK)
    return false;
  instruction->prefix_count = 0;
  return adopt(encoder, candidate, &changed, string_of("xchg"), candidate->encoding.length);
}

static bool improve(const struct x86_settings *settings, const struct x86_encoder_options *encoder,
                    struct candidate *candidate) {
  const struct x86_form *form = candidate->encoding.form;
  if (!form->operand_count)
    return false;
  if (x86_is_lea(form))
    return simplify_lea(encoder, candidate);
  if (form->prefix_rules & X86_ALWAYS_LOCKED)
    return drop_needless_lock(encoder, candidate);
  uint32_t facts = find_facts(settings, candidate);
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    if (apply_rule(encoder, candidate, &rules[i], facts))
      return true;
  return false;
}

static void reverse_operands(struct candidate *candidate) {
  struct x86_statement *statement = &candidate->statement;
  const struct x86_statement written = *statement;
  unsigned count = statement->instruction.operand_count;
  for (unsigned i = 0; i < count; i++) {
    statement->instruction.operands[i] = written.instruction.operands[count - 1 - i];
    if (statement->instruction.operands[i].symbolic)
      statement->references[i] = written.references[count - 1 - i];
  }
  for (unsigned i = 0; i < candidate->encoding.field_count; i++)
    candidate->encoding.fields[i].operand =
        (uint8_t)(count - 1 - candidate->encoding.fields[i].operand);
}

/* A written size prefix changes what the operands mean, and a linker may count on the bytes around
   a relocation that has a modifier. */
static bool must_stay(const struct x86_statement *statement) {
  const struct x86_instruction *instruction = &statement->instruction;
  for (unsigned i = 0; i < instruction->prefix_count; i++) {
    unsigned group = x86_prefixes[instruction->prefixes[i]].group;
    if (group == X86_GROUP_OPTIMIZE || group == X86_GROUP_DATA || group == X86_GROUP_REX)
      return true;
  }
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].symbolic && statement->references[i].modifier)
      return true;
  return false;
}

void x86_optimize(struct assembler *as, struct x86_statement *statement,
                  struct x86_encoding *encoding) {
  const struct x86_settings *settings = x86_settings(as);
  const struct x86_form *form = encoding->form;
  if (encoding->warning || form->text & X86_SAME_ORDER || form->layout & X86_FAR ||
      x86_follows_data(as) || must_stay(statement))
    return;
  struct x86_encoder_options encoder = settings->encoder;
  bool is_att = encoder.dialect.syntax == X86_ATT;
  encoder.dialect.syntax = X86_INTEL;
  struct candidate candidate = {*statement, *encoding};
  if (is_att)
    reverse_operands(&candidate);
  unsigned memory = x86_find_operand(&candidate.statement.instruction, X86_MEMORY);
  if (memory < form->operand_count && !statement->instruction.broadcast)
    candidate.statement.instruction.operands[memory].size =
        x86_operand_types[form->operands[memory]].size;
  if (!improve(settings, &encoder, &candidate))
    return;
  while (improve(settings, &encoder, &candidate))
    continue;
  if (is_att)
    reverse_operands(&candidate);
  *statement = candidate.statement;
  *encoding = candidate.encoding;
}
