#include "gas/target/x86/hardening.h"

#include "gas/emit.h"
#include "gas/messages.h"
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/prefix.h"

static void emit_lfence(struct assembler *as) {
  static const uint8_t lfence[] = {0x0f, 0xae, 0xe8};
  emit_bytes(as, lfence, sizeof lfence);
}

/* A fence must not come between an instruction and what may be its prefix. */
static bool has_room(struct assembler *as, const char *option) {
  if (x86_follows_data(as))
    warn_in_statement(as, "data or a lone prefix comes just before this, so %s is skipped", option);
  return !x86_follows_data(as);
}

static void harden_indirect_branch(struct assembler *as,
                                   const struct x86_instruction *instruction) {
  const struct x86_hardening *hardening = &x86_settings(as)->hardening;
  if (x86_has_operand(instruction, X86_MEMORY)) {
    if (hardening->indirect_branches & X86_VIA_MEMORY)
      warn_in_statement(as, "an indirect branch with a memory operand should be avoided");
  } else if (hardening->indirect_branches & X86_VIA_REGISTER && !hardening->fences_loads &&
             has_room(as, "-mlfence-before-indirect-branch")) {
    emit_lfence(as);
  }
}

/* Loads and stores the return address, with no change to it, so that the fence covers that load. */
static void harden_return(struct assembler *as) {
  static const struct {
    uint8_t bytes[4], length, count;
  } touches[] = {
      [X86_RETURN_OR] = {{0x83, 0x0c, 0x24, 0}, 4, 1},  /* or $0, (%rsp) */
      [X86_RETURN_NOT] = {{0xf7, 0x14, 0x24}, 3, 2},    /* not (%rsp) */
      [X86_RETURN_SHL] = {{0xc1, 0x24, 0x24, 0}, 4, 1}, /* shl $0, (%rsp) */
  };
  const struct x86_hardening *hardening = &x86_settings(as)->hardening;
  int way = hardening->returns;
  if (way == X86_RETURN_UNSET &&
      hardening->indirect_branches == (X86_VIA_REGISTER | X86_VIA_MEMORY))
    way = X86_RETURN_SHL;
  if (way <= X86_RETURN_PLAIN || !has_room(as, "-mlfence-before-ret"))
    return;
  for (unsigned i = 0; i < touches[way].count; i++) {
    if (x86_mode(as) != 32) /* 16-bit addresses cannot use the stack pointer. */
      emit_byte(as,
                x86_mode(as) == 64 ? X86_REX | X86_REX_W : x86_prefixes[X86_PREFIX_ADDR32].byte);
    emit_bytes(as, touches[way].bytes, touches[way].length);
  }
  emit_lfence(as);
}

void x86_harden_before(struct assembler *as, const struct x86_statement *statement,
                       const struct x86_form *form) {
  if (!(form->prefix_rules & X86_TAKES_BND))
    return;
  if (form->layout & X86_INDIRECT)
    harden_indirect_branch(as, &statement->instruction);
  else if (x86_is_named(form, "ret"))
    harden_return(as);
}

static bool is_repeated(const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->prefix_count; i++)
    if (x86_prefixes[instruction->prefixes[i]].group == X86_GROUP_REPEAT)
      return true;
  return false;
}

void x86_harden_after(struct assembler *as, const struct x86_statement *statement,
                      const struct x86_form *form) {
  const struct x86_instruction *instruction = &statement->instruction;
  if (!x86_settings(as)->hardening.fences_loads ||
      !(form->layout & X86_IMPLIES_LOAD ||
        (form->layout & X86_READS_MEMORY && x86_has_operand(instruction, X86_MEMORY))))
    return;
  if (is_repeated(instruction) && x86_is_named(form, "cmps scas cmpsd"))
    warn_in_statement(
        as,
        "the loads of a repeated comparison steer its loop, and no fence can come between them");
  emit_lfence(as);
}
