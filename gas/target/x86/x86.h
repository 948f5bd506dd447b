/* The assembler for x86-64, i386 and 16-bit code: what its files share. The instructions themselves
   are in opcodes/x86. */
#ifndef BINLITE_GAS_TARGET_X86_X86_H
#define BINLITE_GAS_TARGET_X86_X86_H

#include "gas/assembler.h"
#include "opcodes/x86/encoder.h"

enum x86_check_level { X86_CHECK_NONE, X86_CHECK_WARNS, X86_CHECK_FAILS };

enum x86_padded_branch {
  X86_PAD_JCC = 1 << 0,
  X86_PAD_FUSED = 1 << 1,
  X86_PAD_JMP = 1 << 2,
  X86_PAD_CALL = 1 << 3,
  X86_PAD_RET = 1 << 4,
  X86_PAD_INDIRECT = 1 << 5,
};

/* Some processors are slow at a branch that reaches a multiple of 1 << `power`. */
struct x86_branch_padding {
  unsigned power, kinds, most_prefixes;
  struct x86_padding_state *state;
};

enum x86_optimization { X86_AS_WRITTEN, X86_OPTIMIZE_1, X86_OPTIMIZE_2, X86_OPTIMIZE_SIZE };

enum x86_indirect_branch { X86_VIA_REGISTER = 1 << 0, X86_VIA_MEMORY = 1 << 1 };

/* How the return address is loaded and stored again before a fence. */
enum x86_return_fence {
  X86_RETURN_UNSET,
  X86_RETURN_PLAIN,
  X86_RETURN_OR,
  X86_RETURN_NOT,
  X86_RETURN_SHL
};

/* The -mlfence options, against load value injection. */
struct x86_hardening {
  bool fences_loads;
  int indirect_branches; /* enum x86_indirect_branch */
  int returns;           /* enum x86_return_fence */
};

/* What -march and .arch choose, and what `.arch push' saves. */
struct x86_processor_choice {
  struct x86_architecture architecture;
  bool is_restricted;
  bool keeps_short_jumps; /* "nojumps" */
  enum { X86_NOPS_BY_FORMAT, X86_NOPS_FOR_ANY_PROCESSOR, X86_NOPS_LONG } nops;
};

/* The command line gives these their first values, and directives change some of them. */
struct x86_settings {
  const char *format_name; /* Null for that of the program's name. */
  struct x86_encoder_options encoder;
  bool has_naked_registers; /* They need no `%'. */
  bool allows_no_index;     /* The pseudo-registers eiz and riz. */
  bool is_shared;           /* A jump to a global symbol may be redirected. */
  bool keeps_got_loads;     /* The linker is not invited to rewrite them. */
  bool keeps_nop_fill;
  bool omits_lock, checks_tls;
  int operand_check; /* enum x86_check_level */
  struct x86_processor_choice processor;
  struct x86_saved_processor *saved_processors;
  struct x86_shape *shapes; /* Null until one is needed. */

  /* Set if any of the rest is in use, so that a usual run tests only this. */
  bool has_extra_steps;
  bool depends_on_place; /* Padding or hardening is on, so no instruction is remembered. */
  bool prefers_avx, prefers_unaligned, locks_for_fences, adds_bnd;
  int sse_check;    /* enum x86_check_level */
  int optimization; /* enum x86_optimization */
  struct x86_hardening hardening;
  struct x86_branch_padding branch_padding;
  bool notes_used_features;
  uint32_t used_isa, used_features; /* The bits of the two GNU properties. */
};

extern const struct assembler_target x86_assembler_target;
extern const struct option_row x86_options[];
extern struct x86_settings x86_command_line;

static inline struct x86_settings *x86_settings(const struct assembler *as) {
  return as->target_state;
}

static inline bool x86_is_for_windows(const struct assembler *as) {
  return as->machine->format == FORMAT_COFF;
}

static inline unsigned x86_mode(const struct assembler *as) {
  return x86_settings(as)->encoder.dialect.mode;
}

/* A section's `target_state` says whether its last bytes are data or a lone prefix. Those may be
   the start of an instruction, so nothing can be put in after them. */
static inline bool x86_follows_data(const struct assembler *as) {
  return as->fragment->section->target_state;
}

static inline void x86_set_follows_data(struct assembler *as, bool follows_data) {
  as->fragment->section->target_state = follows_data;
}

/* Reports PROBLEM as an error, as a warning or not at all. LEVEL is an enum x86_check_level. */
void x86_report(struct assembler *as, int level, const char *problem);

uint8_t x86_code_variant(struct assembler *as);
void x86_write_nops(struct assembler *as, const struct fragment *fragment, uint8_t *at,
                    uint64_t size);

#endif
