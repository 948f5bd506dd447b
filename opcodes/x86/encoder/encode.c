/* Sorts out what is asked for, and runs the other stages of encoding. */
#include "opcodes/x86/encoder/request.h"

static bool suits_mode(enum x86_prefix prefix, unsigned mode) {
  switch (prefix) {
  case X86_PREFIX_DATA16:
    return mode != 16;
  case X86_PREFIX_DATA32:
    return mode == 16;
  case X86_PREFIX_ADDR16:
    return mode == 32;
  case X86_PREFIX_ADDR32:
    return mode != 32;
  case X86_PREFIX_WITH_REX:
  case X86_PREFIX_REX2:
  case X86_PREFIX_NO_FLAGS:
    return mode == 64;
  case X86_PREFIX_ADDR64:
    return false;
  default:
    return mode == 64 || x86_prefixes[prefix].group != X86_GROUP_REX;
  }
}

static bool sort_prefix(struct request *request, unsigned prefix) {
  unsigned group = x86_prefixes[prefix].group;
  unsigned earlier = request->prefixes[group];
  if (!suits_mode(prefix, request->mode))
    return FAIL(request->error, "`%s' is not supported in %u-bit mode", x86_prefixes[prefix].name,
                request->mode);
  if (earlier && group == X86_GROUP_REX &&
      !((earlier - X86_PREFIX_REX) & (prefix - X86_PREFIX_REX)))
    prefix += earlier - X86_PREFIX_REX;
  else if (earlier && group <= X86_GROUP_REX)
    return FAIL(request->error, "same type of prefix used twice");
  request->prefixes[group] = (uint8_t)prefix;
  if (group == X86_GROUP_ADDRESS)
    request->address_bits = request->mode == 32 ? 16 : 32;
  return true;
}

static ALWAYS_INLINE bool note_address_size(struct request *request,
                                            const struct x86_operand *operand) {
  unsigned bits = x86_address_bits(operand);
  bool is_port = operand->base.class == X86_GPR16 && operand->base.number == DX;
  if (!bits || bits == request->address_bits || is_port)
    return true;
  if (request->address_bits != request->mode || (request->mode == 64 && bits == 16))
    return FAIL(request->error, "a %u-bit address is not valid here", bits);
  request->address_bits = (uint8_t)bits;
  return true;
}

static bool has_decorations(const struct x86_instruction *instruction) {
  return instruction->mask | instruction->zeroing | instruction->broadcast | instruction->rounding;
}

enum { ANY_EVEX = 1 << X86_EVEX | 1 << X86_APX, ANY_VEX = 1 << X86_VEX | 1 << X86_XOP };

/* Only EVEX reaches the vectors from 16 up. REX2 reaches the general registers too. */
static void note_high_register(struct request *request, struct x86_register reg) {
  if (reg.number < 16)
    return;
  request->needs_rex2 = true;
  request->schemes &= x86_is_vector_class(reg.class) ? ANY_EVEX : ANY_EVEX | 1 << X86_LEGACY;
}

static NEVER_INLINE void narrow_schemes(struct request *request) {
  const struct x86_instruction *instruction = request->instruction;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    note_high_register(request, instruction->operands[i].reg);
    note_high_register(request, instruction->operands[i].base);
    note_high_register(request, instruction->operands[i].index);
  }
  unsigned wanted = request->prefixes[X86_GROUP_SCHEME];
  if (wanted)
    request->schemes &= wanted == X86_PREFIX_EVEX ? ANY_EVEX : ANY_VEX;
  if (has_decorations(instruction))
    request->schemes &= 1 << X86_EVEX;
  if (request->prefixes[X86_GROUP_NO_FLAGS])
    request->schemes &= 1 << X86_APX;
  request->needs_rex2 |= request->prefixes[X86_GROUP_REX2] != 0;
}

static ALWAYS_INLINE bool classify_operands(struct request *request) {
  const struct x86_instruction *instruction = request->instruction;
  unsigned numbers = 0;
  unsigned stated_sizes = 0;
  uint64_t groups = 0;
  for (unsigned i = 0; i < instruction->operand_count; i++) {
    const struct x86_operand *operand = &instruction->operands[i];
    unsigned kind = X86_REGISTER_CLASS_COUNT + (operand->kind != X86_MEMORY);
    if (operand->kind == X86_REGISTER) {
      kind = operand->reg.class;
      numbers |= operand->reg.number;
    } else if (operand->kind == X86_MEMORY) {
      numbers |= operand->base.number | operand->index.number;
      stated_sizes |= operand->size;
      request->has_unsized_memory = !stated_sizes;
      if (!note_address_size(request, operand))
        return false;
    }
    request->operand_kinds[i] = 1U << kind;
    uint64_t group = x86_kind_groups[kind];
    groups = request->syntax == X86_ATT ? groups << 8 | group : groups | group << 8 * i;
  }
  request->groups = (uint32_t)groups;
  if (UNLIKELY(numbers >= 16 || instruction->prefix_count || has_decorations(instruction)))
    narrow_schemes(request);
  return true;
}

static void skip_prefix(struct request *request, enum x86_prefix_group group) {
  if (request->prefixes[group])
    request->encoding->warning = "skipping a prefix that a direct branch does not take";
  request->prefixes[group] = 0;
}

/* Of the segment prefixes, a short jump keeps those that are hints. */
static void skip_branch_prefixes(struct request *request, const struct x86_form *form) {
  uint8_t segment = x86_prefixes[request->prefixes[X86_GROUP_SEGMENT]].byte;
  bool is_hint = segment == x86_prefixes[X86_PREFIX_TAKEN].byte ||
                 segment == x86_prefixes[X86_PREFIX_NOT_TAKEN].byte;
  if (!is_hint || !(form->layout & X86_RELAXES || form->prefix_rules & X86_TAKES_HINT))
    skip_prefix(request, X86_GROUP_SEGMENT);
  if (form->layout & X86_ADDRESS_SIZED) {
    skip_prefix(request, X86_GROUP_DATA);
  } else {
    skip_prefix(request, X86_GROUP_ADDRESS);
    request->address_bits = request->mode;
  }
}

static bool is_direct_branch(const struct x86_form *form) {
  return (form->operand_count && operand_type(form, 0)->place == X86_IN_RELATIVE) ||
         (form->layout & (X86_FAR | X86_INDIRECT)) == X86_FAR;
}

/* Some forms hold an address in a register, whose size is then that of all their addresses. */
static bool take_address_size(struct request *request, const struct x86_form *form) {
  for (unsigned i = 0; i < form->operand_count; i++) {
    unsigned bits = x86_address_bits(&request->instruction->operands[i]);
    if (request->operand_kinds[i] == X86_ACCEPTS_MEMORY && bits && bits != 8U * form->size)
      return FAIL(request->error, "invalid register operand size for `%.*s'",
                  STRING_ARGUMENTS(mnemonic_name(request)));
  }
  request->address_bits = 8 * form->size;
  return true;
}

static NEVER_INLINE bool prepare_unusual(struct request *request, const struct x86_form *form) {
  if (!x86_check_form(request, form))
    return false;
  if (is_direct_branch(form))
    skip_branch_prefixes(request, form);
  return !(form->layout & X86_ADDRESS_SIZED) || take_address_size(request, form);
}

static ALWAYS_INLINE bool start_request(struct request *request,
                                        const struct x86_encoder_options *options,
                                        const struct x86_instruction *instruction,
                                        struct x86_encoding *encoding, struct error *error) {
  *request = (struct request){
      .options = options,
      .instruction = instruction,
      .encoding = encoding,
      .error = error,
      .types = x86_operand_types,
      .mode = options->dialect.mode,
      .syntax = options->dialect.syntax,
      .address_bits = options->dialect.mode,
      .schemes = (1 << X86_SCHEME_COUNT) - 1,
  };
  *encoding = (struct x86_encoding){0};
  for (unsigned i = 0; i < instruction->prefix_count; i++)
    if (!sort_prefix(request, instruction->prefixes[i]))
      return false;
  return classify_operands(request);
}

bool x86_encode_custom(const struct x86_encoder_options *options,
                       const struct x86_instruction *instruction,
                       const struct x86_custom_form *custom, struct x86_encoding *encoding,
                       struct error *error) {
  struct request request;
  return start_request(&request, options, instruction, encoding, error) &&
         x86_emit_custom(&request, custom);
}

bool x86_encode(const struct x86_encoder_options *options,
                const struct x86_instruction *instruction, struct x86_encoding *encoding,
                struct error *error) {
  struct request request;
  if (!start_request(&request, options, instruction, encoding, error))
    return false;
  if (instruction->mnemonic == X86_NO_MNEMONIC)
    return x86_emit(&request, NULL);

  const struct x86_form *form = x86_choose_form(&request);
  if (!form)
    return false;
  bool is_plain = !instruction->prefix_count && !instruction->default_flags &&
                  form->scheme == X86_LEGACY && !(form->layout & (X86_ADDRESS_SIZED | X86_MPX));
  return (is_plain || prepare_unusual(&request, form)) && x86_emit(&request, form);
}
