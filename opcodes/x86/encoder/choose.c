/* Chooses among the forms that a mnemonic stands for. The first that fits wins, so the order of the
   table's rows is the order of preference. */
#include "opcodes/x86/encoder/request.h"
#include "opcodes/x86/feature_numbers.h"

/* From worst to best. The error is that of the form that came closest. */
enum fit {
  WRONG_COUNT,
  WRONG_TYPE,
  WRONG_SIZE,
  WRONG_SCHEME,
  WRONG_MODE,
  WRONG_PROCESSOR,
  SECOND_BEST, /* It will do if no later form fits better. */
  FITS,
};

static bool is_bare_address(const struct x86_operand *operand) {
  return !operand->base.class && !operand->index.class;
}

static bool allows_field(const struct x86_operand *operand, unsigned size) {
  return !operand->symbol_sizes || operand->symbol_sizes & size;
}

static bool immediate_fits(const struct request *request, const struct x86_form *form,
                           const struct x86_operand_type *type, const struct x86_operand *operand) {
  bool is_short_form = type->size == 1 && type->value > 1;
  if (is_short_form && request->prefixes[X86_GROUP_IMMEDIATE])
    return false;
  if (operand->symbolic)
    return is_short_form ? operand->symbol_sizes == 1 : allows_field(operand, type->size);
  int64_t value = operand->value;
  if (type->value == 2)
    value = wrap_to_signed(value, 16);
  if (type->value < 8)
    value = request->mode == 64 ? wrap_to_signed(value, 32) : sign_extend((uint64_t)value, 32);
  if (type->size < type->value)
    return fits_signed(value, 8U * type->size);
  /* One of the operation's own size is cut to fit, with a warning. */
  return (type->size == form->size && !(form->layout & X86_FAR)) ||
         fits_either_way((uint64_t)value, 8U * type->size);
}

/* In 64-bit mode this form is the longer one, unless it is asked for or nothing else will do. */
static bool offset_fits(const struct request *request, const struct x86_form *form,
                        const struct x86_operand *operand) {
  if (!is_bare_address(operand) || operand->needs_modrm ||
      request->prefixes[X86_GROUP_REPEAT] == X86_PREFIX_XRELEASE)
    return false;
  if (request->address_bits != 64 || form->layout & X86_LONG_ADDRESS)
    return true;
  return operand->symbolic ? operand->symbol_sizes == 8 : !fits_signed(operand->value, 32);
}

static bool target_fits(const struct request *request, const struct x86_form *form,
                        const struct x86_operand *operand) {
  unsigned wanted = request->prefixes[X86_GROUP_DISPLACEMENT];
  if (form->layout & X86_RELAXES && wanted && wanted != X86_PREFIX_DISP8)
    return false;
  return is_bare_address(operand) && !operand->indirect && !operand->far;
}

static bool is_port(const struct x86_operand *operand) {
  struct x86_register reg = operand->kind == X86_REGISTER ? operand->reg : operand->base;
  return reg.class == X86_GPR16 && reg.number == DX && !operand->index.class &&
         (operand->kind == X86_REGISTER || (!operand->value && !operand->symbolic));
}

static ALWAYS_INLINE bool suits_place(const struct request *request, const struct x86_form *form,
                                      const struct x86_operand_type *type,
                                      const struct x86_operand *operand) {
  switch (type->place) {
  case X86_IN_RM:
  case X86_IN_SIB:
    return operand->kind != X86_MEMORY || !x86_is_vector_class(operand->index.class);
  case X86_IN_FIXED_REGISTER:
    return operand->reg.number == type->value;
  case X86_IN_IMMEDIATE:
    return immediate_fits(request, form, type, operand);
  case X86_IN_UNSIGNED_IMMEDIATE:
    return operand->symbolic || fits_unsigned((uint64_t)operand->value, 8U * type->size);
  case X86_IN_IMPLIED_ADDRESS:
    return operand->base.number == type->value && operand->base.class == X86_GPR64 &&
           !operand->index.class && !operand->value && !operand->symbolic;
  case X86_IN_CONSTANT:
    return !operand->symbolic && operand->value == type->value;
  case X86_IN_LOW_NIBBLE:
    return !operand->symbolic && fits_unsigned((uint64_t)operand->value, 4);
  case X86_IN_RELATIVE:
    return target_fits(request, form, operand);
  case X86_IN_OFFSET:
    return offset_fits(request, form, operand);
  case X86_IN_STRING:
    return !is_port(operand);
  case X86_IN_VSIB:
    return operand->index.class == type->class;
  case X86_IN_PORT:
    return is_port(operand);
  default:
    return true;
  }
}

static bool memory_size_fits(const struct request *request, const struct x86_form *form,
                             const struct x86_operand_type *type,
                             const struct x86_operand *operand) {
  unsigned broadcast = request->instruction->broadcast;
  if (broadcast)
    return form->broadcast_size && (!operand->size || operand->size == form->broadcast_size) &&
           (broadcast == X86_BROADCAST_TO_FIT || broadcast * form->broadcast_size == type->size);
  if (!(form->layout & X86_FAR) &&
      (operand->far || (form->layout & X86_INDIRECT && request->mode == 16 && operand->size == 4)))
    return false;
  return !operand->size || !type->size || operand->size == type->size ||
         form->text & X86_ANY_SIZE || type->place == X86_IN_RELATIVE;
}

static bool suits_scheme(const struct request *request, const struct x86_form *form) {
  if (!(request->schemes >> form->scheme & 1))
    return false;
  if (LIKELY(form->scheme == X86_LEGACY))
    return !request->needs_rex2 || form->prefix_rules & X86_TAKES_REX2;
  if (request->prefixes[X86_GROUP_NO_FLAGS])
    return form->vector & X86_TAKES_NF;
  return !(form->layout & X86_EVEX_ON_REQUEST) ||
         request->prefixes[X86_GROUP_SCHEME] == X86_PREFIX_EVEX;
}

static bool states_rex_w(const struct request *request) {
  return request->prefixes[X86_GROUP_REX] >= X86_PREFIX_REX + X86_REX_W;
}

/* The size of an operation that nothing states. */
static unsigned default_size(const struct request *request, const struct x86_form *form) {
  if (form->layout & X86_ADDRESS_SIZED)
    return request->address_bits / 8U;
  if (request->prefixes[X86_GROUP_DATA] && !states_rex_w(request))
    return request->mode == 16 ? 4 : 2;
  if (request->mode == 16)
    return request->options->code16gcc && form->layout & X86_STACK ? 4 : 2;
  return request->mode == 64 && form->layout & X86_DEFAULT_64 ? 8 : 4;
}

static bool has_wanted_direction(const struct request *request, const struct x86_form *form) {
  unsigned wanted = request->prefixes[X86_GROUP_DIRECTION];
  if (!wanted || !form->operand_count)
    return true;
  if (wanted == X86_PREFIX_SWAP)
    return form->text & X86_SWAPPED;
  /* The short forms for the accumulator and for moving an immediate give way to ones with ModRM. */
  if (!(form->layout & X86_HAS_MODRM)) {
    unsigned place = operand_type(form, 0)->place;
    return place != X86_IN_FIXED_REGISTER &&
           (place != X86_IN_OPCODE || form->operand_count == 1 || wanted == X86_PREFIX_LOAD);
  }
  unsigned first = form->map == X86_APX_MAP && form->layout & X86_HAS_VVVV;
  if (operand_type(form, first)->place == X86_IN_REG)
    return wanted == X86_PREFIX_LOAD;
  for (unsigned i = first + 1; i < form->operand_count; i++)
    if (operand_type(form, i)->place == X86_IN_REG)
      return wanted == X86_PREFIX_STORE;
  return true;
}

static bool exists_here(const struct request *request, const struct x86_form *form) {
  const struct x86_dialect *dialect = &request->options->dialect;
  unsigned processor = request->mode == 64 ? X86_AMD64 + dialect->intel64 : X86_NOT_64;
  bool intel_names = dialect->intel_mnemonics || request->syntax == X86_INTEL;
  return form->processors >> processor & 1 &&
         !(form->layout & (intel_names ? X86_ATT_NAME : X86_INTEL_NAME));
}

static bool suits_processor(const struct x86_architecture *architecture,
                            const struct x86_form *form) {
  return form->vector_length <= architecture->longest_vector &&
         feature_set_meets(&architecture->features, &x86_requirements[form->requirement]);
}

struct match {
  const struct x86_form *form;
  enum fit fit;
  bool guesses_size; /* That of its memory operand. */
};

/* How well a form whose operands fit suits the size that the source states, or leaves unstated. */
static struct match judge_size(const struct request *request, unsigned choice) {
  const struct x86_form *form = &x86_forms[choice & X86_CHOICE_FORM];
  bool is_unseen = choice & X86_CHOICE_UNSIZED && form->text & X86_SIZE_UNSEEN;
  bool is_unstated = is_unseen || (choice & X86_CHOICE_UNSIZED && request->has_unsized_memory);
  bool is_default = !is_unstated || form->size == default_size(request, form);

  /* A number that is too big for the default size is no reason to take another. */
  if (!is_default && is_unseen && form->operand_count && !(form->layout & X86_WIDE) &&
      operand_type(form, 0)->place == X86_IN_IMMEDIATE)
    return (struct match){.fit = WRONG_SIZE};

  unsigned broadcast = request->instruction->broadcast;
  bool is_vague = broadcast ? broadcast == X86_BROADCAST_TO_FIT : request->has_unsized_memory;
  bool is_doubtful =
      is_unseen &&
      (form->layout & X86_DOUBTFUL_SIZE ? request->mode == 64 : form->prefix_rules & X86_TAKES_REP);
  return (struct match){
      .form = form,
      .fit = is_default && has_wanted_direction(request, form) ? FITS : SECOND_BEST,
      .guesses_size = (choice & X86_CHOICE_AMBIGUOUS && is_vague) || is_doubtful,
  };
}

static struct match match_operands(const struct request *request, unsigned choice) {
  const struct x86_form *form = &x86_forms[choice & X86_CHOICE_FORM];
  bool is_reversed = x86_is_reversed(form, request->syntax), has_wrong_size = false;
  for (unsigned i = 0, count = form->operand_count; i < count; i++) {
    const struct x86_operand_type *type = operand_type(form, i);
    unsigned position = is_reversed ? count - 1 - i : i;
    const struct x86_operand *operand = &request->instruction->operands[position];
    if (!(type->accepts & request->operand_kinds[position]) ||
        !suits_place(request, form, type, operand))
      return (struct match){.fit = WRONG_TYPE};
    if (operand->kind == X86_MEMORY && !memory_size_fits(request, form, type, operand))
      has_wrong_size = true;
  }
  if (has_wrong_size)
    return (struct match){.fit = WRONG_SIZE};
  if (!suits_scheme(request, form))
    return (struct match){.fit = WRONG_SCHEME};
  if (!exists_here(request, form))
    return (struct match){.fit = WRONG_MODE};
  if (UNLIKELY(request->options->architecture) &&
      !suits_processor(request->options->architecture, form))
    return (struct match){.form = form, .fit = WRONG_PROCESSOR};
  return judge_size(request, choice);
}

static struct match find_match(const struct request *request) {
  const struct x86_meaning *meaning = &x86_meanings[request->instruction->mnemonic];
  struct match best = {.fit = WRONG_COUNT};
  for (const uint16_t *choice = &x86_choices[meaning->choices[request->syntax]]; *choice;
       choice++) {
    const struct x86_form *form = &x86_forms[*choice & X86_CHOICE_FORM];
    if (form->refused_groups & request->groups ||
        form->operand_count != request->instruction->operand_count)
      continue;
    struct match match = match_operands(request, *choice);
    if (match.fit == FITS)
      return match;
    if (match.fit > best.fit)
      best = match;
  }
  return best;
}

/* The two-byte VEX prefix extends ModRM.reg but not ModRM.rm, so a move from a high register to a
   low one is shorter as a store. */
static const struct x86_form *shorten_vex_move(const struct request *request,
                                               const struct x86_form *form) {
  if (form->operand_count < 2 || request->prefixes[X86_GROUP_DIRECTION] ||
      request->prefixes[X86_GROUP_SCHEME] == X86_PREFIX_VEX3)
    return form;
  const struct x86_operand *source = written_operand(request, form, form->operand_count - 1U);
  const struct x86_operand *destination = written_operand(request, form, 0);
  if (source->kind != X86_REGISTER || source->reg.number < 8 || destination->reg.number >= 8)
    return form;
  struct request as_store = *request;
  as_store.prefixes[X86_GROUP_DIRECTION] = X86_PREFIX_STORE;
  const struct x86_form *store = find_match(&as_store).form;
  return store->text & X86_SWAPPED && store->scheme == X86_VEX ? store : form;
}

/* Searches again without the quick test, which does not say why a form fails. */
static void explain_refusal(const struct request *request) {
  struct request thorough = *request;
  thorough.groups = 0;
  struct match match = find_match(&thorough);
  enum fit fit = match.fit;
  static const char *const reasons[] = {
      [WRONG_COUNT] = "number of operands mismatch",
      [WRONG_TYPE] = "operand type mismatch",
      [WRONG_SIZE] = "operand size mismatch",
      [WRONG_SCHEME] = "unsupported encoding or operand",
  };
  struct string name = mnemonic_name(request);
  if (fit == WRONG_PROCESSOR)
    x86_explain_missing(request, name, &x86_requirements[match.form->requirement]);
  else if (fit != WRONG_MODE)
    error_set(request->error, "%s for `%.*s'", reasons[fit], STRING_ARGUMENTS(name));
  else if (request->mode == 64)
    error_set(request->error, "`%.*s' is not supported in 64-bit mode", STRING_ARGUMENTS(name));
  else
    error_set(request->error, "`%.*s' is only supported in 64-bit mode", STRING_ARGUMENTS(name));
}

static const char default_size_warning[] =
    "no instruction mnemonic suffix given and no register operands; using the default size";

static bool accept_guess(const struct request *request, const struct x86_form *form) {
  if (request->prefixes[X86_GROUP_DATA] || states_rex_w(request))
    return true;
  if (form->layout & X86_DOUBTFUL_SIZE)
    request->encoding->warning = default_size_warning;
  if (form->layout & (X86_STACK | X86_INDIRECT | X86_DOUBTFUL_SIZE))
    return true;
  /* Outside 64-bit mode, a choice between 32 and 64 bits is no choice. */
  if (request->mode != 64 && form->size == 4 && !(form->layout & X86_DATA_SIZED))
    return true;
  if (request->syntax == X86_INTEL || (form->scheme != X86_LEGACY && !form->size))
    return FAIL(request->error, "ambiguous operand size for `%.*s'",
                STRING_ARGUMENTS(mnemonic_name(request)));
  if (form->text & (X86_SIZE_IN_RM | X86_SIZE_UNSEEN)
          ? form->operand_count < 2 || form->layout & X86_DATA_SIZED
          : !form->size)
    request->encoding->warning = default_size_warning;
  return true;
}

const struct x86_form *x86_choose_form(const struct request *request) {
  struct match match = find_match(request);
  if (match.fit < SECOND_BEST) {
    explain_refusal(request);
    return NULL;
  }
  if (match.guesses_size && !accept_guess(request, match.form))
    return NULL;
  return match.form->scheme == X86_VEX ? shorten_vex_move(request, match.form) : match.form;
}
