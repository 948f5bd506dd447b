/* The cheaper code that a program can use to find a thread-local variable: a constant offset for
   one of its own, and an offset loaded from the GOT for a library's. */
#include "ld/target/aarch64/aarch64.h"

#define LDR_LITERAL 0x58000000U
#define READ_THREAD_POINTER_TO_X1 0xd53bd041U
#define ADD_X1_TO_X0 0x8b000020U

/* An instruction becomes the bits of itself that are KEPT, with BITS added. */
struct rewrite {
  uint32_t bits, kept;
  uint16_t type;
};

#define ALL UINT32_MAX
#define NOTHING                                                                                    \
  { A64_NOP, 0, R_AARCH64_NONE }
#define HIGH_HALF(kept)                                                                            \
  { A64_MOVZ | A64_SHIFT_16, kept, R_AARCH64_TLSLE_MOVW_TPREL_G1 }
#define LOW_HALF(kept)                                                                             \
  { A64_MOVK, kept, R_AARCH64_TLSLE_MOVW_TPREL_G0_NC }
#define SLOT_PAGE                                                                                  \
  { A64_ADRP, 0, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 }
#define SLOT_LOAD                                                                                  \
  { A64_LDR, 0, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC }

static const struct relaxation {
  uint16_t type;
  struct rewrite for_own, for_library;
} relaxations[] = {
    {R_AARCH64_TLSDESC_ADR_PAGE21, HIGH_HALF(0), SLOT_PAGE},
    {R_AARCH64_TLSDESC_LD64_LO12, LOW_HALF(0), SLOT_LOAD},
    {R_AARCH64_TLSDESC_ADD_LO12, NOTHING, NOTHING},
    {R_AARCH64_TLSDESC_CALL, NOTHING, NOTHING},
    {R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21,
     HIGH_HALF(A64_REGISTER_MASK),
     {0, ALL, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21}},
    {R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC,
     LOW_HALF(A64_REGISTER_MASK),
     {0, ALL, R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC}},
    {R_AARCH64_TLSGD_ADR_PAGE21, HIGH_HALF(0), SLOT_PAGE},
    {R_AARCH64_TLSGD_ADD_LO12_NC, LOW_HALF(0), SLOT_LOAD},
    /* The tiny code model. */
    {R_AARCH64_TLSDESC_LD_PREL19,
     HIGH_HALF(0),
     {LDR_LITERAL, 0, R_AARCH64_TLSIE_LD_GOTTPREL_PREL19}},
    {R_AARCH64_TLSDESC_ADR_PREL21, LOW_HALF(0), NOTHING},
    /* The large code model. */
    {R_AARCH64_TLSDESC_OFF_G1, HIGH_HALF(0), {0, ALL, R_AARCH64_TLSIE_MOVW_GOTTPREL_G1}},
    {R_AARCH64_TLSDESC_OFF_G0_NC, LOW_HALF(0), {0, ALL, R_AARCH64_TLSIE_MOVW_GOTTPREL_G0_NC}},
    {R_AARCH64_TLSDESC_LDR, NOTHING, {0, ~(uint32_t)A64_REGISTER_MASK, R_AARCH64_NONE}},
    {R_AARCH64_TLSDESC_ADD, NOTHING, NOTHING},
};

enum { CALL_LENGTH = 4 };

/* Whether SITE is instruction POSITION of: adrp, add, bl __tls_get_addr, nop. */
static bool is_in_usual_call(const struct site *site, uint32_t position) {
  static const uint32_t types[] = {R_AARCH64_TLSGD_ADR_PAGE21, R_AARCH64_TLSGD_ADD_LO12_NC,
                                   R_AARCH64_CALL26};
  const struct input_section *section = site->section;
  int back = (int)position * A64_INSTRUCTION_SIZE;
  const uint8_t *code = code_at(site, -back, (size_t)CALL_LENGTH * A64_INSTRUCTION_SIZE);
  if (!code || site->index < position ||
      section->relocation_count - (site->index - position) < COUNT_OF(types))
    return false;
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    struct elf_relocation relocation = relocation_of(section, site->index - position + i);
    if (relocation.type != types[i] ||
        relocation.offset != site->offset - (uint64_t)back + i * A64_INSTRUCTION_SIZE)
      return false;
  }
  return load_le32(code + COUNT_OF(types) * A64_INSTRUCTION_SIZE) == A64_NOP;
}

static const struct relaxation *relaxation_of(uint32_t type) {
  for (size_t i = 0; i < COUNT_OF(relaxations); i++)
    if (relaxations[i].type == type)
      return &relaxations[i];
  return NULL;
}

/* A movk completes the register that the adrp has set. A load into another register has to make
   the whole offset by itself, which is an error if that takes more than 16 bits. */
static const struct rewrite *rewrite_for_own(const struct relaxation *relaxation,
                                             uint32_t instruction) {
  static const struct rewrite whole = {A64_MOVZ, A64_REGISTER_MASK, R_AARCH64_TLSLE_MOVW_TPREL_G0};
  bool changes_register = relaxation->type == R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC &&
                          (instruction ^ instruction >> 5) & A64_REGISTER_MASK;
  return changes_register ? &whole : &relaxation->for_own;
}

/* A call to __tls_get_addr that is not recognised stays as it is, and still works. */
void aarch64_relax_tls(struct link *link, struct site *site, enum tls_model model) {
  const struct relaxation *relaxation = relaxation_of(site->type);
  const uint8_t *code = code_at(site, 0, A64_INSTRUCTION_SIZE);
  bool precedes_call = site->type == R_AARCH64_TLSGD_ADD_LO12_NC;
  if (!relaxation || !code ||
      (site->rule.kind == RELOCATION_TLS_GD && !is_in_usual_call(site, precedes_call)))
    return;
  const struct rewrite *rewrite = model == TLS_INITIAL_EXEC
                                      ? &relaxation->for_library
                                      : rewrite_for_own(relaxation, load_le32(code));
  uint8_t patch[CALL_LENGTH * A64_INSTRUCTION_SIZE];
  uint8_t *end = put_plain(patch, (load_le32(code) & rewrite->kept) | rewrite->bits);
  if (precedes_call) {
    end = put_plain(put_plain(end, READ_THREAD_POINTER_TO_X1), ADD_X1_TO_X0);
    site->absorbed = 1;
  }
  patch_site(site, 0, patch, (size_t)(end - patch));
  retype_site(link, site, rewrite->type);
}
