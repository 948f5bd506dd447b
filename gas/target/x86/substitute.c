/* The options that ask for one kind of instruction in place of another, whatever its length. */
#include "gas/messages.h"
#include "gas/target/x86/instruction.h"
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/prefix.h"

#include <stdio.h>

static bool uses_class(const struct x86_instruction *instruction, enum x86_register_class class) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].reg.class == class)
      return true;
  return false;
}

static void insert_operand(struct x86_statement *statement, unsigned index,
                           struct x86_operand operand) {
  struct x86_instruction *instruction = &statement->instruction;
  for (unsigned i = instruction->operand_count++; i > index; i--) {
    instruction->operands[i] = instruction->operands[i - 1];
    if (instruction->operands[i].symbolic)
      statement->references[i] = statement->references[i - 1];
  }
  instruction->operands[index] = operand;
}

/* AVX names the destination again as a source, and then the xmm0 that a blend may leave out. */
static bool try_as_avx(const struct x86_encoder_options *encoder, struct x86_statement *statement,
                       struct string name, uint8_t memory_size) {
  struct x86_word word;
  if (!x86_find_word(name, encoder->dialect.syntax, &word))
    return false;
  bool is_intel = encoder->dialect.syntax == X86_INTEL;
  struct x86_statement avx = *statement;
  struct x86_instruction *instruction = &avx.instruction;
  instruction->mnemonic = word.mnemonic;
  unsigned memory = x86_find_operand(instruction, X86_MEMORY);
  if (memory < instruction->operand_count && !instruction->operands[memory].size)
    instruction->operands[memory].size = memory_size;
  for (unsigned added = 0; added <= 2; added++) {
    unsigned count = instruction->operand_count;
    if (added == 1)
      insert_operand(&avx, is_intel ? 0 : count, instruction->operands[is_intel ? 0 : count - 1]);
    else if (added == 2)
      insert_operand(&avx, is_intel ? count : 0,
                     (struct x86_operand){.kind = X86_REGISTER, .reg = {X86_XMM, 0}});
    struct x86_encoding encoding;
    if (x86_encode(encoder, instruction, &encoding, NULL)) {
      *statement = avx;
      return true;
    }
  }
  return false;
}

void x86_turn_sse_into_avx(struct assembler *as, struct x86_statement *statement) {
  /* Where a "v" is not enough. Most of these are for an address with r16 and up, which needs EVEX.
   */
  static const char *const twins[][2] = {
      {"cvtpi2pd", "vcvtdq2pd"}, {"movdqa", "vmovdqa32"}, {"movdqu", "vmovdqu32"},
      {"lddqu", "vmovdqu32"},    {"pand", "vpandd"},      {"pandn", "vpandnd"},
      {"por", "vpord"},          {"pxor", "vpxord"},
  };
  enum { XMM_SIZE = 16 };
  const struct x86_encoder_options *encoder = &x86_settings(as)->encoder;
  if (!statement->instruction.operand_count || statement->instruction.operand_count > 3)
    return;
  writer_clear(&as->scratch);
  write_char(&as->scratch, 'v');
  write_string(&as->scratch, statement->mnemonic);
  if (try_as_avx(encoder, statement, writer_text(&as->scratch), 0) ||
      try_as_avx(encoder, statement, writer_text(&as->scratch), XMM_SIZE))
    return;
  for (size_t i = 0; i < COUNT_OF(twins); i++)
    if (is_word(statement->mnemonic, twins[i][0]))
      try_as_avx(encoder, statement, string_of(twins[i][1]), 0);
}

static void encode_again(struct assembler *as, const struct x86_instruction *instruction,
                         struct x86_encoding *encoding) {
  struct x86_encoding changed;
  struct error error;
  if (x86_encode(&x86_settings(as)->encoder, instruction, &changed, &error))
    *encoding = changed;
  else
    error_in_statement(as, "%s", error.message);
}

static uint16_t mnemonic_named(const char *name) {
  struct x86_word word;
  x86_find_word(string_of(name), X86_ATT, &word);
  return word.mnemonic;
}

static void drop_alignment(struct assembler *as, struct x86_instruction *instruction,
                           struct x86_encoding *encoding) {
  static const char *const twins[][2] = {
      {"movaps", "movups"},       {"movapd", "movupd"},       {"movdqa", "movdqu"},
      {"vmovaps", "vmovups"},     {"vmovapd", "vmovupd"},     {"vmovdqa", "vmovdqu"},
      {"vmovdqa32", "vmovdqu32"}, {"vmovdqa64", "vmovdqu64"},
  };
  for (size_t i = 0; i < COUNT_OF(twins); i++) {
    if (x86_is_named(encoding->form, twins[i][0])) {
      instruction->mnemonic = mnemonic_named(twins[i][1]);
      encode_again(as, instruction, encoding);
    }
  }
}

/* lock addl $0, (%rsp) */
static void lock_in_place_of_fence(struct assembler *as, struct x86_instruction *instruction,
                                   struct x86_encoding *encoding) {
  const struct x86_settings *settings = x86_settings(as);
  if (x86_mode(as) == 16 || settings->omits_lock) {
    error_in_statement(as, "cannot turn a fence into a locked add %s",
                       settings->omits_lock ? "with -momit-lock-prefix=yes" : "in 16-bit mode");
    return;
  }
  bool is_intel = settings->encoder.dialect.syntax == X86_INTEL;
  *instruction = (struct x86_instruction){.mnemonic = mnemonic_named("addl"),
                                          .operand_count = 2,
                                          .prefix_count = 1,
                                          .prefixes = {X86_PREFIX_LOCK}};
  instruction->operands[is_intel].kind = X86_IMMEDIATE;
  instruction->operands[!is_intel] = (struct x86_operand){
      .kind = X86_MEMORY, .base = {x86_mode(as) == 64 ? X86_GPR64 : X86_GPR32, SP}};
  encode_again(as, instruction, encoding);
}

static void add_bnd(struct assembler *as, struct x86_instruction *instruction,
                    struct x86_encoding *encoding) {
  unsigned kept = 0;
  for (unsigned i = 0; i < instruction->prefix_count; i++) {
    const struct x86_prefix_facts *prefix = &x86_prefixes[instruction->prefixes[i]];
    if (prefix->group != X86_GROUP_REPEAT)
      instruction->prefixes[kept++] = instruction->prefixes[i];
    else if (prefix->byte != x86_prefixes[X86_PREFIX_BND].byte)
      warn_in_statement(as, "replacing `%s' prefix by `bnd'", prefix->name);
  }
  instruction->prefix_count = (uint8_t)kept;
  if (x86_add_prefix(as, instruction, X86_PREFIX_BND))
    encode_again(as, instruction, encoding);
}

/* Whether it is one of the legacy instructions that are slow beside AVX. */
static bool is_sse(const struct x86_instruction *instruction, const struct x86_form *form) {
  if (form->scheme != X86_LEGACY)
    return false;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (x86_operand_types[form->operands[i]].class == X86_XMM)
      return !uses_class(instruction, X86_MMX);
  return false;
}

void x86_substitute(struct assembler *as, struct x86_statement *statement,
                    struct x86_encoding *encoding) {
  const struct x86_settings *settings = x86_settings(as);
  struct x86_instruction *instruction = &statement->instruction;
  if (settings->prefers_unaligned)
    drop_alignment(as, instruction, encoding);
  if (settings->locks_for_fences && x86_is_named(encoding->form, "lfence mfence sfence"))
    lock_in_place_of_fence(as, instruction, encoding);
  if (settings->adds_bnd && encoding->form->prefix_rules & X86_TAKES_BND)
    add_bnd(as, instruction, encoding);
  if (settings->sse_check && is_sse(instruction, encoding->form)) {
    char problem[2 * POOLED_NAME_ROOM];
    snprintf(problem, sizeof problem, "SSE instruction `%.*s' is used",
             STRING_ARGUMENTS(x86_form_name(encoding->form)));
    x86_report(as, settings->sse_check, problem);
  }
}
