/* The x86 target's table, and its directives. */
#include "gas/target/x86/x86.h"

#include "gas/directives/directives.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/number.h"
#include "gas/target/x86/architecture.h"
#include "gas/target/x86/hardening.h"
#include "gas/target/x86/instruction.h"
#include "gas/target/x86/jumps.h"
#include "gas/target/x86/properties.h"
#include "gas/target/x86/relocations.h"
#include "support/diagnostics.h"

enum { NOP = 0x90 };

static void tell_parser_of_syntax(struct assembler *as) {
  const struct x86_settings *settings = x86_settings(as);
  bool is_intel = settings->encoder.dialect.syntax == X86_INTEL;
  as->expressions.parse_reserved_name =
      is_intel || settings->has_naked_registers ? x86_parse_reserved_name : NULL;
  x86_allow_operator_words(as, is_intel);
}

static void start(struct assembler *as) {
  as->target_state = arena_copy(&as->arena, &x86_command_line, sizeof x86_command_line);
  struct x86_settings *settings = x86_settings(as);
  const struct target *asked =
      target_for_format(settings->format_name ? settings->format_name : as->machine->format_name);
  if (!x86_is_for_windows(as))
    as->machine = asked;
  else if (!asked->encoding.is_64)
    fatal("32-bit Windows objects are not supported");
  else if (settings->notes_used_features)
    fatal("-mx86-used-note is for ELF objects only");
  settings->encoder.dialect.mode = as->machine->machine == EM_X86_64 ? 64 : 32;
  x86_start_architecture(as);
  settings->depends_on_place = settings->branch_padding.power || x86_hardens(&settings->hardening);
  settings->has_extra_steps = settings->depends_on_place || settings->prefers_avx ||
                              settings->prefers_unaligned || settings->locks_for_fences ||
                              settings->adds_bnd || settings->sse_check || settings->optimization ||
                              settings->notes_used_features;
  as->wraps_at_32_bits = as->machine->machine == EM_386;
  as->nop_byte = settings->keeps_nop_fill ? 0 : NOP;
  tell_parser_of_syntax(as);
}

static void before_content(struct assembler *as, enum content content) {
  if (content == CONTENT_DATA)
    x86_set_follows_data(as, true);
}

void x86_report(struct assembler *as, int level, const char *problem) {
  if (level == X86_CHECK_FAILS)
    error_in_statement(as, "%s", problem);
  else if (level == X86_CHECK_WARNS)
    warn_in_statement(as, "%s", problem);
}

enum { AS_GCC_WRITES = 1 }; /* Added to a mode. */

static void directive_code(struct assembler *as, int mode) {
  struct x86_encoder_options *encoder = &x86_settings(as)->encoder;
  if (encoder->architecture && encoder->architecture->bits < (mode & ~AS_GCC_WRITES)) {
    error_in_statement(as, "%d-bit mode is not supported on this processor", mode);
    return;
  }
  encoder->code16gcc = mode & AS_GCC_WRITES;
  encoder->dialect.mode = (uint8_t)(mode & ~AS_GCC_WRITES);
}

/* .intel_syntax [prefix | noprefix] */
static void directive_syntax(struct assembler *as, int syntax) {
  struct x86_settings *settings = x86_settings(as);
  settings->encoder.dialect.syntax = (uint8_t)syntax;
  settings->has_naked_registers = take_keyword(as, "noprefix");
  if (!settings->has_naked_registers && !take_keyword(as, "prefix") && !at_statement_end(as))
    error_here(as, "bad argument to syntax directive");
  tell_parser_of_syntax(as);
}

static void directive_mnemonics(struct assembler *as, int syntax) {
  x86_settings(as)->encoder.dialect.intel_mnemonics = syntax == X86_INTEL;
}

static void directive_index_register(struct assembler *as, int is_allowed) {
  x86_settings(as)->allows_no_index = is_allowed;
}

enum check { OPERAND_CHECK, SSE_CHECK };

static void directive_check(struct assembler *as, int check) {
  static const char *const levels[] = {"none", "warning", "error"};
  struct x86_settings *settings = x86_settings(as);
  for (size_t level = 0; level < COUNT_OF(levels); level++) {
    if (take_keyword(as, levels[level])) {
      *(check == SSE_CHECK ? &settings->sse_check : &settings->operand_check) = (int)level;
      settings->has_extra_steps |= settings->sse_check != X86_CHECK_NONE;
      memo_forget_all(as);
      return;
    }
  }
  error_here(as, "expected none, warning or error");
}

static void directive_no_optimization(struct assembler *as, int unused) {
  (void)unused;
  x86_settings(as)->optimization = X86_AS_WRITTEN;
  memo_forget_all(as);
  skip_statement(as);
}

static void directive_large_common(struct assembler *as, int unused) {
  (void)unused;
  bool is_large = as->machine->large_common_section;
  struct section *home = as->sections.bss;
  if (is_large)
    home = section_named(as, ".lbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_X86_64_LARGE_SECTION);
  struct symbol *symbol = read_common(as, home);
  if (symbol && is_large)
    symbol->flags |= SYMBOL_LARGE_COMMON;
}

static const struct directive directives[] = {
    {".code16", directive_code, 16},
    {".code16gcc", directive_code, 16 + AS_GCC_WRITES},
    {".code32", directive_code, 32},
    {".code64", directive_code, 64},
    {".att_syntax", directive_syntax, X86_ATT},
    {".intel_syntax", directive_syntax, X86_INTEL},
    {".att_mnemonic", directive_mnemonics, X86_ATT},
    {".intel_mnemonic", directive_mnemonics, X86_INTEL},
    {".allow_index_reg", directive_index_register, true},
    {".disallow_index_reg", directive_index_register, false},
    {".operand_check", directive_check, OPERAND_CHECK},
    {".sse_check", directive_check, SSE_CHECK},
    {".arch", x86_directive_arch, 0},
    {".insn", x86_directive_insn, 0},
    {".largecomm", directive_large_common, 0},
    {".value", directive_integers, 2},
    {".slong", directive_integers, 4},
    {".hfloat", directive_floats, FLOAT_HALF},
    {".bfloat16", directive_floats, FLOAT_BRAIN},
    {".ffloat", directive_floats, FLOAT_SINGLE},
    {".dfloat", directive_floats, FLOAT_DOUBLE},
    {".tfloat", directive_floats, FLOAT_EXTENDED},
    {".noopt", directive_no_optimization, 0},
    {".optim", directive_ignore, 0},
    {0},
};

static const struct known_section known_sections[] = {
    {".lbss.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_X86_64_LARGE_SECTION},
    {".ldata.", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_X86_64_LARGE_SECTION},
    {".lrodata.", SHT_PROGBITS, SHF_ALLOC | SHF_X86_64_LARGE_SECTION},
    {".gnu.linkonce.lb.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_X86_64_LARGE_SECTION},
    {".gnu.linkonce.lr.", SHT_PROGBITS, SHF_ALLOC | SHF_X86_64_LARGE_SECTION},
    {".gnu.linkonce.lt.", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR | SHF_X86_64_LARGE_SECTION},
    {0},
};

static const struct named_value section_flags[] = {{SHF_X86_64_LARGE_SECTION, "l"}, {0}};
static const struct named_value section_types[] = {{SHT_X86_64_UNWIND, "unwind"}, {0}};

static struct call_frame_facts call_frame_facts(struct assembler *as) {
  enum { ESP = 4, EIP = 8, RSP = 7, RIP = 16, WINDOWS_RIP = 32 };
  bool is_64 = as->machine->machine == EM_X86_64;
  return (struct call_frame_facts){.cie_version = 1,
                                   .code_alignment = 1,
                                   .data_alignment = is_64 ? -8 : -4,
                                   .return_column = x86_is_for_windows(as) ? WINDOWS_RIP
                                                    : is_64                ? RIP
                                                                           : EIP,
                                   .stack_pointer = is_64 ? RSP : ESP,
                                   .entry_offset = is_64 ? 8 : 4,
                                   .return_address_is_pushed = true};
}

const struct assembler_target x86_assembler_target = {
    .machines = {EM_X86_64, EM_386},
    .options = x86_options,
    .start = start,
    .finish = x86_write_used_note,

    .comment_characters = "#",
    .line_comment_characters = "/",
    .word_characters = "%*-([",
    .word_size = 2,
    .directives = directives,
    .known_sections = known_sections,
    .section_flags = section_flags,
    .section_types = section_types,

    .assemble = x86_assemble,
    .parse_operand = x86_parse_register_operand,
    .find_modifier = x86_find_modifier,
    .emit_modified = x86_emit_modified,
    .before_content = before_content,

    .code_variant = x86_code_variant,
    .write_nops = x86_write_nops,
    .padding_byte = NOP,
    .start_branch = x86_start_jump,
    .relax_branch = x86_relax_jump,
    .write_branch = x86_write_jump,

    .choose_relocation = x86_choose_relocation,
    .keeps_relocation = x86_keeps_relocation,
    .needs_symbol = x86_needs_symbol,

    .call_frame_facts = call_frame_facts,
    .parse_frame_register = x86_parse_frame_register,
    .minimum_instruction_size = 1,
};
