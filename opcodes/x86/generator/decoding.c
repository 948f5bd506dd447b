#include "opcodes/x86/generator/decoding.h"

#include "opcodes/generator/tree.h"
#include "opcodes/x86/generator/forms.h"
#include "opcodes/x86/generator/shortcut.h"
#include "opcodes/x86/tables.h"

enum field {
  PREFIX,
  REG,
  SIZE,
  MOD,
  RM,
  W,
  LENGTH,
  ADDRESS,
  PROCESSOR,
  SYNTAX,
  INTEL_NAMES,
  REX_B,
  HAS_66,
  WAIT,
  REX2,
  CONDITION,
  ND,
  TRAILER_HIGH,
  TRAILER_LOW,
  FIELD_COUNT
};

static const struct tree_field fields[FIELD_COUNT] = {
    [PREFIX] = {X86_KEY_PREFIX, 2},
    [REG] = {X86_KEY_REG, 3},
    [SIZE] = {X86_KEY_SIZE, 2},
    [MOD] = {X86_KEY_MOD, 2},
    [RM] = {X86_KEY_RM, 3},
    [W] = {X86_KEY_W, 1},
    [LENGTH] = {X86_KEY_LENGTH, 2},
    [ADDRESS] = {X86_KEY_ADDRESS, 2},
    [PROCESSOR] = {X86_KEY_PROCESSOR, 2},
    [SYNTAX] = {X86_KEY_SYNTAX, 1},
    [INTEL_NAMES] = {X86_KEY_INTEL_NAMES, 1},
    [REX_B] = {X86_KEY_REX_B, 1},
    [HAS_66] = {X86_KEY_66, 1},
    [WAIT] = {X86_KEY_WAIT, 1},
    [REX2] = {X86_KEY_REX2, 1},
    [CONDITION] = {X86_KEY_CONDITION, 4},
    [ND] = {X86_KEY_ND, 1},
    [TRAILER_HIGH] = {X86_KEY_TRAILER + 4, 4},
    [TRAILER_LOW] = {X86_KEY_TRAILER, 4},
};

/* The flags of a row that require one field of the key to have one value. */
static const struct {
  uint32_t option;
  uint8_t field, value;
} demands[] = {
    {ROW_ATT_TEXT, SYNTAX, X86_ATT}, {ROW_INTEL_TEXT, SYNTAX, X86_INTEL},
    {ROW_ATT_NAMES, INTEL_NAMES, 0}, {ROW_INTEL_NAMES, INTEL_NAMES, 1},
    {ROW_NO_REX_B, REX_B, 0},        {ROW_NO_66, HAS_66, 0},
    {ROW_REGISTER_MOD, MOD, 3},      {ROW_RM_ZERO, RM, 0},
    {ROW_AFTER_REX2, REX2, 1},
};

static void allow(struct tree_candidate *candidate, enum field field, unsigned values) {
  candidate->refused[field] |= ~values & ((1U << (1U << fields[field].width)) - 1);
}

static void demand(struct tree_candidate *candidate, enum field field, unsigned value) {
  allow(candidate, field, 1U << value);
}

static void demand_modrm(struct tree_candidate *candidate, const struct draft *draft) {
  const struct x86_form *form = &draft->form;
  if (draft->row.fixes_reg || draft->row.fixes_modrm)
    demand(candidate, REG, form->modrm >> 3 & 7);
  if (draft->row.fixes_modrm) {
    demand(candidate, MOD, form->modrm >> 6);
    demand(candidate, RM, form->modrm & 7);
  }
  if (form->quirks & X86_RIP_ONLY) {
    demand(candidate, MOD, 0);
    demand(candidate, RM, 5);
  }
}

/* An operand that is only a register, or only memory, needs the ModRM.mod that says so. */
static void demand_rm_kind(struct tree_candidate *candidate, const struct x86_form *form) {
  if (form->layout & X86_ANY_MOD)
    return;
  const struct x86_operand_type *rm = form_operand_in(form, X86_IN_RM);
  if (rm && !(rm->accepts & X86_ACCEPTS_MEMORY))
    demand(candidate, MOD, 3);
  if ((rm && rm->accepts == X86_ACCEPTS_MEMORY) || form->layout & X86_NEEDS_SIB)
    allow(candidate, MOD, ~(1U << 3));
}

static unsigned allowed_sizes(const struct draft *draft) {
  enum { W16 = 1 << X86_16_BITS, L32 = 1 << X86_32_BITS, Q64 = 1 << X86_64_BITS };
  enum { Q64_OVER_16 = 1 << X86_64_BITS_OVER_16 };
  if (draft->row.decoding & ROW_SIZED_BY_66)
    return draft->size == 'w' ? W16 | Q64_OVER_16 : L32 | Q64;
  switch (draft->size) {
  case 'w':
    return W16;
  case 'l':
    return draft->has_other_sizes && draft->row_lacks_q ? L32 | Q64 | Q64_OVER_16 : L32;
  case 'd':
    return W16 | L32;
  case 'q':
    return draft->form.layout & X86_DEFAULT_64 ? ~0U : Q64 | Q64_OVER_16;
  default:
    return ~0U;
  }
}

static void demand_vector_bits(struct tree_candidate *candidate, const struct draft *draft) {
  const struct x86_form *form = &draft->form;
  if (draft->row.schemes[form->scheme].w != ANY_W &&
      !(draft->row.decoding & ROW_ANY_W && form->scheme == X86_EVEX))
    demand(candidate, W, form->w);
  if (form->vector & X86_IGNORES_LENGTH)
    allow(candidate, LENGTH, ~(1U << 3));
  else
    demand(candidate, LENGTH, form->vector_length);
}

static void demand_apx_bits(struct tree_candidate *candidate, const struct draft *draft) {
  /* The allowed values of EVEX's low four bits: NF is bit 2, V4 is bit 3, and the others are zero.
   */
  enum { NF_CLEAR = 0x0101, NF_SET = 0x1010 };
  const struct x86_form *form = &draft->form;
  if (form->size == 1 && draft->has_other_sizes)
    demand(candidate, PREFIX, form->prefix);
  if (form->vector & X86_SETS_ND || form->map != X86_APX_MAP)
    demand(candidate, ND, form->map == X86_APX_MAP);
  if (form->vector & X86_CONDITIONAL)
    demand(candidate, CONDITION, form->condition);
  else if (form->vector & X86_SETS_NF)
    allow(candidate, CONDITION, NF_SET);
  else
    allow(candidate, CONDITION, NF_CLEAR | (draft->row.decoding & ROW_NF_CLEAR ? 0 : NF_SET));
}

/* A candidate that takes a register or memory in ModRM.rm, whichever its form wants. */
static struct tree_candidate loose_candidate_for(const struct draft *draft) {
  const struct x86_form *form = &draft->form;
  struct tree_candidate candidate = {.result = (uint32_t)(draft - drafts)};
  if (!(draft->row.decoding & ROW_ANY_PREFIX && form->scheme == X86_EVEX))
    allow(&candidate, PREFIX, draft->row.prefixes);
  allow(&candidate, PROCESSOR, form->processors | 1U << 3);
  allow(&candidate, form->layout & X86_ADDRESS_SIZED ? ADDRESS : SIZE, allowed_sizes(draft));
  demand_modrm(&candidate, draft);
  if (form->scheme != X86_LEGACY)
    demand_vector_bits(&candidate, draft);
  if (form->scheme == X86_APX)
    demand_apx_bits(&candidate, draft);
  if (form->layout & X86_NEEDS_REX2) {
    demand(&candidate, REX2, 1);
    demand(&candidate, W, form->w);
  }
  if (form->layout & X86_LONG_ADDRESS)
    demand(&candidate, ADDRESS, X86_64_BITS);
  if (form->layout & X86_WAITS)
    demand(&candidate, WAIT, 1);
  if (form->layout & X86_HAS_TRAILER) {
    demand(&candidate, TRAILER_HIGH, form->trailer >> 4);
    demand(&candidate, TRAILER_LOW, form->trailer & 0xf);
  }
  for (size_t i = 0; i < COUNT_OF(demands); i++)
    if (draft->row.decoding & demands[i].option)
      demand(&candidate, demands[i].field, demands[i].value);
  return candidate;
}

static struct tree_candidate candidate_for(const struct draft *draft) {
  struct tree_candidate candidate = loose_candidate_for(draft);
  demand_rm_kind(&candidate, &draft->form);
  return candidate;
}

/* The forms of one opcode. Each is up to three candidates, in falling priority: as it stands; with
   the wrong kind of rm, which makes that operand "(bad)"; and under a mandatory prefix that no form
   has, which makes the whole instruction "(bad)". */
struct family {
  const struct draft *members[TREE_MAX_CANDIDATES];
  size_t member_count;
  struct tree_candidate candidates[3 * TREE_MAX_CANDIDATES];
  size_t candidate_count;
};

static bool fixes_modrm_bits(const struct draft *draft) {
  return draft->row.fixes_reg || draft->row.fixes_modrm;
}

static bool share_modrm(const struct draft *a, const struct draft *b) {
  struct tree_candidate left = candidate_for(a);
  struct tree_candidate right = candidate_for(b);
  return (left.refused[REG] | right.refused[REG]) != 0xff &&
         (left.refused[RM] | right.refused[RM]) != 0xff;
}

/* GNU chooses by the prefix first where F2 or F3 selects an instruction. Elsewhere it finds the
   instruction, and checks the prefix last. */
static bool chooses_by_prefix(const struct family *family, const struct draft *draft) {
  if (draft->row.decoding & (ROW_PREFIX_FIRST | ROW_PREFIX_LAST))
    return draft->row.decoding & ROW_PREFIX_FIRST;
  for (size_t i = 0; i < family->member_count; i++) {
    const struct x86_form *other = &family->members[i]->form;
    bool is_half_precision = other->scheme == X86_EVEX && !other->prefix && other->map > 2;
    if ((other->prefix >= X86_F3 || is_half_precision || other->scheme == X86_XOP) &&
        share_modrm(family->members[i], draft))
      return true;
  }
  return false;
}

static void add_wrong_prefix_candidate(struct family *family, const struct draft *draft) {
  struct tree_candidate candidate =
      draft->row.decoding & ROW_STRICT_MOD ? candidate_for(draft) : loose_candidate_for(draft);
  if (!candidate.refused[PREFIX])
    return;
  candidate.refused[PREFIX] = 0;
  candidate.result = X86_BAD_ALONE;
  if (chooses_by_prefix(family, draft)) {
    if (draft->form.scheme != X86_LEGACY)
      return;
    candidate.result = X86_BAD_WITH_PREFIX;
    candidate.refused[PROCESSOR] = candidate.refused[ADDRESS] = candidate.refused[SIZE] = 0;
    if (!fixes_modrm_bits(draft))
      candidate.refused[MOD] = 0;
  }
  family->candidates[family->candidate_count++] = candidate;
}

static uint32_t build_family(struct tree *tree, struct family *family) {
  family->candidate_count = 0;
  for (size_t i = 0; i < family->member_count; i++)
    family->candidates[family->candidate_count++] = candidate_for(family->members[i]);
  for (size_t i = 0; i < family->member_count; i++)
    if (!(family->members[i]->row.decoding & ROW_STRICT_MOD))
      family->candidates[family->candidate_count++] = loose_candidate_for(family->members[i]);
  for (size_t i = 0; i < family->member_count; i++)
    add_wrong_prefix_candidate(family, family->members[i]);
  return tree_build(tree, family->candidates, family->candidate_count);
}

void decoding_tree_print(void) {
  static struct { unsigned first, count; } roots[X86_CHOICE_FORM + 1];
  for (size_t i = X86_FIRST_REAL_FORM; i < draft_count; i++) {
    const struct x86_form *form = &drafts[i].form;
    roots[i].first = x86_root(form->scheme, form->map, form->opcode);
    if (!(drafts[i].row.options & ROW_ALIAS))
      roots[i].count = form_operand_in(form, X86_IN_OPCODE) ? 8 : 1;
  }

  static struct tree tree;
  static struct family family;
  tree.fields = fields;
  tree.field_count = FIELD_COUNT;
  tree.root_count = tree.cell_count = X86_ROOT_COUNT;
  for (unsigned root = 0; root < X86_ROOT_COUNT; root++) {
    family.member_count = 0;
    for (size_t i = X86_FIRST_REAL_FORM; i < draft_count; i++) {
      if (root - roots[i].first < roots[i].count) {
        table_check_room(family.member_count + 1, COUNT_OF(family.members), "forms of an opcode");
        family.members[family.member_count++] = &drafts[i];
      }
    }
    tree.cells[root] = build_family(&tree, &family);
  }
  tree_print("x86_decoding_tree", &tree);
  common_forms_print(tree.cells);
}
