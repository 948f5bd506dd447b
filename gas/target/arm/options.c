/* The command line, and the directives that choose which instructions are allowed. */
#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/arm/arm.h"

enum byte_order { ORDER_OF_TRIPLE, ORDER_LITTLE, ORDER_BIG };

static struct {
  const char *architecture, *cpu, *fpu;
  int byte_order, eabi_version, implicit_it, half_format;
  bool is_thumb, interworks, fixes_v4bx;
} given = {.eabi_version = EF_ARM_EABI_VER5, .implicit_it = ARM_IMPLICIT_IN_A32};

static void choose_eabi(const struct option_row *row, const char *argument) {
  static const struct option_keyword versions[] = {
      {"4", EF_ARM_EABI_VER4}, {"5", EF_ARM_EABI_VER5}, {0}};
  given.eabi_version = option_keyword(row, argument, versions);
}

static void choose_implicit_it(const struct option_row *row, const char *argument) {
  static const struct option_keyword modes[] = {
      {"never", 0},
      {"arm", ARM_IMPLICIT_IN_A32},
      {"thumb", ARM_IMPLICIT_IN_THUMB},
      {"always", ARM_IMPLICIT_IN_A32 | ARM_IMPLICIT_IN_THUMB},
      {0}};
  given.implicit_it = option_keyword(row, argument, modes);
}

static void choose_half_format(const struct option_row *row, const char *argument) {
  static const struct option_keyword formats[] = {
      {"ieee", ARM_HALF_IEEE}, {"alternative", ARM_HALF_ALTERNATIVE}, {0}};
  given.half_format = option_keyword(row, argument, formats);
}

/* An EABI object states its float ABI in an attribute, which only the source can set. */
static void check_float_abi(const struct option_row *row, const char *argument) {
  static const struct option_keyword abis[] = {{"soft", 0}, {"softfp", 0}, {"hard", 0}, {0}};
  option_keyword(row, argument, abis);
}

const struct option_row arm_options[] = {
    {NULL, "march", "ARCH[+EXTENSION]...", "Allow the instructions of ARCH, such as armv7e-m+fp",
     .value = &given.architecture},
    {NULL, "mcpu", "CPU[+EXTENSION]...", "Allow those of CPU, in place of -march",
     .value = &given.cpu},
    {NULL, "mfpu", "FPU", "Also allow those of FPU, such as fpv4-sp-d16 or neon",
     .value = &given.fpu},
    {NULL, "mfloat-abi", "soft|softfp|hard", NULL, .handle = check_float_abi},
    {NULL, "mthumb", NULL, "Start in Thumb code", .set = &given.is_thumb},
    {NULL, "mthumb-interwork", NULL, "Have adr set the lowest bit of a Thumb function's address",
     .set = &given.interworks},
    {NULL, "mimplicit-it", "never|arm|thumb|always",
     "Say where a conditional instruction needs no `it'", .handle = choose_implicit_it},
    {NULL, "mfp16-format", "ieee|alternative", "Choose the format of .float16",
     .handle = choose_half_format},
    {NULL, "meabi", "4|5", "Mark the object with this version of the EABI", .handle = choose_eabi},
    {NULL, "EL|mlittle-endian", NULL, "Write a little-endian object", .choice = &given.byte_order,
     .code = ORDER_LITTLE},
    {NULL, "EB|mbig-endian", NULL, "Write a big-endian object", .choice = &given.byte_order,
     .code = ORDER_BIG},
    {NULL, "fix-v4bx", NULL, "Allow bx on Armv4, for the linker to replace",
     .set = &given.fixes_v4bx},
    /* These set flags that only objects from before the EABI have. */
    {"k", "mapcs-32|mapcs-float|mapcs-reentrant|mapcs-frame|mapcs-stack-check", NULL, NULL,
     .no_effect = true},
    {NULL, "mno-warn-deprecated|mno-warn-syms|mno-warn-restrict-it", NULL, NULL, .no_effect = true},
    {NULL, "mwarn-deprecated|mwarn-syms|mwarn-restrict-it", NULL, NULL,
     .refusal = "there are no such warnings"},
    {NULL, "mapcs-26|matpcs", NULL, NULL, .refusal = "objects follow the EABI"},
    {NULL, "mccs", NULL, NULL, .refusal = "the source must be in GNU's syntax"},
    {NULL, "fdpic", NULL, NULL, .refusal = "the FDPIC ABI is not implemented"},
    {0},
};

static void update_features(struct assembler *as) {
  struct arm_state *state = arm_state(as);
  struct feature_set features = arm_allowed_features(&state->processor);
  if (state->fixes_v4bx)
    feature_set_add(&features, ARM_FEATURE_V4T);
  /* gcc repeats .arch and .fpu before each function. */
  if (!feature_set_equal(&features, &state->features))
    memo_forget_all(as);
  state->features = features;
  feature_set_add_all(&state->ever_allowed, &features);
}

static void choose_by_option(struct assembler *as, enum arm_name_kind kind, const char *text) {
  const char *problem =
      text ? arm_choose(&arm_state(as)->processor, &as->arena, kind, string_of(text)) : NULL;
  if (problem)
    usage_error("%s", problem);
}

void arm_apply_options(struct assembler *as) {
  struct arm_state *state = arm_state(as);
  choose_by_option(as, ARM_FPU, given.fpu); /* It comes first, so that extensions add to it. */
  choose_by_option(as, ARM_ARCHITECTURE, given.architecture);
  choose_by_option(as, ARM_CPU, given.cpu);
  state->fixes_v4bx = given.fixes_v4bx;
  update_features(as);
  state->is_thumb = given.is_thumb;
  if (!ARM_HAS(&state->features, A32))
    arm_enter_mode(as, true);
  state->interworks = given.interworks;
  state->implicit_it = given.implicit_it;
  state->half_format = given.half_format;
  as->elf_flags = (uint32_t)given.eabi_version;
  struct elf_encoding encoding = as->machine->encoding;
  if (given.byte_order != ORDER_OF_TRIPLE)
    encoding.big_endian = given.byte_order == ORDER_BIG;
  as->machine = target_for_machine(EM_ARM, encoding);
}

void arm_directive_processor(struct assembler *as, int kind) {
  struct string text;
  if (!expect_loose_name(as, &text))
    return;
  const char *problem = arm_choose(&arm_state(as)->processor, &as->arena, kind, text);
  if (problem)
    error_in_statement(as, "%s", problem);
  update_features(as);
}

void arm_directive_object_arch(struct assembler *as, int unused) {
  (void)unused;
  struct string name;
  if (expect_loose_name(as, &name) &&
      !(arm_state(as)->object_architecture = arm_find_architecture(name)))
    error_in_statement(as, "unknown architecture `%.*s'", STRING_ARGUMENTS(name));
}
