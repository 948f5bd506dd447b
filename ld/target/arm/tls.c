/* TLS descriptors. The code loads a word with R_ARM_TLS_GOTDESC into r0, and then has a call with
   R_ARM_TLS_CALL, or three instructions with R_ARM_TLS_DESCSEQ that do the same in line. The word's
   addend is its distance from the first of those, plus 1 in Thumb code. */
#include "ld/target/arm/arm.h"

/* What a sequence's instructions become in a program. Those that are not listed do nothing. */
static const struct rewriting {
  uint32_t type, mask, bits;
  /* For the initial-exec and the local-exec model: which bits stay, and which are added. */
  struct {
    uint32_t kept, added;
  } initial, local;
} rewritings[] = {
    /* bl: ldr r0, [pc, r0], or add r0, pc and ldr r0, [r0]. */
    {R_ARM_TLS_CALL, 0, 0, {0, 0xe79f0000}, {0, ARM_MOV_R0_R0}},
    {R_ARM_THM_TLS_CALL, 0, 0, {0, 0x44786800}, {0, THUMB_MOV_R8_R8 << 16 | THUMB_MOV_R8_R8}},
    /* add rx, pc, ry: stays, or mov rx, ry. */
    {R_ARM_TLS_DESCSEQ, 0xffff0ff0, 0xe08f0000, {UINT32_MAX, 0}, {0xffff, ARM_MOV_R0_R0}},
    {R_ARM_THM_TLS_DESCSEQ, 0xff78, 0x4478, {UINT32_MAX, 0}, {0, THUMB_MOV_R8_R8}},
    /* ldr rx, [ry, #4]: ldr rx, [ry]. */
    {R_ARM_TLS_DESCSEQ, 0xfff00fff, 0xe5900004, {0xfffff000, 0}, {0, ARM_MOV_R0_R0}},
    {R_ARM_THM_TLS_DESCSEQ, 0xffc0, 0x6840, {0x3f, 0x6800}, {0, THUMB_MOV_R8_R8}},
    /* blx rx: mov r0, rx. */
    {R_ARM_TLS_DESCSEQ, 0xfffffff0, 0xe12fff30, {0xf, ARM_MOV_R0_R0}, {0, ARM_MOV_R0_R0}},
    {R_ARM_THM_TLS_DESCSEQ, 0xff87, 0x4780, {0x78, 0x4600}, {0, THUMB_MOV_R8_R8}},
};

static uint32_t shape_of(uint32_t type) {
  return type == R_ARM_THM_TLS_DESCSEQ ? ARM_NARROW
         : type == R_ARM_THM_TLS_CALL  ? ARM_WIDE
                                       : ARM_WORD;
}

static void rewrite(struct link *link, struct site *site, enum tls_model model) {
  uint32_t shape = shape_of(site->type);
  bool is_whole = code_at(site, 0, arm_type(link, shape)->size);
  uint32_t instruction = is_whole ? arm_instruction_at(link, site, shape) : 0;
  for (const struct rewriting *row = rewritings; row < rewritings + COUNT_OF(rewritings); row++) {
    if (row->type != site->type || (instruction & row->mask) != row->bits)
      continue;
    uint32_t changed = model == TLS_LOCAL_EXEC
                           ? (instruction & row->local.kept) | row->local.added
                           : (instruction & row->initial.kept) | row->initial.added;
    arm_replace_instruction(link, site, shape, changed);
    return;
  }
  bad_input(link, site->section->file, "%s has an unknown instruction in a TLS sequence",
            site->section->name);
}

static bool is_thumb_sequence(const struct site *word) { return word->addend & 1; }

/* How far the pc that the sequence's `add` reads is past the place that the addend counts from: 8
   in Arm code, and in Thumb code 4, plus the addend's Thumb bit. */
static int64_t pc_bias(const struct site *word) { return is_thumb_sequence(word) ? 5 : 8; }

void arm_relax_tls(struct link *link, struct site *site, enum tls_model model) {
  if (site->rule.kind == RELOCATION_TLS_DESC_CALL) {
    rewrite(link, site, model);
  } else if (site->type == R_ARM_TLS_GOTDESC) {
    site->addend = model == TLS_LOCAL_EXEC ? 0 : site->addend - pc_bias(site);
    retype_site(link, site, model == TLS_LOCAL_EXEC ? R_ARM_TLS_LE32 : R_ARM_TLS_IE32);
  }
}

/* After a call, the word counts from the return address, which in Thumb code has its low bit. */
void arm_aim_at_descriptor(const struct link *link, struct site *site) {
  bool is_thumb = is_thumb_sequence(site);
  const uint8_t *first = code_at(site, (int)(is_thumb - site->addend), is_thumb ? 2 : 4);
  uint64_t bits = first ? load_uint(first, is_thumb ? 2 : 4, link->encoding.big_endian) : 0;
  bool is_add = is_thumb ? bits >> 8 == 0x44 : bits >> 20 == 0xe08;
  site->addend -= is_add ? pc_bias(site) : is_thumb ? 6 : 4;
}
