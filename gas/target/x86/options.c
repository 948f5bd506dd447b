/* The command-line options of the x86 assembler. */
#include "gas/options.h"
#include "gas/target/x86/architecture.h"
#include "support/bits.h"

enum { MOST_PREFIXES = 5 };

struct x86_settings x86_command_line = {
    .operand_check = X86_CHECK_WARNS,
    .checks_tls = true,
    .branch_padding = {.kinds = X86_PAD_JCC | X86_PAD_FUSED | X86_PAD_JMP,
                       .most_prefixes = MOST_PREFIXES},
};

static void choose_format(const struct option_row *row, const char *argument) {
  static const char *const formats[] = {"elf32-i386", "elf64-x86-64", "elf32-x86-64"};
  (void)argument;
  x86_command_line.format_name = formats[row->code];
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

static void choose_branch_boundary(const struct option_row *row, const char *argument) {
  uint64_t boundary = argument ? option_number(row, argument, 0) : 32;
  if (boundary && (!is_power_of_two(boundary) || boundary < 16 || boundary > UINT32_MAX))
    usage_error("-%s needs 0, or a power of two from 16", row->names);
  x86_command_line.branch_padding.power = boundary ? lowest_set_bit(boundary) : 0;
}

static void choose_padded_branches(const struct option_row *row, const char *argument) {
  static const struct option_keyword kinds[] = {{"jcc", X86_PAD_JCC},
                                                {"fused", X86_PAD_FUSED},
                                                {"jmp", X86_PAD_JMP},
                                                {"call", X86_PAD_CALL},
                                                {"ret", X86_PAD_RET},
                                                {"indirect", X86_PAD_INDIRECT},
                                                {0}};
  struct arena words = {0};
  struct string rest = string_of(argument);
  x86_command_line.branch_padding.kinds = 0;
  for (struct string kind; string_next_field(&rest, '+', &kind);)
    x86_command_line.branch_padding.kinds |=
        option_keyword(row, arena_copy_string(&words, kind), kinds);
  arena_release(&words);
}

static void choose_prefix_count(const struct option_row *row, const char *argument) {
  uint64_t count = option_number(row, argument, 0);
  if (count > MOST_PREFIXES)
    usage_error("-%s needs a number from 0 to %d", row->names, MOST_PREFIXES);
  x86_command_line.branch_padding.most_prefixes = (unsigned)count;
}

static void choose_optimization(const struct option_row *row, const char *argument) {
  uint64_t level = X86_OPTIMIZE_1;
  if (argument && same_text(argument, "s"))
    level = X86_OPTIMIZE_SIZE;
  else if (argument)
    level = min_u64(option_number(row, argument, 10), X86_OPTIMIZE_2);
  x86_command_line.optimization = (int)level;
}

/* The options that take yes or no. A row's `code` is its index here. */
enum { OMITS_LOCK, CHECKS_TLS, LOCKS_FOR_FENCES, FENCES_LOADS, NOTES_USED };

static void choose_switch(const struct option_row *row, const char *argument) {
  bool *const switches[] = {
      [OMITS_LOCK] = &x86_command_line.omits_lock,
      [CHECKS_TLS] = &x86_command_line.checks_tls,
      [LOCKS_FOR_FENCES] = &x86_command_line.locks_for_fences,
      [FENCES_LOADS] = &x86_command_line.hardening.fences_loads,
      [NOTES_USED] = &x86_command_line.notes_used_features,
  };
  *switches[row->code] = option_says_yes(row, argument);
}

/* The options that take one of a few words. */
enum { OPERAND_CHECK, SSE_CHECK, FENCED_BRANCHES, FENCED_RETURNS };

static void choose_keyword(const struct option_row *row, const char *argument) {
  static const struct option_keyword levels[] = {
      {"none", X86_CHECK_NONE}, {"warning", X86_CHECK_WARNS}, {"error", X86_CHECK_FAILS}, {0}};
  static const struct option_keyword branches[] = {{"none", 0},
                                                   {"register", X86_VIA_REGISTER},
                                                   {"memory", X86_VIA_MEMORY},
                                                   {"all", X86_VIA_REGISTER | X86_VIA_MEMORY},
                                                   {0}};
  static const struct option_keyword returns[] = {
      {"none", X86_RETURN_PLAIN}, {"or", X86_RETURN_OR},   {"not", X86_RETURN_NOT},
      {"shl", X86_RETURN_SHL},    {"yes", X86_RETURN_SHL}, {0}};
  const struct {
    int *setting;
    const struct option_keyword *keywords;
  } choices[] = {
      [OPERAND_CHECK] = {&x86_command_line.operand_check, levels},
      [SSE_CHECK] = {&x86_command_line.sse_check, levels},
      [FENCED_BRANCHES] = {&x86_command_line.hardening.indirect_branches, branches},
      [FENCED_RETURNS] = {&x86_command_line.hardening.returns, returns},
  };
  *choices[row->code].setting = option_keyword(row, argument, choices[row->code].keywords);
}

/* The options that fill a field which the instruction ignores. The row's `argument` lists the
   field's values in order. */
enum { VEX_W, EVEX_W, VEX_LENGTH, EVEX_LENGTH, SAE_ROUNDING };

static void choose_ignored_bits(const struct option_row *row, const char *argument) {
  struct x86_ignored_bits *bits = &x86_command_line.encoder.ignored_bits;
  uint8_t *const fields[] = {[VEX_W] = &bits->vex_w,
                             [EVEX_W] = &bits->evex_w,
                             [VEX_LENGTH] = &bits->vex_length,
                             [EVEX_LENGTH] = &bits->evex_length,
                             [SAE_ROUNDING] = &bits->sae_rounding};
  struct string rest = string_of(row->argument), word;
  for (uint8_t value = 0; string_next_field(&rest, '|', &word); value++) {
    if (string_is(word, argument)) {
      *fields[row->code] = value;
      return;
    }
  }
  usage_error("invalid -%s= option: `%s'; the choices are %s", row->names, argument, row->argument);
}

const struct option_row x86_options[] = {
    {NULL, "32", NULL, "Write an i386 object", .handle = choose_format, .code = 0},
    {NULL, "64", NULL, "Write an x86-64 object", .handle = choose_format, .code = 1},
    {NULL, "x32", NULL, "Write an x32 object", .handle = choose_format, .code = 2},
    {NULL, "march", "CPU[+EXTENSION]...", "Take only the instructions that CPU has",
     .handle = x86_option_march},
    {NULL, "mtune", "CPU", "Pad code to suit CPU", .handle = x86_option_mtune},
    {"O", NULL, "[0|1|2|s]", "Use shorter instructions that do the same",
     .handle = choose_optimization},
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
    {NULL, "momit-lock-prefix", "yes|no", "Leave out lock prefixes", .handle = choose_switch,
     .code = OMITS_LOCK},
    {NULL, "mfence-as-lock-add", "yes|no", "Encode lfence, mfence and sfence as a locked add",
     .handle = choose_switch, .code = LOCKS_FOR_FENCES},
    {NULL, "mtls-check", "yes|no", "Refuse TLS code that a linker cannot rewrite",
     .handle = choose_switch, .code = CHECKS_TLS},
    {NULL, "mx86-used-note", "yes|no", "Record the instruction sets in use in a note",
     .handle = choose_switch, .code = NOTES_USED},
    {NULL, "moperand-check", "none|warning|error", "Say what a doubtful operand is",
     .handle = choose_keyword, .code = OPERAND_CHECK},
    {NULL, "msse-check", "none|warning|error", "Say what an SSE instruction is",
     .handle = choose_keyword, .code = SSE_CHECK},
    {NULL, "msse2avx", NULL, "Encode SSE instructions as AVX",
     .set = &x86_command_line.prefers_avx},
    {NULL, "muse-unaligned-vector-move", NULL, "Encode aligned vector moves as unaligned ones",
     .set = &x86_command_line.prefers_unaligned},
    {NULL, "madd-bnd-prefix", NULL, "Put bnd before every near branch",
     .set = &x86_command_line.adds_bnd},
    {NULL, "mavxscalar", "128|256", "Give scalar VEX instructions this length",
     .handle = choose_ignored_bits, .code = VEX_LENGTH},
    {NULL, "mvexwig", "0|1", "Set VEX.W to this where it is ignored", .handle = choose_ignored_bits,
     .code = VEX_W},
    {NULL, "mevexlig", "128|256|512", "Give scalar EVEX instructions this length",
     .handle = choose_ignored_bits, .code = EVEX_LENGTH},
    {NULL, "mevexwig", "0|1", "Set EVEX.W to this where it is ignored",
     .handle = choose_ignored_bits, .code = EVEX_W},
    {NULL, "mevexrcig", "rne|rd|ru|rz", "Encode this rounding beside a plain {sae}",
     .handle = choose_ignored_bits, .code = SAE_ROUNDING},
    {NULL, "mlfence-after-load", "yes|no", "Put lfence after every load", .handle = choose_switch,
     .code = FENCES_LOADS},
    {NULL, "mlfence-before-indirect-branch", "none|register|memory|all",
     "Put lfence before a branch through a register, or warn of one through memory",
     .handle = choose_keyword, .code = FENCED_BRANCHES},
    {NULL, "mlfence-before-ret", "none|or|not|shl|yes",
     "Touch the return address in this way, and put lfence before ret", .handle = choose_keyword,
     .code = FENCED_RETURNS},
    {NULL, "mbranches-within-32B-boundaries", NULL,
     "Pad so that no jump reaches a 32-byte boundary", .handle = choose_branch_boundary},
    {NULL, "malign-branch-boundary", "N", "The same for N bytes", .handle = choose_branch_boundary},
    {NULL, "malign-branch", "KIND+KIND...",
     "Pad for these of jcc, fused, jmp, call, ret and indirect", .handle = choose_padded_branches},
    {NULL, "malign-branch-prefix-size", "N",
     "Pad with up to N prefixes on an instruction before using nops",
     .handle = choose_prefix_count},
    {NULL, "mamd64", NULL, "Read 64-bit branches as AMD does",
     .clear = &x86_command_line.encoder.dialect.intel64},
    {NULL, "mintel64", NULL, "Read 64-bit branches as Intel does",
     .set = &x86_command_line.encoder.dialect.intel64},
    {"Q", NULL, "y|n", NULL, .no_effect = true},
    {"kqs", "divide", NULL, NULL, .no_effect = true},
    {0},
};
