/* The fixups of instructions and of data, and the relocations that they may become. */
#ifndef BINLITE_GAS_TARGET_ARM_RELOCATIONS_H
#define BINLITE_GAS_TARGET_ARM_RELOCATIONS_H

#include "gas/target/arm/arm.h"

/* An argument whose value is not known yet. */
struct arm_reference {
  struct value value;
  const struct arm_operator *prefix; /* Such as :lower16:, or null. */
  unsigned suffix;                   /* The relocation that a suffix such as (PLT) names, or 0. */
  bool is_pooled; /* It is the label of a literal that goes to a core register. */
};

/* Takes `:NAME:` if that is next and is an operator. Otherwise returns null. */
const struct arm_operator *arm_take_operator(struct assembler *as);

/* Applies the operator to a constant. Fails if only the linker can. */
bool arm_apply_operator(const struct arm_operator *prefix, int64_t *value);

/* Whether the operator is one of those that take a byte, for a narrow movs or adds. */
bool arm_takes_byte(const struct arm_operator *prefix);

/* Where an instruction is, and the settings that held there. */
struct arm_site {
  struct fragment *fragment;
  uint32_t offset;
  uint32_t location;
  bool is_thumb, has_blx;
  bool has_short_calls; /* Before Thumb-2, a Thumb bl reaches 4 MiB. */
  bool adds_mode_bit;   /* An adr of a Thumb function gives the address that bx needs. */
};

/* Adds the fixup for the argument of CODE at POSITION. */
struct fixup *arm_add_fixup(struct assembler *as, const struct arm_site *site,
                            const struct arm_code *code, unsigned position,
                            const struct arm_reference *reference);

/* The same for adrl. CODE is an add of an unknown number to the PC, and another add follows. */
void arm_add_adrl_fixup(struct assembler *as, const struct arm_site *site,
                        const struct arm_code *code, struct value label);

/* A relocation that changes no bytes, at the current place. SYMBOL may be null. */
void arm_add_marker(struct assembler *as, uint16_t type, struct symbol *symbol);

/* Whether it is a function, and in the other instruction set. */
static inline bool arm_changes_mode(const struct symbol *symbol, bool is_thumb) {
  return symbol->type == STT_FUNC && has_mode_bit(symbol) != is_thumb;
}

/* The hooks of the target's table. */
unsigned arm_find_modifier(struct assembler *as, struct string name);
void arm_emit_modified(struct assembler *as, const struct expression *expression, unsigned size,
                       unsigned modifier);
uint32_t arm_choose_relocation(struct assembler *as, struct fixup *fixup);
bool arm_keeps_relocation(struct assembler *as, const struct fixup *fixup);
bool arm_needs_symbol(struct assembler *as, const struct fixup *fixup);
void arm_patch(struct assembler *as, const struct fixup *fixup, int64_t value, uint8_t *at);

#endif
