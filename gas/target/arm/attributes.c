/* The build attributes: those that the source states, and those that follow from the processor and
   from the instructions that were used. */
#include "gas/format/elf/attributes.h"

#include "bfdlite/target/arm.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/arm/arm.h"
#include "support/bits.h"

static const struct attribute_vendor *aeabi(const struct assembler *as) {
  return as->machine->attributes->vendors;
}

static bool parse_tag(struct assembler *as, uint64_t *tag) {
  static const struct named_value older_names[] = {
      {ARM_TAG_FP_ARCH, "tag_vfp_arch"},
      {ARM_TAG_ABI_ALIGN_NEEDED, "tag_abi_align8_needed"},
      {ARM_TAG_ABI_ALIGN_PRESERVED, "tag_abi_align8_preserved"},
      {ARM_TAG_FP_HP_EXTENSION, "tag_vfp_hp_extension"},
  };
  for (size_t i = 0; i < COUNT_OF(older_names); i++) {
    *tag = older_names[i].value;
    if (take_keyword(as, older_names[i].name))
      return true;
  }
  return parse_attribute_tag(as, aeabi(as), tag);
}

/* .eabi_attribute TAG, NUMBER or "STRING" or both. A later value replaces an earlier one. */
void arm_directive_attribute(struct assembler *as, int unused) {
  (void)unused;
  struct elf_attributes *attributes = &arm_state(as)->stated_attributes;
  uint64_t tag;
  int64_t number = 0;
  struct string text = {0};
  if (!parse_tag(as, &tag))
    return;
  const struct attribute_tag *row = attribute_tag_numbered(aeabi(as), tag);
  bool has_text = row ? row->form >= ATTRIBUTE_STRING : tag % 2;
  bool has_number = !has_text || (row && row->form == ATTRIBUTE_NUMBER_AND_STRING);
  if ((has_number && !(expect(as, ',') && parse_constant(as, &number))) ||
      (has_text && !(expect(as, ',') && expect_string(as, &text))))
    return;
  if (attributes->count == MAX_ATTRIBUTES)
    fatal_in_statement(as, "a file has a limit of %d attributes", MAX_ATTRIBUTES);
  *elf_attribute_for(attributes, tag) = (struct elf_attribute){tag, (uint64_t)number, text.data};
}

struct requirement_list VECTOR(const struct feature_requirement *);

static struct requirement_list requirements_of_used_forms(const struct arm_state *state) {
  struct requirement_list list = {0};
  for (unsigned i = 0; i < COUNT_OF(state->used_forms); i++)
    for (uint64_t bits = state->used_forms[i]; bits; bits &= bits - 1) {
      const struct arm_code code = {.form = (uint16_t)(i * 64 + lowest_set_bit(bits)), .size = 4};
      VECTOR_PUSH(&list, arm_requirement_of(&code));
    }
  return list;
}

/* Adds one of the ALLOWED features for each clause of REQUIREMENT that SET does not meet yet. */
static void add_needed_features(struct feature_set *set, const struct feature_set *allowed,
                                const struct feature_requirement *requirement) {
  bool is_met = false;
  unsigned choice = MAX_FEATURES;
  for (unsigned i = 0; i < requirement->term_count; i++) {
    unsigned feature = requirement->terms[i] % FEATURE_ENDS_CLAUSE;
    is_met |= feature_set_has(set, feature);
    if (choice == MAX_FEATURES && feature_set_has(allowed, feature))
      choice = feature;
    if (!(requirement->terms[i] & FEATURE_ENDS_CLAUSE))
      continue;
    if (!is_met && choice != MAX_FEATURES)
      feature_set_add(set, choice);
    is_met = false;
    choice = MAX_FEATURES;
  }
}

/* The first architecture that has all the USED instructions. */
static const struct arm_architecture *least_architecture(const struct requirement_list *used) {
  static const struct arm_architecture steps[] = {
      {.features = "a32 ar-profile", .tag = ARM_CPU_ARCH_PRE_V4},
      {.features = "armv4", .tag = ARM_CPU_ARCH_V4},
      {.features = "armv4t", .tag = ARM_CPU_ARCH_V4T},
      {.features = "armv5t", .tag = ARM_CPU_ARCH_V5T},
      {.features = "armv5te", .tag = ARM_CPU_ARCH_V5TE},
      {.features = "armv5tej", .tag = ARM_CPU_ARCH_V5TEJ},
      {.features = "armv6", .tag = ARM_CPU_ARCH_V6},
      {.features = "armv6t2 v6k", .tag = ARM_CPU_ARCH_V6T2},
      {.features = "armv6kz", .tag = ARM_CPU_ARCH_V6KZ},
      {.features = "armv6-m", .tag = ARM_CPU_ARCH_V6_M, .profile = 'M'},
      {.features = "armv7 idiv", .tag = ARM_CPU_ARCH_V7},
      {.features = "armv7ve", .tag = ARM_CPU_ARCH_V7, .profile = 'A'},
      {.features = "armv7-m", .tag = ARM_CPU_ARCH_V7, .profile = 'M'},
      {.features = "armv7e-m", .tag = ARM_CPU_ARCH_V7E_M, .profile = 'M'},
      {.features = "armv8.5-a", .tag = ARM_CPU_ARCH_V8_A, .profile = 'A'},
      {.features = "armv8-m.base", .tag = ARM_CPU_ARCH_V8_M_BASE, .profile = 'M'},
      {.features = "armv8-m.main dsp", .tag = ARM_CPU_ARCH_V8_M_MAIN, .profile = 'M'},
      {.features = "armv8.1-m.main pacbti mve-fp", .tag = ARM_CPU_ARCH_V8_1_M_MAIN, .profile = 'M'},
      {.tag = ARM_CPU_ARCH_V9_A, .profile = 'A'},
  };
  const struct arm_architecture *step = steps;
  for (; step->features; step++) {
    struct feature_set features = {0};
    arm_enable_features(&features, "crypto dotprod rdma fp16fml bf16 i8mm fcma jscvt");
    arm_enable_features(&features, step->features);
    size_t met = 0;
    while (met < used->count && feature_set_meets(&features, used->items[met]))
      met++;
    if (met == used->count)
      break;
  }
  return step;
}

static unsigned thumb_level(const struct feature_set *features) {
  if (ARM_HAS(features, V8M) && !ARM_HAS(features, A32))
    return 3;
  return ARM_HAS(features, THUMB2) ? 2 : ARM_HAS(features, THUMB);
}

/* From VFPv3 on, each version has one value for 32 registers and the next for 16. */
static unsigned fp_level(const struct feature_set *features) {
  unsigned has_16 = !ARM_HAS(features, D32);
  if (ARM_HAS(features, FPV5))
    return 7 + has_16;
  if (ARM_HAS(features, VFPV4))
    return 5 + has_16;
  if (ARM_HAS(features, VFPV3))
    return 3 + has_16;
  return ARM_HAS(features, FP_DOUBLE) ? 2 : ARM_HAS(features, VFP);
}

static unsigned neon_level(const struct feature_set *features) {
  if (ARM_HAS(features, RDMA))
    return 4;
  if (!ARM_HAS(features, NEON))
    return 0;
  return ARM_HAS(features, FPV5) ? 3 : 1 + ARM_HAS(features, VFPV4);
}

static void derive_attributes(struct elf_attributes *attributes, const struct feature_set *features,
                              const struct arm_architecture *architecture) {
  bool is_v6kz = architecture->tag == ARM_CPU_ARCH_V6K && ARM_HAS(features, SEC);
  bool is_v8 = architecture->tag >= ARM_CPU_ARCH_V8_A;
  bool has_extra_division =
      ARM_HAS(features, IDIV_A32) || (ARM_HAS(features, IDIV) && !architecture->profile);
  const struct {
    enum arm_tag tag;
    unsigned number;
  } derived[] = {
      {ARM_TAG_CPU_ARCH, is_v6kz ? ARM_CPU_ARCH_V6KZ : architecture->tag},
      {ARM_TAG_CPU_ARCH_PROFILE, (unsigned)architecture->profile},
      {ARM_TAG_ARM_ISA_USE, ARM_HAS(features, A32)},
      {ARM_TAG_THUMB_ISA_USE, thumb_level(features)},
      {ARM_TAG_FP_ARCH, fp_level(features)},
      {ARM_TAG_ADVANCED_SIMD_ARCH, neon_level(features)},
      {ARM_TAG_ABI_HARDFP_USE, ARM_HAS(features, VFP) && !ARM_HAS(features, FP_DOUBLE)},
      {ARM_TAG_FP_HP_EXTENSION, ARM_HAS(features, FP16_CONVERT) && !ARM_HAS(features, VFPV4)},
      {ARM_TAG_MPEXTENSION_USE, ARM_HAS(features, MP)},
      {ARM_TAG_DIV_USE, has_extra_division && !is_v8 ? 2 : 0},
      {ARM_TAG_DSP_EXTENSION, is_v8 && architecture->profile == 'M' && ARM_HAS(features, DSP)},
      {ARM_TAG_MVE_ARCH, ARM_HAS(features, MVE_FP) ? 2 : ARM_HAS(features, MVE)},
      {ARM_TAG_VIRTUALIZATION_USE, ARM_HAS(features, SEC) + 2U * ARM_HAS(features, VIRT)},
  };
  for (size_t i = 0; i < COUNT_OF(derived); i++)
    elf_attribute_for(attributes, derived[i].tag)->number = derived[i].number;
}

/* What the processor has at the end, and whatever else the instructions needed before. */
static struct feature_set features_to_record(const struct arm_state *state,
                                             const struct requirement_list *used) {
  struct feature_set features = state->processor.core;
  feature_set_add_all(&features, &state->processor.fpu);
  for (size_t i = 0; i < used->count; i++)
    add_needed_features(&features, &state->ever_allowed, used->items[i]);
  return features;
}

/* For a source that names no architecture: finds one, and adds its instruction sets to FEATURES.
   A file without code suits either mode, and Thumb code may call one that returns with bx. */
static const struct arm_architecture *infer_architecture(const struct arm_state *state,
                                                         struct requirement_list *used,
                                                         struct feature_set *features) {
  static const struct feature_requirement bx = {1, {ARM_FEATURE_V4T | FEATURE_ENDS_CLAUSE}};
  static const struct feature_requirement it = {1, {ARM_FEATURE_THUMB2 | FEATURE_ENDS_CLAUSE}};
  if (!used->count)
    feature_set_add(features, ARM_FEATURE_A32);
  if (!used->count || state->has_bx)
    feature_set_add(features, ARM_FEATURE_THUMB);
  if (state->has_bx)
    VECTOR_PUSH(used, &bx);
  if (state->has_implicit_blocks)
    VECTOR_PUSH(used, &it);
  const struct arm_architecture *architecture = least_architecture(used);
  struct feature_set whole = {0};
  arm_enable_features(&whole, architecture->features ? architecture->features : "thumb2");
  static const uint16_t thumb_sets[] = {ARM_FEATURE_THUMB, ARM_FEATURE_THUMB2, ARM_FEATURE_V8M};
  for (size_t i = 0; state->has_thumb_code && i < COUNT_OF(thumb_sets); i++)
    if (feature_set_has(&whole, thumb_sets[i]))
      feature_set_add(features, thumb_sets[i]);
  return architecture;
}

void arm_emit_attributes(struct assembler *as) {
  const struct arm_state *state = arm_state(as);
  struct requirement_list used = requirements_of_used_forms(state);
  struct feature_set features = features_to_record(state, &used);
  const struct arm_architecture *architecture = state->processor.architecture;
  if (!architecture)
    architecture = infer_architecture(state, &used, &features);
  struct elf_attributes attributes = {0};
  derive_attributes(&attributes, &features,
                    state->object_architecture ? state->object_architecture : architecture);
  elf_attribute_for(&attributes, ARM_TAG_CPU_NAME)->text = state->processor.title;
  elf_attribute_for(&attributes, ARM_TAG_ABI_FP_16BIT_FORMAT)->number =
      (uint64_t)state->half_format;
  for (size_t i = 0; i < state->stated_attributes.count; i++) {
    const struct elf_attribute *stated = &state->stated_attributes.items[i];
    *elf_attribute_for(&attributes, stated->tag) = *stated;
  }
  emit_attributes(as, aeabi(as), &attributes);
  VECTOR_RELEASE(&attributes);
  VECTOR_RELEASE(&used);
}
