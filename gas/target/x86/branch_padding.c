/* Every instruction gets an empty TAIL_GUARD before it. When a branch comes, its own guard is set
   to pad with nops, and those of the instructions before it to take what they can of that padding
   as needless segment prefixes, which cost less to run. */
#include "gas/target/x86/branch_padding.h"

#include "gas/emit.h"
#include "gas/target/x86/relocations.h"
#include "gas/target/x86/rewrite.h"
#include "opcodes/x86/prefix.h"

struct x86_padding_state {
  struct fragment *first, *last; /* The guards since the last branch, with no other tail between. */
  uint32_t end_offset;        /* Where the last instruction ended, in the fragment after `last`. */
  uint16_t fusing_conditions; /* A bit for each condition code that it fuses with. */
  bool awaits_tls_call;       /* The linker rewrites it and the next instruction as a whole. */
  bool ends_fragment;         /* The guard measures the fragment, so nothing more may join it. */
};

/* Which conditional jumps the processor may run as one with the instruction. */
static uint16_t fusing_conditions(const struct x86_instruction *instruction,
                                  const struct x86_form *form) {
  enum { ANY = 0xffff, NOT_O_S_P = 0xf0fc, SIGNED_OR_EQUAL = 0xf030 };
  static const struct {
    const char *names;
    uint16_t conditions;
    bool writes;
  } kinds[] = {{"test", ANY, false},
               {"and", ANY, true},
               {"cmp", NOT_O_S_P, false},
               {"add sub", NOT_O_S_P, true},
               {"inc dec", SIGNED_OR_EQUAL, true}};
  unsigned memory = x86_find_operand(instruction, X86_MEMORY);
  bool has_memory = memory < instruction->operand_count;
  if (form->scheme != X86_LEGACY || !x86_has_operand(instruction, X86_REGISTER) ||
      (has_memory && instruction->operands[memory].base.class == X86_RIP))
    return 0;
  bool is_to_memory = has_memory && x86_operand_types[form->operands[0]].place == X86_IN_RM;
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (x86_is_named(form, kinds[i].names))
      return kinds[i].writes && is_to_memory ? 0 : kinds[i].conditions;
  return 0;
}

/* An enum x86_padded_branch, or zero. The forms that take bnd are the near branches. */
static unsigned branch_kind(const struct x86_form *form) {
  if (!(form->prefix_rules & X86_TAKES_BND))
    return 0;
  if (form->layout & X86_INDIRECT)
    return X86_PAD_INDIRECT;
  if (form->prefix_rules & X86_TAKES_HINT)
    return X86_PAD_JCC;
  if (form->prefix_rules & X86_TAKES_REP)
    return X86_PAD_RET;
  return form->layout & X86_STACK ? X86_PAD_CALL : X86_PAD_JMP;
}

static unsigned modifier_of(const struct x86_statement *statement) {
  for (unsigned i = 0; i < statement->instruction.operand_count; i++)
    if (statement->instruction.operands[i].symbolic && statement->references[i].modifier)
      return statement->references[i].modifier;
  return 0;
}

static bool starts_tls_call(const struct assembler *as, const struct x86_statement *statement) {
  enum relocation_kind kind =
      as->machine->relocations[x86_type_of_modifier(as, modifier_of(statement))].kind;
  return kind == RELOCATION_TLS_GD || kind == RELOCATION_TLS_LD;
}

/* The override that changes nothing: the one that is there, or else the default segment's. */
static uint8_t needless_prefix(const struct assembler *as,
                               const struct x86_instruction *instruction,
                               const struct x86_encoding *encoding) {
  for (unsigned prefix = X86_PREFIX_ES; prefix <= X86_PREFIX_GS; prefix++)
    if (memchr(encoding->bytes, x86_prefixes[prefix].byte, encoding->opcode_offset))
      return x86_prefixes[prefix].byte;
  if (x86_mode(as) == 64)
    return x86_prefixes[X86_PREFIX_CS].byte;
  unsigned memory = x86_find_operand(instruction, X86_MEMORY);
  unsigned base =
      memory < instruction->operand_count ? instruction->operands[memory].base.number : AX;
  return x86_prefixes[base == SP || base == BP ? X86_PREFIX_SS : X86_PREFIX_DS].byte;
}

/* Prefixes would change a branch, and would move a field that counts from the instruction's start,
   as i386's GOT does, or that a linker looks behind. */
static unsigned room_for_prefixes(const struct assembler *as, const struct x86_statement *statement,
                                  const struct x86_encoding *encoding) {
  const struct x86_form *form = encoding->form;
  if (branch_kind(form) || form->layout & (X86_FAR | X86_WAITS) ||
      form->prefix_rules & X86_TAKES_HINT || modifier_of(statement) ||
      (encoding->field_count && encoding->fields[0].kind != X86_FIELD_RIP_RELATIVE))
    return 0;
  unsigned used = encoding->opcode_offset + (form->scheme == X86_LEGACY ? 0 : 3);
  unsigned most = x86_settings(as)->branch_padding.most_prefixes;
  if (used >= most || encoding->length >= X86_MAX_LENGTH)
    return 0;
  return (unsigned)min_u64(most - used, X86_MAX_LENGTH - encoding->length);
}

/* The last guard now protects what follows it, and the others help. */
static void arm_guards(struct assembler *as, struct x86_padding_state *state) {
  struct fragment *last = state->last;
  uint8_t power = (uint8_t)x86_settings(as)->branch_padding.power;
  struct symbol *guarded = symbol_at(as, last->next, 0);
  int64_t distance = 0;
  for (const struct fragment *guard = state->first; guard != last; guard = guard->next)
    distance += guard->next->fixed_size;
  for (struct fragment *guard = state->first; guard != last; guard = guard->next) {
    guard->power = power;
    guard->operand = (struct value){.plus = guarded, .addend = distance};
    distance -= guard->next->fixed_size;
  }
  last->power = power;
  last->pattern_size = 0;
  last->variant = x86_code_variant(as);
  section_raise_alignment(current_section(as), UINT64_C(1) << power);
  state->first = state->last = NULL;
}

static void add_guard(struct assembler *as, struct x86_padding_state *state,
                      const struct x86_statement *statement, const struct x86_encoding *encoding) {
  bool continues = state->last && state->last->next == as->fragment;
  struct fragment *guard = state->last = emit_tail(as, TAIL_GUARD, (struct value){0});
  if (!continues)
    state->first = guard;
  guard->pattern = needless_prefix(as, &statement->instruction, encoding);
  guard->pattern_size = 1;
  guard->variant = (uint8_t)room_for_prefixes(as, statement, encoding);
}

void x86_pad_before(struct assembler *as, const struct x86_statement *statement,
                    const struct x86_encoding *encoding) {
  struct x86_branch_padding *padding = &x86_settings(as)->branch_padding;
  if (!padding->state)
    padding->state = ARENA_ARRAY(&as->arena, struct x86_padding_state, 1);
  struct x86_padding_state *state = padding->state;
  const struct x86_form *form = encoding->form;
  unsigned kind = branch_kind(form);
  bool fuses = kind == X86_PAD_JCC && padding->kinds & X86_PAD_FUSED && state->last &&
               state->last->next == as->fragment && state->end_offset == offset_in_fragment(as) &&
               state->fusing_conditions >> (form->opcode & 0xf) & 1;
  bool is_fixed = x86_follows_data(as) || state->awaits_tls_call || x86_mode(as) == 16;
  state->awaits_tls_call = starts_tls_call(as, statement);
  state->fusing_conditions = is_fixed ? 0 : fusing_conditions(&statement->instruction, form);
  if (is_fixed)
    return;
  if (!fuses)
    add_guard(as, state, statement, encoding);
  if (fuses || padding->kinds & kind) {
    arm_guards(as, state);
    state->ends_fragment = !encoding->long_jump_size;
  }
}

void x86_pad_after(struct assembler *as) {
  struct x86_padding_state *state = x86_settings(as)->branch_padding.state;
  if (state->ends_fragment)
    emit_tail(as, TAIL_NONE, (struct value){0});
  state->ends_fragment = false;
  state->end_offset = offset_in_fragment(as);
}
