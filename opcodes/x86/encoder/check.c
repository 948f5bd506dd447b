/* Refuses the prefixes and the decorations that the chosen form cannot have. */
#include "opcodes/x86/encoder/request.h"
#include "opcodes/x86/feature_numbers.h"

/* What a form needs one of, to take each prefix. */
static const uint16_t needed_rules[X86_PREFIX_COUNT] = {
    [X86_PREFIX_LOCK] = X86_LOCKABLE,     [X86_PREFIX_REP] = X86_TAKES_REP,
    [X86_PREFIX_REPZ] = X86_TAKES_REP,    [X86_PREFIX_REPNZ] = X86_TAKES_REP,
    [X86_PREFIX_BND] = X86_TAKES_BND,     [X86_PREFIX_NOTRACK] = X86_TAKES_NOTRACK,
    [X86_PREFIX_XACQUIRE] = X86_LOCKABLE, [X86_PREFIX_XRELEASE] = X86_LOCKABLE | X86_RELEASES,
};

/* Null if there is none. */
static const struct x86_operand *find_memory(const struct x86_instruction *instruction) {
  for (unsigned i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == X86_MEMORY)
      return &instruction->operands[i];
  return NULL;
}

static bool takes_prefix(const struct request *request, const struct x86_form *form,
                         unsigned prefix) {
  unsigned group = x86_prefixes[prefix].group;
  if (form->scheme != X86_LEGACY && (group == X86_GROUP_DATA || group == X86_GROUP_REX))
    return group == X86_GROUP_DATA && form->map == X86_APX_MAP && form->layout & X86_DATA_SIZED;
  if (needed_rules[prefix] && !(form->prefix_rules & needed_rules[prefix]))
    return false;
  if (!(needed_rules[prefix] & X86_LOCKABLE))
    return true;
  return find_memory(request->instruction) &&
         (request->prefixes[X86_GROUP_LOCK] ||
          form->prefix_rules & (X86_ALWAYS_LOCKED | X86_RELEASES));
}

void x86_explain_missing(const struct request *request, struct string name,
                         const struct feature_requirement *requirement) {
  const struct feature_set *features = &request->options->architecture->features;
  char room[MISSING_FEATURES_ROOM];
  error_set(request->error, "`%.*s' is not supported on this processor: it needs %s",
            STRING_ARGUMENTS(name),
            feature_set_meets(features, requirement)
                ? "longer vectors"
                : describe_missing_features(room, x86_features, features, requirement));
}

static bool check_prefix_features(const struct request *request) {
  static const struct {
    uint8_t prefix, feature;
  } needs[] = {
      {X86_PREFIX_XACQUIRE, X86_FEATURE_HLE}, {X86_PREFIX_XRELEASE, X86_FEATURE_HLE},
      {X86_PREFIX_BND, X86_FEATURE_MPX},      {X86_PREFIX_NOTRACK, X86_FEATURE_IBT},
      {X86_PREFIX_REX2, X86_FEATURE_APX_F},   {X86_PREFIX_NO_FLAGS, X86_FEATURE_APX_NF},
      {X86_PREFIX_DATA32, X86_FEATURE_I386},  {X86_PREFIX_ADDR32, X86_FEATURE_I386},
      {X86_PREFIX_FS, X86_FEATURE_I386},      {X86_PREFIX_GS, X86_FEATURE_I386},
  };
  for (size_t i = 0; i < COUNT_OF(needs); i++) {
    const struct x86_prefix_facts *prefix = &x86_prefixes[needs[i].prefix];
    if (request->prefixes[prefix->group] == needs[i].prefix &&
        !feature_set_has(&request->options->architecture->features, needs[i].feature)) {
      const struct feature_requirement needed = {1, {needs[i].feature | FEATURE_ENDS_CLAUSE}};
      x86_explain_missing(request, string_of(prefix->name), &needed);
      return false;
    }
  }
  return true;
}

static bool check_prefixes(const struct request *request, const struct x86_form *form) {
  unsigned displacement = request->prefixes[X86_GROUP_DISPLACEMENT];
  unsigned wrong_width = request->address_bits == 16 ? X86_PREFIX_DISP32 : X86_PREFIX_DISP16;
  if (displacement == wrong_width && find_memory(request->instruction))
    return FAIL(request->error, "invalid `%s' prefix", x86_prefixes[displacement].name);
  if ((request->prefixes[X86_GROUP_WITH_REX] || request->prefixes[X86_GROUP_REX2]) &&
      form->scheme != X86_LEGACY)
    return FAIL(request->error, "REX prefix invalid with `%.*s'",
                STRING_ARGUMENTS(mnemonic_name(request)));
  if (request->options->architecture && !check_prefix_features(request))
    return false;
  for (unsigned group = 0; group <= X86_GROUP_REX; group++) {
    unsigned prefix = request->prefixes[group];
    if (!prefix || takes_prefix(request, form, prefix))
      continue;
    if (prefix == X86_PREFIX_LOCK)
      return FAIL(request->error, "expecting lockable instruction after `lock'");
    return FAIL(request->error, "invalid instruction `%.*s' after `%s'",
                STRING_ARGUMENTS(mnemonic_name(request)), x86_prefixes[prefix].name);
  }
  return true;
}

/* What is wrong with the mask, the broadcast or the rounding, or null. */
static const char *find_evex_fault(const struct request *request, const struct x86_form *form) {
  const struct x86_instruction *instruction = request->instruction;
  const struct x86_operand *destination = written_operand(request, form, 0);
  const struct x86_operand *memory = find_memory(instruction);
  bool has_vector_index = form->layout & X86_HAS_VSIB;
  if (instruction->mask && !(form->vector & X86_TAKES_MASK))
    return "unsupported masking";
  if (!instruction->mask && (has_vector_index || instruction->zeroing))
    return "a mask register is needed";
  if (instruction->zeroing &&
      (has_vector_index || destination->kind == X86_MEMORY || destination->reg.class == X86_MASK))
    return "unsupported zeroing";
  if (instruction->broadcast && !memory)
    return "unsupported broadcast";
  uint32_t needed = instruction->rounding == X86_SUPPRESS_EXCEPTIONS ? X86_SUPPRESSES : X86_ROUNDS;
  if (instruction->rounding && (memory || !(form->vector & needed)))
    return "unsupported static rounding/sae";
  return NULL;
}

static const char *find_bounds_fault(const struct request *request, const struct x86_form *form) {
  const struct x86_operand *memory = find_memory(request->instruction);
  if (memory && request->address_bits != (request->mode == 64 ? 64 : 32))
    return "invalid address size";
  return memory && form->quirks & X86_NO_RIP && memory->base.class == X86_RIP ? "invalid use of rip"
                                                                              : NULL;
}

static bool has_clash(const struct request *request, const struct x86_form *form) {
  if (written_operand(request, form, 0)->kind == X86_MEMORY)
    return false;
  unsigned seen = 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct x86_operand *operand = written_operand(request, form, i);
    struct x86_register reg = operand->kind == X86_REGISTER ? operand->reg : operand->index;
    if (!x86_is_vector_class(reg.class) && reg.class != X86_TILE)
      continue;
    if (seen >> reg.number & 1)
      return true;
    /* In complex arithmetic, the sources may be the same. */
    if (i == 0 || form->scheme != X86_EVEX)
      seen |= 1U << reg.number;
  }
  return false;
}

static const char *find_pair_fault(const struct request *request, const struct x86_form *form) {
  enum { POP2 = 0x8f };
  const struct x86_operand *operands = request->instruction->operands;
  if (operands[0].reg.number == SP || operands[1].reg.number == SP)
    return "rsp cannot be used";
  return form->opcode == POP2 && operands[0].reg.number == operands[1].reg.number
             ? "the registers must be distinct"
             : NULL;
}

bool x86_check_form(const struct request *request, const struct x86_form *form) {
  if (request->instruction->prefix_count && !check_prefixes(request, form))
    return false;
  const char *fault = form->scheme == X86_EVEX ? find_evex_fault(request, form) : NULL;
  if (form->layout & X86_MPX)
    fault = find_bounds_fault(request, form);
  if (form->layout & X86_REGISTER_PAIR)
    fault = find_pair_fault(request, form);
  if (request->instruction->default_flags &&
      (!(form->vector & X86_CONDITIONAL) || form->layout & X86_EVEX_ON_REQUEST))
    fault = "{dfv=} is not allowed";
  if (form->layout & X86_DISTINCT && has_clash(request, form)) {
    if (form->layout & X86_HAS_VSIB)
      request->encoding->warning = "mask, index, and destination registers should be distinct";
    else
      fault = "the registers must be distinct";
  }
  return !fault ||
         FAIL(request->error, "%s for `%.*s'", fault, STRING_ARGUMENTS(mnemonic_name(request)));
}
