/* The assembler for x86-64, i386 and 16-bit code: what its files share. The instructions themselves
   are in opcodes/x86. */
#ifndef BINLITE_GAS_TARGET_X86_X86_H
#define BINLITE_GAS_TARGET_X86_X86_H

#include "gas/assembler.h"
#include "opcodes/x86/encoder.h"

enum x86_check_level { X86_CHECK_NONE, X86_CHECK_WARNS, X86_CHECK_FAILS };

enum x86_padded_branch { X86_PAD_JCC = 1 << 0, X86_PAD_FUSED = 1 << 1, X86_PAD_JMP = 1 << 2 };

/* Some processors are slow at a jump that reaches a multiple of 1 << `power`. */
struct x86_branch_padding {
  unsigned power, kinds;
  const struct fragment *end; /* With the offset, where the last instruction ended. */
  uint32_t end_offset;
  struct fragment *room; /* The tail before that instruction, if it may fuse with a jump. */
};

/* The command line gives these their first values, and directives change some of them. */
struct x86_settings {
  const char *format_name; /* Null for that of the program's name. */
  struct x86_encoder_options encoder;
  bool has_naked_registers; /* They need no `%'. */
  bool allows_no_index;     /* The pseudo-registers eiz and riz. */
  bool is_shared;           /* A jump to a global symbol may be redirected. */
  bool keeps_got_loads;     /* The linker is not invited to rewrite them. */
  bool omits_lock, prefers_avx;
  struct x86_branch_padding branch_padding;
  struct x86_memo *memos; /* Null if an instruction may depend on its place. */
  bool keeps_nop_fill;
  enum { X86_NOPS_BY_FORMAT, X86_NOPS_FOR_ANY_PROCESSOR, X86_NOPS_LONG } nops;
  int operand_check; /* enum x86_check_level */
};

extern const struct assembler_target x86_assembler_target;
extern const struct option_row x86_options[];
extern struct x86_settings x86_command_line;

static inline struct x86_settings *x86_settings(const struct assembler *as) {
  return as->target_state;
}

static inline unsigned x86_mode(const struct assembler *as) {
  return x86_settings(as)->encoder.dialect.mode;
}

/* Chooses the padding that suits a processor from -mtune or .arch. */
void x86_tune_for(struct x86_settings *settings, struct string processor);

void x86_assemble(struct assembler *as, struct string word);

uint8_t x86_code_variant(struct assembler *as);
void x86_write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                    uint64_t size);

#endif
