/* The command-line options of the x86 assembler. */
#include "gas/options.h"
#include "gas/target/x86/x86.h"
#include "support/bits.h"

struct x86_settings x86_command_line = {
    .operand_check = X86_CHECK_WARNS,
    .branch_padding = {.kinds = X86_PAD_JCC | X86_PAD_FUSED | X86_PAD_JMP},
};

static void choose_format(const struct option_row *row, const char *argument) {
  static const char *const formats[] = {"elf32-i386", "elf64-x86-64", "elf32-x86-64"};
  (void)argument;
  x86_command_line.format_name = formats[row->code];
}

/* -mtune wins, wherever it comes. */
static void choose_processor(const struct option_row *row, const char *argument) {
  static bool is_tuned;
  struct string processor = {argument, strcspn(argument, ",+")};
  if (processor.length && (row->code || !is_tuned))
    x86_tune_for(&x86_command_line, processor);
  is_tuned |= row->code;
}

static void choose_dialect(const struct option_row *row, const char *argument) {
  static const struct option_keyword syntaxes[] = {{"att", X86_ATT}, {"intel", X86_INTEL}, {0}};
  struct x86_dialect *dialect = &x86_command_line.encoder.dialect;
  int chosen = option_keyword(row, argument, syntaxes);
  if (row->code)
    dialect->intel_mnemonics = chosen == X86_INTEL;
  else
    dialect->syntax = (uint8_t)chosen;
}

static void choose_relaxation(const struct option_row *row, const char *argument) {
  x86_command_line.keeps_got_loads = !option_says_yes(row, argument);
}

static void choose_locks(const struct option_row *row, const char *argument) {
  x86_command_line.omits_lock = option_says_yes(row, argument);
}

static void choose_operand_check(const struct option_row *row, const char *argument) {
  static const struct option_keyword levels[] = {
      {"none", X86_CHECK_NONE}, {"warning", X86_CHECK_WARNS}, {"error", X86_CHECK_FAILS}, {0}};
  x86_command_line.operand_check = option_keyword(row, argument, levels);
}

static void choose_branch_boundary(const struct option_row *row, const char *argument) {
  uint64_t boundary = argument ? option_number(row, argument, 0) : 32;
  if (boundary && (!is_power_of_two(boundary) || boundary < 32 || boundary > UINT32_MAX))
    usage_error("-%s needs 0, or a power of two from 32", row->names);
  x86_command_line.branch_padding.power = boundary ? lowest_set_bit(boundary) : 0;
}

static void choose_padded_branches(const struct option_row *row, const char *argument) {
  static const struct option_keyword kinds[] = {
      {"jcc", X86_PAD_JCC}, {"fused", X86_PAD_FUSED}, {"jmp", X86_PAD_JMP}, {0}};
  struct arena words = {0};
  struct string rest = string_of(argument);
  x86_command_line.branch_padding.kinds = 0;
  for (struct string kind; string_next_field(&rest, '+', &kind);)
    x86_command_line.branch_padding.kinds |=
        option_keyword(row, arena_copy_string(&words, kind), kinds);
  arena_release(&words);
}

/* The row's `argument` is the one value that is accepted, which asks for what is done anyway. */
static void accept_default(const struct option_row *row, const char *argument) {
  if (!same_text(argument, row->argument))
    usage_error("-%s=%s is not supported: the only choice is %s", row->names, argument,
                row->argument);
}

static const struct option_row refused_options[] = {
    {NULL, "mx86-used-note", "no", NULL, .handle = accept_default},
    {NULL, "mfence-as-lock-add", "no", NULL, .handle = accept_default},
    {NULL, "mlfence-after-load", "no", NULL, .handle = accept_default},
    {NULL, "mlfence-before-indirect-branch", "none", NULL, .handle = accept_default},
    {NULL, "mlfence-before-ret", "none", NULL, .handle = accept_default},
    {NULL, "msse-check", "none", NULL, .handle = accept_default},
    {NULL, "mavxscalar", "128", NULL, .handle = accept_default},
    {NULL, "mvexwig", "0", NULL, .handle = accept_default},
    {NULL, "mevexlig", "128", NULL, .handle = accept_default},
    {NULL, "mevexwig", "0", NULL, .handle = accept_default},
    {NULL, "mevexrcig", "rne", NULL, .handle = accept_default},
    {NULL, "muse-unaligned-vector-move|madd-bnd-prefix", NULL, NULL,
     .refusal = "instructions are assembled as they are written"},
    {0},
};

const struct option_row x86_options[] = {
    {NULL, "32", NULL, "Write an i386 object", .handle = choose_format, .code = 0},
    {NULL, "64", NULL, "Write an x86-64 object", .handle = choose_format, .code = 1},
    {NULL, "x32", NULL, "Write an x32 object", .handle = choose_format, .code = 2},
    {NULL, "march", "CPU", "Pad code to suit CPU", .handle = choose_processor},
    {NULL, "mtune", "CPU", "The same, in place of -march", .handle = choose_processor, .code = 1},
    {"n", NULL, NULL, "Pad with the byte 0x90 where that is asked for, not with longer nops",
     .set = &x86_command_line.keeps_nop_fill},
    {NULL, "msyntax", "att|intel", "Start in this syntax", .handle = choose_dialect},
    {NULL, "mmnemonic", "att|intel", "Name x87 subtraction and division in this way",
     .handle = choose_dialect, .code = 1},
    {NULL, "mnaked-reg", NULL, "Take registers without a %",
     .set = &x86_command_line.has_naked_registers},
    {NULL, "mindex-reg", NULL, "Take the pseudo-registers eiz and riz",
     .set = &x86_command_line.allows_no_index},
    {NULL, "mshared", NULL, "Leave every jump to a global symbol to the linker",
     .set = &x86_command_line.is_shared},
    {NULL, "mrelax-relocations", "yes|no", "Let the linker rewrite loads from the GOT",
     .handle = choose_relaxation},
    {NULL, "momit-lock-prefix", "yes|no", "Leave out lock prefixes", .handle = choose_locks},
    {NULL, "moperand-check", "none|warning|error", "Say what a doubtful operand is",
     .handle = choose_operand_check},
    {NULL, "msse2avx", NULL, "Encode SSE instructions as AVX",
     .set = &x86_command_line.prefers_avx},
    {NULL, "mbranches-within-32B-boundaries", NULL,
     "Pad so that no jump reaches a 32-byte boundary", .handle = choose_branch_boundary},
    {NULL, "malign-branch-boundary", "N", "The same for N bytes", .handle = choose_branch_boundary},
    {NULL, "malign-branch", "jcc+fused+jmp", "Pad for these kinds of jump only",
     .handle = choose_padded_branches},
    {NULL, "malign-branch-prefix-size", "N", NULL, .no_effect = true},
    {NULL, "mamd64", NULL, "Read 64-bit branches as AMD does",
     .clear = &x86_command_line.encoder.dialect.intel64},
    {NULL, "mintel64", NULL, "Read 64-bit branches as Intel does",
     .set = &x86_command_line.encoder.dialect.intel64},
    {"O", NULL, "[LEVEL]", NULL, .no_effect = true},
    {"Q", NULL, "y|n", NULL, .no_effect = true},
    {"kqs", "divide", NULL, NULL, .no_effect = true},
    {.include = refused_options},
    {0},
};
