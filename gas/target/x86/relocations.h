/* Which relocation a field gets, from its size, its place and any modifier such as @PLT. */
#ifndef BINLITE_GAS_TARGET_X86_RELOCATIONS_H
#define BINLITE_GAS_TARGET_X86_RELOCATIONS_H

#include "gas/target/x86/operands.h"

/* Tells the encoder what the modifier allows. */
void x86_constrain_operand(const struct assembler *as, struct x86_instruction *instruction,
                           struct x86_operand *operand, unsigned modifier);

/* `call *x@TLSCALL(%rax)' has no displacement: its relocation marks the instruction. If the
   statement's one operand has that modifier, drops the displacement and returns true. */
bool x86_take_descriptor_call(struct assembler *as, struct x86_statement *statement);

/* Adds that relocation, before the instruction's bytes. */
void x86_mark_descriptor_call(struct assembler *as, const struct x86_statement *statement,
                              const struct x86_encoding *encoding);

/* The relocation type that MODIFIER gives a field of four bytes, or zero. */
unsigned x86_type_of_modifier(const struct assembler *as, unsigned modifier);

/* For -mtls-check: refuses a TLS modifier on operand POSITION where a linker could not rewrite it.
 */
void x86_check_tls(struct assembler *as, const struct x86_statement *statement,
                   const struct x86_encoding *encoding, unsigned position);

/* For a field of the instruction that is about to be added. */
void x86_add_field(struct assembler *as, const struct x86_encoding *encoding,
                   const struct x86_field *field, const struct x86_reference *reference);

/* FIXUP ends a branch, and its value is the target. */
void x86_make_branch_fixup(struct assembler *as, struct fixup *fixup, unsigned modifier,
                           bool is_64_bit_code);

/* The target's hooks. */
unsigned x86_find_modifier(struct assembler *as, struct string name);
void x86_emit_modified(struct assembler *as, const struct expression *expression, unsigned size,
                       unsigned modifier);
uint32_t x86_choose_relocation(struct assembler *as, struct fixup *fixup);
bool x86_keeps_relocation(struct assembler *as, const struct fixup *fixup);
bool x86_needs_symbol(struct assembler *as, const struct fixup *fixup);

#endif
