/* Writes seeded bytes to disassemble: the opcode of every form in the x86 table, the same again
   with one bit changed, and then noise.
   usage: x86_bytes SEED */
#include "opcodes/x86/form.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { NOP = 0x90, NOISE_SIZE = 100000 };

/* Whatever the first bytes turn out to be, the nops after them let the next slot start afresh. */
enum { SLOT_SIZE = 16 };

static uint64_t seed;

static unsigned below(unsigned limit) { return (unsigned)(next_random(&seed) % limit); }

static uint8_t *write_legacy_start(uint8_t *to, const struct x86_form *form) {
  static const uint8_t opcode_prefixes[] = {[X86_66] = 0x66, [X86_F3] = 0xf3, [X86_F2] = 0xf2};
  if (form->layout & X86_WAITS)
    *to++ = 0x9b;
  if (form->size == 2)
    *to++ = form->layout & X86_ADDRESS_SIZED ? 0x67 : 0x66;
  if (form->prefix)
    *to++ = opcode_prefixes[form->prefix];
  if (form->layout & X86_NEEDS_REX2) {
    *to++ = X86_REX2;
    *to++ = form->w ? X86_REX_W : 0;
  }
  if (form->size == 8)
    *to++ = X86_REX | X86_REX_W | below(8);
  if (form->map > 0)
    *to++ = 0x0f;
  if (form->map > 1)
    *to++ = form->map == 2 ? 0x38 : 0x3a;
  return to;
}

static uint8_t *write_vector_start(uint8_t *to, const struct x86_form *form) {
  static const uint8_t escapes[] = {[X86_VEX] = 0xc4, [X86_EVEX] = 0x62, [X86_XOP] = 0x8f};
  bool is_evex = form->scheme == X86_EVEX;
  unsigned vvvv = form->layout & X86_HAS_VVVV ? below(16) : 15;
  *to++ = escapes[form->scheme];
  *to++ = (uint8_t)(0xc0 | below(2) << 5 | (is_evex ? below(2) << 4 : 0) | form->map);
  *to++ =
      (uint8_t)(form->w << 7 | vvvv << 3 | (is_evex ? 1 : form->vector_length) << 2 | form->prefix);
  if (is_evex)
    *to++ = (uint8_t)(form->vector_length << 5 | below(32));
  return to;
}

static void write_slot(const struct x86_form *form, bool changes_a_bit) {
  uint8_t slot[SLOT_SIZE];
  memset(slot, NOP, sizeof slot);
  uint8_t *to =
      form->scheme == X86_LEGACY ? write_legacy_start(slot, form) : write_vector_start(slot, form);
  *to++ = form->opcode;
  if (form->layout & X86_HAS_MODRM) {
    /* A register, or memory with nothing after the ModRM byte. */
    unsigned reg = form->modrm || below(2) ? 0 : below(8) << 3;
    *to++ = form->modrm >= 0xc0 ? form->modrm : form->modrm | reg | below(2) * 0xc0 | below(4);
    if (form->layout & X86_NEEDS_SIB)
      to[-1] = (to[-1] & 0x38) | 4;
  }
  if (form->layout & X86_HAS_TRAILER)
    *to++ = form->trailer;
  if (changes_a_bit)
    slot[below((unsigned)(to - slot))] ^= 1U << below(8);
  fwrite(slot, 1, sizeof slot, stdout);
}

int main(int argc, char **argv) {
  if (argc != 2)
    return EXIT_FAILURE;
  seed = strtoull(argv[1], NULL, 0);
  for (unsigned index = X86_FIRST_REAL_FORM; index < x86_form_count; index++) {
    /* GNU shows some of APX's reserved bits as operands that no instruction has. */
    if (x86_forms[index].scheme == X86_APX)
      continue;
    write_slot(&x86_forms[index], false);
    write_slot(&x86_forms[index], true);
  }
  for (unsigned i = 0; i < NOISE_SIZE; i++) {
    unsigned byte = below(256);
    putchar(byte == X86_REX2 ? NOP : (int)byte);
  }
  return EXIT_SUCCESS;
}
