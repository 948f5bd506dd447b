/* The cheaper code that a program can use in place of a TLS descriptor.

       As compiled           For its own variable    For a library's
       auipc tX, hi          lui  tX, offset         auipc tX, slot
       ld    tY, lo(tX)
       addi  a0, tX, lo      addi a0, tX, offset     ld    a0, slot(tX)
       jalr  t0, tY

   Each instruction keeps its registers, so the compiler may have scheduled them in any way. The two
   that have no job become nops here, unless relax.c has deleted them. */
#include "ld/target/riscv/riscv.h"

enum { OPCODE_MASK = 0x7f, FUNCTION_MASK = 0x707f, LUI = 0x37, LW = 0x2003, LD = 0x3003 };

/* The instruction keeps the bits outside MASK. */
static void rewrite(struct link *link, struct site *site, uint32_t mask, uint32_t bits,
                    uint32_t type) {
  const uint8_t *code = code_at(site, 0, sizeof(uint32_t));
  if (!code)
    bad_relocation(link, site->section, site->index);
  uint8_t patch[sizeof(uint32_t)];
  store_le32(patch, (load_le32(code) & ~mask) | bits);
  patch_site(site, 0, patch, sizeof patch);
  retype_site(link, site, type);
}

/* SITE names the auipc, which names the variable. */
static void relax_addition(struct link *link, struct site *site) {
  uint32_t index;
  struct site upper;
  if (!riscv_find_upper_part(site, &index))
    return;
  read_site(link, site->section, index, &upper);
  if (cheapest_tls_model(link, upper.symbol) == TLS_INITIAL_EXEC) {
    rewrite(link, site, FUNCTION_MASK, link->encoding.is_64 ? LD : LW, R_RISCV_PCREL_LO12_I);
    return;
  }
  site->symbol = upper.symbol;
  site->addend = upper.addend;
  retype_site(link, site, R_RISCV_TPREL_LO12_I);
}

void riscv_relax_tls(struct link *link, struct site *site, enum tls_model model) {
  if (site->type == RISCV_TLSDESC_HI20 && model == TLS_INITIAL_EXEC)
    retype_site(link, site, R_RISCV_TLS_GOT_HI20);
  else if (site->type == RISCV_TLSDESC_HI20)
    rewrite(link, site, OPCODE_MASK, LUI, R_RISCV_TPREL_HI20);
  else if (site->type == RISCV_TLSDESC_ADD_LO12)
    relax_addition(link, site);
  else if (site->type == RISCV_TLSDESC_LOAD_LO12 || site->type == RISCV_TLSDESC_CALL)
    rewrite(link, site, UINT32_MAX, RISCV_NOP, R_RISCV_NONE);
}
