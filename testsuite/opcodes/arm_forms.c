/* Fills the fields of every form in the Arm table with seeded bits, and writes as source those
   that one kind of code has. Fails unless the encoder takes each back, to bits that read the same.
   usage: arm_forms SEED a32|thumb|helium */
#include "opcodes/arm/decoder.h"
#include "opcodes/arm/packer.h"
#include "opcodes/disassembler.h"
#include "testsuite/unit/unit.h"

#include <stdlib.h>

enum { MOST_TRIES = 1 << 12 };

static uint64_t seed;
static struct feature_set features;
static enum arm_root root;

/* All features but those of the other profile. */
static void choose_features(void) {
  static const uint8_t only_m[] = {ARM_FEATURE_M_PROFILE, ARM_FEATURE_CMSE, ARM_FEATURE_MVE,
                                   ARM_FEATURE_PACBTI};
  static const uint8_t only_a[] = {
      ARM_FEATURE_A32, ARM_FEATURE_AR_PROFILE, ARM_FEATURE_V8,  ARM_FEATURE_D32,
      ARM_FEATURE_CRC, ARM_FEATURE_IDIV_A32,   ARM_FEATURE_MP,  ARM_FEATURE_PAN,
      ARM_FEATURE_SB,  ARM_FEATURE_JSCVT,      ARM_FEATURE_SEC,
  };
  bool is_m = root == ARM_ROOT_HELIUM;
  for (unsigned feature = 0; feature < ARM_FEATURE_COUNT; feature++)
    feature_set_add(&features, feature);
  for (size_t i = 0; i < (is_m ? COUNT_OF(only_a) : COUNT_OF(only_m)); i++)
    feature_set_disable(&features, arm_features, ARM_FEATURE_COUNT, is_m ? only_a[i] : only_m[i]);
}

static void decode_like(const struct arm_form *form, uint32_t word, struct arm_decoded *decoded) {
  arm_decode(form->flags & ARM_IS_NARROW          ? ARM_ROOT_T16
             : form->roots >> ARM_ROOT_CUSTOM & 1 ? ARM_ROOT_CUSTOM
                                                  : root,
             word, decoded);
}

static bool is_label(const struct arm_operand *operand) {
  return arm_field_is_label(operand->field);
}

/* Whether other text has the sample's bits, or other bits have its meaning. */
static bool is_ambiguous(const struct arm_decoded *sample) {
  static const char *const generic[] = {"cdp", "ldc", "stc", "mcr", "mrc", "mrrc"};
  struct string name = pooled_name(arm_name_pool, sample->form->name);
  unsigned coprocessor = sample->word >> 8 & 0xf;
  /* Floating point and NEON have taken the numbers of these coprocessors. */
  for (size_t i = 0; i < COUNT_OF(generic); i++)
    if (string_starts_with(name, generic[i]))
      return coprocessor >= 8 && coprocessor <= 13;
  /* From 16 MiB on, both an add and a sub may reach the label. */
  return string_is(name, "adr") && llabs(sample->instruction.arguments[1].value) >= 1 << 24;
}

/* A sample counts only if its own form takes it: without complaint, unless it MAY_WARN. */
static bool is_valid(const struct arm_decoded *sample, bool may_warn) {
  struct arm_attempt attempt = {.form = sample->form,
                                .instruction = &sample->instruction,
                                .features = &features,
                                .types = sample->form->types};
  struct arm_decoded decoded;
  decode_like(sample->form, sample->word, &decoded);
  bool is_error;
  return decoded.form && !(decoded.form->flags & ARM_IS_UNDEFINED) && !arm_match_kinds(&attempt) &&
         !arm_pack(&attempt) && !((attempt.word ^ sample->word) & attempt.filled) &&
         (!arm_check_rules(&attempt, &is_error) || (may_warn && !is_error));
}

/* Each form has random numbers of its own, so that a change to one leaves the other samples alone.
 */
static bool make_sample(const struct arm_form *form, struct arm_decoded *sample) {
  uint64_t state = seed + ((uint64_t)form->mask << 32 | form->value);
  for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
    uint32_t noise = (uint32_t)next_random(&state), fields = 0;
    if (tries % 2)
      noise &= (uint32_t)next_random(&state);
    for (unsigned i = 0; i < form->operand_count; i++)
      fields |= arm_operand_of(form, i)->bits.place | arm_operand_of(form, i)->extra.place;
    *sample = (struct arm_decoded){.form = form,
                                   .word = form->value | (noise & fields & ~form->mask),
                                   .condition = ARM_NO_CONDITION,
                                   .is_thumb = form->flags & ARM_IS_THUMB};
    if (form->flags & ARM_HOLDS_CONDITION) {
      sample->condition = sample->is_thumb ? ARM_NE : ARM_AL;
      sample->word |= (uint32_t)sample->condition << form->condition_shift;
    }
    /* A few forms, such as `stm r0!, {r1}^`, are unpredictable with any registers. */
    bool may_warn = tries >= MOST_TRIES / 2;
    if (arm_decode_arguments(form, sample->word, 0, &sample->instruction) &&
        is_valid(sample, may_warn) && !is_ambiguous(sample))
      return true;
  }
  return false;
}

static void describe(const struct arm_form *form, uint32_t word, char *text) {
  struct arm_decoded decoded;
  decode_like(form, word, &decoded);
  char *end = arm_print(&decoded, (struct arm_dialect){0}, text);
  sprintf(end, " %d", decoded.target ? (int)decoded.distance : 0);
}

static struct arm_mnemonic mnemonic_of(const struct arm_decoded *sample) {
  const struct arm_form *form = sample->form;
  uint8_t condition = form->flags & ARM_ONLY_IN_IT ? ARM_NE : sample->condition;
  struct arm_mnemonic mnemonic = {.readings = {{form->stem, condition, ARM_NO_PREDICATE}},
                                  .reading_count = 1};
  if (sample->is_thumb)
    mnemonic.width = form->flags & ARM_IS_NARROW ? ARM_NARROW : ARM_WIDE;
  memcpy(mnemonic.types, form->types, sizeof mnemonic.types);
  return mnemonic;
}

/* An alias may lose to an earlier form, so only a form that is also decoded must read the same. */
static bool is_encoded_back(const struct arm_decoded *sample) {
  const struct arm_form *form = sample->form;
  struct arm_context context = {.features = &features,
                                .is_thumb = sample->is_thumb,
                                .is_divided = form->flags & ARM_ONLY_DIVIDED};
  struct arm_mnemonic mnemonic = mnemonic_of(sample);
  struct arm_encoding encoding;
  if (!arm_encode(&context, &mnemonic, &sample->instruction, &encoding))
    return false;
  char before[INSTRUCTION_TEXT_ROOM], after[INSTRUCTION_TEXT_ROOM];
  describe(form, sample->word, before);
  describe(&arm_forms[encoding.code.form], encoding.code.word, after);
  return (same_text(before, after) || &arm_forms[encoding.code.form] < form);
}

/* A listing has other spellings than source does for labels and for floating-point constants. */
static void print_source(struct arm_decoded sample) {
  struct arm_form form = *sample.form;
  char text[INSTRUCTION_TEXT_ROOM];
  sample.is_in_it_block = form.flags & ARM_ONLY_IN_IT;
  sample.it_condition = ARM_NE;
  sample.form = &form;
  const struct arm_argument *last = &sample.instruction.arguments[form.operand_count];
  const struct arm_operand *operand = NULL;
  if (form.operand_count) {
    operand = arm_operand_of(&form, form.operand_count - 1);
    form.operand_count -= is_label(operand) || operand->class == ARM_FLOAT;
    last--;
  }
  *arm_print(&sample, (struct arm_dialect){0}, text) = '\0';
  text[strcspn(text, "@")] = '\0';
  printf(".balign 4; %s%s", sample.is_in_it_block ? "it ne; " : "", text);
  if (operand && is_label(operand)) {
    printf("%s .%+d", form.operand_count ? "," : "",
           (int)(last->value + (int64_t)arm_pc_for(&form, operand, 0)));
  } else if (operand && operand->class == ARM_FLOAT) {
    double number;
    memcpy(&number, &last->value, sizeof number);
    printf(", #%.7f", number);
  }
}

/* Each block is filled, so that every line stands alone. */
static void print_block(const struct arm_decoded *sample) {
  struct arm_decoded next = *sample;
  for (uint32_t state = arm_follow_blocks(0, &next); state;) {
    enum { VORR = 0xef200150 };
    arm_decode(ARM_ROOT_HELIUM, VORR, &next);
    state = arm_follow_blocks(state, &next);
    if (next.is_in_it_block)
      printf("; mov%s r8, r9", arm_condition_names[next.it_condition]);
    else
      printf("; vand%c q0, q1, q2", next.predicate == ARM_THEN ? 't' : 'e');
  }
}

static bool check_form(const struct arm_form *form) {
  struct arm_decoded sample;
  bool has_sample = make_sample(form, &sample);
  /* In an IT block, the encoder avoids the bits of "movs Rd, Rm", which a shift by zero has. */
  if (has_sample && form->flags & ARM_ONLY_IN_IT && sample.word >> 6 == 0)
    return true;
  if (!has_sample || !is_encoded_back(&sample)) {
    fprintf(stderr, "%.*s%.*s (%#x) does not come back\n",
            STRING_ARGUMENTS(pooled_name(arm_name_pool, form->name)),
            STRING_ARGUMENTS(pooled_name(arm_name_pool, form->suffix)), (unsigned)sample.word);
    return false;
  }
  bool has_many_labels = form->operand_count > 1 && is_label(arm_operand_of(form, 0));
  bool is_always = form->flags & ARM_OPENS_IT && (sample.word >> 4 & 0xf) == ARM_AL;
  if (form->flags & ARM_ONLY_DIVIDED || has_many_labels || is_always)
    return true;
  print_source(sample);
  print_block(&sample);
  printf("\n");
  return true;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  seed = strtoull(argv[1], NULL, 0);
  root = same_text(argv[2], "a32")     ? ARM_ROOT_A32
         : same_text(argv[2], "thumb") ? ARM_ROOT_T32
                                       : ARM_ROOT_HELIUM;
  choose_features();
  bool is_right = true;
  for (const struct arm_form *form = arm_forms + 1; form < arm_forms + arm_form_count; form++)
    if (!(form->flags & ARM_ONLY_DECODED) &&
        !(form->flags & ARM_IS_THUMB) == (root == ARM_ROOT_A32) &&
        feature_set_meets(&features, &arm_requirements[form->requirement]))
      is_right &= check_form(form);
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
