/* Options that put another instruction in place of the one that was written. */
#ifndef BINLITE_GAS_TARGET_X86_REWRITE_H
#define BINLITE_GAS_TARGET_X86_REWRITE_H

#include "gas/target/x86/operands.h"
#include "opcodes/x86/form.h"

/* For -msse2avx, before encoding. Changes an SSE instruction into the AVX one that does the same,
   and leaves any other as it is. */
void x86_turn_sse_into_avx(struct assembler *as, struct x86_statement *statement);

/* For -muse-unaligned-vector-move, -mfence-as-lock-add, -madd-bnd-prefix and -msse-check. */
void x86_substitute(struct assembler *as, struct x86_statement *statement,
                    struct x86_encoding *encoding);

/* For -O. */
void x86_optimize(struct assembler *as, struct x86_statement *statement,
                  struct x86_encoding *encoding);

/* Whether FORM's name is one of NAMES, which have a space between each. A final `*' in one
   of them stands for any ending. */
static inline bool x86_is_named(const struct x86_form *form, const char *names) {
  struct string rest = string_of(names), name;
  while (string_next_field(&rest, ' ', &name)) {
    struct string own = x86_form_name(form);
    if (name.data[name.length - 1] == '*' && own.length >= name.length)
      own.length = --name.length;
    if (string_equal(name, own))
      return true;
  }
  return false;
}

#endif
